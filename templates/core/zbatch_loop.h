/* When the CPU takes a batch one matrix at a time, rather than with a matrix in each lane. An entry decides this, since
 * the chunks of one call must all go the same way. */
#ifndef PK_Z_BATCH_LOOP_H
#define PK_Z_BATCH_LOOP_H

#include "core/zgemm_problem.h"
#include "cpu/batch_loop.h"

/** The orders from which the loop wins in a real type; in a complex one, it does from half of them. Measured on two Zen
 * 5 cores. */
typedef enum { PK_Z_POTRF_LOOPS_FROM = 80, PK_Z_TRSM_LOOPS_FROM = 112, PK_Z_GETRF_LOOPS_FROM = 160 } pk_z_loop_order;

/** For a batch whose matrices have a triangle of this order, and are otherwise like x. Long matrices and very few take
 *  the loop too. A narrow type does not, as its routines for one matrix need copies in scalars. */
PK_INLINE bool pk_z_suits_batch_loop(const pk_context *ctx, pk_z_matrix x, int64_t order, pk_z_loop_order large)
{
    enum { LONG = 128, FEW = 3 };
    if (ctx->backend != PK_BACKEND_CPU || PK_Z_IS_NARROW || pk_z_is_empty(x))
        return false;
    const int64_t length = pk_max(x.rows, x.cols);
    return order * (1 + PK_Z_IS_COMPLEX) >= large || length >= pk_max(LONG, 2 * order) ||
           (x.count <= FEW && order * length >= LONG);
}

/** Runs that loop. `job` is passed to both functions. */
PK_INLINE pk_status pk_z_loop_over_batch(pk_context *ctx, pk_z_matrix x, int64_t order, pk_batch_step *run,
                                         pk_batch_need *need, const void *job)
{
    enum { STEPS_OF_A_PASS = 16 }; /* that cost as much as going through the matrix */
    const double each = pk_z_product_nanoseconds((double)x.rows, (double)x.cols, (double)order + STEPS_OF_A_PASS);
    return pk_run_batch_loop(
        ctx, &(pk_batch_loop){.count = x.count, .nanoseconds = each, .run = run, .need = need, .job = job});
}

#endif
