/* The CPU's choices for trsm, the symmetric products and potrf: the BLAS, or the shared recursions. */
#include "batched/zgemm_batch_cpu.h"
#include "batched/zgroups_cpu.h"
#include "dense/zcblas.h"
#include "dense/zrecursions.h"

/* Measured on Zen 5. */
enum { LEAF_ORDER = 16, UPDATE_ORDER = 48, WIDEST_MEMBER = 4, ROOM_BYTES = 512 << 10 };

static const pk_z_squares squares = {
    ROOM_BYTES / sizeof(pk_z_t) > UPDATE_ORDER * UPDATE_ORDER ? ROOM_BYTES / sizeof(pk_z_t) : UPDATE_ORDER * UPDATE_ORDER,
    UPDATE_ORDER, LEAF_ORDER};

pk_status pk_zreserve_cpu(pk_context *ctx, const pk_zreserve_problem *p)
{
    const int64_t leaf_bytes = pk_round_up(2 * LEAF_ORDER * LEAF_ORDER * sizeof(pk_z_cell), PK_CACHE_LINE);
    PK_TRY(pk_need_workspace(ctx, pk_threads_for_time(ctx, 1e18) * leaf_bytes));
    return pk_zgemm_batch_cpu_reserve(ctx, p->size, p->size, p->size);
}

/* A few vectors in each member hide the wait for a division, if there are enough for every way and thread. */
static pk_status solve_leaf(pk_context *ctx, const pk_ztrsm_problem *p)
{
    return pk_ztrsm_as_batch(ctx, p, pk_clamp(pk_z_vectors_in(p) / PK_Z_WAYS / ctx->threads, 1, WIDEST_MEMBER));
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

pk_status pk_zpotrf_cpu(pk_context *ctx, const pk_zpotrf_problem *p) { return pk_zpotrf_recursively(ctx, p, squares); }
