/* Skinny products in a built-in type, on vectors of its parts. A complex sum has two vectors, of the products with B's
 * real and imaginary parts or with its own and its swapped ones, which are joined at the end. */
#include "microkernels/cpu/zskinny.h"

//% if type.builtin
#if PK_Z_IS_BUILTIN
#include "cpu/intrinsics.h"
#include "cpu/stream.h"
#include "microkernels/cpu/zwiden.h"

typedef pk_z_scalar_t scalar;
typedef pk_z_part_t part;
typedef part quarter __attribute__((vector_size(16)));

enum {
    PARTS = sizeof(scalar) / sizeof(part),
    TILE = 4,                             /* vectors of A that advance together, to hide an addition's latency */
    MOST_WIDTH = 4 / PARTS,               /* columns of a tile */
    STAGED = (16 << 10) / sizeof(scalar), /* of B */
    STREAMS = 8,                          /* columns of a tall A that are read at once */
    SHORT_DEPTH = 64,                     /* likewise, of one whose columns are short, or that fits the cache */
    SHORT_BYTES = 512,
    AHEAD = 4096 / sizeof(pk_z_t),
    CACHED_ELEMENTS = (512 << 10) / sizeof(pk_z_t),
};

/* Some steps of B, in scalars. */
typedef struct {
    const scalar *data;
    int64_t row_stride, col_stride;
} factors;

/* The steps of which n columns fit the stage, in whole vectors. */
PK_INLINE int64_t slice_of(int64_t n) { return STAGED >> pk_log2_up(n); }

//% call each(avx2=instruction_sets)
typedef part vector_avx2 __attribute__((vector_size(PK_VECTOR_BYTES_AVX2)));
typedef vector_avx2 loose_avx2 __attribute__((aligned(1), may_alias));
enum {
    LANES_AVX2 = PK_VECTOR_BYTES_AVX2 / sizeof(scalar),
    WIDTH_AVX2 = PK_REGISTERS_AVX2 > 16 ? MOST_WIDTH : MOST_WIDTH / 2,
};

PK_INLINE PK_TARGET_AVX2 vector_avx2 scalars_avx2(const void *x) { return *(const loose_avx2 *)x; }

PK_INLINE PK_TARGET_AVX2 vector_avx2 load_avx2(const pk_z_t *x)
{
    if (!PK_Z_IS_NARROW)
        return scalars_avx2(x);
    scalar widened[LANES_AVX2];
    pk_z_widen_vector_avx2(x, widened);
    return scalars_avx2(widened);
}

/* The lanes past `count` are zero. */
PK_INLINE PK_TARGET_AVX2 vector_avx2 load_some_avx2(const pk_z_t *x, int64_t count)
{
    pk_z_t whole[LANES_AVX2];
    pk_pad_avx2(whole, sizeof whole, x, count * sizeof *x, sizeof *x);
    const bool is_blank = !PK_Z_IS_NARROW || PK_Z_GPU_BLAS != 0 || pk_z_zero_is_blank();
    for (int64_t i = count; !is_blank && i < LANES_AVX2; i++)
        whole[i] = pk_z_narrow(pk_z_zero());
    return load_avx2(whole);
}

PK_INLINE PK_TARGET_AVX2 vector_avx2 swapped_avx2(vector_avx2 x)
{
    vector_avx2 turned = x;
    PK_UNROLL
    for (int i = 0; i < LANES_AVX2 * PARTS; i++)
        turned[i] = x[i ^ (PARTS - 1)];
    return turned;
}

