/* The library's own product on the CPU, for any element type.
 *
 * A thread takes a block of C and keeps its sums in the workspace while it packs and multiplies one slice of the inner
 * dimension after another. So C is rounded once, threads never wait for each other, and the bits do not depend on
 * their number.
 *
 * A value of several parts (a complex number has two) is packed as one plane for each part. The compiler can then
 * vectorise the type's own operations down the rows of a tile, without a shuffle. */
#include "cpu/stream.h"
#include "cpu/threads.h"
#include "dense/zproduct.h"

enum {
    SCALAR_PARTS = sizeof(pk_z_scalar_t) / sizeof(pk_z_part_t),
    SUM_PARTS = sizeof(pk_z_acc_t) / sizeof(pk_z_part_t),
    TALLEST_TILE = 2 + 2 * PK_VECTOR_BYTES_AVX512 / sizeof(pk_z_part_t),

    /* A block is rounded up to whole tiles. A packed slice of A takes half of Zen 3's 512 KiB second-level cache. */
    WIDENS = PK_Z_IS_NARROW, /* packing costs more then, so larger blocks do it less often */
    BLOCK_ROWS = (1 + WIDENS) * PK_Z_CPU_IN_PLACE_ORDER,
    BLOCK_COLS = (1 + WIDENS) * 384,
    STEPS_AHEAD = 6, /* a slice's runs are too short for the processor to prefetch */
    SLICE = (WIDENS ? 768 : 1280) / sizeof(pk_z_scalar_t),
};

typedef union {
    pk_z_scalar_t scalar;
    pk_z_acc_t sum;
    pk_z_part_t part[SCALAR_PARTS > SUM_PARTS ? SCALAR_PARTS : SUM_PARTS];
} parted;

PK_INLINE parted load_parts(const pk_z_part_t *planes, int64_t plane, int parts)
{
    parted value;
    PK_UNROLL
    for (int part = 0; part < parts; part++)
        value.part[part] = planes[part * plane];
    return value;
}

PK_INLINE void store_parts(pk_z_part_t *planes, int64_t plane, int parts, parted value)
{
    PK_UNROLL
    for (int part = 0; part < parts; part++)
        planes[part * plane] = value.part[part];
}

/* A block of C, and one thread's buffers for it. */
typedef struct {
    pk_span rows, cols;
    pk_z_part_t *a, *b; /* [panel][step][part][row or column of the panel] */
    pk_z_part_t *sums;  /* [tile, by columns][column][part][row] */
} block;

typedef void micro_kernel(int64_t steps, const pk_z_part_t *a, const pk_z_part_t *b, pk_z_part_t *sums);

PK_INLINE parted packed_value(const pk_z_factor *x, const pk_z_t *element)
{
    const pk_z_scalar_t value = pk_z_widen(*element);
    return (parted){.scalar = x->conjugate ? pk_z_conj(value) : value};
}

/* A panel that crosses the matrix's edge or a triangle's diagonal. */
static void pack_ragged(const pk_z_factor *x, int64_t first, int64_t end, pk_span steps, int width, pk_z_part_t *out)
{
    for (int64_t l = steps.begin; l < steps.end; l++, out += (int64_t)SCALAR_PARTS * width) {
        for (int64_t i = first; i < first + width; i++) {
            const parted value = i < end && !pk_z_is_implied(x, i, l)
                                     ? packed_value(x, x->data + i * x->stride_i + l * x->stride_l)
                                     : (parted){.scalar = i < end && i == l ? pk_z_one() : pk_z_zero()};
            store_parts(out + (i - first), width, SCALAR_PARTS, value);
        }
    }
}

/* A panel whose steps are contiguous, for a type whose widening is work: that is done in vectors along them first.
 * The panel `ahead` rows on is asked for meanwhile. */
