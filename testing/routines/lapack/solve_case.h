/* What the tests of the solvers share. A solve with two triangles is judged by its residual. */
#ifndef PK_TESTING_SOLVE_CASE_H
#define PK_TESTING_SOLVE_CASE_H

#include "reference/checks.h"

/** Adds the factors as A, and B. Cholesky's factor is the triangle `uplo`, and PK_FULL stands for L and U. */
void prepare_solve(test_case *t, pk_uplo uplo);

/** Well-conditioned factors whose product is exact in a double. */
void fill_factors(test_case *t, const dense *a, bool is_cholesky);
void add_random_pivots(test_case *t, int64_t order);

/* The factors that LU or QR leaves in a matrix. */
dense unit_lower_of(dense x);
dense upper_of(dense x);

double largest_of(const test_case *t, const dense *x);

/** A X = B, to within rounding errors on elements of A that have this size. X is a view from result_of. */
void check_normwise(test_case *t, dense a, dense x, dense b, double size);

/** Checks that lower upper X = B. The call's pivots, if it has any, permute the rows of B, or with `permutes_x` of X.
 */
void check_solve(test_case *t, dense lower, dense upper, bool permutes_x);

/** For each row after these interchanges, the row that it was before. Free the result with free. */
int64_t *rows_after(const int32_t *pivots, int64_t steps, int64_t rows);

/** The largest element of A^-1 B before the call, found in double; infinite or huge if A is singular. */
double largest_of_solution(const test_case *t, const dense *a, const dense *b);

#endif
