/* The library's own product on the CPU, for any element type.
 *
 * A thread takes a block of C and keeps its sums in the workspace while it packs and multiplies one slice of the inner
 * dimension after another. So C is rounded once, threads never wait for each other, and the bits do not depend on
 * their number. */
#include "blas/gemm/zgemm_cpu.h"
#include "cpu/bfloat16.h"
#include "cpu/thread_pools.h"
#include "microkernels/cpu/zpacked_gemm.h"

#define IS_BFLOAT16 (PK_HAVE_BFLOAT16_ISA && PK_Z_GPU_BLAS == 'b' && PK_Z_IS_BUILTIN && PK_Z_IS_NARROW)

enum {
    /* A block is rounded up to whole tiles. A packed slice of A takes half of Zen 3's 512 KiB second-level cache.
     * Packing costs more where it widens or moves short scalars, so larger blocks do it less often. */
    HAS_SHORT_SCALARS = sizeof(pk_z_scalar_t) < 4 && sizeof(pk_z_acc_t) <= 8 && !WIDENS,
    BLOCK_ROWS = (1 + WIDENS + 2 * HAS_SHORT_SCALARS) * PK_Z_CPU_IN_PLACE_ORDER,
    BLOCK_COLS = (1 + WIDENS) * 384,
};

/* A block of C, and one thread's buffers for it. */
typedef struct {
    pk_span rows, cols;
    scalar_part *a, *b; /* [panel][step][part][row or column of the panel] */
    sum_part *sums;     /* [tile, by columns][column][part][row]; for a long product, its totals follow */
    pk_bfloat16_isa bfloat16_isa;
} block;

PK_INLINE void multiply_slice(const pk_zgemm_problem *p, const block *at, pk_span slice, int height, int width,
                              micro_kernel *kernel)
{
    const int64_t depth = slice.end - slice.begin;
    sum_part *sums = at->sums;
    for (int64_t j = at->cols.begin; j < at->cols.end; j += width) {
        for (int64_t i = at->rows.begin; i < at->rows.end; i += height, sums += (int64_t)height * width * SUM_PARTS) {
            const pk_span steps = pk_z_nonzero_steps(p, i, height, j, width, slice);
            const int64_t skipped = steps.begin - slice.begin;
            if (steps.begin < steps.end)
                kernel(steps.end - steps.begin,
                       at->a + ((i - at->rows.begin) * depth + skipped * height) * SCALAR_PARTS,
                       at->b + ((j - at->cols.begin) * depth + skipped * width) * SCALAR_PARTS, sums);
        }
    }
}

PK_INLINE bool is_long(int64_t k) { return PK_Z_IS_COARSE && k > PK_Z_LONGEST_SUM; }

/* to += from, and from = 0, for `count` columns of sums. */
static void move_sums(sum_part *to, sum_part *from, int64_t count, int height)
{
    for (int64_t column = 0; column < count * height * SUM_PARTS; column += (int64_t)height * SUM_PARTS)
        for (int64_t at = column; at < column + height; at++)
            put_sum(to + at, height, pk_z_add_sum(sum_at(to + at, height), sum_at(from + at, height)));
    clear_sums(from, count, height);
}

/* pk_z_updated for `count` elements of a column of a tile, in steps that have no branch. */
PK_INLINE void finish_run(const pk_zgemm_problem *p, const sum_part *sums, int height, int count, void *first,
                          bool holds_scalars)
{
    pk_z_t *const c = first;
    pk_z_scalar_t *const scalars = first;
    scalar_part result[TALLEST_TILE * SCALAR_PARTS];
    scalar_part old[TALLEST_TILE * SCALAR_PARTS];
    EACH_ROW(result, pk_z_finish(sum_at(sums + i, height)));
    if (!pk_z_is_one(p->alpha) && pk_z_is_one(pk_z_neg(p->alpha)))
        EACH_ROW(result, pk_z_neg(scalar_at(result + i, height)));
    else if (!pk_z_is_one(p->alpha))
        EACH_ROW(result, pk_z_mul(p->alpha, scalar_at(result + i, height)));
    if (!pk_z_is_zero(p->beta)) {
        EACH_ROW(old, i >= count ? pk_z_zero() : holds_scalars ? scalars[i] : pk_z_widen(c[i]));
        if (!pk_z_is_one(p->beta))
            EACH_ROW(old, pk_z_mul(p->beta, scalar_at(old + i, height)));
        EACH_ROW(result, pk_z_add(scalar_at(result + i, height), scalar_at(old + i, height)));
    }
    PK_VECTORIZE
    for (int i = 0; i < count; i++)
        if (holds_scalars)
            scalars[i] = scalar_at(result + i, height);
        else
            c[i] = pk_z_narrow(scalar_at(result + i, height));
}

