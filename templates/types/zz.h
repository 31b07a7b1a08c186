//% set prefix = "zz"
//% set description = "double-double complex"
//% set epsilon = 2.0 ** -104
//% set complex = true
//% set doubles = 2
//% set real = "dd"
//% set lower = "z"

//% include "common/twofold.h"

typedef struct pk_twofold pk_z_real_t;
typedef double pk_z_part_t;

typedef struct {
    pk_z_real_t re, im;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(pk_z_real_t re, pk_z_real_t im)
{
    const pk_z_t x = {re, im};
    return x;
}

PK_INLINE pk_z_real_t pk_z_re(pk_z_t x) { return x.re; }
PK_INLINE pk_z_real_t pk_z_im(pk_z_t x) { return x.im; }
PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(pk_twofold_of(0, 0), pk_twofold_of(0, 0)); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(pk_twofold_of(1, 0), pk_twofold_of(0, 0)); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b)
{
    return pk_z_make(pk_twofold_add(a.re, b.re), pk_twofold_add(a.im, b.im));
}
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(pk_twofold_neg(a.re), pk_twofold_neg(a.im)); }
PK_INLINE pk_z_t pk_z_conj(pk_z_t a) { return pk_z_make(a.re, pk_twofold_neg(a.im)); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return pk_twofold_equal(a.re, b.re) && pk_twofold_equal(a.im, b.im); }

/* An accumulator's pairs need not be normal. */
typedef pk_z_t pk_z_acc_t;
PK_INLINE pk_z_acc_t pk_z_acc_zero(void) { return pk_z_zero(); }
PK_INLINE pk_z_acc_t pk_z_tidy(pk_z_acc_t sum)
{
    return pk_z_make(pk_twofold_normal(sum.re), pk_twofold_normal(sum.im));
}
PK_INLINE pk_z_t pk_z_finish(pk_z_acc_t sum) { return pk_z_tidy(sum); }

PK_INLINE pk_z_acc_t pk_z_add_products(bool guarded, pk_z_acc_t sum, pk_z_t a, pk_z_t b)
{
    sum = pk_z_make(pk_twofold_add_product(guarded, sum.re, a.re, b.re),
                    pk_twofold_add_product(guarded, sum.im, a.re, b.im));
    return pk_z_make(pk_twofold_add_product(guarded, sum.re, pk_twofold_neg(a.im), b.im),
                     pk_twofold_add_product(guarded, sum.im, a.im, b.re));
}

PK_INLINE pk_z_acc_t pk_z_accumulate(pk_z_acc_t sum, pk_z_t a, pk_z_t b) { return pk_z_add_products(true, sum, a, b); }

PK_INLINE pk_z_acc_t pk_z_accumulate_unguarded(pk_z_acc_t sum, pk_z_t a, pk_z_t b)
{
    return pk_z_add_products(false, sum, a, b);
}

PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_finish(pk_z_accumulate(pk_z_acc_zero(), a, b)); }

//% include "common/range.h"

/* By a power of two. */
PK_INLINE pk_z_t pk_z_times_power(pk_z_t a, double power)
{
    return pk_z_make(pk_twofold_times_power(a.re, power), pk_twofold_times_power(a.im, power));
}

/* Smith's method, as for the other complex types. A division inside a branch would keep loops from vectorising. */
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b)
{
    const double for_a = pk_z_safe_scale(fabs(a.re.hi), fabs(a.im.hi));
    const double for_b = pk_z_safe_scale(fabs(b.re.hi), fabs(b.im.hi));
    a = pk_z_times_power(a, for_a);
    b = pk_z_times_power(b, for_b);
    const bool mostly_real = fabs(b.re.hi) >= fabs(b.im.hi);
    const pk_z_real_t ratio = pk_twofold_div(mostly_real ? b.im : b.re, mostly_real ? b.re : b.im);
    const pk_z_t turn =
        mostly_real ? pk_z_make(pk_twofold_of(1, 0), pk_twofold_neg(ratio)) : pk_z_make(ratio, pk_twofold_of(-1, 0));
    const pk_z_t turned = pk_z_mul(a, turn);
    const pk_z_real_t size = pk_z_mul(b, turn).re;
    return pk_z_times_power(pk_z_make(pk_twofold_div(turned.re, size), pk_twofold_div(turned.im, size)),
                            for_b * pk_z_inverse_of_scale(for_a));
}

PK_INLINE pk_z_t pk_z_sqrt(pk_z_t a) { return pk_z_make(pk_twofold_sqrt(a.re), pk_twofold_of(0, 0)); }
PK_INLINE double pk_z_magnitude(pk_z_t a) { return pk_z_sum_of_sizes(fabs(a.re.hi), fabs(a.im.hi)); }

/** The modulus. Its squares are taken away from the ends of the range. */
PK_INLINE pk_z_real_t pk_z_abs(pk_z_t a)
{
    const double largest = fmax(fabs(a.re.hi), fabs(a.im.hi));
    const double scale = ldexp(1.0, largest > 1e100 ? -600 : largest < 1e-100 ? 700 : 0);
    a = pk_z_times_power(a, scale);
    return pk_twofold_times_power(pk_twofold_sqrt(pk_z_mul(a, pk_z_conj(a)).re), 1 / scale);
}

PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return pk_z_make(pk_twofold_from_wide(x.re), pk_twofold_from_wide(x.im)); }

PK_INLINE pk_wide pk_z_to_wide(pk_z_t x)
{
    const pk_wide wide = {pk_twofold_to_wide(x.re), pk_twofold_to_wide(x.im)};
    return wide;
}

PK_INLINE void pk_z_to_doubles(pk_z_t x, double *terms) { memcpy(terms, &x, sizeof x); }

PK_INLINE pk_z_t pk_z_from_doubles(const double *terms)
{
    return pk_z_make(pk_twofold_sum(false, terms[0], terms[1]), pk_twofold_sum(false, terms[2], terms[3]));
}
