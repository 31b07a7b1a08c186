#include "runtime/panels.h"

#include "cpu/threads.h"

pk_need pk_panels_need(const pk_context *ctx, const pk_panel_loop *loop)
{
    if (!loop->looks_ahead)
        return loop->each;
    const int workers = ctx->backend == PK_BACKEND_CPU ? pk_most_threads(ctx) : PK_MOST_VENDOR_HANDLES;
    return pk_need_above((loop->cols / loop->width + 2) * PK_PROGRESS_BYTES,
                         (pk_need){workers * loop->each.bytes, workers * loop->each.vendor_handles});
}

pk_status pk_run_panels(pk_context *ctx, const pk_panel_loop *loop)
{
    if (loop->looks_ahead)
        return ctx->ops->look_ahead(ctx, loop);
    for (int64_t first = 0; first < loop->steps; first += loop->width) {
        const pk_span panel = pk_panel_at(loop, first);
        PK_TRY(loop->factor(ctx, loop->job, panel));
        PK_TRY(pk_update_the_rest(ctx, loop, panel, panel.end));
    }
    return PK_SUCCESS;
}