PK_INLINE void write_sums_as(pk_zgemm_problem p, const block *at, int height, int width, bool holds_scalars)
{
    const int64_t bytes = pk_z_element_bytes(holds_scalars);
    const int64_t rows = at->rows.end - at->rows.begin;
    for (int64_t j = 0; j < at->cols.end - at->cols.begin; j++) {
        char *const c = (char *)p.c.data + (at->rows.begin + (at->cols.begin + j) * p.c.col_stride) * bytes;
        const sum_part *sums =
            at->sums + (j / width * width * pk_round_up(rows, height) + j % width * height) * SUM_PARTS;
        for (int64_t first = 0; first < rows; first += height, sums += (int64_t)height * width * SUM_PARTS)
            if (first + height <= rows) /* with a constant count, the loads and stores vectorise too */
                finish_run(&p, sums, height, height, c + first * bytes, holds_scalars);
            else
                finish_run(&p, sums, height, (int)(rows - first), c + first * bytes, holds_scalars);
    }
}

PK_INLINE void write_sums(const pk_zgemm_problem *p, const block *at, int height, int width)
{
    if (PK_Z_IS_NARROW && p->c.holds_scalars)
        write_sums_as(*p, at, height, width, true);
    else
        write_sums_as(*p, at, height, width, false);
}

typedef struct {
    int height, width; /* of a tile */
    void (*multiply)(const pk_zgemm_problem *p, const block *at);
    pk_bfloat16_isa bfloat16_isa;
} block_kernel;

static const block_kernel kernel_portable, kernel_avx2, kernel_avx512;

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void multiply_block_avx2(const pk_zgemm_problem *p, const block *at)
{
    const int64_t row_tiles = pk_divide_up(at->rows.end - at->rows.begin, HEIGHT_AVX2);
    const int64_t columns = row_tiles * pk_round_up(at->cols.end - at->cols.begin, WIDTH_AVX2);
    sum_part *const totals = at->sums + columns * HEIGHT_AVX2 * SUM_PARTS;
    clear_sums(at->sums, (1 + is_long(p->k)) * columns, HEIGHT_AVX2);
    for (int64_t step = 0; step < p->k; step += SLICE) {
        const pk_span slice = {step, pk_min(step + SLICE, p->k)};
        pack(p->a, at->rows, slice, HEIGHT_AVX2, at->a);
        pack(pk_z_transposed(p->b), at->cols, slice, WIDTH_AVX2, at->b);
        multiply_slice(p, at, slice, HEIGHT_AVX2, WIDTH_AVX2, micro_kernel_avx2);
        if (is_long(p->k) && slice.end % PK_Z_LONGEST_SUM < SLICE)
            move_sums(totals, at->sums, columns, HEIGHT_AVX2);
    }
    if (is_long(p->k))
        move_sums(at->sums, totals, columns, HEIGHT_AVX2);
    write_sums(p, at, HEIGHT_AVX2, WIDTH_AVX2);
}

__attribute__((unused)) static const block_kernel kernel_avx2 = {
    .height = HEIGHT_AVX2, .width = WIDTH_AVX2, .multiply = multiply_block_avx2};

