/* A value is the sum of four doubles, each about 2^53 times smaller than the one before: 61 digits. Every product is an
 * explicit fma, so a compiler has nothing left to fuse. */
//% set prefix = "qdouble"
//% set description = "quad-double"
//% set epsilon = 2.0 ** -204
//% set lower = "dd"

typedef struct {
    double term[4];
} pk_z_t;

typedef double pk_z_part_t;

PK_INLINE pk_z_t pk_z_make(double x)
{
    const pk_z_t value = {{x, 0, 0, 0}};
    return value;
}

/* Adds x to *sum, and returns the rounding error. */
PK_INLINE double pk_z_two_sum(double *sum, double x)
{
    const double before = *sum;
    *sum = before + x;
    const double taken = *sum - before;
    return (before - (*sum - taken)) + (x - taken);
}

/* Adds x to one term. What that loses goes to the next. */
PK_INLINE void pk_z_deposit(pk_z_t *sum, int level, double x)
{
    x = level <= 0 ? pk_z_two_sum(&sum->term[0], x) : x;
    x = level <= 1 ? pk_z_two_sum(&sum->term[1], x) : x;
    x = level <= 2 ? pk_z_two_sum(&sum->term[2], x) : x;
    sum->term[3] += x;
}

PK_INLINE void pk_z_deposit_product(pk_z_t *sum, int level, double a, double b)
{
    const double product = fma(a, b, 0.0);
    pk_z_deposit(sum, level, product);
    pk_z_deposit(sum, level + 1, fma(a, b, -product));
}

/* Moves weight towards the first term, without changing the sum. */
PK_INLINE pk_z_t pk_z_carry(pk_z_t x)
{
    x.term[3] = pk_z_two_sum(&x.term[2], x.term[3]);
    x.term[2] = pk_z_two_sum(&x.term[1], x.term[2]);
    x.term[1] = pk_z_two_sum(&x.term[0], x.term[1]);
    return x;
}

/* A sum of products is a value whose terms may overlap. Beside an infinity, the other terms are NaN, and are dropped.
 */
typedef pk_z_t pk_z_acc_t;

PK_INLINE pk_z_t pk_z_tidy(pk_z_t sum)
{
    const pk_z_t x = pk_z_carry(pk_z_carry(pk_z_carry(pk_z_carry(sum))));
    const double first = x.term[0];
    const pk_z_t tidy = {{isnan(first) ? sum.term[0] : first, pk_if_finite(first, x.term[1]),
                          pk_if_finite(first, x.term[2]), pk_if_finite(first, x.term[3])}};
    return tidy;
}

PK_INLINE pk_z_t pk_z_accumulate(pk_z_t sum, pk_z_t x, pk_z_t y)
{
    const double *const a = x.term;
    const double *const b = y.term;
    pk_z_deposit_product(&sum, 0, a[0], b[0]);
    pk_z_deposit_product(&sum, 1, a[0], b[1]);
    pk_z_deposit_product(&sum, 1, a[1], b[0]);
    pk_z_deposit_product(&sum, 2, a[0], b[2]);
    pk_z_deposit_product(&sum, 2, a[1], b[1]);
    pk_z_deposit_product(&sum, 2, a[2], b[0]);
    sum.term[3] = fma(a[0], b[3], fma(a[1], b[2], fma(a[2], b[1], fma(a[3], b[0], sum.term[3]))));
    return sum;
}

PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1); }
PK_INLINE pk_z_t pk_z_acc_zero(void) { return pk_z_zero(); }
PK_INLINE pk_z_t pk_z_finish(pk_z_t sum) { return pk_z_tidy(sum); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_tidy(pk_z_accumulate(pk_z_zero(), a, b)); }
PK_INLINE double pk_z_magnitude(pk_z_t a) { return fabs(a.term[0]); }

PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b)
{
    pk_z_deposit(&a, 0, b.term[0]);
    pk_z_deposit(&a, 1, b.term[1]);
    pk_z_deposit(&a, 2, b.term[2]);
    pk_z_deposit(&a, 3, b.term[3]);
    return pk_z_tidy(a);
}

PK_INLINE pk_z_t pk_z_neg(pk_z_t a)
{
    const pk_z_t negated = {{-a.term[0], -a.term[1], -a.term[2], -a.term[3]}};
    return negated;
}

PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b)
{
    return a.term[0] == b.term[0] && a.term[1] == b.term[1] && a.term[2] == b.term[2] && a.term[3] == b.term[3];
}

/* Long division, with doubles as its digits. */
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b)
{
    pk_z_t quotient = pk_z_make(a.term[0] / b.term[0]);
    double digit = quotient.term[0];
    for (int i = 0; i < 4 && digit != 0 && isfinite(digit); i++) {
        a = pk_z_tidy(pk_z_accumulate(a, pk_z_make(-digit), b));
        digit = a.term[0] / b.term[0];
        quotient = pk_z_add(quotient, pk_z_make(digit));
    }
    return quotient;
}

/* Each step adds a digit of the same kind. */
PK_INLINE pk_z_t pk_z_sqrt(pk_z_t a)
{
    pk_z_t root = pk_z_make(sqrt(a.term[0]));
    for (int i = 0; i < 4 && root.term[0] > 0 && isfinite(root.term[0]); i++) {
        const pk_z_t rest = pk_z_tidy(pk_z_accumulate(a, pk_z_neg(root), root));
        root = pk_z_add(root, pk_z_make(rest.term[0] / (2 * root.term[0])));
    }
    return root;
}

/* A pk_wide holds three of the terms. Files and strings get all four, as Polykern adds up the doubles of a number. */

PK_INLINE pk_z_t pk_z_from_wide(pk_wide x)
{
    const double first = pk_wide_to_double(x.re);
    const pk_z_t value = {{first, pk_if_finite(first, ldexp(x.re.lo, x.re.exponent)),
                           pk_if_finite(first, ldexp(x.re.tail, x.re.exponent)), 0}};
    return value;
}

PK_INLINE pk_wide pk_z_to_wide(pk_z_t x)
{
    const pk_wide wide = {{x.term[0], x.term[1], x.term[2], 0}, {0, 0, 0, 0}};
    return wide;
}
