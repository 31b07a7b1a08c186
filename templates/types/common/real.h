/* The operations of a real type that C has built in. */

PK_INLINE pk_z_t pk_z_make(pk_z_t x) { return x; }
PK_INLINE pk_z_t pk_z_zero(void) { return 0; }
PK_INLINE pk_z_t pk_z_one(void) { return 1; }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return a + b; }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return -a; }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return a * b; }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a == b; }

/* One expression, so that every compiler may fuse it. */
PK_INLINE pk_z_t pk_z_accumulate(pk_z_t sum, pk_z_t a, pk_z_t b) { return sum + a * b; }

PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return (pk_z_t)pk_wide_round(x.re, sizeof(pk_z_t)); }
PK_INLINE pk_wide pk_z_to_wide(pk_z_t x) { return pk_wide_make(x, 0); }
