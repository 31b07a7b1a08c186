/* One-sided Jacobi: rotations of pairs of columns, until all are orthogonal. A team's threads share out the pairs of a
 * round. A sweep that rotates nothing changes nothing, so no matrix's result depends on its neighbours. */
#ifndef PK_Z_GESVJ_INTERLEAVED_H
#define PK_Z_GESVJ_INTERLEAVED_H

#include "lapack/heev/zrotation_interleaved.h"

typedef struct {
    pk_z_scratch_matrix w, v;
    pk_z_step rows, cols, v_rows;
    pk_z_team team;
    pk_z_threshold threshold;
    pk_z_size floors[PK_Z_LANES];   /* of the square of the shorter column's length */
    pk_z_index rotated[PK_Z_LANES]; /* by this thread, in the last sweep */
} pk_z_gesvj_state;

PK_INLINE void pk_z_column_squares(const pk_z_gesvj_state *s, pk_z_step j, pk_z_interleaved *sum)
{
    PK_LANEWISE(sum, pk_z_zero());
    PK_UNROLL_A_LITTLE
    for (pk_z_step i = 0; i < s->rows; i++)
        PK_LANEWISE(sum, pk_z_plus_square(pk_z_get(sum, lane), pk_z_get(pk_z_at(s->w, i, j), lane)));
}

/** For r's pair. False if it is orthogonal already. */
PK_INLINE bool pk_z_find_one_sided(int width, pk_z_gesvj_state *s, pk_z_rotations *r)
{
    const pk_z_step p = r->pair.p;
    const pk_z_step q = r->pair.q;
    pk_z_interleaved first;
    pk_z_interleaved second;
    pk_z_interleaved g;
    PK_EACH_LANE_BY (width, lane) {
        pk_z_put(&first, lane, pk_z_zero());
        pk_z_put(&second, lane, pk_z_zero());
        pk_z_put(&g, lane, pk_z_zero());
    }
    PK_UNROLL_A_LITTLE
    for (pk_z_step i = 0; i < s->rows; i++) {
        PK_EACH_LANE_BY (width, lane) {
            const pk_z_scalar_t x = pk_z_get(pk_z_at(s->w, i, p), lane);
            const pk_z_scalar_t y = pk_z_get(pk_z_at(s->w, i, q), lane);
            pk_z_put(&first, lane, pk_z_plus_square(pk_z_get(&first, lane), x));
            pk_z_put(&second, lane, pk_z_plus_square(pk_z_get(&second, lane), y));
            pk_z_put(&g, lane, pk_z_multiply_add(pk_z_get(&g, lane), pk_z_conj(x), y));
        }
    }
    return pk_z_find_rotations(width, r, &first, &second, &g, s->threshold, s->floors, s->rotated);
}

PK_INLINE bool pk_z_gesvj_sweep(int width, pk_z_gesvj_state *s)
{
    const pk_z_step rounds = pk_z_rounds_of(s->cols);
    bool any = false;
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        s->rotated[lane] = false;
    for (pk_z_step round = 0; round < rounds; round++) {
        for (pk_z_step k = s->team.rank; 2 * k < rounds;) {
            pk_z_rotations found[PK_Z_PAIRS_AT_ONCE];
            bool is_found[PK_Z_PAIRS_AT_ONCE];
            for (int i = 0; i < PK_Z_PAIRS_AT_ONCE; i++, k += s->team.size) {
                found[i].pair = pk_z_pair_of(rounds, round, k);
                is_found[i] = 2 * k < rounds && found[i].pair.q < s->cols && pk_z_find_one_sided(width, s, &found[i]);
            }
            for (int i = 0; i < PK_Z_PAIRS_AT_ONCE; i++) {
                if (!is_found[i])
                    continue;
                const pk_z_rotations r = found[i]; /* which no store can change */
                pk_z_rotate_columns(width, s->w, s->rows, &r);
                pk_z_rotate_columns(width, s->v, s->v_rows, &r);
                any = true;
            }
        }
        pk_z_barrier();
    }
    return pk_z_any_in_block(any);
}

/** Without a start, even short columns become orthogonal, so that a graded matrix keeps its small values. With one,
 *  they need only be so to within the rounding errors of the longest. */
PK_INLINE void pk_z_gesvj(int width, pk_z_gesvj_state *s, bool has_start)
{
    enum { STRICT_SWEEPS = 12 }; /* after which the tolerance grows, since rounding may leave more than it */
    const pk_z_size least = pk_z_hermitian_threshold().floor;
    pk_z_interleaved longest;
    if (has_start)
        pk_z_column_squares(s, 0, &longest);
    else
        pk_z_set_identity(s->v, s->v_rows, s->cols, s->team);
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        s->floors[lane] = least * least + (has_start ? pk_z_magnitude(pk_z_get(&longest, lane)) : 0);
    pk_z_barrier();
    s->threshold.floor = least * least;
    s->threshold.tolerance = (pk_z_size)(2 + sqrtf((float)s->rows) / 4) * (pk_z_size)PK_Z_EPSILON;
    for (int sweeps = 1; pk_z_gesvj_sweep(width, s) && sweeps < PK_Z_MOST_SWEEPS; sweeps++)
        if (sweeps >= STRICT_SWEEPS && s->threshold.tolerance < (pk_z_size)(s->rows + 4) * (pk_z_size)PK_Z_EPSILON)
            s->threshold.tolerance *= 1.5F;
}

/** `items` has each lane's matrix. */
PK_INLINE void pk_z_store_squares(const pk_z_gesvj_state *s, pk_z_spectrum found, const int64_t *items)
{
    for (pk_z_step j = s->team.rank; j < s->cols; j += s->team.size) {
        pk_z_interleaved sum;
        pk_z_column_squares(s, j, &sum);
        for (int lane = 0; lane < PK_Z_LANES; lane++)
            found.values[items[lane] * s->cols + j] = pk_z_re(pk_z_get(&sum, lane));
    }
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        if (s->rotated[lane])
            found.outcomes[items[lane]].has_stalled = true;
}

#endif
