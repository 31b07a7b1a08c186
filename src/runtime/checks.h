/* The checks of arrays in the public entries. Each expects `ctx`, and returns from the entry if it fails. */
#ifndef PK_SRC_RUNTIME_CHECKS_H
#define PK_SRC_RUNTIME_CHECKS_H

#include "runtime/context.h"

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
                   (int64_t)(run));                                                                                    \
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
