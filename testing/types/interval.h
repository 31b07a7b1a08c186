/* Every operation rounds outwards, and so does from_wide, by the sign of lo. */
//% set prefix = "interval"
//% set description = "intervals of doubles"
//% set epsilon = 2.0 ** -52

typedef struct {
    double lo, hi;
} pk_z_t;

PK_INLINE pk_z_t pk_z_make(double lo, double hi)
{
    const pk_z_t x = {lo, hi};
    return x;
}
PK_INLINE double pk_z_down(double s, double e) { return e < 0 ? nextafter(s, -INFINITY) : s; }
PK_INLINE double pk_z_sum_down(double a, double b)
{
    const double s = a + b, t = s - a;
    return pk_z_down(s, (a - (s - t)) + (b - t));
}
PK_INLINE double pk_z_mul_down(double a, double b)
{
    const double p = fma(a, b, 0);
    return pk_z_down(p, fma(a, b, -p));
}
PK_INLINE double pk_z_least(pk_z_t a, pk_z_t b)
{
    return fmin(fmin(pk_z_mul_down(a.lo, b.lo), pk_z_mul_down(a.lo, b.hi)),
                fmin(pk_z_mul_down(a.hi, b.lo), pk_z_mul_down(a.hi, b.hi)));
}
PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0, 0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1, 1); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-a.hi, -a.lo); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b)
{
    return pk_z_make(pk_z_sum_down(a.lo, b.lo), -pk_z_sum_down(-a.hi, -b.hi));
}
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make(pk_z_least(a, b), -pk_z_least(pk_z_neg(a), b)); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.lo == b.lo && a.hi == b.hi; }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide w)
{
    return pk_z_make(pk_z_down(w.re.hi, w.re.lo), -pk_z_down(-w.re.hi, -w.re.lo));
}
typedef double pk_z_part_t;
