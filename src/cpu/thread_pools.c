#include "cpu/thread_pools.h"

#include "cpu/contention.h"

#include <time.h>

int openblas_get_parallel(void) __attribute__((weak));
int openblas_get_num_threads(void) __attribute__((weak));
int gotoblas_pthread(int threads, void (*run)(void *), void *arguments, int bytes_each) __attribute__((weak));

enum { BUILT_ON_PTHREADS = 1, BUILT_ON_OPENMP = 2 };
enum { MOST_CALLERS = 64 }; /* OpenBLAS is built with a fixed number of buffers */

static int openblas_build(void) { return openblas_get_parallel ? openblas_get_parallel() : -1; }

/* OpenBLAS's serial build counts as a pool of one, since it need not be safe to call from several threads. */
static bool blas_has_own_pool(void)
{
    return openblas_build() == BUILT_ON_PTHREADS ? openblas_get_num_threads() > 1 : openblas_build() != BUILT_ON_OPENMP;
}

void pk_keep_to_pool(pk_context *ctx, pk_pool pool)
{
    if (PK_HAVE_CBLAS && ctx->pool == PK_ANY_POOL && pk_can_call_blas(ctx) && blas_has_own_pool())
        ctx->pool = pool;
}

static bool blas_lends_pool(void)
{
    return PK_HAVE_CBLAS && openblas_build() == BUILT_ON_PTHREADS && blas_has_own_pool() && gotoblas_pthread;
}

void pk_keep_to_own_kernels(pk_context *ctx, bool has_blas)
{
    const bool borrows = has_blas && blas_lends_pool() && !pk_contention_seen()->batches_use_openmp;
    pk_keep_to_pool(ctx, borrows ? PK_BORROWED_POOL : PK_OPENMP_POOL);
}

bool pk_team_can_call_blas(int threads) { return threads <= MOST_CALLERS && !blas_has_own_pool(); }

/* BLIS, for one, waits for the parent's threads whatever OpenMP's count is. */
bool pk_blas_survives_fork(void)
{
#ifdef _OPENMP
    return openblas_build() >= 0;
#else
    return openblas_build() >= 0 && openblas_build() != BUILT_ON_OPENMP;
#endif
}

bool pk_blas_has_lapack(void) { return openblas_build() >= 0; }

static int64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

typedef struct {
    pk_part_function *run;
    const void *job;
    int part, parts;
    int64_t nanoseconds;
} assignment;

static void run_assignment(void *argument)
{
    assignment *const mine = argument;
    const int64_t start = nanoseconds_now();
    mine->run(mine->job, mine->part, mine->parts);
    mine->nanoseconds = nanoseconds_now() - start;
}

static bool can_borrow_pool(const pk_context *ctx)
{
    return (pk_can_call_blas(ctx) || ctx->pool == PK_BORROWED_POOL) && blas_lends_pool() && !pk_openmp_is_busy();
}

static void run_side_by_side(bool borrows, int threads, assignment *assignments, int count)
{
    if (borrows) {
        gotoblas_pthread(count, run_assignment, assignments, sizeof *assignments);
        return;
    }
    (void)threads; /* without OpenMP */
    PK_OPENMP(parallel for num_threads(threads) schedule(static))
    for (int i = 0; i < count; i++)
        run_assignment(&assignments[i]);
}

pk_contention *pk_contention_seen(void)
{
    static pk_contention seen;
    return &seen;
}

void pk_run_team(const pk_context *ctx, bool has_blas, pk_kind_of_parts kind, int threads, pk_part_function *run,
                 const void *job)
{
    const bool borrows = has_blas && can_borrow_pool(ctx);
    const int parts = borrows ? (int)pk_min(threads, openblas_get_num_threads()) : threads;
    assignment assignments[parts];
    for (int part = 0; part < parts; part++)
        assignments[part] = (assignment){.run = run, .job = job, .part = part, .parts = parts};

    /* While a stall is likely, each part shows whether the rest is short. */
    int done = 0;
    int64_t start = nanoseconds_now();
    for (int64_t stall = kind == PK_SHORT_PARTS ? pk_expected_stall(pk_contention_seen(), start) : 0;
         stall > 0 && done < parts; done++) {
        run_assignment(&assignments[done]);
        start += assignments[done].nanoseconds;
        stall = assignments[done].nanoseconds * (parts - done - 2) > stall ? 0 : stall;
    }
    if (done == parts)
        return;
    if (!has_blas || ctx->pool == PK_OPENMP_POOL)
        pk_note_team(threads);
    run_side_by_side(borrows, (int)pk_max(threads, pk_most_threads(ctx)), assignments + done, parts - done);
    if (kind == PK_DEPENDENT_PARTS)
        return;
    int64_t alone = 0;
    for (int part = done; part < parts; part++)
        alone += assignments[part].nanoseconds;
    const int64_t end = nanoseconds_now();
    pk_note_team_time(pk_contention_seen(), end, end - start, alone);
    if (has_blas && (ctx->pool == PK_OPENMP_POOL || ctx->pool == PK_BORROWED_POOL) &&
        pk_has_stalled(end - start, alone))
        pk_change_pools(pk_contention_seen(), end, !borrows);
}
