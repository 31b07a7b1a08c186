/* Substitution on the CPU, row by row. The unknowns are kept by their positions, in scalars, with a few right-hand
 * sides side by side. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/trsv/zsptrsv.h"

enum { MOST_COLUMNS = 4, ENTRIES_AHEAD = 256, ROWS_AHEAD = 20 };

typedef struct {
    pk_zsptrsv_problem p;
    pk_z_scalar_t *unknowns;
} job;

/* A row takes its indices from so many entries back, and adds the shift to them. */
typedef struct {
    int64_t back, shift;
} repetition;

PK_INLINE void add_terms(const job *j, pk_span entries, repetition r, int columns, pk_z_acc_t *restrict sums)
{
    const int32_t *const indices = j->p.t.a.indices.data;
    const pk_z_t *const values = pk_z_values(&j->p.t.a);
    for (int c = 0; c < columns; c++)
        sums[c] = pk_z_acc_zero();
    PK_PRAGMA(GCC unroll 4)
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const pk_z_scalar_t *const known = j->unknowns + (indices[entry - r.back] + r.shift) * columns;
        for (int c = 0; c < columns; c++)
            sums[c] = pk_z_tidy(pk_z_accumulate(sums[c], pk_z_widen(values[entry]), known[c]));
    }
}

PK_INLINE void fetch_ahead(const pk_triangle *t, int64_t step, int64_t entry)
{
    if (entry + ENTRIES_AHEAD + 8 < t->a.nnz) {
        __builtin_prefetch(pk_z_values(&t->a) + entry + ENTRIES_AHEAD);
        __builtin_prefetch(pk_z_values(&t->a) + entry + ENTRIES_AHEAD + 8);
    }
    if (step + ROWS_AHEAD < t->a.lines && t->repeats[step + ROWS_AHEAD] == 0)
        __builtin_prefetch((const int32_t *)t->a.indices.data + pk_get(t->a.offsets, step + ROWS_AHEAD + 1));
}

/* Columns past the last repeat it, and are not written. */
PK_INLINE void solve_row(const job *j, int64_t step, int columns, bool is_large)
{
    const pk_triangle *const t = &j->p.t;
    const int64_t position = pk_mirror(&t->schedule, t->backward, step);
    const pk_span entries = {pk_get(t->a.offsets, step), pk_get(t->a.offsets, step + 1)};
    const int64_t repeats = is_large ? t->repeats[step] : 0;
    const repetition r = {repeats * (entries.end - entries.begin), t->backward ? -repeats : repeats};
    if (is_large)
        fetch_ahead(t, step, entries.begin);
    pk_z_acc_t sums[MOST_COLUMNS];
    pk_span part = {entries.begin,
                    PK_Z_IS_COARSE ? pk_min(entries.begin + PK_Z_LONGEST_SUM, entries.end) : entries.end};
    add_terms(j, part, r, columns, sums);
    while (part.end < entries.end) {
        pk_z_acc_t more[MOST_COLUMNS];
        part = (pk_span){part.end, pk_min(part.end + PK_Z_LONGEST_SUM, entries.end)};
        add_terms(j, part, r, columns, more);
        for (int c = 0; c < columns; c++)
            sums[c] = pk_z_add_sum(sums[c], more[c]);
    }
    const int64_t row = pk_row_at(&t->schedule, position);
    const pk_z_divisor diagonal = pk_z_divisor_at(t, position);
    pk_z_scalar_t *const found = j->unknowns + position * columns;
    for (int c = 0; c < columns; c++)
        found[c] = pk_z_unknown(*pk_z_element(&j->p.b, row, columns == 1 ? 0 : pk_min(c, j->p.b.cols - 1)),
                                pk_z_finish(sums[c]), diagonal);
    for (int c = 0; c < (columns == 1 ? 1 : j->p.x.cols); c++)
        *pk_z_element(&j->p.x, row, c) = pk_z_narrow(found[c]);
}

PK_INLINE void solve_rows(job j, pk_span steps, int columns, bool is_large, bool has_wide_offsets)
{
    j.p.t.a.offsets.wide = has_wide_offsets;
    for (int64_t step = steps.begin; step < steps.end; step++)
        solve_row(&j, step, columns, is_large);
}

