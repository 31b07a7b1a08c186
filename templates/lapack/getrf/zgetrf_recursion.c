/* The LU factorisation as a recursion on the columns, for every back end and layout:
 *
 *     [A11; A21] = P1 [L11; L21] U11;   U12 = L11^-1 A12;   A22 - L21 U12 = P2 L22 U22
 */
#include "lapack/getrf/zgetrf.h"

/* Applies some of the block's pivots to some of its columns. Pivots count the rows of the whole matrix. */
static pk_status swap_rows(pk_context *ctx, const pk_zgetrf_problem *p, int64_t first, int64_t end, pk_z_matrix columns)
{
    const pk_z_matrix whole = pk_z_block(columns, -p->offset, 0, p->offset + columns.rows, columns.cols);
    return pk_z_laswp(ctx, whole, p->pivots, p->offset + first, p->offset + end, false);
}

static pk_status factor(pk_context *ctx, pk_zgetrf_problem p, const pk_z_getrf_blocking *how)
{
    const int64_t m = p.a.rows;
    const int64_t n = p.a.cols;
    if (how->is_leaf(m, n))
        return how->leaf(ctx, &p);
    const int64_t split = pk_min(m, pk_round_up(n / 2, PK_Z_BATCH_MULTIPLE));
    const pk_z_matrix right = pk_z_cols(p.a, split, n);
    const pk_z_matrix a12 = pk_z_rows(right, 0, split);
    pk_zgetrf_problem left = p;
    left.a = pk_z_cols(p.a, 0, split);

    PK_TRY(factor(ctx, left, how));
    PK_TRY(swap_rows(ctx, &p, 0, split, right));
    PK_TRY(pk_z_trsm(ctx, pk_z_one(), pk_z_unit_lower(pk_z_diagonal_block(p.a, 0, split)), a12));
    if (split == m)
        return PK_SUCCESS;
    pk_zgetrf_problem rest = p;
    rest.a = pk_z_rows(right, split, m);
    rest.offset += split;
    PK_TRY(pk_z_gemm(ctx, pk_z_minus_one(), pk_z_rows(left.a, split, m), a12, pk_z_one(), rest.a));
    PK_TRY(factor(ctx, rest, how));
    return swap_rows(ctx, &p, split, pk_min(m, n), left.a);
}

pk_status pk_z_getrf_recursively(pk_context *ctx, const pk_zgetrf_problem *p, const pk_z_getrf_blocking *how,
                                 pk_need for_leaves, int64_t chunk)
{
    PK_TRY(pk_reserve(ctx, pk_need_either(for_leaves, pk_z_trsm_need(ctx, pk_max(p->a.rows, p->a.cols)))));
    for (int64_t first = 0; first < p->a.count; first += chunk) {
        const pk_zgetrf_problem some = {.a = pk_z_sub_batch(p->a, first, chunk),
                                        .pivots = {p->pivots.first + first * p->pivots.stride, p->pivots.stride},
                                        .info = p->info + first,
                                        .offset = p->offset};
        PK_TRY(factor(ctx, some, how));
    }
    return PK_SUCCESS;
}
