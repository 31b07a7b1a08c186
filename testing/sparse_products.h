/* The untyped part of the testers of sparse products. */
#ifndef PK_TESTING_SPARSE_PRODUCTS_H
#define PK_TESTING_SPARSE_PRODUCTS_H

#include "dense.h"
#include "sparse_input.h"

typedef struct {
    sparse_input a;
    pk_trans trans;
    pk_layout layout;
    pk_wide alpha, beta;
    const void *typed_alpha, *typed_beta;
    dense x, y;
    pk_context *ctx; /* the trial's, or for a damaged matrix one that checks it */

    host_matrix transpose;
    const host_matrix *op; /* has the rows of op(A) */
    int64_t *sources;      /* of the transpose's entries */
} sparse_product;

/** Alpha and beta are settled already. A vector has no layout and no leading dimension. */
void prepare_sparse_product(trial *t, sparse_product *s, sparse_format format, bool is_vector);

/** A large product is checked on some of its rows, and everywhere for NaN. */
void check_sparse_product(trial *t, const sparse_product *s);

/** MKL or cuSPARSE, with each of their algorithms. */
void add_product_peers(trial *t, const sparse_product *s, bool is_vector, bool preprocesses);

void free_sparse_product(trial *t, sparse_product *s);

#endif
