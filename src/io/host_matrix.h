/* Matrices on their way between a file and a back end, for any element type. */
#ifndef PK_SRC_IO_HOST_MATRIX_H
#define PK_SRC_IO_HOST_MATRIX_H

#include "io/number_text.h"
#include "sparse/structure_cpu.h"

/** Coordinates in host memory that grow with what is really there, so that a file's declared size costs nothing. */
typedef struct {
    pk_sparse entries;
    int64_t capacity;
    int64_t expected; /* the most that there should be */
} pk_triplets;

pk_triplets pk_empty_triplets(int64_t rows, int64_t cols, size_t value_bytes, int64_t expected);

/** Makes room for this many entries in all. */
pk_status pk_reserve_triplets(pk_context *ctx, pk_triplets *list, int64_t count);

/** Copies a list into the room of another of the same shape, from this entry on. */
void pk_copy_triplets(const pk_triplets *from, const pk_triplets *to, int64_t first);

/** Sorts, adds duplicates in their given order, and allocates the result in the back end's memory, with out's base and
 *  at least its widths. It frees the list. A failure leaves nothing allocated. */
pk_status pk_assemble_triplets(pk_context *ctx, const char *path, const pk_text_type *type, pk_triplets *list,
                               pk_sparse *out);

/** Allocates a compressed matrix like `a` in one memory, and copies `a` there. A failure leaves nothing allocated. */
pk_status pk_copy_matrix(pk_context *ctx, const pk_sparse *a, const pk_backend_ops *memory, pk_sparse *out);

/** Frees a matrix's arrays, and forgets them. */
pk_status pk_free_matrix(pk_context *ctx, const pk_backend_ops *memory, pk_sparse *a);

#endif
