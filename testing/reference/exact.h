/* The reference for types finer than double: MPFR. */
#ifndef PK_TESTING_EXACT_H
#define PK_TESTING_EXACT_H

#include "reference/bounds.h"

/** Whether long double is too coarse to judge this type. */
static inline bool needs_mpfr(const element_type *type) { return type->epsilon < 0x1p-52; }

/* Without MPFR in the build, every error is 0. pk-test then skips the type, and pk-bench marks it as unchecked. */

/** The larger of the errors in the real and the imaginary part. */
double exact_error(const element_type *type, const expression *e, pk_wide found);

/** How many eigenvalues of a symmetric matrix lie below x + offset. */
int eigenvalues_below(const double *a, int n, pk_wide_real x, double offset);

pk_wide_real parse_exactly(const char *text);

#endif
