#include "gpu/tracks.cuh"

namespace pk_gpu {

/* Each size is tried once, so a warm call neither allocates nor asks. The other half of the free memory is left for the
 * caller, and for the code of kernels that have not run yet. */
static void try_to_grow(pk_context *ctx, size_t bytes)
{
    state &gpu = state_of(ctx);
    if (bytes <= ctx->workspace.bytes || bytes <= gpu.workspace_asked)
        return;
    gpu.workspace_asked = bytes;
    const on_device current(ctx->device, gpu.is_only_device);
    size_t free = 0;
    size_t total = 0;
    if (current.result != SUCCESS || PK_GPU(MemGetInfo)(&free, &total) != SUCCESS)
        return;
    bytes = (bytes < free / 2 ? bytes : free / 2) / PK_WORKSPACE_ALIGNMENT * PK_WORKSPACE_ALIGNMENT;
    if (bytes > ctx->workspace.bytes)
        (void)pk_reserve(ctx, {bytes - ctx->workspace.top, 0});
}

int64_t spare_workspace(pk_context *ctx, int64_t wished_bytes)
{
    const state &gpu = state_of(ctx);
    const size_t top = ctx->workspace.top;
    const size_t start = gpu.track == 0 ? gpu.fork.top : gpu.fork.second_top;
    const size_t end = gpu.fork.is_open ? gpu.fork.top + TRACKS * (top - start + wished_bytes) : top + wished_bytes;
    const size_t doubled = (size_t)1 << pk_log2_up((int64_t)end); /* so that it grows seldom */
    if (end > ctx->workspace.bytes)
        try_to_grow(ctx, doubled < ctx->workspace_limit ? doubled : ctx->workspace_limit);
    const size_t spare = (gpu.fork.is_open && gpu.track == 0 ? middle_of_workspace(ctx) : ctx->workspace.bytes) - top;
    return (int64_t)(spare < ctx->workspace_limit ? spare : ctx->workspace_limit);
}

} // namespace pk_gpu
