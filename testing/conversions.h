/* Values that are hard to convert, and an independent judge of their rounding. */
#ifndef PK_TESTING_CONVERSIONS_H
#define PK_TESTING_CONVERSIONS_H

#include "dense.h"

/** Settles --from. Sets what the trial expects if the conversion is unsupported. */
const element_type *settle_source(trial *t);

/** A matrix of the source's type: of every size that either type holds, with ties, infinities, NaN and -0. */
dense add_source(trial *t, const element_type *source, int64_t m, int64_t n, pk_layout layout);

void check_conversion(trial *t, const element_type *source, const dense *a, const dense *b);

#endif
