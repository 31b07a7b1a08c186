/* Cholesky's method as a recursion, for every back end, layout and batch:
 *
 *     A11 = L11 L11^H;   L21 = A21 L11^-H;   A22 - L21 L21^H = L22 L22^H
 *
 * Blocks are halved, unless the leaves can take whole columns. Then they find L21 too, and A22 is a single leaf's: each
 * element is updated once, by a product as deep as can be. */
#include "lapack/potrf/zpotrf.h"

/* C -= A B^H. */
static pk_status subtract(pk_context *ctx, pk_z_matrix a, pk_z_matrix b, pk_z_matrix c)
{
    return pk_z_gemm(ctx, pk_z_minus_one(), a, pk_z_adjoint(b), pk_z_one(), c);
}

static pk_status factor(pk_context *ctx, pk_zpotrf_problem p, const pk_z_potrf_blocking *how)
{
    const int64_t n = p.a.cols;
    const int64_t widest = p.a.rows > n ? how->panel_width : how->leaf_order;
    if (n <= widest)
        return how->leaf(ctx, &p);

    const bool by_panels = how->panel_width > 0;
    const int64_t split = by_panels && !how->halves_panels ? pk_round_up(n - widest, how->panel_width)
                                                           : pk_round_up(n / 2, how->multiple);
    const pk_z_matrix a11 = pk_z_diagonal_block(p.a, 0, split);
    const pk_z_matrix a21 = pk_z_block(p.a, split, 0, n - split, split);
    const pk_z_matrix a22 = pk_z_diagonal_block(p.a, split, n);
    pk_zpotrf_problem left = p;
    pk_zpotrf_problem right = p;
    left.a = by_panels ? pk_z_lower(pk_z_cols(p.a, 0, split)) : a11;
    right.a = pk_z_lower(pk_z_block(p.a, split, split, p.a.rows - split, n - split));
    right.offset += split;

    PK_TRY(factor(ctx, left, how));
    if (ctx->backend == PK_BACKEND_CPU && p.a.count == 1 && *p.info != 0) /* a GPU goes on, rather than be waited for */
        return PK_SUCCESS;
    const pk_z_matrix pending = pk_z_block(p.a, 0, -p.pending, n, p.pending);
    PK_TRY(subtract(ctx, pk_z_rows(pending, split, n), pk_z_rows(pending, 0, split), a21));
    if (!by_panels)
        PK_TRY(pk_z_trsm_right(ctx, pk_z_adjoint(a11), a21));
    if (how->leaf_subtracts)
        right.pending += split;
    else
        PK_TRY(pk_z_herk(ctx, pk_z_minus_one(), a21, pk_z_one(), a22));
    if (p.a.rows > n)
        PK_TRY(subtract(ctx, pk_z_rows(left.a, n, p.a.rows), a21, pk_z_rows(right.a, n - split, p.a.rows)));
    return factor(ctx, right, how);
}

pk_status pk_z_potrf_recursively(pk_context *ctx, const pk_zpotrf_problem *p, const pk_z_potrf_blocking *how,
                                 int64_t chunk)
{
    for (int64_t first = 0; first < p->a.count; first += chunk)
        PK_TRY(factor(ctx, (pk_zpotrf_problem){.a = pk_z_sub_batch(p->a, first, chunk), .info = p->info + first}, how));
    return PK_SUCCESS;
}
