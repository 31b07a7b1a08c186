/* The outer loop of a blocked factorisation: each panel of columns is factored, and then updates those to its right.
 * A back end may look ahead, and factor the next panel while the last one's updates go on. */
#ifndef PK_SRC_RUNTIME_PANELS_H
#define PK_SRC_RUNTIME_PANELS_H

#include "runtime/context.h"

PK_BEGIN_C

typedef struct pk_panel_loop {
    int64_t cols, steps; /* the panels make up the first `steps` columns */
    int64_t width;
    pk_status (*factor)(pk_context *ctx, const void *job, pk_span panel);
    pk_status (*update)(pk_context *ctx, const void *job, pk_span panel, pk_span cols);
    const void *job;
    bool updates_left; /* finished columns are updated too, once nothing reads them, and perhaps by several panels */
    bool looks_ahead;
    bool has_blas; /* as for pk_run_parts */
    pk_need each;  /* of one step; with look-ahead on the CPU, in a context of one thread */
} pk_panel_loop;

/** The caller has reserved pk_panels_need. */
pk_status pk_run_panels(pk_context *ctx, const pk_panel_loop *loop);
pk_need pk_panels_need(const pk_context *ctx, const pk_panel_loop *loop);

pk_status pk_look_ahead_cpu(pk_context *ctx, const pk_panel_loop *loop);
enum { PK_PROGRESS_BYTES = 8 }; /* of its workspace, for each block of columns */

PK_END_C

static inline pk_span pk_panel_at(const pk_panel_loop *loop, int64_t first)
{
    const pk_span panel = {pk_min(first, loop->steps), pk_min(first + loop->width, loop->steps)};
    return panel;
}

/** What a panel does to the columns from `first` on, and to those before it. */
static inline pk_status pk_update_the_rest(pk_context *ctx, const pk_panel_loop *loop, pk_span panel, int64_t first)
{
    const pk_span left = {0, panel.begin};
    const pk_span right = {first, loop->cols};
    if (right.begin < right.end)
        PK_TRY(loop->update(ctx, loop->job, panel, right));
    return loop->updates_left && left.end > 0 ? loop->update(ctx, loop->job, panel, left) : PK_SUCCESS;
}

#endif
