/* Products across a matrix's lines on the CPU. Each thread adds its part of the entries into a vector of its own, which
 * spans only the positions that the part has. The vectors are then added in order: the bits depend on the number of
 * threads, but not on their timing. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/entry_chunks_cpu.h"
#include "sparse/spmv/zspmv.h"

enum { MOST_PARTS = 128, BAND = 8192 / sizeof(pk_z_scalar_t) + 1 };

typedef struct {
    pk_span entries, positions;
    int64_t first_sum;
} part;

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

PK_TARGET_AVX2 static void scatter_avx2(pk_zsparse_product p, part mine, pk_z_scalar_t *restrict sums)
{
    for (int64_t i = 0; i < mine.positions.end - mine.positions.begin; i++)
        sums[i] = pk_z_zero();
    pk_entry_chunk chunk;
    for (pk_begin_chunks(&chunk, &p.a, mine.entries); pk_next_chunk(&chunk, &p.a);) {
        const pk_z_t *const values = pk_z_values(&p.a) + chunk.first;
        for (int64_t i = 0; i < chunk.count; i++) {
            const int64_t at = chunk.positions[i] - mine.positions.begin;
            if (at >= 0) /* else it is padding */
                sums[at] = pk_z_add(sums[at], pk_z_term(values[i], p.conjugate, p.x[chunk.lines[i]]));
        }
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

static void conclude_band(const pk_zsparse_product *p, pk_span band, const part *parts, int count,
                          const pk_z_scalar_t *sums)
{
    pk_z_scalar_t totals[BAND];
    for (int64_t i = 0; i < band.end - band.begin; i++)
        totals[i] = pk_z_zero();
    for (const part *one = parts; one < parts + count; one++)
        for (int64_t i = pk_max(band.begin, one->positions.begin); i < pk_min(band.end, one->positions.end); i++)
            totals[i - band.begin] = pk_z_add(totals[i - band.begin], sums[one->first_sum + i - one->positions.begin]);
    for (int64_t i = band.begin; i < band.end; i++)
        pk_z_conclude(p, p->y + i, totals[i - band.begin]);
}

pk_status pk_zspmv_scatter_cpu(pk_context *ctx, const pk_zsparse_product *p)
{
    const int64_t length = p->a.length;
    const int threads = pk_threads_for_time(ctx, (double)p->a.nnz);
    const int64_t least = pk_z_could_stall(&p->a) ? pk_divide_up(p->a.nnz, PK_Z_MOST_SCATTERED) : 1;
    int count = (int)pk_min(pk_round_up(least, threads), MOST_PARTS);
    /* A few whole vectors cost less than finding out that less would do. */
    const bool measures = count * length > pk_max(length, p->a.nnz / 8);
    part parts[MOST_PARTS];
    for (int i = 0; i < count; i++)
        parts[i] = (part){pk_part_of(p->a.nnz, i, count), {0, length}, 0};
    if (measures)
        PK_FOR_EACH(i, count, pk_threads_for_parts(ctx, count), schedule(static),
                    parts[i].positions = positions_in_for[ctx->isa](p->a, parts[i].entries));
    while (place_sums(parts, count) > length + 2 * p->a.nnz) /* the workspace's bound */
        count = join_pairs(parts, count);

    pk_z_scalar_t *sums = NULL;
    PK_TAKE_WORKSPACE({&sums, place_sums(parts, count) + 1, sizeof *sums});
    PK_FOR_EACH(i, count, pk_threads_for_parts(ctx, count), schedule(static),
                scatter_for[ctx->isa](*p, parts[i], sums + parts[i].first_sum));
    PK_FOR_EACH(band, pk_divide_up(length, BAND), pk_threads_for_time(ctx, 2 * (double)length), schedule(static),
                conclude_band(p, (pk_span){band * BAND, pk_min((band + 1) * BAND, length)}, parts, count, sums));
    return PK_SUCCESS;
}
