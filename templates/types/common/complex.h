/* The operations of a complex type over a real one that C has built in. They are spelled out because C's own
 * product calls a library function to recover infinities, which BLAS does not do and no compiler vectorises. */

typedef pk_z_real_t pk_z_part_t;

PK_INLINE pk_z_real_t pk_z_re(pk_z_t x) { return PK_COMPLEX_RE(x); }
PK_INLINE pk_z_real_t pk_z_im(pk_z_t x) { return PK_COMPLEX_IM(x); }

PK_INLINE pk_z_t pk_z_make(pk_z_real_t re, pk_z_real_t im) { return PK_COMPLEX_MAKE(pk_z_t, re, im); }
PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0, 0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1, 0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make(pk_z_re(a) + pk_z_re(b), pk_z_im(a) + pk_z_im(b)); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-pk_z_re(a), -pk_z_im(a)); }
PK_INLINE pk_z_t pk_z_conj(pk_z_t a) { return pk_z_make(pk_z_re(a), -pk_z_im(a)); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return pk_z_re(a) == pk_z_re(b) && pk_z_im(a) == pk_z_im(b); }

PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b)
{
    return pk_z_make(pk_z_re(a) * pk_z_re(b) - pk_z_im(a) * pk_z_im(b),
                     pk_z_re(a) * pk_z_im(b) + pk_z_im(a) * pk_z_re(b));
}

//% include "range.h"

PK_INLINE pk_z_real_t pk_z_size_of(pk_z_real_t part) { return (pk_z_real_t)fabs((double)part); }

/* Smith's method, which squares no part. Its sums could still overflow or lose bits, so both numbers are scaled. */
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b)
{
    const pk_z_real_t for_a = pk_z_safe_scale(pk_z_size_of(pk_z_re(a)), pk_z_size_of(pk_z_im(a)));
    const pk_z_real_t for_b = pk_z_safe_scale(pk_z_size_of(pk_z_re(b)), pk_z_size_of(pk_z_im(b)));
    const bool mostly_real = pk_z_size_of(pk_z_re(b)) >= pk_z_size_of(pk_z_im(b));
    const pk_z_real_t ratio = (mostly_real ? pk_z_im(b) : pk_z_re(b)) / (mostly_real ? pk_z_re(b) : pk_z_im(b));
    const pk_z_t turn = pk_z_make(mostly_real ? 1 : ratio, -(mostly_real ? ratio : 1));
    const pk_z_t turned = pk_z_mul(pk_z_make(pk_z_re(a) * for_a, pk_z_im(a) * for_a), turn);
    const pk_z_real_t size = pk_z_re(pk_z_mul(pk_z_make(pk_z_re(b) * for_b, pk_z_im(b) * for_b), turn));
    const pk_z_real_t back = for_b * pk_z_inverse_of_scale(for_a);
    return pk_z_make(pk_z_re(turned) / size * back, pk_z_im(turned) / size * back);
}

PK_INLINE pk_z_t pk_z_sqrt(pk_z_t a) { return pk_z_make((pk_z_real_t)sqrt((double)pk_z_re(a)), 0); }

PK_INLINE pk_z_real_t pk_z_magnitude(pk_z_t a)
{
    return pk_z_sum_of_sizes(pk_z_size_of(pk_z_re(a)), pk_z_size_of(pk_z_im(a)));
}

/* Adding from the left makes this four fused multiply-adds. */
PK_INLINE pk_z_t pk_z_accumulate(pk_z_t sum, pk_z_t a, pk_z_t b)
{
    return pk_z_make(pk_z_re(sum) + pk_z_re(a) * pk_z_re(b) - pk_z_im(a) * pk_z_im(b),
                     pk_z_im(sum) + pk_z_re(a) * pk_z_im(b) + pk_z_im(a) * pk_z_re(b));
}

PK_INLINE pk_z_t pk_z_from_wide(pk_wide x)
{
    return pk_z_make(PK_WIDE_TO(pk_z_real_t, x.re), PK_WIDE_TO(pk_z_real_t, x.im));
}

PK_INLINE pk_wide pk_z_to_wide(pk_z_t x) { return pk_wide_make(pk_z_re(x), pk_z_im(x)); }

PK_INLINE void pk_z_to_doubles(pk_z_t x, double *terms)
{
    terms[0] = pk_z_re(x);
    terms[1] = pk_z_im(x);
}

PK_INLINE pk_z_t pk_z_from_doubles(const double *terms)
{
    return pk_z_make((pk_z_real_t)terms[0], (pk_z_real_t)terms[1]);
}
