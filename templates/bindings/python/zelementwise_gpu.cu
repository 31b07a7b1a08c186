#include "gpu/launch.cuh"

#include "python/zelementwise.h"

static __global__ void operate(pk_operation operation, const PK_GRID_CONSTANT pk_strided p)
{
    for (int64_t position = pk_gpu::this_thread(); position < p.size; position += pk_gpu::all_threads())
        pk_z_operate(operation, pk_strided_place_of(&p, position));
}

pk_status pk_zelementwise_gpu(pk_context *ctx, pk_operation operation, const pk_strided *p)
{
    return pk_gpu::launch(ctx, operate, pk_gpu::blocks_for(p->size), operation, *p);
}
