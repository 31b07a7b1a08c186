/* The Matrix Market format. */
#ifndef PK_SRC_IO_MATRIX_MARKET_H
#define PK_SRC_IO_MATRIX_MARKET_H

#include "io/host_matrix.h"

/* Every row costs an offset, so a few bytes that declare enough rows would take all memory. Beyond a generous number,
 * rows must be paid for with entries. */
enum { PK_FREE_ROWS = 1 << 26, PK_ROWS_PER_ENTRY = 256 };

static inline bool pk_rows_are_plausible(int64_t rows, int64_t entries)
{
    return pk_divide_up(pk_max(rows - PK_FREE_ROWS, 0), PK_ROWS_PER_ENTRY) <= entries;
}

/** Reads a file as pk_assemble_triplets assembles it. A dense matrix must have out's shape, and keeps its zeros. */
pk_status pk_read_matrix_market(pk_context *ctx, const char *path, const pk_text_type *type, bool is_dense,
                                pk_sparse *out);

/** Writes a compressed matrix from the back end's memory. */
pk_status pk_write_matrix_market(pk_context *ctx, const char *path, const pk_text_type *type, const pk_sparse *a);

/** Writes the array format, from packed columns in the back end's memory. */
pk_status pk_write_matrix_market_array(pk_context *ctx, const char *path, const pk_text_type *type, int64_t rows,
                                       int64_t cols, const void *values);

#endif
