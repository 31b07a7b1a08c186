/* Views in the terms of the vendors' BLAS. Our constants have CBLAS's values. */
#ifndef PK_Z_VENDOR_H
#define PK_Z_VENDOR_H

#include "core/zkernel.h"

/** op(X) of a column-major m x n X. A view that is conjugated but not transposed has no such form. */
typedef struct {
    bool exists;
    pk_trans trans;
    pk_uplo uplo;
    pk_diag diag;
    int64_t m, n;
    pk_z_t *data;
    int64_t ld;
} pk_z_blas_operand;

PK_INLINE pk_z_blas_operand pk_z_for_blas(pk_z_matrix x)
{
    const bool is_plain = pk_z_is_col_major(x) && !x.conjugate;
    const pk_z_matrix stored = is_plain ? x : pk_z_transposed(x);
    const pk_z_blas_operand operand = {pk_z_is_col_major(stored),
                                       is_plain      ? PK_NO_TRANS
                                       : x.conjugate ? PK_CONJ_TRANS
                                                     : PK_TRANS,
                                       stored.uplo,
                                       x.unit ? PK_UNIT : PK_NON_UNIT,
                                       stored.rows,
                                       stored.cols,
                                       x.data,
                                       stored.col_stride};
    return operand;
}

/* A triangular or symmetric factor is always on the left of a view. If the output is row-major, the BLAS gets the
 * transposed equation, with the factor on the right. */

PK_INLINE pk_side pk_z_blas_side(pk_z_matrix output) { return pk_z_is_col_major(output) ? PK_LEFT : PK_RIGHT; }

PK_INLINE pk_z_blas_operand pk_z_for_blas_beside(pk_z_matrix x, pk_z_matrix output)
{
    return pk_z_for_blas(pk_z_oriented(x, output));
}

#ifdef PK_GPU_SOURCE
#include "vendor/gpu_blas.cuh"

/** The need of a routine that may call the vendor. */
static inline pk_need pk_z_vendor_need(void) { return {0, PK_Z_GPU_BLAS != 0}; }
#else
#include "cpu/thread_pools.h"
#include "vendor/crossovers.h"

#define PK_Z_CBLAS_LIMITS pk_limits_of(PK_CBLAS, "/*{ type.cblas }*/"[0])

/* PK_TRY_CBLAS returns from a kernel once CBLAS has done its work, if the type, the build and the sizes allow. */
#if PK_Z_HAS_CBLAS && PK_HAVE_CBLAS
#include <cblas.h>

#define PK_USES_CBLAS
#define PK_CAN_USE_CBLAS(sizes) (pk_fit_int(sizes) && pk_can_call_blas(ctx))
#define PK_TRY_CBLAS(call, sizes)                                                                                      \
    do {                                                                                                               \
        if (PK_CAN_USE_CBLAS(sizes)) {                                                                                 \
            const int pk_threads = pk_enter_blas();                                                                    \
            call;                                                                                                      \
            pk_leave_blas(pk_threads);                                                                                 \
            return PK_SUCCESS;                                                                                         \
        }                                                                                                              \
    } while (0)
#else
#define PK_CAN_USE_CBLAS(sizes) ((void)ctx, (void)(sizes), false)
#define PK_TRY_CBLAS(call, sizes) (void)PK_CAN_USE_CBLAS(sizes)
#endif

#if PK_Z_IS_COMPLEX
#define PK_CBLAS_SCALAR(x) (&(x))
#else
#define PK_CBLAS_SCALAR(x) (x)
#endif
#define PK_CBLAS_MATRIX(x) (x).data, (int)(x).ld

/** A recursion alternates between its leaves and the BLAS's products, so it keeps to the BLAS's threads if it has any.
 */
static inline bool pk_z_keeps_to_pool_of_blas(pk_context *ctx)
{
    if (PK_CAN_USE_CBLAS(0))
        pk_keep_to_pool(ctx, PK_BLAS_POOL);
    return ctx->pool == PK_BLAS_POOL;
}
#endif

#endif
