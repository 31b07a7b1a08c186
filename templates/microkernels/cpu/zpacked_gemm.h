/* Packed panels, and the micro-kernel that multiplies two of them into a tile of sums, for any element type. */
#ifndef PK_Z_PACKED_GEMM_H
#define PK_Z_PACKED_GEMM_H

#include "core/zgemm_problem.h"
#include "cpu/stream.h"
#include "microkernels/cpu/zinterleave.h"
#include "microkernels/cpu/zplanes.h"

/* How many terms may follow one of `accumulate` without a reduction. */
#define HEADROOM (/*{ "3 +" if "accumulate_unreduced" in type.defined else "" }*/ 0)

enum {
    NARROWEST_PART = sizeof(scalar_part) < sizeof(sum_part) ? sizeof(scalar_part) : sizeof(sum_part),
    HAS_LANES = sizeof(scalar_part) <= sizeof(double) && sizeof(sum_part) <= sizeof(double),
    SUM_VECTORS = sizeof(pk_z_acc_t) / NARROWEST_PART, /* that go with one vector of the narrowest parts */
    TALLEST_TILE = 2 + 2 * PK_VECTOR_BYTES_AVX512 / NARROWEST_PART,
    WIDENS = PK_Z_IS_NARROW,
    SLICE = (WIDENS ? 768 : 1280) /
            (sizeof(pk_z_scalar_t) < 4 ? 4 : sizeof(pk_z_scalar_t)), /* the most steps in a call of the micro-kernel */
    STEPS_IN_A_SQUARE = sizeof(scalar_part) == sizeof(pk_z_part_t) ? PK_Z_IN_A_SQUARE : 0,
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

typedef void micro_kernel(int64_t steps, const scalar_part *a, const scalar_part *b, sum_part *sums);

PK_INLINE pk_z_scalar_t packed_value(const pk_z_matrix *x, const pk_z_t *element)
{
    const pk_z_scalar_t value = pk_z_widen(*element);
    return x->conjugate ? pk_z_conj(value) : value;
}

/* A panel that crosses the matrix's edge or a triangle's diagonal. */
__attribute__((unused)) static void pack_ragged(const pk_z_matrix *x, int64_t first, int64_t end, pk_span steps,
                                                int width, scalar_part *out)
{
    if (x->uplo == PK_FULL) { /* in loops without a branch */
        const pk_z_matrix full = *x;
        const int64_t depth = steps.end - steps.begin;
        const int64_t rows = pk_min(end - first, width);
        const pk_z_t *const corner = pk_z_element(x, first, steps.begin);
        for (int64_t l = 0; l < depth; l++, out += (int64_t)SCALAR_PARTS * width) {
            for (int64_t i = 0; i < rows; i++)
                put_scalar(out + i, width, packed_value(&full, corner + i * full.row_stride + l * full.col_stride));
            for (int64_t i = rows; i < width; i++)
                put_scalar(out + i, width, pk_z_zero());
        }
        return;
    }
    for (int64_t l = steps.begin; l < steps.end; l++, out += (int64_t)SCALAR_PARTS * width) {
        for (int64_t i = first; i < first + width; i++) {
            const pk_z_scalar_t implied = i < end && i == l ? pk_z_one() : pk_z_zero();
            const pk_z_scalar_t value = i < end && !pk_z_is_implied(x, i, l)
                                            ? packed_value(x, x->data + i * x->row_stride + l * x->col_stride)
                                            : implied;
            put_scalar(out + (i - first), width, value);
        }
    }
}

/* A panel whose steps are contiguous, for a type whose widening is work: that is done in vectors along them first.
 * The panel `ahead` rows on is prefetched meanwhile. */
PK_INLINE void widen_and_transpose(pk_z_matrix x, const pk_z_t *corner, int64_t depth, int width, int ahead,
                                   scalar_part *restrict out)
{
    enum { MOST_WIDTH = TALLEST_TILE + PK_REGISTERS_AVX512, STEPS = 64 };
    pk_z_scalar_t widened[MOST_WIDTH][STEPS];
    for (int64_t first = 0; first < depth; first += STEPS) {
        const int64_t steps = pk_min(STEPS, depth - first);
        for (int i = 0; i < width; i++) {
            const pk_z_t *const run = corner + i * x.row_stride + first;
            pk_prefetch(run + ahead * x.row_stride, STEPS * sizeof *run);
            for (int64_t l = 0; l < steps; l++)
                widened[i][l] = packed_value(&x, run + l);
        }
        for (int64_t l = 0; l < steps; l++) {
            PK_UNROLL
            for (int i = 0; i < width; i++)
                put_scalar(out + (first + l) * width * SCALAR_PARTS + i, width, widened[i][l]);
        }
    }
}

/* Moves the first steps of `width` contiguous runs to or from their planes, as far as they fill whole squares, and
 * returns how many those are. The last squares may overlap their neighbours. */
PK_INLINE int64_t transpose_squares(pk_z_direction direction, pk_z_t *first, int64_t apart, int64_t depth, int width,
                                    scalar_part *planes)
{
    const int64_t step_parts = (int64_t)width * SCALAR_PARTS;
    enum { STEPS = STEPS_IN_A_SQUARE > 0 ? STEPS_IN_A_SQUARE : 1 };
    const int64_t whole = STEPS_IN_A_SQUARE > 0 && width >= PK_Z_SIDE ? depth / STEPS * STEPS : 0;
    for (int next = 0; next < width; next += PK_Z_SIDE) {
        const int64_t run = pk_min(next, width - PK_Z_SIDE);
        for (int64_t l = 0; l < whole; l += STEPS) {
            void *runs[PK_Z_SIDE];
            PK_UNROLL
            for (int i = 0; i < PK_Z_SIDE; i++)
                runs[i] = first + l + (run + i) * apart;
            pk_z_interleave_square(direction, runs, (pk_z_part_t *)(planes + l * step_parts + run), width, step_parts);
        }
    }
    return whole;
}

/* Any other panel whose steps are contiguous. */
PK_INLINE void transpose(pk_z_matrix x, const pk_z_t *corner, int64_t depth, int width, scalar_part *restrict out)
{
    const bool conjugates = PK_Z_IS_COMPLEX && x.conjugate;
    const int64_t done =
        conjugates ? 0 : transpose_squares(PK_Z_GATHER, (pk_z_t *)corner, x.row_stride, depth, width, out);
    for (int64_t l = done; l < depth; l++) {
        PK_UNROLL
        for (int i = 0; i < width; i++)
            put_scalar(out + l * width * SCALAR_PARTS + i, width, packed_value(&x, corner + i * x.row_stride + l));
    }
}

/* Packs panels of `width` rows, reading memory in its own order. The right factor of a product is passed transposed. */
PK_INLINE void pack(pk_z_matrix x, pk_span span, pk_span steps, int width, scalar_part *restrict out)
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
                    put_scalar(out + (panel * depth + l * width) * SCALAR_PARTS + i, width,
                               packed_value(&x, corner + l * x.col_stride + panel + i));
            }
    } else if (WIDENS) {
        for (int64_t panel = 0; panel < whole; panel += width)
            widen_and_transpose(x, corner + panel * x.row_stride, depth, width, panel + width < whole ? width : 0,
                                out + panel * depth * SCALAR_PARTS);
    } else {
        for (int64_t panel = 0; panel < whole; panel += width)
            transpose(x, corner + panel * x.row_stride, depth, width, out + panel * depth * SCALAR_PARTS);
    }
    for (int64_t panel = whole; span.begin + panel < span.end; panel += width)
        pack_ragged(&x, span.begin + panel, span.end, steps, width, out + panel * depth * SCALAR_PARTS);
}

