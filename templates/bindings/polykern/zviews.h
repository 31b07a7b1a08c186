/* Sparse matrices, as plain views of the caller's arrays in the back end's memory.
 * Fields left zero mean 32-bit indices, counted from zero, with no promises. */
#ifndef PK_Z_VIEWS_H
#define PK_Z_VIEWS_H

#include <polykern/base.h>
#include <polykern/ztype.h>

/** Compressed rows: row i holds the entries from row_ptr[i] - base up to row_ptr[i + 1] - base. */
typedef struct {
    int64_t rows, cols, nnz;
    pk_index_width index;
    int base;
    unsigned flags;
    void *row_ptr, *col_ind;
    pk_z_t *values;
} pk_zcsr;

/** Compressed columns. */
typedef struct {
    int64_t rows, cols, nnz;
    pk_index_width index;
    int base;
    unsigned flags;
    void *col_ptr, *row_ind;
    pk_z_t *values;
} pk_zcsc;

/** Coordinates. */
typedef struct {
    int64_t rows, cols, nnz;
    pk_index_width index;
    int base;
    unsigned flags;
    void *row_ind, *col_ind;
    pk_z_t *values;
} pk_zcoo;

/** ELLPACK: slot s of row i is at s * rows + i. Padding is index -1 with value 0, in either base. */
typedef struct {
    int64_t rows, cols, width;
    pk_index_width index;
    int base;
    unsigned flags;
    void *col_ind;
    pk_z_t *values;
} pk_zell;

/** A copy of a matrix, laid out for repeated products; see pk_zplan_create. */
typedef struct pk_zplan pk_zplan;

/** A copy of a sparse triangle, laid out for repeated solves; see pk_zsptrsv_create. */
typedef struct pk_zsptrsv pk_zsptrsv;

/** A copy of a square matrix, with its preconditioner; see pk_zsolver_create. */
typedef struct pk_zsolver pk_zsolver;

#endif
