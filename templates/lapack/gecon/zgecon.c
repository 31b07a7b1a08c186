/* The entries of gecon and pocon. */
#include "lapack/auxiliary/zwidened.h"
#include "lapack/lange/zlange.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/gecon/zgecon.h"
//% endcall

/* A is one triangle for Cholesky's factor, and whole for L and U. The infinity norm is the 1-norm of the adjoint. */
static pk_status estimate(pk_context *ctx, pk_z_matrix a, bool of_adjoint, pk_z_real_t anorm, pk_z_real_t *rcond)
{
    const pk_z_scalar_t norm = pk_z_of_real(anorm);
    PK_REQUIRE(pk_z_leading(norm) >= 0, PK_INVALID_VALUE, "anorm = %g, must be a norm", pk_z_leading(norm));
    pk_z_scalar_t result = a.rows == 0 ? pk_z_one() : pk_z_zero();
    if (a.rows > 0)
        PK_REQUIRE_DATA(a);
    if (a.rows > 0 && !pk_z_is_zero(norm)) {
        WIDEN(OPERAND(READ, a));
        const scalar_matrix l = a.uplo == PK_FULL    ? IN_SCALARS(unit_lower)(wide[0])
                                : a.uplo == PK_LOWER ? wide[0]
                                                     : IN_SCALARS(adjoint)(wide[0]);
        const scalar_matrix u = a.uplo == PK_FULL ? IN_SCALARS(upper)(wide[0]) : IN_SCALARS(adjoint)(l);
        PK_TRY(IN_SCALARS(estimate_rcond)(ctx, of_adjoint ? IN_SCALARS(adjoint)(u) : l,
                                          of_adjoint ? IN_SCALARS(adjoint)(l) : u, norm, &result));
    }
    memcpy(rcond, &result, sizeof *rcond);
    return PK_SUCCESS;
}

/**
 * Estimates the reciprocal of A's condition number, from the factors of pk_zgetrf and the norm that A had before.
 *
 * It is 0 if a pivot is zero or NaN, and otherwise seldom more than three times too large. `rcond` is host memory, so
 * on a GPU this waits for the stream.
 *
 * @param[in] norm choice(PK_ONE_NORM, PK_INF_NORM)
 * @param[in] a square(n, lda)
 * @param[out] rcond host value
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 */
PK_API pk_status pk_zgecon(pk_context *ctx, pk_layout layout, pk_norm norm, int64_t n, const pk_z_t *a, int64_t lda,
                           pk_z_real_t anorm, pk_z_real_t *rcond)
{
    PK_ENTER(pk_zgecon);
    return estimate(ctx, pk_z_view(layout, n, n, a, lda), norm == PK_INF_NORM, anorm, rcond);
}

/**
 * As pk_zgecon, from the factor of pk_zpotrf and the 1-norm that the whole Hermitian A had before.
 *
 * @param[in] a square(n, lda)
 * @param[out] rcond host value
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 */
PK_API pk_status pk_zpocon(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, const pk_z_t *a, int64_t lda,
                           pk_z_real_t anorm, pk_z_real_t *rcond)
{
    PK_ENTER(pk_zpocon);
    return estimate(ctx, pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), false, anorm, rcond);
}
