#include "cpu/batch_loop.h"

#include "cpu/thread_pools.h"

static pk_status run_span(pk_context *ctx, const pk_batch_loop *loop, pk_span matrices)
{
    for (int64_t index = matrices.begin; index < matrices.end; index++)
        PK_TRY(loop->run(ctx, loop->job, index));
    return PK_SUCCESS;
}

typedef struct {
    pk_context alone;
    const pk_batch_loop *loop;
    char *workspace;
    size_t bytes; /* of it, for each thread */
    _Atomic bool *failed;
} team;

static void run_part(const void *job, int part, int parts)
{
    const team *const t = job;
    pk_context own = pk_thread_context(&t->alone, t->workspace + part * t->bytes, t->bytes);
    if (run_span(&own, t->loop, pk_part_of(t->loop->count, part, parts)) != PK_SUCCESS)
        *t->failed = true;
}

/* Whether whole matrices would leave a third of the threads idle, and one matrix has work for all of them. */
static bool is_too_few(const pk_context *ctx, const pk_batch_loop *loop)
{
    return 3 * loop->count <= 2 * pk_round_up(loop->count, pk_most_threads(ctx)) &&
           pk_threads_for_time(ctx, loop->nanoseconds / 16) > 1;
}

pk_status pk_run_batch_loop(pk_context *ctx, const pk_batch_loop *loop)
{
    const int threads = (int)pk_min(pk_threads_for_time(ctx, (double)loop->count * loop->nanoseconds), loop->count);
    if (threads == 1 || is_too_few(ctx, loop)) {
        PK_TRY(pk_reserve(ctx, loop->need(ctx, loop->job)));
        return run_span(ctx, loop, (pk_span){0, loop->count});
    }
    pk_keep_to_own_kernels(ctx, loop->has_blas);
    _Atomic bool failed = false;
    team t = {.alone = pk_thread_context(ctx, NULL, 0), .loop = loop, .failed = &failed};
    t.alone.vendor = t.alone.vendor && pk_team_can_call_blas(threads);
    t.bytes = loop->need(&t.alone, loop->job).bytes;
    PK_TAKE_WORKSPACE({&t.workspace, threads, t.bytes});
    pk_run_team(ctx, loop->has_blas, PK_LONG_PARTS, threads, run_part, &t);
    PK_REQUIRE(!failed, PK_DEVICE_ERROR, PK_THREAD_NEED_MESSAGE);
    return PK_SUCCESS;
}
