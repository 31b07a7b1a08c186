/* What the entries of trsm and trmm share. */
#ifndef PK_Z_TRIANGULAR_ENTRY_H
#define PK_Z_TRIANGULAR_ENTRY_H

#include "blas/trsm/ztrsm.h"
#include "core/zbatch_loop.h"
#include "core/zentry.h"

/** The operands with the triangle on the left. */
PK_INLINE pk_ztrsm_problem pk_z_triangle_on_left(pk_layout layout, pk_side side, pk_uplo uplo, pk_trans trans,
                                                 pk_diag diag, pk_z_scalar_t alpha, const pk_z_t *a, int64_t lda,
                                                 int64_t stride_a, pk_z_matrix b)
{
    const int64_t order = side == PK_LEFT ? b.rows : b.cols;
    const pk_z_matrix stored = pk_z_batch(pk_z_view(layout, order, order, a, lda), stride_a, b.count);
    const pk_z_matrix op = pk_z_op(trans, pk_z_triangle(stored, uplo, diag));
    return side == PK_LEFT ? (pk_ztrsm_problem){alpha, op, b}
                           : (pk_ztrsm_problem){alpha, pk_z_transposed(op), pk_z_transposed(b)};
}

typedef struct {
    __typeof__(pk_ztrsm_cpu) *single;
    pk_ztrsm_problem batch;
} pk_z_triangular_job;

static inline pk_status pk_z_triangular_step(pk_context *ctx, const void *given, int64_t index)
{
    const pk_z_triangular_job *const job = given;
    return job->single(ctx, &(pk_ztrsm_problem){job->batch.alpha, pk_z_matrix_of_batch(job->batch.a, index),
                                                pk_z_matrix_of_batch(job->batch.b, index)});
}

static inline pk_need pk_z_triangular_step_need(const pk_context *ctx, const void *job)
{
    const pk_z_matrix b = ((const pk_z_triangular_job *)job)->batch.b;
    return pk_z_trsm_need(ctx, pk_max(b.rows, b.cols));
}

/** Checks the arrays that the call uses, and passes it to the kernel for a single matrix, or to that for a batch. */
PK_INLINE pk_status pk_z_check_and_run(pk_context *ctx, bool multiplies, __typeof__(pk_ztrsm_cpu) *single,
                                       pk_ztrsm_problem p)
{
    const pk_z_matrix a = p.a;
    const pk_z_matrix b = p.b;
    if (pk_z_is_empty(b))
        return PK_SUCCESS;
    PK_REQUIRE_DATA(b);
    if (pk_z_is_zero(p.alpha))
        return pk_z_scale_output(ctx, p.alpha, b);
    PK_REQUIRE_INPUT_OF(b, a);
    if (b.count > 1 && pk_z_suits_triangular_loop(ctx, multiplies, b))
        return pk_z_loop_over_batch(ctx, b, a.rows, pk_z_triangular_step, pk_z_triangular_step_need,
                                    &(pk_z_triangular_job){single, p});
    return pk_z_is_single(b) ? single(ctx, &p) : pk_z_run_as_batch(ctx, multiplies, &p);
}

#endif