typedef enum { GUARDED, UNGUARDED, UNREDUCED } step_kind;

PK_INLINE pk_z_acc_t with_term(step_kind kind, pk_z_acc_t sum, pk_z_scalar_t a, pk_z_scalar_t b)
{
#if HEADROOM
    //% if "accumulate_unreduced" in type.defined
    if (kind == UNREDUCED)
        return pk_z_accumulate_unreduced(sum, a, b);
        //% endif
#endif
    return pk_z_accumulate_step(kind == GUARDED, sum, a, b);
}

//% call each(avx2=instruction_sets)
/* A tile's sums take three quarters of the registers, or half where the arithmetic on parts needs more of its own.
 * Two vectors in a column hide each other's latency in the long additions of a real type that has several parts.
 * Without lanes, a tile is 2 x 2, which fits even x87's eight registers. */
enum {
    LANES_AVX2 = HAS_LANES ? PK_VECTOR_BYTES_AVX2 / NARROWEST_PART : 1,
    VECTORS_AVX2 =
        !HAS_LANES || SUM_VECTORS == 1 || (SUM_VECTORS == 2 && !PK_Z_IS_COMPLEX && PK_REGISTERS_AVX2 > 16) ? 2 : 1,
    HEIGHT_AVX2 = VECTORS_AVX2 * LANES_AVX2,
    FITTING_COLUMNS_AVX2 = PK_REGISTERS_AVX2 * (SUM_PARTS == 1 ? 3 : 2) / 4 / VECTORS_AVX2 / SUM_VECTORS,
    WIDTH_AVX2 = HAS_LANES && FITTING_COLUMNS_AVX2 > 2 ? FITTING_COLUMNS_AVX2 : 2,
};

