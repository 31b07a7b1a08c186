/* A blocked factorisation on two streams. The next panel is a chain of small kernels, which runs with priority beside
 * the large products that update the rest. */
#include "gpu/state.cuh"

#include "runtime/panels.h"

namespace pk_gpu {

static pk_status run_loop(pk_context *ctx, const pk_panel_loop *loop)
{
    const stream urgent = state_of(ctx).urgent_stream;
    PK_TRY(loop->factor(ctx, loop->job, pk_panel_at(loop, 0)));
    for (int64_t first = 0; first < loop->steps; first += loop->width) {
        const pk_span panel = pk_panel_at(loop, first);
        const pk_span next = pk_panel_at(loop, first + loop->width);
        PK_TRY(order_streams(ctx, stream_of(ctx), urgent));
        PK_TRY(pk_update_the_rest(ctx, loop, panel, next.end));
        if (next.begin < next.end)
            PK_TRY(on_side_track(ctx, urgent, loop->each, [&] {
                PK_TRY(loop->update(ctx, loop->job, panel, next));
                return loop->factor(ctx, loop->job, next);
            }));
        PK_TRY(order_streams(ctx, urgent, stream_of(ctx)));
    }
    return PK_SUCCESS;
}

pk_status look_ahead(pk_context *ctx, const pk_panel_loop *loop)
{
    const pk_status status = run_loop(ctx, loop);
    if (status != PK_SUCCESS) /* nothing may be left running on the workspace */
        (void)order_streams(ctx, state_of(ctx).urgent_stream, stream_of(ctx));
    return status;
}

} // namespace pk_gpu
