/* The reference for types finer than double: MPFR. */
#ifndef PK_TESTING_EXACT_H
#define PK_TESTING_EXACT_H

#include "reference.h"

/** Whether long double is too coarse to judge this type. */
static inline bool needs_mpfr(const element_type *type) { return type->epsilon < 0x1p-52; }

/* Without MPFR in the build, these must not be called. */

/** The larger of the errors in the real and the imaginary part. */
double exact_error(const element_type *type, const expression *e, pk_wide found);

pk_wide_real parse_exactly(const char *text);

#endif
