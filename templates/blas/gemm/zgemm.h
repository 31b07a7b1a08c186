/* The matrix product, single and batched. */
#ifndef PK_Z_GEMM_H
#define PK_Z_GEMM_H

#include "core/zgemm_problem.h"

PK_BEGIN_C

/** C = alpha A B + beta C. With beta = 0, C is not read, and with alpha = 0, A and B are not. */
pk_status pk_z_gemm(pk_context *ctx, pk_z_scalar_t alpha, pk_z_matrix a, pk_z_matrix b, pk_z_scalar_t beta,
                    pk_z_matrix c);

/** C = beta C, as a product without terms would leave it. */
pk_status pk_z_scale_output(pk_context *ctx, pk_z_scalar_t beta, pk_z_matrix c);

PK_END_C

/** What any product needs that has no size above this one. */
PK_PER_BACKEND(pk_zgemm_need, pk_need, const pk_context *ctx, int64_t size);

static inline pk_need pk_z_gemm_need(const pk_context *ctx, int64_t size)
{
    return PK_Z_ON_BACKEND(pk_zgemm_need)(ctx, size);
}

/** Whether a product of these sizes is emulated with integers. */
PK_PER_BACKEND(pk_zgemm_is_emulated, bool, const pk_context *ctx, int64_t m, int64_t n, int64_t k);

/** Whether such a product is many times faster than the type's other kernels, and the more so the larger k is. */
static inline bool pk_z_wants_deep_products(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    return !PK_Z_IS_BUILTIN && PK_Z_ON_BACKEND(pk_zgemm_is_emulated)(ctx, m, n, k);
}

PK_KERNEL(pk_zgemm, pk_zgemm_problem); /* one product, with k > 0 */
PK_KERNEL(pk_zgemm_batch, pk_zgemm_problem);

/** Polykern's own blocked product of single matrices. On the CPU, C may be one factor's own array, if the other is a
 *  triangle of at most this order. */
PK_KERNEL(pk_zgemm_native, pk_zgemm_problem);
enum { PK_Z_CPU_IN_PLACE_ORDER = 192 };

#endif
