/* The reference for a sum of products, computed in a wider type without the library's code, and its error bound. */
#ifndef PK_TESTING_BOUNDS_H
#define PK_TESTING_BOUNDS_H

#include "harness/registry.h"
#include "runtime/integers.h"

/** alpha (x[0] y[0] + ... + x[count - 1] y[count - 1]) + beta c. Without y, it is a plain sum of x. */
typedef struct {
    int64_t count;
    const pk_wide *x, *y;
    pk_wide alpha, beta, c;
    int early_roundings;  /* how often a type that is stored narrow may round before the end */
    double hidden_size;   /* is added to |x| |y|, where x is itself a sum whose terms have cancelled */
    int64_t second_count; /* this many terms at the end have second_alpha as their factor */
    pk_wide second_alpha;
    bool is_random;   /* the terms are random, so a long sum is held to its expected error */
    double roundings; /* if not 0, it takes the place of count + 4 in the bound */
} expression;

/** The terms of alpha (part 0), or of second_alpha (part 1). */
static inline pk_span terms_of(const expression *e, int part)
{
    const pk_span terms = {part == 0 ? 0 : e->count - e->second_count,
                           part == 0 ? e->count - e->second_count : e->count};
    return terms;
}

/** The error of `found`, divided by what rounding in this type allows. The error of NaN is infinite. The bound is
 *  (count + 4) eps (|alpha| |x| |y| + |beta| |c|), where eps is that of the type's arithmetic. A narrow type gets half
 *  an ulp more. A long random sum gets a bound that grows like sqrt(count) instead. A type that is not
 *  floating point must have the very value. */
double error_ratio(const element_type *type, const expression *e, pk_wide found);

/** The larger of the errors in the two parts of `found`. */
double absolute_error(const element_type *type, const expression *e, pk_wide found);

/** The type as far as its scalars go, for a result such as a norm that is not rounded to an element. */
element_type unrounded(const element_type *type);

/** |re| + |im|. */
static inline double wide_magnitude(pk_wide x) { return fabs(pk_wide_to_double(x.re)) + fabs(pk_wide_to_double(x.im)); }

pk_wide rounded_to(const element_type *type, pk_wide x);

/** The extreme powers of two that the type holds, as far as a double does. */
double least_power(const element_type *type);
double greatest_power(const element_type *type);

/** Whether it has bfloat16's precision and half's range, as the cases that are worked out by hand need. */
static inline bool is_roomy(const element_type *type)
{
    return type->epsilon <= 0x1p-7 && greatest_power(type) >= 0x1p15;
}

/** x 2^shift. */
static inline pk_wide scaled(pk_wide x, int shift)
{
    x.re.exponent += shift;
    x.im.exponent += shift;
    return x;
}

static inline bool wide_is_zero(pk_wide x) { return x.re.hi == 0 && x.im.hi == 0; }
static inline bool wide_is_one(pk_wide x) { return x.re.hi == 1 && x.re.lo == 0 && x.im.hi == 0; }

#endif
