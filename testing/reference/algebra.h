/* The reference for a type that is no floating-point number, such as a finite field or a semiring: plain loops over
 * its own add and mul, on data for which those are exact, compared by its own equal.
 *
 * The testers pass values as a pk_wide. For such a type, one that a tester makes up is only a seed: 0, 1 and -1 are
 * the type's own, and any other stands for an element drawn from it. One that comes from an array refers to the
 * element there. */
#ifndef PK_TESTING_ALGEBRA_H
#define PK_TESTING_ALGEBRA_H

#include "reference/bounds.h"

bool is_own_zero(const element_type *type, const void *scalar);

/** By the type's own equal, or within its tolerance. */
bool are_equal_scalars(const element_type *type, const void *a, const void *b);

/** The scalar that a value stands for, where it lies already, or else in `room`. */
const void *scalar_for(const element_type *type, const pk_wide *value, scalar_bytes *room);

/** What `get` returns. The element must outlast the result. */
pk_wide reference_to(const element_type *type, const void *element);

/** Stands for the element that this integer converts to. */
static inline pk_wide converted_integer(double n) { return (pk_wide){.re = {.hi = n, .tail = 1}}; }

/** What `set` does. */
void store_value(const element_type *type, void *element, pk_wide value);

/** Evaluates the expression into *result, and refers to that. */
pk_wide evaluate(const element_type *type, const expression *e, scalar_bytes *result);

/** Whether `found` is the expression's value, once that is stored in the type. */
bool has_value(const element_type *type, const expression *e, pk_wide found);

#endif
