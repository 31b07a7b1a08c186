/* The checks of sparse views, in the manner of runtime/checks.h. */
#ifndef PK_SRC_SPARSE_CHECKS_H
#define PK_SRC_SPARSE_CHECKS_H

#include "runtime/checks.h"
#include "runtime/overlap.h"
#include "sparse/matrix.h"

/** That a dense output shares no memory with any array of the view `a`. */
pk_status pk_check_apart_from_view(pk_context *ctx, const char *name, pk_operand output, const pk_sparse *a);

/** Which arrays of an output view a routine writes. */
typedef enum {
    PK_WRITES_OFFSETS = 1,
    PK_WRITES_INDICES = 2,
    PK_WRITES_VALUES = 4,
    PK_WRITES_ENTRIES = PK_WRITES_INDICES | PK_WRITES_VALUES,
    PK_WRITES_ALL = PK_WRITES_OFFSETS | PK_WRITES_ENTRIES
} pk_written_arrays;

/** That those share no memory with each other, nor with the input: the view `a`, or else `dense`. Either may be NULL.
 */
pk_status pk_check_output_view(pk_context *ctx, const pk_sparse *out, pk_written_arrays which, const pk_sparse *a,
                               const pk_operand *dense);

/** Likewise for the views `a` and `b`. */
pk_status pk_check_output_view_of_two(pk_context *ctx, const pk_sparse *out, pk_written_arrays which,
                                      const pk_sparse *a, const pk_sparse *b);

#define PK_REQUIRE_INDEXING(view)                                                                                      \
    do {                                                                                                               \
        PK_REQUIRE_POINTER(view);                                                                                      \
        PK_REQUIRE_BETWEEN(view->index, PK_INDEX_32, PK_INDEX_64, "PK_INDEX_32, PK_INDEX_64_32 or PK_INDEX_64");       \
        PK_REQUIRE_BETWEEN(view->base, 0, 1, "0 or 1");                                                                \
    } while (0)

/** A view's fields, as far as they can be judged without reading its arrays. */
#define PK_REQUIRE_SHAPE(view)                                                                                         \
    do {                                                                                                               \
        PK_REQUIRE_INDEXING(view);                                                                                     \
        PK_REQUIRE_SIZE(view->rows);                                                                                   \
        PK_REQUIRE_SIZE(view->cols);                                                                                   \
    } while (0)

#define PK_REQUIRE_FLAGS(view)                                                                                         \
    PK_REQUIRE(!(view->flags & ~(unsigned)PK_CANONICAL), PK_INVALID_VALUE, #view "->flags = %#x holds unknown flags",  \
               view->flags)

/** That an array could hold `count` of a view's values or integers, and one more. */
#define PK_REQUIRE_ADDRESSABLE(view, count, times)                                                                     \
    PK_REQUIRE(pk_is_addressable(view->count, times, view->count, pk_max(sizeof *view->values, 2 * sizeof(int64_t))),  \
               PK_INVALID_SIZE, #view "->" #count " = %" PRId64 " makes " #view " larger than any memory",             \
               view->count)

