#include "blas/trsm/ztriangular_entry.h"

pk_status pk_z_trsm(pk_context *ctx, pk_z_scalar_t alpha, pk_z_matrix a, pk_z_matrix b)
{
    const pk_ztrsm_problem p = {alpha, a, b};
    if (pk_z_is_empty(b))
        return PK_SUCCESS;
    return pk_z_is_single(b) ? PK_Z_ON_BACKEND(pk_ztrsm)(ctx, &p) : pk_z_run_as_batch(ctx, false, &p);
}

pk_status pk_z_trsm_twice(pk_context *ctx, pk_z_matrix first, pk_z_matrix second, pk_z_matrix b)
{
    if (pk_z_is_empty(b))
        return PK_SUCCESS;
    if (pk_z_solves_as_batch(ctx, b))
        return PK_Z_ON_BACKEND(pk_ztrsm_batch)(
            ctx,
            &(pk_ztrsm_batch_problem){.alpha = pk_z_one(), .triangle_count = 2, .triangles = {first, second}, .b = b});
    if (PK_Z_IS_NARROW)
        return pk_z_trsm_narrow(ctx, pk_z_one(), (pk_z_matrix[]){first, second}, 2, b);
    PK_TRY(pk_z_trsm(ctx, pk_z_one(), first, b));
    return pk_z_trsm(ctx, pk_z_one(), second, b);
}

/**
 * Solves op(A) X = alpha B or X op(A) = alpha B, where A is triangular. X overwrites the m x n B.
 *
 * It is backward stable, however ill-conditioned A is. A zero on the diagonal is no error: it gives infinities or NaN.
 * The other triangle of A and a unit diagonal are not used. With alpha = 0, neither matrix is read, and A may be NULL.
 *
 * @param[in] a square(m if side == PK_LEFT else n, lda)
 * @param[in,out] b matrix(m, n, ldb)
 * @needs neg if !pk_z_is_zero(alpha)
 * @needs div if diag == PK_NON_UNIT && !pk_z_is_zero(alpha)
 * @generic b
 */
PK_API pk_status pk_ztrsm(pk_context *ctx, pk_layout layout, pk_side side, pk_uplo uplo, pk_trans trans, pk_diag diag,
                          int64_t m, int64_t n, pk_z_scalar_t alpha, const pk_z_t *a, int64_t lda, pk_z_t *b,
                          int64_t ldb)
{
    PK_ENTER(pk_ztrsm);
    const pk_ztrsm_problem p =
        pk_z_triangle_on_left(layout, side, uplo, trans, diag, alpha, a, lda, 0, pk_z_view(layout, m, n, b, ldb));
    return pk_z_check_and_run(ctx, false, PK_Z_ON_BACKEND(pk_ztrsm), p);
}

/**
 * Solves op(A) X = alpha B or X op(A) = alpha B by substitution, for `count` triangles A. X overwrites the m x n B.
 *
 * A stride of 0 shares A. A zero on a diagonal is no error: it gives infinities or NaN in that matrix alone.
 *
 * @param[in] a square(m if side == PK_LEFT else n, lda, stride=stride_a, count=count)
 * @param[in,out] b matrix(m, n, ldb, stride=stride_b, count=count)
 * @needs neg if !pk_z_is_zero(alpha)
 * @needs div if diag == PK_NON_UNIT && !pk_z_is_zero(alpha)
 * @generic b
 */
PK_API pk_status pk_ztrsm_batch_strided(pk_context *ctx, pk_layout layout, pk_side side, pk_uplo uplo, pk_trans trans,
                                        pk_diag diag, int64_t m, int64_t n, pk_z_scalar_t alpha, const pk_z_t *a,
                                        int64_t lda, int64_t stride_a, pk_z_t *b, int64_t ldb, int64_t stride_b,
                                        int64_t count)
{
    PK_ENTER(pk_ztrsm_batch_strided);
    const pk_ztrsm_problem p = pk_z_triangle_on_left(layout, side, uplo, trans, diag, alpha, a, lda, stride_a,
                                                     pk_z_batch(pk_z_view(layout, m, n, b, ldb), stride_b, count));
    return pk_z_check_and_run(ctx, false, PK_Z_ON_BACKEND(pk_ztrsm), p);
}
