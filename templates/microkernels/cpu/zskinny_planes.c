/* Skinny products in any type that is not built in. Its own operations vectorise on planes of their parts. */
#include "microkernels/cpu/zplanes.h"
#include "microkernels/cpu/zskinny.h"

//% if not type.builtin
#if !PK_Z_IS_BUILTIN
enum {
    PART_BYTES = sizeof(scalar_part) < sizeof(sum_part) ? sizeof(scalar_part) : sizeof(sum_part),
    LANES = PART_BYTES <= sizeof(double) ? PK_VECTOR_BYTES_AVX512 / PART_BYTES : 1,
    /* So many sums advance together, which hides an addition's latency. */
    HEIGHT = LANES * (sizeof(pk_z_acc_t) <= 2 * PART_BYTES && LANES <= 16 ? 2 : 1),
    TILE_PARTS = HEIGHT * SUM_PARTS,
    UNTIDY_STEPS = sizeof(pk_z_scalar_t) > 20 ? 1 + 1024 / sizeof(pk_z_scalar_t) : 64,
    STREAMS = UNTIDY_STEPS < 8 ? UNTIDY_STEPS : 8, /* columns of a tall A that are read at once */
    MOST_TILES = PK_Z_MOST_SKINNY_SUMS / HEIGHT + PK_Z_MOST_SKINNY_COLS,
    ROW_TILES =
        (60 << 10) / (HEIGHT * sizeof(pk_z_acc_t)) + PK_Z_MOST_SKINNY_COLS, /* sums of rows that are under way */
    STAGED_TILES = (24 << 10) / (HEIGHT * sizeof(pk_z_scalar_t)) + PK_Z_MOST_SKINNY_COLS + 1,
};

typedef struct {
    _Alignas(PK_CACHE_LINE) sum_part sums[MOST_TILES * TILE_PARTS]; /* [chunk][column][part][row] */
    pk_z_scalar_t factors[PK_Z_MOST_SKINNY_COLS][2 * STREAMS];
    pk_z_t gathered[2 * STREAMS * HEIGHT];
} scratch_for_columns;

typedef struct {
    _Alignas(PK_CACHE_LINE) sum_part sums[ROW_TILES * TILE_PARTS];
    _Alignas(PK_CACHE_LINE) scalar_part staged[STAGED_TILES * HEIGHT * SCALAR_PARTS]; /* B's columns, then a row of A */
} scratch_for_rows;

int64_t pk_z_skinny_kernel_bytes(void) { return pk_max(sizeof(scratch_for_columns), sizeof(scratch_for_rows)); }

typedef void column_kernel(sum_part *sums, const pk_z_t *a, int64_t lda, const pk_z_scalar_t *factors, int64_t depth);

/* Rows that are not contiguous, or too few, are gathered. The last of them is repeated. */
static void gather(const pk_z_skinny_block *at, int64_t row, int64_t step, int64_t depth, pk_z_t *restrict place)
{
    for (int64_t i = 0; i < HEIGHT; i++) {
        const pk_z_t *const first =
            at->a.data + pk_min(row + i, at->m - 1) * at->a.row_stride + step * at->a.col_stride;
        for (int64_t l = 0, apart = at->a.col_stride; l < depth; l++)
            place[l * HEIGHT + i] = first[l * apart];
    }
}

