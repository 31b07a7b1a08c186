/* Dense operands, and the check of a product. */
#ifndef PK_TESTING_DENSE_H
#define PK_TESTING_DENSE_H

#include "trial.h"

typedef enum { UNMIRRORED, SYMMETRIC, HERMITIAN } symmetry;

/** op(X): rows x cols as the mathematics has it, however it is stored. */
typedef struct {
    array *storage;
    int64_t rows, cols, ld;
    bool by_columns;
    bool conjugate;
    int triangle; /* 1: zero below the diagonal; -1: zero above it. That part holds poison, as a unit diagonal does. */
    bool unit;
    int64_t offset;  /* of a member of a batch */
    bool is_result;  /* its values are those after the call */
    symmetry mirror; /* by which its triangle stands for the whole */
} dense;

/** Settles the leading dimension, and gives no storage. */
dense shape_dense(trial *t, int64_t rows, int64_t cols, pk_layout layout, pk_trans trans, option ld);

/** From its first element to its last. */
int64_t dense_extent(const dense *x);

/** As shape_dense, with an array that is all poison. */
dense add_dense(trial *t, const char *name, array_role role, int64_t rows, int64_t cols, pk_layout layout,
                pk_trans trans, option ld);

static inline int64_t dense_offset(const dense *x, int64_t i, int64_t j)
{
    return x->offset + (x->by_columns ? i + j * x->ld : i * x->ld + j);
}

static inline bool is_stored(const dense *x, int64_t i, int64_t j)
{
    return i == j ? !x->unit : x->triangle != (i > j ? 1 : -1);
}

dense transpose_of(dense x);
dense adjoint_of(dense x);
pk_wide dense_value(const trial *t, const dense *x, int64_t i, int64_t j);

void fill_random(trial *t, const dense *x, double scale);

/** With --matrix, settles two sizes to those of its leading block. */
void settle_from_matrix(trial *t, option rows, option cols);

/** From --matrix if there is one, else at random. */
void fill_from_matrix(trial *t, const dense *x, double scale);

/** Applies --data to a factor: the second half of each sum cancels the first, or exponents are spread widely. */
void make_difficult(trial *t, const dense *x, bool is_left);

/** Sets a stored element. */
void set_element(const trial *t, const dense *x, int64_t i, int64_t j, double re, double im);

void check_padding(trial *t, const dense *x);

/** No element is NaN, and those outside its triangle are still poison. */
void check_written(trial *t, const dense *c);

/** alpha A B + second_alpha A2 B2 + beta C must be C after the call, or with `is_residual` zero. A2 and B2 may be NULL.
 */
typedef struct {
    pk_wide alpha, beta;
    const dense *a, *b, *c;
    const int64_t *rows_of_c;
    bool is_residual;
    int early_roundings;
    bool is_member; /* of a batch, which gets a smaller sample */
    pk_wide second_alpha;
    const dense *a2, *b2;
} claim;

/** A large product is checked on a random grid of its rows and columns that includes the first and the last. */
void check_claim(trial *t, claim x);

/** That, the padding, and everywhere for NaN. */
void check_whole_claim(trial *t, claim x);

/** Only the values, of a member of a batch, which is rounded once. */
void check_member_product(trial *t, pk_wide alpha, const dense *a, const dense *b, pk_wide beta, const dense *c);

/** A B against alpha C, by the bound of a stable method, where A or B is a result. Row i of C is stored as rows[i], if
 *  there are any. */
void check_residual(trial *t, const dense *a, const dense *b, pk_wide alpha, const dense *c, const int64_t *rows);

/** Notes the error of one element, and fails if that is over its bound. */
void record_share(trial *t, const dense *x, int64_t i, int64_t j, double share);

double product_flops(const trial *t, int64_t m, int64_t n, int64_t k);

#endif
