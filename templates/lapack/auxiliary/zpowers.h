/* Exact scaling by powers of two, for a type that has norms and is not narrow; for the host and the device. */
#ifndef PK_Z_POWERS_H
#define PK_Z_POWERS_H

#include "lapack/lange/zlange.h"

PK_INLINE pk_z_scalar_t pk_z_from_wide_real(double x, int exponent)
{
    const pk_wide wide = {{x, 0, 0, exponent}, {0, 0, 0, 0}};
    //% if type.has_norm
    if (PK_Z_HAS_NORM)
        return pk_z_widen(pk_z_from_wide(wide));
    //% endif
    return wide.re.hi == 0 ? pk_z_zero() : pk_z_one();
}

PK_INLINE pk_z_scalar_t pk_z_from_double(double x) { return pk_z_from_wide_real(x, 0); }

/** In three factors, since the power itself may be out of range. */
typedef struct {
    pk_z_scalar_t third, rest;
} pk_z_power;

PK_INLINE pk_z_power pk_z_two_to(int exponent)
{
    const pk_z_power power = {pk_z_from_wide_real(1, exponent / 3),
                              pk_z_from_wide_real(1, exponent - exponent / 3 * 2)};
    return power;
}

PK_INLINE pk_z_scalar_t pk_z_by_power(pk_z_scalar_t x, pk_z_power power)
{
    return pk_z_mul(pk_z_mul(pk_z_mul(x, power.third), power.third), power.rest);
}

PK_INLINE pk_z_scalar_t pk_z_ldexp(pk_z_scalar_t x, int exponent)
{
    return exponent == 0 ? x : pk_z_by_power(x, pk_z_two_to(exponent));
}

enum { PK_Z_EXPONENT_OF_ZERO = -(1 << 20), PK_Z_EXPONENT_OF_INFINITY = 1 << 20 }; /* the second is NaN's too */

PK_INLINE int pk_z_exponent_of(pk_z_size size)
{
    if (size == 0 || !(size < (pk_z_size)INFINITY))
        return size == 0 ? PK_Z_EXPONENT_OF_ZERO : PK_Z_EXPONENT_OF_INFINITY;
    int exponent = 0;
    for (; sizeof size > sizeof(double) && size > 0x1p100F; exponent += 100)
        size *= 0x1p-100F;
    for (; sizeof size > sizeof(double) && size < 0x1p-100F; exponent -= 100)
        size *= 0x1p100F;
    return exponent + ilogb((double)size);
}

/** Numbers within this many binades of 1 can be squared and added up in any type. */
enum { PK_Z_MODERATE_BINADES = sizeof(pk_z_size) > sizeof(float) ? 100 : 20 };

/** What to take off an exponent: all of it if it is extreme, and else nothing. */
PK_INLINE int pk_z_excess(int exponent)
{
    const int size = exponent < 0 ? -exponent : exponent;
    return size > PK_Z_MODERATE_BINADES && size < PK_Z_EXPONENT_OF_INFINITY ? exponent : 0;
}

#endif
