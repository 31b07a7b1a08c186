/* Products with a compressed matrix on the CPU, by the tiles of spmv_formats.h. Threads share out the tiles. A
 * line that spans tiles leaves a sum in each, and these are added in order at the end; so the number of threads does
 * not change a bit of the result. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/spmv/zspmv.h"

enum {
    STEPS = PK_Z_CPU_TILE_STEPS,
    PANEL = sizeof(pk_z_acc_t) < 128 ? 128 / sizeof(pk_z_acc_t) : 1, /* columns whose sums stay in registers */
    STRIDED_PANEL = 4,                                               /* likewise, where X is column-major */
    MOST_COLUMNS = 256,                                              /* in a pass, which bounds the workspace */
    FAR_AHEAD = 64,         /* entries whose elements of x are fetched early; measured on Zen 3 */
    AHEAD = 16,             /* entries whose rows of X are fetched early */
    NEAR_BYTES = 512 << 10, /* of X, within which nothing needs fetching */
};

/* For each tile, n sums of the line that it finds begun, and n of the one that it leaves open. */
typedef struct {
    const pk_cut *cuts;
    pk_z_scalar_t *heads, *tails;
} tiling;

/* Samples whether a tile's entries refer to rows of X that lie far apart. */
PK_INLINE bool reaches_far(const pk_zsparse_product *p, pk_span entries, int64_t row_bytes)
{
    enum { SAMPLES = 8 };
    if (p->a.length <= NEAR_BYTES / row_bytes || entries.end - entries.begin <= FAR_AHEAD)
        return false;
    pk_span reach = {p->a.length, 0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        const int64_t position =
            pk_position(&p->a, entries.begin + (entries.end - entries.begin - SAMPLES) / SAMPLES * sample + sample);
        reach = (pk_span){pk_min(reach.begin, position), pk_max(reach.end, position)};
    }
    return reach.end - reach.begin > NEAR_BYTES / row_bytes;
}

/* Without fetching ahead, each mispredicted end of a line would also end the loads that are under way. */
PK_INLINE pk_z_acc_t with_entry(const pk_zsparse_product *p, pk_z_acc_t sum, int64_t entry, int64_t fetch_end)
{
    if (fetch_end > 0 && entry < fetch_end)
        __builtin_prefetch(p->x + pk_position(&p->a, entry + FAR_AHEAD));
    return pk_z_add_term(sum, pk_z_values(&p->a)[entry], p->conjugate, p->x[pk_position(&p->a, entry)]);
}

PK_INLINE pk_z_scalar_t line_sum(const pk_zsparse_product *p, int64_t entry, int64_t end, int64_t fetch_end)
{
    enum { UNROLLS = sizeof(pk_z_acc_t) <= 8 && !PK_Z_IS_COMPLEX };
    pk_z_acc_t even = pk_z_acc_zero();
    pk_z_acc_t odd = pk_z_acc_zero();
    for (; UNROLLS && entry + 3 < end; entry += 4) {
        even = with_entry(p, with_entry(p, even, entry, fetch_end), entry + 2, fetch_end);
        odd = with_entry(p, with_entry(p, odd, entry + 1, fetch_end), entry + 3, fetch_end);
    }
    for (; entry + 1 < end; entry += 2) {
        even = with_entry(p, even, entry, fetch_end);
        odd = with_entry(p, odd, entry + 1, fetch_end);
    }
    if (entry < end)
        even = with_entry(p, even, entry, fetch_end);
    return pk_z_add(pk_z_finish(even), pk_z_finish(odd));
}

