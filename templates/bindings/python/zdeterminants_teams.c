#include "microkernels/zteam.h"

#include "lapack/auxiliary/zpowers.h"
#include "python/zdeterminants.h"

enum { MATRICES_OF_TEAM = 256 };

/* The number value 2^exponent. */
typedef struct {
    pk_z_scalar_t value;
    int64_t exponent;
} scaled_number;

PK_INLINE scaled_number normalised(pk_z_scalar_t value, int64_t exponent)
{
    const pk_z_size size = pk_z_magnitude(value);
    const bool is_moderate = !PK_Z_HAS_EXPONENTS || (size > 0x1p-20F && size < 0x1p20F);
    const int excess = is_moderate ? 0 : pk_z_excess(pk_z_exponent_of(size));
    const scaled_number x = {pk_z_ldexp(value, -excess), exponent + excess};
    return x;
}

PK_INLINE scaled_number determinant(const pk_z_t *factors, const int32_t *pivots, int64_t n)
{
    scaled_number product = {pk_z_one(), 0};
    for (int64_t j = 0; j < n; j++) {
        const scaled_number pivot = normalised(pk_z_widen(factors[j * (n + 1)]), product.exponent);
        product = normalised(pk_z_mul(product.value, pivots[j] == j + 1 ? pivot.value : pk_z_neg(pivot.value)),
                             pivot.exponent);
    }
    if (pk_z_is_zero(product.value)) {
        product.value = pk_z_zero();
        product.exponent = 0;
    }
    return product;
}

/* For x from 1/2 to 2, by the series of 2 atanh((x - 1) / (x + 1)), whose terms fall at least ninefold. */
PK_INLINE pk_z_scalar_t logarithm_near_one(pk_z_scalar_t x)
{
    if (PK_Z_FITS_DOUBLE)
        return pk_z_from_double(log(pk_z_leading(x)));
    const pk_z_scalar_t ratio = pk_z_quotient(pk_z_sub(x, pk_z_one()), pk_z_add(x, pk_z_one()));
    const pk_z_scalar_t square = pk_z_mul(ratio, ratio);
    pk_z_scalar_t sum = pk_z_zero();
    for (int term = -ilogb(PK_Z_IS_EXACT ? 1 : PK_Z_EPSILON) / 3; term >= 0; term--)
        sum = pk_z_add(pk_z_mul(sum, square), pk_z_quotient(pk_z_from_double(2), pk_z_from_double(2 * term + 1)));
    return pk_z_mul(sum, ratio);
}

PK_INLINE pk_z_scalar_t logarithm(pk_z_scalar_t positive, int64_t exponent)
{
    const double leading = pk_z_leading(positive);
    if (leading == 0 || !isfinite(leading))
        return pk_z_from_double(log(leading));
    const int binade = pk_z_exponent_of(pk_z_magnitude(pk_z_mul(positive, pk_z_from_double(1.5))));
    return pk_z_add(logarithm_near_one(pk_z_ldexp(positive, -binade)),
                    pk_z_mul(pk_z_from_double((double)(exponent + binade)), logarithm_near_one(pk_z_from_double(2))));
}

PK_TEAM_INLINE void find_determinants(const pk_determinants *p, int64_t item)
{
    pk_z_t *const results = (pk_z_t *)p->results;
    PK_EACH_IN_TEAM (i, item * MATRICES_OF_TEAM, pk_min((item + 1) * MATRICES_OF_TEAM, p->count)) {
        const scaled_number x = determinant((const pk_z_t *)p->factors + i * p->n * p->n, p->pivots + i * p->n, p->n);
        if (!PK_Z_HAS_EXPONENTS || !p->logarithms) {
            const int exponent = (int)pk_clamp(x.exponent, PK_Z_EXPONENT_OF_ZERO, PK_Z_EXPONENT_OF_INFINITY);
            results[i] = pk_z_narrow(pk_z_ldexp(x.value, exponent));
            continue;
        }
        const pk_z_t element = pk_z_narrow(x.value);
        const pk_z_scalar_t modulus = pk_z_modulus(&element);
        const bool is_real_infinity = !PK_Z_IS_COMPLEX && isinf(pk_z_leading(modulus));
        results[i] = pk_z_narrow(pk_z_is_zero(modulus) ? pk_z_zero()
                                 : is_real_infinity    ? pk_z_from_double(copysign(1.0, pk_z_leading(x.value)))
                                                       : pk_z_quotient(x.value, modulus));
        ((pk_z_t *)p->logarithms)[i] = pk_z_narrow(logarithm(modulus, x.exponent));
    }
}

PK_LOOP_KERNEL(pk_zdeterminants, pk_determinants, find_determinants, pk_divide_up(p->count, MATRICES_OF_TEAM),
               (p->n + 1) * 8 * pk_min(p->count, MATRICES_OF_TEAM))
