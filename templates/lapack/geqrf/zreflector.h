/* Householder's reflector H = I - tau v v^H, with H^H [alpha; x] = [beta; 0] and a real beta, as LAPACK's larfg makes
 * it; for the host and the device. */
#ifndef PK_Z_REFLECTOR_H
#define PK_Z_REFLECTOR_H

#include "lapack/auxiliary/zpowers.h"

/** v = [1; x inverse]. */
typedef struct {
    pk_z_scalar_t beta, tau, inverse;
} pk_z_reflector;

PK_INLINE pk_z_scalar_t pk_z_add_square(pk_z_scalar_t sum, pk_z_scalar_t x)
{
    return pk_z_multiply_add(sum, pk_z_conj(x), x);
}

/** Whether the sum of x's squares can be trusted. If not, the column is scaled by its largest element, and added again.
 */
PK_INLINE bool pk_z_are_safe_squares(pk_z_scalar_t alpha, pk_z_scalar_t squares, bool has_x)
{
    const pk_z_size limit = (pk_z_size)(sizeof(pk_z_size) > sizeof(float) ? 0x1p400 : 0x1p70);
    const pk_z_size all = pk_z_magnitude(pk_z_add_square(squares, alpha));
    return all < limit && (has_x ? pk_z_magnitude(squares) : all) > 1 / limit;
}

/** What to take off the exponents of such a column. */
PK_INLINE int pk_z_excess_of_column(pk_z_scalar_t alpha, pk_z_size largest_of_x)
{
    return pk_z_excess((int)pk_max(pk_z_exponent_of(pk_z_magnitude(alpha)), pk_z_exponent_of(largest_of_x)));
}

PK_INLINE pk_z_reflector pk_z_reflector_of(pk_z_scalar_t alpha, pk_z_scalar_t squares, bool x_is_zero)
{
    pk_z_reflector h = {alpha, pk_z_zero(), pk_z_zero()};
    if (x_is_zero && (!PK_Z_IS_COMPLEX || pk_z_equal(alpha, pk_z_conj(alpha))))
        return h;
    const pk_z_scalar_t norm = pk_z_root(pk_z_add_square(squares, alpha));
    h.beta = pk_z_leading(alpha) < 0 ? norm : pk_z_neg(norm);
    const pk_z_scalar_t head = pk_z_sub(alpha, h.beta);
    if (PK_Z_IS_BUILTIN && PK_Z_IS_COMPLEX) { /* the sizes are moderate, so no careful division is needed */
        h.tau = pk_z_times_real(pk_z_inverse_of_real(h.beta), pk_z_neg(head));
        h.inverse = pk_z_times_real(pk_z_inverse_of_real(pk_z_add_square(pk_z_zero(), head)), pk_z_conj(head));
    } else {
        h.tau = pk_z_quotient(pk_z_neg(head), h.beta);
        h.inverse = pk_z_quotient(pk_z_one(), head);
    }
    return h;
}

#endif
