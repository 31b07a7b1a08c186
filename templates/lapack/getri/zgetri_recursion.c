/* Inverses through the internal BLAS, by the methods of LAPACK. */
//% set serves_narrow_types = false
#include "blas/syrk/zsyrk.h"
#include "blas/trmm/ztrmm.h"
#include "core/zvendor.h"
#include "lapack/getri/zgetri.h"

/* A triangle of at most this order goes through a square in the workspace. */
static int64_t leaf_order(const pk_context *ctx) { return ctx->backend == PK_BACKEND_CPU ? 32 : 256; }

static int64_t half_of(const pk_context *ctx, int64_t order) { return pk_round_up(order / 2, leaf_order(ctx) / 2); }

/* U = U^-1:   U11 = U11^-1;   U12 = -U11 U12 U22^-1;   U22 = U22^-1. */
static pk_status trtri(pk_context *ctx, pk_z_matrix u, pk_z_t *scratch)
{
    const int64_t n = u.rows;
    if (n <= leaf_order(ctx)) {
        const pk_z_matrix square = pk_z_copy_like(pk_z_part(u, PK_FULL), scratch, false);
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), square));
        PK_TRY(pk_z_trsm_right(ctx, u, square));
        return pk_z_lacpy(ctx, square, u);
    }
    const int64_t split = half_of(ctx, n);
    const pk_z_matrix u12 = pk_z_block(u, 0, split, split, n - split);
    PK_TRY(trtri(ctx, pk_z_diagonal_block(u, 0, split), scratch));
    PK_TRY(pk_z_trmm(ctx, pk_z_minus_one(), pk_z_diagonal_block(u, 0, split), u12));
    PK_TRY(pk_z_trsm_right(ctx, pk_z_diagonal_block(u, split, n), u12));
    return trtri(ctx, pk_z_diagonal_block(u, split, n), scratch);
}

/* U = U U^H:   U11 = U11 U11^H + U12 U12^H;   U12 = U12 U22^H;   U22 = U22 U22^H. */
static pk_status lauum(pk_context *ctx, pk_z_matrix u, pk_z_t *scratch)
{
    const int64_t n = u.rows;
    if (n <= leaf_order(ctx)) {
        const pk_z_matrix square = pk_z_copy_like(pk_z_part(u, PK_FULL), scratch, false);
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), square));
        PK_TRY(pk_z_lacpy(ctx, u, pk_z_upper(square)));
        return pk_z_herk(ctx, pk_z_one(), square, pk_z_zero(), u);
    }
    const int64_t split = half_of(ctx, n);
    const pk_z_matrix u12 = pk_z_block(u, 0, split, split, n - split);
    PK_TRY(lauum(ctx, pk_z_diagonal_block(u, 0, split), scratch));
    PK_TRY(pk_z_herk(ctx, pk_z_one(), u12, pk_z_one(), pk_z_diagonal_block(u, 0, split)));
    PK_TRY(pk_z_trmm(ctx, pk_z_one(), pk_z_conjugated(pk_z_diagonal_block(u, split, n)), pk_z_transposed(u12)));
    return lauum(ctx, pk_z_diagonal_block(u, split, n), scratch);
}

static pk_need blas_need(pk_context *ctx, int64_t n)
{
    if (ctx->backend == PK_BACKEND_CPU)
        pk_z_keeps_to_pool_of_blas(ctx);
    const int64_t half = pk_max(half_of(ctx, n), n - n / 2);
    return pk_need_either(PK_Z_ON_BACKEND(pk_ztrmm_need)(ctx, half), pk_z_trsm_need(ctx, n));
}

/* The transposed view of a lower factor is the upper one of A's transpose, whose inverse is the transposed one. */
pk_status pk_z_potri(pk_context *ctx, pk_z_matrix factor)
{
    const pk_z_matrix u = factor.uplo == PK_UPPER ? factor : pk_z_transposed(factor);
    if (pk_z_invert_if_small(ctx, &u, NULL))
        return PK_SUCCESS;
    const int64_t leaf = pk_z_padded(pk_min(u.rows, leaf_order(ctx)));
    pk_z_t *scratch = NULL;
    PK_TAKE_AND_RESERVE(pk_need_either(blas_need(ctx, u.rows), pk_z_herk_need(ctx, u.rows)),
                        {&scratch, leaf * leaf, sizeof *scratch});
    PK_TRY(trtri(ctx, u, scratch));
    return lauum(ctx, u, scratch);
}

/* Solves X L = U^-1 from the right, by panels of L that move to the workspace; then A^-1 = X P^T. */
pk_status pk_z_getri(pk_context *ctx, pk_z_matrix a, pk_pivots pivots)
{
    if (pk_z_invert_if_small(ctx, &a, pivots.first))
        return PK_SUCCESS;
    const int64_t n = a.rows;
    const int64_t width = pk_min(ctx->backend == PK_BACKEND_CPU ? 192 : 512, n);
    pk_z_t *scratch = NULL;
    PK_TAKE_AND_RESERVE(blas_need(ctx, n), {&scratch, pk_z_padded(n) * pk_z_padded(width), sizeof *scratch});
    PK_TRY(trtri(ctx, pk_z_upper(a), scratch));
    for (int64_t first = pk_round_up(n, width) - width; first >= 0; first -= width) {
        const pk_z_matrix panel = pk_z_cols(a, first, width);
        const pk_z_matrix l = pk_z_copy_like(pk_z_rows(panel, first, n), scratch, false);
        PK_TRY(pk_z_lacpy(ctx, pk_z_rows(panel, first, n), pk_z_lower(l)));
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), pk_z_lower(pk_z_rows(panel, first + 1, n))));
        PK_TRY(pk_z_gemm(ctx, pk_z_minus_one(), pk_z_cols(a, first + l.cols, n), pk_z_rows(l, l.cols, n), pk_z_one(),
                         panel));
        PK_TRY(pk_z_trsm_right(ctx, pk_z_unit_lower(pk_z_rows(l, 0, l.cols)), panel));
    }
    return pk_z_laswp(ctx, pk_z_transposed(a), pivots, 0, n, true);
}
