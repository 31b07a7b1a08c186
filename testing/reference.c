#include "reference.h"

#include <float.h>
#include <math.h>

_Static_assert(LDBL_MANT_DIG > DBL_MANT_DIG, "the reference needs a long double that is wider than double");

typedef struct {
    long double re, im;
} number;

static number from_wide(pk_wide x) { return (number){(long double)x.re.hi + x.re.lo, (long double)x.im.hi + x.im.lo}; }

static number multiply_add(number a, number b, number c)
{
    return (number){c.re + (a.re * b.re - a.im * b.im), c.im + (a.re * b.im + a.im * b.re)};
}

static double magnitude(pk_wide x) { return fabs(x.re.hi) + fabs(x.im.hi); }

/* Each product that underflows may be off by the type's least positive value, so the bound allows for that. */
static double least_positive(const element_type *type)
{
    _Alignas(64) char element[256];
    int low = DBL_MIN_EXP - DBL_MANT_DIG - 1;
    for (int high = 0; high - low > 1;) {
        const int middle = (low + high) / 2;
        type->set(element, 0, pk_wide_make(ldexp(1, middle), 0));
        *(wide_is_zero(type->get(element, 0)) ? &low : &high) = middle;
    }
    return ldexp(1, low + 1);
}

double share_of_bound(const element_type *type, const expression *e, pk_wide found)
{
    const pk_wide one = pk_wide_make(1, 0);
    number sum = {0, 0};
    double size = 0;
    for (int64_t i = 0; i < e->count; i++) {
        const pk_wide y = e->y ? e->y[i] : one;
        sum = multiply_add(from_wide(e->x[i]), from_wide(y), sum);
        size += magnitude(e->x[i]) * magnitude(y);
    }
    const number minus_found = {-from_wide(found).re, -from_wide(found).im};
    const number off =
        multiply_add(from_wide(e->alpha), sum, multiply_add(from_wide(e->beta), from_wide(e->c), minus_found));
    const double error = (double)fmaxl(fabsl(off.re), fabsl(off.im));
    if (isnan(off.re) || isnan(off.im))
        return INFINITY;

    const double roundings = (double)e->count + 4;
    double bound = roundings * type->epsilon * (magnitude(e->alpha) * size + magnitude(e->beta) * magnitude(e->c));
    if (error > bound)
        bound += roundings * (1 + magnitude(e->alpha)) * least_positive(type);
    return error == 0 ? 0 : error / bound;
}
