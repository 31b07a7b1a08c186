/* Substitution and Cholesky's method on cells, for every back end. Both keep a few sums in registers, and go along the
 * rows of a triangle to finish them. */
#ifndef PK_Z_SMALL_H
#define PK_Z_SMALL_H

#include "batched/zcells.h"

enum { PK_Z_SUMS = PK_Z_IS_BUILTIN ? 4 : 2 };

PK_INLINE pk_z_step pk_z_up_to(pk_z_step i, pk_z_step last) { return i < last ? i : last; }

/** The vector x has its elements in column 0. Sum r starts as x(first + r), or as x(last) if that comes before. */
PK_INLINE void pk_z_load_sums(pk_z_cell *sums, pk_z_grid x, pk_z_step first, pk_z_step last)
{
    PK_UNROLL
    for (int r = 0; r < PK_Z_SUMS; r++)
        pk_z_assign(&sums[r], pk_z_at(x, pk_z_up_to(first + r, last), 0));
}

PK_INLINE void pk_z_store_sums(const pk_z_cell *sums, pk_z_grid x, pk_z_step first, pk_z_step last)
{
    PK_UNROLL
    for (int r = 0; r < PK_Z_SUMS; r++)
        if (first + r <= last)
            pk_z_assign(pk_z_at(x, first + r, 0), &sums[r]);
}

PK_INLINE void pk_z_join_terms(pk_z_cell *sums, pk_z_term how, pk_z_grid t, pk_z_grid x, pk_z_step last,
                               pk_z_step depth)
{
    PK_UNROLL_A_LITTLE
    for (pk_z_step l = 0; l < depth; l++) {
        PK_UNROLL
        for (int r = 0; r < PK_Z_SUMS; r++)
            pk_z_join(&sums[r], how, pk_z_at(t, pk_z_up_to(r, last), l), pk_z_at(x, l, 0));
    }
}

/** Joins to the sums the products of the same rows of T with x, as far as `depth`. */
PK_INLINE void pk_z_join_rows(pk_z_cell *sums, pk_z_term how, pk_z_grid t, pk_z_grid x, pk_z_step first, pk_z_step last,
                              pk_z_step depth)
{
    t.origin = pk_z_at(t, first, 0);
    if (PK_Z_WORKS_ALONE && PK_Z_IS_BUILTIN && last - first >= PK_Z_SUMS - 1) /* a constant spares four registers */
        pk_z_join_terms(sums, how, t, x, PK_Z_SUMS - 1, depth);
    else
        pk_z_join_terms(sums, how, t, x, last - first, depth);
}

PK_INLINE pk_z_grid pk_z_column_of(pk_z_grid x, pk_z_step j) { return pk_z_grid_of(pk_z_at(x, 0, j), x.down, 0); }

/** Some rows of x = T^-1 x, once those above are done. It divides, as the inverse of a tiny element could overflow. */
PK_INLINE void pk_z_solve_rows(pk_z_grid t, bool unit, pk_z_grid x, pk_z_step first, pk_z_step order)
{
    pk_z_cell sums[PK_Z_SUMS];
    pk_z_load_sums(sums, x, first, order - 1);
    pk_z_join_rows(sums, PK_Z_SUBTRACTED, t, x, first, order - 1, first);
    PK_UNROLL
    for (int r = 0; r < PK_Z_SUMS; r++) {
        if (first + r >= order)
            break;
        PK_UNROLL
        for (int l = 0; l < r; l++)
            pk_z_join(&sums[r], PK_Z_SUBTRACTED, pk_z_at(t, first + r, first + l), &sums[l]);
        if (!unit)
            pk_z_divide_by(&sums[r], pk_z_at(t, first + r, first + r));
        pk_z_assign(pk_z_at(x, first + r, 0), &sums[r]);
    }
}