/* With `in_runs`, each column is contiguous. */
PK_TARGET_AVX2 static factors stage_avx2(const pk_z_skinny_block *at, int64_t step, int64_t depth, bool in_runs,
                                         scalar *restrict place)
{
    const pk_z_strided b = {at->b.data + step * at->b.row_stride, at->b.row_stride, at->b.col_stride};
    if (!PK_Z_IS_NARROW && (b.row_stride == 1 || !in_runs))
        return (factors){(const scalar *)b.data, b.row_stride, b.col_stride};
    const int64_t ld = pk_round_up(depth, LANES_AVX2);
    for (int64_t j = 0; j < at->n; j++) {
        const pk_z_t *column = b.data + j * b.col_stride;
        pk_z_t gathered[PK_Z_IS_NARROW ? STAGED : 1];
        pk_z_t *const run = PK_Z_IS_NARROW ? gathered : (pk_z_t *)(place + j * ld);
        for (int64_t l = 0; b.row_stride != 1 && l < depth; l++)
            run[l] = column[l * b.row_stride];
        if (!PK_Z_IS_NARROW)
            continue;
        column = b.row_stride != 1 ? run : column;
        for (int64_t l = 0; l < depth; l += LANES_AVX2)
            *(loose_avx2 *)(place + j * ld + l) =
                l + LANES_AVX2 <= depth ? load_avx2(column + l) : load_some_avx2(column + l, depth - l);
    }
    return (factors){place, 1, ld};
}

/* --- Down A's columns */

/* x + i y, or x - i y. */
PK_INLINE PK_TARGET_AVX2 vector_avx2 joined_avx2(const vector_avx2 *sums, bool conjugates)
{
    vector_avx2 signs = sums[0];
    PK_UNROLL
    for (int i = 0; i < LANES_AVX2 * PARTS; i++)
        signs[i] = i % 2 ? 1 : -1;
    return PARTS == 1 ? sums[0] : sums[0] + swapped_avx2(sums[PARTS - 1]) * (conjugates ? -signs : signs);
}

PK_INLINE PK_TARGET_AVX2 void add_multiples_avx2(vector_avx2 *sums, vector_avx2 x, const scalar *b, int64_t apart,
                                                 int width)
{
    PK_UNROLL
    for (int j = 0; j < width * PARTS; j++)
        sums[j] += x * ((const part *)(b + j / PARTS * apart))[j % PARTS];
}

/* TILE vectors of rows. */
PK_INLINE PK_TARGET_AVX2 void add_tall_tile_avx2(const pk_z_skinny_block *at, const pk_z_t *a, factors b, int64_t depth,
                                                 int width, bool is_first, scalar *out)
{
    vector_avx2 sums[TILE][MOST_WIDTH * PARTS];
    PK_UNROLL
    for (int e = 0; e < TILE * width * PARTS; e++)
        sums[e % TILE][e / TILE] = (vector_avx2){0};
    for (const int64_t lda = at->a.col_stride; depth > 0; depth--, a += lda, b.data += b.row_stride) {
        PK_UNROLL
        for (int v = 0; v < TILE; v++)
            add_multiples_avx2(sums[v], load_avx2(a + v * LANES_AVX2), b.data, b.col_stride, width);
    }
    const int64_t m = at->m;
    PK_UNROLL
    for (int e = 0; e < TILE * width; e++) {
        loose_avx2 *const to = (loose_avx2 *)(out + e / TILE * m) + e % TILE;
        const vector_avx2 sum = joined_avx2(&sums[e % TILE][e / TILE * PARTS], at->conjugates_b);
        *to = is_first ? sum : scalars_avx2(to) + sum;
    }
}

