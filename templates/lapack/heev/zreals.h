/* Arithmetic on scalars that are known to be real, without the work on their imaginary parts; for the host and the
 * device. */
#ifndef PK_Z_REALS_H
#define PK_Z_REALS_H

#include "lapack/auxiliary/zpowers.h"

/** A real factor times any x. */
PK_INLINE pk_z_scalar_t pk_z_scaled_by(pk_z_scalar_t factor, pk_z_scalar_t x)
{
    //% if type.builtin and type.complex
    if (PK_Z_IS_BUILTIN && PK_Z_IS_COMPLEX) { /* through a union, as a loop with memcpy would not vectorise */
        union {
            pk_z_scalar_t whole;
            pk_z_real_t parts[2];
        } product = {x};
        product.parts[0] *= pk_z_re(factor);
        product.parts[1] *= pk_z_re(factor);
        return product.whole;
    }
    //% endif
    return pk_z_mul(pk_z_real_part(factor), x);
}

PK_INLINE pk_z_scalar_t pk_z_real_mul(pk_z_scalar_t a, pk_z_scalar_t b)
{
    return pk_z_real_part(pk_z_mul(pk_z_real_part(a), pk_z_real_part(b)));
}

/** sum + |x|^2. */
PK_INLINE pk_z_scalar_t pk_z_plus_square(pk_z_scalar_t sum, pk_z_scalar_t x)
{
    return pk_z_real_part(pk_z_multiply_add(sum, pk_z_conj(x), x));
}

PK_INLINE bool pk_z_is_negative(pk_z_scalar_t x)
{
    //% if type.builtin
    if (PK_Z_IS_BUILTIN)
        return pk_z_re(x) < 0;
    //% elif type.doubles
    double terms[sizeof x / sizeof(double) + 2];
    if (!PK_Z_IS_BUILTIN) { /* unlike the general way, this vectorises */
        pk_z_to_doubles(x, terms);
        return terms[0] < 0;
    }
    //% endif
    return pk_z_leading(x) < 0;
}

PK_INLINE pk_z_scalar_t pk_z_with_sign(bool is_negative, pk_z_scalar_t x) { return is_negative ? pk_z_neg(x) : x; }

/** For a real x that is not negative. */
PK_INLINE pk_z_scalar_t pk_z_with_sign_of(pk_z_scalar_t model, pk_z_scalar_t x)
{
    //% if type.builtin
    if (PK_Z_IS_BUILTIN)
        return pk_z_of_real((pk_z_real_t)copysign((double)pk_z_re(x), (double)pk_z_re(model)));
    //% endif
    return pk_z_with_sign(pk_z_is_negative(model), x);
}

#endif