/** Some rows of x = T x, before those above are begun. */
PK_INLINE void pk_z_multiply_rows(pk_z_grid t, bool unit, pk_z_grid x, pk_z_step first, pk_z_step order)
{
    pk_z_cell sums[PK_Z_SUMS];
    pk_z_load_sums(sums, x, first, order - 1);
    PK_UNROLL
    for (int r = PK_Z_SUMS - 1; r >= 0; r--) {
        if (first + r >= order)
            continue;
        if (!unit)
            pk_z_multiply_by(&sums[r], pk_z_at(t, first + r, first + r));
        PK_UNROLL
        for (int l = 0; l < r; l++)
            pk_z_join(&sums[r], PK_Z_ADDED, pk_z_at(t, first + r, first + l), &sums[l]);
    }
    pk_z_join_rows(sums, PK_Z_ADDED, t, x, first, order - 1, first);
    pk_z_store_sums(sums, x, first, order - 1);
}

/** With a lower triangle. The columns take turns, so that one's waiting overlaps the next one's work. */
PK_INLINE void pk_z_apply_lower(pk_z_grid t, bool unit, bool multiplies, pk_z_grid x, pk_z_step order,
                                pk_z_step columns)
{
    for (pk_z_step first = 0; !multiplies && first < order; first += PK_Z_SUMS)
        for (pk_z_step j = 0; j < columns; j++)
            pk_z_solve_rows(t, unit, pk_z_column_of(x, j), first, order);
    for (pk_z_step first = (order - 1) / PK_Z_SUMS * PK_Z_SUMS; multiplies && first >= 0; first -= PK_Z_SUMS)
        for (pk_z_step j = 0; j < columns; j++)
            pk_z_multiply_rows(t, unit, pk_z_column_of(x, j), first, order);
}

PK_INLINE void pk_z_conjugate_all(pk_z_grid x, pk_z_step order, pk_z_step columns)
{
    for (pk_z_step j = 0; j < columns; j++)
        for (pk_z_step i = 0; i < order; i++)
            pk_z_conjugate(pk_z_at(x, i, j));
}

/** All that the problem does to some columns, but for its pivots. An upper triangle is a lower one, read backwards. */
PK_INLINE void pk_z_substitute_columns(const pk_zsubstitute_problem *p, pk_z_grid a, pk_z_grid x, pk_z_step columns)
{
    const pk_z_step order = (pk_z_step)p->order;
    for (pk_z_step j = 0; !pk_z_is_one(p->alpha) && j < columns; j++)
        for (pk_z_step i = 0; i < order; i++)
            pk_z_scale_by(pk_z_at(x, i, j), p->alpha);
    for (const pk_z_triangle *part = p->triangles; part < p->triangles + p->triangle_count; part++) {
        const pk_z_step start = part->upper ? order - 1 : 0;
        const pk_z_step sense = part->upper ? -1 : 1;
        const pk_z_grid t = pk_z_grid_of(pk_z_at(a, start, start), sense * (part->transposed ? a.across : a.down),
                                         sense * (part->transposed ? a.down : a.across));
        if (PK_Z_IS_COMPLEX && part->conjugate)
            pk_z_conjugate_all(x, order, columns);
        pk_z_apply_lower(t, part->unit, p->multiplies, pk_z_grid_of(pk_z_at(x, start, 0), sense * x.down, x.across),
                         order, columns);
        if (PK_Z_IS_COMPLEX && part->conjugate)
            pk_z_conjugate_all(x, order, columns);
    }
}

/** The threads that share a matrix take its rows in turn. One without a matrix has a rank past every row. */
typedef struct {
    pk_z_step rank, size;
} pk_z_team;

PK_INLINE void pk_z_meet(void)
{
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    __syncthreads();
#endif
}

PK_INLINE pk_z_grid pk_z_row_of(pk_z_grid x, pk_z_step i) { return pk_z_grid_of(pk_z_at(x, i, 0), x.across, 0); }

