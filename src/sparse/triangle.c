#include "sparse/triangle.h"

#include "cpu/threads.h"

/* Whether the row has the indices of the one before, moved on by one position. */
static bool repeats_previous(const pk_triangle *t, int64_t step)
{
    const pk_span entries = pk_trusted_span(&t->a, step);
    const int64_t length = entries.end - entries.begin;
    const int32_t *const indices = t->a.indices.data;
    bool repeats = entries.begin - pk_offset(&t->a, step - 1) == length;
    for (int64_t entry = entries.begin; repeats && entry < entries.end; entry++)
        repeats = indices[entry] - indices[entry - length] == (t->backward ? -1 : 1);
    return repeats;
}

static void count_repeats(const pk_triangle *t, pk_span steps)
{
    for (int64_t step = steps.begin; step < steps.end; step++)
        t->repeats[step] = step > steps.begin && repeats_previous(t, step) ? t->repeats[step - 1] + 1 : 0;
}

pk_status pk_find_repeated_rows(pk_context *ctx, pk_holdings *holdings, pk_triangle *t)
{
    enum { CACHED_ENTRIES = 1 << 18 }; /* measured in d on Zen 5 */
    if (ctx->backend != PK_BACKEND_CPU || t->a.nnz <= CACHED_ENTRIES)
        return PK_SUCCESS;
    const int64_t runs = pk_divide_up(t->a.lines, UINT8_MAX + 1);
    PK_TRY(pk_hold(ctx, holdings, (void *)&t->repeats, t->a.lines, sizeof *t->repeats));
    PK_FOR_EACH(run, runs, pk_threads_for_time(ctx, (double)(t->a.nnz + t->a.lines)), schedule(static),
                count_repeats(t, pk_part_of(t->a.lines, run, runs)));
    return PK_SUCCESS;
}
