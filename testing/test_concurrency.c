/* Threads, forks and streams, tried with every routine. */
#include "device.h"
#include "promises.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Large enough for threads, and for the vendor's routines. */
static const char CASE[] = "--m 300 --n 290 --k 80 --rows 300 --cols 290 --nnz 3000 --threads 2 --alpha 1 --shift 0";

/* Still large enough to be halved. */
static void shrink_for_batch(settings *s)
{
    s->of[OPT_M].number = 52;
    s->of[OPT_N].number = 50;
    s->of[OPT_K].number = 9;
    s->of[OPT_COUNT] = (setting){true, 9, NULL};
}

typedef void step(trial *t);

/* Runs `more`, if any, on a checked trial of each routine; failures go to `t`. */
static void for_each_routine(trial *t, pk_context *ctx, const char *variants, step *more)
{
    const type_entry *const *entry = registry;
    while ((*entry)->type != t->type)
        entry++;
    char text[256] = "";
    char common[sizeof CASE] = "";
    append(text, sizeof text, "%s --from %s", variants, registry[0]->type->prefix);
    append(common, sizeof common, "%s", CASE);
    options given = with_defaults(&(options){0}, text);
    options o = with_defaults(&given, common);
    settings s;
    for (const routine_entry *routine = (*entry)->routines; routine->name; routine++) {
        for (int64_t number = 0; routine->tester && case_number(&o, number, &s); number++) {
            if (strstr(routine->name, "_batch"))
                shrink_for_batch(&s);
            trial inner = trial_begin(ctx, t->type, routine->tester, &s, false);
            trial_run(&inner);
            if (more && trial_is_alive(&inner) && inner.expected == PK_SUCCESS && !routine->tester->waits)
                more(&inner);
            if (inner.failure[0])
                trial_fail(t, "%s: %s", routine->name, inner.failure);
            trial_end(&inner);
        }
    }
    free_options(&o, &given);
    free_options(&given, NULL);
}

/* With a context of its own, and on a GPU a stream of its own, which is destroyed first. */
static void in_own_context(trial *t, const char *variants, step *more)
{
    const device_tools *const gpu = tools_of(t->backend);
    int device = 0;
    pk_context *ctx = NULL;
    pk_context_get_device(t->ctx, &device);
    if (gpu)
        gpu->set_device(device);
    void *const stream = gpu ? gpu->create_stream() : NULL;
    EXPECT_OK(pk_context_create(&ctx, t->backend, device));
    EXPECT_OK(pk_context_set_stream(ctx, stream));
    if (ctx)
        for_each_routine(t, ctx, variants, more);
    if (gpu)
        gpu->destroy_stream(stream);
    EXPECT_OK(pk_context_destroy(ctx));
}

static void *thread_main(void *data)
{
    trial *const t = data;
    pk_context *none = NULL;
    EXPECT(strcmp(pk_context_error(NULL), "") == 0); /* other threads' failures are theirs */
    EXPECT_STATUS(pk_context_create(&none, PK_BACKEND_CPU, 9), PK_INVALID_VALUE);
    in_own_context(t, "--vendor all", NULL);
    return NULL;
}

static void test_threads(trial *t)
{
    pthread_t threads[4];
    for (int i = 0; i < COUNT_OF(threads); i++)
        if (pthread_create(&threads[i], NULL, thread_main, t) != 0)
            give_up("cannot start a thread");
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

static void test_fork(trial *t)
{
    enum { PATIENCE_SECONDS = 120 };
    pk_context *ctx = NULL;
    EXPECT_OK(pk_context_create(&ctx, PK_BACKEND_CPU, 0));
    for_each_routine(t, ctx, "--vendor all", NULL); /* starts the threads that the child will lack */
    const pid_t child = fork();
    if (child == 0) {
        in_forked_child = true;
        alarm(PATIENCE_SECONDS);
        for_each_routine(t, ctx, "--vendor all", NULL);
        _exit(t->failure[0] != 0);
    }
    int status = -1;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == 0);
    pk_context_destroy(ctx);
}

