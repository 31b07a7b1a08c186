/* Least squares, and solutions of least norm, by Householder's QR. */
#ifndef PK_Z_GELS_H
#define PK_Z_GELS_H

#include "lapack/geqrf/zgeqrf.h"

/** A step of inverse iteration for the least singular value of R D^-1, where D has `lengths` on its diagonal. */
typedef enum { PK_Z_START_VECTOR, PK_Z_NORMALISE, PK_Z_JUDGE } pk_z_rank_step;

typedef struct {
    pk_z_rank_step step;
    bool by_longest; /* every column counts as being as long as the longest */
    double tolerance;
    pk_z_matrix r, lengths, x;
    int32_t *info;
} pk_zrank_problem;

PK_KERNEL(pk_zcolumn_lengths, pk_zrank_problem);
PK_KERNEL(pk_zrank_step, pk_zrank_problem);

/** Step j of a QR factorisation with column pivoting. `squares` has those of what is left of each column. */
typedef struct {
    pk_z_matrix a;
    int64_t j;
    pk_z_t *tau;
    pk_z_size *squares;
    int32_t *swaps, *jpvt; /* the interchanges as getrf has them; and the resulting order */
} pk_zgeqp_problem;

/** The first brings the longest column to place j, and makes its reflector. The second applies that to the later
 *  columns, and measures them; with j = -1 it starts the factorisation. */
PK_KERNEL(pk_zgeqp_pivot, pk_zgeqp_problem);
PK_KERNEL(pk_zgeqp_update, pk_zgeqp_problem);

PK_BEGIN_C

/** info[i] becomes 0 if the least singular value of triangle i, with its columns scaled to length 1, is above the
 *  tolerance; and else the column, from 1, that is nearest to those before it. R's elements are moderate. */
pk_status pk_z_find_dependence(pk_context *ctx, pk_z_matrix r, bool by_longest, double tolerance, int32_t *info);
pk_need pk_z_dependence_need(const pk_context *ctx, pk_z_matrix r);

/** F = Q R has been factored. B, which has F's rows, becomes the X with the least |F X - B|; or with `of_adjoint`, the
 *  least X with F^H X = B. */
pk_status pk_z_solve_with_qr(pk_context *ctx, pk_z_matrix f, pk_z_matrix tau, bool of_adjoint, pk_z_matrix b);

/** A is not empty. With `waits`, `info` is on the host, and a singular A leaves B as it was. */
pk_status pk_z_gels(pk_context *ctx, pk_trans trans, pk_z_matrix a, pk_z_matrix b, bool waits, int32_t *info);
pk_status pk_z_gelsy(pk_context *ctx, pk_z_matrix a, pk_z_matrix b, int32_t *jpvt, double rcond, int64_t *rank);

PK_END_C

/** Columns that depend on each other exactly have a least singular value of rounding errors. Those of equal terms, as
 *  in a constant column, add up without cancelling for as long as a kernel keeps to one sum. A type with digits to
 *  spare may keep to one throughout. */
static inline double pk_z_rank_tolerance(pk_z_matrix a)
{
    enum { LONGEST_SUM = 1024 };
    const double terms = (double)pk_max(a.rows, a.cols);
    return fmax(PK_Z_EPSILON * (4 + (fmin(terms, LONGEST_SUM) + sqrt(terms)) / 4),
                fmin(PK_Z_EPSILON * 2 * terms, 1e-20));
}

#endif
