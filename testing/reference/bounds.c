#include "reference/bounds.h"

#include "reference/algebra.h"
#include "reference/exact.h"

#include <float.h>

_Static_assert(LDBL_MANT_DIG > DBL_MANT_DIG, "the reference needs a long double that is wider than double");

typedef struct {
    long double re, im;
} number;

static inline long double part_of(const pk_wide_real *x)
{
    const long double sum = (long double)x->hi + x->lo;
    return x->exponent == 0 ? sum : ldexpl(sum, x->exponent);
}

static inline number from_wide(const pk_wide *x) { return (number){part_of(&x->re), part_of(&x->im)}; }

static inline number multiply_add(long double unit_square, number a, number b, number c)
{
    return (number){c.re + (a.re * b.re + unit_square * a.im * b.im), c.im + (a.re * b.im + a.im * b.re)};
}

static inline bool is_scaled(const pk_wide *x) { return x->re.exponent != 0 || x->im.exponent != 0; }
static inline bool is_plain(const pk_wide *x) { return !is_scaled(x) && x->re.lo == 0 && x->im.lo == 0; }

/* The tests spend most of their time in sum_of and size_of. Each first takes the usual terms, in a loop that calls
 * nothing and so keeps its sum in registers. */
static number sum_of(long double unit_square, const expression *e, pk_span terms)
{
    static const pk_wide one = {.re.hi = 1};
    number sum = {0, 0};
    int64_t i = terms.begin;
    for (; e->y && i < terms.end && is_plain(&e->x[i]) && is_plain(&e->y[i]); i++) {
        const pk_wide *const x = &e->x[i];
        const pk_wide *const y = &e->y[i];
        if (x->im.hi == 0 && y->im.hi == 0)
            sum.re += (long double)x->re.hi * y->re.hi;
        else
            sum = multiply_add(unit_square, (number){x->re.hi, x->im.hi}, (number){y->re.hi, y->im.hi}, sum);
    }
    for (; i < terms.end; i++)
        sum = multiply_add(unit_square, from_wide(&e->x[i]), from_wide(e->y ? &e->y[i] : &one), sum);
    return sum;
}

static double size_of(const expression *e, pk_span terms)
{
    double size = 0;
    int64_t i = terms.begin;
    for (; e->y && i < terms.end && !is_scaled(&e->x[i]) && !is_scaled(&e->y[i]); i++)
        size += (fabs(e->x[i].re.hi) + fabs(e->x[i].im.hi)) * (fabs(e->y[i].re.hi) + fabs(e->y[i].im.hi));
    for (; i < terms.end; i++)
        size += wide_magnitude(e->x[i]) * (e->y ? wide_magnitude(e->y[i]) : 1);
    return size;
}

/* How large the partial sums of random terms get, in any order: they wander from zero to the total, within about the
 * 2-norm of the terms. A kernel may add the four real products of complex terms separately, so each total counts. */
static double partial_sum_size_of(const expression *e, pk_span terms)
{
    double totals[4] = {0};
    double squares = 0;
    for (int64_t i = terms.begin; i < terms.end; i++) {
        const double x[] = {pk_wide_to_double(e->x[i].re), pk_wide_to_double(e->x[i].im)};
        const double y[] = {pk_wide_to_double(e->y[i].re), pk_wide_to_double(e->y[i].im)};
        const double size = (fabs(x[0]) + fabs(x[1])) * (fabs(y[0]) + fabs(y[1]));
        for (int part = 0; part < 4; part++)
            totals[part] += x[part / 2] * y[part % 2];
        squares += size * size;
    }
    return fabs(totals[0]) + fabs(totals[1]) + fabs(totals[2]) + fabs(totals[3]) + sqrt(squares);
}

static double long_double_error(const element_type *type, const expression *e, pk_wide found)
{
    const long double square = type->unit_square;
    number off = {-part_of(&found.re), -part_of(&found.im)};
    off = multiply_add(square, from_wide(&e->beta), from_wide(&e->c), off);
    off = multiply_add(square, from_wide(&e->second_alpha), sum_of(square, e, terms_of(e, 1)), off);
    off = multiply_add(square, from_wide(&e->alpha), sum_of(square, e, terms_of(e, 0)), off);
    return isnan(off.re) || isnan(off.im) ? INFINITY : (double)fmaxl(fabsl(off.re), fabsl(off.im));
}

pk_wide rounded_to(const element_type *type, pk_wide x)
{
    scalar_bytes element;
    type->set(&element, 0, x);
    return type->get(&element, 0);
}

/* The last power of two on the way from 1 to 2^beyond that the type holds. */
static double last_power(const element_type *type, int beyond)
{
    if (!type->is_floating) /* any will do, as it only shapes the seeds */
        return beyond > 0 ? 0x1p100 : 0x1p-100;
    int held = 0;
    while (held - beyond > 1 || beyond - held > 1) {
        const int middle = (held + beyond) / 2;
        *(wide_magnitude(rounded_to(type, pk_wide_make(ldexp(1, middle), 0))) == ldexp(1, middle) ? &held : &beyond) =
            middle;
    }
    return ldexp(1, held);
}

double least_power(const element_type *type) { return last_power(type, DBL_MIN_EXP - DBL_MANT_DIG - 1); }
double greatest_power(const element_type *type) { return last_power(type, DBL_MAX_EXP); }

element_type unrounded(const element_type *type)
{
    element_type result = *type;
    result.holds_scalars = true;
    result.epsilon = type->scalar_epsilon;
    return result;
}

double absolute_error(const element_type *type, const expression *e, pk_wide found)
{
    return needs_mpfr(type) ? exact_error(type, e, found) : long_double_error(type, e, found);
}

double error_ratio(const element_type *type, const expression *e, pk_wide found)
{
    enum { LONG_SUM = 64 }; /* from this length, the expected error is well below the worst case */
    if (!type->is_floating)
        return has_value(type, e, found) ? 0 : INFINITY;
    const double error = absolute_error(type, e, found);
    if (error == 0 || isinf(error))
        return error;
    /* Each of k random rounding errors is uniform within eps / 2 of a partial sum, so their total has a standard
     * deviation of at most 0.29 sqrt(k) eps times that. The bound is about seven of those. */
    const bool is_expected = e->roundings == 0 && e->is_random && e->y && e->count >= LONG_SUM;
    const double roundings =
        e->roundings > 0 ? e->roundings : 4 + (is_expected ? 2 * sqrt((double)e->count) : (double)e->count);
    __typeof__(size_of) *const measure = is_expected ? partial_sum_size_of : size_of;
    const double size = wide_magnitude(e->alpha) * (e->hidden_size + measure(e, terms_of(e, 0))) +
                        wide_magnitude(e->second_alpha) * measure(e, terms_of(e, 1)) +
                        wide_magnitude(e->beta) * wide_magnitude(e->c);
    double bound = roundings * type->scalar_epsilon * size;
    if (type->scalar_epsilon < type->epsilon)
        bound += type->epsilon / 2 * (wide_magnitude(found) + e->early_roundings * size);
    if (error > bound) /* each product that underflows may be off by the least positive value */
        bound += roundings * (1 + wide_magnitude(e->alpha)) * least_power(type);
    return error / bound;
}
