/* What the CPU's passes over a sparse product share. Each thread has an array with a place for each column. */
#ifndef PK_SRC_SPARSE_SPGEMM_CPU_H
#define PK_SRC_SPARSE_SPGEMM_CPU_H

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

/** A bound on their count. */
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

/** The fault of the first row that has a term without an entry in the output. */
pk_fault pk_find_missing_entry(const pk_combination *c);

/** The usual case, for which a pass has a faster form: plain indices, and columns that keep their numbers. */
PK_INLINE bool pk_is_plain(const pk_combination *c, const pk_columns *columns)
{
    return pk_has_plain_indices(c) && !columns->originals;
}

/** Tells the compiler so. */
PK_INLINE void pk_assume_plain(pk_combination *c, pk_columns *columns)
{
    pk_assume_plain_indices(c);
    columns->base = 0;
    columns->originals = NULL;
}

/** The threads for a pass, which take so many rows at a time. */
typedef struct {
    int threads;
    int64_t band;
} pk_sharing;

pk_sharing pk_share_product(const pk_context *ctx, const pk_combination *c, int64_t columns);

#endif
