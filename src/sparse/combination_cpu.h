/* What the CPU's passes over a sparse product share. Each thread has an array with a place for each column. */
#ifndef PK_SRC_SPARSE_COMBINATION_CPU_H
#define PK_SRC_SPARSE_COMBINATION_CPU_H

#include "runtime/context.h"
#include "sparse/combination.h"

/** B's columns as 32-bit numbers from `base`. If B has far more columns than entries, those in use are numbered anew.
 */
typedef struct {
    const int32_t *of_entries;
    int base;
    int64_t count;
    const int64_t *originals; /* in order; NULL if they keep their numbers */
} pk_columns;

/** A bound on their count; 0 for a sum, which needs none. */
int64_t pk_most_numbers(const pk_combination *c);

/** It pushes at most its need onto the workspace. */
pk_need pk_numbering_need(const pk_combination *c);
pk_status pk_number_columns(pk_context *ctx, const pk_combination *c, pk_columns *out);

/** The number, from 0, of a column; -1 if B has no entry there. */
PK_INLINE int64_t pk_number_of_column(const pk_columns *columns, int64_t column)
{
    if (!columns->originals)
        return column;
    const int64_t number = pk_count_below((pk_integers){(void *)columns->originals, true}, columns->count, column);
    return number < columns->count && columns->originals[number] == column ? number : -1;
}

/** The threads for a pass, which take so many rows at a time. */
typedef struct {
    int threads;
    int64_t band;
} pk_sharing;

pk_sharing pk_share_combination(const pk_context *ctx, const pk_combination *c, int64_t columns);

#endif
