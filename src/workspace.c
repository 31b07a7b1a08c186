#include "context.h"

enum { ALIGNMENT = 256 };

pk_status pk_need_workspace(pk_context *ctx, size_t bytes)
{
    pk_workspace_block *const w = &ctx->workspace_block;
    void *outgrown = NULL;
    if (bytes > w->bytes - w->held) {
        /* The new one comes first, so that a failure leaves what was reserved. */
        void *larger = NULL;
        PK_TRY(ctx->ops->allocate(ctx, &larger, w->held + bytes));
        outgrown = w->block == w->held_block ? NULL : w->block;
        w->block = larger;
        w->bytes = w->held + bytes;
    }
    w->shared = bytes;
    ctx->workspace = w->block ? (char *)w->block + w->held : NULL;
    return outgrown ? ctx->ops->release(ctx, outgrown) : PK_SUCCESS;
}

static size_t bytes_of(pk_share share) { return pk_round_up(share.count * (int64_t)share.size, ALIGNMENT); }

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
    ctx->workspace_block.held = ctx->workspace_block.shared;
    ctx->workspace_block.held_block = ctx->workspace_block.block;
}

pk_status pk_let_workspace_go(pk_context *ctx, pk_status status)
{
    pk_workspace_block *const w = &ctx->workspace_block;
    const pk_status released = w->held_block != w->block ? ctx->ops->release(ctx, w->held_block) : PK_SUCCESS;
    w->held = 0;
    w->held_block = NULL;
    return status != PK_SUCCESS ? status : released;
}
