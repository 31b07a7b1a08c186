/* Contexts, their settings and their memory. */
#include "harness/device.h"
#include "harness/every_routine.h"
#include "runtime/words.h"

#include <stdlib.h>

static pk_context *fresh_context(test_case *t)
{
    pk_context *ctx = NULL;
    int device = 0;
    EXPECT_OK(pk_context_get_device(t->ctx, &device));
    EXPECT_OK(pk_context_create(&ctx, t->backend, device));
    return ctx;
}

static void test_status_strings(test_case *t)
{
    for (int a = PK_SUCCESS; a <= PK_SINGULAR; a++)
        for (int b = a + 1; b <= PK_SINGULAR + 1; b++)
            EXPECT(strcmp(pk_status_string((pk_status)a), pk_status_string((pk_status)b)) != 0);
    EXPECT(strcmp(pk_status_string((pk_status)-1), "unknown status") == 0);
}

static void test_bad_creation(test_case *t)
{
    pk_context *ctx = t->ctx;
    int count = 0;
    EXPECT_OK(pk_device_count(t->backend, &count));
    EXPECT(pk_context_create(&ctx, t->backend, count) != PK_SUCCESS);
    EXPECT(ctx == NULL);
    EXPECT_STATUS(pk_context_create(&ctx, t->backend, INT32_MAX), PK_INVALID_VALUE);
    expect_message(t, NULL, "pk_context_create: device = ");
    EXPECT_STATUS(pk_context_create(&ctx, t->backend, -1), PK_INVALID_VALUE);
    EXPECT_STATUS(pk_context_create(&ctx, (pk_backend)7, 0), PK_INVALID_VALUE);
    expect_message(t, NULL, "backend = 7");
    EXPECT_STATUS(pk_context_create(NULL, t->backend, 0), PK_INVALID_POINTER);
    EXPECT_STATUS(pk_device_count((pk_backend)7, &count), PK_INVALID_VALUE);
    EXPECT_STATUS(pk_device_count(t->backend, NULL), PK_INVALID_POINTER);
    EXPECT_OK(pk_context_destroy(NULL));
}

static void test_choice_of_backend(test_case *t)
{
    pk_backend first_gpu = PK_BACKEND_CPU;
    pk_backend found = PK_BACKEND_AUTO;
    pk_context *ctx = NULL;
    for (pk_backend backend = PK_BACKEND_HIP; backend >= PK_BACKEND_CPU; backend--) {
        const char *const name = pk_word(&pk_backend_words, backend);
        int count = -1;
        EXPECT_OK(pk_device_count(backend, &count));
        if (count == 0) {
            EXPECT_STATUS(pk_context_create(&ctx, backend, 0), PK_BACKEND_UNAVAILABLE);
            EXPECT_STATUS(create_with("PK_BACKEND", name, PK_BACKEND_AUTO, &ctx), PK_BACKEND_UNAVAILABLE);
            expect_message(t, NULL, name);
            continue;
        }
        EXPECT_OK(create_with("PK_BACKEND", name, PK_BACKEND_AUTO, &ctx));
        EXPECT(pk_context_get_backend(ctx, &found) == PK_SUCCESS && found == backend);
        EXPECT_OK(pk_context_destroy(ctx));
        first_gpu = backend == PK_BACKEND_CPU ? first_gpu : backend;
    }
    EXPECT_OK(create_with("PK_BACKEND", "", PK_BACKEND_AUTO, &ctx));
    EXPECT(pk_context_get_backend(ctx, &found) == PK_SUCCESS && found == first_gpu);
    EXPECT_OK(pk_context_destroy(ctx));
}

