/* What the kernels on vectors do to one element, or to one thread's share; for the host and the device.
 *
 * A norm first adds plain squares. A share whose sum comes near the ends of the type's range is added again, scaled by
 * a power of two. So the usual case is one pass, and nothing here needs to know the range. */
#ifndef PK_Z_LEVEL1_ELEMENT_H
#define PK_Z_LEVEL1_ELEMENT_H

#include "blas/level1/zlevel1.h"

PK_INLINE pk_z_t pk_z_added(pk_z_scalar_t alpha, pk_z_t x, pk_z_t y)
{
    return pk_z_narrow(pk_z_add(pk_z_widen(y), pk_z_mul(alpha, pk_z_widen(x))));
}

/** What axpy, copy or scal makes of x and y. It reads only what it needs, and the caller may pass anything for the
 * rest. */
PK_INLINE pk_z_t pk_z_axpy_element(const pk_zaxpy_problem *p, const pk_z_t *x, const pk_z_t *y)
{
    if (p->adds)
        return pk_z_added(p->alpha, *x, *y);
    if (pk_z_is_zero(p->alpha))
        return pk_z_narrow(pk_z_zero());
    return pk_z_is_one(p->alpha) ? *x : pk_z_narrow(pk_z_mul(p->alpha, pk_z_widen(*x)));
}

/** Part of a reduction: sum 4^exponent. */
typedef struct {
    pk_z_scalar_t sum;
    int exponent;
} pk_z_partial;

//% if type.has_norm
/* The conversions are an element's, whose range may be narrower than a scalar's; so powers are built by squaring. */
PK_INLINE pk_z_scalar_t pk_z_power_of_two(int exponent)
{
    pk_z_scalar_t factor = pk_z_widen(pk_z_from_wide(pk_wide_make(exponent < 0 ? 0.5 : 2, 0)));
    pk_z_scalar_t power = pk_z_one();
    for (int bits = exponent < 0 ? -exponent : exponent; bits > 0; bits /= 2, factor = pk_z_mul(factor, factor))
        if (bits % 2)
            power = pk_z_mul(power, factor);
    return power;
}

/* In two steps, as the whole factor may be out of range. */
PK_INLINE pk_z_scalar_t pk_z_scaled(pk_z_scalar_t x, int exponent)
{
    return exponent == 0
               ? x
               : pk_z_mul(pk_z_mul(x, pk_z_power_of_two(exponent / 2)), pk_z_power_of_two(exponent - exponent / 2));
}

PK_INLINE pk_z_scalar_t pk_z_root_of(pk_z_partial squares)
{
    const pk_z_scalar_t root = pk_z_sqrt(squares.sum);
    return pk_z_is_finite(root) ? pk_z_scaled(root, squares.exponent) : root;
}

/* Whether squares that underflowed are negligible in this sum, and many such sums can be added. */
PK_INLINE bool pk_z_is_moderate(pk_z_scalar_t sum)
{
    const int margin = PK_Z_EPSILON < 0x1p-120 ? 300 : PK_Z_EPSILON < 0x1p-30 ? 180 : 64;
    return !pk_z_is_zero(pk_z_mul(sum, pk_z_power_of_two(-margin))) &&
           pk_z_is_finite(pk_z_mul(sum, pk_z_power_of_two(margin)));
}

/* The greatest exponent among some elements' parts, or INT32_MIN. Infinities and NaN go into *special instead. */
PK_INLINE int pk_z_greatest_exponent(const pk_zreduce_problem *p, pk_span span, int step, double *special)
{
    int greatest = INT32_MIN;
    for (int64_t i = span.begin; i < span.end; i += step) {
        const pk_wide wide = pk_z_to_wide(pk_z_widen(p->x[i * p->incx]));
        for (int imaginary = 0; imaginary <= PK_Z_IS_COMPLEX; imaginary++) {
            const pk_wide_real part = imaginary ? wide.im : wide.re;
            if (!isfinite(part.hi))
                *special += fabs(part.hi);
            else if (part.hi != 0)
                greatest = (int)pk_max(greatest, ilogb(part.hi) + part.exponent);
        }
    }
    return greatest;
}
//% endif

/** Adds the squares of every step-th element of a span, scaled so that the largest is near 1. */
PK_INLINE pk_z_partial pk_z_rescaled(const pk_zreduce_problem *p, pk_span span, int step)
{
    pk_z_partial result = {pk_z_zero(), 0};
    //% if type.has_norm
    double special = 0; /* kept out of the products, where a complex infinity would become NaN */
    const int greatest = pk_z_greatest_exponent(p, span, step, &special);
    result.sum = pk_z_widen(pk_z_from_wide(pk_wide_make(special, 0)));
    if (special != 0 || greatest == INT32_MIN)
        return result;
    const pk_z_scalar_t first = pk_z_power_of_two(-greatest / 2);
    const pk_z_scalar_t second = pk_z_power_of_two(greatest / 2 - greatest);
    for (int64_t i = span.begin; i < span.end; i += step) {
        const pk_z_scalar_t scaled = pk_z_mul(pk_z_mul(pk_z_widen(p->x[i * p->incx]), first), second);
        result.sum = pk_z_add(result.sum, pk_z_mul(pk_z_conj(scaled), scaled));
    }
    result.exponent = greatest;
    //% endif
    (void)p, (void)span, (void)step;
    return result;
}

PK_INLINE pk_z_partial pk_z_join_partials(pk_z_partial a, pk_z_partial b)
{
    //% if type.has_norm
    if (a.exponent != b.exponent) {
        if (pk_z_is_zero(b.sum) || pk_z_is_zero(a.sum))
            return pk_z_is_zero(b.sum) ? a : b;
        const int exponent = (int)pk_max(a.exponent, b.exponent);
        if (pk_z_is_finite(a.sum) && pk_z_is_finite(b.sum)) {
            a.sum = pk_z_scaled(a.sum, 2 * (a.exponent - exponent));
            b.sum = pk_z_scaled(b.sum, 2 * (b.exponent - exponent));
        }
        a.exponent = exponent;
    }
    //% endif
    a.sum = pk_z_add(a.sum, b.sum);
    return a;
}

/** Whether the plain sum of a share must be done again, by pk_z_rescaled. */
PK_INLINE bool pk_z_needs_rescaling(const pk_zreduce_problem *p, pk_z_scalar_t sum)
{
    bool is_moderate = true;
    //% if type.has_norm
    is_moderate = pk_z_is_moderate(sum);
    //% endif
    (void)sum;
    return p->is_norm && !is_moderate;
}

PK_INLINE void pk_z_store_reduction(const pk_zreduce_problem *p, pk_z_partial total)
{
    //% if type.has_norm
    if (p->is_norm) {
        *(pk_z_real_t *)p->result = pk_z_re(pk_z_root_of(total));
        return;
    }
    //% endif
    *(pk_z_scalar_t *)p->result = total.sum;
}

/** Part of a reduction, on the calling thread of the CPU. */
pk_z_partial pk_z_reduce_alone(const pk_context *ctx, const pk_zreduce_problem *p, pk_span span);

#endif
