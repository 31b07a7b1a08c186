/* Cholesky's method on the small matrices of a batch, for every back end. It goes by panels of a few columns. */
#ifndef PK_Z_POTRF_INTERLEAVED_H
#define PK_Z_POTRF_INTERLEAVED_H

#include "microkernels/zinterleaved_trsm.h"

PK_INLINE pk_z_scratch_matrix pk_z_row_of(pk_z_scratch_matrix x, pk_z_step i)
{
    return pk_z_scratch_view(pk_z_at(x, i, 0), x.col_stride, 0);
}

/** Subtracts L L^H from the panel of A's lower triangle that starts at column `first`. L has `depth` columns. */
PK_INLINE void pk_z_update_panel(pk_z_scratch_matrix a, pk_z_step order, pk_z_step first, pk_z_scratch_matrix l,
                                 pk_z_step depth, pk_z_team team)
{
    for (pk_z_step i = first + team.rank; i < order; i += team.size) {
        pk_z_interleaved sums[PK_Z_SUMS];
        pk_z_load_sums(sums, pk_z_row_of(a, i), first, i);
        pk_z_join_rows(sums, PK_Z_SUBTRACTED_CONJUGATE, l, pk_z_row_of(l, i), first, order - 1, depth);
        pk_z_store_sums(sums, pk_z_row_of(a, i), first, i);
    }
}

PK_INLINE void pk_z_update_lower(pk_z_scratch_matrix a, pk_z_step order, pk_z_scratch_matrix l, pk_z_step depth,
                                 pk_z_team team)
{
    for (pk_z_step first = 0; first < order; first += PK_Z_SUMS)
        pk_z_update_panel(a, order, first, l, depth, team);
}

typedef struct {
    pk_z_interleaved rows[PK_Z_SUMS][PK_Z_SUMS];
    pk_z_interleaved inverses[PK_Z_SUMS]; /* of its diagonal: roots, which are never tiny */
} pk_z_corner;

/** Solves for the first `count` elements of a row of a panel. */
PK_INLINE void pk_z_finish_row(pk_z_interleaved *row, const pk_z_corner *corner, int count)
{
    PK_UNROLL
    for (int c = 0; c < PK_Z_SUMS; c++) {
        PK_UNROLL
        for (int l = 0; l < PK_Z_SUMS; l++)
            if (l < c && c < count)
                pk_z_join(&row[c], PK_Z_SUBTRACTED_CONJUGATE, &corner->rows[c][l], &row[l]);
        if (c < count)
            pk_z_multiply_by(&row[c], &corner->inverses[c]);
    }
}

/** Rows past the matrix repeat its last, and their results are dropped. */
PK_INLINE void pk_z_factor_corner(pk_z_corner *corner, pk_z_scratch_matrix a, pk_z_step first, pk_z_step last)
{
    PK_UNROLL
    for (int r = 0; r < PK_Z_SUMS; r++) {
        const pk_z_step i = pk_z_up_to(first + r, last);
        pk_z_interleaved *const row = corner->rows[r];
        pk_z_load_sums(row, pk_z_row_of(a, i), first, i);
        pk_z_assign(&corner->inverses[r], &row[r]);
        if (first + r <= last) {
            pk_z_finish_row(row, corner, r);
            PK_UNROLL
            for (int l = 0; l < r; l++)
                pk_z_join(&row[r], PK_Z_SUBTRACTED_CONJUGATE, &row[l], &row[l]);
            pk_z_take_root(&row[r]);
            pk_z_invert(&corner->inverses[r], &row[r]);
        }
    }
}

/** One panel of A = L L^H, once those to its left are done. Each thread factors its corner for itself, which costs no
 *  more than waiting. A team updates all rows with the corner's; a lone thread does the others as it finishes them. */
PK_INLINE void pk_z_factor_panel(pk_z_scratch_matrix a, pk_z_step order, pk_z_step first, pk_z_team team)
{
    if (first > 0)
        pk_z_update_panel(a, PK_Z_WORKS_ALONE ? pk_z_up_to(first + PK_Z_SUMS, order) : order, first, a, first, team);
    pk_z_barrier();
    pk_z_corner corner;
    if (first + team.rank < order)
        pk_z_factor_corner(&corner, a, first, order - 1);
    for (pk_z_step i = first + PK_Z_SUMS + team.rank; i < order; i += team.size) {
        pk_z_interleaved row[PK_Z_SUMS];
        pk_z_load_sums(row, pk_z_row_of(a, i), first, first + PK_Z_SUMS);
        if (PK_Z_WORKS_ALONE)
            pk_z_join_rows(row, PK_Z_SUBTRACTED_CONJUGATE, a, pk_z_row_of(a, i), first, first + PK_Z_SUMS, first);
        pk_z_finish_row(row, &corner, PK_Z_SUMS);
        pk_z_store_sums(row, pk_z_row_of(a, i), first, first + PK_Z_SUMS);
    }
    pk_z_barrier();
    /* No later panel reads the corner's rows, so nobody need wait for these. */
    PK_UNROLL
    for (int r = 0; r < PK_Z_SUMS; r++)
        if (team.rank == 0 && first + r < order)
            pk_z_store_sums(corner.rows[r], pk_z_row_of(a, first + r), first, first + r);
}

/** For each lane, the first column, from 1, whose root was of no positive number; or 0. */
PK_INLINE void pk_z_find_failures(pk_z_scratch_matrix l, pk_z_step order, pk_z_index *columns)
{
    PK_EACH_LANE(lane) columns[lane] = 0;
    for (pk_z_step j = order; j > 0; j--)
        PK_EACH_LANE(lane)
    columns[lane] =
        pk_z_choose(pk_z_magnitude(pk_z_get(pk_z_at(l, j - 1, j - 1), lane)) > 0, columns[lane], (pk_z_index)j);
}

#endif
