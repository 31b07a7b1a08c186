/* A sum of two floats that may lie far apart. Its conversions pass through a double, which then loses the second. */
//% set prefix = "twofloat"
//% set description = "float-float"
//% set epsilon = 2.0 ** -44

typedef struct {
    float hi, lo;
} pk_z_t;

PK_INLINE pk_z_t pk_z_sum(float a, float b)
{
    const float s = a + b, t = s - a;
    const pk_z_t x = {s, isfinite(s) ? (a - (s - t)) + (b - t) : 0};
    return x;
}
PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_sum(0, 0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_sum(1, 0); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b)
{
    pk_z_t s = pk_z_sum(a.hi, b.hi), t = pk_z_sum(a.lo, b.lo);
    s = pk_z_sum(s.hi, s.lo + t.hi);
    return pk_z_sum(s.hi, s.lo + t.lo);
}
PK_INLINE pk_z_t pk_z_neg(pk_z_t a)
{
    const pk_z_t x = {-a.hi, -a.lo};
    return x;
}
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b)
{
    const float p = fmaf(a.hi, b.hi, 0);
    return pk_z_sum(p, isfinite(p) ? fmaf(a.hi, b.lo, fmaf(a.lo, b.hi, fmaf(a.hi, b.hi, -p))) : 0);
}
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.hi == b.hi && a.lo == b.lo; }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide w)
{
    const double d = pk_wide_to_double(w.re);
    const float hi = (float)d;
    const pk_z_t alone = {hi, 0};
    return isfinite(hi) && hi != 0 ? pk_z_sum(hi, (float)(d - hi)) : alone;
}
PK_INLINE pk_wide pk_z_to_wide(pk_z_t a) { return pk_wide_make(a.lo == 0 ? a.hi : (double)a.hi + a.lo, 0); }
