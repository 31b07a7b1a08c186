/* The checks of dense results that the routines share. Each records a failure, and the largest error, in the case. */
#ifndef PK_TESTING_CHECKS_H
#define PK_TESTING_CHECKS_H

#include "matrices/batch.h"
#include "reference/exact.h"

/** Skips the test case unless the type is roomy. */
static inline bool has_room(test_case *t)
{
    if (!is_roomy(t->type))
        t->skipped = "the type is too coarse for these numbers";
    return is_roomy(t->type);
}

/** Nothing between the columns or rows of one matrix was written. */
void check_padding(test_case *t, const dense *x);

/** No element of one matrix is NaN, and those outside its triangle are still poison. */
void check_written(test_case *t, const dense *x);

/** Both of those, for one matrix or a batch. */
void check_output(test_case *t, const dense *x);

/** Likewise for a batch. `own_view` gives a matrix of the batch its own sizes, and `may_be_nan` excuses NaN in one.
 *  Either may be NULL. */
void check_batch_output(test_case *t, const dense *x, dense (*own_view)(const test_case *t, int64_t index),
                        bool (*may_be_nan)(const test_case *t, int64_t index));

/** The call left this array as it was. */
void check_unchanged(test_case *t, const array *x);

/** The message names the damaged matrix of the batch. The CPU, which checks before it computes, wrote no output. */
void check_damage(test_case *t, const dense *output);

void expect_info(test_case *t, int64_t index, int64_t expected);
bool holds_zeros(const test_case *t, const char *elements, int64_t count);

/** Whether the values are independent random numbers, so that their rounding errors are random too. */
bool has_random_errors(const test_case *t);

/** Records the ratio of one element's error to its bound, and fails if that is above 1. */
void record_error(test_case *t, const dense *x, int64_t i, int64_t j, double ratio);

/** Steps through as many matrices of the batch as the reference has time for, evenly spaced from the first to the
 *  last. Returns the index of this sample, or -1 after the last one. */
int64_t sampled_matrix(const test_case *t, int64_t terms_each, int64_t sample);

/** The expression alpha A B + second_alpha A2 B2 + beta C, which must equal C after the call. If A or B is a result of
 *  the call, as in a solve or a factorisation, the expression is a residual and must be zero instead. */
typedef struct {
    pk_wide alpha, beta, second_alpha;
    dense a, b, c;
    dense a2, b2;             /* may be left out */
    const int64_t *rows_of_c; /* if it is not NULL, row i of C is stored as row rows_of_c[i] */
    bool c_is_identity;       /* C then gives only the sizes and the triangle */
    double norm;              /* is added to each element's |A| |B|, for a method that is only normwise stable */
    const double *col_norms;  /* likewise, for each column of C, if it is not NULL */
    double roundings; /* if not 0, the error is at most so many times eps |A| |B|, and more elements are checked */
} product;

/** Checks the values of one matrix. A large one is checked on a random grid of rows and columns with its edges. */
void check_product(test_case *t, product x);

/** check_output on C, and check_product on a sample of the batch. */
void check_result(test_case *t, product x);

/** The residual of a factorisation A = L R, or of a solve, against the bound of a backward stable method. L or R is a
 *  view from result_of. `rows` is NULL, or gives the row of A that each row of the product must equal. */
void check_residual(test_case *t, dense l, dense r, dense a, const int64_t *rows);

/** One row of the residual A x - b, from that row of A, and x as the call has left it. */
expression residual_of_row(const test_case *t, int64_t count, const pk_wide *row, const pk_wide *x, pk_wide b);

/** The Euclidean norms of a matrix's columns, times a factor. Free them with free. */
double *column_norms(const test_case *t, const dense *x, double factor);

/** The factor on a norm in the bound of a reflector, whose parts are each rounded; in a narrow type, that adds up. */
double normwise_slack(const test_case *t);

/** The columns of Q, as they are after the call, are orthonormal: Q^H Q - I is within the bound, in norm. */
void check_orthogonality(test_case *t, dense q);

/** The columns, from 1, at which Cholesky's method may first fail on this Hermitian matrix in the type's arithmetic,
 *  from `begin` to `end` inclusive. The order plus one stands for success. */
pk_span possible_cholesky_failures(const test_case *t, const dense *a);

#endif
