/* Checking a compressed matrix on the host. */
#ifndef PK_SRC_CPU_STRUCTURE_H
#define PK_SRC_CPU_STRUCTURE_H

#include "context.h"

/** Fails if the offsets are broken. */
pk_status pk_longest_line_cpu(pk_context *ctx, const pk_compressed *a, int64_t *result);

/** The first of these lines that has an index outside the matrix. */
pk_fault pk_check_indices(pk_compressed a, pk_span lines);

#endif