PK_INLINE void vector_tile(pk_zsparse_product p, tiling t, int64_t tile, bool fetches)
{
    const pk_cut last = t.cuts[tile + 1];
    const int64_t fetch_end = fetches ? last.entry - FAR_AHEAD : 0;
    pk_cut at = t.cuts[tile];
    for (bool is_begun = at.line < last.line && pk_offset(&p.a, at.line) < at.entry; at.line < last.line; at.line++) {
        const int64_t end = pk_offset(&p.a, at.line + 1);
        const pk_z_scalar_t sum = line_sum(&p, at.entry, end, fetch_end);
        if (is_begun)
            t.heads[tile] = sum;
        else
            pk_z_conclude(&p, p.y + at.line, sum);
        at.entry = end;
        is_begun = false;
    }
    t.tails[tile] = line_sum(&p, at.entry, last.entry, fetch_end);
}

/* Columns of X and Y whose sums are found together. The last two are constants. */
typedef struct {
    int64_t col;
    bool fetches;
    int width;
    bool by_rows;
} panel;

/* A row-major panel is a few vectors. In a column-major one, each sum has its own register, unless the
 * type takes so many operations that gathering a vector pays. */
#define EACH_COLUMN(statement)                                                                                         \
    if (at.by_rows || !PK_Z_HAS_CBLAS) {                                                                               \
        PK_VECTORIZE                                                                                                   \
        for (int j = 0; j < at.width; j++)                                                                             \
            statement;                                                                                                 \
    } else {                                                                                                           \
        PK_UNROLL                                                                                                      \
        for (int j = 0; j < at.width; j++)                                                                             \
            statement;                                                                                                 \
    }

PK_INLINE void find_sums(const pk_zsparse_product *p, pk_span entries, panel at, pk_z_acc_t *restrict sums)
{
    const int64_t stride = at.by_rows ? 1 : p->x_strides.col;
    const pk_z_t *const x = p->x + at.col * stride;
    EACH_COLUMN(sums[j] = pk_z_acc_zero())
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const pk_z_t *const row = x + pk_position(&p->a, entry) * p->x_strides.row;
        const pk_z_t value = pk_z_values(&p->a)[entry];
        if (at.fetches)
            __builtin_prefetch(x + pk_position(&p->a, pk_min(entry + AHEAD, entries.end - 1)) * p->x_strides.row);
        EACH_COLUMN(sums[j] = pk_z_add_term(sums[j], value, p->conjugate, row[j * stride]))
    }
}

/* Of a line that the tile has only a part of. */
PK_INLINE void keep_sums(const pk_zsparse_product *p, pk_span entries, panel at, pk_z_scalar_t *kept)
{
    pk_z_acc_t sums[PANEL];
    find_sums(p, entries, at, sums);
    EACH_COLUMN(kept[at.col + j] = pk_z_finish(sums[j]))
}

PK_INLINE void conclude_line(const pk_zsparse_product *p, int64_t line, panel at, bool only_stores)
{
    pk_z_acc_t sums[PANEL];
    find_sums(p, pk_trusted_span(&p->a, line), at, sums);
    const int64_t stride = at.by_rows ? 1 : p->y_strides.col;
    pk_z_t *const y = p->y + line * p->y_strides.row + at.col * stride;
    if (only_stores) {
        EACH_COLUMN(pk_z_store(y + j * stride, pk_z_narrow(pk_z_finish(sums[j]))))
    } else {
        EACH_COLUMN(pk_z_store(y + j * stride,
                               pk_z_narrow(pk_z_updated(y + j * stride, p->alpha, pk_z_finish(sums[j]), p->beta))))
    }
}

/* Whole lines, and the parts of others before and after them, whose sums are kept unless that is NULL. */
typedef struct {
    pk_span lines, head, tail;
    pk_z_scalar_t *heads, *tails;
    bool fetches;
} band;

/* Takes as many panels of this width as there are columns for, and returns the columns that are left. */
PK_INLINE pk_span take_panels(const pk_zsparse_product *p, const band *b, pk_span cols, int width, bool by_rows)
{
    if (width < 1 || width > PANEL || cols.end - cols.begin < width)
        return cols;
    const int64_t end = cols.end - (cols.end - cols.begin) % width;
    const bool only_stores = pk_z_is_one(p->alpha) && pk_z_is_zero(p->beta);
    for (int64_t line = b->lines.begin; line < b->lines.end; line++)
        for (int64_t col = cols.begin; col < end; col += width)
            conclude_line(p, line, (panel){col, b->fetches, width, by_rows}, only_stores);
    for (int side = 0; side < 2; side++)
        for (int64_t col = cols.begin; (side ? b->tails : b->heads) && col < end; col += width)
            keep_sums(p, side ? b->tail : b->head, (panel){col, b->fetches, width, by_rows},
                      side ? b->tails : b->heads);
    return (pk_span){end, cols.end};
}