/* The usual case takes fewer instructions: one vector that holds its own unknowns, in the order of the rows. */
PK_INLINE void solve_plain_rows(job j, pk_span steps, bool is_backward, bool is_large)
{
    j.p.t.backward = is_backward;
    j.p.t.schedule.order = NULL;
    j.p.b.row_stride = j.p.x.row_stride = 1;
    j.p.x.data = (pk_z_t *)(void *)j.unknowns;
    solve_rows(j, steps, 1, is_large, false);
}

PK_INLINE void solve_vector(const job *j, pk_span steps, bool is_large)
{
    if (PK_Z_IS_NARROW || (void *)j->unknowns != (void *)j->p.x.data || j->p.b.row_stride != 1)
        solve_rows(*j, steps, 1, is_large, false);
    else if (j->p.t.backward)
        solve_plain_rows(*j, steps, true, is_large);
    else
        solve_plain_rows(*j, steps, false, is_large);
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void solve_avx2(const void *data, pk_span steps, int part)
{
    const job *const j = data;
    const bool is_large = j->p.t.repeats != NULL;
    (void)part;
    if (j->p.x.cols > 1)
        solve_rows(*j, steps, MOST_COLUMNS, is_large, j->p.t.a.offsets.wide);
    else if (j->p.t.a.offsets.wide)
        solve_rows(*j, steps, 1, is_large, true);
    else if (is_large)
        solve_vector(j, steps, true);
    else
        solve_vector(j, steps, false);
}

//% endcall
static pk_sweep_function *const solve_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = solve_avx2,
    //% endcall
};

static double nanoseconds_of_sweep(const pk_triangle *t) { return (double)(t->a.nnz + 2 * t->a.lines); }

static void solve_groups(const pk_context *ctx, job j, pk_span groups, int threads)
{
    const pk_zsptrsv_problem p = j.p;
    for (int64_t group = groups.begin; group < groups.end; group++) {
        j.p.b = pk_z_cols(p.b, group * MOST_COLUMNS, MOST_COLUMNS);
        j.p.x = pk_z_cols(p.x, group * MOST_COLUMNS, MOST_COLUMNS);
        pk_sweep(ctx, &p.t.schedule, p.t.backward, threads, nanoseconds_of_sweep(&p.t),
                 solve_for[pk_min(ctx->isa, PK_ISA_AVX2)], &j);
    }
}

/* Threads share a sweep, or else the groups of right-hand sides, as far as their unknowns fit. */
pk_status pk_zsptrsv_cpu(pk_context *ctx, const pk_zsptrsv_problem *p)
{
    enum { SHARED_BYTES = 4 << 20 };
    const pk_triangle *const t = &p->t;
    const int64_t columns = p->x.cols == 1 ? 1 : MOST_COLUMNS;
    const bool works_in_x = !PK_Z_IS_NARROW && columns == 1 && !t->schedule.order && p->x.row_stride == 1;
    const int64_t each = p->x.rows * columns;
    const int64_t groups = pk_divide_up(p->x.cols, MOST_COLUMNS);
    const int threads = pk_threads_for_sweep(ctx, t->schedule.levels, nanoseconds_of_sweep(t));
    const int64_t fitting = SHARED_BYTES / (each * (int64_t)sizeof(pk_z_scalar_t) + 1);
    const int parts =
        threads > 1 ? 1
                    : (int)pk_clamp(fitting, 1,
                                    pk_min(groups, pk_threads_for_time(ctx, (double)groups * nanoseconds_of_sweep(t))));
    pk_z_scalar_t *unknowns = NULL;
    PK_TAKE_WORKSPACE({&unknowns, works_in_x ? 0 : parts * each, sizeof *unknowns});
    if (works_in_x)
        unknowns = (pk_z_scalar_t *)(void *)p->x.data;
    PK_EACH_PART(ctx, parts,
                 solve_groups(ctx, (job){*p, unknowns + part * each}, pk_part_of(groups, part, parts), threads));
    return PK_SUCCESS;
}
