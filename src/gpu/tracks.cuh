/* One call on two streams, or tracks, and how they share the workspace. */
#ifndef PK_SRC_GPU_TRACKS_CUH
#define PK_SRC_GPU_TRACKS_CUH

#include "gpu/state.cuh"

namespace pk_gpu {

/** How many bytes this track may push, for work that is merely faster with more. The workspace first grows towards
 *  the wish, as far as the context's limit and half of the GPU's free memory allow. */
int64_t spare_workspace(pk_context *ctx, int64_t wished_bytes);

/** While there are two tracks, the first has the workspace up to here, and the second has the rest. */
inline size_t middle_of_workspace(const pk_context *ctx)
{
    const size_t top = state_of(ctx).fork.top;
    return top + (ctx->workspace.bytes - top) / TRACKS / PK_WORKSPACE_ALIGNMENT * PK_WORKSPACE_ALIGNMENT;
}

/** Runs work() as if another stream were the context's. */
template <typename Work> pk_status on_side_track(pk_context *ctx, stream side, Work work)
{
    void *const callers = ctx->stream;
    ctx->stream = side;
    state_of(ctx).track = 1;
    const pk_status status = work();
    state_of(ctx).track = 0;
    ctx->stream = callers;
    return status;
}

/** Queues work(0) on the context's stream, and work(1) on the other. To the first, they are one piece of work. The
 *  caller has reserved twice what either needs. */
template <typename Work> pk_status on_two_tracks(pk_context *ctx, stream side, Work work)
{
    auto &fork = state_of(ctx).fork;
    PK_TRY(order_streams(ctx, stream_of(ctx), side));
    fork = {true, ctx->workspace.top, 0};
    pk_status status = work(0);
    if (status == PK_SUCCESS)
        status = on_side_track(ctx, side, [&] {
            char *first_half = nullptr;
            fork.second_top = middle_of_workspace(ctx);
            PK_TAKE_WORKSPACE({&first_half, 1, fork.second_top - fork.top});
            return work(1);
        });
    fork.is_open = false;
    const pk_status joined = order_streams(ctx, side, stream_of(ctx));
    return status != PK_SUCCESS ? status : joined;
}

inline pk_need on_both_tracks(pk_need each) { return {TRACKS * each.bytes, TRACKS * each.vendor_handles}; }

/** For two halves of a job, so that each fills the gaps that the other's kernels leave. */
template <typename Work> pk_status side_by_side(pk_context *ctx, pk_need each, Work work)
{
    PK_TRY(pk_reserve(ctx, on_both_tracks(each)));
    return on_two_tracks(ctx, state_of(ctx).side_stream, work);
}

} // namespace pk_gpu

#endif
