/* ILU(0) on the CPU, row by row. Each column of a row notes where its entry is, in an array that the thread has. */
//% set serves_narrow_types = false
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/ilu/zilu0.h"

typedef struct {
    pk_zilu0_problem p;
    int32_t *places;   /* within the row, from 1 */
    int64_t *failures; /* each thread's note */
} job;

PK_INLINE void eliminate(const pk_zilu0_problem *p, pk_span entries, int64_t at, const int32_t *places)
{
    enum { MUCH_LONGER = 16 };
    const int32_t *const indices = p->a.indices.data;
    pk_z_t *const values = pk_z_values(&p->a);
    const int64_t pivot = p->diagonals[indices[at]];
    const pk_span above = {pivot + 1, pk_offset(&p->a, indices[at] + 1)};
    const pk_z_scalar_t multiplier = values[at] = pk_z_quotient(values[at], values[pivot]);
    if (above.end - above.begin > MUCH_LONGER * (entries.end - at)) {
        pk_z_eliminate_by_search(&p->a, multiplier, above, (pk_span){at + 1, entries.end}, values, 0, (pk_span){0, 1});
        return;
    }
    for (int64_t entry = above.begin; entry < above.end; entry++) {
        const int64_t target = entries.begin + places[indices[entry]] - 1;
        if (target >= entries.begin)
            values[target] = pk_z_multiply_add(values[target], pk_z_neg(multiplier), values[entry]);
    }
}

PK_INLINE bool factor_row(const pk_zilu0_problem *p, int64_t row, int32_t *places)
{
    const int32_t *const indices = p->a.indices.data;
    const pk_span entries = pk_trusted_span(&p->a, row);
    pk_z_t *const pivot = pk_z_values(&p->a) + p->diagonals[row];
    const pk_z_scalar_t given = *pivot = pk_z_times(p->boost, *pivot);
    for (int64_t entry = entries.begin; entry < entries.end; entry++)
        places[indices[entry]] = (int32_t)(entry - entries.begin + 1);
    for (int64_t at = entries.begin; at < p->diagonals[row]; at++)
        eliminate(p, entries, at, places);
    for (int64_t entry = entries.begin; entry < entries.end; entry++)
        places[indices[entry]] = 0;
    if (pk_z_is_usable_pivot(p, *pivot, given))
        return true;
    *pivot = pk_z_spare_pivot(given);
    return false;
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void factor_avx2(const void *data, pk_span steps, int part)
{
    const job j = *(const job *)data;
    for (int64_t step = steps.begin; step < steps.end; step++) {
        const int64_t row = pk_row_at(&j.p.schedule, step);
        if (!factor_row(&j.p, row, j.places + part * j.p.a.lines))
            j.failures[part] = pk_max(j.failures[part], j.p.a.lines - row);
    }
}

//% endcall
static pk_sweep_function *const factor_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = factor_avx2,
    //% endcall
};

pk_status pk_zilu0_cpu(pk_context *ctx, const pk_zilu0_problem *p)
{
    const int64_t n = p->a.lines;
    const int64_t length = pk_mean_line(&p->a);
    const double nanoseconds = (double)p->a.nnz * (double)length / 4;
    const int threads = (int)pk_min(pk_threads_for_sweep(ctx, p->schedule.levels, nanoseconds), 2 * length);
    job j = {.p = *p};
    PK_TAKE_WORKSPACE({&j.places, threads * n, sizeof *j.places}, {&j.failures, threads, sizeof *j.failures});
    memset(j.places, 0, threads * n * sizeof *j.places);
    memset(j.failures, 0, threads * sizeof *j.failures);
    pk_schedule *const s = &j.p.schedule;
    s->order = threads > 1 ? s->order : NULL;
    pk_sweep(ctx, s, false, threads, nanoseconds, factor_for[pk_min(ctx->isa, PK_ISA_AVX2)], &j);
    for (int part = 0; part < threads; part++)
        *p->first_failure = pk_max(*p->first_failure, j.failures[part]);
    return PK_SUCCESS;
}

pk_status pk_zfind_diagonals_cpu(pk_context *ctx, const pk_zilu0_problem *p)
{
    const int64_t n = p->a.lines;
    int64_t note = 0;
    PK_FOR_EACH(row, n, pk_threads_for_time(ctx, 10 * (double)n),
                schedule(static) reduction(max
                                           : note),
                {
                    p->diagonals[row] = pk_find_entry(&p->a, pk_trusted_span(&p->a, row), row);
                    note = pk_max(note, p->diagonals[row] < 0 ? n - row : 0);
                });
    *p->first_failure = note;
    return PK_SUCCESS;
}
