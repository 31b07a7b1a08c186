/* Cholesky's factorisation A = L L^H, single and batched. If A = U^H U, then A^T = L L^H with L = U^T, so an upper
 * triangle is the lower one of another view. */
#ifndef PK_Z_POTRF_H
#define PK_Z_POTRF_H

#include "blas/syrk/zsyrk.h"
#include "blas/trsm/ztrsm.h"

/** A block on the diagonal of a lower triangle, with any rows below it that are to be finished too. */
typedef struct {
    pk_z_matrix a;
    int32_t *info;   /* one for each matrix, in the back end's memory. Only the first block clears it. */
    int64_t offset;  /* of the block's first column in the whole */
    int64_t pending; /* so many finished columns to its left have not yet been subtracted from it */
} pk_zpotrf_problem;

/** How a back end has the recursion split a matrix. */
typedef struct {
    pk_status (*leaf)(pk_context *ctx, const pk_zpotrf_problem *p);
    int64_t leaf_order;
    int64_t multiple;    /* of which the first half is one */
    int64_t panel_width; /* if not 0, the leaf takes so many columns with all the rows below them */
    bool leaf_subtracts; /* the leaf takes pending columns, so no herk is needed */
    bool halves_panels;  /* rather than split off one at a time, which suits products that prepare their factors */
} pk_z_potrf_blocking;

PK_BEGIN_C

/** The caller has reserved what the leaves and the BLAS need. It finishes a chunk of matrices before the next. */
pk_status pk_z_potrf_recursively(pk_context *ctx, const pk_zpotrf_problem *p, const pk_z_potrf_blocking *how,
                                 int64_t chunk);

/** For one matrix, with `info` on the host and a status that says what it is. */
pk_status pk_z_potrf_and_wait(pk_context *ctx, pk_z_matrix a, int32_t *info);

/** In a narrow type, for a single matrix. If B is not empty, `info` is on the host; and if that is 0, B is solved for
 *  with the factor as it was before its rounding. */
pk_status pk_z_posv_narrow(pk_context *ctx, pk_z_matrix a, pk_z_matrix b, int32_t *info);

PK_END_C

PK_KERNEL(pk_zpotrf, pk_zpotrf_problem);
PK_KERNEL(pk_zpotrf_batch, pk_zpotrf_problem);

/** What the factorisation of a single matrix needs. */
PK_PER_BACKEND(pk_zpotrf_need, pk_need, const pk_context *ctx, int64_t order);

static inline pk_need pk_z_potrf_need(const pk_context *ctx, int64_t order)
{
    return PK_Z_ON_BACKEND(pk_zpotrf_need)(ctx, order);
}

/** Factors the lower triangle of A, which is not empty. A narrow type's single matrix takes pk_z_posv_narrow instead.
 */
/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
static inline pk_status pk_z_potrf(pk_context *ctx, pk_z_matrix a, int32_t *info)
{
    const pk_zpotrf_problem p = {pk_z_lower(a), info, 0, 0};
    return pk_z_is_single(a) ? PK_Z_ON_BACKEND(pk_zpotrf)(ctx, &p) : PK_Z_ON_BACKEND(pk_zpotrf_batch)(ctx, &p);
}

/** B = A^-1 B, from the triangle that holds A's factor. */
static inline pk_status pk_z_potrs(pk_context *ctx, pk_z_matrix factor, pk_z_matrix b)
{
    const pk_z_matrix l = factor.uplo == PK_LOWER ? factor : pk_z_adjoint(factor);
    return pk_z_trsm_twice(ctx, l, pk_z_adjoint(l), b);
}

/** The view whose lower triangle is the one that A uses. */
PK_INLINE pk_z_matrix pk_z_as_lower(pk_z_matrix a) { return a.uplo == PK_LOWER ? a : pk_z_transposed(a); }

#endif
