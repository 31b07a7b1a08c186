/* The form through which values enter and leave a type: files, conversions, traces and the testers all use it. */
#ifndef PK_WIDE_H
#define PK_WIDE_H

#include <polykern/element.h>

#include <math.h>

/** The number (hi + lo + tail) 2^exponent, where each double is the nearest to what the earlier ones leave. That holds
 *  159 bits, or two doubles however far apart. The exponent is 0 unless the number is near or past a double's limits.
 *  Infinities and NaN are in hi, with the rest 0. */
typedef struct {
    double hi, lo, tail;
    int exponent;
} pk_wide_real;

/** A real type ignores im. */
typedef struct {
    pk_wide_real re, im;
} pk_wide;

PK_INLINE pk_wide pk_wide_make(double re, double im)
{
    pk_wide x = {{re, 0, 0, 0}, {im, 0, 0, 0}};
    return x;
}

PK_INLINE pk_wide_real pk_wide_negated(pk_wide_real x)
{
    pk_wide_real negated = {-x.hi, -x.lo, -x.tail, x.exponent};
    return negated;
}

/** The nearest double. */
PK_INLINE double pk_wide_to_double(pk_wide_real x)
{
    if (x.exponent == 0)
        return x.hi;
    /* Scaling into the subnormals rounds hi again, and lo decides what only looks like a tie. */
    const double scaled = ldexp(x.hi, x.exponent);
    const double lost = x.hi - ldexp(scaled, -x.exponent);
    const bool wrong_way =
        lost != 0 && fabs(lost) == ldexp(1.0, -1075 - x.exponent) && (lost > 0 ? x.lo > 0 : x.lo < 0);
    return wrong_way ? ldexp(x.hi + lost, x.exponent) : scaled;
}

/** x if it is a float, else the neighbour whose last bit is set. Rounding that to 22 bits or fewer rounds as x would.
 */
PK_INLINE float pk_wide_to_odd_float(pk_wide_real x)
{
    const double near = pk_wide_to_double(x);
    const float rounded = (float)near;
    const double outward = (near - rounded + (near != 0 ? x.lo : 0)) * copysign(1.0, near); /* NaN if x is not finite */
    const uint32_t bits = pk_bits_of_float(rounded);
    return pk_float_of_bits((bits - ((outward < 0) & (rounded != 0))) | ((outward < 0) | (outward > 0)));
}

/** The nearest float, by way of a double whose last bit says whether anything was lost. */
PK_INLINE float pk_wide_to_float(pk_wide_real x)
{
    double near = pk_wide_to_double(x);
    uint64_t bits;
    memcpy(&bits, &near, sizeof bits);
    if (x.lo != 0 && bits % 2 == 0 && near != 0 && near - near == 0)
        bits = (x.lo > 0) == (near > 0) ? bits + 1 : bits - 1;
    memcpy(&near, &bits, sizeof bits);
    return (float)near;
}

/** The nearest value of a type that is float or double. */
#define PK_WIDE_TO(type, x) ((type)(sizeof(type) < sizeof(double) ? pk_wide_to_float(x) : pk_wide_to_double(x)))

/* IEEE's 128-bit type, where the compiler has one. */
#if !defined(PK_GPU_SOURCE) && (defined(__SIZEOF_FLOAT128__) || __LDBL_MANT_DIG__ == 113)
#define PK_HAVE_FLOAT128 1
#if __LDBL_MANT_DIG__ == 113
typedef long double pk_float128;
#else
__extension__ typedef __float128 pk_float128;
#endif

PK_INLINE pk_wide_real pk_wide_of_float128(pk_float128 x)
{
    const double step = ldexp(1.0, 512);
    pk_wide_real wide = {0, 0, 0, 0};
    const bool ordinary = x != 0 && x - x == 0;
    for (; ordinary && (x > step || x < -step); wide.exponent += 512)
        x /= step;
    for (; ordinary && x * step < 1 && x * step > -1; wide.exponent -= 512)
        x *= step;
    wide.hi = (double)x;
    wide.lo = ordinary ? (double)(x - wide.hi) : 0;
    wide.tail = ordinary ? (double)(x - wide.hi - wide.lo) : 0;
    return wide;
}

PK_INLINE pk_float128 pk_wide_to_float128(pk_wide_real x)
{
    const double step = ldexp(1.0, 512);
    pk_float128 value = x.lo == 0 ? x.hi : x.hi + ((pk_float128)x.lo + x.tail);
    value *= ldexp(1.0, x.exponent % 512);
    for (int steps = x.exponent / 512; steps != 0; steps += steps > 0 ? -1 : 1)
        value = steps > 0 ? value * step : value / step;
    return value;
}
#endif

#endif
