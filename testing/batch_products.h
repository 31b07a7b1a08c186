/* Batched products and triangular solves, apart from the calls themselves. */
#ifndef PK_TESTING_BATCH_PRODUCTS_H
#define PK_TESTING_BATCH_PRODUCTS_H

#include "batch_peers.h"

/** A trial's state. */
typedef struct {
    batch_call call; /* first, where the peers look for it */
    pk_wide alpha_value, beta_value;
    batch a, b, c;
    void **pointers; /* `count` of A's, of B's and of C's */
    int64_t *sizes;  /* likewise m, n, k, lda, ldb and ldc */
    bool is_varied;
    int64_t damaged;
    _Alignas(64) char alpha[256], beta[256]; /* as the type's scalars */
} batch_product;

/* The scalars have been settled. */
void prepare_gemm_batch(trial *t, batch_routine routine, bool is_varied);
void check_gemm_batch(trial *t);
void prepare_triangular_batch(trial *t, batch_routine routine);
void check_triangular_batch(trial *t);

extern const sweep strided_sweeps[], listed_sweeps[], varied_sweeps[], triangular_sweeps[];

#endif
