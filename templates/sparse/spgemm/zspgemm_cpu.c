/* The values of a product on the CPU, by Gustavson's method: each thread has a sum for every column, which is zero
 * between rows. A term that the output has no entry for is left behind there, and is found later. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/spgemm/zspgemm.h"
#include "sparse/spgemm_cpu.h"

/* Each thread has `width` sums, and in a coarse type the totals of a long row's parts. */
typedef struct {
    pk_zspgemm_problem p;
    pk_columns columns;
    int64_t width, longest;
    pk_z_scalar_t *sums, *totals;
} product;

PK_INLINE void add_segments(const product *j, pk_span segments)
{
    const pk_combination *const c = &j->p.c;
    const int32_t *const numbers = j->columns.of_entries;
    const pk_z_t *const values = pk_z_values(&c->b);
    for (int64_t segment = segments.begin; segment < segments.end; segment++) {
        const pk_z_scalar_t factor = pk_z_widen(pk_z_values(&c->a)[segment]);
        const int64_t line = pk_position(&c->a, segment);
        const int64_t end = pk_offset(&c->b, line + 1);
        PK_PRAGMA(GCC unroll 4)
        for (int64_t entry = pk_offset(&c->b, line); entry < end; entry++) {
            pk_z_scalar_t *const sum = j->sums + (numbers[entry] - j->columns.base);
            *sum = pk_z_multiply_add(*sum, factor, pk_z_widen(values[entry]));
        }
    }
}

/* The last sum is for the columns that B lacks. */
PK_INLINE pk_z_scalar_t *sum_of_entry(const product *j, int64_t entry)
{
    const int64_t number = pk_number_of_column(&j->columns, pk_position(&j->p.c.out, entry));
    return j->sums + (j->columns.originals && number < 0 ? j->width - 1 : number);
}

/* For a row that has the pattern of its one segment. Adding to zero gives it the bits that an update would. */
PK_INLINE void scale_row(const pk_combination *c, int64_t segment, pk_span entries)
{
    const pk_z_scalar_t factor = pk_z_widen(pk_z_values(&c->a)[segment]);
    const int64_t first = pk_offset(&c->b, pk_position(&c->a, segment));
    for (int64_t i = 0; i < entries.end - entries.begin; i++)
        pk_z_values(&c->out)[entries.begin + i] =
            pk_z_narrow(pk_z_multiply_add(pk_z_zero(), factor, pk_z_widen(pk_z_values(&c->b)[first + i])));
}

/* Whether its sums were clear of other rows' terms. */
PK_INLINE bool product_row(const product *j, int64_t row)
{
    const pk_span entries = pk_trusted_span(&j->p.c.out, row);
    const pk_span segments = pk_trusted_span(&j->p.c.a, row);
    if (segments.end - segments.begin == 1 && !j->p.is_update) {
        scale_row(&j->p.c, segments.begin, entries);
        return true;
    }
    bool is_clear = true;
    for (int64_t entry = entries.begin; j->p.is_update && entry < entries.end; entry++)
        is_clear &= pk_z_is_zero(*sum_of_entry(j, entry));
    pk_span part = {segments.begin, segments.begin};
    do {
        part = (pk_span){part.end, PK_Z_IS_COARSE ? pk_min(part.end + PK_Z_LONGEST_SUM, segments.end) : segments.end};
        add_segments(j, part);
        for (int64_t entry = entries.begin; entry < entries.end; entry++) {
            pk_z_scalar_t *const sum = sum_of_entry(j, entry);
            const bool follows = PK_Z_IS_COARSE && part.begin > segments.begin;
            const pk_z_scalar_t total = follows ? pk_z_add(j->totals[entry - entries.begin], *sum) : *sum;
            if (PK_Z_IS_COARSE && part.end < segments.end)
                j->totals[entry - entries.begin] = total;
            else
                pk_z_values(&j->p.c.out)[entry] = pk_z_narrow(total);
            *sum = pk_z_zero();
        }
    } while (part.end < segments.end);
    return is_clear;
}

PK_INLINE bool fill_rows(product j, pk_span rows, int thread, bool is_plain)
{
    if (is_plain)
        pk_assume_plain(&j.p.c, &j.columns);
    j.sums += thread * j.width;
    j.totals += PK_Z_IS_COARSE ? thread * j.longest : 0;
    bool fits = true;
    for (int64_t row = rows.begin; row < rows.end; row++)
        fits &= product_row(&j, row);
    return fits;
}

static bool fill_portable(const product *j, pk_span rows, int thread) { return fill_rows(*j, rows, thread, false); }

PK_TARGET_AVX2 static bool fill_avx2(const product *j, pk_span rows, int thread)
{
    return pk_is_plain(&j->p.c, &j->columns) ? fill_rows(*j, rows, thread, true) : fill_rows(*j, rows, thread, false);
}

static int64_t width_for(const pk_combination *c) { return pk_round_up(pk_most_numbers(c) + 1, PK_CACHE_LINE); }

static int64_t longest_for(const pk_combination *c)
{
    return PK_Z_IS_COARSE && c->a.nnz > PK_Z_LONGEST_SUM ? pk_min(c->out.length, c->out.nnz) : 0;
}

pk_need pk_zspgemm_need_cpu(const pk_context *ctx, const pk_combination *c)
{
    const int64_t sums = pk_share_product(ctx, c, pk_most_numbers(c)).threads * (width_for(c) + longest_for(c));
    return pk_need_above(sums * (int64_t)sizeof(pk_z_scalar_t), pk_numbering_need(c));
}

pk_status pk_zspgemm_cpu(pk_context *ctx, const pk_zspgemm_problem *p)
{
    const pk_combination *const c = &p->c;
    const pk_sharing share = pk_share_product(ctx, c, pk_most_numbers(c));
    product j = {.p = *p, .width = width_for(c), .longest = longest_for(c)};
    const int64_t sums = share.threads * j.width;
    PK_TAKE_WORKSPACE({&j.sums, sums + share.threads * j.longest, sizeof *j.sums});
    j.totals = j.sums + sums;
    PK_TRY(pk_number_columns(ctx, c, &j.columns));
    for (int64_t i = 0; i < sums; i++)
        j.sums[i] = pk_z_zero();
    __typeof__(fill_portable) *const fill = ctx->isa >= PK_ISA_AVX2 ? fill_avx2 : fill_portable;
    const int64_t bands = pk_divide_up(c->a.lines, share.band);
    bool fits = true;
    PK_FOR_EACH(band, bands, share.threads, schedule(dynamic) reduction(& : fits),
                fits &= fill(&j, pk_part_of(c->a.lines, band, bands), share.threads > 1 ? pk_thread_index() : 0));
    for (int64_t i = 0; p->is_update && i < sums; i++)
        fits &= pk_z_is_zero(j.sums[i]);
    return fits ? PK_SUCCESS : pk_report_fault(ctx, pk_find_missing_entry(c));
}
