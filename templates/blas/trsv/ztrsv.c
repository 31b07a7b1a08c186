/* trsv and trmv: trsm and trmm of one column. */
#include "blas/level1/zlevel1.h"
#include "blas/trmm/ztrmm.h"
#include "core/zentry.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
static pk_status copy(pk_context *ctx, int64_t n, const pk_z_t *x, int64_t incx, pk_z_t *y, int64_t incy)
{
    const pk_zaxpy_problem p = {.n = n,
                                .alpha = pk_z_one(),
                                .x = x + pk_start_of(n, incx),
                                .incx = incx,
                                .y = y + pk_start_of(n, incy),
                                .incy = incy};
    return PK_Z_ON_BACKEND(pk_zaxpy)(ctx, &p);
}

PK_INLINE pk_status apply(pk_context *ctx, __typeof__(pk_ztrsm_cpu) *kernel, pk_z_matrix a, pk_z_t *x, int64_t incx)
{
    const int64_t n = a.rows;
    if (n == 0)
        return PK_SUCCESS;
    PK_REQUIRE_DATA(a);
    PK_REQUIRE_POINTER(x);
    PK_REQUIRE_APART("x", PK_VECTOR(x, n, incx), "a", pk_z_memory_of(a));
    pk_ztrsm_problem p = {pk_z_one(), a, pk_z_view(PK_COL_MAJOR, n, 1, x, n)};
    if (incx == 1)
        return kernel(ctx, &p);
    if (incx > 0 && ctx->backend != PK_BACKEND_CPU) /* where copies would cost more than the gaps do */
        return kernel(ctx, &(pk_ztrsm_problem){p.alpha, a, pk_z_view(PK_ROW_MAJOR, n, 1, x, incx)});
    PK_TAKE_WORKSPACE({&p.b.data, n, sizeof *x});
    PK_TRY(copy(ctx, n, x, incx, p.b.data, 1));
    PK_TRY(kernel(ctx, &p));
    return copy(ctx, n, p.b.data, 1, x, incx);
}

/**
 * Solves op(A) x = b, where A is triangular. x overwrites b.
 *
 * It is backward stable, however ill-conditioned A is. A zero on the diagonal is no error: it gives infinities or NaN.
 * The other triangle of A and a unit diagonal are not used.
 *
 * @param[in] a square(n, lda)
 * @param[in,out] x vector(n, incx)
 * @needs neg
 * @needs div if diag == PK_NON_UNIT
 * @generic x
 */
PK_API pk_status pk_ztrsv(pk_context *ctx, pk_layout layout, pk_uplo uplo, pk_trans trans, pk_diag diag, int64_t n,
                          const pk_z_t *a, int64_t lda, pk_z_t *x, int64_t incx)
{
    PK_ENTER(pk_ztrsv);
    return apply(ctx, PK_Z_ON_BACKEND(pk_ztrsm),
                 pk_z_op(trans, pk_z_triangle(pk_z_view(layout, n, n, a, lda), uplo, diag)), x, incx);
}

/**
 * x = op(A) x, in place, where A is triangular.
 *
 * The other triangle of A and a unit diagonal are not used.
 *
 * @param[in] a square(n, lda)
 * @param[in,out] x vector(n, incx)
 * @generic x
 */
PK_API pk_status pk_ztrmv(pk_context *ctx, pk_layout layout, pk_uplo uplo, pk_trans trans, pk_diag diag, int64_t n,
                          const pk_z_t *a, int64_t lda, pk_z_t *x, int64_t incx)
{
    PK_ENTER(pk_ztrmv);
    return apply(ctx, ctx->backend == PK_BACKEND_CPU ? pk_ztrmv_cpu : PK_Z_ON_BACKEND(pk_ztrmm),
                 pk_z_op(trans, pk_z_triangle(pk_z_view(layout, n, n, a, lda), uplo, diag)), x, incx);
}
