/* The inverses of a batch: a chunk is factored in the workspace, and solved for the identity. */
//% set serves_narrow_types = false
#include "cpu/threads.h"
#include "lapack/getri/zgetri.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
pk_status pk_z_geinv_by_factors(pk_context *ctx, pk_z_matrix a, int32_t *info)
{
    enum { CACHED_BYTES = 192 << 10, GPU_BYTES = 128 << 20 };
    const int64_t n = a.rows;
    const int64_t bytes = n * n * (int64_t)sizeof(pk_z_t);
    const int64_t chunk =
        pk_chunk_size(a.count, ctx->backend == PK_BACKEND_CPU ? pk_most_threads(ctx) * pk_max(CACHED_BYTES / bytes, 8)
                                                              : GPU_BYTES / bytes);
    pk_z_t *memory = NULL;
    int32_t *pivots = NULL;
    PK_TAKE_AND_RESERVE(pk_z_trsm_need(ctx, n), {&memory, pk_min(chunk, a.count), bytes},
                        {&pivots, pk_min(chunk, a.count) * n, sizeof *pivots});
    for (int64_t first = 0; first < a.count; first += chunk) {
        const pk_z_matrix some = pk_z_sub_batch(a, first, chunk);
        const pk_zgetrf_problem lu = {
            .a = pk_z_packed(memory, n, n, some.count), .pivots = {pivots, n}, .info = info + first};
        PK_TRY(pk_z_lacpy(ctx, some, lu.a));
        PK_TRY(PK_Z_ON_BACKEND(pk_zgetrf_batch)(ctx, &lu));
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), some));
        PK_TRY(pk_z_getrs(ctx, PK_NO_TRANS, lu.a, lu.pivots, some));
    }
    return PK_SUCCESS;
}