#define PK_REQUIRE_ENTRIES(view, indices)                                                                              \
    do {                                                                                                               \
        PK_REQUIRE_SIZE(view->nnz);                                                                                    \
        PK_REQUIRE_ADDRESSABLE(view, nnz, 1);                                                                          \
        PK_REQUIRE(view->nnz == 0 || (view->rows > 0 && view->cols > 0), PK_INVALID_SIZE,                              \
                   #view "->nnz = %" PRId64 ", but the matrix is empty", view->nnz);                                   \
        if (view->nnz > 0) {                                                                                           \
            PK_REQUIRE_POINTER(view->indices);                                                                         \
            PK_REQUIRE_POINTER(view->values);                                                                          \
        }                                                                                                              \
    } while (0)

#define PK_REQUIRE_OFFSETS(view, offsets, lines)                                                                       \
    do {                                                                                                               \
        PK_REQUIRE_ADDRESSABLE(view, lines, 1);                                                                        \
        if (view->lines > 0)                                                                                           \
            PK_REQUIRE_POINTER(view->offsets);                                                                         \
    } while (0)

/* The arrays of each format, for input and output alike. */

#define PK_REQUIRE_COMPRESSED_ARRAYS(view, offsets, indices, lines)                                                    \
    do {                                                                                                               \
        PK_REQUIRE(view->index != PK_INDEX_32 || view->nnz <= INT32_MAX - view->base, PK_INVALID_SIZE,                 \
                   #view "->nnz = %" PRId64 " does not fit 32-bit offsets", view->nnz);                                \
        PK_REQUIRE_ENTRIES(view, indices);                                                                             \
        PK_REQUIRE_OFFSETS(view, offsets, lines);                                                                      \
    } while (0)

#define PK_REQUIRE_CSR_ARRAYS(view) PK_REQUIRE_COMPRESSED_ARRAYS(view, row_ptr, col_ind, rows)
#define PK_REQUIRE_CSC_ARRAYS(view) PK_REQUIRE_COMPRESSED_ARRAYS(view, col_ptr, row_ind, cols)

#define PK_REQUIRE_COO_ARRAYS(view)                                                                                    \
    do {                                                                                                               \
        PK_REQUIRE_ENTRIES(view, col_ind);                                                                             \
        if (view->nnz > 0)                                                                                             \
            PK_REQUIRE_POINTER(view->row_ind);                                                                         \
    } while (0)

#define PK_REQUIRE_ELL_ARRAYS(view)                                                                                    \
    do {                                                                                                               \
        PK_REQUIRE_SIZE(view->width);                                                                                  \
        PK_REQUIRE_ADDRESSABLE(view, width, view->rows);                                                               \
        if (view->rows > 0 && view->width > 0) {                                                                       \
            PK_REQUIRE_POINTER(view->col_ind);                                                                         \
            PK_REQUIRE_POINTER(view->values);                                                                          \
        }                                                                                                              \
    } while (0)

/** An input view, whose FORMAT is CSR, CSC, COO or ELL. */
#define PK_REQUIRE_INPUT(FORMAT, view)                                                                                 \
    do {                                                                                                               \
        PK_REQUIRE_SHAPE(view);                                                                                        \
        PK_REQUIRE_FLAGS(view);                                                                                        \
        PK_REQUIRE_##FORMAT##_ARRAYS(view);                                                                            \
    } while (0)

/** Solves number their rows in 32 bits. */
#define PK_REQUIRE_ORDER(n) PK_REQUIRE((n) < INT32_MAX, PK_INVALID_SIZE, #n " = %" PRId64 ", must be below 2^31 - 1", n)

#define PK_REQUIRE_SQUARE(view)                                                                                        \
    do {                                                                                                               \
        PK_REQUIRE(view->rows == view->cols, PK_INVALID_SIZE, #view " is %" PRId64 " x %" PRId64 ", must be square",   \
                   view->rows, view->cols);                                                                            \
        PK_REQUIRE_ORDER(view->rows);                                                                                  \
    } while (0)

/** That an output's indices can reach all of its rows or cols. */
#define PK_REQUIRE_REACH(out, length)                                                                                  \
    PK_REQUIRE(out->index == PK_INDEX_64 || out->length - 1 <= INT32_MAX - out->base, PK_INVALID_SIZE,                 \
               #out "->" #length " = %" PRId64 " does not fit 32-bit indices; use PK_INDEX_64", out->length)

/** An output view of the same shape as the input, whose indices count its `length`. */
#define PK_REQUIRE_SHAPED_LIKE(out, in, length)                                                                        \
    do {                                                                                                               \
        PK_REQUIRE_INDEXING(out);                                                                                      \
        PK_REQUIRE(out->rows == in->rows && out->cols == in->cols, PK_INVALID_SIZE,                                    \
                   #out "->rows x " #out "->cols = %" PRId64 " x %" PRId64 ", must be %" PRId64 " x %" PRId64          \
                        " as in " #in,                                                                                 \
                   out->rows, out->cols, in->rows, in->cols);                                                          \
        PK_REQUIRE_REACH(out, length);                                                                                 \
    } while (0)

/** Likewise, with arrays for the same entries. */
#define PK_REQUIRE_OUTPUT(FORMAT, out, in, length)                                                                     \
    do {                                                                                                               \
        PK_REQUIRE_SHAPED_LIKE(out, in, length);                                                                       \
        PK_REQUIRE(out->nnz == in->nnz, PK_INVALID_SIZE, #out "->nnz = %" PRId64 ", must be %" PRId64 " as in " #in,   \
                   out->nnz, in->nnz);                                                                                 \
        PK_REQUIRE_##FORMAT##_ARRAYS(out);                                                                             \
    } while (0)

#endif
