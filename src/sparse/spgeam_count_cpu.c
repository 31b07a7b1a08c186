/* The lengths of a sparse sum's rows on the host, by merging those of A and B. */
#include "sparse/spgeam_cpu.h"
#include "sparse/structure_cpu.h"

PK_INLINE int64_t count_row(const pk_combination *c, int64_t row)
{
    pk_span a = pk_trusted_span(&c->a, row);
    pk_span b = pk_trusted_span(&c->b, row);
    int64_t count = 0;
    for (; a.begin < a.end && b.begin < b.end; count++) {
        const int64_t in_a = pk_position(&c->a, a.begin);
        const int64_t in_b = pk_position(&c->b, b.begin);
        if (in_a == in_b)
            a.begin++, b.begin++;
        else if (in_a < in_b)
            a.begin++;
        else
            b.begin++;
    }
    return count + (a.end - a.begin) + (b.end - b.begin);
}

PK_INLINE void count_rows(pk_combination c, pk_span rows, int64_t *counts, bool is_plain)
{
    if (is_plain)
        pk_assume_plain_indices(&c);
    for (int64_t row = rows.begin; row < rows.end; row++)
        counts[row] = count_row(&c, row);
}

static void count_band(const pk_combination *c, pk_span rows, int64_t *counts)
{
    if (pk_has_plain_indices(c))
        count_rows(*c, rows, counts, true);
    else
        count_rows(*c, rows, counts, false);
}

pk_status pk_spgeam_count_cpu(pk_context *ctx, const pk_combination *c, int64_t *counts)
{
    const int threads = pk_threads_for_sum(ctx, c);
    const int64_t bands = pk_bands_for_sum(c, threads);
    PK_FOR_EACH(band, bands, threads, schedule(dynamic), count_band(c, pk_part_of(c->a.lines, band, bands), counts));
    return PK_SUCCESS;
}
