/* The search for a zero on the diagonal of a triangular factor. */
#ifndef PK_Z_DIAGONAL_H
#define PK_Z_DIAGONAL_H

#include "core/zkernel.h"

/** info[i] becomes the first j, from 1, for which element (j, j) of matrix i is zero; or 0. */
typedef struct {
    pk_z_matrix a;
    int32_t *info;
} pk_zfind_zero_problem;

PK_KERNEL(pk_zfind_zero, pk_zfind_zero_problem);

PK_BEGIN_C

/** For one matrix, with `info` on the host: PK_SINGULAR if there is such a zero. It needs pk_z_diagonal_need. */
pk_status pk_z_require_nonzero_diagonal(pk_context *ctx, pk_z_matrix a, int32_t *info);

PK_END_C

static inline pk_need pk_z_diagonal_need(void) { return pk_need_bytes(sizeof(int32_t)); }

#endif
