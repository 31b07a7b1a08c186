/* A rotation for each lane of an entry. `width` is a constant: the lanes that go in one vector. */
#ifndef PK_Z_ROTATION_INTERLEAVED_H
#define PK_Z_ROTATION_INTERLEAVED_H

#include "lapack/heev/zrotation.h"
#include "microkernels/zinterleaved.h"

/** The CPU finds several rotations before it applies any, so that their roots and divisions overlap. */
enum { PK_Z_PAIRS_AT_ONCE = PK_Z_WORKS_ALONE ? 4 : 1 };

typedef struct {
    pk_z_step p, q;
} pk_z_pair;

/** The rounds of a round-robin tournament among n columns, in which all pairs meet. A round has (rounds + 1) / 2. */
PK_INLINE pk_z_step pk_z_rounds_of(pk_z_step n) { return (n - 1) | 1; }

/** On the CPU, p < q. For an odd n, one pair of each round has q = n, and rests. */
PK_INLINE pk_z_pair pk_z_pair_of(pk_z_step rounds, pk_z_step round, pk_z_step k)
{
    const pk_z_step one = round + k < rounds ? round + k : round + k - rounds;
    const pk_z_step other = k == 0 ? rounds : round >= k ? round - k : round - k + rounds;
    const bool swaps = PK_Z_WORKS_ALONE && other < one; /* a GPU's threads keep to neighbouring columns */
    const pk_z_pair pair = {swaps ? other : one, swaps ? one : other};
    return pair;
}

typedef struct {
    pk_z_pair pair;
    pk_z_interleaved s, tau, shift;
    pk_z_index is_needed[PK_Z_LANES];
} pk_z_rotations;

/** In the lanes whose flag is `where`. */
PK_INLINE void pk_z_replace(int width, pk_z_interleaved *x, const pk_z_index *flags, bool where, pk_z_scalar_t value)
{
    PK_EACH_LANE_BY (width, lane) {
        const pk_z_scalar_t kept = pk_z_get(x, lane);
        pk_z_put(x, lane, (flags[lane] != 0) == where ? value : kept);
    }
}

/** False, without the rotations, if no lane needs one. Lanes that do are marked in `rotated`. `floors` is NULL, or has
 * each lane's own floor of the smaller element. */
PK_INLINE bool pk_z_find_rotations(int width, pk_z_rotations *r, const pk_z_interleaved *first,
                                   const pk_z_interleaved *second, const pk_z_interleaved *g, pk_z_threshold common,
                                   const pk_z_size *floors, pk_z_index *rotated)
{
    pk_z_index any = 0;
    PK_EACH_LANE_BY (width, lane) {
        const pk_z_threshold threshold = {common.tolerance, common.floor, floors ? floors[lane] : common.floor};
        r->is_needed[lane] =
            pk_z_needs_rotation(pk_z_get(first, lane), pk_z_get(second, lane), pk_z_get(g, lane), threshold);
        rotated[lane] |= r->is_needed[lane];
    }
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        any |= r->is_needed[lane];
    if (!any)
        return false;
    /* In loops of their own, or the compiler would branch to the identity, and not vectorise. */
    pk_z_interleaved gap;
    pk_z_interleaved coupling;
    PK_EACH_LANE_BY (width, lane) {
        pk_z_put(&gap, lane, pk_z_sub(pk_z_get(second, lane), pk_z_get(first, lane)));
        pk_z_put(&coupling, lane, pk_z_get(g, lane));
    }
    pk_z_replace(width, &gap, r->is_needed, false, pk_z_one());
    pk_z_replace(width, &coupling, r->is_needed, false, pk_z_zero());
    PK_EACH_LANE_BY (width, lane) {
        const pk_z_rotation one = pk_z_rotation_of(pk_z_get(&gap, lane), pk_z_get(&coupling, lane));
        pk_z_put(&r->s, lane, one.s);
        pk_z_put(&r->tau, lane, one.tau);
        pk_z_put(&r->shift, lane, one.shift);
    }
    return true;
}

/** Either entry may hold the conjugate of what is to be rotated. */
PK_INLINE void pk_z_rotate_entries(int width, pk_z_interleaved *x, bool x_is_conjugate, pk_z_interleaved *y,
                                   bool y_is_conjugate, const pk_z_rotations *r)
{
    PK_EACH_LANE_BY (width, lane) {
        pk_z_scalar_t one = x_is_conjugate ? pk_z_conj(pk_z_get(x, lane)) : pk_z_get(x, lane);
        pk_z_scalar_t other = y_is_conjugate ? pk_z_conj(pk_z_get(y, lane)) : pk_z_get(y, lane);
        pk_z_rotate(&one, &other, pk_z_get(&r->s, lane), pk_z_get(&r->tau, lane));
        pk_z_put(x, lane, x_is_conjugate ? pk_z_conj(one) : one);
        pk_z_put(y, lane, y_is_conjugate ? pk_z_conj(other) : other);
    }
}

/** A GPU's thread loads so many rows before it stores any, which its compiler may not arrange by itself. */
enum {
    PK_Z_ROWS_IN_FLIGHT = PK_Z_WORKS_ALONE || !PK_Z_IS_BUILTIN ? 1
                          : 64 / sizeof(pk_z_scalar_t) > 8     ? 8
                                                               : 64 / sizeof(pk_z_scalar_t)
};

PK_INLINE void pk_z_rotate_columns(int width, pk_z_scratch_matrix x, pk_z_step rows, const pk_z_rotations *r)
{
    const pk_z_step p = r->pair.p;
    const pk_z_step q = r->pair.q;
    pk_z_step i = 0;
    for (; PK_Z_ROWS_IN_FLIGHT > 1 && i + PK_Z_ROWS_IN_FLIGHT <= rows; i += PK_Z_ROWS_IN_FLIGHT) {
        pk_z_interleaved pairs[PK_Z_ROWS_IN_FLIGHT][2];
        PK_UNROLL
        for (int k = 0; k < PK_Z_ROWS_IN_FLIGHT; k++) {
            pk_z_assign(&pairs[k][0], pk_z_at(x, i + k, p));
            pk_z_assign(&pairs[k][1], pk_z_at(x, i + k, q));
        }
        PK_UNROLL
        for (int k = 0; k < PK_Z_ROWS_IN_FLIGHT; k++) {
            pk_z_rotate_entries(width, &pairs[k][0], false, &pairs[k][1], false, r);
            pk_z_assign(pk_z_at(x, i + k, p), &pairs[k][0]);
            pk_z_assign(pk_z_at(x, i + k, q), &pairs[k][1]);
        }
    }
    for (; i < rows; i++)
        pk_z_rotate_entries(width, pk_z_at(x, i, p), false, pk_z_at(x, i, q), false, r);
}

PK_INLINE void pk_z_set_identity(pk_z_scratch_matrix x, pk_z_step rows, pk_z_step cols, pk_z_team team)
{
    for (pk_z_step j = team.rank; j < cols; j += team.size) {
        for (pk_z_step i = 0; i < rows; i++)
            PK_LANEWISE(pk_z_at(x, i, j), pk_z_zero());
        if (j < rows)
            PK_LANEWISE(pk_z_at(x, j, j), pk_z_one());
    }
}

#endif
