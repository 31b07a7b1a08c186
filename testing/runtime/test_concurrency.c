/* Threads, forks and streams, tried with every routine. */
#include "harness/device.h"
#include "harness/every_routine.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void step(test_case *t);

typedef struct {
    pk_context *ctx;
    step *more;
} round_of_cases;

static void run_case(test_case *t, const routine_case *c, void *user)
{
    const round_of_cases *const r = user;
    test_case inner = case_begin(r->ctx, t->type, c->routine->tester, &c->s, false);
    case_run(&inner);
    if (r->more && case_is_alive(&inner) && inner.expected == PK_SUCCESS && !inner.tester->waits)
        r->more(&inner);
    end_inner_case(t, c, &inner);
}

/* Runs `more`, if any, on a case of each routine after that has been checked. Failures go to `t`. */
static void for_each_routine(test_case *t, pk_context *ctx, const char *variants, step *more)
{
    for_each_case(t, variants, run_case, &(round_of_cases){ctx, more});
}

/* With a context of its own, and on a GPU a stream of its own, which is destroyed first. */
static void in_own_context(test_case *t, const char *variants, step *more)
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
    static _Atomic unsigned started;
    test_case *const t = data;
    pk_context *none = NULL;
    EXPECT(strcmp(pk_context_error(NULL), "") == 0); /* other threads' failures are theirs */
    EXPECT_STATUS(pk_context_create(&none, PK_BACKEND_CPU, 9), PK_INVALID_VALUE);
    in_own_context(t, started++ % 2 ? "--vendor 1" : "--vendor 0", NULL);
    return NULL;
}