static void test_environment(test_case *t)
{
    pk_context *ctx = NULL;
    EXPECT_STATUS(create_with("PK_BACKEND", "gpu", PK_BACKEND_AUTO, &ctx), PK_INVALID_VALUE);
    expect_message(t, NULL, "PK_BACKEND=gpu, must be auto, cpu, cuda or hip");
    EXPECT_STATUS(create_with("PK_TRACE", "yes", t->backend, &ctx), PK_INVALID_VALUE);
    EXPECT_STATUS(create_with("PK_CHECK", "on", t->backend, &ctx), PK_INVALID_VALUE);
    EXPECT_STATUS(create_with("PK_EMULATE", "2", t->backend, &ctx), PK_INVALID_VALUE);
    expect_message(t, NULL, "PK_EMULATE=2, must be never, 0, 1 or always");
    EXPECT_STATUS(create_with("PK_ISA", "sse", PK_BACKEND_CPU, &ctx), PK_INVALID_VALUE);
    int on = -1;
    EXPECT_OK(create_with("PK_VENDOR", "0", t->backend, &ctx));
    EXPECT(pk_context_get_vendor(ctx, &on) == PK_SUCCESS && on == 0);
    EXPECT_OK(pk_context_destroy(ctx));
}

static void test_settings(test_case *t)
{
    pk_context *const ctx = fresh_context(t);
    int usual = 0;
    int value = -1;
    void *stream = &value;
    EXPECT(strcmp(pk_context_error(ctx), "") == 0);
    EXPECT(pk_context_get_stream(ctx, &stream) == PK_SUCCESS && stream == NULL);
    EXPECT(pk_context_get_deterministic(ctx, &value) == PK_SUCCESS && value == 1);
    EXPECT_OK(pk_context_set_deterministic(ctx, 0));
    EXPECT(pk_context_get_deterministic(ctx, &value) == PK_SUCCESS && value == 0);
    EXPECT(pk_context_get_deterministic(t->ctx, &value) == PK_SUCCESS && value == 1);

    EXPECT(pk_context_get_threads(ctx, &usual) == PK_SUCCESS && usual >= 1);
    EXPECT_OK(pk_context_set_threads(ctx, usual + 1));
    EXPECT_STATUS(pk_context_set_threads(ctx, -1), PK_INVALID_VALUE);
    expect_message(t, ctx, "pk_context_set_threads: threads = -1");
    EXPECT(pk_context_get_threads(ctx, &value) == PK_SUCCESS && value == usual + 1);
    EXPECT_OK(pk_context_set_threads(ctx, 0));
    EXPECT(pk_context_get_threads(ctx, &value) == PK_SUCCESS && value == usual);

    pk_emulation emulation = PK_EMULATE_ALWAYS;
    int64_t blocks[] = {-1, -1};
    EXPECT_OK(pk_context_set_emulation(ctx, PK_EMULATE_ALL_TYPES));
    EXPECT_STATUS(pk_context_set_emulation(ctx, (pk_emulation)3), PK_INVALID_VALUE);
    EXPECT(pk_context_get_emulation(ctx, &emulation) == PK_SUCCESS && emulation == PK_EMULATE_ALL_TYPES);
    EXPECT(pk_count_emulated_blocks(ctx, blocks, blocks + 1) == PK_SUCCESS && blocks[0] == 0 && blocks[1] == 0);
    EXPECT_STATUS(pk_count_emulated_blocks(ctx, blocks, NULL), PK_INVALID_POINTER);

    EXPECT_STATUS(pk_context_get_threads(ctx, NULL), PK_INVALID_POINTER);
    expect_message(t, ctx, "pk_context_get_threads");
    EXPECT_STATUS(pk_context_get_threads(NULL, &value), PK_INVALID_CONTEXT);
    EXPECT_STATUS(pk_context_set_threads(NULL, 1), PK_INVALID_CONTEXT);
    EXPECT_STATUS(pk_sync(NULL), PK_INVALID_CONTEXT);
    EXPECT_OK(pk_context_destroy(ctx));
}

