/* The kernels of sparse products, and the arithmetic that they share; for the host and the device. */
#ifndef PK_Z_SPMV_H
#define PK_Z_SPMV_H

#include "sparse/zsparse_kernel.h"

/** Y = alpha A X + beta Y, where A has a's lines as its rows, and X and Y have n columns. */
typedef struct {
    pk_sparse a;
    bool conjugate;
    pk_z_scalar_t alpha;
    const pk_z_t *x;
    pk_z_scalar_t beta;
    pk_z_t *y;
    int64_t n;
    pk_strides x_strides, y_strides;
    const pk_sparse *given; /* on the host: the caller's matrix, whose ends a GPU's kernel checks before it reads on */
    const pk_cut *cuts;     /* these three are a plan's, or zeros */
    pk_ranking ranking;
    pk_slices slices;
} pk_zsparse_product;

/* In all but the second and the last, n and the strides are 1. */
PK_KERNEL(pk_zspmv_merge_path, pk_zsparse_product); /* CSR */
PK_KERNEL(pk_zspmm_merge_path, pk_zsparse_product);
PK_KERNEL(pk_zspmv_ell, pk_zsparse_product);
PK_KERNEL(pk_zspmv_sell, pk_zsparse_product); /* a plan's sliced ELL */
/* Any format, with its lines as A's columns; on a GPU, also CSR with several columns. A GPU does it by atomics, for the
 * types that the vendors have. */
PK_KERNEL(pk_zspmv_scatter, pk_zsparse_product);
pk_status pk_zspmm_scatter_cpu(pk_context *ctx, const pk_zsparse_product *p);     /* CSR, with any number of columns */
pk_status pk_zspmm_hypersparse_cpu(pk_context *ctx, const pk_zsparse_product *p); /* any format */

/** Of a GPU's scattered sums, which it counts in int; and of the terms in one, for a fixed point with a double's
 * digits. */
enum { PK_Z_MOST_GPU_SUMS = 1 << 29, PK_Z_MOST_FIXED_TERMS = 1 << 30 };

enum { PK_Z_SMALL_SCATTER = 1024 }; /* entries and sums, that a GPU scatters in one launch */

/** The columns that the CPU scatters together. */
enum { PK_Z_SCATTERED_PANEL = sizeof(pk_z_scalar_t) < 64 ? 64 / sizeof(pk_z_scalar_t) : 1 };
PK_INLINE int pk_z_scattered_width(const pk_zsparse_product *p) { return p->n > 1 ? PK_Z_SCATTERED_PANEL : 1; }

/** Whether the CPU had better keep sums for the entries than for all of Y. A narrow type would then round twice. */
PK_INLINE bool pk_z_reaches_little_of_y(const pk_zsparse_product *p)
{
    return !PK_Z_IS_NARROW && p->a.nnz <= pk_min(p->a.length / 8, INT32_MAX) && !pk_z_could_stall(&p->a);
}

/** The steps in a tile of the merge-path SpMV; measured on Zen 3 and an H100. A GPU's holds a product for each in
 * shared memory, and four of them fit 64 KiB.
 */
enum { PK_Z_CPU_TILE_STEPS = 16384, PK_Z_GPU_TILE_STEPS = sizeof(pk_z_scalar_t) <= 8 ? 1792 : 768 };

/** Whether each of the CPU's threads could keep its part of the matrix from one product to the next. It should then get
 *  the same part each time, rather than whatever is left when it comes free. */
PK_INLINE bool pk_z_stays_in_caches(const pk_zsparse_product *p, int threads)
{
    enum { BYTES_PER_THREAD = 4 << 20 };
    return (p->a.lines + p->a.nnz) / threads <= (int64_t)(BYTES_PER_THREAD / (sizeof(pk_z_t) + sizeof(int32_t)));
}

/** a x, or conj(a) x. */
PK_INLINE pk_z_scalar_t pk_z_term(pk_z_t a, bool conjugate, pk_z_t x)
{
    return pk_z_mul(conjugate ? pk_z_conj(pk_z_widen(a)) : pk_z_widen(a), pk_z_widen(x));
}

/** Gives an element of Y its value, from the sum of its terms. */
PK_INLINE void pk_z_conclude(const pk_zsparse_product *p, pk_z_t *y, pk_z_scalar_t sum)
{
    *y = pk_z_narrow(pk_z_updated(y, p->alpha, sum, p->beta));
}

/** The product of at most `most` columns, from `first` on. */
PK_INLINE pk_zsparse_product pk_z_some_columns(const pk_zsparse_product *p, int64_t first, int64_t most)
{
    pk_zsparse_product some = *p;
    some.n = pk_min(most, p->n - first);
    some.x += first * p->x_strides.col;
    some.y += first * p->y_strides.col;
    return some;
}

#endif
