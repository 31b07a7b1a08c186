/* Cholesky's method on one small matrix, left-looking. It is packed in panels of a few rows, so that the type's
 * operations vectorise down a column. A tile of a panel stays in registers while it is updated and then solved. */
#include "lapack/potrf/zpotrf_cpu.h"
#include "microkernels/cpu/zpacked_gemm.h"

enum { MOST_HEIGHT = 16, MOST_WIDTH = 8 };

/* The lower triangle, as [panel][column][part][row]. Past its edges, it goes on as the identity. */
typedef struct {
    scalar_part *parts;
    int64_t columns; /* in whole tiles */
    int height;
} packed;

PK_INLINE scalar_part *element_at(packed l, int64_t row, int64_t col)
{
    return l.parts + (row / l.height * l.columns + col) * l.height * SCALAR_PARTS + row % l.height;
}

PK_INLINE void pack_lower(pk_z_matrix a, int64_t order, packed l)
{
    const int height = l.height;
    for (int64_t row = 0; row < order; row += height) {
        const int64_t whole = row + height <= order ? row : 0;
        for (int64_t j = 0; j < whole; j++) {
            if (a.row_stride == 1)
                EACH_ROW(element_at(l, row, j), pk_z_widen(a.data[row + i + j * a.col_stride]));
            else
                EACH_ROW(element_at(l, row, j), pk_z_widen(a.data[(row + i) * a.row_stride + j]));
        }
        for (int64_t j = whole; j < pk_min(row + height, l.columns); j++) {
            scalar_part *const column = element_at(l, row, j);
            EACH_ROW(column, pk_z_zero());
            for (int64_t i = pk_max(row, j); i < pk_min(row + height, order); i++)
                put_scalar(column + (i - row), height, pk_z_widen(a.data[i * a.row_stride + j * a.col_stride]));
            if (j >= order)
                put_scalar(column + (j - row), height, pk_z_one());
        }
    }
}

/* The diagonal has been written already. */
PK_INLINE void unpack_lower(pk_z_matrix a, int64_t order, packed l)
{
    const int height = l.height;
    for (int64_t row = 0; row < order; row += height) {
        const int64_t whole = row + height <= order && a.row_stride == 1 ? row : 0;
        for (int64_t j = 0; j < whole; j++) {
            const scalar_part *const column = element_at(l, row, j);
            PK_VECTORIZE
            for (int i = 0; i < height; i++)
                a.data[row + i + j * a.col_stride] = pk_z_narrow(scalar_at(column + i, height));
        }
        for (int64_t i = row; i < pk_min(row + height, order); i++) {
            const scalar_part *const first = element_at(l, row, 0) + (i - row);
            for (int64_t j = whole; j < i; j++)
                a.data[i * a.row_stride + j * a.col_stride] =
                    pk_z_narrow(scalar_at(first + j * height * SCALAR_PARTS, height));
        }
    }
}

/* The tile at (row, col) of A - L L^H, from the columns of L before it. */
PK_INLINE void update_tile(packed l, int64_t row, int64_t col, int width, scalar_part *restrict tile)
{
    const int height = l.height;
    const int step_parts = height * SCALAR_PARTS;
    const scalar_part *const left = element_at(l, row, 0);
    const scalar_part *const right = element_at(l, col, 0);
    sum_part sums[MOST_WIDTH * MOST_HEIGHT * SUM_PARTS];
    PK_UNROLL
    for (int j = 0; j < width; j++)
        clear_sums(sums + j * height * SUM_PARTS, 1, height);
    for (int64_t step = 0; step < col; step++) {
        PK_UNROLL
        for (int j = 0; j < width; j++)
            accumulate_step(sums + j * height * SUM_PARTS, left + step * step_parts,
                            pk_z_conj(scalar_at(right + step * step_parts + j, height)), height);
        if (step % SLICE == SLICE - 1)
            tidy_sums(sums, width, height);
    }
    PK_UNROLL
    for (int j = 0; j < width; j++) {
        const sum_part *const sum = sums + j * height * SUM_PARTS;
        EACH_ROW(tile + j * step_parts, pk_z_add(scalar_at(left + (col + j) * step_parts + i, height),
                                                 pk_z_neg(pk_z_finish(sum_at(sum + i, height)))));
    }
}

