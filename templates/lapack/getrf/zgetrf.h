/* The LU factorisation with partial pivoting, single and batched, A = P L U, and the row interchanges that it records.
 */
#ifndef PK_Z_GETRF_H
#define PK_Z_GETRF_H

#include "blas/trsm/ztrsm.h"

/** A block that starts at (offset, offset) of the whole, whose numbering the pivots and `info` have. */
typedef struct {
    pk_z_matrix a;
    pk_pivots pivots;
    int32_t *info;
    int64_t offset;
} pk_zgetrf_problem;

/** Swaps some rows of B with their pivots' rows, one after another. */
typedef struct {
    pk_z_matrix b;
    pk_pivots pivots;
    pk_span rows;
    bool backwards;
} pk_zlaswp_problem;

/** How a back end has the recursion split a matrix. A panel no wider than PK_Z_BATCH_MULTIPLE must be a leaf. */
typedef struct {
    pk_status (*leaf)(pk_context *ctx, const pk_zgetrf_problem *p);
    bool (*is_leaf)(int64_t rows, int64_t cols);
} pk_z_getrf_blocking;

PK_BEGIN_C

/** It reserves what the leaves and the BLAS need, and finishes a chunk of matrices before the next. */
pk_status pk_z_getrf_recursively(pk_context *ctx, const pk_zgetrf_problem *p, const pk_z_getrf_blocking *how,
                                 pk_need for_leaves, int64_t chunk);

/** Of one matrix that is not empty. Zero pivots are left for pk_z_require_nonzero_diagonal to find. */
pk_status pk_z_getrf(pk_context *ctx, pk_z_matrix a, int32_t *ipiv);

/** B = op(A)^-1 B from the factors, single or batched. The pivots have been checked. */
pk_status pk_z_getrs(pk_context *ctx, pk_trans trans, pk_z_matrix a, pk_pivots pivots, pk_z_matrix b);

/** For one matrix, with `info` on the host. B is left as it was if A is singular. */
pk_status pk_z_gesv(pk_context *ctx, pk_z_matrix a, int32_t *ipiv, pk_z_matrix b, int32_t *info);

/** For a batch that is not empty, with `info` in the back end's memory. */
pk_status pk_z_gesv_batch(pk_context *ctx, pk_z_matrix a, pk_pivots pivots, pk_z_matrix b, int32_t *info);

/** On the CPU, pivots are checked before anything is written. A GPU's kernels check those that they use. */
pk_status pk_z_check_pivots_cpu(pk_context *ctx, pk_pivots pivots, int64_t order, int64_t count);

PK_END_C

PK_KERNEL(pk_zgetrf_batch, pk_zgetrf_problem);
PK_KERNEL(pk_zlaswp, pk_zlaswp_problem);

/** A panel of one matrix, which is at least as tall as it is wide. It has no `info`. */
PK_KERNEL(pk_zgetrf_panel, pk_zgetrf_problem);
PK_PER_BACKEND(pk_zgetrf_panel_need, pk_need, const pk_context *ctx, int64_t rows);

static inline pk_status pk_z_laswp(pk_context *ctx, pk_z_matrix b, pk_pivots pivots, int64_t first, int64_t end,
                                   bool backwards)
{
    const pk_zlaswp_problem p = {b, pivots, {first, end}, backwards};
    return pk_z_is_empty(b) ? PK_SUCCESS : PK_Z_ON_BACKEND(pk_zlaswp)(ctx, &p);
}

static inline pk_status pk_z_check_pivots(pk_context *ctx, pk_pivots pivots, int64_t order, int64_t count)
{
    return ctx->backend == PK_BACKEND_CPU ? pk_z_check_pivots_cpu(ctx, pivots, order, count) : PK_SUCCESS;
}

/** The `info` of one matrix's factors, on the host. */
static inline int32_t pk_z_first_zero_pivot(pk_z_matrix lu)
{
    for (int64_t j = 0; j < pk_min(lu.rows, lu.cols); j++)
        if (pk_z_is_zero(pk_z_widen(*pk_z_element(&lu, j, j))))
            return (int32_t)j + 1;
    return 0;
}

/** What laswp does to some columns of one matrix; for the host and the device. */
PK_INLINE void pk_z_laswp_columns(const pk_zlaswp_problem *p, int64_t index, pk_span columns, pk_fault *fault)
{
    pk_z_t *const b = pk_z_data_of(&p->b, index);
    for (int64_t step = p->rows.begin; step < p->rows.end; step++) {
        const int64_t row = p->backwards ? p->rows.begin + p->rows.end - 1 - step : step;
        const int64_t other = pk_pivot_of(p->pivots, index, row, p->b.rows, fault);
        for (int64_t j = columns.begin; j < columns.end && other != row; j++) {
            const pk_z_t held = b[row * p->b.row_stride + j * p->b.col_stride];
            b[row * p->b.row_stride + j * p->b.col_stride] = b[other * p->b.row_stride + j * p->b.col_stride];
            b[other * p->b.row_stride + j * p->b.col_stride] = held;
        }
    }
}

#endif