PK_INLINE void sum_by_columns(pk_z_skinny_block at, column_kernel *add_columns)
{
    const int64_t chunks = pk_divide_up(at.m, HEIGHT);
    const int64_t most_depth =
        at.a.row_stride == 1 && chunks > 2 ? STREAMS : pk_min(2 * (int64_t)STREAMS, UNTIDY_STEPS);
    scratch_for_columns *const own = at.scratch;
    sum_part *const sums = own->sums;
    clear_sums(sums, chunks * at.n, HEIGHT);
    for (int64_t step = 0; step < at.k; step += most_depth) {
        const int64_t depth = pk_min(most_depth, at.k - step);
        for (int64_t j = 0; j < at.n; j++)
            for (int64_t l = 0; l < depth; l++)
                own->factors[j][l] =
                    pk_z_entry_of(at.b.data[(step + l) * at.b.row_stride + j * at.b.col_stride], at.conjugates_b);
        for (int64_t chunk = 0; chunk < chunks; chunk++) {
            const bool is_whole = at.a.row_stride == 1 && (chunk + 1) * HEIGHT <= at.m;
            if (!is_whole)
                gather(&at, chunk * HEIGHT, step, depth, own->gathered);
            for (int64_t j = 0; j < at.n; j++)
                add_columns(sums + (chunk * at.n + j) * TILE_PARTS,
                            is_whole ? at.a.data + chunk * HEIGHT + step * at.a.col_stride : own->gathered,
                            is_whole ? at.a.col_stride : HEIGHT, own->factors[j], depth);
        }
    }
    for (int64_t chunk = 0; chunk < chunks; chunk++)
        for (int64_t j = 0; j < at.n; j++)
            for (int64_t i = 0; i < pk_min(HEIGHT, at.m - chunk * HEIGHT); i++)
                at.sums[j * at.m + chunk * HEIGHT + i] =
                    pk_z_finish(sum_at(sums + (chunk * at.n + j) * TILE_PARTS + i, HEIGHT));
}

typedef void packer(const pk_z_t *x, int64_t apart, int64_t count, bool conjugates, scalar_part *out);
typedef void row_kernel(sum_part *sums, const scalar_part *a, const scalar_part *b, int64_t tiles);

/* A run as tiles of planes, of which the last is padded with zeros. */
PK_INLINE void pack_run(const pk_z_t *x, int64_t apart, int64_t count, bool conjugates, scalar_part *restrict out)
{
    const int height = HEIGHT;
    const int64_t next = count * apart; /* the slice after this one */
    const int64_t in_line = pk_clamp(PK_CACHE_LINE / pk_max(apart * (int64_t)sizeof *x, 1), 1, HEIGHT);
    for (; count >= HEIGHT; count -= HEIGHT, x += HEIGHT * apart, out += (int64_t)HEIGHT * SCALAR_PARTS) {
        for (int64_t i = 0; i < HEIGHT; i += in_line)
            __builtin_prefetch(x + next + i * apart, 0, 2);
        if (apart == 1)
            EACH_ROW(out, pk_z_entry_of(x[i], conjugates));
        else
            EACH_ROW(out, pk_z_entry_of(x[i * apart], conjugates));
    }
    for (int i = 0; count > 0 && i < HEIGHT; i++)
        put_scalar(out + i, HEIGHT, i < count ? pk_z_entry_of(x[i * apart], conjugates) : pk_z_zero());
}

/* Each sum has HEIGHT lanes, which are joined at the end. */
PK_INLINE void sum_by_rows(pk_z_skinny_block at, packer *pack, row_kernel *add_rows)
{
    const int64_t most_tiles = pk_min(STAGED_TILES / (at.n + 1), UNTIDY_STEPS);
    const int64_t run = most_tiles * HEIGHT * SCALAR_PARTS;
    sum_part *const sums = ((scratch_for_rows *)at.scratch)->sums;
    scalar_part *const staged = ((scratch_for_rows *)at.scratch)->staged;
    for (int64_t first = 0; first < at.m; first += ROW_TILES / at.n) {
        const int64_t rows = pk_min(ROW_TILES / at.n, at.m - first);
        clear_sums(sums, rows * at.n, HEIGHT);
        for (int64_t step = 0; step < at.k; step += most_tiles * HEIGHT) {
            const int64_t depth = pk_min(most_tiles * HEIGHT, at.k - step);
            for (int64_t j = 0; j < at.n; j++)
                pack(at.b.data + step * at.b.row_stride + j * at.b.col_stride, at.b.row_stride, depth, at.conjugates_b,
                     staged + j * run);
            for (int64_t i = 0; i < rows; i++) {
                pack(at.a.data + (first + i) * at.a.row_stride + step * at.a.col_stride, at.a.col_stride, depth, false,
                     staged + at.n * run);
                for (int64_t j = 0; j < at.n; j++)
                    add_rows(sums + (i * at.n + j) * TILE_PARTS, staged + at.n * run, staged + j * run,
                             pk_divide_up(depth, HEIGHT));
            }
        }
        for (int64_t e = 0; e < rows * at.n; e++) {
            scalar_part totals[HEIGHT * SCALAR_PARTS];
            at.sums[e % at.n * at.m + first + e / at.n] = joined_lanes(sums + e * TILE_PARTS, totals, HEIGHT);
        }
    }
}

