/* Multiplying by Q and forming it, one reflector at a time, where blocks would cost more to prepare than they save.
 * Short columns go side by side, one in each lane, and stay in the cache for all reflectors. A few long ones take dot
 * products and axpys. */
//% set serves_narrow_types = false
#include "blas/level1/zlevel1_element.h"
#include "cpu/thread_pools.h"
#include "lapack/geqrf/zgeqrf.h"
#include "microkernels/cpu/zpacked_panel.h"

enum {
    MOST_ROWS = (24 << 10) / sizeof(pk_z_interleaved) + 1, /* of columns side by side */
    LONG = 24,                                             /* rows, which fill a dot product's vectors */
    SHARED = (256 << 10) / sizeof(pk_z_t),                 /* rows, which are work for several threads */
};

typedef struct {
    pk_context *ctx;
    const pk_zunm2r_problem *p;
} job;

PK_INLINE pk_z_scalar_t value_at(const pk_z_matrix *x, int64_t i, int64_t j)
{
    return pk_z_entry_of(*pk_z_element(x, i, j), x->conjugate);
}

/* Of k reflectors, the one that follows so many. */
PK_INLINE int64_t step_after(const pk_zunm2r_problem *p, int64_t done, int64_t k)
{
    return p->adjoint ? done : k - 1 - done;
}

PK_INLINE pk_z_scalar_t tau_of(const pk_zunm2r_problem *p, int64_t step)
{
    return p->adjoint ? pk_z_conj(value_at(&p->tau, step, 0)) : value_at(&p->tau, step, 0);
}

static bool goes_side_by_side(const pk_zunm2r_problem *p)
{
    enum { REFLECTIONS = 8 }; /* of a column with gaps, which cost as much as packing all columns */
    const pk_z_matrix c = p->c;
    const bool pays = c.row_stride != 1 && c.cols * p->tau.rows / (1 + p->forms_q) >= REFLECTIONS;
    return c.rows <= MOST_ROWS && (2 * c.cols > PK_Z_LANES || (c.cols > 1 && (c.rows < LONG || pays)));
}

/* --- Columns side by side: entry i has row i of each */

/* x = (I - tau v v^H) x, where v is column `step` of V, from its diagonal on. */
PK_INLINE void reflect_lanes(const pk_z_matrix *v, int64_t step, pk_z_scalar_t tau, pk_z_interleaved *restrict x)
{
    pk_z_interleaved even;
    pk_z_interleaved odd;
    pk_z_assign(&even, x + step);
    PK_LANEWISE(&odd, pk_z_zero());
    int64_t i = step + 1;
    for (; i + 1 < v->rows; i += 2) {
        pk_z_add_multiple(&odd, x + i, pk_z_conj(value_at(v, i, step)));
        pk_z_add_multiple(&even, x + i + 1, pk_z_conj(value_at(v, i + 1, step)));
    }
    if (i < v->rows)
        pk_z_add_multiple(&odd, x + i, pk_z_conj(value_at(v, i, step)));
    pk_z_interleaved w;
    PK_LANEWISE(&w, pk_z_mul(pk_z_neg(tau), pk_z_add(pk_z_get(&even, lane), pk_z_get(&odd, lane))));
    PK_LANEWISE(x + step, pk_z_add(pk_z_get(x + step, lane), pk_z_get(&w, lane)));
    for (i = step + 1; i < v->rows; i++)
        pk_z_add_multiple(x + i, &w, value_at(v, i, step));
}

