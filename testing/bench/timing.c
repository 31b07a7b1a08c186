#include "bench/timing.h"

#include "bench/twin.h"
#include "harness/device.h"
#include "harness/random.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_ROUNDS = 7, LEAST_SLOW_ROUNDS = 3, MOST_ROUNDS = 201, MOST_CALLS = 4096 };
static const double SAMPLE_SECONDS = 1e-3; /* short calls are timed back to back, to outlast the clock's own cost */
static const double SLOW_SECONDS = 0.1;    /* a call so long varies little */

/* Arrays far larger than any cache, kept from one case to the next. */
static struct {
    char *from, *to;
    size_t bytes;
} copying;

static bool run_copy(test_case *t)
{
    if (t->backend != PK_BACKEND_CPU)
        return tools_of(t->backend)->copy(copying.to, copying.from, copying.bytes);
    const int threads = threads_of(t);
    const size_t share = copying.bytes / threads;
    PARALLEL_PRAGMA(omp parallel for num_threads(threads))
    for (int i = 0; i < threads; i++)
        memcpy(copying.to + i * share, copying.from + i * share, share);
    return true;
}

static void add_copy(test_case *t)
{
    enum { PATTERN_WORDS = 1 << 20, LEAST_BYTES = 1 << 16 };
    if (t->bytes < LEAST_BYTES) /* so small a case is not bound by memory, and the copy takes seconds to set up */
        return;
    if (!copying.bytes) {
        const size_t bytes = (size_t)1 << (t->backend == PK_BACKEND_CPU ? 29 : 30);
        if (pk_malloc(t->ctx, (void **)&copying.from, bytes) || pk_malloc(t->ctx, (void **)&copying.to, bytes)) {
            end_timing(t->ctx);
            return;
        }
        uint64_t *const pattern = allocate(PATTERN_WORDS, sizeof *pattern);
        for (int i = 0; i < PATTERN_WORDS; i++)
            pattern[i] = random_bits(1, i);
        for (size_t at = 0; at < bytes; at += PATTERN_WORDS * sizeof *pattern)
            EXPECT_OK(pk_upload(t->ctx, copying.from + at, pattern, PATTERN_WORDS * sizeof *pattern));
        free(pattern);
        copying.bytes = bytes;
    }
    add_competitor(t,
                   (competitor){.name = "copy", .role = CEILING, .run = run_copy, .work = 2 * (double)copying.bytes});
}

void end_timing(pk_context *ctx)
{
    pk_free(ctx, copying.from);
    pk_free(ctx, copying.to);
    copying.from = copying.to = NULL;
    copying.bytes = 0;
}

/* gemm's first competitor is the vendor's gemm. Polykern's stands in for it if the vendor lacks the type. */
static bool run_gemm(void *job)
{
    test_case *const gemm = job;
    return run_competitor(gemm, gemm->competitors) || gemm->tester->run(gemm) == PK_SUCCESS;
}

static void end_gemm(void *job)
{
    case_end(job);
    free(job);
}

/* The ceiling of a routine that is bound by arithmetic is a gemm of the same sizes. */
static void add_gemm_ceiling(test_case *t)
{
    enum { LARGEST = 4096 }; /* gemm gets no faster beyond it */
    settings s = {0};
    s.of[OPT_M] = (setting){true, pk_min(t->call.m, LARGEST), NULL};
    s.of[OPT_N] = (setting){true, pk_min(t->call.n, LARGEST), NULL};
    s.of[OPT_K] = (setting){true, pk_min(t->call.k, LARGEST), NULL};
    s.of[OPT_THREADS] = t->given.of[OPT_THREADS];
    s.of[OPT_VENDOR] = t->given.of[OPT_VENDOR];
    s.of[OPT_DETERMINISTIC] = t->given.of[OPT_DETERMINISTIC];
    test_case *const gemm = allocate(1, sizeof *gemm);
    *gemm = case_begin(t->ctx, t->type, find_routine(t->type, "gemm")->tester, &s, true);
    case_prepare(gemm);
    if (!case_is_alive(gemm)) {
        end_gemm(gemm);
        return;
    }
    gemm->tester->add_peers(gemm);
    add_competitor(t, (competitor){.name = "gemm",
                                   .role = CEILING,
                                   .work = gemm->flops,
                                   .job = gemm,
                                   .run_job = run_gemm,
                                   .end_job = end_gemm});
}

static bool run_ours(test_case *t) { return t->tester->run(t) == PK_SUCCESS; }

typedef struct {
    competitor who;
    int calls; /* in a sample; 0 if it cannot run */
    double samples[MOST_ROUNDS], median;
} timed_competitor;

/* The seconds of one call; negative on failure. */
static double take_sample(test_case *ours, const timed_competitor *e)
{
    test_case *const t = e->who.is_of_twin ? ours->twin : ours;
    if (e->who.time_job)
        return e->who.time_job(e->who.job, e->calls) / e->calls;
    if (t->calls_per_restore && (t->calls_made += e->calls) > t->calls_per_restore) {
        case_restore(t);
        t->calls_made = e->calls;
    }
    const device_tools *const gpu = t->tester->waits && !e->who.work ? NULL : tools_of(t->backend);
    bool ran = true;
    if (gpu)
        gpu->start_timer();
    const double start = seconds_now();
    for (int call = 0; call < e->calls; call++)
        ran &= run_competitor(t, &e->who);
    if (!gpu) /* a peer need not wait where we do */
        ran &= pk_sync(t->ctx) == PK_SUCCESS;
    const double seconds = gpu ? gpu->stop_timer() : seconds_now() - start;
    return ran ? seconds / e->calls : -1;
}

