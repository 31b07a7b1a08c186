//% set prefix = "dd"
//% set description = "double-double"
//% set epsilon = 2.0 ** -104
//% set doubles = 2
//% set lower = "d"

//% include "common/twofold.h"

typedef struct pk_twofold pk_z_t;
typedef double pk_z_part_t;

/** hi + lo, exactly. */
PK_INLINE pk_z_t pk_z_make(double hi, double lo)
{
    return pk_twofold_normal(pk_twofold_sum(true, hi, pk_if_finite(hi, lo)));
}
PK_INLINE pk_z_t pk_z_zero(void) { return pk_twofold_of(0, 0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_twofold_of(1, 0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_twofold_add(a, b); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_twofold_neg(a); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_twofold_normal(pk_twofold_product(a, b)); }
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b) { return pk_twofold_div(a, b); }
PK_INLINE pk_z_t pk_z_sqrt(pk_z_t a) { return pk_twofold_sqrt(a); }
PK_INLINE double pk_z_magnitude(pk_z_t a) { return fabs(a.hi); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return pk_twofold_equal(a, b); }
PK_INLINE bool pk_z_less(pk_z_t a, pk_z_t b) { return a.hi < b.hi || (a.hi == b.hi && a.lo < b.lo); }
PK_INLINE pk_z_t pk_z_abs(pk_z_t a) { return copysign(1.0, a.hi) < 0 ? pk_z_neg(a) : a; }

/* An accumulator is a pair that need not be normal. */
typedef pk_z_t pk_z_acc_t;
PK_INLINE pk_z_acc_t pk_z_acc_zero(void) { return pk_z_zero(); }
PK_INLINE pk_z_acc_t pk_z_tidy(pk_z_acc_t sum) { return pk_twofold_normal(sum); }
PK_INLINE pk_z_t pk_z_finish(pk_z_acc_t sum) { return pk_z_tidy(sum); }

PK_INLINE pk_z_acc_t pk_z_accumulate(pk_z_acc_t sum, pk_z_t a, pk_z_t b)
{
    return pk_twofold_add_product(true, sum, a, b);
}

PK_INLINE pk_z_acc_t pk_z_accumulate_unguarded(pk_z_acc_t sum, pk_z_t a, pk_z_t b)
{
    return pk_twofold_add_product(false, sum, a, b);
}

PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return pk_twofold_from_wide(x.re); }

PK_INLINE pk_wide pk_z_to_wide(pk_z_t x)
{
    const pk_wide wide = {pk_twofold_to_wide(x), {0, 0, 0, 0}};
    return wide;
}

PK_INLINE void pk_z_to_doubles(pk_z_t x, double *terms) { memcpy(terms, &x, sizeof x); }
PK_INLINE pk_z_t pk_z_from_doubles(const double *terms) { return pk_twofold_sum(false, terms[0], terms[1]); }