/* Up to one vector of rows, with TILE steps at a time. Its sums are kept in whole vectors. */
PK_INLINE PK_TARGET_AVX2 void add_short_tile_avx2(const pk_z_skinny_block *at, const pk_z_t *a, int64_t rows, factors b,
                                                  int64_t depth, int width, vector_avx2 *out)
{
    const int64_t lda = at->a.col_stride;
    vector_avx2 sums[TILE][MOST_WIDTH * PARTS];
    PK_UNROLL
    for (int e = 0; e < TILE * width * PARTS; e++)
        sums[e % TILE][e / TILE] = (vector_avx2){0};
    for (; depth >= TILE; depth -= TILE) {
        PK_UNROLL
        for (int v = 0; v < TILE; v++, a += lda, b.data += b.row_stride) {
            __builtin_prefetch(a + SHORT_DEPTH * lda); /* the next slice */
            add_multiples_avx2(sums[v], load_some_avx2(a, rows), b.data, b.col_stride, width);
        }
    }
    for (; depth > 0; depth--, a += lda, b.data += b.row_stride)
        add_multiples_avx2(sums[0], load_some_avx2(a, rows), b.data, b.col_stride, width);
    PK_UNROLL
    for (int j = 0; j < width * PARTS; j++)
        sums[0][j] = (sums[0][j] + sums[1][j]) + (sums[2][j] + sums[3][j]);
    PK_UNROLL
    for (int j = 0; j < width; j++)
        out[j] += joined_avx2(&sums[0][j * PARTS], at->conjugates_b);
}

PK_INLINE PK_TARGET_AVX2 void add_columns_avx2(const pk_z_skinny_block *at, int64_t step, int64_t depth, factors b,
                                               int64_t j, int width, vector_avx2 (*rest)[PK_Z_MOST_SKINNY_COLS])
{
    const pk_z_t *const a = at->a.data + step * at->a.col_stride;
    b.data += j * b.col_stride;
    int64_t i = 0;
    for (; i + TILE * (int64_t)LANES_AVX2 <= at->m; i += TILE * (int64_t)LANES_AVX2)
        add_tall_tile_avx2(at, a + i, b, depth, width, step == 0, at->sums + j * at->m + i);
    for (; i < at->m; i += LANES_AVX2, rest++)
        add_short_tile_avx2(at, a + i, pk_min(at->m - i, LANES_AVX2), b, depth, width, *rest + j);
}

PK_INLINE PK_TARGET_AVX2 void by_columns_avx2(const pk_z_skinny_block *given, int64_t most_depth)
{
    const pk_z_skinny_block at = *given;
    const int64_t tall = at.m / (TILE * (int64_t)LANES_AVX2) * TILE * LANES_AVX2;
    vector_avx2 rest[TILE][PK_Z_MOST_SKINNY_COLS];
    for (int64_t j = 0; tall < at.m && j < at.n; j++) {
        PK_UNROLL
        for (int v = 0; v < TILE; v++)
            rest[v][j] = (vector_avx2){0};
    }
    _Alignas(PK_CACHE_LINE) scalar staged[STAGED];
    for (int64_t step = 0; step < at.k; step += most_depth) {
        const int64_t depth = pk_min(most_depth, at.k - step);
        const factors b = stage_avx2(given, step, depth, false, staged);
        int64_t j = 0;
        for (; WIDTH_AVX2 > 2 && j + WIDTH_AVX2 <= at.n; j += WIDTH_AVX2)
            add_columns_avx2(&at, step, depth, b, j, WIDTH_AVX2, rest);
        for (; WIDTH_AVX2 > 1 && j + 2 <= at.n; j += 2)
            add_columns_avx2(&at, step, depth, b, j, 2, rest);
        for (; j < at.n; j++)
            add_columns_avx2(&at, step, depth, b, j, 1, rest);
    }
    for (int64_t j = 0; j < at.n; j++)
        for (int64_t i = tall; i < at.m; i += LANES_AVX2)
            pk_copy_some_avx2(at.sums + j * at.m + i, &rest[(i - tall) / LANES_AVX2][j],
                              pk_min(at.m - i, LANES_AVX2) * sizeof(scalar));
}

/* --- Along A's rows */

