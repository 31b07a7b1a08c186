#include "context.h"

/* Frees a block, unless it is the current one or is held. */
static pk_status retire(pk_context *ctx, void *block)
{
    const pk_workspace_block *const w = &ctx->workspace_block;
    return block && block != w->block && block != w->holds[w->depth].block ? ctx->ops->release(ctx, block) : PK_SUCCESS;
}

pk_status pk_need_workspace(pk_context *ctx, size_t bytes)
{
    pk_workspace_block *const w = &ctx->workspace_block;
    const size_t held = w->holds[w->depth].bytes;
    void *const before = w->block;
    if (bytes > w->bytes - held) {
        /* The new one comes first, so that a failure leaves what was reserved. */
        void *larger = NULL;
        PK_TRY(ctx->ops->allocate(ctx, &larger, held + bytes));
        w->block = larger;
        w->bytes = held + bytes;
    }
    w->shared = bytes;
    ctx->workspace = w->block ? (char *)w->block + held : NULL;
    return retire(ctx, before);
}

static size_t bytes_of(pk_share share) { return pk_round_up(share.count * (int64_t)share.size, PK_SHARE_ALIGNMENT); }

pk_status pk_share_workspace(pk_context *ctx, const pk_share *shares, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        PK_REQUIRE((double)shares[i].count * (double)shares[i].size < 0x1p56, PK_OUT_OF_MEMORY,
                   "no memory could hold the workspace");
        total += bytes_of(shares[i]);
    }
    PK_TRY(pk_need_workspace(ctx, total));
    for (size_t i = 0, at = 0; i < count; at += bytes_of(shares[i++])) {
        void *const array = bytes_of(shares[i]) > 0 ? (char *)ctx->workspace + at : NULL;
        memcpy(shares[i].pointer, &array, sizeof array);
    }
    return PK_SUCCESS;
}

void pk_hold_workspace(pk_context *ctx)
{
    pk_workspace_block *const w = &ctx->workspace_block;
    w->holds[w->depth + 1] = (pk_hold){w->holds[w->depth].bytes + w->shared, w->block};
    w->depth++;
}

pk_status pk_let_workspace_go(pk_context *ctx, pk_status status)
{
    pk_workspace_block *const w = &ctx->workspace_block;
    const pk_status retired = retire(ctx, w->holds[w->depth--].block);
    return status != PK_SUCCESS ? status : retired;
}

pk_status pk_begin_result(pk_context *ctx, bool to_host, void **result, size_t bytes)
{
    if (to_host && ctx->backend != PK_BACKEND_CPU) {
        PK_SHARE_WORKSPACE({result, 1, bytes});
        pk_hold_workspace(ctx);
    }
    return PK_SUCCESS;
}

pk_status pk_end_result(pk_context *ctx, void *callers, const void *kernels, size_t bytes, pk_status status)
{
    if (callers == kernels)
        return status;
    status = status != PK_SUCCESS ? status : ctx->ops->copy(ctx, callers, kernels, bytes);
    return pk_let_workspace_go(ctx, status != PK_SUCCESS ? status : ctx->ops->sync(ctx));
}
