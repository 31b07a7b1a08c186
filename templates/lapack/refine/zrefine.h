/* Iterative refinement of the solutions of one system, which is Hermitian and definite if A is a triangle. */
#ifndef PK_Z_REFINE_H
#define PK_Z_REFINE_H

#include "core/zkernel.h"

/** R = B - A X, with X and the sums in the scalars of the residuals' type. B, X and R are packed. */
typedef struct {
    pk_z_matrix a, b, r;
    void *x;
} pk_zresidual_problem;

PK_KERNEL(pk_zresidual, pk_zresidual_problem);

/** A packed copy of a column-major matrix, in its own type or the factors'. Column j is multiplied by 2^(shift - e),
 *  where e is exponents[j] if there is such a list and that is finite, and else 0. */
typedef struct {
    pk_z_matrix a;
    void *copy;
    bool is_lower_type;
    const int *exponents;
    int shift;
} pk_zscaled_copy;

PK_KERNEL(pk_zdemote, pk_zscaled_copy);

/** The greatest magnitudes in a column of X after a correction, and in that correction; times 2^`unit`. */
typedef struct {
    double solution, correction;
} pk_z_column_sizes;

/** Adds the inverse of such a copy to `fine`, which is a residual's X, and rounds that into x.a. With a NULL copy, X
 *  becomes zero but for an arbitrary last column, of the size 2^-unit. Without `fine`, x.a becomes the inverse, and
 *  no sizes are found. */
typedef struct {
    pk_zscaled_copy x;
    void *fine;
    int unit;
    pk_z_column_sizes *sizes;
} pk_zcorrect_problem;

PK_KERNEL(pk_zcorrect, pk_zcorrect_problem);

/** Samples of the residuals' rounding errors, up to their epsilon. The first kernel makes the samples' X arbitrary,
 * with each row as large as that row of `solutions` gets beside its column. The second gives R arbitrary signs. */
typedef struct {
    pk_zresidual_problem samples;
    pk_z_matrix solutions;
    int unit;
    const pk_z_column_sizes *sizes;
} pk_znoise_problem;

PK_KERNEL(pk_zdraw_samples, pk_znoise_problem);
PK_KERNEL(pk_zscramble_samples, pk_znoise_problem);

/** The relative error of storing a column whose greatest element is size 2^exponent, if that leaves the normal range.
 */
typedef double pk_z_loss_to_range(double size, int exponent);

PK_BEGIN_C

/** X is not empty, and is written only on success. */
pk_status pk_z_solve_refined(pk_context *ctx, pk_z_matrix a, pk_z_matrix b, pk_z_matrix x, pk_z_loss_to_range *loss,
                             pk_solve_report *report);

PK_END_C

#endif
