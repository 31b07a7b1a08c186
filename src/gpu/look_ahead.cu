/* A blocked factorisation on two streams. The next panel is a chain of small kernels, which runs with priority beside
 * the large products that update the rest. */
#include "gpu/tracks.cuh"

#include "runtime/panels.h"

namespace pk_gpu {

pk_status look_ahead(pk_context *ctx, const pk_panel_loop *loop)
{
    PK_TRY(loop->factor(ctx, loop->job, pk_panel_at(loop, 0)));
    for (int64_t first = 0; first < loop->steps; first += loop->width) {
        const pk_span panel = pk_panel_at(loop, first);
        const pk_span next = pk_panel_at(loop, first + loop->width);
        PK_TRY(on_two_tracks(ctx, state_of(ctx).urgent_stream, [&](int track) {
            if (track == 0)
                return pk_update_the_rest(ctx, loop, panel, next.end);
            if (next.begin == next.end)
                return PK_SUCCESS;
            PK_TRY(loop->update(ctx, loop->job, panel, next));
            return loop->factor(ctx, loop->job, next);
        }));
    }
    return PK_SUCCESS;
}

} // namespace pk_gpu
