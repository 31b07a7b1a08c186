/* The Matrix Market format. */
#ifndef PK_SRC_IO_MATRIX_MARKET_H
#define PK_SRC_IO_MATRIX_MARKET_H

#include "io/triplets.h"

/** Reads a file as pk_triplets_to_csr assembles it. */
pk_status pk_read_matrix_market(pk_context *ctx, const char *path, const pk_element_type *type, pk_any_csr *out);

#endif
