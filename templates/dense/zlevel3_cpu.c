/* The CPU's choices for trsm, the symmetric products and potrf: the BLAS, or the shared recursions. */
#include "batched/zgemm_batch_cpu.h"
#include "batched/zgroups_cpu.h"
#include "dense/zcblas.h"
#include "dense/zrecursions.h"

/* Measured on Zen 5. */
enum { LEAF_ORDER = 16, UPDATE_ORDER = 48, WIDEST_MEMBER = 4, ROOM_BYTES = 512 << 10 };

static const pk_z_squares squares = {
    ROOM_BYTES / sizeof(pk_z_t) > UPDATE_ORDER *UPDATE_ORDER ? ROOM_BYTES / sizeof(pk_z_t) : UPDATE_ORDER *UPDATE_ORDER,
    UPDATE_ORDER};

pk_status pk_zreserve_cpu(pk_context *ctx, const pk_zreserve_problem *p)
{
    const int64_t leaf_bytes = pk_round_up(2 * LEAF_ORDER * LEAF_ORDER * sizeof(pk_z_cell), PK_CACHE_LINE);
    PK_TRY(pk_need_workspace(ctx, pk_threads_for_time(ctx, 1e18) * leaf_bytes));
    return pk_zgemm_batch_cpu_reserve(ctx, p->size, p->size, p->size);
}

/* A batch whose members share A. A few vectors in each hide the wait for a division, if there are enough for every way
 * and thread. */
static pk_status solve_leaf(pk_context *ctx, const pk_ztrsm_problem *p)
{
    pk_zsubstitute_problem batch = pk_z_substitution(p, false, 0, 0, 1);
    const int64_t width = pk_clamp(batch.columns / PK_Z_WAYS / ctx->threads, 1, WIDEST_MEMBER);
    const int64_t left_over = batch.columns % width;
    batch.count = batch.columns / width;
    batch.columns = width;
    batch.b.stride = width * batch.b.across;
    PK_TRY(pk_zsubstitute_cpu(ctx, &batch));
    batch.b.first += batch.count * batch.b.stride;
    batch.columns = left_over;
    batch.count = 1;
    return left_over > 0 ? pk_zsubstitute_cpu(ctx, &batch) : PK_SUCCESS;
}

pk_status pk_ztrsm_cpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    PK_TRY_CBLAS(trmm_by_cblas(p, true), p->m | p->n | p->lda | p->ldb);
    PK_TRY(pk_zreserve_cpu(ctx, &(pk_zreserve_problem){pk_max(p->m, p->n)}));
    return pk_ztrsm_recursively(ctx, p, (pk_z_splitting){solve_leaf, LEAF_ORDER, false});
}

pk_status pk_zsymm_cpu(pk_context *ctx, const pk_zsymm_problem *p)
{
    PK_TRY_CBLAS(symm_by_cblas(p), p->m | p->n | p->lda | p->ldb | p->ldc);
    return pk_zsymm_recursively(ctx, p, squares);
}

pk_status pk_zrank_update_cpu(pk_context *ctx, const pk_zrank_update_problem *p)
{
    PK_TRY_CBLAS(rank_update_by_cblas(p), p->n | p->k | p->lda | p->ldb | p->ldc);
    return pk_zrank_update_recursively(ctx, p, squares);
}

pk_status pk_zpotrf_cpu(pk_context *ctx, const pk_zpotrf_problem *p)
{
    return pk_zpotrf_recursively(ctx, p, (pk_z_factoring){pk_zcholesky_cpu, LEAF_ORDER, 0, squares});
}
