/* Inverses, in place: from LU or Cholesky factors that have no zero on their diagonal, and of a batch. */
#ifndef PK_Z_GETRI_H
#define PK_Z_GETRI_H

#include "blas/geam/zgeam.h"
#include "lapack/getrf/zgetrf.h"

typedef struct {
    pk_z_matrix a;
    int32_t *info;
} pk_zgeinv_problem;

PK_KERNEL(pk_zgeinv, pk_zgeinv_problem); /* A is column-major */

PK_BEGIN_C

pk_status pk_z_getri(pk_context *ctx, pk_z_matrix a, pk_pivots pivots);
pk_status pk_z_potri(pk_context *ctx, pk_z_matrix factor);
pk_status pk_z_geinv_by_factors(pk_context *ctx, pk_z_matrix a, int32_t *info);

/** False if it has done nothing. Without pivots, A is an upper Cholesky factor. */
bool pk_z_invert_if_small(const pk_context *ctx, const pk_z_matrix *a, const int32_t *ipiv);

PK_END_C

/** The inverse of the transpose is the transpose of the inverse. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
static inline pk_status pk_z_geinv(pk_context *ctx, pk_z_matrix a, int32_t *info)
{
    const pk_zgeinv_problem p = {pk_z_oriented(a, a), info};
    return PK_Z_ON_BACKEND(pk_zgeinv)(ctx, &p);
}

#endif
