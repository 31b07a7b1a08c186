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
#define PK_REQUIRE_PART(x) PK_REQUIRE_BETWEEN(x, PK_UPPER, PK_FULL, "PK_UPPER, PK_LOWER or PK_FULL")
#define PK_REQUIRE_NORM(x)                                                                                             \
    PK_REQUIRE_BETWEEN(x, PK_MAX_NORM, PK_FROBENIUS_NORM, "PK_MAX_NORM, PK_ONE_NORM, PK_INF_NORM or PK_FROBENIUS_NORM")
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

/** `count` matrices, `stride` apart, of `runs` contiguous runs of elements of so many bytes; their ld has been checked.
 */
typedef struct {
    int64_t run, runs, ld, stride, count;
    size_t bytes;
} pk_strided_shape;

typedef enum { PK_READ, PK_WRITE } pk_access;

/** Matrices that are written must not overlap. */
pk_status pk_check_stride(pk_context *ctx, const char *array, pk_access access, pk_strided_shape x);

/** The increment of a vector of n elements. It may be negative. */
#define PK_REQUIRE_INCREMENT(inc, array, n)                                                                            \
    PK_REQUIRE((inc) != INT64_MIN && pk_is_addressable(1, n, pk_max(inc, -(inc)), sizeof *(array)), PK_INVALID_SIZE,   \
               #inc " = %" PRId64 " makes " #array " larger than any memory", inc)

#define PK_REQUIRE_OUTPUT_INCREMENT(inc)                                                                               \
    PK_REQUIRE((inc) != 0, PK_INVALID_SIZE, #inc " = 0, but an output's elements must be distinct")

/** Where element 0 of a vector is: as in the BLAS, a negative increment goes through the array from its end. */
static inline int64_t pk_start_of(int64_t n, int64_t inc) { return inc < 0 && n > 0 ? (1 - n) * inc : 0; }

#endif