PK_INLINE PK_TARGET_AVX2 quarter folded_avx2(vector_avx2 x)
{
    const union {
        vector_avx2 whole;
        quarter of[PK_VECTOR_BYTES_AVX2 / 16];
    } pieces = {x};
    enum { LAST = PK_VECTOR_BYTES_AVX2 / 16 - 1 };
    return LAST == 0   ? pieces.of[0]
           : LAST == 1 ? pieces.of[0] + pieces.of[LAST]
                       : (pieces.of[0] + pieces.of[LAST / 2]) + (pieces.of[LAST - LAST / 2] + pieces.of[LAST]);
}

/* Adds the total of a sum's lanes to *out. */
PK_INLINE PK_TARGET_AVX2 void add_total_avx2(const vector_avx2 *sums, bool conjugates, bool is_first, scalar *out)
{
    enum { LAST = sizeof(quarter) / sizeof(part) - 1 };
    PK_UNROLL
    for (int p = 0; p < PARTS; p++) {
        const quarter x = folded_avx2(sums[p]);
        const part even = LAST == 1 ? x[0] : x[0] + x[LAST - 1];
        const part odd = LAST == 1 ? x[1] : x[1] + x[LAST];
        const part total = PARTS == 1 || (p == 0) == conjugates ? even + odd : p == 0 ? even - odd : odd - even;
        ((part *)out)[p] = is_first ? total : ((part *)out)[p] + total;
    }
}

PK_INLINE PK_TARGET_AVX2 void add_products_avx2(vector_avx2 *sums, vector_avx2 x, const vector_avx2 *y, int width)
{
    PK_UNROLL
    for (int j = 0; j < width * PARTS; j++)
        sums[j] += x * (j % PARTS ? swapped_avx2(y[j / PARTS]) : y[j / PARTS]);
}

/* `count` steps, at most a vector of them, of `height` rows. */
PK_INLINE PK_TARGET_AVX2 void add_steps_avx2(vector_avx2 (*sums)[MOST_WIDTH * PARTS], const pk_z_t *a, int64_t lda,
                                             const scalar *b, int64_t ldb, int64_t count, bool is_whole, int height,
                                             int width)
{
    vector_avx2 y[MOST_WIDTH];
    PK_UNROLL
    for (int j = 0; j < width; j++) /* a narrow type's B has been padded */
        y[j] = is_whole || PK_Z_IS_NARROW ? scalars_avx2(b + j * ldb)
                                          : load_some_avx2((const pk_z_t *)(b + j * ldb), count);
    PK_UNROLL
    for (int i = 0; i < height; i++)
        add_products_avx2(sums[i], is_whole ? load_avx2(a + i * lda) : load_some_avx2(a + i * lda, count), y, width);
}

/* TILE rows, or else one, whose steps then take turns among TILE sums. */
PK_INLINE PK_TARGET_AVX2 void add_row_tile_avx2(const pk_z_skinny_block *at, const pk_z_t *a, factors b, int64_t depth,
                                                int height, int width, bool is_first, scalar *out)
{
    const int64_t lda = at->a.row_stride;
    const int turns = TILE / height;
    vector_avx2 sums[TILE][MOST_WIDTH * PARTS];
    PK_UNROLL
    for (int e = 0; e < TILE * width * PARTS; e++)
        sums[e % TILE][e / TILE] = (vector_avx2){0};
    int64_t l = 0;
    while (l + (int64_t)turns * LANES_AVX2 <= depth) {
        PK_UNROLL
        for (int turn = 0; turn < turns; turn++, l += LANES_AVX2)
            add_steps_avx2(sums + turn, a + l, lda, b.data + l, b.col_stride, LANES_AVX2, true, height, width);
    }
    for (; l < depth; l += LANES_AVX2)
        add_steps_avx2(sums, a + l, lda, b.data + l, b.col_stride, pk_min(depth - l, LANES_AVX2), false, height, width);
    PK_UNROLL
    for (int j = 0; j < width * PARTS; j++)
        if (height == 1)
            sums[0][j] = (sums[0][j] + sums[1][j]) + (sums[2][j] + sums[3][j]);
    PK_UNROLL
    for (int e = 0; e < height * width; e++)
        add_total_avx2(&sums[e % height][e / height * PARTS], at->conjugates_b, is_first,
                       out + e / height * at->m + e % height);
}

