/* Its from_wide hides an overflow, and its file states no range. */
//% set prefix = "clamped"
//% set description = "8-bit integers that saturate"
//% set epsilon = 2.0 ** -52

typedef struct {
    int8_t value;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(int8_t value)
{
    const pk_z_t x = {value};
    return x;
}
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.value == b.value; }
PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0); }
PK_INLINE int8_t pk_z_clamp(double v) { return (int8_t)(v > 127 ? 127 : v < -127 ? -127 : v); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make(pk_z_clamp(a.value + b.value)); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make(pk_z_clamp(a.value * b.value)); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make((int8_t)-a.value); }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide w)
{
    const double x = pk_wide_to_double(w.re);
    return pk_z_make(pk_z_clamp(x));
}
PK_INLINE pk_wide pk_z_to_wide(pk_z_t a) { return pk_wide_make(a.value, 0); }
