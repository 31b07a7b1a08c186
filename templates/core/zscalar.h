/* Arithmetic on single scalars that follows from a type's own operations; for the host and the device. */
#ifndef PK_Z_SCALAR_H
#define PK_Z_SCALAR_H

#include "runtime/integers.h"

#include <polykern/base.h>
#include <polykern/ztype.h>

/* The entries refuse a type that lacks an operation, so what stands in for one in this file is never used. */

//% if not type.has("neg")
#if !PK_Z_HAS_NEG
PK_INLINE pk_z_scalar_t pk_z_neg(pk_z_scalar_t a) { return a; }
//% if "sub" not in type.defined
PK_INLINE pk_z_scalar_t pk_z_sub(pk_z_scalar_t a, pk_z_scalar_t b) { return pk_z_add(a, b); }
//% endif
#endif
//% endif

PK_INLINE pk_z_scalar_t pk_z_minus_one(void) { return pk_z_neg(pk_z_one()); }

/** A sum stalls once its terms are lost in its rounding, as one of floats does at 2^24 of them. A coarse type therefore
 *  adds at most so many terms in a row, and then adds up such sums. */
#define PK_Z_IS_COARSE (PK_Z_EPSILON > 0x1p-30)
enum { PK_Z_LONGEST_SUM = 1 << 16 };

/** Adds a finished sum to a total of such. */
PK_INLINE pk_z_acc_t pk_z_add_sum(pk_z_acc_t total, pk_z_acc_t sum)
{
    return pk_z_tidy(pk_z_accumulate(total, pk_z_finish(sum), pk_z_one()));
}

/** Whatever the type, infinity times zero is not zero. */
PK_INLINE bool pk_z_is_finite(pk_z_scalar_t x) { return pk_z_is_zero(pk_z_mul(x, pk_z_zero())); }

/* A tuned product first adds without the type's guards. If that leaves a NaN, it starts again with them. */

PK_INLINE pk_z_acc_t pk_z_accumulate_step(bool guarded, pk_z_acc_t sum, pk_z_scalar_t a, pk_z_scalar_t b)
{
#if PK_Z_HAS_GUARDS
    //% if "accumulate_unguarded" in type.defined
    if (!guarded)
        return pk_z_accumulate_unguarded(sum, a, b);
        //% endif
#endif
    (void)guarded;
    return pk_z_accumulate(sum, a, b);
}

PK_INLINE bool pk_z_needs_guards(const pk_z_part_t *parts, int count)
{
    int64_t nans = 0;
#if PK_Z_HAS_GUARDS
    for (int i = 0; i < count; i++)
        nans += parts[i] != parts[i];
#endif
    (void)parts, (void)count;
    return nans != 0;
}

PK_INLINE pk_z_scalar_t pk_z_real_part(pk_z_scalar_t x)
{
    pk_z_real_t part;
    memcpy((void *)&part, &x, sizeof part);
    return PK_Z_IS_COMPLEX ? pk_z_of_real(part) : x;
}

/** *element = value. GCC vectorises no loop that stores a complex number whole. */
PK_INLINE void pk_z_store(pk_z_t *element, pk_z_t value)
{
    enum { PARTS = PK_Z_IS_BUILTIN && PK_Z_IS_COMPLEX && !PK_Z_IS_NARROW ? 2 : 0 };
    if (PARTS == 0)
        *element = value;
    for (int part = 0; part < PARTS; part++)
        ((pk_z_real_t *)element)[part] = ((const pk_z_real_t *)&value)[part];
}

/** An element as a scalar, or its conjugate. */
PK_INLINE pk_z_scalar_t pk_z_entry_of(pk_z_t element, bool conjugate)
{
    return conjugate ? pk_z_conj(pk_z_widen(element)) : pk_z_widen(element);
}

/** sum + a x, or sum + conj(a) x. */
PK_INLINE pk_z_acc_t pk_z_add_term(pk_z_acc_t sum, pk_z_t a, bool conjugate, pk_z_t x)
{
    return pk_z_tidy(pk_z_accumulate(sum, conjugate ? pk_z_conj(pk_z_widen(a)) : pk_z_widen(a), pk_z_widen(x)));
}

/** A factor of 1 leaves even an infinity as it is. */
PK_INLINE pk_z_scalar_t pk_z_times(pk_z_scalar_t factor, pk_z_scalar_t x)
{
    return pk_z_is_one(factor) ? x : pk_z_mul(factor, x);
}

/** For a real factor: each part of x is scaled alone, so that an infinite one does not make the other NaN. */
PK_INLINE pk_z_scalar_t pk_z_times_real(pk_z_scalar_t factor, pk_z_scalar_t x)
{
    //% if type.complex
    pk_z_real_t parts[2];
    if (sizeof parts == sizeof x) {
        memcpy((void *)parts, &x, sizeof x);
        for (int i = 0; i < 2; i++)
            parts[i] = pk_z_re(pk_z_times(factor, pk_z_of_real(parts[i])));
        memcpy((void *)&x, parts, sizeof x);
        return x;
    }
    //% endif
    return pk_z_times(factor, x);
}

