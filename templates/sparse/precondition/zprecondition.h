/* The kernels that look at a solver's matrix, scale it, and precondition by its diagonal; for the host and the device.
 * The type is not narrow, and the matrix is square and canonical. */
#ifndef PK_Z_PRECONDITION_H
#define PK_Z_PRECONDITION_H

#include "lapack/auxiliary/zpowers.h"
#include "sparse/reorder/zreorder.h"

/** Short of this, a matrix's own order suits ILU(0) better than a matching does. */
enum { PK_Z_DWARFING = 16 };

/** It starts as zeros. The first group are notes of rows. */
typedef struct {
    int64_t not_finite, zero_diagonal, not_positive, not_negative;
    int64_t dwarfed_diagonal;            /* an entry is over PK_Z_DWARFING times the diagonal's */
    int64_t not_hermitian, not_mirrored; /* beyond rounding; an entry has no mirror image */
    int64_t greatest, least; /* PK_Z_EXPONENT_OF_INFINITY plus an entry's exponent; minus one on the diagonal */
} pk_zmatrix_traits;

typedef struct {
    pk_sparse a;
    const pk_z_t *diagonal;
    bool compares_mirrors;
    pk_zmatrix_traits *traits;
} pk_zinspection;

PK_KERNEL(pk_zinspect_matrix, pk_zinspection);

typedef struct {
    int64_t count;
    const pk_z_t *values;
    double *logarithms;
} pk_zlogarithms_problem;

PK_KERNEL(pk_zlogarithms, pk_zlogarithms_problem);

/** Each number is multiplied by the power, and by 2 to the exponents of its row and its column. */
typedef struct {
    pk_z_power power;
    const int32_t *row_exponents, *col_exponents; /* each may be NULL */
} pk_zpowers_of_two;

typedef struct {
    pk_sparse a;
    pk_zpowers_of_two by;
    pk_z_t *values;
} pk_zscale_entries_problem;

PK_KERNEL(pk_zscale_entries, pk_zscale_entries_problem);

/** A gather takes element order[i] of x, scaled as that row, to y[i]. A scatter adds x[i] to element order[i] of y. */
typedef struct {
    int64_t n;
    const int32_t *order; /* may be NULL */
    pk_zpowers_of_two by;
    const pk_z_t *x;
    pk_z_t *y;
} pk_zvector_move;

PK_KERNEL(pk_zgather_scaled, pk_zvector_move);
PK_KERNEL(pk_zscatter_scaled, pk_zvector_move);

/** The blocks are column-major, and the last is filled out with the identity. */
typedef struct {
    pk_sparse a;
    int size;
    pk_z_t *blocks;
    const int32_t *info;
    int64_t *first_singular;
    const pk_z_t *x;
    pk_z_t *y;
} pk_zdiagonal_blocks;

PK_KERNEL(pk_ztake_blocks, pk_zdiagonal_blocks);     /* it inverts those of size 1 */
PK_KERNEL(pk_zfind_singular, pk_zdiagonal_blocks);   /* from the info of their inversion */
PK_KERNEL(pk_zmultiply_blocks, pk_zdiagonal_blocks); /* y = blocks x */

#endif
