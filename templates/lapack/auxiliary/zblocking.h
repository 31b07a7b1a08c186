/* How LU and QR cut one matrix into panels. */
#ifndef PK_Z_BLOCKING_H
#define PK_Z_BLOCKING_H

#include "blas/gemm/zgemm.h"
#include "core/zvendor.h"
#include "runtime/panels.h"

/** The loop over a matrix, without its steps and their need. Wide panels make the products efficient, and narrow ones
 *  shorten the chain of panels that everything waits for. */
static inline pk_panel_loop pk_z_loop_over(pk_context *ctx, pk_z_matrix a)
{
    pk_panel_loop loop = {.cols = a.cols, .steps = pk_min(a.rows, a.cols), .has_blas = PK_Z_HAS_CBLAS};
    if (ctx->backend != PK_BACKEND_CPU) { /* measured on an H100 */
        enum { WIDEST = 512, WIDEST_FROM = 12288, LOOKS_AHEAD_FROM = 1024 };
        const bool is_deep = pk_z_wants_deep_products(ctx, a.rows / 2, a.cols / 2, WIDEST);
        loop.width = is_deep || loop.steps >= WIDEST_FROM || loop.cols <= WIDEST ? WIDEST : WIDEST / 2;
        loop.looks_ahead = loop.steps >= LOOKS_AHEAD_FROM;
        return loop;
    }
    enum { WIDEST = 192, MULTIPLE = 16, FEW_THREADS = 4 }; /* measured on 2 Zen 3 and 16 Xeon cores */
    const double nanoseconds = pk_z_product_nanoseconds((double)a.rows, (double)a.cols, (double)loop.steps) / 3;
    const int threads = pk_threads_for_time(ctx, nanoseconds / 4);
    const int64_t wanted = pk_min(a.cols / (4 * threads + 2), (int64_t)(2.8 * sqrt((double)a.cols)));
    loop.width = pk_clamp(pk_round_up(wanted, MULTIPLE), threads > FEW_THREADS ? MULTIPLE : 2 * MULTIPLE, WIDEST);
    loop.looks_ahead = threads > 1 && a.cols > 2 * loop.width && loop.steps >= MULTIPLE;
    if (!loop.looks_ahead)
        pk_z_keeps_to_pool_of_blas(ctx);
    return loop;
}

/** The context that the loop's steps get, for working out their need. */
static inline pk_context pk_z_context_of_steps(const pk_context *ctx, const pk_panel_loop *loop)
{
    return ctx->backend == PK_BACKEND_CPU && loop->looks_ahead ? pk_thread_context(ctx, NULL, 0) : *ctx;
}

#endif
