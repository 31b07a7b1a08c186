#include "cpu/batch_loop.h"

#include "cpu/thread_pools.h"

static pk_status run_span(pk_context *ctx, const pk_batch_loop *loop, pk_span matrices)
{
    for (int64_t index = matrices.begin; index < matrices.end; index++)
        PK_TRY(loop->run(ctx, loop->job, index));
    return PK_SUCCESS;
}

static pk_status run_alone(const pk_context *ctx, const pk_batch_loop *loop, pk_span matrices, char *workspace,
                           size_t bytes)
{
    pk_context own = pk_thread_context(ctx, workspace, bytes);
    return run_span(&own, loop, matrices);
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
    pk_keep_to_pool(ctx, PK_OPENMP_POOL);
    pk_context alone = pk_thread_context(ctx, NULL, 0);
    alone.vendor = alone.vendor && pk_team_can_call_blas(threads);
    const size_t bytes = loop->need(&alone, loop->job).bytes;
    char *workspace = NULL;
    PK_TAKE_WORKSPACE({&workspace, threads, bytes});
    bool failed = false;
    PK_PARALLEL_FOR(pk_most_threads(ctx), schedule(static) reduction(|| : failed))
    for (int part = 0; part < threads; part++)
        failed = failed || run_alone(&alone, loop, pk_part_of(loop->count, part, threads), workspace + part * bytes,
                                     bytes) != PK_SUCCESS;
    PK_REQUIRE(!failed, PK_DEVICE_ERROR, PK_THREAD_NEED_MESSAGE);
    return PK_SUCCESS;
}
