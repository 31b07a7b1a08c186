/* Dot products and the Euclidean norm. */
#include "blas/level1/zlevel1.h"
#include "core/zentry.h"

typedef enum { DOTC, DOTU, NRM2 } reduction;

/* `result` is in the back end's memory, or with `to_host` in the host's. */
PK_INLINE pk_status reduce(pk_context *ctx, reduction kind, int64_t n, const pk_z_t *x, int64_t incx, const pk_z_t *y,
                           int64_t incy, void *result, bool to_host)
{
    if (n > 0) {
        PK_REQUIRE_POINTER(x);
        PK_REQUIRE_POINTER(y);
        x += pk_start_of(n, incx);
        y += pk_start_of(n, incy);
    }
    pk_zreduce_problem p = {.n = n,
                            .conjugate = kind != DOTU,
                            .x = x,
                            .incx = incx,
                            .y = y,
                            .incy = incy,
                            .is_norm = kind == NRM2,
                            .result = result};
    if (ctx->backend == PK_BACKEND_CPU)
        return pk_zreduce_cpu(ctx, &p);
    const size_t bytes = p.is_norm ? sizeof(pk_z_real_t) : sizeof(pk_z_scalar_t);
    PK_MARK_WORKSPACE();
    PK_TRY(pk_stage_result(ctx, to_host, &p.result, bytes));
    PK_TRY(PK_Z_ON_BACKEND(pk_zreduce)(ctx, &p));
    return pk_fetch_result(ctx, result, p.result, bytes);
}

/**
 * The sum of conj(x) y. `result` is host memory, so on a GPU this waits for the stream.
 *
 * @param[in] x vector(n, incx)
 * @param[in] y vector(n, incy)
 * @param[out] result host value
 * @generic x
 * @real dot
 */
PK_API pk_status pk_zdotc(pk_context *ctx, int64_t n, const pk_z_t *x, int64_t incx, const pk_z_t *y, int64_t incy,
                          pk_z_scalar_t *result)
{
    PK_ENTER(pk_zdotc);
    return reduce(ctx, DOTC, n, x, incx, y, incy, result, true);
}

/**
 * As pk_zdotc, with `result` in the back end's memory. It does not wait.
 *
 * @param[in] x vector(n, incx)
 * @param[in] y vector(n, incy)
 * @param[out] result value
 * @generic x
 * @real dot_device
 */
PK_API pk_status pk_zdotc_device(pk_context *ctx, int64_t n, const pk_z_t *x, int64_t incx, const pk_z_t *y,
                                 int64_t incy, pk_z_scalar_t *result)
{
    PK_ENTER(pk_zdotc_device);
    return reduce(ctx, DOTC, n, x, incx, y, incy, result, false);
}

/**
 * The sum of x y. `result` is host memory, so on a GPU this waits for the stream.
 *
 * @param[in] x vector(n, incx)
 * @param[in] y vector(n, incy)
 * @param[out] result host value
 * @generic x
 */
PK_API pk_status pk_zdotu(pk_context *ctx, int64_t n, const pk_z_t *x, int64_t incx, const pk_z_t *y, int64_t incy,
                          pk_z_scalar_t *result)
{
    PK_ENTER(pk_zdotu);
    return reduce(ctx, DOTU, n, x, incx, y, incy, result, true);
}

/**
 * As pk_zdotu, with `result` in the back end's memory. It does not wait.
 *
 * @param[in] x vector(n, incx)
 * @param[in] y vector(n, incy)
 * @param[out] result value
 * @generic x
 */
PK_API pk_status pk_zdotu_device(pk_context *ctx, int64_t n, const pk_z_t *x, int64_t incx, const pk_z_t *y,
                                 int64_t incy, pk_z_scalar_t *result)
{
    PK_ENTER(pk_zdotu_device);
    return reduce(ctx, DOTU, n, x, incx, y, incy, result, false);
}

/**
 * The Euclidean norm of x. Nothing on the way overflows or underflows unless the norm itself does.
 *
 * `result` is host memory, so on a GPU this waits for the stream.
 *
 * @param[in] x vector(n, incx)
 * @param[out] result host value
 * @needs neg sqrt re from_wide to_wide
 * @generic x
 */
PK_API pk_status pk_znrm2(pk_context *ctx, int64_t n, const pk_z_t *x, int64_t incx, pk_z_real_t *result)
{
    PK_ENTER(pk_znrm2);
    return reduce(ctx, NRM2, n, x, incx, x, incx, result, true);
}

/**
 * As pk_znrm2, with `result` in the back end's memory. It does not wait.
 *
 * @param[in] x vector(n, incx)
 * @param[out] result value
 * @needs neg sqrt re from_wide to_wide
 * @generic x
 */
PK_API pk_status pk_znrm2_device(pk_context *ctx, int64_t n, const pk_z_t *x, int64_t incx, pk_z_real_t *result)
{
    PK_ENTER(pk_znrm2_device);
    return reduce(ctx, NRM2, n, x, incx, x, incx, result, false);
}
