/* A narrow complex type. It borrows its arithmetic from c. */
//% set prefix = "chalf"
//% set description = "complex half precision"
//% set epsilon = 2.0 ** -10
//% set complex = true
//% set fits_double = true
//% set builtin = true
//% set scalar_type = "c"

#include <polykern/ctype.h>

typedef struct {
    uint16_t re, im;
} pk_z_t;
typedef pk_c_t pk_z_scalar_t;
typedef float pk_z_real_t;

PK_INLINE pk_c_t pk_z_widen(pk_z_t x) { return pk_c_make(pk_float_of_half(x.re), pk_float_of_half(x.im)); }

PK_INLINE pk_z_t pk_z_narrow(pk_c_t x)
{
    const pk_z_t rounded = {pk_round_to_half(pk_c_re(x)), pk_round_to_half(pk_c_im(x))};
    return rounded;
}

PK_INLINE pk_c_t pk_z_zero(void) { return pk_c_zero(); }
PK_INLINE pk_c_t pk_z_one(void) { return pk_c_one(); }
PK_INLINE float pk_z_re(pk_c_t a) { return pk_c_re(a); }
PK_INLINE pk_c_t pk_z_conj(pk_c_t a) { return pk_c_conj(a); }
PK_INLINE pk_c_t pk_z_neg(pk_c_t a) { return pk_c_neg(a); }
PK_INLINE pk_c_t pk_z_add(pk_c_t a, pk_c_t b) { return pk_c_add(a, b); }
PK_INLINE pk_c_t pk_z_mul(pk_c_t a, pk_c_t b) { return pk_c_mul(a, b); }
PK_INLINE pk_c_t pk_z_div(pk_c_t a, pk_c_t b) { return pk_c_div(a, b); }
PK_INLINE pk_c_t pk_z_sqrt(pk_c_t a) { return pk_c_sqrt(a); }
PK_INLINE float pk_z_magnitude(pk_c_t a) { return pk_c_magnitude(a); }
PK_INLINE bool pk_z_equal(pk_c_t a, pk_c_t b) { return pk_c_equal(a, b); }
PK_INLINE pk_wide pk_z_to_wide(pk_c_t x) { return pk_c_to_wide(x); }

/* Rounding to odd first keeps the two roundings from adding up. */
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x)
{
    return pk_z_narrow(pk_c_make(pk_wide_to_odd_float(x.re), pk_wide_to_odd_float(x.im)));
}
