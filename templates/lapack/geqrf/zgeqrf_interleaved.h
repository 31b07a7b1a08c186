/* Householder's method on the small matrices of a batch, for every back end. A team's threads take the columns in turn.
 */
#ifndef PK_Z_GEQRF_INTERLEAVED_H
#define PK_Z_GEQRF_INTERLEAVED_H

#include "lapack/geqrf/zreflector.h"
#include "microkernels/zinterleaved_trsm.h"

/** Scales one lane of the column x, whose squares could not be trusted, and makes its reflector. */
PK_INLINE pk_z_reflector pk_z_careful_reflector(pk_z_scratch_matrix x, pk_z_step length, int lane)
{
    pk_z_size largest = 0;
    for (pk_z_step i = 1; i < length; i++) {
        const pk_z_size size = pk_z_magnitude(pk_z_get(pk_z_at(x, i, 0), lane));
        largest = size >= 0 && size <= largest ? largest : size >= 0 ? size : (pk_z_size)INFINITY;
    }
    const int excess = pk_z_excess_of_column(pk_z_get(x.origin, lane), largest);
    const pk_z_power down = pk_z_two_to(-excess);
    pk_z_scalar_t squares = pk_z_zero();
    for (pk_z_step i = 1; i < length; i++) {
        pk_z_put(pk_z_at(x, i, 0), lane, pk_z_by_power(pk_z_get(pk_z_at(x, i, 0), lane), down));
        squares = pk_z_add_square(squares, pk_z_get(pk_z_at(x, i, 0), lane));
    }
    pk_z_reflector h = pk_z_reflector_of(pk_z_by_power(pk_z_get(x.origin, lane), down), squares, largest == 0);
    h.beta = pk_z_ldexp(h.beta, excess);
    return h;
}

/** The column x becomes beta and the rest of v. */
PK_INLINE void pk_z_larfg(pk_z_scratch_matrix x, pk_z_step length, pk_z_interleaved *tau)
{
    pk_z_interleaved squares;
    pk_z_interleaved inverse;
    PK_LANEWISE(&squares, pk_z_zero());
    PK_UNROLL_A_LITTLE
    for (pk_z_step i = 1; i < length; i++)
        PK_LANEWISE(&squares, pk_z_add_square(pk_z_get(&squares, lane), pk_z_get(pk_z_at(x, i, 0), lane)));
    for (int lane = 0; lane < PK_Z_LANES; lane++) {
        const pk_z_scalar_t alpha = pk_z_get(x.origin, lane);
        const pk_z_reflector h = pk_z_are_safe_squares(alpha, pk_z_get(&squares, lane), length > 1)
                                     ? pk_z_reflector_of(alpha, pk_z_get(&squares, lane), length == 1)
                                     : pk_z_careful_reflector(x, length, lane);
        pk_z_put(x.origin, lane, h.beta);
        pk_z_put(tau, lane, h.tau);
        pk_z_put(&inverse, lane, h.inverse);
    }
    PK_UNROLL_A_LITTLE
    for (pk_z_step i = 1; i < length; i++)
        pk_z_multiply_by(pk_z_at(x, i, 0), &inverse);
}

/** y = H^H y. */
PK_INLINE void pk_z_larf(pk_z_scratch_matrix v, const pk_z_interleaved *tau, pk_z_scratch_matrix y, pk_z_step length)
{
    pk_z_interleaved factor;
    PK_LANEWISE(&factor, pk_z_neg(pk_z_get(y.origin, lane)));
    PK_UNROLL_A_LITTLE
    for (pk_z_step i = 1; i < length; i++)
        pk_z_join(&factor, PK_Z_SUBTRACTED_CONJUGATE, pk_z_at(v, i, 0), pk_z_at(y, i, 0));
    PK_LANEWISE(&factor, pk_z_mul(pk_z_conj(pk_z_get(tau, lane)), pk_z_get(&factor, lane)));
    PK_LANEWISE(y.origin, pk_z_add(pk_z_get(y.origin, lane), pk_z_get(&factor, lane)));
    PK_UNROLL_A_LITTLE
    for (pk_z_step i = 1; i < length; i++)
        pk_z_join(pk_z_at(y, i, 0), PK_Z_ADDED, pk_z_at(v, i, 0), &factor);
}

PK_INLINE pk_z_scratch_matrix pk_z_down_from(pk_z_scratch_matrix a, pk_z_step i, pk_z_step j)
{
    return pk_z_scratch_view(pk_z_at(a, i, j), a.row_stride, 0);
}

/** The thread that has just updated the next column makes its reflector, so a step needs one barrier. */
PK_INLINE void pk_z_geqr2(pk_z_scratch_matrix a, pk_z_step m, pk_z_step n, pk_z_scratch_matrix tau, pk_z_team team)
{
    for (pk_z_step j = 0; j < m && j < n; j++) {
        if (team.rank == 0)
            pk_z_larfg(pk_z_down_from(a, j, j), m - j, pk_z_at(tau, j, 0));
        pk_z_barrier();
        for (pk_z_step c = j + 1 + team.rank; c < n; c += team.size)
            pk_z_larf(pk_z_down_from(a, j, j), pk_z_at(tau, j, 0), pk_z_down_from(a, j, c), m - j);
    }
}

#endif
