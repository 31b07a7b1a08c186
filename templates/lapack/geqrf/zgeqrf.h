/* Householder's QR factorisation, single and batched, and the uses of its Q. A block of reflectors is I - V T V^H.
 * `tau` is a view with one column. If the views of V and tau are conjugated, so is Q. */
#ifndef PK_Z_GEQRF_H
#define PK_Z_GEQRF_H

#include "blas/geam/zgeam.h"
#include "blas/trsm/ztrsm.h"

/** A few columns, with at least as many rows. They become V, with its ones and zeros written out. `r` receives the rows
 *  of `above`, which become zero, and below them R. R and T are written as whole squares. */
typedef struct {
    pk_z_matrix a, above, r, t, tau;
} pk_zgeqrf_leaf_problem;

typedef struct {
    pk_z_matrix a, tau;
} pk_zgeqrf_problem;

PK_KERNEL(pk_zgeqrf_leaf, pk_zgeqrf_leaf_problem);
PK_PER_BACKEND(pk_zgeqrf_leaf_cols, int64_t, void);
PK_PER_BACKEND(pk_zgeqrf_leaf_need, pk_need, const pk_context *ctx, int64_t rows, int64_t count);

/** A batch of matrices that the back end takes whole. */
PK_KERNEL(pk_zgeqrf_small, pk_zgeqrf_problem);
PK_PER_BACKEND(pk_zgeqrf_is_small, bool, int64_t rows, int64_t cols);

/** C = Q C, or Q^H C. With `forms_q`, V is C's first columns, and C becomes Q. */
typedef struct {
    pk_z_matrix c, v, tau;
    bool adjoint, forms_q;
} pk_zunm2r_problem;

/** Without blocks, and without workspace, if that is faster. */
PK_KERNEL(pk_zunm2r, pk_zunm2r_problem);
PK_PER_BACKEND(pk_zunm2r_is_faster, bool, const pk_zunm2r_problem *p);

/** T = D and G = D G, where D has tau on its diagonal. */
typedef struct {
    pk_z_matrix gram, tau, t;
} pk_zlarft_problem;

/** The sum of a batch's matrices is added to `sum`. All are packed. */
typedef struct {
    pk_z_matrix terms, sum;
} pk_zadd_batch_problem;

PK_KERNEL(pk_zlarft_begin, pk_zlarft_problem);
PK_KERNEL(pk_zadd_batch, pk_zadd_batch_problem);

PK_BEGIN_C

/** The T of a V that is written out. */
pk_status pk_z_larft(pk_context *ctx, pk_z_matrix v, pk_z_matrix tau, pk_z_matrix t);

/** C = (I - V T V^H) C. */
pk_status pk_z_larfb(pk_context *ctx, pk_z_matrix v, pk_z_matrix t, pk_z_matrix c);

/** What those two need for so many reflectors, and a C or a batch with these sizes. */
pk_need pk_z_larfb_need(const pk_context *ctx, int64_t reflectors, pk_z_matrix c);

/* These reserve their needs. Their first matrix is not empty. */
pk_status pk_z_geqrf(pk_context *ctx, pk_z_matrix a, pk_z_matrix tau);
pk_status pk_z_ungqr(pk_context *ctx, pk_z_matrix a, pk_z_matrix tau);

/** C = Q C, or with `adjoint` Q^H C. */
pk_status pk_z_unmqr(pk_context *ctx, pk_z_matrix c, bool adjoint, pk_z_matrix v, pk_z_matrix tau);

pk_need pk_z_geqrf_need(pk_context *ctx, pk_z_matrix a);
pk_need pk_z_unmqr_need(const pk_context *ctx, pk_z_matrix c, int64_t reflectors);

/** How many of a batch's matrices to finish before the next: on the CPU as many as stay in the caches, and on a GPU as
 *  many as bound the workspace. Neither leaves a lone one. */
int64_t pk_z_qr_chunk(pk_context *ctx, pk_z_matrix a);

PK_END_C

#endif
