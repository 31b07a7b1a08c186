#include "gpu/tracks.cuh"

namespace pk_gpu {

/* Each size is tried once, so a warm call neither allocates nor asks. The other half of the free memory is left for the
 * caller, and for the code of kernels that have not run yet. */
static void try_to_grow(pk_context *ctx, size_t bytes)
{
    if (bytes <= ctx->workspace.most_wished)
        return;
    ctx->workspace.most_wished = bytes;
    const on_device current(ctx->device, state_of(ctx).is_only_device);
    size_t free = 0;
    size_t total = 0;
    if (current.result != SUCCESS || PK_GPU(MemGetInfo)(&free, &total) != SUCCESS)
        return;
    bytes = (bytes < free / 2 ? bytes : free / 2) / PK_WORKSPACE_ALIGNMENT * PK_WORKSPACE_ALIGNMENT;
    if (bytes > ctx->workspace.bytes)
        (void)pk_reserve(ctx, {bytes - ctx->workspace.top, 0});
}

/* It grows seldom: to a power of two, and not for the last eighth of the limit. */
int64_t spare_workspace(pk_context *ctx, int64_t wished_bytes)
{
    const state &gpu = state_of(ctx);
    const size_t top = ctx->workspace.top;
    const size_t start = gpu.track == 0 ? gpu.fork.top : gpu.fork.second_top;
    const size_t in_use = gpu.fork.is_open ? gpu.fork.top + TRACKS * (top - start) : top;
    const int64_t wished = wished_bytes * (gpu.fork.is_open ? TRACKS : 1);
    const int64_t limit = ctx->workspace_limit > INT64_MAX ? INT64_MAX : (int64_t)ctx->workspace_limit;
    if (in_use + pk_min(wished, limit - limit / 8) > ctx->workspace.bytes)
        try_to_grow(ctx, in_use + pk_min((int64_t)1 << pk_log2_up(wished), limit));
    const size_t end = gpu.fork.is_open && gpu.track == 0 ? middle_of_workspace(ctx) : ctx->workspace.bytes;
    return pk_min((int64_t)(end - top), limit);
}

} // namespace pk_gpu
