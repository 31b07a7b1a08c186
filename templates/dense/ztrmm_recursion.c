/* trmm as a recursion onto gemm, for every back end. With op(A) upper and on the left:
 *
 *     B1 = A11 B1;   B1 += A12 B2;   B2 = A22 B2
 *
 * In every variant one part of B receives the product with the corner block, and the other gives it; the receiver
 * goes first, while the giver is still unchanged. */
#include "zkernels.h"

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

static pk_zgemm_problem corner_product(const pk_ztrmm_problem *receiver, const pk_ztrmm_problem *giver,
                                       const pk_z_t *corner)
{
    const pk_ztrmm_problem *const p = receiver;
    if (p->side == PK_LEFT)
        return (pk_zgemm_problem){p->trans, PK_NO_TRANS, p->m,   p->n,       giver->m, p->alpha, corner,
                                  p->lda,   giver->b,    p->ldb, pk_z_one(), p->b,     p->ldb};
    return (pk_zgemm_problem){PK_NO_TRANS, p->trans, p->m,   p->n,       giver->n, p->alpha, giver->b,
                              p->ldb,      corner,   p->lda, pk_z_one(), p->b,     p->ldb};
}

/* A round split keeps the blocks as well aligned as the whole, and gemm's tiles full. */
static int64_t choose_split(int64_t order, pk_ztrmm_recursion how, bool first_receives)
{
    if (!how.peels)
        return pk_round_up(order / 2, how.leaf_order / 2);
    return first_receives ? how.leaf_order : pk_round_up(order, how.leaf_order) - how.leaf_order;
}

pk_status pk_ztrmm_recursively(pk_context *ctx, const pk_ztrmm_problem *p, pk_ztrmm_recursion how)
{
    const int64_t order = p->side == PK_LEFT ? p->m : p->n;
    if (order <= how.leaf_order)
        return how.leaf(ctx, p);

    const bool op_is_upper = (p->uplo == PK_UPPER) == (p->trans == PK_NO_TRANS);
    const bool first_receives = op_is_upper == (p->side == PK_LEFT);
    const int64_t split = choose_split(order, how, first_receives);
    const pk_ztrmm_problem first = diagonal_block(p, 0, split);
    const pk_ztrmm_problem second = diagonal_block(p, split, order - split);
    const pk_ztrmm_problem *const receiver = first_receives ? &first : &second;
    const pk_ztrmm_problem *const giver = first_receives ? &second : &first;
    const pk_zgemm_problem product = corner_product(receiver, giver, p->a + split * (p->uplo == PK_UPPER ? p->lda : 1));

    PK_TRY(pk_ztrmm_recursively(ctx, receiver, how));
    PK_TRY(pk_z_kernels(ctx)->gemm(ctx, &product));
    return pk_ztrmm_recursively(ctx, giver, how);
}
