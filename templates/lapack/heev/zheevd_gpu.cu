/* The heevd of cuSOLVER or rocSOLVER. */
//% set serves_narrow_types = false
#include "vendor/gpu_solver.cuh"

#include "lapack/heev/zheev.h"

using namespace pk_gpu;

bool pk_zheevd_is_faster_gpu(pk_context *ctx, int64_t n) { return solver::wins_heevd(ctx, PK_Z_GPU_BLAS, n); }

pk_status pk_zheevd_gpu(pk_context *ctx, const pk_zeigenproblem *p)
{
    return solver::heevd(ctx, {PK_Z_GPU_BLAS, sizeof(pk_z_t), p->has_vectors, (int)p->h.rows, p->h.data,
                               p->found.values, &p->found.outcomes->has_stalled});
}
