/* Level scheduling of triangular solves and incomplete factorisations; for the host and the device. A row's level is
 * one more than the highest among the rows that it depends on, so those of one level can be worked on at once. */
#ifndef PK_SRC_SPARSE_LEVELS_H
#define PK_SRC_SPARSE_LEVELS_H

#include "sparse/holdings.h"

PK_BEGIN_C

/** Row i depends on each earlier row j for which a canonical square matrix has the entry (i, j). */
typedef struct {
    const pk_sparse *a;
    bool with_transpose; /* or the entry (j, i) */
    bool backward;       /* the last row is the earliest */
    bool colours;        /* a row takes the least label that none of those rows has, rather than its level */
    /* On the CPU, for levels: a short chain of neighbouring rows, each of which depends on the one before, takes one
     * level together, and so stays together in memory. This says of each row whether it has the chain of the row above.
     * The labels then rise with the rows even if the sweep is backward. It may be NULL. */
    bool *chained;
} pk_dependencies;

/** The last colour is for all the rows that find no other, which may then depend on each other. */
enum { PK_MOST_COLOURS = 64 };

/* What a row knows of the rows that it depends on is one word: the greatest of their notes, or for colours their union.
 */

PK_INLINE uint64_t pk_note_of_label(bool colours, int32_t label)
{
    return colours ? (uint64_t)1 << label : (uint64_t)label + 1;
}

PK_INLINE uint64_t pk_join_notes(bool colours, uint64_t a, uint64_t b) { return colours ? a | b : a > b ? a : b; }

PK_INLINE int32_t pk_label_after(bool colours, uint64_t notes)
{
    int32_t colour = 0;
    while (colours && colour < PK_MOST_COLOURS - 1 && notes >> colour & 1)
        colour++;
    return colours ? colour : (int32_t)notes;
}

/** The rows by their labels, and otherwise in their own order. The arrays are in the back end's memory. */
typedef struct {
    int64_t rows, levels;
    int32_t *order;    /* the row at each position; NULL if they are the same */
    int32_t *level_of; /* each position; NULL if one thread of the CPU is to take the rows as they come */
    int32_t *starts;   /* of each level, and then the end */
    bool *chained;     /* each position: one thread must take it and the one before; may be NULL */
} pk_schedule;

PK_INLINE int64_t pk_row_at(const pk_schedule *s, int64_t position) { return s->order ? s->order[position] : position; }

/** A sweep goes through the positions in steps from 0, forward or backward. This maps each to the other. */
PK_INLINE int64_t pk_mirror(const pk_schedule *s, bool backward, int64_t step)
{
    return backward ? s->rows - 1 - step : step;
}

/** On the CPU, the schedule has no arrays unless threads would gain from it with so many entries, or it is of colours;
 * and its levels are of chains. Waits. */
pk_status pk_build_schedule(pk_context *ctx, const pk_dependencies *d, int64_t entries, pk_holdings *holdings,
                            pk_schedule *out);

/* levels_cpu.c */

pk_status pk_label_rows_cpu(pk_context *ctx, const pk_dependencies *d, int32_t *labels, int64_t *count);

/** A sweep's work on some of its steps, which it must take in order. `part` numbers the thread. */
typedef void pk_sweep_function(const void *job, pk_span steps, int part);

/** How many threads a sweep takes, which one alone would do in so many nanoseconds. */
int pk_threads_for_sweep(const pk_context *ctx, int64_t levels, double nanoseconds);

void pk_sweep(const pk_context *ctx, const pk_schedule *schedule, bool backward, int threads, double nanoseconds,
              pk_sweep_function *run, const void *job);

PK_END_C

#endif
