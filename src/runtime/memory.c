/* The back end's memory, transfers and waiting. */
#include "runtime/checks.h"
#include "runtime/trace.h"

pk_status pk_sync(pk_context *ctx)
{
    PK_ENTER_RUNTIME("%s", "");
    return ctx->ops->sync(ctx);
}

pk_status pk_malloc(pk_context *ctx, void **ptr, size_t bytes)
{
    PK_ENTER_RUNTIME("ptr=%p, bytes=%zu", (void *)ptr, bytes);
    PK_REQUIRE_POINTER(ptr);
    *ptr = NULL;
    return bytes == 0 ? PK_SUCCESS : ctx->ops->allocate(ctx, ptr, bytes);
}

pk_status pk_free(pk_context *ctx, void *ptr)
{
    PK_ENTER_RUNTIME("ptr=%p", ptr);
    return ctx->ops->release(ctx, ptr);
}

pk_status pk_upload(pk_context *ctx, void *dst, const void *host, size_t bytes)
{
    PK_ENTER_RUNTIME("dst=%p, host=%p, bytes=%zu", dst, host, bytes);
    if (bytes > 0) {
        PK_REQUIRE_POINTER(dst);
        PK_REQUIRE_POINTER(host);
        PK_TRY(ctx->ops->copy(ctx, dst, host, bytes));
    }
    return ctx->ops->sync(ctx);
}

pk_status pk_download(pk_context *ctx, void *host, const void *src, size_t bytes)
{
    PK_ENTER_RUNTIME("host=%p, src=%p, bytes=%zu", host, src, bytes);
    if (bytes > 0) {
        PK_REQUIRE_POINTER(host);
        PK_REQUIRE_POINTER(src);
        PK_TRY(ctx->ops->copy(ctx, host, src, bytes));
    }
    return ctx->ops->sync(ctx);
}

pk_status pk_count_emulated_blocks(pk_context *ctx, int64_t *emulated, int64_t *fallen_back)
{
    PK_ENTER_RUNTIME("emulated=%p, fallen_back=%p", (void *)emulated, (void *)fallen_back);
    PK_REQUIRE_POINTER(emulated);
    PK_REQUIRE_POINTER(fallen_back);
    int64_t counts[2] = {0, 0};
    if (ctx->block_counts)
        PK_TRY(pk_fetch_result(ctx, counts, ctx->block_counts, sizeof counts));
    *emulated = counts[0];
    *fallen_back = counts[1];
    return PK_SUCCESS;
}

pk_status pk_context_reserve(pk_context *ctx, size_t workspace_bytes)
{
    PK_ENTER_RUNTIME("workspace_bytes=%zu", workspace_bytes);
    return pk_reserve(ctx, (pk_need){workspace_bytes, PK_MOST_VENDOR_HANDLES});
}
