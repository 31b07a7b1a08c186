/* Most of its bytes are padding, and it needs more alignment than malloc gives. */
//% set prefix = "padded"
//% set description = "long double, aligned to 32 bytes"
//% set epsilon = 2.0 ** -63
//% set gpu = false

typedef struct {
    __attribute__((aligned(32))) long double value;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(long double value)
{
    const pk_z_t x = {value};
    return x;
}
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.value == b.value; }
PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make(a.value + b.value); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make(a.value * b.value); }
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b) { return pk_z_make(a.value / b.value); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-a.value); }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide w) { return pk_z_make((long double)pk_wide_to_float128(w.re)); }
PK_INLINE pk_wide pk_z_to_wide(pk_z_t a)
{
    const pk_wide wide = {pk_wide_of_float128(a.value), {0, 0, 0, 0}};
    return wide;
}
PK_INLINE long double pk_z_magnitude(pk_z_t a) { return fabsl(a.value); }
PK_INLINE pk_z_t pk_z_sqrt(pk_z_t a) { return pk_z_make(sqrtl(a.value)); }
