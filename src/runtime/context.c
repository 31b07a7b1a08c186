/* Making and ending contexts: the choice of back end, and the settings in the environment. */
#include "cpu/threads.h"
#include "runtime/checks.h"
#include "runtime/trace.h"

#include <stdio.h>
#include <stdlib.h>

/* For the failures that leave no context to hold their message. */
static _Thread_local char thread_error[PK_MESSAGE_BYTES];

/* NULL if this build lacks the back end. */
static const pk_backend_ops *operations_of(pk_backend backend)
{
    switch (backend) {
    case PK_BACKEND_CPU:
        return pk_backend_cpu();
#if PK_HAVE_CUDA
    case PK_BACKEND_CUDA:
        return pk_backend_cuda();
#endif
#if PK_HAVE_HIP
    case PK_BACKEND_HIP:
        return pk_backend_hip();
#endif
    default:
        return NULL;
    }
}

static int count_devices(pk_backend backend, const char **why_none)
{
    const pk_backend_ops *const ops = operations_of(backend);
    *why_none = backend == PK_BACKEND_CUDA ? "this build lacks it (configure --with-cuda)"
                                           : "this build lacks it (configure --with-hip)";
    return ops ? ops->device_count(why_none) : 0;
}

/* Devices keep their runtime's numbers, so the count ends at the first that cannot be used. */
static int count_usable_devices(pk_backend backend)
{
    const char *why_none = NULL;
    const int present = count_devices(backend, &why_none);
    int usable = 0;
    while (usable < present && operations_of(backend)->can_use(usable))
        usable++;
    return usable;
}

pk_status pk_choice_from_environment(pk_context *ctx, const char *variable, const char *const *words, int *choice)
{
    const char *const value = getenv(variable);
    if (!value || !*value)
        return PK_SUCCESS;
    char allowed[128] = "";
    for (int i = 0; words[i]; i++) {
        if (strcmp(value, words[i]) == 0) {
            *choice = i;
            return PK_SUCCESS;
        }
        const size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    }
    return pk_fail(ctx, PK_INVALID_VALUE, "%s=%s, must be %s", variable, value, allowed);
}

/* Each list holds the back ends to try in turn, and ends with PK_BACKEND_AUTO. */
static const pk_backend CANDIDATES[][4] = {
    [PK_BACKEND_AUTO] = {PK_BACKEND_CUDA, PK_BACKEND_HIP, PK_BACKEND_CPU, PK_BACKEND_AUTO},
    [PK_BACKEND_CPU] = {PK_BACKEND_CPU, PK_BACKEND_AUTO},
    [PK_BACKEND_CUDA] = {PK_BACKEND_CUDA, PK_BACKEND_AUTO},
    [PK_BACKEND_HIP] = {PK_BACKEND_HIP, PK_BACKEND_AUTO},
};

static pk_status list_backends(pk_context *ctx, pk_backend backend, const pk_backend **list)
{
    PK_REQUIRE_BETWEEN(backend, PK_BACKEND_AUTO, PK_BACKEND_HIP, "PK_BACKEND_AUTO, _CPU, _CUDA or _HIP");
    int choice = backend;
    if (choice == PK_BACKEND_AUTO)
        PK_TRY(pk_choice_from_environment(ctx, "PK_BACKEND", pk_backend_words.words, &choice));
    *list = CANDIDATES[choice];
    return PK_SUCCESS;
}

static pk_status read_settings(pk_context *ctx)
{
    static const char *const trace_words[] = {"0", "1", "bench", NULL};
    int trace = PK_TRACE_OFF;
    int vendor = 1;
    int checks = 0;
    int emulation = PK_EMULATE_WIDE_TYPES - PK_EMULATE_NEVER;
    PK_TRY(pk_choice_from_environment(ctx, "PK_TRACE", trace_words, &trace));
    PK_TRY(pk_choice_from_environment(ctx, "PK_VENDOR", pk_switch_words.words, &vendor));
    PK_TRY(pk_choice_from_environment(ctx, "PK_CHECK", pk_switch_words.words, &checks));
    PK_TRY(pk_choice_from_environment(ctx, "PK_EMULATE", pk_emulation_words.words, &emulation));
    ctx->emulation = (pk_emulation)(PK_EMULATE_NEVER + emulation);
    ctx->workspace_limit = (size_t)4 << 30;
    ctx->checks = checks;
    ctx->trace = (pk_trace_mode)trace;
    ctx->vendor = vendor;
    ctx->deterministic = true;
    ctx->threads = pk_default_threads();
    return PK_SUCCESS;
}