PK_INLINE bool has_rows(const pk_zsparse_product *p) { return p->x_strides.col == 1 && p->y_strides.col == 1; }

PK_INLINE void take_band(const pk_zsparse_product *p, const band *b, pk_span cols)
{
    if (has_rows(p)) {
        cols = take_panels(p, b, cols, PANEL, true);
        cols = take_panels(p, b, cols, PANEL / 2, true);
        cols = take_panels(p, b, cols, PANEL / 4, true);
        cols = take_panels(p, b, cols, PANEL / 8 < 4 ? 0 : PANEL / 8, true);
    }
    cols = take_panels(p, b, cols, STRIDED_PANEL, false);
    cols = take_panels(p, b, cols, 2, false);
    take_panels(p, b, cols, 1, false);
}

/* A band's rows of X stay in the cache for its narrower panels. */
PK_INLINE void matrix_tile(pk_zsparse_product p, tiling t, int64_t tile, pk_span cols)
{
    enum { BAND_LINES = 64 };
    const pk_cut first = t.cuts[tile];
    const pk_cut last = t.cuts[tile + 1];
    const bool is_begun = first.line < last.line && pk_offset(&p.a, first.line) < first.entry;
    band b = {.lines.end = first.line + is_begun,
              .head = {first.entry, is_begun ? pk_offset(&p.a, first.line + 1) : first.entry},
              .tail = {pk_max(first.entry, pk_offset(&p.a, last.line)), last.entry},
              .heads = is_begun ? t.heads + tile * p.n : NULL,
              .fetches =
                  reaches_far(&p, (pk_span){first.entry, last.entry}, (cols.end - cols.begin) * (int64_t)sizeof *p.x)};
    do {
        b.lines = (pk_span){b.lines.end, pk_min(b.lines.end + BAND_LINES, last.line)};
        b.tails = b.lines.end == last.line && last.line < p.a.lines ? t.tails + tile * p.n : NULL;
        take_band(&p, &b, cols);
        b.heads = NULL;
    } while (b.lines.end < last.line);
}

PK_INLINE pk_zsparse_product plain(pk_zsparse_product p)
{
    p.a.indices.wide = p.conjugate = false;
    return p;
}

typedef void tile_kernel(const pk_zsparse_product *p, tiling t, int64_t tile, pk_span cols);

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void vector_tile_avx2(const pk_zsparse_product *p, tiling t, int64_t tile, pk_span cols)
{
    (void)cols;
    const bool fetches = reaches_far(p, (pk_span){t.cuts[tile].entry, t.cuts[tile + 1].entry}, sizeof *p->x);
    /* The same call three times: in the last two, the compiler knows more. */
    if (p->a.indices.wide || p->conjugate)
        vector_tile(*p, t, tile, fetches);
    else if (fetches)
        vector_tile(plain(*p), t, tile, true);
    else
        vector_tile(plain(*p), t, tile, false);
}

PK_TARGET_AVX2 static void matrix_tile_avx2(const pk_zsparse_product *p, tiling t, int64_t tile, pk_span cols)
{
    matrix_tile(*p, t, tile, cols);
}

//% endcall
static tile_kernel *const vector_tile_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = vector_tile_avx2,
    //% endcall
};

static tile_kernel *const matrix_tile_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = matrix_tile_avx2,
    //% endcall
};

