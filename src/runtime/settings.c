/* A context's setters and getters. */
#include "cpu/threads.h"
#include "runtime/checks.h"
#include "runtime/trace.h"

/* A context is never an object defined const, so even a getter may leave its message there. */
static pk_status check_getter(const pk_context *ctx, const char *routine, const void *result)
{
    if (!ctx)
        return PK_INVALID_CONTEXT;
    if (result)
        return PK_SUCCESS;
    ((pk_context *)ctx)->routine = routine;
    pk_fail((pk_context *)ctx, PK_INVALID_POINTER, "the pointer for the result is NULL");
    return PK_INVALID_POINTER;
}

#define GET(result, field)                                                                                             \
    PK_TRY(check_getter(ctx, __func__, result));                                                                       \
    *(result) = ctx->field;                                                                                            \
    return PK_SUCCESS

pk_status pk_context_get_backend(const pk_context *ctx, pk_backend *backend) { GET(backend, backend); }
pk_status pk_context_get_device(const pk_context *ctx, int *device) { GET(device, device); }
pk_status pk_context_get_threads(const pk_context *ctx, int *threads) { GET(threads, threads); }
pk_status pk_context_get_stream(const pk_context *ctx, void **stream) { GET(stream, stream); }
pk_status pk_context_get_deterministic(const pk_context *ctx, int *on) { GET(on, deterministic); }
pk_status pk_context_get_vendor(const pk_context *ctx, int *on) { GET(on, vendor); }
pk_status pk_context_get_emulation(const pk_context *ctx, pk_emulation *emulation) { GET(emulation, emulation); }
pk_status pk_context_get_workspace_limit(const pk_context *ctx, size_t *bytes) { GET(bytes, workspace_limit); }
pk_status pk_context_get_workspace(const pk_context *ctx, size_t *bytes) { GET(bytes, workspace.bytes); }

pk_status pk_context_set_threads(pk_context *ctx, int threads)
{
    PK_ENTER_RUNTIME("threads=%d", threads);
    PK_REQUIRE(threads >= 0, PK_INVALID_VALUE, "threads = %d, must not be negative", threads);
    ctx->threads = threads > 0 ? threads : pk_default_threads();
    return PK_SUCCESS;
}

pk_status pk_context_set_stream(pk_context *ctx, void *stream)
{
    PK_ENTER_RUNTIME("stream=%p", stream);
    return stream == ctx->stream ? PK_SUCCESS : ctx->ops->set_stream(ctx, stream);
}

pk_status pk_context_set_deterministic(pk_context *ctx, int on)
{
    PK_ENTER_RUNTIME("on=%d", on);
    ctx->deterministic = on != 0;
    return PK_SUCCESS;
}

pk_status pk_context_set_vendor(pk_context *ctx, int on)
{
    PK_ENTER_RUNTIME("on=%d", on);
    ctx->vendor = on != 0;
    return PK_SUCCESS;
}

pk_status pk_context_set_emulation(pk_context *ctx, pk_emulation emulation)
{
    PK_ENTER_RUNTIME("emulation=%d", (int)emulation);
    PK_REQUIRE_BETWEEN(emulation, PK_EMULATE_NEVER, PK_EMULATE_ALWAYS,
                       "PK_EMULATE_NEVER, _WIDE_TYPES, _ALL_TYPES or _ALWAYS");
    ctx->emulation = emulation;
    return PK_SUCCESS;
}

pk_status pk_context_set_workspace_limit(pk_context *ctx, size_t bytes)
{
    PK_ENTER_RUNTIME("bytes=%zu", bytes);
    ctx->workspace_limit = bytes;
    ctx->workspace.most_wished = 0; /* memory may have become free */
    return PK_SUCCESS;
}