static pk_status open_device(pk_context *ctx, int device)
{
    const char *const name = pk_word(&pk_backend_words, ctx->backend);
    const char *why_none = NULL;
    const int count = count_devices(ctx->backend, &why_none);
    PK_REQUIRE(count > 0, PK_BACKEND_UNAVAILABLE, "the %s back end is unavailable: %s", name, why_none);
    PK_REQUIRE(device >= 0 && device < count, PK_INVALID_VALUE, "device = %d, but the %s back end has devices 0 to %d",
               device, name, count - 1);
    ctx->device = device;
    ctx->ops = operations_of(ctx->backend);
    const pk_status status = ctx->ops->open(ctx);
    if (status != PK_SUCCESS) {
        pk_context doomed = *ctx; /* a second failure must not replace the message */
        ctx->ops->close(&doomed);
    }
    return status;
}

static pk_status open_first_available(pk_context *ctx, const pk_backend *list, int device)
{
    const pk_context unopened = *ctx;
    pk_status status = PK_BACKEND_UNAVAILABLE;
    for (; *list != PK_BACKEND_AUTO && status == PK_BACKEND_UNAVAILABLE; list++) {
        *ctx = unopened;
        ctx->backend = *list;
        status = open_device(ctx, device);
    }
    return status;
}

static pk_status create(pk_context *ctx, pk_context **result, pk_backend backend, int device)
{
    PK_REQUIRE(result, PK_INVALID_POINTER, "ctx is NULL");
    *result = NULL;
    PK_TRY(read_settings(ctx));
    pk_trace_runtime(ctx, "backend=%d, device=%d", (int)backend, device);
    const pk_backend *list = NULL;
    PK_TRY(list_backends(ctx, backend, &list));

    pk_context *const made = malloc(sizeof *made);
    PK_REQUIRE(made, PK_OUT_OF_MEMORY, "no host memory for a context");
    const pk_status status = open_first_available(ctx, list, device);
    if (status != PK_SUCCESS) {
        free(made);
        return status;
    }
    *made = *ctx;
    *result = made;
    return PK_SUCCESS;
}

pk_status pk_context_create(pk_context **ctx, pk_backend backend, int device)
{
    pk_context draft = {.routine = __func__};
    const pk_status status = create(&draft, ctx, backend, device);
    if (status != PK_SUCCESS)
        memcpy(thread_error, draft.message, sizeof thread_error);
    return status;
}

pk_status pk_context_destroy(pk_context *ctx)
{
    if (!ctx)
        return PK_SUCCESS;
    PK_ENTER_RUNTIME("%s", "");
    const pk_status released = ctx->ops->release(ctx, ctx->workspace.base);
    const pk_status closed = ctx->ops->close(ctx);
    const pk_status status = closed != PK_SUCCESS ? closed : released; /* the message is that of the later */
    if (status != PK_SUCCESS)
        memcpy(thread_error, ctx->message, sizeof thread_error);
    free(ctx);
    return status;
}

pk_status pk_device_count(pk_backend backend, int *count)
{
    if (!count)
        return PK_INVALID_POINTER;
    pk_context draft = {.routine = __func__};
    const pk_backend *list = NULL;
    PK_TRY(list_backends(&draft, backend, &list));
    for (*count = 0; *list != PK_BACKEND_AUTO && *count == 0; list++)
        *count = count_usable_devices(*list);
    return PK_SUCCESS;
}

const char *pk_context_error(const pk_context *ctx) { return ctx ? ctx->message : thread_error; }
