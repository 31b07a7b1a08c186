/* A finite field whose file does not say that it is exact, and whose conversions pass through a double. */
//% set prefix = "residue"
//% set description = "integers modulo 2^31 - 1"
//% set epsilon = 2.0 ** -52

typedef struct {
    uint32_t value;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(uint32_t value)
{
    const pk_z_t x = {value};
    return x;
}
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.value == b.value; }
PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make((a.value + b.value) % 2147483647U); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b)
{
    return pk_z_make((uint32_t)((uint64_t)a.value * b.value % 2147483647U));
}
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make((2147483647U - a.value) % 2147483647U); }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide w)
{
    const double x = pk_wide_to_double(w.re);
    return pk_z_make((uint32_t)(((int64_t)x % 2147483647 + 2147483647) % 2147483647));
}
PK_INLINE pk_wide pk_z_to_wide(pk_z_t a) { return pk_wide_make(a.value, 0); }
PK_INLINE double pk_z_magnitude(pk_z_t a) { return fabs((double)a.value); }
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b)
{
    for (uint32_t e = 2147483645U; e; e /= 2, b = pk_z_mul(b, b))
        if (e & 1)
            a = pk_z_mul(a, b);
    return a;
}
