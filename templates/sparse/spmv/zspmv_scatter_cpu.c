/* Products across a matrix's lines on the CPU. Each part of the entries is added into sums of its own, which span only
 * the positions that the part has. These are then added in order. For a vector there is a part for each thread, so
 * the bits depend on their number. A matrix goes a panel at a time, in parts that depend on A alone. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/entry_chunks_cpu.h"
#include "sparse/spmv/zspmv.h"

enum {
    MOST_PARTS = 128,
    PANEL = PK_Z_SCATTERED_PANEL,
    MOST_PANEL_PARTS = 16,
    LEAST_PANEL_PART = 1 << 14, /* entries */
    BAND = 8192 / sizeof(pk_z_scalar_t) + PANEL,
};

typedef struct {
    pk_span entries, positions;
    int64_t first_sum;
} part;

/* A position has `width` sums. Those past the last column repeat it. */
PK_INLINE void scatter_lines(pk_zsparse_product p, part mine, int width, pk_z_scalar_t *restrict sums)
{
    for (int64_t entry = mine.entries.begin, line = pk_line_of(&p.a, entry); entry < mine.entries.end; line++) {
        pk_z_scalar_t x[PANEL];
        for (int j = 0; j < width; j++)
            x[j] = pk_z_widen(p.x[line * p.x_strides.row + pk_min(j, p.n - 1) * p.x_strides.col]);
        for (const int64_t end = pk_min(pk_offset(&p.a, line + 1), mine.entries.end); entry < end; entry++) {
            const pk_z_scalar_t value = pk_z_entry_of(pk_z_values(&p.a)[entry], p.conjugate);
            pk_z_scalar_t *const at = sums + (pk_position(&p.a, entry) - mine.positions.begin) * width;
            PK_VECTORIZE
            for (int j = 0; j < width; j++)
                at[j] = pk_z_multiply_add(at[j], value, x[j]);
        }
    }
}

PK_INLINE void scatter_entries(const pk_zsparse_product *p, part mine, pk_z_scalar_t *restrict sums)
{
    pk_entry_chunk chunk;
    for (pk_begin_chunks(&chunk, &p->a, mine.entries); pk_next_chunk(&chunk, &p->a);) {
        const pk_z_t *const values = pk_z_values(&p->a) + chunk.first;
        for (int64_t i = 0; i < chunk.count; i++) {
            const int64_t at = chunk.positions[i] - mine.positions.begin;
            if (at >= 0) /* else it is padding */
                sums[at] =
                    pk_z_add(sums[at], pk_z_term(values[i], p->conjugate, p->x[chunk.lines[i] * p->x_strides.row]));
        }
    }
}

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static pk_span positions_in_avx2(pk_sparse a, pk_span entries)
{
    pk_span span = {a.length, 0};
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const int64_t position = pk_position(&a, entry);
        span.begin = pk_min(span.begin, position < 0 ? a.length : position);
        span.end = pk_max(span.end, position + 1);
    }
    return span;
}

/* The end of a short line would be mispredicted, which the chunks avoid. */
PK_TARGET_AVX2 static void scatter_avx2(pk_zsparse_product p, part mine, int width, pk_z_scalar_t *restrict sums)
{
    enum { SHORT_LINE = 4 };
    for (int64_t i = 0; i < (mine.positions.end - mine.positions.begin) * width; i++)
        sums[i] = pk_z_zero();
    if (mine.entries.begin == mine.entries.end)
        return;
    if (width > 1) {
        scatter_lines(p, mine, PANEL, sums);
    } else if (p.a.format == PK_COMPRESSED && !p.a.indices.wide && p.a.nnz >= SHORT_LINE * p.a.lines) {
        p.a.indices.wide = false;
        scatter_lines(p, mine, 1, sums);
    } else {
        scatter_entries(&p, mine, sums);
    }
}

//% endcall
static __typeof__(positions_in_avx2) *const positions_in_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = positions_in_avx2,
    //% endcall
};

static __typeof__(scatter_avx2) *const scatter_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = scatter_avx2,
    //% endcall
};

/* Returns how many sums the parts have together. */
static int64_t place_sums(part *parts, int count)
{
    int64_t sums = 0;
    for (part *one = parts; one < parts + count; one++) {
        one->first_sum = sums;
        sums += pk_max(one->positions.end - one->positions.begin, 0);
    }
    return sums;
}

