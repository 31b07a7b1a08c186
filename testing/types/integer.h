/* Its division truncates, and stops the program if the divisor is zero. */
//% set prefix = "integer"
//% set description = "32-bit integers"
//% set epsilon = 2.0 ** -52

typedef struct {
    int32_t value;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(int32_t value)
{
    const pk_z_t x = {value};
    return x;
}
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.value == b.value; }
PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make((int32_t)((uint32_t)a.value + (uint32_t)b.value)); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make((int32_t)((uint32_t)a.value * (uint32_t)b.value)); }
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b) { return pk_z_make(a.value / b.value); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-a.value); }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide w)
{
    const double x = pk_wide_to_double(w.re);
    return pk_z_make((int32_t)(int64_t)x);
}
PK_INLINE pk_wide pk_z_to_wide(pk_z_t a) { return pk_wide_make(a.value, 0); }
PK_INLINE double pk_z_magnitude(pk_z_t a) { return fabs((double)a.value); }
PK_INLINE pk_z_t pk_z_sqrt(pk_z_t a) { return pk_z_make((int32_t)sqrt(a.value)); }
