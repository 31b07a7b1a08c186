#include "vectors.h"

#include "exact.h"

#include <stdlib.h>

static int64_t index_of(const vector *x, int64_t i) { return (x->inc < 0 ? i + 1 - x->n : i) * x->inc; }
static pk_wide value_of(const trial *t, const vector *x, int64_t i)
{
    return t->type->get(x->storage->before, index_of(x, i));
}

vector add_vector(trial *t, const char *name, array_role role, int64_t n, option inc)
{
    static const int increments[] = {1, 1, 1, 1, 3, -1, -2, 0};
    vector x = {.n = n};
    x.inc = settle(t, inc, t->timing ? 1 : increments[draw_below(t, inc, COUNT_OF(increments) - (role != INPUT))]);
    if ((double)x.n * fabs((double)x.inc) > 0x1p50 || (x.inc == 0 && role != INPUT))
        give_up("%s cannot have the increment %" PRId64, name, x.inc);
    x.storage = add_elements(t, name, role, x.n > 0 ? (x.n - 1) * llabs(x.inc) + 1 : 0);
    PARALLEL_IF_LARGE(x.n)
    for (int64_t i = 0; i < (role == OUTPUT ? 0 : x.inc == 0 ? pk_min(x.n, 1) : x.n); i++)
        t->type->set(x.storage->before, index_of(&x, i), random_element(t, x.storage, i, 1));
    t->bytes += (double)x.n * (double)t->type->bytes * (role == UPDATE ? 2 : 1);
    return x;
}

dense column_of(const vector *x)
{
    return (dense){x->storage, x->n, 1, x->inc, .offset = x->n > 0 ? index_of(x, 0) : 0};
}

/* The norm itself stays in range, and so do the low digits of a pair of doubles. */
void make_extreme(trial *t, const vector *x)
{
    const int64_t kind = t->given.of[OPT_DATA].number;
    const int reach = ilogb(greatest_power(t->type)) * 7 / 8;
    for (int64_t i = 0; kind >= HUGE_VALUES && i < (x->inc == 0 ? pk_min(x->n, 1) : x->n); i++) {
        const bool is_huge = kind == HUGE_VALUES || (kind == HUGE_AND_TINY && i > x->n / 2);
        const int shift = (is_huge ? reach : -reach) - (int)(i * 4 / x->n);
        t->type->set(x->storage->before, index_of(x, i), scaled(value_of(t, x, i), shift));
    }
}

void check_gaps(trial *t, const vector *y)
{
    const size_t gap = (llabs(y->inc) - 1) * t->type->bytes;
    for (int64_t i = 0; gap > 0 && i < y->n; i++)
        if (index_of(y, i) > 0 &&
            !is_poison(y->storage, y->storage->after + index_of(y, i) * t->type->bytes - gap, gap))
            trial_fail(t, "the gap before element %" PRId64 " was written", i);
}

void check_map(trial *t, pk_wide alpha, const vector *x, bool adds, const vector *y)
{
    const size_t size = t->type->bytes;
    const bool copies = !adds && wide_is_one(alpha);
    const int64_t step = y->n / (needs_mpfr(t->type) ? 1 << 12 : 1 << 20) | 1;
    double worst = 0;
    check_gaps(t, y);
    PARALLEL_IF_LARGE(y->n, reduction(max : worst))
    for (int64_t i = 0; i < y->n; i++) {
        const char *const found = y->storage->after + index_of(y, i) * size;
        if (copies && memcmp(found, x->storage->before + index_of(x, i) * size, size) != 0)
            trial_fail(t, "element %" PRId64 " is no copy", i);
        if (i % step != 0 && i < y->n - 64)
            continue;
        const pk_wide term = value_of(t, x, i);
        const expression e = {!wide_is_zero(alpha),
                              &term,
                              NULL,
                              alpha,
                              pk_wide_make(adds, 0),
                              adds ? value_of(t, y, i) : pk_wide_make(0, 0),
                              .early_roundings = 0};
        worst = fmax(worst, share_of_bound(t->type, &e, t->type->get(found, 0)));
    }
    t->error = worst;
    EXPECT(worst <= 1);
}

/* A reduction's result is a scalar, which is not rounded to an element. */
static double share_of_sum(const trial *t, const vector *x, bool conjugate, const vector *y, int shift, expression e,
                           pk_wide found)
{
    element_type scalars = *t->type;
    scalars.epsilon = scalars.scalar_epsilon;
    pk_wide *const terms = allocate(2 * (x->n + 1), sizeof *terms);
    PARALLEL_IF_LARGE(x->n)
    for (int64_t i = 0; i < x->n; i++) {
        terms[i] = scaled(value_of(t, x, i), shift);
        terms[i].im = conjugate && t->type->is_complex ? pk_wide_negated(terms[i].im) : terms[i].im;
        terms[x->n + i] = scaled(value_of(t, y, i), shift);
    }
    e.count = x->n;
    e.x = terms;
    e.y = terms + x->n;
    e.alpha = pk_wide_make(1, 0);
    const double share = share_of_bound(&scalars, &e, found);
    free(terms);
    return share;
}

void check_dot(trial *t, const vector *x, bool conjugate, const vector *y, pk_wide found)
{
    t->error = share_of_sum(t, x, conjugate, y, 0, (expression){0}, found);
    EXPECT(t->error <= 1);
}

/* The sum of the squares less the norm's square is zero, with everything scaled to where a double holds it. */
void check_norm(trial *t, const vector *x, pk_wide found)
{
    int shift = INT32_MAX;
    for (int64_t i = 0; i < x->n; i++) {
        const pk_wide value = value_of(t, x, i);
        if (value.re.hi != 0)
            shift = (int)pk_min(shift, -ilogb(value.re.hi) - value.re.exponent);
    }
    shift = shift == INT32_MAX ? 0 : shift;
    const pk_wide norm = scaled(found, shift);
    const expression less = {.beta = {pk_wide_negated(norm.re), norm.im}, .c = norm};
    t->error = share_of_sum(t, x, true, x, shift, less, pk_wide_make(0, 0));
    EXPECT(t->error <= 1 && found.re.hi >= 0 && isfinite(found.re.hi));
}