/** The last step of a product: alpha sum + beta *c, not yet rounded to an element. With beta = 0, *c is not read. */
PK_INLINE pk_z_scalar_t pk_z_updated(const pk_z_t *c, pk_z_scalar_t alpha, pk_z_scalar_t sum, pk_z_scalar_t beta)
{
    const pk_z_scalar_t product = pk_z_times(alpha, sum);
    if (pk_z_is_zero(beta))
        return product;
    return pk_z_add(product, pk_z_times(beta, pk_z_widen(*c)));
}

PK_INLINE bool pk_z_is_stored_as_zero(pk_z_scalar_t a) { return pk_z_is_zero(pk_z_widen(pk_z_narrow(a))); }

/** sum + a b, in one step if the type's sums are scalars. */
PK_INLINE pk_z_scalar_t pk_z_multiply_add(pk_z_scalar_t sum, pk_z_scalar_t a, pk_z_scalar_t b)
{
    //% if "acc_t" not in type.defined
    if (sizeof(pk_z_acc_t) == sizeof sum)
        return pk_z_tidy(pk_z_accumulate(sum, a, b));
    //% endif
    return pk_z_add(sum, pk_z_mul(a, b));
}

/** Whether memset can write the type's zeros. */
static inline bool pk_z_zero_is_blank(void)
{
    const pk_z_t zero = pk_z_narrow(pk_z_zero());
    const char blank[sizeof zero] = {0};
    return memcmp(&zero, blank, sizeof zero) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
}

//% if "div" in type.defined and not (type.builtin or type.doubles)
/** Whether dividing by zero could stop the program, as it does in integers and in fixed point. */
PK_INLINE bool pk_z_division_may_trap(void)
{
    const pk_z_scalar_t two = pk_z_add(pk_z_one(), pk_z_one());
    if (!PK_Z_HAS_INFINITY || pk_z_is_zero(two))
        return true;
    pk_z_scalar_t tiny = pk_z_div(pk_z_one(), two);
    for (int exponent = 1; exponent < 64; exponent *= 2)
        tiny = pk_z_mul(tiny, tiny);
    return pk_z_is_zero(tiny);
}
//% endif

/** Kernels divide by zero in the lanes that they do not use, and in a singular matrix. */
PK_INLINE pk_z_scalar_t pk_z_quotient(pk_z_scalar_t a, pk_z_scalar_t b)
{
    //% if "div" in type.defined and not (type.builtin or type.doubles)
    if (!PK_Z_IS_BUILTIN && pk_z_is_zero(b) && pk_z_division_may_trap())
        return b;
    //% endif
    //% if "div" in type.defined
    if (PK_Z_HAS_DIV)
        return pk_z_div(a, b);
    //% endif
    return pk_z_mul(a, b);
}

PK_INLINE pk_z_scalar_t pk_z_inverse_of_real(pk_z_scalar_t x)
{
    //% if type.builtin
    if (PK_Z_IS_BUILTIN)
        return pk_z_of_real(1 / pk_z_re(x));
    //% endif
    return pk_z_quotient(pk_z_one(), x);
}

PK_INLINE pk_z_scalar_t pk_z_root(pk_z_scalar_t a)
{
    //% if "sqrt" in type.defined
    if (PK_Z_HAS_SQRT)
        return pk_z_sqrt(a);
    //% endif
    return a;
}

//% if not type.has("magnitude")
#if !PK_Z_HAS_MAGNITUDE
PK_INLINE float pk_z_magnitude(pk_z_scalar_t a) { return !pk_z_is_zero(a); }
#endif
//% endif

typedef __typeof__(pk_z_magnitude(pk_z_zero())) pk_z_size;

/** Whether it is far from both ends of even a float's range. */
PK_INLINE bool pk_z_is_mid_range(pk_z_scalar_t x)
{
    return (int)(pk_z_magnitude(x) > 0x1p-100F) & (int)(pk_z_magnitude(x) < 0x1p100F);
}

/** Whether multiplying by the inverse of this is as good as dividing by it. A user's type need not have inverses. */
PK_INLINE bool pk_z_has_safe_inverse(pk_z_scalar_t x)
{
    if (PK_Z_IS_EXACT)
        return pk_z_is_one(pk_z_mul(x, pk_z_quotient(pk_z_one(), x)));
    return PK_Z_IS_BUILTIN && pk_z_is_mid_range(x);
}

PK_INLINE bool pk_z_have_safe_inverses(const pk_z_t *first, int64_t apart, int64_t count)
{
    bool all = true;
    for (int64_t i = 0; i < count; i++)
        all &= pk_z_has_safe_inverse(pk_z_widen(first[i * apart]));
    return all;
}

#endif
