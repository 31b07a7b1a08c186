/* Incomplete LU without fill; for the host and the device. The type is not narrow. */
#ifndef PK_Z_ILU0_H
#define PK_Z_ILU0_H

#include "sparse/reorder/zreorder.h"

/** Factors a canonical matrix in place, with 32-bit indices from 0. The schedule is that of its lower triangle. A pivot
 *  that fails is noted, and the diagonal's own entry takes its place. */
typedef struct {
    pk_sparse a;
    pk_schedule schedule;
    pk_z_scalar_t boost; /* a factor on the diagonal */
    double least_pivot;  /* over the diagonal's entry, that fails */
    bool is_definite;    /* a pivot also fails unless it has the sign of that entry */
    int64_t *diagonals;  /* each row's entry there */
    int64_t *first_failure;
} pk_zilu0_problem;

PK_KERNEL(pk_zfind_diagonals, pk_zilu0_problem); /* it notes a row that has none */
PK_KERNEL(pk_zilu0, pk_zilu0_problem);

PK_INLINE bool pk_z_is_usable_pivot(const pk_zilu0_problem *p, pk_z_scalar_t pivot, pk_z_scalar_t given)
{
    if (p->least_pivot == 0)
        return !pk_z_is_zero(pivot);
    const pk_z_size least = (pk_z_size)p->least_pivot * pk_z_magnitude(given);
    if (p->is_definite)
        return pk_z_magnitude(pk_z_add(pivot, given)) > pk_z_magnitude(pk_z_sub(pivot, given)) + least;
    return pk_z_magnitude(pivot) > least;
}

PK_INLINE pk_z_scalar_t pk_z_spare_pivot(pk_z_scalar_t given) { return pk_z_is_zero(given) ? pk_z_one() : given; }

/** Takes a multiple of the entries `above` from those of `mine` that have their columns, in steps through the shorter
 *  list. The row's values start at `row`, which is entry `first`. */
PK_INLINE void pk_z_eliminate_by_search(const pk_sparse *a, pk_z_scalar_t multiplier, pk_span above, pk_span mine,
                                        pk_z_t *row, int64_t first, pk_span lane_of_lanes)
{
    const bool goes_by_mine = mine.end - mine.begin < above.end - above.begin;
    const pk_span shorter = goes_by_mine ? mine : above;
    for (int64_t entry = shorter.begin + lane_of_lanes.begin; entry < shorter.end; entry += lane_of_lanes.end) {
        const pk_z_t early = pk_z_values(a)[goes_by_mine ? above.begin : entry];
        const int64_t other = pk_find_entry(a, goes_by_mine ? above : mine, pk_position(a, entry));
        if (other >= 0) {
            pk_z_t *const target = row + (goes_by_mine ? entry : other) - first;
            *target = pk_z_multiply_add(*target, pk_z_neg(multiplier), goes_by_mine ? pk_z_values(a)[other] : early);
        }
    }
}

PK_BEGIN_C

/** Gives the first row whose pivot failed, or -1. A row without a diagonal entry is PK_SINGULAR. Waits. */
pk_status pk_z_ilu0(pk_context *ctx, pk_zilu0_problem p, int64_t *failed_row);

/** Factors a valid matrix into the workspace, where the factors take its place. A zero pivot is PK_SINGULAR. */
pk_status pk_z_push_ilu0(pk_context *ctx, pk_sparse *a);

PK_END_C

#endif
