/* The checks of the public entries. Each expects `ctx`, and returns from the entry if it fails. */
#ifndef PK_SRC_CHECKS_H
#define PK_SRC_CHECKS_H

#include "context.h"

#define PK_REQUIRE_POINTER(pointer) PK_REQUIRE(pointer, PK_INVALID_POINTER, #pointer " is NULL")

#define PK_REQUIRE_SIZE(size)                                                                                          \
    PK_REQUIRE((size) >= 0, PK_INVALID_SIZE, #size " = %" PRId64 ", must not be negative", (int64_t)(size))

#define PK_REQUIRE_BETWEEN(value, first, last, choices)                                                                \
    PK_REQUIRE((int)(value) >= (first) && (int)(value) <= (last), PK_INVALID_VALUE, #value " = %d, must be " choices,  \
               (int)(value))

#define PK_REQUIRE_LAYOUT(x) PK_REQUIRE_BETWEEN(x, PK_ROW_MAJOR, PK_COL_MAJOR, "PK_ROW_MAJOR or PK_COL_MAJOR")
#define PK_REQUIRE_TRANS(x) PK_REQUIRE_BETWEEN(x, PK_NO_TRANS, PK_CONJ_TRANS, "PK_NO_TRANS, PK_TRANS or PK_CONJ_TRANS")
#define PK_REQUIRE_UPLO(x) PK_REQUIRE_BETWEEN(x, PK_UPPER, PK_LOWER, "PK_UPPER or PK_LOWER")
#define PK_REQUIRE_DIAG(x) PK_REQUIRE_BETWEEN(x, PK_NON_UNIT, PK_UNIT, "PK_NON_UNIT or PK_UNIT")
#define PK_REQUIRE_SIDE(x) PK_REQUIRE_BETWEEN(x, PK_LEFT, PK_RIGHT, "PK_LEFT or PK_RIGHT")

/** Whether `count` runs of `run` elements, `stride` apart, could lie in memory. */
static inline bool pk_is_addressable(int64_t run, int64_t count, int64_t stride, size_t element_bytes)
{
    int64_t elements = 0;
    return run == 0 || count == 0 ||
           (!__builtin_mul_overflow(count - 1, stride, &elements) &&
            !__builtin_add_overflow(elements, run, &elements) && (uint64_t)elements <= PTRDIFF_MAX / element_bytes);
}

/** The leading dimension of `array`, which has `count` contiguous runs of `run` elements of this size. */
#define PK_REQUIRE_RUNS(ld, array, bytes, run, count)                                                                  \
    do {                                                                                                               \
        PK_REQUIRE((ld) >= (run), PK_INVALID_SIZE, #ld " = %" PRId64 ", must be at least " #run " = %" PRId64, ld,     \
                   run);                                                                                               \
        PK_REQUIRE(pk_is_addressable(run, count, ld, bytes), PK_INVALID_SIZE,                                          \
                   #ld " = %" PRId64 " makes " #array " larger than any memory", ld);                                  \
    } while (0)

/** Likewise for a rows x cols matrix whose columns are contiguous, or else its rows. */
#define PK_REQUIRE_LD(ld, array, bytes, rows, cols, by_columns)                                                        \
    do {                                                                                                               \
        if (by_columns)                                                                                                \
            PK_REQUIRE_RUNS(ld, array, bytes, rows, cols);                                                             \
        else                                                                                                           \
            PK_REQUIRE_RUNS(ld, array, bytes, cols, rows);                                                             \
    } while (0)

#define PK_REQUIRE_INDEXING(view)                                                                                      \
    do {                                                                                                               \
        PK_REQUIRE_POINTER(view);                                                                                      \
        PK_REQUIRE_BETWEEN(view->index, PK_INDEX_32, PK_INDEX_64, "PK_INDEX_32, PK_INDEX_64_32 or PK_INDEX_64");       \
        PK_REQUIRE_BETWEEN(view->base, 0, 1, "0 or 1");                                                                \
    } while (0)

/** An input view's fields, as far as they can be judged without reading its arrays. */
#define PK_REQUIRE_COMPRESSED(view, offsets, indices, lines)                                                           \
    do {                                                                                                               \
        PK_REQUIRE_INDEXING(view);                                                                                     \
        PK_REQUIRE(!(view->flags & ~(unsigned)PK_CANONICAL), PK_INVALID_VALUE,                                         \
                   #view "->flags = %#x holds unknown flags", view->flags);                                            \
        PK_REQUIRE_SIZE(view->rows);                                                                                   \
        PK_REQUIRE_SIZE(view->cols);                                                                                   \
        PK_REQUIRE_SIZE(view->nnz);                                                                                    \
        PK_REQUIRE(view->index != PK_INDEX_32 || view->nnz <= INT32_MAX - view->base, PK_INVALID_SIZE,                 \
                   #view "->nnz = %" PRId64 " does not fit 32-bit offsets", view->nnz);                                \
        PK_REQUIRE(view->nnz == 0 || (view->rows > 0 && view->cols > 0), PK_INVALID_SIZE,                              \
                   #view "->nnz = %" PRId64 ", but the matrix is empty", view->nnz);                                   \
        if (view->lines > 0)                                                                                           \
            PK_REQUIRE_POINTER(view->offsets);                                                                         \
        if (view->nnz > 0) {                                                                                           \
            PK_REQUIRE_POINTER(view->indices);                                                                         \
            PK_REQUIRE_POINTER(view->values);                                                                          \
        }                                                                                                              \
    } while (0)

#define PK_REQUIRE_CSR(view) PK_REQUIRE_COMPRESSED(view, row_ptr, col_ind, rows)
#define PK_REQUIRE_CSC(view) PK_REQUIRE_COMPRESSED(view, col_ptr, row_ind, cols)

/** An output view of the same shape as the input, whose indices can reach `length` positions. */
#define PK_REQUIRE_OUTPUT(out, in, length)                                                                             \
    do {                                                                                                               \
        PK_REQUIRE_INDEXING(out);                                                                                      \
        PK_REQUIRE(out->rows == in->rows && out->cols == in->cols, PK_INVALID_SIZE,                                    \
                   #out "->rows x " #out "->cols = %" PRId64 " x %" PRId64 ", must be %" PRId64 " x %" PRId64          \
                        " as in " #in,                                                                                 \
                   out->rows, out->cols, in->rows, in->cols);                                                          \
        PK_REQUIRE(out->index == PK_INDEX_64 || out->length - 1 <= INT32_MAX - out->base, PK_INVALID_SIZE,             \
                   #out "->" #length " = %" PRId64 " does not fit 32-bit indices; use PK_INDEX_64", out->length);      \
    } while (0)

#endif
