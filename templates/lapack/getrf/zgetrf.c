/* The entries of getrf, getrs and gesv. */
#include "lapack/getrf/zgetrf.h"
#include "lapack/auxiliary/zdiagonal.h"
#include "lapack/auxiliary/zwidened.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/getrf/zgetrf.h" // NOLINT(readability-duplicate-include): in another type
//% endcall

static pk_status check_factors(pk_context *ctx, pk_z_matrix a, const int32_t *ipiv)
{
    PK_REQUIRE(pk_fit_int(a.rows), PK_INVALID_SIZE, "%" PRId64 " rows do not fit 32-bit pivots", a.rows);
    PK_REQUIRE_DATA(a);
    PK_REQUIRE_POINTER(ipiv);
    return PK_SUCCESS;
}

/**
 * Factors the m x n A in place as P L U, with partial pivoting. L has a unit diagonal.
 *
 * As in LAPACK, row j changed places with row ipiv[j], both counted from 1. *info becomes 0, or the first j for which
 * U(j, j) is zero. The status is then PK_SINGULAR, and the factorisation still complete. `info` is host memory, so on a
 * GPU this waits for the stream.
 *
 * @param[in,out] a matrix(m, n, lda)
 * @param[out] ipiv pivots(min(m, n))
 * @param[out] info host value
 * @needs neg div magnitude
 * @generic a
 */
PK_API pk_status pk_zgetrf(pk_context *ctx, pk_layout layout, int64_t m, int64_t n, pk_z_t *a, int64_t lda,
                           int32_t *ipiv, int32_t *info)
{
    PK_ENTER(pk_zgetrf);
    const pk_z_matrix factors = pk_z_view(layout, m, n, a, lda);
    if (pk_z_is_empty(factors)) {
        *info = 0;
        return PK_SUCCESS;
    }
    PK_TRY(check_factors(ctx, factors, ipiv));
    WIDEN(OPERAND(UPDATED, factors));
    PK_TRY(pk_reserve(ctx, pk_z_diagonal_need()));
    PK_TRY(ROUNDED(IN_SCALARS(getrf)(ctx, wide[0], ipiv)));
    return pk_z_require_nonzero_diagonal(ctx, factors, info);
}

/**
 * Solves op(A) X = B for a matrix that pk_zgetrf has factored. X overwrites the n x nrhs B.
 *
 * On a GPU, a pivot outside the matrix is reported by the next call that waits.
 *
 * @param[in] a square(n, lda)
 * @param[in] ipiv pivots(n)
 * @param[in,out] b matrix(n, nrhs, ldb)
 * @needs neg div
 * @generic b
 */
PK_API pk_status pk_zgetrs(pk_context *ctx, pk_layout layout, pk_trans trans, int64_t n, int64_t nrhs, const pk_z_t *a,
                           int64_t lda, const int32_t *ipiv, pk_z_t *b, int64_t ldb)
{
    PK_ENTER(pk_zgetrs);
    const pk_z_matrix factors = pk_z_view(layout, n, n, a, lda);
    const pk_z_matrix x = pk_z_view(layout, n, nrhs, b, ldb);
    const pk_pivots pivots = {(int32_t *)ipiv, 0};
    if (pk_z_is_empty(x))
        return PK_SUCCESS;
    PK_TRY(check_factors(ctx, factors, ipiv));
    PK_TRY(pk_z_check_system(ctx, factors, x));
    PK_TRY(pk_z_check_pivots(ctx, pivots, n, 1));
    WIDEN(OPERAND(READ, factors), OPERAND(UPDATED, x));
    return ROUNDED(IN_SCALARS(getrs)(ctx, trans, wide[0], pivots, wide[1]));
}

/**
 * pk_zgetrf and then pk_zgetrs. If a pivot is zero, B is left as it was.
 *
 * A matrix that is only nearly singular is no error here; pk_zgecon and pk_zgesv_refined tell how many digits are
 * right.
 *
 * @param[in,out] a square(n, lda)
 * @param[out] ipiv pivots(n)
 * @param[in,out] b matrix(n, nrhs, ldb)
 * @param[out] info host value
 * @needs neg div magnitude
 * @generic b
 */
PK_API pk_status pk_zgesv(pk_context *ctx, pk_layout layout, int64_t n, int64_t nrhs, pk_z_t *a, int64_t lda,
                          int32_t *ipiv, pk_z_t *b, int64_t ldb, int32_t *info)
{
    PK_ENTER(pk_zgesv);
    const pk_z_matrix factors = pk_z_view(layout, n, n, a, lda);
    const pk_z_matrix x = pk_z_view(layout, n, nrhs, b, ldb);
    if (n == 0) {
        *info = 0;
        return PK_SUCCESS;
    }
    PK_TRY(check_factors(ctx, factors, ipiv));
    PK_TRY(pk_z_check_system(ctx, factors, x));
    WIDEN(OPERAND(UPDATED, factors), OPERAND(UPDATED, x));
    return ROUNDED(IN_SCALARS(gesv)(ctx, wide[0], ipiv, wide[1], info));
}
