/* The triangular product. It shares its problem, its recursion's file and its batched kernel with trsm. */
#ifndef PK_Z_TRMM_H
#define PK_Z_TRMM_H

#include "blas/trsm/ztrsm.h"

PK_KERNEL(pk_ztrmm, pk_ztrsm_problem);

/** What any product needs that has no size above this one, unless the type is narrow. */
PK_PER_BACKEND(pk_ztrmm_need, pk_need, const pk_context *ctx, int64_t size);

/** B = alpha A B, where B is not empty. */
static inline pk_status pk_z_trmm(pk_context *ctx, pk_z_scalar_t alpha, pk_z_matrix a, pk_z_matrix b)
{
    const pk_ztrsm_problem p = {alpha, a, b};
    return pk_z_is_single(b) ? PK_Z_ON_BACKEND(pk_ztrmm)(ctx, &p) : pk_z_run_as_batch(ctx, true, &p);
}

PK_BEGIN_C

/** In a narrow type, by blocks of so many rows. Each result is rounded once. */
pk_status pk_z_trmm_narrow(pk_context *ctx, const pk_ztrsm_problem *p, int64_t block);

/** For one contiguous column, with alpha 1. It takes more workspace than pk_ztrmm_need. */
pk_status pk_ztrmv_cpu(pk_context *ctx, const pk_ztrsm_problem *p);

PK_END_C

#endif