PK_INLINE void widen_and_turn(pk_z_factor x, const pk_z_t *corner, int64_t depth, int width, int ahead,
                              pk_z_part_t *restrict out)
{
    enum { MOST_WIDTH = TALLEST_TILE + PK_REGISTERS_AVX512, STEPS = 64 };
    pk_z_scalar_t widened[MOST_WIDTH][STEPS];
    for (int64_t first = 0; first < depth; first += STEPS) {
        const int64_t steps = pk_min(STEPS, depth - first);
        for (int i = 0; i < width; i++) {
            const pk_z_t *const run = corner + i * x.stride_i + first;
            pk_prefetch(run + ahead * x.stride_i, STEPS * sizeof *run);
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

/* Packs panels of `width` rows or columns, reading memory in its own order. */
PK_INLINE void pack(pk_z_factor x, pk_span span, pk_span steps, int width, pk_z_part_t *restrict out)
{
    const int64_t depth = steps.end - steps.begin;
    const int64_t whole = x.triangle ? 0 : (span.end - span.begin) / width * width;
    const pk_z_t *const corner = x.data + span.begin * x.stride_i + steps.begin * x.stride_l;
    if (x.stride_i == 1) {
        for (int64_t l = 0; l < depth; l++)
            for (int64_t panel = 0; panel < whole; panel += width) {
                __builtin_prefetch(corner + pk_min(l + STEPS_AHEAD, depth - 1) * x.stride_l + panel);
                PK_VECTORIZE
                for (int i = 0; i < width; i++)
                    store_parts(out + (panel * depth + l * width) * SCALAR_PARTS + i, width, SCALAR_PARTS,
                                packed_value(&x, corner + l * x.stride_l + panel + i));
            }
    } else if (WIDENS) {
        for (int64_t panel = 0; panel < whole; panel += width)
            widen_and_turn(x, corner + panel * x.stride_i, depth, width, panel + width < whole ? width : 0,
                           out + panel * depth * SCALAR_PARTS);
    } else {
        for (int64_t panel = 0; panel < whole; panel += width)
            for (int64_t l = 0; l < depth; l++) {
                PK_UNROLL
                for (int i = 0; i < width; i++)
                    store_parts(out + (panel * depth + l * width) * SCALAR_PARTS + i, width, SCALAR_PARTS,
                                packed_value(&x, corner + (panel + i) * x.stride_i + l));
            }
    }
    for (int64_t panel = whole; span.begin + panel < span.end; panel += width)
        pack_ragged(&x, span.begin + panel, span.end, steps, width, out + panel * depth * SCALAR_PARTS);
}

PK_INLINE void multiply_slice(const pk_z_product *p, const block *at, pk_span slice, int height, int width,
                              micro_kernel *kernel)
{
    const int64_t depth = slice.end - slice.begin;
    pk_z_part_t *sums = at->sums;
    for (int64_t j = at->cols.begin; j < at->cols.end; j += width) {
        for (int64_t i = at->rows.begin; i < at->rows.end; i += height, sums += (int64_t)height * width * SUM_PARTS) {
            const pk_span steps = pk_z_reach(&p->a, i, i + height, pk_z_reach(&p->b, j, j + width, slice));
            const int64_t skipped = steps.begin - slice.begin;
            if (steps.begin < steps.end)
                kernel(steps.end - steps.begin,
                       at->a + ((i - at->rows.begin) * depth + skipped * height) * SCALAR_PARTS,
                       at->b + ((j - at->cols.begin) * depth + skipped * width) * SCALAR_PARTS, sums);
        }
    }
}

PK_INLINE void clear_sums(const block *at, int height, int width)
{
    const int64_t columns =
        pk_round_up(at->cols.end - at->cols.begin, width) * pk_divide_up(at->rows.end - at->rows.begin, height);
    for (int64_t column = 0; column < columns; column++) {
        PK_VECTORIZE
        for (int i = 0; i < height; i++)
            store_parts(at->sums + column * height * SUM_PARTS + i, height, SUM_PARTS,
                        (parted){.sum = pk_z_acc_zero()});
    }
}

PK_INLINE void finish_run(const pk_z_product *p, const pk_z_t *c, int64_t count, const pk_z_part_t *sums, int height,
                          pk_z_scalar_t *restrict out)
{
    for (int64_t i = 0; i < count; i++)
        out[i] = pk_z_updated(c + i, p->alpha, pk_z_finish(load_parts(sums + i, height, SUM_PARTS).sum), p->beta);
}

/* Narrowing has a loop of its own, which vectorises. */
PK_INLINE void write_sums(pk_z_product p, const block *at, int height, int width)
{
    const int64_t rows = at->rows.end - at->rows.begin;
    pk_z_scalar_t column[BLOCK_ROWS + TALLEST_TILE];
    for (int64_t j = 0; j < at->cols.end - at->cols.begin; j++) {
        pk_z_t *const c = p.c + at->rows.begin + (at->cols.begin + j) * p.ldc;
        const pk_z_part_t *sums =
            at->sums + (j / width * width * pk_round_up(rows, height) + j % width * height) * SUM_PARTS;
        for (int64_t first = 0; first < rows; first += height, sums += (int64_t)height * width * SUM_PARTS)
            if (first + height <= rows) /* with a constant count, this vectorises */
                finish_run(&p, c + first, height, sums, height, column + first);
            else
                finish_run(&p, c + first, rows - first, sums, height, column + first);
        for (int64_t i = 0; i < rows; i++)
            c[i] = pk_z_narrow(column[i]);
    }
}

typedef struct {
    int height, width; /* of a tile */
    void (*multiply)(const pk_z_product *p, const block *at);
} block_kernel;

static const block_kernel kernel_portable, kernel_avx2, kernel_avx512;

//% call each(avx2=instruction_sets)
/* A tile's sums take three quarters of the registers, or half where the arithmetic on parts needs more of its own. */
enum {
    LANES_AVX2 = sizeof(pk_z_part_t) < PK_VECTOR_BYTES_AVX2 ? PK_VECTOR_BYTES_AVX2 / sizeof(pk_z_part_t) : 1,
    HEIGHT_AVX2 = SUM_PARTS == 1 ? 2 * LANES_AVX2 : LANES_AVX2,
    WIDTH_AVX2 = SUM_PARTS == 1   ? PK_REGISTERS_AVX2 * 3 / 8
                 : SUM_PARTS == 2 ? PK_REGISTERS_AVX2 / 4
                                  : PK_REGISTERS_AVX2 / 8,
};

__attribute__((noinline)) PK_TARGET_AVX2 static void micro_kernel_avx2(int64_t steps, const pk_z_part_t *restrict a,
                                                                       const pk_z_part_t *restrict b,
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
                    const parted next = {.sum = pk_z_accumulate(load_parts(sum, HEIGHT, SUM_PARTS).sum, left, right)};
                    store_parts(sum, HEIGHT, SUM_PARTS, next);
                }
            }
        }
    }
    //% if "tidy" in type.defined
    for (int64_t j = 0; j < WIDTH; j++) {
        PK_VECTORIZE
        for (int i = 0; i < HEIGHT; i++) {
            pk_z_part_t *const sum = sums + j * HEIGHT * SUM_PARTS + i;
            store_parts(sum, HEIGHT, SUM_PARTS, (parted){.sum = pk_z_tidy(load_parts(sum, HEIGHT, SUM_PARTS).sum)});
        }
    }
    //% endif
}

