/* The arguments of a call of a dense routine, in any element type. */
#ifndef PK_TESTING_CALL_H
#define PK_TESTING_CALL_H

#include "harness/registry.h"

typedef struct array array;

typedef enum { UNMIRRORED, SYMMETRIC, HERMITIAN } symmetry;

/** A view of op(X), which is rows x cols however X is stored. In a batch it is the first matrix. */
typedef struct {
    array *storage; /* NULL if the routine has no such operand */
    int64_t rows, cols, ld;
    int64_t offset, stride; /* of its first element in the storage, and from one matrix of a batch to the next */
    bool by_columns;
    bool conjugate;
    int triangle;    /* 1 is upper and -1 is lower. The other triangle holds poison, and so does a unit diagonal. */
    bool unit;       /* the diagonal is all ones */
    symmetry mirror; /* how the other triangle follows from the stored one; if it does not, it is zero */
    bool is_result;  /* the view reads the values after the call, rather than those before it */
} dense;

/** Unless pk-bench is given --count, the host holds only some of the matrices, and the back end many copies of them. */
typedef struct {
    int64_t count, on_host;
} batch_size;

/** A routine fills in the fields that it has. A solve with factors has m unknowns and n right-hand sides. A vector is
 *  a matrix of one column whose `ld` is the increment. A single call is a batch of one. */
typedef struct {
    any_scalar alpha, beta;
    pk_layout layout;
    pk_trans transa, transb;
    pk_side side;
    pk_uplo uplo;
    pk_diag diag;
    pk_norm norm;
    pk_job jobu, jobvt; /* heev's is the first */
    int64_t m, n, k;
    dense a, b, c;
    batch_size batch;
    array *pivots;
    int64_t stride_ipiv;
    array *values; /* eigenvalues or singular ones; the factors of an SVD are `b` and `c` */
    int64_t stride_values;
    size_t value_bytes;
    int32_t *info;         /* as the routine gets it */
    array *info_on_device; /* of a routine that does not wait */
    int32_t info_on_host;
    int64_t expected_info; /* of one matrix; -1 if only the reference can tell */
    int64_t damaged;       /* the matrix of the batch that --damage has made invalid */
} dense_call;

#endif
