/* Cholesky's method as a recursion, for every back end. With A lower:
 *
 *     A11 = L11 L11^H;   L21 = A21 L11^-H;   A22 - L21 L21^H = L22 L22^H */
#include "dense/zrecursions.h"

/* The block of `order` that starts at (first, first), from which the columns before it have been subtracted. */
static pk_status factor(pk_context *ctx, const pk_zpotrf_problem *p, int64_t first, int64_t order,
                        const pk_z_factoring *how)
{
    const bool lower = p->uplo == PK_LOWER;
    pk_z_t *const a = p->a + first * (1 + p->lda);
    if (order <= how->leaf_order) { /* if A = U^H U, then A^T = L L^H with L = U^T */
        const pk_z_matrices block = pk_z_matrices_of(lower ? PK_NO_TRANS : PK_TRANS, a, p->lda, 0);
        return how->leaf(ctx, &(pk_zcholesky_problem){order, 0, 1, block, p->info, first});
    }

    const int64_t split = order <= how->peeled_order ? how->leaf_order : pk_z_round_half(order, how->leaf_order);
    const int64_t rest = order - split;
    const pk_trans adjoint = PK_Z_IS_COMPLEX ? PK_CONJ_TRANS : PK_TRANS;
    const pk_z_scalar_t one = pk_z_one();
    pk_z_t *const corner = a + split * (lower ? 1 : p->lda);
    const pk_ztrsm_problem solve = {lower ? PK_RIGHT : PK_LEFT,
                                    p->uplo,
                                    adjoint,
                                    PK_NON_UNIT,
                                    lower ? rest : split,
                                    lower ? split : rest,
                                    one,
                                    a,
                                    p->lda,
                                    corner,
                                    p->lda};
    const pk_zrank_update_problem update = {PK_Z_IS_COMPLEX,
                                            p->uplo,
                                            lower ? PK_NO_TRANS : adjoint,
                                            rest,
                                            split,
                                            pk_z_neg(one),
                                            corner,
                                            p->lda,
                                            NULL,
                                            0,
                                            one,
                                            a + split * (1 + p->lda),
                                            p->lda};

    PK_TRY(factor(ctx, p, first, split, how));
    if (ctx->backend == PK_BACKEND_CPU && *p->info != 0) /* a GPU goes on, rather than be waited for */
        return PK_SUCCESS;
    PK_TRY(pk_z_kernels(ctx)->trsm(ctx, &solve));
    PK_TRY(pk_z_kernels(ctx)->rank_update(ctx, &update));
    return factor(ctx, p, first + split, rest, how);
}

pk_status pk_zpotrf_recursively(pk_context *ctx, const pk_zpotrf_problem *p, pk_z_factoring how)
{
    if (p->n > how.leaf_order)
        PK_TRY(pk_zrank_update_reserve(ctx, p->n, how.squares));
    return factor(ctx, p, 0, p->n, &how);
}
