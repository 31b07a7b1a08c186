//% set prefix = "boxedtest"
//% set description = "a double in a struct, which refinement factors in the library's s"
//% set epsilon = 2.0 ** -52
//% set fits_double = true
//% set lower = "s"
//% set higher = "dd"

typedef struct {
    double value;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(double value)
{
    const pk_z_t x = {value};
    return x;
}

PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make(a.value + b.value); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-a.value); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make(a.value * b.value); }
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b) { return pk_z_make(a.value / b.value); }
PK_INLINE pk_z_t pk_z_sqrt(pk_z_t a) { return pk_z_make(sqrt(a.value)); }
PK_INLINE double pk_z_magnitude(pk_z_t a) { return fabs(a.value); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.value == b.value; }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return pk_z_make(pk_wide_to_double(x.re)); }
PK_INLINE pk_wide pk_z_to_wide(pk_z_t x) { return pk_wide_make(x.value, 0); }
