/* Packed panels, and the micro-kernel that multiplies two of them into a tile of sums, for any element type. */
#ifndef PK_Z_PACKED_GEMM_H
#define PK_Z_PACKED_GEMM_H

#include "core/zgemm_problem.h"
#include "cpu/stream.h"
#include "microkernels/cpu/zplanes.h"

enum {
    TALLEST_TILE = 2 + 2 * PK_VECTOR_BYTES_AVX512 / sizeof(pk_z_part_t),
    WIDENS = PK_Z_IS_NARROW,
    SLICE = (WIDENS ? 768 : 1280) / sizeof(pk_z_scalar_t), /* the most steps in a call of the micro-kernel */
    STEPS_AHEAD = 6, /* a slice's runs are too short for the processor to prefetch */
};

/* One of `count` nearly equal pieces of a dimension, in whole tiles. */
PK_INLINE pk_span piece(int64_t size, int tile, int64_t count, int64_t index)
{
    const int64_t tiles = pk_divide_up(size, tile);
    const int64_t begin = tiles / count * index + pk_min(index, tiles % count);
    const int64_t end = begin + tiles / count + (index < tiles % count);
    return (pk_span){pk_min(begin * tile, size), pk_min(end * tile, size)};
}

typedef void micro_kernel(int64_t steps, const pk_z_part_t *a, const pk_z_part_t *b, pk_z_part_t *sums);

PK_INLINE parted packed_value(const pk_z_matrix *x, const pk_z_t *element)
{
    const pk_z_scalar_t value = pk_z_widen(*element);
    return (parted){.scalar = x->conjugate ? pk_z_conj(value) : value};
}

/* A panel that crosses the matrix's edge or a triangle's diagonal. */
__attribute__((unused)) static void pack_ragged(const pk_z_matrix *x, int64_t first, int64_t end, pk_span steps,
                                                int width, pk_z_part_t *out)
{
    for (int64_t l = steps.begin; l < steps.end; l++, out += (int64_t)SCALAR_PARTS * width) {
        for (int64_t i = first; i < first + width; i++) {
            const parted value = i < end && !pk_z_is_implied(x, i, l)
                                     ? packed_value(x, x->data + i * x->row_stride + l * x->col_stride)
                                     : (parted){.scalar = i < end && i == l ? pk_z_one() : pk_z_zero()};
            store_parts(out + (i - first), width, SCALAR_PARTS, value);
        }
    }
}

/* A panel whose steps are contiguous, for a type whose widening is work: that is done in vectors along them first.
 * The panel `ahead` rows on is prefetched meanwhile. */
PK_INLINE void widen_and_transpose(pk_z_matrix x, const pk_z_t *corner, int64_t depth, int width, int ahead,
                                   pk_z_part_t *restrict out)
{
    enum { MOST_WIDTH = TALLEST_TILE + PK_REGISTERS_AVX512, STEPS = 64 };
    pk_z_scalar_t widened[MOST_WIDTH][STEPS];
    for (int64_t first = 0; first < depth; first += STEPS) {
        const int64_t steps = pk_min(STEPS, depth - first);
        for (int i = 0; i < width; i++) {
            const pk_z_t *const run = corner + i * x.row_stride + first;
            pk_prefetch(run + ahead * x.row_stride, STEPS * sizeof *run);
            for (int64_t l = 0; l < steps; l++)
                widened[i][l] = packed_value(&x, run + l).scalar;
        }
        for (int64_t l = 0; l < steps; l++) {
            PK_UNROLL
            for (int i = 0; i < width; i++)
                store_parts(out + (first + l) * width * SCALAR_PARTS + i, width, SCALAR_PARTS,
                            (parted){.scalar = widened[i][l]});
        }
    }
}

