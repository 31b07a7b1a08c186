/* Taking rows, triangles and the diagonal out of a valid CSR matrix, and scaling it; for the host and the device. */
#ifndef PK_Z_REORDER_H
#define PK_Z_REORDER_H

#include "sparse/holdings.h"
#include "sparse/zsparse_kernel.h"

/** Lists count from `base`, and an inverse from 1. Either may be NULL, for no change. */
typedef struct {
    const int32_t *rows; /* for each of the result's */
    int base;
    const int32_t *inverse; /* the result's column for each of A's */
} pk_zpermutations;

/** A triangle is taken without its diagonal, from sorted rows; those of an upper one are reversed. */
typedef struct {
    pk_sparse a;
    pk_zpermutations order;
    pk_uplo part;
    bool conjugate;
    bool backward; /* the last row comes first */
    int64_t *counts;
    pk_sparse out;
} pk_zselection;

PK_KERNEL(pk_zcount_selection, pk_zselection);
PK_KERNEL(pk_zcopy_selection, pk_zselection);

/** Kernels note the first row that has some defect as the number of rows from it to the end, which starts as 0. */
PK_INLINE int64_t pk_z_noted_row(int64_t note, int64_t rows) { return rows - note; }

/** Broken offsets give zeros. */
typedef struct {
    pk_sparse a;
    const int32_t *rows;
    bool conjugate;
    pk_z_t *d;
    int64_t *first_zero; /* may be NULL */
} pk_zdiagonal_of_sparse;

PK_KERNEL(pk_zcsr_diagonal, pk_zdiagonal_of_sparse);

/** The inverse starts as zeros. */
typedef struct {
    int64_t n;
    const int32_t *order;
    int base;
    int32_t *inverse;
    int64_t *first_missing;
} pk_zinversion;

PK_KERNEL(pk_zinvert_order, pk_zinversion);
PK_KERNEL(pk_zfind_missing, pk_zinversion);

typedef struct {
    pk_sparse a;
    const pk_z_t *of_rows, *of_cols;
} pk_zsparse_scaling;

PK_KERNEL(pk_zcsr_scale, pk_zsparse_scaling);

PK_BEGIN_C

/* These push onto the workspace what they do not put in holdings, and wait. */

/** Validates A. Unless it is canonical, a copy that is so takes its place. */
pk_status pk_z_make_canonical(pk_context *ctx, pk_sparse *a);

/** In a narrow type, a copy of the values in scalars takes their place. */
pk_status pk_z_widen_values(pk_context *ctx, pk_sparse *a);

/** A cleared number in the back end's memory. */
pk_status pk_z_push_note(pk_context *ctx, int64_t **note);

pk_status pk_z_push_inverse(pk_context *ctx, pk_zinversion *p);

/** Gives s->out its shape and its arrays, as narrow as they can be, and fills them. */
pk_status pk_z_select(pk_context *ctx, pk_holdings *holdings, pk_zselection *s);

/** Likewise for the whole of a canonical matrix, whose place the canonical result takes. */
pk_status pk_z_permute(pk_context *ctx, pk_sparse *a, const int32_t *rows, const int32_t *cols, int base);

/** Copies a matrix to the arrays of a caller's view. */
pk_status pk_z_deliver(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);

PK_END_C

#endif