/* Finishes column j of the tile at (row, col), and subtracts it from the tile's later ones. */
PK_INLINE void finish_column(packed l, int64_t row, int64_t col, int j, int width, pk_z_scalar_t inverse,
                             scalar_part *restrict tile)
{
    const int height = l.height;
    const int step_parts = height * SCALAR_PARTS;
    scalar_part *const x = tile + j * step_parts;
    const scalar_part *const corner = element_at(l, col, col + j);
    EACH_ROW(x, pk_z_mul(scalar_at(x + i, height), inverse));
    EACH_ROW(element_at(l, row, col + j), scalar_at(x + i, height));
    PK_UNROLL
    for (int later = j + 1; later < width; later++) {
        const pk_z_scalar_t factor = pk_z_neg(pk_z_conj(scalar_at(corner + later, height)));
        scalar_part *const y = tile + later * step_parts;
        EACH_ROW(y, pk_z_multiply_add(scalar_at(y + i, height), scalar_at(x + i, height), factor));
    }
}

/* Returns the first column, from 1, whose pivot is not positive; or 0. */
PK_INLINE int factor_packed(pk_z_matrix a, int64_t order, packed l, int width)
{
    const int height = l.height;
    scalar_part tile[MOST_WIDTH * MOST_HEIGHT * SCALAR_PARTS];
    pk_z_scalar_t inverses[MOST_WIDTH] = {pk_z_zero()};
    for (int64_t col = 0; col < order; col += width) {
        const int64_t top = col / height * height;
        for (int64_t row = top; row < order; row += height) {
            update_tile(l, row, col, width, tile);
            PK_UNROLL
            for (int j = 0; j < width; j++) {
                if (row == top) {
                    const pk_z_scalar_t pivot = scalar_at(tile + j * height * SCALAR_PARTS + (col + j - top), height);
                    const pk_z_scalar_t root = pk_z_root(pk_z_real_part(pivot));
                    if (col + j < order)
                        a.data[(col + j) * (a.row_stride + a.col_stride)] = pk_z_narrow(root);
                    if (col + j < order && !(pk_z_magnitude(root) > 0))
                        return (int)col + j + 1;
                    inverses[j] = pk_z_inverse_of_real(root);
                }
                finish_column(l, row, col, j, width, inverses[j], tile);
            }
        }
    }
    return 0;
}

//% call each(avx2=instruction_sets)
/* A tile's sums take at most half of the registers. Its width divides its height. */
enum {
    PANEL_HEIGHT_AVX2 = (int)LANES_AVX2 >= MOST_HEIGHT ? MOST_HEIGHT : MOST_WIDTH,
    FITTING_AVX2 = PK_REGISTERS_AVX2 * PK_VECTOR_BYTES_AVX2 / 2 / PANEL_HEIGHT_AVX2 / sizeof(pk_z_acc_t),
    TILE_WIDTH_AVX2 = !PK_Z_IS_BUILTIN || FITTING_AVX2 < 4 ? 2
                      : FITTING_AVX2 < 16                  ? 4
                                                           : MOST_WIDTH,
};

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
PK_TARGET_AVX2 static int factor_avx2(pk_z_matrix a, int64_t order, scalar_part *scratch)
{
    const packed l = {scratch, pk_round_up(order, TILE_WIDTH_AVX2), PANEL_HEIGHT_AVX2};
    pack_lower(a, order, l);
    const int failed = factor_packed(a, order, l, TILE_WIDTH_AVX2);
    unpack_lower(a, failed ? failed - 1 : order, l);
    return failed;
}

//% endcall
static __typeof__(factor_avx2) *const factor_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = factor_avx2,
    //% endcall
};

size_t pk_zpotrf_leaf_bytes(int64_t order)
{
    return pk_round_up(order, MOST_HEIGHT) * pk_round_up(order, MOST_WIDTH) * sizeof(pk_z_scalar_t);
}

pk_status pk_zpotrf_leaf_cpu(pk_context *ctx, const pk_zpotrf_problem *p)
{
    scalar_part *scratch = NULL;
    PK_TAKE_WORKSPACE({&scratch, 1, pk_zpotrf_leaf_bytes(p->a.rows)});
    pk_record_info(p->info, p->offset, factor_for[ctx->isa](p->a, p->a.rows, scratch));
    return PK_SUCCESS;
}