static void join_tiles(const pk_zsparse_product *p, tiling t, int64_t tiles)
{
    for (int64_t tile = 1; tile < tiles; tile++) {
        const pk_span before = pk_tiles_before(&p->a, t.cuts, tile, STEPS);
        for (int64_t col = 0; before.begin < before.end && col < p->n; col++) {
            pk_z_scalar_t sum = t.heads[tile * p->n + col];
            for (int64_t earlier = before.begin; earlier < before.end; earlier++)
                sum = pk_z_add(sum, t.tails[earlier * p->n + col]);
            pk_z_conclude(p, p->y + t.cuts[tile].line * p->y_strides.row + col * p->y_strides.col, sum);
        }
    }
}

/* Column-major operands go a few columns at a time, which then stay in the cache. Row-major ones are cut only to give
 * the threads enough to share. */
static int64_t columns_at_once(const pk_zsparse_product *p, int64_t tiles, int threads)
{
    enum { TINY = 64 }; /* lines and entries, which take less time than starting on a tile */
    if (!has_rows(p))
        return STRIDED_PANEL * (1 + TINY / (p->a.lines + p->a.nnz));
    return tiles >= 4 * (int64_t)threads || threads == 1 ? p->n : pk_round_up(pk_divide_up(p->n, threads), PANEL);
}

static pk_status multiply(pk_context *ctx, const pk_zsparse_product *p, tile_kernel *kernel)
{
    const int64_t tiles = pk_count_tiles(&p->a, STEPS);
    pk_cut *cuts = NULL;
    tiling t;
    PK_TAKE_WORKSPACE({&cuts, tiles + 1, sizeof *cuts}, {&t.heads, tiles * p->n, sizeof *t.heads},
                      {&t.tails, tiles * p->n, sizeof *t.tails});
    t.cuts = p->cuts ? p->cuts : cuts;
    if (!p->cuts)
        PK_TRY(pk_sparse_ops(ctx)->cut(ctx, &p->a, STEPS, cuts));
    const int most_threads = pk_threads_for_time(ctx, (double)(p->a.lines + p->a.nnz) * (double)(p->n + 1) / 4);
    const int64_t width = columns_at_once(p, tiles, most_threads);
    const int64_t items = tiles * pk_divide_up(p->n, width);
    const int threads = pk_threads_for_parts(ctx, pk_min(most_threads, items));
#define RUN_ITEM kernel(p, t, item % tiles, (pk_span){item / tiles * width, pk_min((item / tiles + 1) * width, p->n)})
    if (pk_z_stays_in_caches(p, threads))
        PK_FOR_EACH(item, items, threads, schedule(static), RUN_ITEM);
    else
        PK_FOR_EACH(item, items, threads, schedule(dynamic, pk_clamp(items / threads / 32, 1, 8)), RUN_ITEM);
#undef RUN_ITEM
    join_tiles(p, t, tiles);
    return PK_SUCCESS;
}

pk_status pk_zspmv_merge_path_cpu(pk_context *ctx, const pk_zsparse_product *p)
{
    if (p->ranking.count == 0)
        return multiply(ctx, p, vector_tile_for[ctx->isa]);
    pk_z_t *ranked = NULL;
    PK_TAKE_WORKSPACE({&ranked, p->ranking.count, sizeof *ranked});
    PK_FOR_EACH(rank, p->ranking.count, pk_threads_for_time(ctx, (double)p->ranking.count), schedule(static),
                ranked[rank] = p->x[p->ranking.positions[rank]]);
    pk_zsparse_product reordered = *p;
    reordered.x = ranked;
    return multiply(ctx, &reordered, vector_tile_for[ctx->isa]);
}

pk_status pk_zspmm_merge_path_cpu(pk_context *ctx, const pk_zsparse_product *p)
{
    for (int64_t col = 0; col < p->n; col += MOST_COLUMNS) {
        const pk_zsparse_product some = pk_z_some_columns(p, col, MOST_COLUMNS);
        PK_TRY(multiply(ctx, &some, matrix_tile_for[ctx->isa]));
    }
    return PK_SUCCESS;
}
