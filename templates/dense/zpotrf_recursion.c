/* Cholesky's method as a recursion, for every back end. With A lower:
 *
 *     A11 = L11 L11^H;   L21 = A21 L11^-H;   A22 - L21 L21^H = L22 L22^H
 *
 * Blocks are halved, unless the leaves can take whole columns. Then they find L21 too, and A22 is a single leaf's: each
 * element is updated once, by a product as deep as can be. */
#include "dense/zpotrf_steps.h"
#include "dense/zrecursions.h"

/* The block of `order` that starts at (first, first), and so many rows below it. */
typedef struct {
    int64_t first, order, below;
} block;

/* The columns before the block have been subtracted from it. */
static pk_status factor(pk_context *ctx, const pk_zpotrf_problem *p, block b, const pk_z_factoring *how)
{
    const int64_t widest = b.below > 0 ? how->panel_width : how->leaf_order;
    if (b.order <= widest)
        return how->leaf(
            ctx, &(pk_zcholesky_problem){b.order, 0, 1, pk_z_l_from(p, b.first, b.first), p->info, b.first}, b.below);

    const bool by_panels = how->panel_width > 0;
    const int64_t split =
        by_panels ? pk_round_up(b.order - widest, how->panel_width) : pk_z_round_half(b.order, widest);
    const block right = {b.first + split, b.order - split, b.below};
    const block left = {b.first, split, by_panels ? right.order + right.below : 0};
    PK_TRY(factor(ctx, p, left, how));
    if (ctx->backend == PK_BACKEND_CPU && *p->info != 0) /* a GPU goes on, rather than be waited for */
        return PK_SUCCESS;

    const pk_span done = {left.first, right.first};
    const pk_span rest = {right.first, right.first + right.order};
    if (!by_panels)
        PK_TRY(pk_z_solve_rows(ctx, p, done, rest));
    PK_TRY(pk_z_update_diagonal(ctx, p, done, rest));
    if (right.below > 0)
        PK_TRY(pk_z_update_below(ctx, p, done, (pk_span){rest.end, rest.end + right.below}, rest));
    return factor(ctx, p, right, how);
}

pk_status pk_zpotrf_recursively(pk_context *ctx, const pk_zpotrf_problem *p, pk_z_factoring how)
{
    if (p->n > how.leaf_order)
        PK_TRY(pk_zrank_update_reserve(ctx, p->n, how.squares));
    return factor(ctx, p, (block){0, p->n, 0}, &how);
}
