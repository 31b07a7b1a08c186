/* What the entries of sparse products share. */
#ifndef PK_Z_SPMV_ENTRY_H
#define PK_Z_SPMV_ENTRY_H

#include "blas/level1/zlevel1.h"
#include "sparse/spmv/zspmv.h"
#include "sparse/spmv_plan.h"
#include "sparse/zsparse.h"

static inline pk_zsparse_product pk_z_vector_product(const pk_sparse *a, pk_trans trans, pk_z_scalar_t alpha,
                                                     const pk_z_t *x, pk_z_scalar_t beta, pk_z_t *y)
{
    return (pk_zsparse_product){.a = *a,
                                .conjugate = pk_z_plain_trans(trans) == PK_CONJ_TRANS,
                                .alpha = alpha,
                                .x = x,
                                .beta = beta,
                                .y = y,
                                .n = 1,
                                .x_strides = {1, 1},
                                .y_strides = {1, 1},
                                .given = a};
}

PK_INLINE bool pk_z_has_terms(const pk_zsparse_product *p)
{
    return p->a.nnz > 0 && p->a.length > 0 && !pk_z_is_zero(p->alpha);
}

/** For an op(A) of rows x cols. */
static inline pk_status pk_z_check_vectors(pk_context *ctx, const pk_zsparse_product *p, int64_t rows, int64_t cols)
{
    const pk_z_t *const x = p->x;
    pk_z_t *const y = p->y;
    if (pk_z_has_terms(p))
        PK_REQUIRE_POINTER(x);
    if (rows > 0)
        PK_REQUIRE_POINTER(y);
    if (pk_z_has_terms(p))
        PK_REQUIRE_APART("y", PK_VECTOR(y, rows, 1), "x", PK_VECTOR(x, cols, 1));
    return PK_SUCCESS;
}

static inline pk_status pk_z_build_spmv_plan(pk_context *ctx, const pk_sparse *a, pk_trans trans, pk_spmv_plan *out)
{
    const int64_t steps = ctx->backend == PK_BACKEND_CPU ? PK_Z_CPU_TILE_STEPS : PK_Z_GPU_TILE_STEPS;
    return pk_build_spmv_plan(ctx, a, trans, steps, out);
}

/** For a product with the plan's own matrix. */
static inline pk_status pk_z_planned_product(pk_context *ctx, const pk_spmv_plan *plan, pk_zsparse_product p)
{
    if (!pk_z_has_terms(&p))
        return pk_z_scale_vector(ctx, p.a.lines, p.beta, p.y, p.y);
    p.cuts = plan->cuts;
    p.ranking = plan->ranking;
    p.slices = plan->slices;
    return p.cuts ? PK_Z_ON_BACKEND(pk_zspmv_merge_path)(ctx, &p) : PK_Z_ON_BACKEND(pk_zspmv_sell)(ctx, &p);
}

#endif
