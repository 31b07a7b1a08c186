#include "reference/algebra.h"

#include "harness/host.h"
#include "harness/random.h"

/* A reference has the address in re.lo, and its kind in re.tail. Its im.tail is 1, so a tester that negates or clears
 * the imaginary part leaves -1 or 0 there. */
enum { INTEGER = 1, ELEMENT, SCALAR };

typedef scalar_bytes value;

static value apply(void (*operation)(void *, const void *, const void *), value a, value b)
{
    value result;
    operation(&result, &a, &b);
    return result;
}

#define ZERO (type->operations->zero)
#define ADD(a, b) apply(type->operations->add, a, b)
#define MUL(a, b) apply(type->operations->mul, a, b)
#define DIV(a, b) apply(type->operations->div, a, b)
#define NEG(a) apply(type->operations->neg, a, a)

static value constant(void (*operation)(void *))
{
    value result;
    operation(&result);
    return result;
}

static value as_stored(const element_type *type, value x)
{
    return apply(type->operations->widen, apply(type->operations->narrow, x, x), x);
}

static bool are_equal(const element_type *type, value a, value b)
{
    if (type->operations->equal(&a, &b))
        return true;
    if (type->data.tolerance == 0)
        return false;
    const pk_wide x = type->operations->to_wide(&a);
    const pk_wide y = type->operations->to_wide(&b);
    return hypot(x.re.hi - y.re.hi, x.im.hi - y.im.hi) <= type->data.tolerance * (1 + wide_magnitude(x));
}

static bool is_zero(const element_type *type, value x)
{
    const value zero = constant(ZERO);
    return type->operations->equal(&x, &zero);
}

static value of_integers(const element_type *type, double re, double im)
{
    value x;
    type->operations->of_integers(&x, re, im);
    return x;
}

static double drawn_integer(const element_type *type, double seed, int attempt)
{
    uint64_t bits;
    memcpy(&bits, &seed, sizeof bits);
    const int64_t below = type->data.is_signed ? type->data.largest : 0;
    return (double)(random_below(random_bits(bits, 0), attempt, below + type->data.largest + 1) - below);
}

/* A large seed never gives zero, so that it can be a factor or a pivot. A small one sometimes does, and mostly if the
 * type has so few values that a sum would soon saturate. Conjugate seeds give conjugate elements. */
static value drawn(const element_type *type, double re, double im)
{
    enum { ATTEMPTS = 64 };
    const bool is_large = !(fmax(fabs(re), fabs(im)) < (type->data.largest == 1 ? 0.875 : 0.5));
    const bool is_left_out = type->data.largest == 1 || (int64_t)(fabs(re) * 0x1p20) % 16 == 1;
    for (int attempt = 0; attempt < ATTEMPTS && (is_large || !is_left_out); attempt++) {
        const double imaginary = im == 0 ? 0 : copysign(1, im) * drawn_integer(type, fabs(im), attempt);
        const value x = of_integers(type, drawn_integer(type, re, attempt), imaginary);
        if (!is_large || !is_zero(type, x))
            return x;
    }
    return constant(is_large ? type->operations->one : ZERO);
}

pk_wide reference_to(const element_type *type, const void *element)
{
    value x;
    if (type->holds_scalars)
        memcpy(&x, element, type->bytes);
    else
        type->operations->widen(&x, element, NULL);
    const pk_wide_real place = {2, (double)(uintptr_t)element, type->holds_scalars ? SCALAR : ELEMENT, 0};
    return is_zero(type, x) ? pk_wide_make(0, 0) : (pk_wide){place, {.tail = 1}};
}

static value value_of(const element_type *type, pk_wide w)
{
    const double im = type->is_complex && !isnan(w.im.hi) ? w.im.hi : 0;
    const int kind = (int)fabs(w.re.tail);
    if (kind == INTEGER)
        return of_integers(type, w.re.hi, im);
    if (kind == 0 && im == 0 && (w.re.hi == 0 || w.re.hi == 1))
        return constant(w.re.hi == 0 ? ZERO : type->operations->one);
    if (kind == 0 && im == 0 && w.re.hi == -1 && type->operations->neg)
        return NEG(constant(type->operations->one));
    if (kind == 0)
        return drawn(type, w.re.hi, im);

    const void *const address = (const void *)(uintptr_t)fabs(w.re.lo); // NOLINT(performance-no-int-to-ptr)
    value x;
    if (kind == ELEMENT)
        type->operations->widen(&x, address, NULL);
    else
        memcpy(&x, address, type->scalars->bytes);
    return !type->is_complex || w.im.tail > 0
               ? x
               : apply(w.im.tail < 0 ? type->operations->conj : type->operations->real_part, x, x);
}

void store_value(const element_type *type, void *element, pk_wide value)
{
    const scalar_bytes x = value_of(type, value);
    if (type->holds_scalars)
        memcpy(element, &x, type->bytes);
    else
        type->operations->narrow(element, &x, NULL);
}

static void add_product(const element_type *type, value *sum, pk_wide factor, const value *x)
{
    value product = value_of(type, factor);
    type->operations->mul(&product, &product, x);
    type->operations->add(sum, sum, &product);
}

