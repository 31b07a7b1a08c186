/* Triangular solves, single and batched. The triangle is always on the left: X T = B is the transpose of T^T X^T = B^T.
 */
#ifndef PK_Z_TRSM_H
#define PK_Z_TRSM_H

#include "blas/gemm/zgemm.h"
#include "runtime/pivots.h"

/** B = alpha A^-1 B; for trmm, B = alpha A B. A is a triangle. */
typedef struct {
    pk_z_scalar_t alpha;
    pk_z_matrix a, b;
} pk_ztrsm_problem;

/** The same for a batch, with up to two triangles of one matrix in turn. Pivots, if there are any, are applied to B
 *  first, or with `pivots_last` undone at the end; they need an order that the batched leaf takes. */
typedef struct {
    bool multiplies;
    pk_z_scalar_t alpha;
    int triangle_count;
    pk_z_matrix triangles[2];
    pk_z_matrix b;
    pk_pivots pivots;
    bool pivots_last;
} pk_ztrsm_batch_problem;

/** How a back end has the recursion split a triangle. */
typedef struct {
    pk_status (*leaf)(pk_context *ctx, const pk_ztrsm_problem *p);
    int64_t leaf_order;
    int64_t multiple; /* of which the first half is one; that keeps the blocks aligned, and gemm's tiles full */
    bool peels; /* it splits off one leaf at a time rather than halving: B is written less often, by thinner products */
} pk_z_triangle_blocking;

enum { PK_Z_BATCH_MULTIPLE = 8 }; /* that of a batch, in every recursion */

/** Up to this order, a GPU's batched leaf suits one matrix too: it has a thread for each vector, and one launch. */
enum { PK_Z_GPU_TINY_ORDER = 16 };

PK_BEGIN_C

pk_status pk_z_trsm(pk_context *ctx, pk_z_scalar_t alpha, pk_z_matrix a, pk_z_matrix b);

/** B = second^-1 first^-1 B, where both are triangles of one matrix. */
pk_status pk_z_trsm_twice(pk_context *ctx, pk_z_matrix first, pk_z_matrix second, pk_z_matrix b);

/* The caller of these has reserved what the leaves and gemm need. */
pk_status pk_z_trsm_recursively(pk_context *ctx, pk_ztrsm_problem p, const pk_z_triangle_blocking *how);
pk_status pk_z_trmm_recursively(pk_context *ctx, pk_ztrsm_problem p, const pk_z_triangle_blocking *how);

/** For a back end whose batched leaf cannot take this order. It finishes a chunk of matrices before the next. */
pk_status pk_z_trsm_batch_recursively(pk_context *ctx, const pk_ztrsm_batch_problem *p, int64_t chunk);

/** In a narrow type: single solves with the triangles in turn, whose result is rounded once. */
pk_status pk_z_trsm_narrow(pk_context *ctx, pk_z_scalar_t alpha, const pk_z_matrix *triangles, int count,
                           pk_z_matrix b);

PK_END_C

PK_KERNEL(pk_ztrsm, pk_ztrsm_problem);
PK_KERNEL(pk_ztrsm_batch, pk_ztrsm_batch_problem);

/** The largest order that the batched kernel takes without a recursion. */
PK_PER_BACKEND(pk_ztrsm_batch_leaf_order, int64_t, void);

/** What any solve needs that has no size above this one, unless the type is narrow. */
PK_PER_BACKEND(pk_ztrsm_need, pk_need, const pk_context *ctx, int64_t size);

static inline pk_need pk_z_trsm_need(const pk_context *ctx, int64_t size)
{
    return PK_Z_ON_BACKEND(pk_ztrsm_need)(ctx, size);
}

/** B = B A^-1. */
static inline pk_status pk_z_trsm_right(pk_context *ctx, pk_z_matrix a, pk_z_matrix b)
{
    return pk_z_trsm(ctx, pk_z_one(), pk_z_transposed(a), pk_z_transposed(b));
}

static inline bool pk_z_solves_as_batch(const pk_context *ctx, pk_z_matrix b)
{
    return !pk_z_is_single(b) || (ctx->backend != PK_BACKEND_CPU && b.rows <= PK_Z_GPU_TINY_ORDER);
}

static inline pk_status pk_z_run_as_batch(pk_context *ctx, bool multiplies, const pk_ztrsm_problem *p)
{
    const pk_ztrsm_batch_problem batch = {multiplies, p->alpha, 1, {p->a, p->a}, p->b, {NULL, 0}, false};
    return PK_Z_ON_BACKEND(pk_ztrsm_batch)(ctx, &batch);
}

/** B's columns are independent. This is half 0 or 1 of many, split between whole tiles of a product. */
static inline pk_ztrsm_problem pk_z_half_of_columns(pk_ztrsm_problem p, int half)
{
    const int64_t split = pk_round_up(p.b.cols / 2, 128);
    p.b = pk_z_cols(p.b, half * split, half == 0 ? split : INT64_MAX);
    return p;
}

#endif
