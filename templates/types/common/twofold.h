/* Numbers of two doubles, shared by the types built on them.
 *
 * Every product is an explicit fma, even a plain one: a compiler that contracts has nothing left to fuse, so the
 * results do not depend on its flags. An infinity or NaN is in hi, with lo = 0. */
#ifndef PK_TWOFOLD
#define PK_TWOFOLD

struct pk_twofold {
    double hi, lo;
};

PK_INLINE struct pk_twofold pk_twofold_of(double hi, double lo)
{
    const struct pk_twofold x = {hi, lo};
    return x;
}

/** What a sum took from its second term: the sum less the first. If the second is the largest double, that can round
 *  to an infinity although the sum does not, and is then the double before it. A branch would keep loops from
 * vectorising. */
PK_INLINE double pk_twofold_taken(double sum, double first)
{
    double taken = sum - first;
    uint64_t bits;
    memcpy(&bits, &taken, sizeof bits);
#ifdef __CUDA_ARCH__ /* on the integer units, which are idle */
    bits -= (__double2hiint(taken) & 0x7FFFFFFF) == 0x7FF00000;
#else
    bits += fabs(taken) > 1.7976931348623157e308 ? ~(uint64_t)0 : 0;
#endif
    memcpy(&taken, &bits, sizeof bits);
    return taken;
}

/** a + b exactly, whichever is larger. It must be `guarded` if b can be the largest double, as no low part is. */
PK_INLINE struct pk_twofold pk_twofold_sum(bool guarded, double a, double b)
{
    const double sum = a + b;
    const double from_b = guarded ? pk_twofold_taken(sum, a) : sum - a;
    return pk_twofold_of(sum, (a - (sum - from_b)) + (b - from_b));
}

/** Makes hi the double nearest to hi + lo. Where hi is not finite, lo is the NaN of an error term, and is dropped. */
PK_INLINE struct pk_twofold pk_twofold_normal(struct pk_twofold x)
{
    const struct pk_twofold sum = pk_twofold_sum(false, x.hi, pk_if_finite(x.hi, x.lo));
    return pk_twofold_of(sum.hi, pk_if_finite(sum.hi, sum.lo));
}

PK_INLINE struct pk_twofold pk_twofold_neg(struct pk_twofold a) { return pk_twofold_of(-a.hi, -a.lo); }
PK_INLINE bool pk_twofold_equal(struct pk_twofold a, struct pk_twofold b) { return a.hi == b.hi && a.lo == b.lo; }

/** Accurate relative to the result, even where the operands cancel. */
PK_INLINE struct pk_twofold pk_twofold_add(struct pk_twofold a, struct pk_twofold b)
{
    const struct pk_twofold high = pk_twofold_sum(true, a.hi, b.hi);
    const struct pk_twofold low = pk_twofold_sum(false, a.lo, b.lo);
    const struct pk_twofold most = pk_twofold_normal(pk_twofold_of(high.hi, high.lo + low.hi));
    return pk_twofold_normal(pk_twofold_of(most.hi, most.lo + low.lo));
}

/** a b, not yet normal. */
PK_INLINE struct pk_twofold pk_twofold_product(struct pk_twofold a, struct pk_twofold b)
{
    const double product = fma(a.hi, b.hi, 0.0);
    return pk_twofold_of(product, fma(a.lo, b.hi, fma(a.hi, b.lo, fma(a.hi, b.hi, -product))));
}

/** sum + a b in ten roundings: the errors gather in lo, and normalising waits. It is pk_twofold_sum, except that one
 *  fma finds what the product lost in its own rounding and in the sum's. Unless `guarded`, a product that is the
 * largest double may give NaN. */
PK_INLINE struct pk_twofold pk_twofold_add_product(bool guarded, struct pk_twofold sum, struct pk_twofold a,
                                                   struct pk_twofold b)
{
    const double product = fma(a.hi, b.hi, 0.0);
    const double high = sum.hi + product;
    const double from_product = guarded ? pk_twofold_taken(high, sum.hi) : high - sum.hi;
    const double product_lost = fma(a.lo, b.hi, fma(a.hi, b.lo, fma(a.hi, b.hi, -from_product)));
    return pk_twofold_of(high, sum.lo + (product_lost + (sum.hi - (high - from_product))));
}

PK_INLINE struct pk_twofold pk_twofold_times_power(struct pk_twofold a, double power_of_two)
{
    const double hi = fma(a.hi, power_of_two, -0.0);
    return pk_twofold_of(hi, pk_if_finite(hi, fma(a.lo, power_of_two, 0.0)));
}

/** a - q b, for a q that nearly cancels it. */
PK_INLINE struct pk_twofold pk_twofold_remainder(struct pk_twofold a, double q, struct pk_twofold b)
{
    return pk_twofold_add(a, pk_twofold_normal(pk_twofold_product(pk_twofold_of(-q, 0), b)));
}

/** Long division, with doubles as its digits. A huge dividend is halved, or the first digit times b could overflow. */
PK_INLINE struct pk_twofold pk_twofold_div(struct pk_twofold a, struct pk_twofold b)
{
    const bool is_huge = fabs(a.hi) > 1e307;
    a = pk_twofold_times_power(a, is_huge ? 0.5 : 1);
    const double first = a.hi / b.hi;
    const struct pk_twofold left = pk_twofold_remainder(a, first, b);
    const double second = left.hi / b.hi;
    const double third = pk_twofold_remainder(left, second, b).hi / b.hi;
    const struct pk_twofold quotient =
        pk_twofold_add(pk_twofold_normal(pk_twofold_of(first, pk_if_finite(second, second))),
                       pk_twofold_of(pk_if_finite(third, third), 0));
    return pk_twofold_times_power(quotient, is_huge ? 2 : 1);
}

/** One of Newton's steps from the double's root. */
PK_INLINE struct pk_twofold pk_twofold_sqrt(struct pk_twofold a)
{
    const double root = sqrt(a.hi);
    const double step = (fma(-root, root, a.hi) + a.lo) / (root + root);
    return pk_twofold_normal(pk_twofold_of(root, pk_if_finite(step, step)));
}

PK_INLINE struct pk_twofold pk_twofold_from_wide(pk_wide_real x)
{
    const double hi = pk_wide_to_double(x);
    return pk_twofold_of(hi, pk_if_finite(hi, x.exponent == 0 ? x.lo : ldexp(x.lo, x.exponent)) + 0.0); /* never -0 */
}

PK_INLINE pk_wide_real pk_twofold_to_wide(struct pk_twofold x)
{
    const struct pk_twofold normal = x.lo == 0 ? x : pk_twofold_normal(x); /* -0 keeps its sign */
    const pk_wide_real wide = {normal.hi, normal.lo, 0, 0};
    return wide;
}

#endif