PK_INLINE void add_step_avx2(step_kind kind, const scalar_part *restrict a, const scalar_part *restrict b,
                             sum_part *restrict sums)
{
    enum { HEIGHT = HEIGHT_AVX2, WIDTH = WIDTH_AVX2, LANES = LANES_AVX2 };
    PK_UNROLL
    for (int64_t j = 0; j < WIDTH; j++) {
        const pk_z_scalar_t right = scalar_at(b + j, WIDTH);
        PK_UNROLL
        for (int first = 0; first < HEIGHT; first += LANES) {
            PK_VECTORIZE
            for (int i = first; i < first + LANES; i++) {
                sum_part *const sum = sums + j * HEIGHT * SUM_PARTS + i;
                put_sum(sum, HEIGHT, with_term(kind, sum_at(sum, HEIGHT), scalar_at(a + i, HEIGHT), right));
            }
        }
    }
}

PK_INLINE void add_steps_avx2(step_kind kind, int64_t steps, const scalar_part *restrict a,
                              const scalar_part *restrict b, sum_part *restrict sums)
{
    enum { A_STEP = HEIGHT_AVX2 * SCALAR_PARTS, B_STEP = WIDTH_AVX2 * SCALAR_PARTS };
    int64_t l = 0;
    for (; HEADROOM > 0 && l + HEADROOM < steps; l += 1 + HEADROOM) {
        add_step_avx2(kind, a + l * A_STEP, b + l * B_STEP, sums);
        for (int64_t more = l + 1; more <= l + HEADROOM; more++)
            add_step_avx2(UNREDUCED, a + more * A_STEP, b + more * B_STEP, sums);
    }
    for (; l < steps; l++)
        add_step_avx2(kind, a + l * A_STEP, b + l * B_STEP, sums);
}

__attribute__((noinline, unused)) PK_UNROLLS_LOOPS PK_TARGET_AVX2 static void
micro_kernel_avx2(int64_t steps, const scalar_part *restrict a, const scalar_part *restrict b, sum_part *restrict sums)
{
    enum { PARTS = HEIGHT_AVX2 * WIDTH_AVX2 * SUM_PARTS };
    sum_part before[PARTS];
    if (PK_Z_HAS_GUARDS)
        memcpy(before, sums, sizeof before);
    add_steps_avx2(UNGUARDED, steps, a, b, sums);
    if (pk_z_needs_guards((const pk_z_part_t *)sums, PARTS)) {
        memcpy(sums, before, sizeof before);
        add_steps_avx2(GUARDED, steps, a, b, sums);
    }
    tidy_sums(sums, WIDTH_AVX2, HEIGHT_AVX2);
}

//% endcall
#endif