/* Q is formed from its last columns to its first, which hold the reflectors until then. */
PK_INLINE void apply_side_by_side(const pk_zunm2r_problem *p, pk_span groups)
{
    _Alignas(PK_CACHE_LINE) _Alignas(pk_z_interleaved) pk_z_interleaved entries[MOST_ROWS];
    const pk_z_panel x = {entries, 1, p->c.rows};
    for (int64_t done_groups = 0; done_groups < groups.end - groups.begin; done_groups++) {
        const int64_t first = (p->forms_q ? groups.end - 1 - done_groups : groups.begin + done_groups) * PK_Z_LANES;
        const pk_z_matrix some = pk_z_transposed(pk_z_cols(p->c, first, PK_Z_LANES));
        for (int64_t i = 0; p->forms_q && i < x.cols; i++)
            PK_LANEWISE(entries + i, pk_z_zero());
        for (int lane = 0; p->forms_q && lane < some.rows; lane++)
            pk_z_put(entries + first + lane, lane, pk_z_one());
        if (!p->forms_q)
            pk_z_move_panel(true, x, some);
        const int64_t k = p->forms_q ? pk_min(p->tau.rows, first + some.rows) : p->tau.rows;
        for (int64_t done = 0; done < k; done++)
            reflect_lanes(&p->v, step_after(p, done, k), tau_of(p, step_after(p, done, k)), entries);
        pk_z_move_panel(false, x, some);
    }
}

/* --- One column at a time */

/* With `shares`, the context's threads take parts of the column. */
PK_INLINE void reflect_column(pk_context *ctx, bool shares, pk_z_matrix v, int64_t step, pk_z_scalar_t tau, pk_z_t *c,
                              int64_t row_stride)
{
    pk_z_t *const top = c + step * row_stride;
    pk_z_scalar_t sum = pk_z_zero();
    const pk_zreduce_problem dot = {.n = v.rows - step - 1,
                                    .conjugate = !v.conjugate,
                                    .x = pk_z_element(&v, step + 1, step),
                                    .incx = v.row_stride,
                                    .y = top + row_stride,
                                    .incy = row_stride,
                                    .result = &sum};
    if (shares)
        pk_zreduce_cpu(ctx, &dot);
    else if (dot.n >= LONG)
        sum = pk_z_reduce_alone(ctx, &dot, (pk_span){0, dot.n}).sum;
    else
        for (int64_t i = step + 1; i < v.rows; i++)
            sum = pk_z_multiply_add(sum, pk_z_conj(value_at(&v, i, step)), pk_z_widen(c[i * row_stride]));
    const pk_z_scalar_t w = pk_z_neg(pk_z_mul(tau, pk_z_add(pk_z_widen(*top), sum)));
    *top = pk_z_narrow(pk_z_add(pk_z_widen(*top), w));
    if (shares && !v.conjugate)
        pk_zaxpy_cpu(ctx, &(pk_zaxpy_problem){dot.n, w, dot.x, dot.incx, true, top + row_stride, row_stride});
    else
        for (int64_t i = step + 1; i < v.rows; i++)
            pk_z_store(c + i * row_stride,
                       pk_z_narrow(pk_z_multiply_add(pk_z_widen(c[i * row_stride]), value_at(&v, i, step), w)));
}

/* Column j of the identity; or, if it holds a reflector, what that makes of it. */
PK_INLINE void form_column(pk_context *ctx, bool shares, const pk_zunm2r_problem *p, int64_t j, int64_t row_stride)
{
    pk_z_t *const column = pk_z_element(&p->c, 0, j);
    pk_z_t *const below = column + (j + 1) * row_stride;
    const int64_t length = p->c.rows - j - 1;
    const pk_z_scalar_t factor = j < p->tau.rows ? pk_z_neg(tau_of(p, j)) : pk_z_zero();
    for (int64_t i = 0; i < j; i++)
        column[i * row_stride] = pk_z_narrow(pk_z_zero());
    column[j * row_stride] = pk_z_narrow(pk_z_add(pk_z_one(), factor));
    if (shares)
        pk_zaxpy_cpu(ctx, &(pk_zaxpy_problem){length, factor, below, row_stride, false, below, row_stride});
    else if (j >= p->tau.rows)
        for (int64_t i = 0; i < length; i++)
            below[i * row_stride] = pk_z_narrow(pk_z_zero());
    else
        for (int64_t i = 0; i < length; i++)
            pk_z_store(below + i * row_stride, pk_z_narrow(pk_z_mul(factor, pk_z_widen(below[i * row_stride]))));
}