PK_INLINE PK_TARGET_AVX2 void add_rows_avx2(const pk_z_skinny_block *at, int64_t step, int64_t depth, factors b,
                                            int64_t i, int height)
{
    const pk_z_t *const a = at->a.data + i * at->a.row_stride + step;
    int64_t j = 0;
#define ADD_TILE(width)                                                                                                \
    add_row_tile_avx2(at, a, (factors){b.data + j * b.col_stride, 1, b.col_stride}, depth, height, width, step == 0,   \
                      at->sums + j * at->m + i)
    for (; height > 1 && WIDTH_AVX2 > 2 && j + WIDTH_AVX2 <= at->n; j += WIDTH_AVX2)
        ADD_TILE(WIDTH_AVX2);
    for (; WIDTH_AVX2 > 1 && j + 2 <= at->n; j += 2)
        ADD_TILE(2);
    for (; j < at->n; j++)
        ADD_TILE(1);
#undef ADD_TILE
}

PK_TARGET_AVX2 static void by_rows_avx2(const pk_z_skinny_block *given)
{
    const pk_z_skinny_block at = *given;
    const int64_t most_depth = slice_of(at.n);
    /* The processor does not see that short rows are one stream. */
    const int64_t ahead = at.a.row_stride * (int64_t)sizeof *at.a.data <= SHORT_BYTES && at.k <= most_depth ? AHEAD : 0;
    _Alignas(PK_CACHE_LINE) scalar staged[STAGED];
    for (int64_t step = 0; step < at.k; step += most_depth) {
        const int64_t depth = pk_min(most_depth, at.k - step);
        const factors b = stage_avx2(given, step, depth, true, staged);
        int64_t i = 0;
        for (; i + TILE <= at.m; i += TILE) {
            if (ahead > 0)
                pk_prefetch(at.a.data + i * at.a.row_stride + ahead, TILE * at.a.row_stride * sizeof *at.a.data);
            add_rows_avx2(&at, step, depth, b, i, TILE);
        }
        for (; i < at.m; i++)
            add_rows_avx2(&at, step, depth, b, i, 1);
    }
}

__attribute__((noinline)) PK_TARGET_AVX2 static void by_slices_avx2(const pk_z_skinny_block *at, int64_t most_depth)
{
    by_columns_avx2(at, most_depth);
}

static void by_tall_columns_avx2(const pk_z_skinny_block *at) { by_slices_avx2(at, STREAMS); }
static void by_short_columns_avx2(const pk_z_skinny_block *at)
{
    by_slices_avx2(at, pk_min(slice_of(at->n), SHORT_DEPTH));
}

//% endcall
enum { BY_ROWS, BY_TALL_COLUMNS, BY_SHORT_COLUMNS, METHODS };

static pk_z_skinny_kernel *const kernels[][METHODS] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = {by_rows_avx2, by_tall_columns_avx2, by_short_columns_avx2},
    //% endcall
};

int64_t pk_z_skinny_kernel_bytes(void) { return 0; }

pk_z_skinny_kernel *pk_z_skinny_kernel_for(pk_isa isa, const pk_z_skinny_block *whole)
{
    const bool has_columns = whole->a.row_stride == 1 || whole->m == 1;
    if (!has_columns || (whole->a.col_stride == 1 && whole->k > whole->m))
        return kernels[isa][BY_ROWS];
    const bool is_cached = whole->m * whole->k <= CACHED_ELEMENTS;
    return kernels[isa]
                  [is_cached || whole->m * (int64_t)sizeof(pk_z_t) <= SHORT_BYTES ? BY_SHORT_COLUMNS : BY_TALL_COLUMNS];
}
#endif
//% endif
