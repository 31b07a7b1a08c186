/* When short jobs go without a team, judged on made-up times. */
#include "cpu/contention.h"
#include "cpu/thread_pools.h"
#include "harness/case.h"

#include <pthread.h>

static void test_contention(test_case *t)
{
    const int64_t job = 20000;
    const int64_t slice = 4000000;
    pk_contention seen = {0};
    pk_note_team_time(&seen, 0, 200000, job);          /* a sleeping thread was woken */
    pk_note_team_time(&seen, 0, 9 * slice, 5 * slice); /* a long job lost less than half of its time */
    EXPECT(pk_expected_stall(&seen, 1) == 0);

    pk_note_team_time(&seen, 0, job + slice, job);
    EXPECT(pk_expected_stall(&seen, slice - 1) == slice && pk_expected_stall(&seen, slice) == 0);

    /* While every team stalls, little of the time goes to them. */
    int64_t now = slice;
    int64_t stalled = 0;
    while (now < 1000 * slice) {
        const bool has_team = pk_expected_stall(&seen, now) < job;
        now += job + has_team * slice;
        stalled += has_team * slice;
        if (has_team)
            pk_note_team_time(&seen, now, job + slice, job);
    }
    EXPECT(stalled > 0 && 40 * stalled < now);

    /* Once the cores are free again, a single stall costs no more than it did at first. */
    now += PK_LONGEST_ALONE;
    EXPECT(pk_expected_stall(&seen, now) == 0);
    for (int team = 0; team < PK_CLEAN_TEAMS; team++)
        pk_note_team_time(&seen, now, job / 2, job);
    pk_note_team_time(&seen, now, job + slice, job);
    EXPECT(pk_expected_stall(&seen, now + slice) == 0);
}

RUNTIME_TEST("teams on busy cores", test_contention)

static void test_change_of_pools(test_case *t)
{
    pk_contention seen = {0};
    pk_change_pools(&seen, 0, true); /* a sparse routine has kept it on OpenMP */
    EXPECT(!seen.batches_use_openmp);
    pk_change_pools(&seen, 0, false);
    EXPECT(seen.batches_use_openmp);
    pk_change_pools(&seen, PK_SETTLING - 1, true);
    EXPECT(seen.batches_use_openmp);
    pk_change_pools(&seen, PK_SETTLING, true);
    EXPECT(!seen.batches_use_openmp);
}

RUNTIME_TEST("batches that stall", test_change_of_pools)

enum { PARTS = 4 };

typedef struct {
    pthread_t caller;
    int runs[PARTS];
    bool on_caller[PARTS];
} visits;

static void visit(const void *job, int part, int parts)
{
    visits *const seen = (visits *)job;
    for (const double end = seconds_now() + 1e-5; seconds_now() < end;) /* longer than any clock's tick */
        continue;
    seen->runs[part] += parts == PARTS;
    seen->on_caller[part] = pthread_equal(pthread_self(), seen->caller);
}

/* A job that is shorter than the stall stays with the caller. A longer one gives the team all but its first part. */
static void test_parts_alone(test_case *t)
{
    pk_contention *const seen = pk_contention_seen();
    for (int is_short = 0; is_short < 2; is_short++) {
        seen->alone_until = INT64_MAX;
        seen->stall = is_short ? INT64_MAX : 1;
        visits job = {.caller = pthread_self()};
        pk_run_parts(t->ctx, false, PARTS, visit, &job);
        for (int part = 0; part < PARTS; part++)
            EXPECT(job.runs[part] == 1 && (job.on_caller[part] || (!is_short && part > 0)));
#ifdef _OPENMP
        EXPECT(is_short || omp_get_dynamic() || omp_get_thread_limit() < PARTS || !job.on_caller[PARTS - 1]);
#endif
    }
    seen->alone_until = 0;
}

RUNTIME_TEST("short jobs without a team", test_parts_alone)
