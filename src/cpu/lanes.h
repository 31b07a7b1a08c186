/* Moving the lanes of vectors, whatever they hold. */
#ifndef PK_SRC_CPU_LANES_H
#define PK_SRC_CPU_LANES_H

#include "cpu/isa.h"

typedef float pk_quartet __attribute__((vector_size(16), aligned(1), may_alias));

#ifdef __clang__
#define PK_SHUFFLED __builtin_shufflevector
#else
#define PK_SHUFFLED(x, y, ...) __builtin_shuffle(x, y, (int __attribute__((vector_size(16)))){__VA_ARGS__})
#endif

/** Transposes a square of 2 x 2 or 4 x 4 lanes, whose rows have 16 bytes. */
PK_INLINE void pk_transpose_square(void *const *to, void *const *from, int side)
{
    pk_quartet rows[4];
    PK_UNROLL
    for (int i = 0; i < side; i++)
        rows[i] = *(const pk_quartet *)from[i];
    pk_quartet pairs[4] = {rows[0], rows[1]};
    PK_UNROLL
    for (int i = 0; side == 4 && i < 2; i++) {
        pairs[i] = PK_SHUFFLED(rows[2 * i], rows[2 * i + 1], 0, 4, 1, 5);
        pairs[i + 2] = PK_SHUFFLED(rows[2 * i], rows[2 * i + 1], 2, 6, 3, 7);
    }
    PK_UNROLL
    for (int i = 0; i < side; i += 2) {
        *(pk_quartet *)to[i] = PK_SHUFFLED(pairs[i], pairs[i + 1], 0, 1, 4, 5);
        *(pk_quartet *)to[i + 1] = PK_SHUFFLED(pairs[i], pairs[i + 1], 2, 3, 6, 7);
    }
}

/* AVX-512 can load and store just some of a vector's 4-byte lanes, which a mask names. The others take them all. */
PK_INLINE uint16_t pk_mask_of(int64_t bytes) { return (uint16_t)((1U << pk_min(bytes / 4, 16)) - 1); }

#endif
