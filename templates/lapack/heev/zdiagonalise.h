/* Making one large Hermitian matrix diagonal by products with unitary ones. */
#ifndef PK_Z_DIAGONALISE_H
#define PK_Z_DIAGONALISE_H

#include "lapack/heev/zspectrum.h"

/** Whether the first guess comes from the lower type. */
enum { PK_Z_STARTS_LOWER = /*{ (type.factor_type != type.prefix and not type.builtin) | int ~ " +" }*/ 0 };

/** H becomes V^H H V. If W is not empty, H is only room for W^H W, and W becomes W V. V, which is only written, may be
 *  empty too. All are square and column-major. The values are H's diagonal. */
typedef struct {
    pk_z_matrix h, w, v;
    pk_z_spectrum found;
} pk_z_diagonalisation;

/** What keeps a column of H from being finished. */
typedef struct {
    float angles;  /* the sum of the small ones */
    int32_t reach; /* the last column with which its angle is not small; or itself */
} pk_z_coupling;

/** H is an upper triangle whose diagonal is roughly sorted. Elements within the tolerance count as zero. If Z is not
 *  empty, it becomes the product of the rotations by small angles, to first order. */
typedef struct {
    pk_z_matrix h, z;
    bool is_gram;
    double tolerance, small_angle;
    pk_z_coupling *couplings;
    pk_z_real_t *diagonal;
} pk_zcoupling_problem;

PK_KERNEL(pk_zfind_couplings, pk_zcoupling_problem);

/** The first writes a packed copy of X's upper triangle, less a multiple of the identity. The second writes X. */
typedef struct {
    pk_z_matrix x;
    void *copy;
    bool is_lower_type;
} pk_zcopy_problem;

PK_KERNEL(pk_zshift_into_copy, pk_zcopy_problem);
PK_KERNEL(pk_zread_copy, pk_zcopy_problem);

/** Each matrix of the batch becomes diagonal, with its packed values in their order or the opposite one. */
typedef struct {
    pk_z_matrix blocks;
    const pk_z_real_t *values;
    bool reverses;
} pk_zdiagonal_problem;

PK_KERNEL(pk_zset_diagonals, pk_zdiagonal_problem);

typedef struct {
    double angles; /* the greatest sum */
    bool has_clusters;
} pk_z_all_couplings;

PK_BEGIN_C

/** These wait. */
pk_status pk_z_diagonalise(pk_context *ctx, pk_z_diagonalisation d);
pk_status pk_z_measure_couplings(pk_context *ctx, const pk_zcoupling_problem *p, pk_z_all_couplings *all);
pk_status pk_z_note_stall(pk_context *ctx, pk_z_outcome *outcome);

/** X = X Z, through room for X. Both may be batches, and X may be empty. */
pk_status pk_z_multiply_in_place(pk_context *ctx, pk_z_matrix x, pk_z_matrix z, pk_z_t *room);

PK_END_C

#endif