static void *stream_of(const trial *t)
{
    void *stream = NULL;
    pk_context_get_stream(t->ctx, &stream);
    return stream;
}

/* On the CPU, a warm call leaves the workspace alone, and other threads give the same bits. */
static void repeat_with_one_thread(trial *t)
{
    size_t before = 0;
    size_t after = 0;
    const uint64_t bits = trial_collect(t, PK_SUCCESS);
    pk_context_get_workspace(t->ctx, &before);
    pk_context_set_threads(t->ctx, 1);
    trial_restore(t);
    EXPECT(trial_collect(t, t->tester->run(t)) == bits || t->bits_vary == BY_THREADS);
    t->tester->check(t);
    EXPECT(pk_context_get_workspace(t->ctx, &after) == PK_SUCCESS && after == before);
}

/* A capture records only what goes to its stream, and breaks if the call allocates or waits. */
static void repeat_in_graph(trial *t)
{
    const device_tools *const gpu = tools_of(t->backend);
    const uint64_t bits = trial_collect(t, PK_SUCCESS);
    trial_restore(t);
    EXPECT(gpu->begin_capture(stream_of(t)));
    const pk_status status = t->tester->run(t);
    EXPECT(gpu->replay_capture(stream_of(t)));
    EXPECT(trial_collect(t, status) == bits);
}

static void test_warm_calls(trial *t)
{
    in_own_context(t, "--vendor 0 --flags 0", t->backend == PK_BACKEND_CPU ? repeat_with_one_thread : repeat_in_graph);
    in_own_context(t, "--vendor 1 --flags 1", t->backend == PK_BACKEND_CPU ? repeat_with_one_thread : repeat_in_graph);
    if (t->backend != PK_BACKEND_CPU) /* trmm then forks onto a second stream */
        in_own_context(t, "--vendor 1 --m 2100 --n 2100", repeat_in_graph);
}

/* The call is held up on one stream, and its result fetched on another. */
static void repeat_across_streams(trial *t)
{
    enum { STALL_MILLISECONDS = 30 };
    const device_tools *const gpu = tools_of(t->backend);
    const uint64_t bits = trial_collect(t, PK_SUCCESS);
    void *const first = stream_of(t);
    void *const second = gpu->create_stream();
    trial_restore(t);
    gpu->stall(first, STALL_MILLISECONDS);
    const pk_status status = t->tester->run(t);
    EXPECT_OK(pk_context_set_stream(t->ctx, second));
    EXPECT(stream_of(t) == second);
    EXPECT_OK(pk_sync(t->ctx));
    EXPECT(!gpu->is_busy(first));
    EXPECT(trial_collect(t, status) == bits);
    EXPECT_OK(pk_context_set_stream(t->ctx, first));
    gpu->destroy_stream(second);
}

static void test_changing_streams(trial *t)
{
    if (t->backend == PK_BACKEND_CPU) {
        EXPECT_OK(pk_context_set_stream(t->ctx, t));
        EXPECT(stream_of(t) == t);
        EXPECT_OK(pk_context_set_stream(t->ctx, NULL));
    } else {
        in_own_context(t, "--vendor 1", repeat_across_streams);
    }
}

static void test_current_device(trial *t)
{
    const device_tools *const gpu = tools_of(t->backend);
    int count = 0;
    int ours = 0;
    pk_device_count(t->backend, &count);
    pk_context_get_device(t->ctx, &ours);
    if (!gpu || count < 2) {
        t->skipped = "it needs two GPUs";
        return;
    }
    const int other = (ours + 1) % count;
    gpu->set_device(other);
    for_each_routine(t, t->ctx, "--vendor all", NULL);
    EXPECT(gpu->current_device() == other);
    gpu->set_device(ours);
}

const promise concurrency_promises[] = {
    {"threads with their own contexts", test_threads},
    {"a forked child", test_fork},
    {"warm calls", test_warm_calls},
    {"changing streams", test_changing_streams},
    {"the caller's current device", test_current_device},
    {0},
};
