/* What comes before and after every method for eigenvalues or singular values. A matrix is scaled into the workspace,
 * where the method leaves its values and vectors in any order. These are then sorted into the caller's arrays. */
#ifndef PK_Z_SPECTRUM_H
#define PK_Z_SPECTRUM_H

#include "core/zkernel.h"

/** The exponent of a scaled matrix's largest element. Even in a float's range, the square of a Gram matrix's element
 *  then neither overflows, nor underflows while it matters. */
enum { PK_Z_SCALED_EXPONENT = 10 };

/** The values of `info`. */
enum { PK_Z_NOT_FINITE = 1, PK_Z_STALLED = 2 };

typedef struct {
    int32_t exponent;  /* the copy is A 2^-exponent */
    int32_t is_finite; /* if it is not, the copy is zero */
    int32_t has_stalled;
} pk_z_outcome;

/** So many values for each matrix, packed. */
typedef struct {
    pk_z_real_t *values;
    pk_z_outcome *outcomes;
} pk_z_spectrum;

/** A triangle stands for a Hermitian matrix, and is copied whole. `largest` has room for each tile of each matrix. */
typedef struct {
    pk_z_matrix a, copy;
    pk_z_outcome *outcomes;
    pk_z_size *largest;
} pk_zscaling_problem;

/** The first does all the work if a matrix is one tile. */
PK_KERNEL(pk_zmeasure_tiles, pk_zscaling_problem);
PK_KERNEL(pk_zchoose_scales, pk_zscaling_problem);
PK_KERNEL(pk_zscale_tiles, pk_zscaling_problem);

/** Where the values go. They are the scalar type's real numbers. `info` is in the back end's memory, or NULL. */
typedef struct {
    void *data;
    int64_t stride;
    int32_t *info;
} pk_z_sorted_values;

/** The columns of each `from` go to `to` in the order of the values; either pair may be empty. Equal values keep their
 *  order. The values of a matrix that has failed become NaN. */
typedef struct {
    int64_t n, count;
    pk_z_spectrum found;
    pk_z_sorted_values sorted;
    bool descends, takes_roots;
    pk_z_matrix from[2], to[2];
    int32_t *ranks;
} pk_zsorting_problem;

/** Likewise. */
PK_KERNEL(pk_zrank_values, pk_zsorting_problem);
PK_KERNEL(pk_zpermute_tiles, pk_zsorting_problem);

PK_BEGIN_C

pk_status pk_z_copy_scaled(pk_context *ctx, pk_z_matrix a, pk_z_matrix copy, pk_z_outcome *outcomes);

/** It finds its own `ranks`, for which it needs pk_z_sorting_need. */
pk_status pk_z_sort_spectrum(pk_context *ctx, pk_zsorting_problem p);

/** How many matrices of a batch to finish before the next. */
int64_t pk_z_spectral_chunk(pk_context *ctx, pk_z_matrix a);

/** Waits for one matrix's `info`, and makes a status of it. */
pk_status pk_z_require_convergence(pk_context *ctx, int32_t *info, const int32_t *staged);

PK_END_C

static inline pk_need pk_z_sorting_need(int64_t n, int64_t count)
{
    return pk_need_bytes(n * count * (int64_t)sizeof(int32_t));
}

PK_INLINE pk_z_sorted_values pk_z_values_from(pk_z_sorted_values x, int64_t first)
{
    x.data = (pk_z_real_t *)x.data + first * x.stride;
    x.info = x.info ? x.info + first : NULL;
    return x;
}

/** Likewise for vectors, which may be empty. */
PK_INLINE pk_z_matrix pk_z_vectors_from(pk_z_matrix x, int64_t first, int64_t most)
{
    return pk_z_is_empty(x) ? x : pk_z_sub_batch(x, first, most);
}

/** Square where the matrix allows, since one side of a copy may be transposed. */
typedef struct {
    int64_t rows, cols, row_tiles, count;
} pk_z_tiling;

PK_INLINE pk_z_tiling pk_z_tiling_of(int64_t rows, int64_t cols)
{
    enum { SIDE = 64 };
    pk_z_tiling tiles = {rows, cols, 1, 1};
    if (rows * cols > SIDE * SIDE) {
        tiles.cols = pk_min(cols, SIDE * SIDE / pk_min(rows, SIDE));
        tiles.rows = pk_min(rows, SIDE * SIDE / tiles.cols);
        tiles.row_tiles = pk_divide_up(rows, tiles.rows);
        tiles.count = tiles.row_tiles * pk_divide_up(cols, tiles.cols);
    }
    return tiles;
}

typedef struct {
    int64_t matrix;
    pk_span rows, cols;
} pk_z_tile_place;

/** Of a batch, whose tiles are counted through. */
PK_INLINE pk_z_tile_place pk_z_tile_at(int64_t rows, int64_t cols, int64_t item)
{
    const pk_z_tiling tiles = pk_z_tiling_of(rows, cols);
    pk_z_tile_place t = {item, {0, rows}, {0, cols}};
    if (tiles.count > 1) {
        t.matrix = item / tiles.count;
        t.rows.begin = item % tiles.count % tiles.row_tiles * tiles.rows;
        t.cols.begin = item % tiles.count / tiles.row_tiles * tiles.cols;
        t.rows.end = pk_min(t.rows.begin + tiles.rows, rows);
        t.cols.end = pk_min(t.cols.begin + tiles.cols, cols);
    }
    return t;
}

/** The tiles of the larger of the two pairs. */
PK_INLINE pk_z_tiling pk_z_tiling_of_sort(const pk_zsorting_problem *p)
{
    return pk_z_tiling_of(pk_max(p->to[0].rows, p->to[1].rows), p->n);
}

#endif
