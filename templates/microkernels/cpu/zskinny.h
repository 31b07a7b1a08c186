/* The kernels of skinny products. A has many more elements than B, so it is read once, where it lies. The lanes of a
 * vector run down its columns, as in axpy, or along its rows, as in dot. */
#ifndef PK_Z_SKINNY_H
#define PK_Z_SKINNY_H

#include "core/zscalar.h"
#include "cpu/isa.h"

typedef struct {
    const pk_z_t *data;
    int64_t row_stride, col_stride;
} pk_z_strided;

/** sums = A B, or A conj(B), where A is m x k and B is k x n. */
typedef struct {
    int64_t m, n, k;
    pk_z_strided a, b;
    bool conjugates_b;
    pk_z_scalar_t *sums; /* by columns, without gaps */
    void *scratch;       /* aligned to a cache line */
} pk_z_skinny_block;

enum {
    PK_Z_MOST_SKINNY_COLS = 16,
    /* m n is at most this, so that the sums stay in the first-level cache. */
    PK_Z_MOST_SKINNY_SUMS = 16384 / sizeof(pk_z_acc_t) + 2 * PK_Z_MOST_SKINNY_COLS,
    /* A type's own accumulator may be finer than its scalars, so that it must take all the terms of a sum. */
    PK_Z_SPLITS_SUMS = /*{ ("acc_t" not in type.defined or not not type.doubles) | int ~ " *" }*/ 1,
};

typedef void pk_z_skinny_kernel(const pk_z_skinny_block *at);

/** Of its scratch. */
int64_t pk_z_skinny_kernel_bytes(void);

/** The kernel for all the blocks of a product, which the argument describes. The bits of a sum do not depend on the
 *  block that it is in. */
pk_z_skinny_kernel *pk_z_skinny_kernel_for(pk_isa isa, const pk_z_skinny_block *whole);

/** Blocks start at multiples of so many rows. */
enum {
    PK_Z_SKINNY_ROWS = PK_Z_MOST_SKINNY_SUMS / PK_Z_MOST_SKINNY_COLS >= 64   ? 64
                       : PK_Z_MOST_SKINNY_SUMS / PK_Z_MOST_SKINNY_COLS >= 16 ? 16
                                                                             : 1
};

#endif