/* Packs panels of `width` rows, reading memory in its own order. The right factor of a product is passed transposed. */
PK_INLINE void pack(pk_z_matrix x, pk_span span, pk_span steps, int width, pk_z_part_t *restrict out)
{
    const int64_t depth = steps.end - steps.begin;
    const int64_t whole = x.uplo != PK_FULL ? 0 : (span.end - span.begin) / width * width;
    const pk_z_t *const corner = x.data + span.begin * x.row_stride + steps.begin * x.col_stride;
    if (x.row_stride == 1) {
        for (int64_t l = 0; l < depth; l++)
            for (int64_t panel = 0; panel < whole; panel += width) {
                __builtin_prefetch(corner + pk_min(l + STEPS_AHEAD, depth - 1) * x.col_stride + panel);
                PK_VECTORIZE
                for (int i = 0; i < width; i++)
                    store_parts(out + (panel * depth + l * width) * SCALAR_PARTS + i, width, SCALAR_PARTS,
                                packed_value(&x, corner + l * x.col_stride + panel + i));
            }
    } else if (WIDENS) {
        for (int64_t panel = 0; panel < whole; panel += width)
            widen_and_transpose(x, corner + panel * x.row_stride, depth, width, panel + width < whole ? width : 0,
                                out + panel * depth * SCALAR_PARTS);
    } else {
        for (int64_t panel = 0; panel < whole; panel += width)
            for (int64_t l = 0; l < depth; l++) {
                PK_UNROLL
                for (int i = 0; i < width; i++)
                    store_parts(out + (panel * depth + l * width) * SCALAR_PARTS + i, width, SCALAR_PARTS,
                                packed_value(&x, corner + (panel + i) * x.row_stride + l));
            }
    }
    for (int64_t panel = whole; span.begin + panel < span.end; panel += width)
        pack_ragged(&x, span.begin + panel, span.end, steps, width, out + panel * depth * SCALAR_PARTS);
}

//% call each(avx2=instruction_sets)
/* A tile's sums take three quarters of the registers, or half where the arithmetic on parts needs more of its own.
 * Two vectors in a column hide each other's latency in the long additions of a real type that has several parts. */
enum {
    LANES_AVX2 = sizeof(pk_z_part_t) < PK_VECTOR_BYTES_AVX2 ? PK_VECTOR_BYTES_AVX2 / sizeof(pk_z_part_t) : 1,
    VECTORS_AVX2 = SUM_PARTS == 1 || (SUM_PARTS == 2 && !PK_Z_IS_COMPLEX && PK_REGISTERS_AVX2 > 16) ? 2 : 1,
    HEIGHT_AVX2 = VECTORS_AVX2 * LANES_AVX2,
    WIDTH_AVX2 = SUM_PARTS == 1   ? PK_REGISTERS_AVX2 * 3 / 8
                 : SUM_PARTS == 2 ? PK_REGISTERS_AVX2 / 4 / VECTORS_AVX2
                                  : PK_REGISTERS_AVX2 / 8,
};

PK_INLINE void add_steps_avx2(bool guarded, int64_t steps, const pk_z_part_t *restrict a, const pk_z_part_t *restrict b,
                              pk_z_part_t *restrict sums)
{
    enum { HEIGHT = HEIGHT_AVX2, WIDTH = WIDTH_AVX2, LANES = LANES_AVX2 };
    for (int64_t l = 0; l < steps; l++) {
        PK_UNROLL
        for (int64_t j = 0; j < WIDTH; j++) {
            const pk_z_scalar_t right = load_parts(b + l * WIDTH * SCALAR_PARTS + j, WIDTH, SCALAR_PARTS).scalar;
            PK_UNROLL
            for (int first = 0; first < HEIGHT; first += LANES) {
                PK_VECTORIZE
                for (int i = first; i < first + LANES; i++) {
                    const pk_z_scalar_t left =
                        load_parts(a + l * HEIGHT * SCALAR_PARTS + i, HEIGHT, SCALAR_PARTS).scalar;
                    pk_z_part_t *const sum = sums + j * HEIGHT * SUM_PARTS + i;
                    const pk_z_acc_t old = load_parts(sum, HEIGHT, SUM_PARTS).sum;
                    store_parts(sum, HEIGHT, SUM_PARTS,
                                (parted){.sum = pk_z_accumulate_step(guarded, old, left, right)});
                }
            }
        }
    }
}

__attribute__((noinline, unused)) PK_TARGET_AVX2 static void micro_kernel_avx2(int64_t steps,
                                                                               const pk_z_part_t *restrict a,
                                                                               const pk_z_part_t *restrict b,
                                                                               pk_z_part_t *restrict sums)
{
    enum { PARTS = HEIGHT_AVX2 * WIDTH_AVX2 * SUM_PARTS };
    pk_z_part_t before[PARTS];
    if (PK_Z_HAS_GUARDS)
        memcpy(before, sums, sizeof before);
    add_steps_avx2(false, steps, a, b, sums);
    if (pk_z_needs_guards(sums, PARTS)) {
        memcpy(sums, before, sizeof before);
        add_steps_avx2(true, steps, a, b, sums);
    }
    tidy_sums(sums, WIDTH_AVX2, HEIGHT_AVX2);
}

//% endcall
#endif
