/* What the entries of sparse products share. */
#ifndef PK_Z_SPMV_H
#define PK_Z_SPMV_H

#include "sparse_steps.h"
#include "zentry.h"

static inline pk_zsparse_product pk_z_vector_product(pk_sparse a, pk_trans trans, pk_z_scalar_t alpha, const pk_z_t *x,
                                                     pk_z_scalar_t beta, pk_z_t *y)
{
    const pk_strides unit = {1, 1};
    return (pk_zsparse_product){
        a, pk_z_plain_trans(trans) == PK_CONJ_TRANS, alpha, x, beta, y, 1, unit, unit, NULL, {0}, {0}};
}

/** Checks x and y, which has `rows` elements. If the product needs no matrix, does it and sets *done. */
static inline pk_status pk_z_begin_mv(pk_context *ctx, const pk_zsparse_product *p, int64_t rows, bool *done)
{
    const pk_z_t *const x = p->x;
    pk_z_t *const y = p->y;
    *done = p->a.nnz == 0 || p->a.length == 0 || pk_z_is_zero(p->alpha);
    if (!*done)
        PK_REQUIRE_POINTER(x);
    if (rows > 0)
        PK_REQUIRE_POINTER(y);
    if (!*done || rows == 0 || pk_z_is_one(p->beta))
        return PK_SUCCESS;
    return pk_z_kernels(ctx)->map(ctx, &(pk_zmap_problem){rows, p->beta, y, 1, false, y, 1});
}

#endif
