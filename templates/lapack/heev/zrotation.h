/* Jacobi's rotation J = [c s; -conj(s) c], for which J^H [first g; conj(g) second] J is diagonal; for the host and the
 * device. The matrix has been scaled as in zspectrum.h. */
#ifndef PK_Z_ROTATION_H
#define PK_Z_ROTATION_H

#include "lapack/heev/zreals.h"
#include "lapack/heev/zspectrum.h"

enum { PK_Z_MOST_SWEEPS = 50 };

/** tau = s / (1 + c). The diagonal becomes first - shift, and second + shift. */
typedef struct {
    pk_z_scalar_t s, tau, shift;
} pk_z_rotation;

/** g is negligible beside the geometric mean of the diagonal, whose larger and smaller elements have these floors. */
typedef struct {
    pk_z_size tolerance, floor, floor_of_smaller;
} pk_z_threshold;

PK_INLINE pk_z_threshold pk_z_hermitian_threshold(void)
{
    const pk_z_size floor = (pk_z_size)(PK_Z_EPSILON * (1 << PK_Z_SCALED_EXPONENT));
    const pk_z_threshold threshold = {(pk_z_size)(PK_Z_EPSILON / 2), floor, floor};
    return threshold;
}

PK_INLINE pk_z_size pk_z_larger(pk_z_size a, pk_z_size b) { return a > b ? a : b; }

PK_INLINE bool pk_z_needs_rotation(pk_z_scalar_t first, pk_z_scalar_t second, pk_z_scalar_t g, pk_z_threshold threshold)
{
    const pk_z_size of_first = pk_z_magnitude(pk_z_real_part(first));
    const pk_z_size of_second = pk_z_magnitude(pk_z_real_part(second));
    const pk_z_size of_g = pk_z_magnitude(g) * (1 / threshold.tolerance);
    const pk_z_size smaller = of_first < of_second ? of_first : of_second;
    return of_g * of_g > pk_z_larger(pk_z_larger(of_first, of_second), threshold.floor) *
                             pk_z_larger(smaller, threshold.floor_of_smaller);
}

/** From second - first and from g, which are not both zero. It has no branch, and so vectorises across matrices. */
PK_INLINE pk_z_rotation pk_z_rotation_of(pk_z_scalar_t difference, pk_z_scalar_t g)
{
    pk_z_scalar_t gap = pk_z_real_part(difference);
    pk_z_scalar_t twice = pk_z_add(g, g);
    pk_z_scalar_t unit = pk_z_one();
    //% if not (type.builtin or type.doubles)
    if (!PK_Z_IS_BUILTIN) { /* the squares of a finer type could leave its range */
        unit = pk_z_from_wide_real(1, pk_z_exponent_of(pk_z_magnitude(gap) + pk_z_magnitude(twice)));
        gap = pk_z_quotient(gap, unit);
        twice = pk_z_quotient(twice, unit);
    }
    //% endif
    const pk_z_scalar_t radius = pk_z_with_sign_of(gap, pk_z_root(pk_z_plus_square(pk_z_real_mul(gap, gap), twice)));
    const pk_z_scalar_t adjacent = pk_z_add(gap, radius);
    const pk_z_scalar_t hypotenuse =
        pk_z_with_sign_of(gap, pk_z_root(pk_z_real_mul(pk_z_add(radius, radius), adjacent)));
    const pk_z_scalar_t both = pk_z_add(hypotenuse, adjacent);
    const pk_z_scalar_t inverse = pk_z_inverse_of_real(pk_z_real_mul(hypotenuse, both));
    pk_z_rotation r;
    r.s = pk_z_scaled_by(pk_z_real_mul(inverse, both), twice);
    r.tau = pk_z_scaled_by(pk_z_real_mul(inverse, hypotenuse), twice);
    r.shift = pk_z_real_mul(pk_z_real_mul(unit, radius), pk_z_plus_square(pk_z_zero(), r.s));
    return r;
}

/** [x y] = [x y] J, as three shears. These take fewer operations than c and s, and lose nothing where c rounds to 1. */
PK_INLINE void pk_z_rotate(pk_z_scalar_t *x, pk_z_scalar_t *y, pk_z_scalar_t s, pk_z_scalar_t tau)
{
    const pk_z_scalar_t shear = pk_z_neg(pk_z_conj(tau));
    *x = pk_z_multiply_add(*x, shear, *y);
    *y = pk_z_multiply_add(*y, s, *x);
    *x = pk_z_multiply_add(*x, shear, *y);
}

#endif