/* Returns the seconds of one call. */
static double warm_up(test_case *t, timed_competitor *e)
{
    e->calls = 1;
    const double seconds = take_sample(t, e) < 0 ? -1 : take_sample(t, e);
    const int most = t->calls_per_restore ? (int)pk_max(1, t->calls_per_restore / 4) : MOST_CALLS;
    e->calls = seconds < 0 ? 0 : (int)pk_clamp((int64_t)(SAMPLE_SECONDS / (seconds + 1e-9)), 1, most);
    return seconds;
}

/* A slow peer that loses by far to another is left out. Returns the longest call of the rest. */
static double warm_all(test_case *t, timed_competitor *competitors, int count)
{
    enum { FAR = 3 };
    double seconds[MOST_COMPETITORS + 1];
    double best = INFINITY;
    double longest = 0;
    for (int i = 0; i < count; i++) {
        seconds[i] = warm_up(t, &competitors[i]);
        best = i > 0 && competitors[i].who.role == PEER && seconds[i] > 0 ? fmin(best, seconds[i]) : best;
    }
    for (int i = 0; i < count; i++) {
        if (i > 0 && competitors[i].who.role == PEER && seconds[i] > fmax(FAR * best, SLOW_SECONDS / 10))
            competitors[i].calls = 0;
        else
            longest = fmax(longest, seconds[i]);
    }
    return longest;
}

static int compare_doubles(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static double median(test_case *t, timed_competitor *e, int rounds)
{
    if (e->calls == 0)
        return 0;
    qsort(e->samples, rounds, sizeof *e->samples, compare_doubles);
    if (e->samples[0] < 0)
        case_fail(t, "%s failed while it was timed", e->who.name);
    return e->samples[rounds / 2] / (e->who.share > 0 ? e->who.share : 1);
}

/* The competitors take turns for at least this many seconds. */
static void time_in_turns(test_case *t, timed_competitor *competitors, int count, double seconds)
{
    if (count == 0)
        return;
    const int least_rounds = warm_all(t, competitors, count) > SLOW_SECONDS ? LEAST_SLOW_ROUNDS : LEAST_ROUNDS;
    /* Competitors of similar speed make the same number of calls, so that the cost of starting a sample is equal. */
    for (timed_competitor *e = competitors + 1; e < competitors + count; e++)
        if (2 * e->calls > competitors[0].calls && e->calls < 2 * competitors[0].calls)
            e->calls = competitors[0].calls;

    /* The order changes with each round, so that nobody always inherits the same caches and clocks. */
    const double deadline = seconds_now() + seconds;
    int rounds = 0;
    for (; rounds < MOST_ROUNDS && (rounds < least_rounds || seconds_now() < deadline); rounds++) {
        const int first = (int)random_below(1, rounds, count);
        for (int i = 0; i < count; i++) {
            timed_competitor *const e = &competitors[(first + (rounds % 2 ? i : count - i)) % count];
            if (e->calls > 0)
                e->samples[rounds] = take_sample(t, e);
        }
    }
    for (int i = 0; i < count; i++)
        competitors[i].median = median(t, &competitors[i], rounds);
}

/* The first `together` competitors take turns with the routine, and the rest among themselves afterwards. */
static timings time_competitors(test_case *t, int together, bool only_peers, double seconds)
{
    timed_competitor all[MOST_COMPETITORS + 1] = {{.who = {.name = "Polykern", .run = run_ours}}};
    for (int i = 0; i < t->competitor_count; i++)
        if (!only_peers || t->competitors[i].role == PEER)
            all[i + 1].who = t->competitors[i];
    time_in_turns(t, all, together + 1, seconds);
    EXPECT(all[0].calls > 0);
    time_in_turns(t, all + together + 1, t->competitor_count - together, 0);

    timings result = {.seconds = all[0].median, .peer = ""};
    for (int i = 0; i < t->competitor_count; i++) {
        const double theirs = result.others[i] = all[i + 1].median;
        if (theirs > 0 && t->competitors[i].role == PEER && (!*result.peer || theirs < result.peer_seconds)) {
            result.peer = t->competitors[i].name;
            result.peer_seconds = theirs;
        }
    }
    return result;
}

timings time_beside_peers(test_case *t, double seconds)
{
    return time_competitors(t, t->competitor_count, true, seconds);
}

timings time_case(test_case *t, const char *routine)
{
    add_peers_in_any_layout(t, routine);
    if (t->flops > 0 && t->competitors[0].work == 0) /* gemm's own peer is its ceiling too */
        add_gemm_ceiling(t);
    /* The copy comes last. It empties the caches, and leaves OpenMP's threads spinning beside those of a BLAS. */
    const int before_copy = t->competitor_count;
    if (t->flops == 0)
        add_copy(t);
    return case_is_alive(t) ? time_competitors(t, before_copy, false, t->backend == PK_BACKEND_CPU ? 1 : 0.1)
                            : (timings){0};
}
