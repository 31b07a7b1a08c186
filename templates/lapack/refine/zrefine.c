/* The entries of the refined solvers. */
#include "lapack/auxiliary/zwidened.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/refine/zrefine.h"
//% endcall

static pk_z_scalar_t as_stored(double size, int exponent)
{
    return pk_z_widen(pk_z_from_wide((pk_wide){.re = {.hi = size, .exponent = exponent}}));
}

/* What is rounded to zero is at most half of the least step. The parts of a complex number may both lose that much. */
static double loss_to_range(double size, int exponent)
{
    if (!pk_z_is_finite(as_stored(size, exponent)))
        return INFINITY;
    double loss = 0;
    for (double share = PK_Z_EPSILON / 8; loss < 1 && pk_z_is_zero(as_stored(size * share, exponent)); share *= 2)
        loss = (PK_Z_IS_COMPLEX ? 4 : 2) * share;
    return loss;
}

static pk_status solve(pk_context *ctx, pk_z_matrix a, pk_z_matrix b, pk_z_matrix x, pk_solve_report *report)
{
    pk_solve_report found = {.factor_type = PK_Z_PREFIX};
    pk_status status = PK_SUCCESS;
    if (!pk_z_is_empty(x)) {
        PK_REQUIRE(pk_fit_int(a.rows), PK_INVALID_SIZE, "n = %" PRId64 " does not fit 32-bit pivots", a.rows);
        PK_REQUIRE_DATA(x);
        PK_REQUIRE_INPUT_OF(x, a);
        PK_REQUIRE_INPUT_OF(x, b);
        WIDEN(OPERAND(READ, a), OPERAND(READ, b), OPERAND(WRITTEN, x));
        status = IN_SCALARS(solve_refined)(ctx, wide[0], wide[1], wide[2], loss_to_range, &found);
        status = status == PK_SUCCESS ? ROUNDED(status) : status;
        found.error_bound += PK_Z_IS_NARROW ? PK_Z_EPSILON : 0;
    }
    if (report && (status == PK_SUCCESS || status == PK_SINGULAR || status == PK_NOT_POSITIVE_DEFINITE))
        *report = found;
    return status;
}

/**
 * Solves A X = B as accurately as the type and its relatives allow, and keeps A and B.
 *
 * It factors a copy of A in the lower type, and corrects X from residuals in the higher one. If that does not converge,
 * or would be slower, it factors in the type itself. If then no digit would be right, the status is PK_SINGULAR, and X
 * is left as it was. `report` may be NULL. On a GPU this waits for the stream.
 *
 * @param[in] a square(n, lda)
 * @param[in] b matrix(n, nrhs, ldb)
 * @param[out] x matrix(n, nrhs, ldx)
 * @param[out] report host value(optional=True)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic x
 */
PK_API pk_status pk_zgesv_refined(pk_context *ctx, pk_layout layout, int64_t n, int64_t nrhs, const pk_z_t *a,
                                  int64_t lda, const pk_z_t *b, int64_t ldb, pk_z_t *x, int64_t ldx,
                                  pk_solve_report *report)
{
    PK_ENTER(pk_zgesv_refined);
    return solve(ctx, pk_z_view(layout, n, n, a, lda), pk_z_view(layout, n, nrhs, b, ldb),
                 pk_z_view(layout, n, nrhs, x, ldx), report);
}

/**
 * As pk_zgesv_refined, by Cholesky's method, from one triangle of a Hermitian A. If that fails in the type itself, the
 * status is PK_NOT_POSITIVE_DEFINITE.
 *
 * @param[in] a square(n, lda)
 * @param[in] b matrix(n, nrhs, ldb)
 * @param[out] x matrix(n, nrhs, ldx)
 * @param[out] report host value(optional=True)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic x
 */
PK_API pk_status pk_zposv_refined(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, int64_t nrhs,
                                  const pk_z_t *a, int64_t lda, const pk_z_t *b, int64_t ldb, pk_z_t *x, int64_t ldx,
                                  pk_solve_report *report)
{
    PK_ENTER(pk_zposv_refined);
    return solve(ctx, pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), pk_z_view(layout, n, nrhs, b, ldb),
                 pk_z_view(layout, n, nrhs, x, ldx), report);
}
