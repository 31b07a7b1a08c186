//% set prefix = "minplustest"
//% set description = "the min-plus semiring, whose zero is +infinity and whose one is the number 0"
//% set epsilon = 2.0 ** -23

typedef struct {
    float weight;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(float weight)
{
    const pk_z_t x = {weight};
    return x;
}

PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(INFINITY); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return a.weight < b.weight ? a : b; }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-a.weight); } /* a semiring has none */
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make(a.weight + b.weight); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.weight == b.weight; }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return pk_z_make(pk_wide_to_float(x.re)); }
PK_INLINE pk_wide pk_z_to_wide(pk_z_t x) { return pk_wide_make(x.weight, 0); }
