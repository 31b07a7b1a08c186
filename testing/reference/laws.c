#include "reference/laws.h"

#include "harness/host.h"
#include "reference/algebra.h"

typedef scalar_bytes value;

#define ZERO constant(type->operations->zero)
#define ONE constant(type->operations->one)
#define ADD(a, b) apply(type->operations->add, a, b)
#define MUL(a, b) apply(type->operations->mul, a, b)
#define DIV(a, b) apply(type->operations->div, a, b)
#define NEG(a) apply(type->operations->neg, a, a)
#define EQUAL(a, b) are_equal_scalars(type, (value[]){a}, (value[]){b})

static value constant(void (*operation)(void *))
{
    value result;
    operation(&result);
    return result;
}

static value apply(own_operation *operation, value a, value b)
{
    value result;
    operation(&result, &a, &b);
    return result;
}

static value as_stored(const element_type *type, value x)
{
    return apply(type->operations->widen, apply(type->operations->narrow, x, x), x);
}

static value of_integer(const element_type *type, double n)
{
    value x;
    type->operations->of_integers(&x, n, 0);
    return x;
}

enum { SAMPLES = 200 };

static value sample(const element_type *type, int index)
{
    value x;
    scalar_for(type, &(pk_wide){.re.hi = 2 + index, .im.hi = 0.5 + index}, &x);
    return x;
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
    return !EQUAL(ADD(a, ZERO), a)                                        ? "a + 0 is not a"
           : !EQUAL(MUL(a, ONE), a)                                       ? "a 1 is not a"
           : !EQUAL(MUL(a, ZERO), ZERO)                                   ? "a 0 is not 0"
           : !EQUAL(ADD(a, b), ADD(b, a))                                 ? "a + b is not b + a"
           : !EQUAL(MUL(a, b), MUL(b, a))                                 ? "a b is not b a"
           : !EQUAL(ADD(ADD(sum, d), a), ADD(sum, ADD(d, a)))             ? "(a + b) + c is not a + (b + c)"
           : !EQUAL(MUL(MUL(a, b), MUL(c, d)), MUL(a, MUL(b, MUL(c, d)))) ? "(a b) c is not a (b c)"
           : !EQUAL(MUL(d, ADD(sum, a)), ADD(MUL(d, sum), MUL(d, a)))     ? "a (b + c) is not a b + a c"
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
    const value x = of_integer(type, largest);
    const value y = of_integer(type, largest - 1);
    const value sum = long_sum(type, MUL(MUL(x, x), x));
    const bool doubling_shows = !EQUAL(ADD(sum, sum), sum) || is_own_zero(type, &sum) || EQUAL(ADD(y, y), y);
    const bool factor_shows = !EQUAL(MUL(x, y), MUL(x, x)) || !EQUAL(MUL(x, y), MUL(y, y));
    return largest == 1 || (factor_shows && doubling_shows && EQUAL(as_stored(type, MUL(x, y)), MUL(x, y)));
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
        if (!EQUAL(ADD(MUL(next, b), NEG(a)), MUL(x, x)))
            return false;
        x = next;
    }
    return true;
}

void examine_laws(element_type *type)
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
        type->untestable = type->broken_law = law;
}
