/* trmm and trsm as a recursion onto gemm, for every back end. With op(A) upper and on the left:
 *
 *     trmm:   B1 = A11 B1;      B1 += A12 B2;   B2 = A22 B2
 *     trsm:   B2 = A22^-1 B2;   B1 -= A12 B2;   B1 = A11^-1 B1
 *
 * In every variant one part of B receives the product with the corner block, and the other gives it. A product needs
 * the giver unchanged, and a solve needs it finished. No block is inverted, so trsm is as stable as substitution. */
#include "dense/zrecursions.h"

/* The problem on `order` rows and columns of A's diagonal, from `first`. */
static pk_ztrmm_problem diagonal_block(const pk_ztrmm_problem *p, int64_t first, int64_t order)
{
    pk_ztrmm_problem block = *p;
    block.a += first + first * p->lda;
    if (p->side == PK_LEFT) {
        block.m = order;
        block.b += first;
    } else {
        block.n = order;
        block.b += first * p->ldb;
    }
    return block;
}

/* receiver = alpha corner giver + beta receiver, or with the factors the other way round. */
static pk_status pass_on(pk_context *ctx, pk_z_scalar_t alpha, const pk_z_t *corner, const pk_ztrmm_problem *giver,
                         pk_z_scalar_t beta, const pk_ztrmm_problem *receiver)
{
    const pk_ztrmm_problem *const p = receiver;
    const pk_zgemm_problem product =
        p->side == PK_LEFT ? (pk_zgemm_problem){p->trans, PK_NO_TRANS, p->m,   p->n, giver->m, alpha, corner,
                                                p->lda,   giver->b,    p->ldb, beta, p->b,     p->ldb}
                           : (pk_zgemm_problem){PK_NO_TRANS, p->trans, p->m,   p->n, giver->n, alpha, giver->b,
                                                p->ldb,      corner,   p->lda, beta, p->b,     p->ldb};
    return pk_z_kernels(ctx)->gemm(ctx, &product);
}

typedef struct {
    pk_ztrmm_problem giver, receiver;
    const pk_z_t *corner;
} halves;

static halves halves_of(const pk_ztrmm_problem *p, pk_z_splitting how, bool solves)
{
    const int64_t order = pk_z_order_of(p);
    const bool op_is_upper = (p->uplo == PK_UPPER) == (p->trans == PK_NO_TRANS);
    const bool first_receives = op_is_upper == (p->side == PK_LEFT);
    const int64_t split = !how.peels                 ? pk_z_round_half(order, how.leaf_order)
                          : first_receives != solves ? how.leaf_order
                                                     : pk_round_up(order, how.leaf_order) - how.leaf_order;
    const pk_ztrmm_problem first = diagonal_block(p, 0, split);
    const pk_ztrmm_problem second = diagonal_block(p, split, order - split);
    const pk_z_t *const corner = p->a + split * (p->uplo == PK_UPPER ? p->lda : 1);
    return first_receives ? (halves){second, first, corner} : (halves){first, second, corner};
}

pk_status pk_ztrmm_recursively(pk_context *ctx, const pk_ztrmm_problem *p, pk_z_splitting how)
{
    if (pk_z_order_of(p) <= how.leaf_order)
        return how.leaf(ctx, p);
    const halves h = halves_of(p, how, false);
    PK_TRY(pk_ztrmm_recursively(ctx, &h.receiver, how));
    PK_TRY(pass_on(ctx, p->alpha, h.corner, &h.giver, pk_z_one(), &h.receiver));
    return pk_ztrmm_recursively(ctx, &h.giver, how);
}

pk_status pk_ztrsm_recursively(pk_context *ctx, const pk_ztrsm_problem *p, pk_z_splitting how)
{
    if (pk_z_order_of(p) <= how.leaf_order)
        return how.leaf(ctx, p);
    halves h = halves_of(p, how, true);
    PK_TRY(pk_ztrsm_recursively(ctx, &h.giver, how));
    PK_TRY(pass_on(ctx, pk_z_neg(pk_z_one()), h.corner, &h.giver, p->alpha, &h.receiver));
    h.receiver.alpha = pk_z_one();
    return pk_ztrsm_recursively(ctx, &h.receiver, how);
}