//% endcall
#if IS_BFLOAT16
static pk_bfloat16_factor bfloat16_factor(pk_z_matrix x, pk_span rows, pk_span steps)
{
    return (pk_bfloat16_factor){.data = (const uint16_t *)pk_z_element(&x, rows.begin, steps.begin),
                                .rows = rows.end - rows.begin,
                                .steps = steps.end - steps.begin,
                                .row_stride = x.row_stride,
                                .step_stride = x.col_stride};
}

PK_TARGET_AVX512 static void multiply_bfloat16(const pk_zgemm_problem *p, const block *at)
{
    for (int64_t step = 0; step < p->k; step += PK_BFLOAT16_SLICE) {
        const pk_span slice = {step, pk_min(step + PK_BFLOAT16_SLICE, p->k)};
        pk_bfloat16_multiply(at->bfloat16_isa, step == 0, bfloat16_factor(p->a, at->rows, slice),
                             bfloat16_factor(pk_z_transposed(p->b), at->cols, slice), at->a, at->b, at->sums);
    }
    write_sums(p, at, PK_BFLOAT16_SIDE, PK_BFLOAT16_SIDE);
}
#endif

bool pk_z_wastes_tiles(const pk_context *ctx, int64_t m, int64_t n)
{
    const block_kernel kernel = PK_FOR_ISA(ctx, kernel);
    return 2 * m * n <= pk_round_up(m, kernel.height) * pk_round_up(n, kernel.width);
}

static block_kernel kernel_for(const pk_context *ctx, const pk_zgemm_problem *p, __attribute__((unused)) int threads)
{
    const block_kernel kernel = PK_FOR_ISA(ctx, kernel);
    if (p->a.uplo != PK_FULL || p->b.uplo != PK_FULL || is_long(p->k))
        return kernel;
#if IS_BFLOAT16
    const pk_span steps = {0, p->k};
    const pk_bfloat16_isa isa =
        p->k < PK_BFLOAT16_SIDE / 2
            ? PK_BFLOAT16_NONE
            : pk_bfloat16_isa_for(ctx, threads, bfloat16_factor(p->a, (pk_span){0, p->m}, steps),
                                  bfloat16_factor(pk_z_transposed(p->b), (pk_span){0, p->n}, steps));
    if (isa != PK_BFLOAT16_NONE)
        return (block_kernel){
            .height = PK_BFLOAT16_SIDE, .width = PK_BFLOAT16_SIDE, .multiply = multiply_bfloat16, .bfloat16_isa = isa};
#endif
    return kernel;
}

/* How many threads there are, and the bytes of each one's buffers. All grow with the product's sizes. */
typedef struct {
    int threads;
    int64_t a, b, sums;
} footprint;

static footprint footprint_of(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    const block_kernel kernel = PK_FOR_ISA(ctx, kernel);
    const int64_t rows = pk_round_up(pk_min(m, BLOCK_ROWS), kernel.height);
    int64_t cols = pk_round_up(pk_min(n, BLOCK_COLS), kernel.width);
    int64_t step_bytes = pk_min(k, SLICE) * (int64_t)sizeof(pk_z_scalar_t);
#if IS_BFLOAT16
    _Static_assert((int)HEIGHT_AVX512 == PK_BFLOAT16_SIDE, "both kernels round the rows alike");
    if (ctx->bfloat16_isa != PK_BFLOAT16_NONE) { /* the data decides between the two kernels */
        cols = pk_round_up(cols, PK_BFLOAT16_SIDE);
        step_bytes =
            pk_max(step_bytes, pk_round_up(pk_min(k, PK_BFLOAT16_SLICE), PK_BFLOAT16_SIDE) * (int64_t)sizeof(pk_z_t));
    }
#endif
    const double nanoseconds = pk_z_product_nanoseconds((double)m, (double)n, (double)k);
    return (footprint){pk_threads_for_time(ctx, nanoseconds), pk_round_up(rows * step_bytes, PK_CACHE_LINE),
                       pk_round_up(cols * step_bytes, PK_CACHE_LINE),
                       pk_round_up((1 + is_long(k)) * rows * cols * (int64_t)sizeof(pk_z_acc_t), PK_CACHE_LINE)};
}

