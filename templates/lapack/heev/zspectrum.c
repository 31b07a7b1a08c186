//% set serves_narrow_types = false
#include "lapack/heev/zspectrum.h"
#include "cpu/thread_pools.h"
#include "microkernels/zinterleaved.h"

pk_status pk_z_copy_scaled(pk_context *ctx, pk_z_matrix a, pk_z_matrix copy, pk_z_outcome *outcomes)
{
    const int64_t tiles = pk_z_tiling_of(a.rows, a.cols).count;
    pk_zscaling_problem p = {.a = a, .copy = copy, .outcomes = outcomes};
    PK_TAKE_WORKSPACE({&p.largest, tiles > 1 ? tiles * a.count : 0, sizeof *p.largest});
    PK_TRY(PK_Z_ON_BACKEND(pk_zmeasure_tiles)(ctx, &p));
    if (tiles == 1)
        return PK_SUCCESS;
    PK_TRY(PK_Z_ON_BACKEND(pk_zchoose_scales)(ctx, &p));
    return PK_Z_ON_BACKEND(pk_zscale_tiles)(ctx, &p);
}

pk_status pk_z_sort_spectrum(pk_context *ctx, pk_zsorting_problem p)
{
    PK_TAKE_WORKSPACE({&p.ranks, p.n * p.count, sizeof *p.ranks});
    PK_TRY(PK_Z_ON_BACKEND(pk_zrank_values)(ctx, &p));
    return pk_z_tiling_of_sort(&p).count == 1 ? PK_SUCCESS : PK_Z_ON_BACKEND(pk_zpermute_tiles)(ctx, &p);
}

/* On the CPU as many as stay in the caches. A GPU may give each a single block, so it wants enough to fill it. */
int64_t pk_z_spectral_chunk(pk_context *ctx, pk_z_matrix a)
{
    enum { CACHED_BYTES = 256 << 10, GPU_BYTES = 128 << 20, GPU_MOST_BYTES = 512 << 20, GPU_BLOCKS = 256 };
    const int64_t bytes = (a.rows * a.cols + 2) * (int64_t)sizeof(pk_z_t);
    if (a.count == 1)
        return 1;
    if (ctx->backend != PK_BACKEND_CPU)
        return pk_chunk_size(a.count, pk_max(GPU_BYTES / bytes + 1, pk_min(GPU_MOST_BYTES / bytes + 1, GPU_BLOCKS)));
    pk_keep_to_own_kernels(ctx, PK_Z_HAS_CBLAS);
    const int64_t least = pk_clamp(PK_Z_LANES * (int64_t)CACHED_BYTES / bytes, 1, PK_Z_LANES);
    return pk_chunk_size(a.count, pk_most_threads(ctx) * pk_max(CACHED_BYTES / bytes / PK_Z_LANES * PK_Z_LANES, least));
}

pk_status pk_z_require_convergence(pk_context *ctx, int32_t *info, const int32_t *staged)
{
    PK_TRY(pk_fetch_result(ctx, info, staged, sizeof *info));
    PK_REQUIRE(*info != PK_Z_NOT_FINITE, PK_NOT_CONVERGED, "a holds an infinity or NaN");
    PK_REQUIRE(*info == 0, PK_NOT_CONVERGED, "the iteration did not converge");
    return PK_SUCCESS;
}