static void test_threads(test_case *t)
{
    pthread_t threads[8];
    for (int i = 0; i < COUNT_OF(threads); i++)
        if (pthread_create(&threads[i], NULL, thread_main, t) != 0)
            fatal("cannot start a thread");
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

static void test_fork(test_case *t)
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

static void *stream_of(const test_case *t)
{
    void *stream = NULL;
    pk_context_get_stream(t->ctx, &stream);
    return stream;
}

static int size_of_next_team(void)
{
    int threads = 0;
    PARALLEL_PRAGMA(omp parallel reduction(+ : threads))
    threads++;
    return threads;
}

int openblas_get_parallel(void) __attribute__((weak));

/* Beside a BLAS with its own pool, a batch calls the BLAS on one thread, and Polykern's kernels on several. */
static bool kernels_follow_threads(const test_case *t)
{
    enum { BUILT_ON_OPENMP = 2 };
    const bool shares_pool = openblas_get_parallel && openblas_get_parallel() == BUILT_ON_OPENMP;
    return is_batch(t) && t->resolved.of[OPT_VENDOR].number && !shares_pool;
}

/* On the CPU, a warm call leaves the workspace and the caller's OpenMP alone, and other threads give the same bits. */
static void repeat_with_one_thread(test_case *t)
{
    size_t before = 0;
    size_t after = 0;
    const uint64_t bits = case_collect(t, PK_SUCCESS);
    pk_context_get_workspace(t->ctx, &before);
    pk_context_set_threads(t->ctx, 1);
    case_restore(t);
    const int team = size_of_next_team();
    const pk_status status = t->tester->run(t);
    EXPECT(size_of_next_team() == team);
    EXPECT(case_collect(t, status) == bits || t->bits_vary == BY_THREADS || kernels_follow_threads(t));
    t->tester->check(t);
    EXPECT(pk_context_get_workspace(t->ctx, &after) == PK_SUCCESS && after == before);
}

/* A capture records only what goes to its stream, and breaks if the call allocates or waits. */
static void repeat_in_graph(test_case *t)
{
    const device_tools *const gpu = tools_of(t->backend);
    const uint64_t bits = case_collect(t, PK_SUCCESS);
    case_restore(t);
    EXPECT(gpu->begin_capture(stream_of(t)));
    const pk_status status = t->tester->run(t);
    EXPECT(gpu->replay_capture(stream_of(t)));
    EXPECT(case_collect(t, status) == bits);
}

static void test_warm_calls(test_case *t)
{
    in_own_context(t, "--vendor 0 --flags 0", t->backend == PK_BACKEND_CPU ? repeat_with_one_thread : repeat_in_graph);
    in_own_context(t, "--vendor 1 --flags 1", t->backend == PK_BACKEND_CPU ? repeat_with_one_thread : repeat_in_graph);
    if (t->backend == PK_BACKEND_CPU)
        return;
    in_own_context(t, "--vendor 1 --m 2100 --n 2100", repeat_in_graph); /* trmm then forks onto a second stream */
    in_own_context(t, "--vendor 1 --emulate always", repeat_in_graph);
}

enum { STALL_MILLISECONDS = 30 };

/* The call is held up on one stream, and its result fetched on another. */
static void repeat_across_streams(test_case *t)
{
    const device_tools *const gpu = tools_of(t->backend);
    const uint64_t bits = case_collect(t, PK_SUCCESS);
    void *const first = stream_of(t);
    void *const second = gpu->create_stream();
    case_restore(t);
    gpu->stall(first, STALL_MILLISECONDS);
    const pk_status status = t->tester->run(t);
    EXPECT_OK(pk_context_set_stream(t->ctx, second));
    EXPECT(stream_of(t) == second);
    EXPECT_OK(pk_sync(t->ctx));
    EXPECT(!gpu->is_busy(first));
    EXPECT(case_collect(t, status) == bits);
    EXPECT_OK(pk_context_set_stream(t->ctx, first));
    gpu->destroy_stream(second);
}

static void test_changing_streams(test_case *t)
{
    if (t->backend == PK_BACKEND_CPU) {
        EXPECT_OK(pk_context_set_stream(t->ctx, t));
        EXPECT(stream_of(t) == t);
        EXPECT_OK(pk_context_set_stream(t->ctx, NULL));
    } else {
        in_own_context(t, "--vendor 1", repeat_across_streams);
    }
}

/* A second context makes the same call. On a GPU it has its own stream, and both are let go at the same moment. */
static void repeat_beside_twin(test_case *t)
{
    const device_tools *const gpu = tools_of(t->backend);
    const uint64_t bits = case_collect(t, PK_SUCCESS);
    void *const second = gpu ? gpu->create_stream() : NULL;
    pk_context *ctx = NULL;
    EXPECT_OK(pk_context_create(&ctx, t->backend, gpu ? gpu->current_device() : 0));
    test_case twin = case_begin(ctx, t->type, t->tester, &t->given, false);
    case_run(&twin);
    case_restore(&twin);
    case_restore(t);

    if (gpu)
        gpu->stall(stream_of(t), STALL_MILLISECONDS);
    EXPECT_OK(pk_context_set_stream(ctx, stream_of(t)));
    EXPECT_OK(pk_context_set_stream(ctx, second));
    const pk_status status = t->tester->run(t);
    EXPECT(case_collect(&twin, t->tester->run(&twin)) == bits || t->unspecified);
    EXPECT(case_collect(t, status) == bits || t->unspecified);
    EXPECT(case_is_alive(&twin));
    case_end(&twin);
    pk_context_destroy(ctx);
    if (gpu)
        gpu->destroy_stream(second);
}

static void test_two_streams(test_case *t)
{
    in_own_context(t, t->backend == PK_BACKEND_CPU ? "--vendor 1" : "--vendor all --m 1100 --n 1100",
                   repeat_beside_twin);
}

static void test_current_device(test_case *t)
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

RUNTIME_TEST("eight threads with their own contexts", test_threads)
RUNTIME_TEST("a forked child", test_fork)
RUNTIME_TEST("warm calls", test_warm_calls)
RUNTIME_TEST("changing streams", test_changing_streams)
RUNTIME_TEST("two streams at once", test_two_streams)
RUNTIME_TEST("the caller's current device", test_current_device)