pk_wide evaluate(const element_type *type, const expression *e, scalar_bytes *result)
{
    *result = constant(ZERO);
    for (int part = 0; part < 2; part++) {
        value sum = constant(ZERO);
        for (int64_t i = terms_of(e, part).begin; i < terms_of(e, part).end; i++) {
            const value x = value_of(type, e->x[i]);
            add_product(type, &sum, e->y ? e->y[i] : pk_wide_make(1, 0), &x);
        }
        add_product(type, result, part == 0 ? e->alpha : e->second_alpha, &sum);
    }
    const value c = value_of(type, e->c);
    add_product(type, result, e->beta, &c);
    return reference_to(type->scalars, result);
}

bool has_value(const element_type *type, const expression *e, pk_wide found)
{
    value expected;
    evaluate(type, e, &expected);
    return are_equal(type, type->holds_scalars ? expected : as_stored(type, expected), value_of(type, found));
}

enum { SAMPLES = 200 };

static value sample(const element_type *type, int index)
{
    return drawn(type, 1 + index, type->is_complex ? 0.5 + index : 0);
}

/* As large as a long sum of such terms gets. Where the data are mostly zeros, that is about one term. */
static value long_sum(const element_type *type, value term)
{
    for (int i = 0; i < (type->data.largest > 1 ? 10 : 0); i++)
        term = ADD(term, term);
    return term;
}

/* No routine has a term with more than three factors. */
static const char *broken_law_at(const element_type *type, value a, value b, value c, value d)
{
    const value sum = long_sum(type, MUL(MUL(a, b), c));
    return !are_equal(type, ADD(a, constant(ZERO)), a)                              ? "a + 0 is not a"
           : !are_equal(type, MUL(a, constant(type->operations->one)), a)           ? "a 1 is not a"
           : !are_equal(type, MUL(a, constant(ZERO)), constant(ZERO))               ? "a 0 is not 0"
           : !are_equal(type, ADD(a, b), ADD(b, a))                                 ? "a + b is not b + a"
           : !are_equal(type, MUL(a, b), MUL(b, a))                                 ? "a b is not b a"
           : !are_equal(type, ADD(ADD(sum, d), a), ADD(sum, ADD(d, a)))             ? "(a + b) + c is not a + (b + c)"
           : !are_equal(type, MUL(MUL(a, b), MUL(c, d)), MUL(a, MUL(b, MUL(c, d)))) ? "(a b) c is not a (b c)"
           : !are_equal(type, MUL(d, ADD(sum, a)), ADD(MUL(d, sum), MUL(d, a)))     ? "a (b + c) is not a b + a c"
                                                                                    : NULL;
}

static const char *broken_law(const element_type *type)
{
    const char *law = NULL;
    for (int i = 0; i < 4 * SAMPLES && !law; i += 4)
        law = broken_law_at(type, sample(type, i), sample(type, i + 1), sample(type, i + 2), sample(type, i + 3));
    return law;
}

/* Data that saturate would hide mistakes. */
static bool tells_data_apart(const element_type *type)
{
    const double largest = (double)type->data.largest;
    const value x = of_integers(type, largest, 0);
    const value y = of_integers(type, largest - 1, 0);
    const value sum = long_sum(type, MUL(MUL(x, x), x));
    const bool doubling_shows = !are_equal(type, ADD(sum, sum), sum) || is_zero(type, sum) || are_equal(type, ADD(y, y), y);
    const bool factor_shows = !are_equal(type, MUL(x, y), MUL(x, x)) || !are_equal(type, MUL(x, y), MUL(y, y));
    return largest == 1 || (factor_shows && doubling_shows && are_equal(type, as_stored(type, MUL(x, y)), MUL(x, y)));
}

/* A long chain of steps can be undone, as it cannot in integers, or in fractions that overflow. */
static bool is_field(const element_type *type)
{
    if (!type->operations->neg || !type->operations->div || type->data.largest == 1)
        return false;
    value x = sample(type, 0);
    for (int i = 0; i < SAMPLES; i++) {
        const value a = sample(type, 2 * i + 1);
        const value b = sample(type, 2 * i + 2);
        const value next = DIV(ADD(MUL(x, x), a), b);
        if (!are_equal(type, ADD(MUL(next, b), NEG(a)), MUL(x, x)))
            return false;
        x = next;
    }
    return true;
}

void examine_algebra(element_type *type)
{
    static const int64_t sizes[] = {1 << 30, 1 << 20, 1000, 30, 9, 2, 1};
    const char *law = NULL;
    for (int i = 0; i < 2 * COUNT_OF(sizes); i++) {
        type->data = (exact_data){.largest = sizes[i / 2], .is_signed = i % 2 == 0 && type->least < 0};
        if ((double)type->data.largest > type->greatest || !tells_data_apart(type))
            continue;
        law = broken_law(type);
        if (!law) {
            type->is_field = is_field(type);
            return;
        }
        if (type->data.largest <= 1 << 20 && !type->data.is_signed && !type->broken_law)
            type->broken_law = law;
    }
    /* It rounds, but not as floating point does. */
    type->data = (exact_data){.largest = 2, .tolerance = type->has_to_wide ? sqrt(type->own_epsilon) : 0};
    if (broken_law(type))
        type->untestable = law;
}