static int join_pairs(part *parts, int count)
{
    for (int i = 0; i < count; i += 2) {
        const part a = parts[i];
        const part b = parts[pk_min(i + 1, count - 1)];
        parts[i / 2] = (part){{a.entries.begin, b.entries.end},
                              {pk_min(a.positions.begin, b.positions.begin), pk_max(a.positions.end, b.positions.end)},
                              0};
    }
    return (count + 1) / 2;
}

PK_INLINE void conclude_band(pk_zsparse_product p, pk_span band, const part *parts, int count, int width,
                             const pk_z_scalar_t *sums)
{
    pk_z_scalar_t totals[BAND];
    for (int64_t i = 0; i < (band.end - band.begin) * width; i++)
        totals[i] = pk_z_zero();
    for (const part *one = parts; one < parts + count; one++) {
        const int64_t end = pk_min(band.end, one->positions.end) * width;
        const int64_t shift = (one->first_sum - one->positions.begin) * width;
        for (int64_t i = pk_max(band.begin, one->positions.begin) * width; i < end; i++)
            totals[i - band.begin * width] = pk_z_add(totals[i - band.begin * width], sums[shift + i]);
    }
    for (int64_t j = 0; j < p.n; j++)
        for (int64_t i = band.begin; i < band.end; i++)
            pk_z_conclude(&p, p.y + i * p.y_strides.row + j * p.y_strides.col, totals[(i - band.begin) * width + j]);
}

/* Parts are joined until they have at most `spare` sums more than a whole panel has. */
static pk_status scatter_in_parts(pk_context *ctx, const pk_zsparse_product *p, int count, int64_t spare)
{
    const int64_t length = p->a.length;
    const int width = pk_z_scattered_width(p);
    /* A few whole vectors cost less than finding out that less would do. */
    const bool measures = count * length > pk_max(length, p->a.nnz / 8 / width);
    part parts[MOST_PARTS];
    for (int i = 0; i < count; i++)
        parts[i] = (part){pk_part_of(p->a.nnz, i, count), {0, length}, 0};
    if (measures)
        PK_FOR_EACH(i, count, pk_threads_for_parts(ctx, count), schedule(static),
                    parts[i].positions = positions_in_for[ctx->isa](p->a, parts[i].entries));
    while (place_sums(parts, count) > length + spare / width)
        count = join_pairs(parts, count);

    pk_z_scalar_t *sums = NULL;
    PK_TAKE_WORKSPACE({&sums, (place_sums(parts, count) + 1) * width, sizeof *sums});
    const int64_t rows = BAND / width;
    for (int64_t col = 0; col < p->n; col += width) {
        const pk_zsparse_product some = pk_z_some_columns(p, col, width);
        PK_FOR_EACH(i, count, pk_threads_for_parts(ctx, count), schedule(static),
                    scatter_for[ctx->isa](some, parts[i], width, sums + parts[i].first_sum * width));
        PK_FOR_EACH(
            band, pk_divide_up(length, rows), pk_threads_for_time(ctx, 2 * (double)length * (double)some.n),
            schedule(static),
            conclude_band(some, (pk_span){band * rows, pk_min((band + 1) * rows, length)}, parts, count, width, sums));
    }
    return PK_SUCCESS;
}

pk_status pk_zspmv_scatter_cpu(pk_context *ctx, const pk_zsparse_product *p)
{
    if (pk_z_reaches_little_of_y(p))
        return pk_zspmm_hypersparse_cpu(ctx, p);
    const int64_t least = pk_z_could_stall(&p->a) ? pk_divide_up(p->a.nnz, PK_Z_MOST_SCATTERED) : 1;
    const int64_t count = pk_round_up(least, pk_threads_for_time(ctx, (double)p->a.nnz));
    return scatter_in_parts(ctx, p, (int)pk_min(count, MOST_PARTS), 2 * p->a.nnz);
}

pk_status pk_zspmm_scatter_cpu(pk_context *ctx, const pk_zsparse_product *p)
{
    if (pk_z_reaches_little_of_y(p))
        return pk_zspmm_hypersparse_cpu(ctx, p);
    const int64_t count = p->a.nnz / LEAST_PANEL_PART / 2 * 2;
    return scatter_in_parts(ctx, p, (int)pk_clamp(count, 1, MOST_PANEL_PARTS), p->a.nnz / 2);
}
