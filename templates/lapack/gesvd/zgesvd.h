/* The singular value decomposition. */
#ifndef PK_Z_GESVD_H
#define PK_Z_GESVD_H

#include "lapack/heev/zspectrum.h"

/** A = U S VT. Either factor may be empty. */
typedef struct {
    pk_z_matrix a, u, vt;
    pk_z_sorted_values values;
} pk_zgesvd_problem;

/** What a method gets. W is packed and scaled, and becomes W V, with orthogonal columns. The values are the squares of
 *  their lengths. V may be empty. With `has_start`, W has been multiplied by V already, and its first column is about
 *  the longest. */
typedef struct {
    pk_z_matrix w, v;
    bool has_start;
    pk_z_spectrum found;
} pk_zsingular_problem;

/** One-sided Jacobi. With a start, W and V are row-major, and may be larger than is small. */
PK_KERNEL(pk_zgesvj, pk_zsingular_problem);
PK_PER_BACKEND(pk_zgesvj_is_small, bool, int64_t rows, int64_t cols);

/** U becomes the identity, with the signs of R's diagonal. */
typedef struct {
    pk_z_matrix r, u;
} pk_zsigns_problem;

PK_KERNEL(pk_zset_signs, pk_zsigns_problem);

PK_BEGIN_C

/** A is not empty. With `waits`, it is one matrix whose `info` is on the host. */
pk_status pk_z_gesvd(pk_context *ctx, pk_zgesvd_problem p, bool waits);

/** LAPACK's, for a square W and a V that is empty only if neither is wanted. They become U and VT, and the values are
 *  the singular ones. */
pk_status pk_z_gesdd(pk_context *ctx, const pk_zsingular_problem *p);
bool pk_z_gesdd_is_faster(const pk_context *ctx, int64_t n);

PK_END_C

#endif
