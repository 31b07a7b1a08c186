#include "gpu/launch.cuh"

#include "python/search.h"

namespace pk_gpu {

static __global__ void find_nonzero(const uint8_t *bytes, int64_t size, int32_t *found)
{
    for (int64_t i = this_thread(); i < size; i += all_threads())
        if (bytes[i] != 0)
            *found = 1;
}

} // namespace pk_gpu

pk_status PK_CUDA_OR_HIP(pk_find_nonzero_cuda, pk_find_nonzero_hip)(pk_context *ctx, const void *bytes, int64_t size,
                                                                    int32_t *found)
{
    return pk_gpu::launch(ctx, pk_gpu::find_nonzero, pk_gpu::blocks_for(size), static_cast<const uint8_t *>(bytes),
                          size, found);
}
