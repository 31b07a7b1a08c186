/* Dense operands, single or batched, and the ways to fill them. */
#ifndef PK_TESTING_DENSE_H
#define PK_TESTING_DENSE_H

#include "harness/case.h"

/** Adds an operand in the layout of t->call, all poison. It resolves the leading dimension, and in a batch the stride.
 */
dense add_dense(test_case *t, const char *name, array_role role, int64_t rows, int64_t cols, pk_trans trans, option ld);

/** A run is a column or a row, whichever is contiguous. */
static inline int64_t run_length(const dense *x) { return x->by_columns ? x->rows : x->cols; }
static inline int64_t run_count(const dense *x) { return run_length(x) == 0 ? 0 : x->by_columns ? x->cols : x->rows; }

/** The number of elements from its first to its last. The last run has no padding. */
static inline int64_t dense_extent(const dense *x)
{
    return run_count(x) ? (run_count(x) - 1) * x->ld + run_length(x) : 0;
}

static inline int64_t dense_offset(const dense *x, int64_t i, int64_t j)
{
    return x->offset + (x->by_columns ? i + j * x->ld : i * x->ld + j);
}

static inline bool is_stored(const dense *x, int64_t i, int64_t j)
{
    return i == j ? !x->unit : x->triangle != (i > j ? 1 : -1);
}

static inline int triangle_of(pk_uplo uplo) { return uplo == PK_UPPER ? 1 : uplo == PK_LOWER ? -1 : 0; }

/* Other views of the same storage. */
dense transpose_of(dense x);
dense adjoint_of(dense x);
dense result_of(dense x);
dense matrix_in_batch(const dense *x, int64_t index);

pk_wide dense_value(const test_case *t, const dense *x, int64_t i, int64_t j);
void set_element(const test_case *t, const dense *x, int64_t i, int64_t j, double re, double im);

/** Fills the stored part of one matrix, or of every matrix of a batch. */
void fill_one_matrix(test_case *t, const dense *x, double scale);
void fill_random(test_case *t, const dense *x, double scale);

/** Fills one matrix for a factorisation, as --data or --matrix says. Spread data has graded rows and columns, and
 *  deficient data a zero column and a repeated one. */
void fill_general(test_case *t, const dense *x);

/** The exponent by which --data huge and tiny move a matrix with elements near 1, leaving so many binades free. */
int data_shift(const test_case *t, int margin);

/** A zero matrix in the call's layout that is on the host alone, and the same before and after. End it with
 * end_on_host. */
dense begin_on_host(const test_case *t, int64_t rows, int64_t cols);
void end_on_host(dense x);

/** Sets the stored part of `to` before the call. */
void copy_dense(const test_case *t, const dense *from, const dense *to);

/** A block of a whole matrix. */
dense block_of(dense x, int64_t row, int64_t col, int64_t rows, int64_t cols);

/** What the manual adds to the workspace of LU, QR and their solvers for this operand. */
void allow_panels_of(test_case *t, const dense *x);

/** With --matrix, resolves two sizes to those of its leading block. A batch ignores --matrix. */
void resolve_from_matrix(test_case *t, option rows, option cols);

/** Fills it from --matrix if there is one, and else at random. */
void fill_from_matrix(test_case *t, const dense *x, double scale);

/** Adds C as t->call.c, which is m x n or a triangle of that. It is filled unless beta is zero. */
void add_result(test_case *t, pk_uplo uplo);

/** With --data tiny, this is a scale whose inverse overflows. Otherwise it is 1. */
double data_scale(const test_case *t);

/** Puts NaN into some imaginary parts of a Hermitian matrix's diagonal, which the routines must ignore. */
void spoil_imaginary_diagonal(test_case *t, const dense *x);

double product_flops(const test_case *t, int64_t m, int64_t n, int64_t k);

/** The bytes of its stored elements. */
double stored_bytes(const dense *x);

#endif