/* Cuts C into blocks that keep nine tenths of the threads busy, if it is large enough. A triangle's dimension stays
 * whole, so that a block reads all it needs of a factor before it overwrites it. */
static void count_blocks(const pk_zgemm_problem *p, block_kernel kernel, int threads, int64_t *row_blocks,
                         int64_t *col_blocks)
{
    *row_blocks = pk_divide_up(p->m, BLOCK_ROWS);
    *col_blocks = pk_divide_up(p->n, BLOCK_COLS);
    while (10 * *row_blocks * *col_blocks < 9 * pk_round_up(*row_blocks * *col_blocks, threads)) {
        const int64_t rows = p->a.uplo == PK_FULL && p->m / *row_blocks > kernel.height ? p->m / *row_blocks : 0;
        const int64_t cols = p->b.uplo == PK_FULL && p->n / *col_blocks > kernel.width ? p->n / *col_blocks : 0;
        if (rows == 0 && cols == 0)
            break;
        ++*(rows > cols ? row_blocks : col_blocks);
    }
}

/* Block `index` of row_blocks x col_blocks. */
static void multiply_block(const pk_zgemm_problem *p, block_kernel kernel, const footprint *need, void *scratch,
                           int64_t index, int64_t row_blocks, int64_t col_blocks)
{
    const block at = {.rows = piece(p->m, kernel.height, row_blocks, index % row_blocks),
                      .cols = piece(p->n, kernel.width, col_blocks, index / row_blocks),
                      .a = scratch,
                      .b = (void *)((char *)scratch + need->a),
                      .sums = (void *)((char *)scratch + need->a + need->b),
                      .bfloat16_isa = kernel.bfloat16_isa};
    kernel.multiply(p, &at);
}

size_t pk_z_native_scratch_bytes(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    const footprint need = footprint_of(ctx, m, n, k);
    return need.a + need.b + need.sums;
}

void pk_z_multiply_alone(const pk_context *ctx, const pk_zgemm_problem *p, void *scratch)
{
    const footprint need = footprint_of(ctx, p->m, p->n, p->k);
    const block_kernel kernel = kernel_for(ctx, p, 1);
    const int64_t row_blocks = pk_divide_up(p->m, BLOCK_ROWS);
    const int64_t col_blocks = pk_divide_up(p->n, BLOCK_COLS);
    for (int64_t index = 0; index < row_blocks * col_blocks; index++)
        multiply_block(p, kernel, &need, scratch, index, row_blocks, col_blocks);
}

typedef struct {
    const pk_zgemm_problem *p;
    block_kernel kernel;
    footprint need;
    char *scratch;
    int64_t row_blocks, col_blocks;
    _Atomic int64_t *taken;
} team;

static void take_blocks(const void *job, int part, int parts)
{
    (void)parts;
    const team *const t = job;
    char *const mine = t->scratch + part * (t->need.a + t->need.b + t->need.sums);
    for (int64_t index = (*t->taken)++; index < t->row_blocks * t->col_blocks; index = (*t->taken)++)
        multiply_block(t->p, t->kernel, &t->need, mine, index, t->row_blocks, t->col_blocks);
}

pk_status pk_zgemm_native_cpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    const footprint need = footprint_of(ctx, p->m, p->n, p->k);
    char *all_scratch = NULL;
    PK_TAKE_WORKSPACE({&all_scratch, need.threads, need.a + need.b + need.sums});
    if (need.threads == 1) { /* even a team of one costs a system call */
        pk_z_multiply_alone(ctx, p, all_scratch);
        return PK_SUCCESS;
    }
    _Atomic int64_t taken = 0;
    team t = {
        .p = p, .kernel = kernel_for(ctx, p, need.threads), .need = need, .scratch = all_scratch, .taken = &taken};
    count_blocks(p, t.kernel, need.threads, &t.row_blocks, &t.col_blocks);
    pk_run_team(ctx, PK_Z_HAS_CBLAS, PK_DEPENDENT_PARTS, need.threads, take_blocks, &t);
    return PK_SUCCESS;
}