//% call each(avx2=instruction_sets)
enum { LANES_AVX2 = LANES > 1 ? LANES *PK_VECTOR_BYTES_AVX2 / PK_VECTOR_BYTES_AVX512 : 1 };

#define EACH_SUM(left, right)                                                                                          \
    PK_UNROLL                                                                                                          \
    for (int first = 0; first < HEIGHT; first += LANES_AVX2) {                                                         \
        PK_VECTORIZE                                                                                                   \
        for (int i = first; i < first + LANES_AVX2; i++)                                                               \
            put_sum(sums + i, HEIGHT, pk_z_accumulate(sum_at(sums + i, HEIGHT), left, right));                         \
    }

__attribute__((noinline)) PK_UNROLLS_LOOPS PK_TARGET_AVX2 static void
add_columns_avx2(sum_part *restrict sums, const pk_z_t *restrict a, int64_t lda, const pk_z_scalar_t *restrict factors,
                 int64_t depth)
{
    for (int64_t l = 0; l < depth; l++, a += lda) {
        EACH_SUM(pk_z_widen(a[i]), factors[l])
    }
    tidy_sums(sums, 1, HEIGHT);
}

__attribute__((noinline)) PK_UNROLLS_LOOPS PK_TARGET_AVX2 static void
add_rows_avx2(sum_part *restrict sums, const scalar_part *restrict a, const scalar_part *restrict b, int64_t tiles)
{
    for (int64_t at = 0; at < tiles * HEIGHT * SCALAR_PARTS; at += (int64_t)HEIGHT * SCALAR_PARTS) {
        EACH_SUM(scalar_at(a + at + i, HEIGHT), scalar_at(b + at + i, HEIGHT))
    }
    tidy_sums(sums, 1, HEIGHT);
}
#undef EACH_SUM

__attribute__((noinline)) PK_TARGET_AVX2 static void pack_avx2(const pk_z_t *x, int64_t apart, int64_t count,
                                                               bool conjugates, scalar_part *out)
{
    pack_run(x, apart, count, conjugates, out);
}

PK_TARGET_AVX2 static void by_columns_avx2(const pk_z_skinny_block *at) { sum_by_columns(*at, add_columns_avx2); }
PK_TARGET_AVX2 static void by_rows_avx2(const pk_z_skinny_block *at) { sum_by_rows(*at, pack_avx2, add_rows_avx2); }

PK_TARGET_AVX2 static void singly_avx2(const pk_z_skinny_block *given)
{
    const pk_z_skinny_block at = *given;
    for (int64_t j = 0; j < at.n; j++) {
        for (int64_t i = 0; i < at.m; i++) {
            const pk_z_t *a = at.a.data + i * at.a.row_stride;
            const pk_z_t *b = at.b.data + j * at.b.col_stride;
            pk_z_acc_t sum = pk_z_acc_zero();
            for (int64_t l = 0; l < at.k; l++)
                sum = pk_z_tidy(pk_z_accumulate(sum, pk_z_widen(a[l * at.a.col_stride]),
                                                pk_z_entry_of(b[l * at.b.row_stride], at.conjugates_b)));
            at.sums[j * at.m + i] = pk_z_finish(sum);
        }
    }
}

//% endcall
enum { BY_ROWS, BY_COLUMNS, SINGLY, METHODS };

static pk_z_skinny_kernel *const kernels[][METHODS] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = {by_rows_avx2, by_columns_avx2, singly_avx2},
    //% endcall
};

pk_z_skinny_kernel *pk_z_skinny_kernel_for(pk_isa isa, const pk_z_skinny_block *whole)
{
    const bool has_long_sums = PK_Z_SPLITS_SUMS && LANES > 1 && whole->k >= 8 * (int64_t)HEIGHT;
    if (has_long_sums && (whole->a.row_stride != 1 || whole->m < HEIGHT))
        return kernels[isa][BY_ROWS];
    const bool has_columns =
        LANES > 1 ? 4 * whole->m >= HEIGHT : whole->a.row_stride == 1 && whole->m > PK_Z_MOST_SKINNY_COLS;
    return kernels[isa][has_columns ? BY_COLUMNS : SINGLY];
}
#endif
//% endif
