/* When the CPU takes a batch one matrix at a time, rather than with a matrix in each lane. An entry decides this, since
 * the chunks of one call must all go the same way. */
#ifndef PK_Z_BATCH_LOOP_H
#define PK_Z_BATCH_LOOP_H

#include "core/zgemm_problem.h"
#include "cpu/batch_loop.h"
#include "cpu/thread_pools.h"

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

/** For triangles that multiply or solve B. Where each thread can call the BLAS, the loop wins much earlier; measured on
 *  two Zen 5 cores with OpenBLAS. */
PK_INLINE bool pk_z_suits_triangular_loop(const pk_context *ctx, bool multiplies, pk_z_matrix b)
{
    enum { SMALL = 8, LARGE = 40, MANY_COLS = 32, MULTIPLIED_ELEMENTS = 200, COMPLEX_BYTES = 1024 };
    const bool is_large = b.rows >= LARGE;
    const bool gains = multiplies ? is_large || (2 * b.rows >= SMALL && b.cols >= MULTIPLIED_ELEMENTS / b.rows)
                       : PK_Z_IS_COMPLEX
                           ? is_large || b.cols >= MANY_COLS || b.rows * b.cols * sizeof(pk_z_t) >= COMPLEX_BYTES
                           : sizeof(pk_z_t) == sizeof(double) && (is_large || (b.rows >= SMALL && b.cols >= MANY_COLS));
    return pk_z_suits_batch_loop(ctx, b, b.rows, PK_Z_TRSM_LOOPS_FROM) ||
           (PK_Z_HAS_CBLAS && gains && ctx->backend == PK_BACKEND_CPU && !pk_z_is_empty(b) && pk_can_call_blas(ctx) &&
            pk_team_can_call_blas(pk_most_threads(ctx)));
}

/** Runs that loop. `job` is passed to both functions. */
PK_INLINE pk_status pk_z_loop_over_batch(pk_context *ctx, pk_z_matrix x, int64_t order, pk_batch_step *run,
                                         pk_batch_need *need, const void *job)
{
    enum { STEPS_OF_A_PASS = 16 }; /* that cost as much as going through the matrix */
    const double each = pk_z_product_nanoseconds((double)x.rows, (double)x.cols, (double)order + STEPS_OF_A_PASS);
    return pk_run_batch_loop(
        ctx,
        &(pk_batch_loop){
            .count = x.count, .nanoseconds = each, .has_blas = PK_Z_HAS_CBLAS, .run = run, .need = need, .job = job});
}

#endif