static void test_memory(test_case *t)
{
    char text[] = "Polykern";
    char back[sizeof text] = "";
    void *memory = text;
    EXPECT(pk_malloc(t->ctx, &memory, 0) == PK_SUCCESS && memory == NULL);
    EXPECT_OK(pk_free(t->ctx, NULL));
    EXPECT_OK(pk_upload(t->ctx, NULL, NULL, 0));
    EXPECT_STATUS(pk_malloc(t->ctx, NULL, 1), PK_INVALID_POINTER);
    EXPECT_STATUS(pk_malloc(t->ctx, &memory, SIZE_MAX / 2), PK_OUT_OF_MEMORY);
    expect_message(t, t->ctx, "pk_malloc: cannot allocate");

    EXPECT_OK(pk_malloc(t->ctx, &memory, sizeof text));
    EXPECT_STATUS(pk_upload(t->ctx, NULL, text, 1), PK_INVALID_POINTER);
    EXPECT_STATUS(pk_upload(t->ctx, memory, NULL, 1), PK_INVALID_POINTER);
    EXPECT_STATUS(pk_download(t->ctx, NULL, memory, 1), PK_INVALID_POINTER);
    EXPECT_STATUS(pk_download(t->ctx, back, NULL, 1), PK_INVALID_POINTER);
    EXPECT_OK(pk_upload(t->ctx, memory, text, sizeof text));
    EXPECT_OK(pk_download(t->ctx, back, memory, sizeof text));
    EXPECT(strcmp(back, text) == 0);
    EXPECT_OK(pk_free(t->ctx, memory));
}

static void test_workspace(test_case *t)
{
    pk_context *const ctx = fresh_context(t);
    size_t bytes = 1;
    EXPECT(pk_context_get_workspace(ctx, &bytes) == PK_SUCCESS && bytes == 0);
    EXPECT_OK(pk_context_reserve(ctx, 5000));
    EXPECT_OK(pk_context_reserve(ctx, 10));
    EXPECT_STATUS(pk_context_reserve(ctx, SIZE_MAX / 2), PK_OUT_OF_MEMORY);
    EXPECT(pk_context_get_workspace(ctx, &bytes) == PK_SUCCESS && bytes == 5000);
    EXPECT_OK(pk_context_destroy(ctx));
}

/* Runs a case in a context that is destroyed at once, after its stream, while the work is still held up. */
static void run_and_destroy(test_case *t, test_case *inner)
{
    enum { STALL_MILLISECONDS = 30 };
    const device_tools *const gpu = tools_of(t->backend);
    pk_context *const ctx = fresh_context(t);
    void *const stream = gpu ? gpu->create_stream() : NULL;
    EXPECT_OK(pk_context_set_stream(ctx, stream));
    if (gpu)
        gpu->stall(stream, STALL_MILLISECONDS);
    inner->ctx = ctx;
    EXPECT_STATUS(inner->tester->run(inner), gpu ? PK_SUCCESS : PK_INVALID_STRUCTURE);
    inner->ctx = t->ctx;
    if (gpu)
        gpu->destroy_stream(stream);
    EXPECT_STATUS(pk_context_destroy(ctx), gpu ? PK_INVALID_STRUCTURE : PK_SUCCESS);
    if (gpu)
        expect_message(t, NULL, "csr2dense: col_ind holds an index outside the matrix");
}

/* A fault is returned once: by the call on the CPU, and on a GPU by the destruction if nothing has waited. */
static void test_pending_fault(test_case *t)
{
    routine_case c = {.routine = find_routine(t->type, "csr2dense")};
    for (int flags = 0; flags <= PK_CANONICAL; flags++) {
        c.s = first_case_of((char[]){"--rows 300 --cols 290 --nnz 3000 --damage high-index"});
        c.s.of[OPT_FLAGS] = (setting){true, flags, NULL};
        test_case inner = case_begin(t->ctx, t->type, c.routine->tester, &c.s, false);
        case_prepare(&inner);
        EXPECT(case_is_alive(&inner));
        if (case_is_alive(&inner))
            run_and_destroy(t, &inner);
        end_inner_case(t, &c, &inner);
    }
}

RUNTIME_TEST("status strings", test_status_strings)
RUNTIME_TEST("bad creation", test_bad_creation)
RUNTIME_TEST("choice of back end", test_choice_of_backend)
RUNTIME_TEST("environment", test_environment)
RUNTIME_TEST("settings", test_settings)
RUNTIME_TEST("memory", test_memory)
RUNTIME_TEST("workspace", test_workspace)
RUNTIME_TEST("a fault that is pending at destruction", test_pending_fault)
