/* IEEE's 128-bit type, __float128 on x86-64. GPUs lack it. */
//% set prefix = "quad"
//% set description = "quadruple precision"
//% set epsilon = 2.0 ** -112
//% set gpu = false

typedef pk_float128 pk_z_t;

PK_INLINE pk_z_t pk_z_make(pk_z_t x) { return x; }
PK_INLINE pk_z_t pk_z_zero(void) { return 0; }
PK_INLINE pk_z_t pk_z_one(void) { return 1; }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return a + b; }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return -a; }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return a * b; }
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b) { return a / b; }
PK_INLINE pk_z_t pk_z_magnitude(pk_z_t a) { return a < 0 ? -a : a; }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a == b; }

/* One of Newton's steps from the root of a long double, which has the same range. */
PK_INLINE pk_z_t pk_z_sqrt(pk_z_t a)
{
    const pk_z_t root = sqrtl((long double)a);
    return root > 0 && root - root == 0 ? (root + a / root) / 2 : root;
}

PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return pk_wide_to_float128(x.re); }

PK_INLINE pk_wide pk_z_to_wide(pk_z_t x)
{
    const pk_wide wide = {pk_wide_of_float128(x), {0, 0, 0, 0}};
    return wide;
}