/** Subtracts L L^H from the panel of A's lower triangle that starts at column `first`. L has `depth` columns. */
PK_INLINE void pk_z_update_panel(pk_z_grid a, pk_z_step order, pk_z_step first, pk_z_grid l, pk_z_step depth,
                                 pk_z_team team)
{
    for (pk_z_step i = first + team.rank; i < order; i += team.size) {
        pk_z_cell sums[PK_Z_SUMS];
        pk_z_load_sums(sums, pk_z_row_of(a, i), first, i);
        pk_z_join_rows(sums, PK_Z_SUBTRACTED_CONJUGATE, l, pk_z_row_of(l, i), first, order - 1, depth);
        pk_z_store_sums(sums, pk_z_row_of(a, i), first, i);
    }
}

PK_INLINE void pk_z_update_lower(pk_z_grid a, pk_z_step order, pk_z_grid l, pk_z_step depth, pk_z_team team)
{
    for (pk_z_step first = 0; first < order; first += PK_Z_SUMS)
        pk_z_update_panel(a, order, first, l, depth, team);
}

typedef struct {
    pk_z_cell rows[PK_Z_SUMS][PK_Z_SUMS];
    pk_z_cell inverses[PK_Z_SUMS]; /* of its diagonal: roots, which are never tiny */
} pk_z_corner;

/** Solves for the first `count` elements of a row of a panel. */
PK_INLINE void pk_z_finish_row(pk_z_cell *row, const pk_z_corner *corner, int count)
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
PK_INLINE void pk_z_factor_corner(pk_z_corner *corner, pk_z_grid a, pk_z_step first, pk_z_step last)
{
    PK_UNROLL
    for (int r = 0; r < PK_Z_SUMS; r++) {
        const pk_z_step i = pk_z_up_to(first + r, last);
        pk_z_cell *const row = corner->rows[r];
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
PK_INLINE void pk_z_factor_panel(pk_z_grid a, pk_z_step order, pk_z_step first, pk_z_team team)
{
    if (first > 0)
        pk_z_update_panel(a, PK_Z_WORKS_ALONE ? pk_z_up_to(first + PK_Z_SUMS, order) : order, first, a, first, team);
    pk_z_meet();
    pk_z_corner corner;
    if (first + team.rank < order)
        pk_z_factor_corner(&corner, a, first, order - 1);
    for (pk_z_step i = first + PK_Z_SUMS + team.rank; i < order; i += team.size) {
        pk_z_cell row[PK_Z_SUMS];
        pk_z_load_sums(row, pk_z_row_of(a, i), first, first + PK_Z_SUMS);
        if (PK_Z_WORKS_ALONE)
            pk_z_join_rows(row, PK_Z_SUBTRACTED_CONJUGATE, a, pk_z_row_of(a, i), first, first + PK_Z_SUMS, first);
        pk_z_finish_row(row, &corner, PK_Z_SUMS);
        pk_z_store_sums(row, pk_z_row_of(a, i), first, first + PK_Z_SUMS);
    }
    pk_z_meet();
    /* No later panel reads the corner's rows, so nobody need wait for these. */
    PK_UNROLL
    for (int r = 0; r < PK_Z_SUMS; r++)
        if (team.rank == 0 && first + r < order)
            pk_z_store_sums(corner.rows[r], pk_z_row_of(a, first + r), first, first + r);
}

/** For each way, the first column, from 1, whose root was of no positive number; or 0. */
PK_INLINE void pk_z_find_failures(pk_z_grid l, pk_z_step order, pk_z_number *columns)
{
    PK_EACH_WAY(way) columns[way] = 0;
    for (pk_z_step j = order; j > 0; j--)
        PK_EACH_WAY(way)
    columns[way] =
        pk_z_choose(pk_z_magnitude(pk_z_get(pk_z_at(l, j - 1, j - 1), way)) > 0, columns[way], (pk_z_number)j);
}

#endif
