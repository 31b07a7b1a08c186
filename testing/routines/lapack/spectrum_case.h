/* What the tests of heev and gesvd share. */
#ifndef PK_TESTING_SPECTRUM_CASE_H
#define PK_TESTING_SPECTRUM_CASE_H

#include "reference/checks.h"

/** Fills A as --data or --matrix says. A batch without --data mixes the kinds. */
void fill_with_spectrum(test_case *t, const dense *a);

/** Whether that matrix holds an infinity or NaN. */
bool is_not_finite(const test_case *t, int64_t index);

/** Adds t->call.values, whose real numbers have this size and alignment, and `info`. It sets what the manual allows. */
void add_values(test_case *t, option stride, size_t bytes, size_t alignment);

typedef void value_check(test_case *t, int64_t index, const pk_wide *values);

/** Checks every matrix's `info`, and that its values are sorted, or NaN, and have the norm of A. A sample of the
 *  matrices then goes to `check`. `read` converts one real number. */
void check_values(test_case *t, bool descend, pk_wide (*read)(const void *value), value_check *check);

/** A right(:, j) = values[j] left(:, j), to within rounding errors on the greatest value. */
void check_pairs(test_case *t, dense a, dense right, dense left, const pk_wide *values);

/** |A right(:, j)| = values[j], as far as a long double can tell. Orthonormal vectors that meet it are singular ones.
 */
void check_lengths(test_case *t, dense a, dense right, const pk_wide *values);

#endif