PK_TARGET_AVX2 static void multiply_block_avx2(const pk_z_product *p, const block *at)
{
    clear_sums(at, HEIGHT_AVX2, WIDTH_AVX2);
    for (int64_t step = 0; step < p->k; step += SLICE) {
        const pk_span slice = {step, pk_min(step + SLICE, p->k)};
        pack(p->a, at->rows, slice, HEIGHT_AVX2, at->a);
        pack(p->b, at->cols, slice, WIDTH_AVX2, at->b);
        multiply_slice(p, at, slice, HEIGHT_AVX2, WIDTH_AVX2, micro_kernel_avx2);
    }
    write_sums(*p, at, HEIGHT_AVX2, WIDTH_AVX2);
}

__attribute__((unused)) static const block_kernel kernel_avx2 = {HEIGHT_AVX2, WIDTH_AVX2, multiply_block_avx2};

//% endcall
/* How many threads there are, and the bytes of each one's buffers. All grow with the product's sizes. */
typedef struct {
    int threads;
    int64_t a, b, sums;
} footprint;

static footprint footprint_of(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    const block_kernel kernel = PK_FOR_ISA(ctx, kernel);
    const int64_t rows = pk_round_up(pk_min(m, BLOCK_ROWS), kernel.height);
    const int64_t cols = pk_round_up(pk_min(n, BLOCK_COLS), kernel.width);
    const int64_t step_bytes = pk_min(k, SLICE) * (int64_t)sizeof(pk_z_scalar_t);
    const double nanoseconds = pk_z_product_nanoseconds((double)m, (double)n, (double)k);
    return (footprint){pk_threads_for_time(ctx, nanoseconds), pk_round_up(rows * step_bytes, PK_CACHE_LINE),
                       pk_round_up(cols * step_bytes, PK_CACHE_LINE),
                       pk_round_up(rows * cols * (int64_t)sizeof(pk_z_acc_t), PK_CACHE_LINE)};
}

