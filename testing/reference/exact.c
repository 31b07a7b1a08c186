#include "config.h"

#include "reference/exact.h"

#if PK_HAVE_MPFR
#include <mpfr.h>

/* The bounds are relative to the terms' sizes, so 80 bits more than any type has are as good as exact. */
enum { BITS = 192 };

static void load(mpfr_t to, pk_wide_real x)
{
    mpfr_set_d(to, x.hi, MPFR_RNDN);
    mpfr_add_d(to, to, x.lo, MPFR_RNDN);
    if (x.tail != 0)
        mpfr_add_d(to, to, x.tail, MPFR_RNDN);
    if (x.exponent != 0)
        mpfr_mul_2si(to, to, x.exponent, MPFR_RNDN);
}

/* sum += a b. Only the imaginary unit's square depends on the type. */
static void add_product(const element_type *type, mpfr_t sum_re, mpfr_t sum_im, pk_wide a, mpfr_t b_re, mpfr_t b_im)
{
    MPFR_DECL_INIT(part, BITS);
    load(part, a.re);
    mpfr_fma(sum_re, part, b_re, sum_re, MPFR_RNDN);
    if (!mpfr_zero_p(b_im))
        mpfr_fma(sum_im, part, b_im, sum_im, MPFR_RNDN);
    if (a.im.hi == 0)
        return;
    load(part, a.im);
    mpfr_fma(sum_im, part, b_re, sum_im, MPFR_RNDN);
    mpfr_mul_si(part, part, type->unit_square, MPFR_RNDN);
    mpfr_fma(sum_re, part, b_im, sum_re, MPFR_RNDN);
}

static void add_wide_product(const element_type *type, mpfr_t sum_re, mpfr_t sum_im, pk_wide a, pk_wide b)
{
    MPFR_DECL_INIT(re, BITS);
    MPFR_DECL_INIT(im, BITS);
    load(re, b.re);
    load(im, b.im);
    add_product(type, sum_re, sum_im, a, re, im);
}

double exact_error(const element_type *type, const expression *e, pk_wide found)
{
    MPFR_DECL_INIT(sum_re, BITS);
    MPFR_DECL_INIT(sum_im, BITS);
    MPFR_DECL_INIT(off_re, BITS);
    MPFR_DECL_INIT(off_im, BITS);
    load(off_re, pk_wide_negated(found.re));
    load(off_im, pk_wide_negated(found.im));
    add_wide_product(type, off_re, off_im, e->beta, e->c);
    for (int part = 0; part < 1 + (e->second_count > 0); part++) {
        mpfr_set_zero(sum_re, 1);
        mpfr_set_zero(sum_im, 1);
        for (int64_t i = terms_of(e, part).begin; i < terms_of(e, part).end; i++)
            add_wide_product(type, sum_re, sum_im, e->x[i], e->y ? e->y[i] : pk_wide_make(1, 0));
        add_product(type, off_re, off_im, part == 0 ? e->alpha : e->second_alpha, sum_re, sum_im);
    }
    const bool is_nan = mpfr_nan_p(off_re) || mpfr_nan_p(off_im);
    return is_nan ? INFINITY : fmax(fabs(mpfr_get_d(off_re, MPFR_RNDN)), fabs(mpfr_get_d(off_im, MPFR_RNDN)));
}

/* As many as the pivots of A - (x + offset) I that are negative. Without interchanges, those need many more bits. */
int eigenvalues_below(const double *a, int n, pk_wide_real x, double offset)
{
    enum { ELIMINATION_BITS = 4 * BITS };
    MPFR_DECL_INIT(factor, ELIMINATION_BITS);
    mpfr_t rest[n * n];
    load(factor, x);
    mpfr_add_d(factor, factor, offset, MPFR_RNDN);
    for (int at = 0; at < n * n; at++) {
        mpfr_init2(rest[at], ELIMINATION_BITS);
        mpfr_set_d(rest[at], a[at], MPFR_RNDN);
        if (at % (n + 1) == 0)
            mpfr_sub(rest[at], rest[at], factor, MPFR_RNDN);
    }
    int negative = 0;
    for (int k = 0; k < n; k++) {
        negative += mpfr_signbit(rest[k + k * n]) != 0;
        for (int j = k + 1; j < n; j++) {
            mpfr_div(factor, rest[j + k * n], rest[k + k * n], MPFR_RNDN);
            mpfr_neg(factor, factor, MPFR_RNDN);
            for (int i = j; i < n; i++)
                mpfr_fma(rest[i + j * n], factor, rest[i + k * n], rest[i + j * n], MPFR_RNDN);
        }
    }
    for (int at = 0; at < n * n; at++)
        mpfr_clear(rest[at]);
    return negative;
}

pk_wide_real parse_exactly(const char *text)
{
    MPFR_DECL_INIT(rest, BITS);
    mpfr_strtofr(rest, text, NULL, 0, MPFR_RNDN);
    double terms[3] = {0};
    for (int i = 0; i < 3 && isfinite(terms[0]); i++) {
        terms[i] = mpfr_get_d(rest, MPFR_RNDN);
        mpfr_sub_d(rest, rest, terms[i], MPFR_RNDN);
    }
    return (pk_wide_real){.hi = terms[0], .lo = terms[1], .tail = terms[2]};
}

#else
#include <stdlib.h>

double exact_error(const element_type *type, const expression *e, pk_wide found)
{
    (void)type, (void)e, (void)found;
    return 0;
}

int eigenvalues_below(const double *a, int n, pk_wide_real x, double offset)
{
    (void)a, (void)n, (void)x, (void)offset;
    return -1;
}

pk_wide_real parse_exactly(const char *text) { return (pk_wide_real){.hi = strtod(text, NULL)}; }

#endif
