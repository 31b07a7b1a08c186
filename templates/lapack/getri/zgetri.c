/* The entries of the inverses. */
#include "lapack/auxiliary/zdiagonal.h"
#include "lapack/auxiliary/zwidened.h"
#include "lapack/getrf/zgetrf.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/getri/zgetri.h"
//% endcall

/* Gives *info its value only once nothing can run out. */
static pk_status check_factor(pk_context *ctx, pk_z_matrix a, int32_t *info)
{
    int32_t first_zero = 0;
    const pk_status status = pk_z_require_nonzero_diagonal(ctx, a, &first_zero);
    if (status == PK_SINGULAR)
        *info = first_zero;
    return status;
}

/**
 * Overwrites the factors from pk_zgetrf with the inverse of their matrix.
 *
 * *info becomes 0, or the first j for which U(j, j) is zero. The status is then PK_SINGULAR, and A is left as it was.
 * `info` is host memory, so on a GPU this waits for the stream.
 *
 * @param[in,out] a square(n, lda)
 * @param[in] ipiv pivots(n)
 * @param[out] info host value
 * @needs neg div magnitude
 * @generic a
 */
PK_API pk_status pk_zgetri(pk_context *ctx, pk_layout layout, int64_t n, pk_z_t *a, int64_t lda, const int32_t *ipiv,
                           int32_t *info)
{
    PK_ENTER(pk_zgetri);
    const pk_z_matrix factors = pk_z_view(layout, n, n, a, lda);
    const pk_pivots pivots = {(int32_t *)ipiv, 0};
    if (n > 0) {
        PK_REQUIRE_POINTER(a);
        PK_REQUIRE_POINTER(ipiv);
        PK_TRY(pk_z_check_pivots(ctx, pivots, n, 1));
        PK_TRY(check_factor(ctx, factors, info));
        WIDEN(OPERAND(UPDATED, factors));
        PK_TRY(ROUNDED(IN_SCALARS(getri)(ctx, wide[0], pivots)));
    }
    *info = 0;
    return PK_SUCCESS;
}

/**
 * Overwrites the factor from pk_zpotrf with the same triangle of its matrix's inverse.
 *
 * *info becomes 0, or the first j for which element (j, j) of the factor is zero. The status is then PK_SINGULAR, and A
 * is left as it was. `info` is host memory, so on a GPU this waits for the stream.
 *
 * @param[in,out] a square(n, lda)
 * @param[out] info host value
 * @needs neg div magnitude
 * @generic a
 */
PK_API pk_status pk_zpotri(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, pk_z_t *a, int64_t lda,
                           int32_t *info)
{
    PK_ENTER(pk_zpotri);
    const pk_z_matrix factor = pk_z_part(pk_z_view(layout, n, n, a, lda), uplo);
    if (n > 0) {
        PK_REQUIRE_POINTER(a);
        PK_TRY(check_factor(ctx, factor, info));
        WIDEN(OPERAND(UPDATED, factor));
        PK_TRY(ROUNDED(IN_SCALARS(potri)(ctx, wide[0])));
    }
    *info = 0;
    return PK_SUCCESS;
}

/**
 * Overwrites `count` matrices, which are not factored, with their inverses.
 *
 * info[i], in the back end's memory, becomes 0, or the step, from 1, at which elimination with partial pivoting met a
 * zero pivot. Matrix i is then unspecified, and the call still succeeds.
 *
 * @param[in,out] a square(n, lda, stride=stride_a, count=count)
 * @param[out] info vector(count)
 * @needs neg div magnitude
 * @generic a
 */
PK_API pk_status pk_zgeinv_batch_strided(pk_context *ctx, pk_layout layout, int64_t n, pk_z_t *a, int64_t lda,
                                         int64_t stride_a, int32_t *info, int64_t count)
{
    PK_ENTER(pk_zgeinv_batch_strided);
    if (count > 0)
        PK_REQUIRE_POINTER(info);
    if (n == 0 || count == 0)
        return pk_z_clear_info(ctx, info, count);
    PK_REQUIRE_POINTER(a);
    WIDEN(OPERAND(UPDATED, pk_z_batch(pk_z_view(layout, n, n, a, lda), stride_a, count)));
    return ROUNDED(IN_SCALARS(geinv)(ctx, wide[0], info));
}