pk_status pk_z_multiply_cpu_reserve(pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    const footprint need = footprint_of(ctx, m, n, k);
    return pk_need_workspace(ctx, need.threads * (need.a + need.b + need.sums));
}

/* Cuts C into blocks that keep nine tenths of the threads busy, if it is large enough. A triangle's dimension stays
 * whole, so that a block reads all it needs of a factor before it overwrites it. */
static void count_blocks(const pk_z_product *p, block_kernel kernel, int threads, int64_t *down, int64_t *across)
{
    *down = pk_divide_up(p->m, BLOCK_ROWS);
    *across = pk_divide_up(p->n, BLOCK_COLS);
    while (10 * *down * *across < 9 * pk_round_up(*down * *across, threads)) {
        const int64_t rows = !p->a.triangle && p->m / *down > kernel.height ? p->m / *down : 0;
        const int64_t cols = !p->b.triangle && p->n / *across > kernel.width ? p->n / *across : 0;
        if (rows == 0 && cols == 0)
            break;
        ++*(rows > cols ? down : across);
    }
}

/* One of `count` nearly equal pieces of a dimension, in whole tiles. */
static pk_span piece(int64_t size, int tile, int64_t count, int64_t index)
{
    const int64_t tiles = pk_divide_up(size, tile);
    const int64_t begin = tiles / count * index + pk_min(index, tiles % count);
    const int64_t end = begin + tiles / count + (index < tiles % count);
    return (pk_span){pk_min(begin * tile, size), pk_min(end * tile, size)};
}

/* Block `index` of down x across. */
static void multiply_block(const pk_z_product *p, block_kernel kernel, const footprint *need, void *room, int64_t index,
                           int64_t down, int64_t across)
{
    const block at = {piece(p->m, kernel.height, down, index % down), piece(p->n, kernel.width, across, index / down),
                      room, (void *)((char *)room + need->a), (void *)((char *)room + need->a + need->b)};
    kernel.multiply(p, &at);
}

size_t pk_z_multiply_room(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    const footprint need = footprint_of(ctx, m, n, k);
    return need.a + need.b + need.sums;
}

void pk_z_multiply_alone(const pk_context *ctx, const pk_z_product *p, void *room)
{
    const footprint need = footprint_of(ctx, p->m, p->n, p->k);
    const int64_t down = pk_divide_up(p->m, BLOCK_ROWS);
    const int64_t across = pk_divide_up(p->n, BLOCK_COLS);
    for (int64_t index = 0; index < down * across; index++)
        multiply_block(p, PK_FOR_ISA(ctx, kernel), &need, room, index, down, across);
}

pk_status pk_z_multiply_cpu(pk_context *ctx, const pk_z_product *p)
{
    PK_TRY(pk_z_multiply_cpu_reserve(ctx, p->m, p->n, p->k));
    const block_kernel kernel = PK_FOR_ISA(ctx, kernel);
    const footprint need = footprint_of(ctx, p->m, p->n, p->k);
    int64_t down = 0;
    int64_t across = 0;
    count_blocks(p, kernel, need.threads, &down, &across);

    PK_PARALLEL_FOR(need.threads, schedule(dynamic))
    for (int64_t index = 0; index < down * across; index++) {
        char *const mine = (char *)ctx->workspace + pk_thread_index() * (need.a + need.b + need.sums);
        multiply_block(p, kernel, &need, mine, index, down, across);
    }
    return PK_SUCCESS;
}
