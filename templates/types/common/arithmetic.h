/* The operations on a pk_z_scalar_t that C has built in. */

PK_INLINE pk_z_scalar_t pk_z_zero(void) { return 0; }
PK_INLINE pk_z_scalar_t pk_z_one(void) { return 1; }
PK_INLINE pk_z_scalar_t pk_z_add(pk_z_scalar_t a, pk_z_scalar_t b) { return a + b; }
PK_INLINE pk_z_scalar_t pk_z_neg(pk_z_scalar_t a) { return -a; }
PK_INLINE pk_z_scalar_t pk_z_mul(pk_z_scalar_t a, pk_z_scalar_t b) { return a * b; }
PK_INLINE pk_z_scalar_t pk_z_div(pk_z_scalar_t a, pk_z_scalar_t b) { return a / b; }
PK_INLINE pk_z_scalar_t pk_z_sqrt(pk_z_scalar_t a) { return (pk_z_scalar_t)sqrt((double)a); }
PK_INLINE pk_z_scalar_t pk_z_magnitude(pk_z_scalar_t a) { return (pk_z_scalar_t)fabs((double)a); }
PK_INLINE bool pk_z_equal(pk_z_scalar_t a, pk_z_scalar_t b) { return a == b; }
PK_INLINE pk_wide pk_z_to_wide(pk_z_scalar_t x) { return pk_wide_make(x, 0); }

/* One expression, so that every compiler may fuse it. */
PK_INLINE pk_z_scalar_t pk_z_accumulate(pk_z_scalar_t sum, pk_z_scalar_t a, pk_z_scalar_t b) { return sum + a * b; }
