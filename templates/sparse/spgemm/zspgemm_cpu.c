/* The values of a product on the CPU, by Gustavson's method: each column of a row notes where its sum is. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/combination_cpu.h"
#include "sparse/spgemm/zspgemm.h"

/* Each thread has `width` of each array. A place is the low half of an entry's number in the output, plus 1; those of
 * earlier rows then lie outside the present one. */
typedef struct {
    pk_zspgemm_problem p;
    pk_columns columns;
    int64_t width;
    uint32_t *places;
    pk_z_scalar_t *sums, *totals;
} product;

/* Whether the row had a sum for each term. */
PK_INLINE bool add_segments(const product *j, pk_span segments, uint32_t first, uint32_t count)
{
    const pk_combination *const c = &j->p.c;
    const uint32_t *const restrict places = j->places - j->columns.base;
    const int32_t *const numbers = j->columns.of_entries;
    const pk_z_t *const values = pk_z_values(&c->b);
    pk_z_scalar_t *const restrict sums = j->sums;
    for (uint32_t i = 0; i < count; i++)
        sums[i] = pk_z_zero();
    for (int64_t segment = segments.begin; segment < segments.end; segment++) {
        const pk_z_scalar_t factor = pk_z_widen(pk_z_values(&c->a)[segment]);
        const int64_t line = pk_position(&c->a, segment);
        const int64_t end = pk_offset(&c->b, line + 1);
        PK_PRAGMA(GCC unroll 4)
        for (int64_t entry = pk_offset(&c->b, line); entry < end; entry++) {
            const uint32_t place = places[numbers[entry]] - first;
            if (__builtin_expect(place >= count, 0))
                return false;
            sums[place] = pk_z_multiply_add(sums[place], factor, pk_z_widen(values[entry]));
        }
    }
    return true;
}

PK_INLINE bool product_row(const product *j, int64_t row)
{
    const pk_sparse *const out = &j->p.c.out;
    const pk_span entries = pk_trusted_span(out, row);
    const uint32_t first = (uint32_t)entries.begin + 1;
    uint32_t count = 0; /* of those whose columns B has */
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const int64_t number = pk_number_of_column(&j->columns, pk_position(out, entry));
        if (number >= 0)
            j->places[number] = first + count++;
    }
    const pk_span segments = pk_trusted_span(&j->p.c.a, row);
    const bool has_parts = PK_Z_IS_COARSE && segments.end - segments.begin > PK_Z_LONGEST_SUM;
    pk_span part = {segments.begin, segments.begin};
    do {
        part = (pk_span){part.end, has_parts ? pk_min(part.end + PK_Z_LONGEST_SUM, segments.end) : segments.end};
        if (!add_segments(j, part, first, count))
            return false;
        for (uint32_t i = 0; has_parts && i < count; i++)
            j->totals[i] = part.begin == segments.begin ? j->sums[i] : pk_z_add(j->totals[i], j->sums[i]);
    } while (part.end < segments.end);

    const pk_z_scalar_t *result = has_parts ? j->totals : j->sums;
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const bool has_sum = !j->columns.originals || pk_number_of_column(&j->columns, pk_position(out, entry)) >= 0;
        pk_z_values(out)[entry] = pk_z_narrow(has_sum ? *result++ : pk_z_zero());
    }
    return true;
}

PK_INLINE bool sum_row(const pk_zspgemm_problem *p, int64_t row)
{
    const pk_combination *const c = &p->c;
    pk_span a = pk_trusted_span(&c->a, row);
    pk_span b = pk_trusted_span(&c->b, row);
    for (pk_span out = pk_trusted_span(&c->out, row); out.begin < out.end; out.begin++) {
        const int64_t column = pk_position(&c->out, out.begin);
        pk_z_scalar_t sum = pk_z_zero();
        if (a.begin < a.end && pk_position(&c->a, a.begin) == column)
            sum = pk_z_add_scaled(sum, p->alpha, pk_z_values(&c->a) + a.begin++);
        if (b.begin < b.end && pk_position(&c->b, b.begin) == column)
            sum = pk_z_add_scaled(sum, p->beta, pk_z_values(&c->b) + b.begin++);
        pk_z_values(&c->out)[out.begin] = pk_z_narrow(sum);
    }
    return a.begin == a.end && b.begin == b.end;
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static pk_fault fill_avx2(const product *whole, pk_span rows, int thread)
{
    product mine = *whole;
    mine.places += thread * mine.width;
    mine.sums += thread * mine.width;
    mine.totals += PK_Z_IS_COARSE ? thread * mine.width : 0;
    for (int64_t row = rows.begin; row < rows.end; row++)
        if (!(mine.p.c.is_sum ? sum_row(&mine.p, row) : product_row(&mine, row)))
            return pk_fault_at(&mine.p.c.out, PK_FAULT_PATTERN, row);
    return PK_NO_FAULT;
}

//% endcall
static __typeof__(fill_avx2) *const fill_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = fill_avx2,
    //% endcall
};

enum { SUMS_PER_COLUMN = PK_Z_IS_COARSE ? 2 : 1 };

static int64_t width_for(const pk_combination *c) { return pk_round_up(pk_most_numbers(c) + 1, PK_CACHE_LINE); }

pk_need pk_zspgemm_need_cpu(const pk_context *ctx, const pk_combination *c)
{
    const int64_t columns = pk_share_combination(ctx, c, pk_most_numbers(c)).threads * width_for(c);
    return pk_need_above(columns * (int64_t)sizeof(uint32_t),
                         pk_need_above(columns * SUMS_PER_COLUMN * (int64_t)sizeof(pk_z_scalar_t), pk_numbering_need(c)));
}

pk_status pk_zspgemm_cpu(pk_context *ctx, const pk_zspgemm_problem *p)
{
    const pk_combination *const c = &p->c;
    const pk_sharing share = pk_share_combination(ctx, c, pk_most_numbers(c));
    product j = {.p = *p, .width = width_for(c)};
    const int64_t columns = share.threads * j.width;
    PK_TAKE_WORKSPACE({&j.places, columns, sizeof *j.places}, {&j.sums, columns * SUMS_PER_COLUMN, sizeof *j.sums});
    j.totals = j.sums + columns;
    PK_TRY(pk_number_columns(ctx, c, &j.columns));
    memset(j.places, 0, columns * sizeof *j.places);
    const int64_t bands = pk_divide_up(c->a.lines, share.band);
    pk_fault fault = PK_NO_FAULT;
    PK_FOR_EACH(band, bands, share.threads, schedule(dynamic) reduction(min : fault),
                fault = pk_least_fault(fault, fill_for[pk_min(ctx->isa, PK_ISA_AVX2)](
                                                  &j, pk_part_of(c->a.lines, band, bands),
                                                  share.threads > 1 ? pk_thread_index() : 0)));
    return pk_report_fault(ctx, fault);
}
