/* A value with its derivative. A product of dual matrices carries the derivative of the product. */
//% set prefix = "dual"
//% set description = "dual numbers, for automatic differentiation"
//% set epsilon = 2.0 ** -52

typedef struct {
    double value, slope;
} pk_z_t;

/* The struct is made of doubles, which lets the CPU's kernels vectorise it. */
typedef double pk_z_part_t;

PK_INLINE pk_z_t pk_z_make(double value, double slope)
{
    const pk_z_t x = {value, slope};
    return x;
}

PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0, 0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1, 0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make(a.value + b.value, a.slope + b.slope); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-a.value, -a.slope); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b)
{
    return pk_z_make(a.value * b.value, a.value * b.slope + a.slope * b.value);
}
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.value == b.value && a.slope == b.slope; }

/* A number becomes a constant. There is no pk_z_to_wide, since the way back would lose the slope. */
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return pk_z_make(pk_wide_to_double(x.re), 0); }
