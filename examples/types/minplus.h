/* A semiring, so it has no neg. A sum is the shorter of two paths, and a product is one path after the other. */
//% set prefix = "minplus"
//% set description = "the min-plus semiring of floats"
//% set epsilon = 2.0 ** -23
//% set fits_double = true

typedef struct {
    float length;
} pk_z_t;

typedef float pk_z_part_t;

PK_INLINE pk_z_t pk_z_make(float length)
{
    const pk_z_t x = {length};
    return x;
}

PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(INFINITY); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make(a.length < b.length ? a.length : b.length); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make(a.length + b.length); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.length == b.length; }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return pk_z_make(pk_wide_to_float(x.re)); }
PK_INLINE pk_wide pk_z_to_wide(pk_z_t x) { return pk_wide_make(x.length, 0); }

/* The same as add and mul. Written as |a| sign(a) + b, the addition runs on the multipliers of AMD's processors, and
 * leaves their adders to the minimum. */
PK_INLINE pk_z_t pk_z_accumulate(pk_z_t sum, pk_z_t a, pk_z_t b)
{
    const float sign = pk_float_of_bits((pk_bits_of_float(a.length) & 1U << 31) | pk_bits_of_float(1));
    return pk_z_add(sum, pk_z_make(fabsf(a.length) * sign + b.length));
}
