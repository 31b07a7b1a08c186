/* Levels on the host. In a sweep, threads take runs of rows in order, and start one when all earlier levels are
 * finished. So a thread that the system does not run holds up no other, unless it has a run in hand. */
#include "cpu/isa.h"
#include "cpu/thread_pools.h"
#include "sparse/levels.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Measured on two Zen 5 cores. */
enum { LEAST_RUN_NANOSECONDS = 1500, SPINS = 4096, LONGEST_CHAIN = 128 };

static bool has_entry(const pk_sparse *a, int64_t row, int64_t col)
{
    return pk_find_entry(a, pk_trusted_span(a, row), col) >= 0;
}

/* The rows that are labelled together from this step on. */
static pk_span chain_at(const pk_dependencies *d, int64_t step)
{
    const int64_t first = d->backward ? d->a->lines - 1 - step : step;
    const int64_t direction = d->backward ? -1 : 1;
    int64_t last = first;
    for (int64_t next = 1; d->chained && next < pk_min(LONGEST_CHAIN, d->a->lines - step); next++, last += direction)
        if (!has_entry(d->a, last + direction, last) && !(d->with_transpose && has_entry(d->a, last, last + direction)))
            break;
    return (pk_span){pk_min(first, last), pk_max(first, last) + 1};
}

PK_INLINE int32_t label_chain(const pk_dependencies *d, bool colours, pk_span rows, uint64_t *notes,
                              const int32_t *labels)
{
    const pk_span entries = {pk_offset(d->a, rows.begin), pk_offset(d->a, rows.end)};
    uint64_t ours = 0;
    for (int64_t row = rows.begin; row < rows.end; row++)
        ours = pk_join_notes(colours, ours, notes[row]);
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const int64_t other = pk_position(d->a, entry);
        if (d->backward ? other >= rows.end : other < rows.begin)
            ours = pk_join_notes(colours, ours, pk_note_of_label(colours, labels[other]));
    }
    const int32_t label = pk_label_after(colours, ours);
    for (int64_t entry = entries.begin; d->with_transpose && entry < entries.end; entry++) {
        uint64_t *const theirs = notes + pk_position(d->a, entry); /* an earlier row's are not read again */
        *theirs = pk_join_notes(colours, *theirs, pk_note_of_label(colours, label));
    }
    return label;
}

pk_status pk_label_rows_cpu(pk_context *ctx, const pk_dependencies *d, int32_t *labels, int64_t *count)
{
    uint64_t *const notes = calloc(d->a->lines, sizeof *notes);
    PK_REQUIRE(notes, PK_OUT_OF_MEMORY, "no host memory for the levels of %" PRId64 " rows", d->a->lines);
    *count = 0;
    for (int64_t step = 0; step < d->a->lines;) {
        const pk_span rows = chain_at(d, step);
        const int32_t label =
            d->colours ? label_chain(d, true, rows, notes, labels) : label_chain(d, false, rows, notes, labels);
        for (int64_t row = rows.begin; row < rows.end; row++, step++) {
            labels[row] = label;
            if (d->chained)
                d->chained[row] = row > rows.begin;
        }
        *count = pk_max(*count, label + 1);
    }
    for (int64_t row = 0; d->chained && d->backward && row < d->a->lines; row++)
        labels[row] = (int32_t)*count - 1 - labels[row];
    free(notes);
    return PK_SUCCESS;
}

int pk_threads_for_sweep(const pk_context *ctx, int64_t levels, double nanoseconds)
{
    return levels > 0 && nanoseconds >= 2.0 * LEAST_RUN_NANOSECONDS * (double)levels
               ? pk_threads_for_time(ctx, nanoseconds)
               : 1;
}

typedef struct {
    _Alignas(PK_CACHE_LINE) _Atomic int64_t taken;
    _Alignas(PK_CACHE_LINE) _Atomic int64_t finished;
} counters;

typedef struct {
    pk_schedule schedule;
    bool backward;
    int64_t least_run;
    counters *steps;
    pk_sweep_function *run;
    const void *job;
} sweep;

/* The steps of this step's level. */
static pk_span level_at(const sweep *w, int64_t step)
{
    const pk_schedule *const s = &w->schedule;
    const int32_t *const start = s->starts + s->level_of[pk_mirror(s, w->backward, step)];
    return w->backward ? (pk_span){s->rows - start[1], s->rows - start[0]} : (pk_span){start[0], start[1]};
}

/* A run is a share of a wide level, or all the narrow levels up to the next wide one. */
static int64_t end_of_run(const sweep *w, int64_t begin, int parts)
{
    pk_span level = level_at(w, begin);
    const int64_t shares = pk_min(parts, (level.end - level.begin) / w->least_run);
    if (shares > 1) {
        int64_t end = pk_min(begin + pk_divide_up(level.end - level.begin, shares), level.end);
        while (end < level.end && w->schedule.chained &&
               w->schedule.chained[w->backward ? w->schedule.rows - end : end])
            end++;
        return end;
    }
    while (level.end < w->schedule.rows) {
        const pk_span next = level_at(w, level.end);
        if (next.end - next.begin >= 2 * w->least_run)
            break;
        level = next;
    }
    return level.end;
}

static void take_runs(const void *job, int part, int parts)
{
    const sweep *const w = job;
    for (int64_t begin = 0; begin < w->schedule.rows;) {
        const int64_t end = end_of_run(w, begin, parts);
        if (!atomic_compare_exchange_strong(&w->steps->taken, &begin, end))
            continue;
        const int64_t earlier = level_at(w, begin).begin;
        for (int64_t spins = 0; atomic_load(&w->steps->finished) < earlier; spins++)
            if (spins > SPINS)
                sched_yield();
        w->run(w->job, (pk_span){begin, end}, part);
        atomic_fetch_add(&w->steps->finished, end - begin);
        begin = end;
    }
}

void pk_sweep(const pk_context *ctx, const pk_schedule *schedule, bool backward, int threads, double nanoseconds,
              pk_sweep_function *run, const void *job)
{
    if (threads == 1 || !schedule->level_of) {
        run(job, (pk_span){0, schedule->rows}, 0);
        return;
    }
    const sweep w = {.schedule = *schedule,
                     .backward = backward,
                     .least_run = 1 + (int64_t)(LEAST_RUN_NANOSECONDS * (double)schedule->rows / nanoseconds),
                     .steps = &(counters){0},
                     .run = run,
                     .job = job};
    pk_run_team(ctx, false, PK_DEPENDENT_PARTS, threads, take_runs, &w);
}
