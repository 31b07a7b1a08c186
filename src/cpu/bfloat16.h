/* Products of bfloat16 numbers on x86's instructions for them, AVX-512's vdpbf16ps and AMX's tiles. Both take the
 * steps in pairs and add in floats. Both take subnormal factors and sums for zero, so the caller must rule those out.
 */
#ifndef PK_SRC_CPU_BFLOAT16_H
#define PK_SRC_CPU_BFLOAT16_H

#include "runtime/context.h"
#include "runtime/integers.h"

#if defined(__x86_64__) && (__GNUC__ >= 11 || __clang_major__ >= 12)
#define PK_HAVE_BFLOAT16_ISA 1
#else
#define PK_HAVE_BFLOAT16_ISA 0
#endif

enum {
    PK_BFLOAT16_SIDE = 32,   /* of a tile of sums, and of the squares in which the factors are packed */
    PK_BFLOAT16_SLICE = 512, /* the most steps at a time; a panel then fits the first-level cache */
};

/** A factor, with the steps of the product as its columns: the right one is transposed. One of its strides is 1. */
typedef struct {
    const uint16_t *data;
    int64_t rows, steps, row_stride, step_stride;
} pk_bfloat16_factor;

/** The best that this processor has. */
pk_bfloat16_isa pk_best_bfloat16_isa(void);

/** Those of the context's instructions that are faster than floats, if no factor of this product is subnormal and no
 *  sum can be. For AMX, the first call asks the operating system for its leave. */
pk_bfloat16_isa pk_bfloat16_isa_for(const pk_context *ctx, int threads, pk_bfloat16_factor a, pk_bfloat16_factor b);

/** Adds a slice of a product to its sums, which are [tile, by columns][column][row]; the first slice sets them. Each
 * scratch has room for its factor, rounded up to whole squares. All three are aligned to a cache line. */
void pk_bfloat16_multiply(pk_bfloat16_isa isa, bool is_first, pk_bfloat16_factor a, pk_bfloat16_factor b,
                          void *a_scratch, void *b_scratch, float *sums);

#endif
