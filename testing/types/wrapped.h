/* An exact machine integer that states no range, and whose conversions pass through a double. */
//% set prefix = "wrapped"
//% set description = "unsigned 64-bit integers"
//% set exact = true

typedef uint64_t pk_z_t;

PK_INLINE pk_z_t pk_z_zero(void) { return 0; }
PK_INLINE pk_z_t pk_z_one(void) { return 1; }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return a + b; }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return a * b; }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a == b; }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return (uint64_t)(int64_t)pk_wide_to_double(x.re); }
PK_INLINE pk_wide pk_z_to_wide(pk_z_t x) { return pk_wide_make((double)x, 0); }