PK_INLINE void apply_by_columns(pk_context *ctx, const pk_zunm2r_problem *p, bool is_contiguous)
{
    const int64_t k = p->tau.rows;
    const int64_t row_stride = is_contiguous ? 1 : p->c.row_stride;
    const bool shares = p->c.count == 1 && p->c.rows >= SHARED;
    pk_z_matrix v = p->v;
    v.row_stride = is_contiguous ? 1 : v.row_stride;
    for (int64_t j = k; p->forms_q && j < p->c.cols; j++)
        form_column(ctx, shares, p, j, row_stride);
    for (int64_t done = 0; done < k; done++) {
        const int64_t step = step_after(p, done, k);
        for (int64_t j = p->forms_q ? step + 1 : 0; j < p->c.cols; j++)
            reflect_column(ctx, shares, v, step, tau_of(p, step), pk_z_element(&p->c, 0, j), row_stride);
        if (p->forms_q)
            form_column(ctx, shares, p, step, row_stride);
    }
}

/* --- Threads share out a batch's matrices, or the groups of one matrix's columns */

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void apply_avx2(const void *given, int part, int parts)
{
    const pk_zunm2r_problem *const all = ((const job *)given)->p;
    const bool is_batch = all->c.count > 1;
    const int64_t groups = pk_divide_up(all->c.cols, PK_Z_LANES);
    const pk_span mine = is_batch ? pk_part_of(all->c.count, part, parts) : (pk_span){0, 1};
    pk_zunm2r_problem p = *all;
    for (int64_t index = mine.begin; index < mine.end; index++) {
        p.c.data = pk_z_data_of(&all->c, index);
        p.v.data = pk_z_data_of(&all->v, index);
        p.tau.data = p.tau.rows > 0 ? pk_z_data_of(&all->tau, index) : NULL;
        if (goes_side_by_side(&p))
            apply_side_by_side(&p, is_batch ? (pk_span){0, groups} : pk_part_of(groups, part, parts));
        else if (p.c.row_stride == 1 && p.v.row_stride == 1)
            apply_by_columns(((const job *)given)->ctx, &p, true);
        else
            apply_by_columns(((const job *)given)->ctx, &p, false);
    }
}

//% endcall
static pk_part_function *const apply_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = apply_avx2,
    //% endcall
};

/* Measured on two Zen 5 cores. */
bool pk_zunm2r_is_faster_cpu(const pk_zunm2r_problem *p)
{
    enum { FEW_COLS = 3, FEW_ROWS = 4, ENTRIES = 208 };
    const pk_z_matrix c = p->c;
    if (!goes_side_by_side(p))
        return c.cols <= FEW_COLS;
    const int64_t most = ENTRIES * (1 + p->forms_q) * (1 + (c.count > 1)); /* Q's corners are half of the work */
    return pk_divide_up(c.cols, PK_Z_LANES) * c.rows <= most || (c.rows <= FEW_ROWS && c.col_stride == 1);
}

pk_status pk_zunm2r_cpu(pk_context *ctx, const pk_zunm2r_problem *p)
{
    if (!p->forms_q && p->c.count == 1 && p->tau.rows == 1 && pk_z_is_zero(tau_of(p, 0))) /* as one real row has */
        return PK_SUCCESS;
    const double each = (double)p->c.rows * (double)p->c.cols * (double)(p->tau.rows + 2) * sizeof(pk_z_t) / 64;
    const bool has_parts = p->c.count > 1 || (goes_side_by_side(p) && !p->forms_q);
    const int threads = has_parts ? pk_threads_for_time(ctx, (double)p->c.count * (each + 20)) : 1;
    if (p->c.count > 1 && threads > 1)
        pk_keep_to_own_kernels(ctx, PK_Z_HAS_CBLAS);
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, apply_for[pk_min(ctx->isa, PK_ISA_AVX2)], &(job){ctx, p});
    return PK_SUCCESS;
}
