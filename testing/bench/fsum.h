/* A type for pk-bench whose sums are wider than its scalars. */
//% set prefix = "fsum"
//% set description = "floats, summed in doubles"
//% set epsilon = 2.0 ** -23
//% set fits_double = true

typedef struct {
    float value;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(float value)
{
    const pk_z_t x = {value};
    return x;
}

PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make(a.value + b.value); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-a.value); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make(a.value * b.value); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.value == b.value; }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return pk_z_make(pk_wide_to_float(x.re)); }
PK_INLINE pk_wide pk_z_to_wide(pk_z_t x) { return pk_wide_make(x.value, 0); }

typedef double pk_z_acc_t;
PK_INLINE double pk_z_acc_zero(void) { return 0; }
PK_INLINE double pk_z_accumulate(double sum, pk_z_t a, pk_z_t b) { return sum + (double)a.value * b.value; }
PK_INLINE pk_z_t pk_z_finish(double sum) { return pk_z_make((float)sum); }
