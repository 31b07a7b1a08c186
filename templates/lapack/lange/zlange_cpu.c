/* Threads take shares of the lines. The shares depend on the sizes alone, and so do the bits. */
#include "cpu/isa.h"
#include "cpu/thread_pools.h"
#include "lapack/lange/zlange.h"

enum {
    LEAST_SHARE = 1024,
    MOST_SHARES = 256,
    BLOCK_ROWS = 1024,  /* whose sums are kept together */
    COLUMN_TOTALS = 32, /* in which a long column is reduced, so that it goes in vectors */
    SHORT_COLUMN = 256, /* below which setting those up and joining them would take longer than the column */
    FEW_ROWS = 32,      /* below which squares and maxima are taken faster along the rows */
    FEW_TOTALS = sizeof(pk_z_scalar_t) <= 4 ? 8 : 4,
    MOST_TERMS = 256, /* of one sum, which would otherwise grow until its terms are lost in the rounding */
};

/* `count` runs, `apart` from each other, which are reduced into as many totals as a run is long. */
typedef struct {
    pk_norm norm;
    const pk_z_t *first;
    int64_t length, apart, count;
} runs;

PK_INLINE void reduce_runs(runs x, pk_z_scalar_t *restrict totals)
{
    for (int64_t run = 0; run < x.count; run++)
        for (int64_t i = 0; i < x.length; i++)
            totals[i] = pk_z_with_modulus(x.norm, totals[i], pk_z_modulus(x.first + run * x.apart + i));
}

PK_INLINE pk_z_scalar_t reduce_short_columns(pk_norm norm, const pk_zlange_problem *p, pk_span columns)
{
    pk_z_scalar_t greatest = pk_z_zero();
    for (int64_t j = columns.begin; j < columns.end; j++) {
        const pk_z_t *const column = p->a.data + j * p->a.col_stride;
        pk_z_scalar_t totals[FEW_TOTALS];
        for (int i = 0; i < FEW_TOTALS; i++)
            totals[i] = pk_z_zero();
        for (int64_t first = 0; first + FEW_TOTALS <= p->a.rows; first += FEW_TOTALS) {
            PK_VECTORIZE
            for (int i = 0; i < FEW_TOTALS; i++)
                totals[i] = pk_z_with_modulus(norm, totals[i], pk_z_modulus(column + first + i));
        }
        pk_z_scalar_t total = pk_z_zero();
        for (int64_t i = p->a.rows - p->a.rows % FEW_TOTALS; i < p->a.rows; i++)
            total = pk_z_with_modulus(norm, total, pk_z_modulus(column + i));
        PK_UNROLL
        for (int i = 0; i < FEW_TOTALS; i++)
            total = pk_z_with_modulus(norm, total, totals[i]);
        greatest = pk_z_greater(greatest, total);
    }
    return greatest;
}

typedef struct {
    void (*reduce)(const runs *x, pk_z_scalar_t *totals);
    void (*short_columns)(const pk_zlange_problem *p, pk_span columns, pk_z_scalar_t *greatest);
} norm_kernels;

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void reduce_avx2(const runs *x, pk_z_scalar_t *totals) { reduce_runs(*x, totals); }

PK_TARGET_AVX2 static void short_columns_avx2(const pk_zlange_problem *p, pk_span columns, pk_z_scalar_t *greatest)
{
    *greatest = reduce_short_columns(PK_ONE_NORM, p, columns);
}

//% endcall
static const norm_kernels *kernels_for(const pk_context *ctx)
{
    static const norm_kernels all[] = {
        //% call each(avx2=instruction_sets_to_avx2)
        [PK_ISA_AVX2] = {reduce_avx2, short_columns_avx2},
        //% endcall
    };
    return &all[pk_min(ctx->isa, PK_ISA_AVX2)];
}

/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
static void clear(pk_z_scalar_t *totals, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        totals[i] = pk_z_zero();
}

/* Many runs are reduced in groups, and so are many groups. */
static void reduce(const pk_context *ctx, runs x, pk_z_scalar_t *totals)
{
    clear(totals, x.length);
    if (x.count <= MOST_TERMS || x.norm == PK_MAX_NORM) {
        kernels_for(ctx)->reduce(&x, totals);
        return;
    }
    const int64_t each = pk_max(MOST_TERMS, pk_divide_up(x.count, MOST_TERMS));
    pk_z_scalar_t partials[pk_max(1, x.length)];
    for (int64_t run = 0; run < x.count; run += each) {
        reduce(ctx, (runs){x.norm, x.first + run * x.apart, x.length, x.apart, pk_min(each, x.count - run)}, partials);
        for (int64_t i = 0; i < x.length; i++)
            totals[i] = pk_z_add(totals[i], partials[i]);
    }
}

/* The greatest modulus is found along the rows, as that needs no join at the end of each column. */
static bool goes_by_rows(const pk_zlange_problem *p)
{
    return p->norm == PK_INF_NORM || (p->norm == PK_MAX_NORM && p->a.rows < SHORT_COLUMN && p->a.cols < SHORT_COLUMN);
}

/* Of the column j, or of that block of rows. */
static pk_z_partial measure_line(const pk_context *ctx, const pk_zlange_problem *p, bool of_rows, int64_t j)
{
    if (p->norm == PK_FROBENIUS_NORM) {
        const pk_zreduce_problem squares = pk_z_squares_of(p->a.data + j * p->a.col_stride, 1, NULL);
        return pk_z_reduce_alone(ctx, &squares, (pk_span){0, p->a.rows});
    }
    const int64_t length = of_rows ? pk_min(BLOCK_ROWS, p->a.rows - j * BLOCK_ROWS) : pk_min(COLUMN_TOTALS, p->a.rows);
    pk_z_scalar_t totals[BLOCK_ROWS];
    if (of_rows) {
        reduce(ctx, (runs){p->norm, p->a.data + j * BLOCK_ROWS, length, p->a.col_stride, p->a.cols}, totals);
    } else {
        const int64_t whole = p->a.rows - p->a.rows % COLUMN_TOTALS;
        reduce(ctx, (runs){p->norm, p->a.data + j * p->a.col_stride, length, length, whole / length}, totals);
        kernels_for(ctx)->reduce(&(runs){p->norm, p->a.data + j * p->a.col_stride + whole, p->a.rows - whole, 0, 1},
                                 totals);
    }
    pk_z_partial total = {pk_z_zero(), 0};
    for (int64_t i = 0; i < length; i++)
        total = pk_z_join_norms(p->norm, of_rows, total, (pk_z_partial){totals[i], 0});
    return total;
}

static pk_z_partial measure_lines(const pk_context *ctx, const pk_zlange_problem *p, pk_span lines)
{
    pk_z_partial total = {pk_z_zero(), 0};
    if (p->norm == PK_ONE_NORM && p->a.rows < SHORT_COLUMN) {
        kernels_for(ctx)->short_columns(p, lines, &total.sum);
        return total;
    }
    if (p->norm == PK_FROBENIUS_NORM && p->a.rows < pk_min(FEW_ROWS, lines.end - lines.begin)) {
        for (int64_t i = 0; i < p->a.rows; i++) {
            const pk_zreduce_problem squares = pk_z_squares_of(p->a.data + i, p->a.col_stride, NULL);
            total = pk_z_join_partials(total, pk_z_reduce_alone(ctx, &squares, lines));
        }
        return total;
    }
    if (p->norm == PK_MAX_NORM && p->a.rows < FEW_ROWS && !goes_by_rows(p)) {
        const pk_zlange_problem some = {.norm = p->norm, .a = pk_z_cols(p->a, lines.begin, lines.end - lines.begin)};
        return measure_line(ctx, &some, true, 0);
    }
    const int64_t each = pk_divide_up(lines.end - lines.begin, MOST_TERMS);
    for (int64_t j = lines.begin; j < lines.end; j += each)
        total = pk_z_join_norms(p->norm, true, total,
                                each == 1 ? measure_line(ctx, p, goes_by_rows(p), j)
                                          : measure_lines(ctx, p, (pk_span){j, pk_min(j + each, lines.end)}));
    return total;
}
/* NOLINTEND(clang-analyzer-core.CallAndMessage) */

typedef struct {
    const pk_context *ctx;
    const pk_zlange_problem *p;
    int64_t lines;
    int shares;
    pk_z_partial *partials;
} sharing;

static void measure_shares(const void *job, int part, int parts)
{
    const sharing *const s = job;
    const pk_span mine = pk_part_of(s->shares, part, parts);
    for (int64_t share = mine.begin; share < mine.end; share++)
        s->partials[share] = measure_lines(s->ctx, s->p, pk_part_of(s->lines, share, s->shares));
}

pk_status pk_zlange_cpu(pk_context *ctx, const pk_zlange_problem *p)
{
    const int64_t lines = goes_by_rows(p) ? pk_divide_up(p->a.rows, BLOCK_ROWS) : p->a.cols;
    const int shares = (int)pk_clamp(p->a.rows * p->a.cols / LEAST_SHARE, 1, pk_min(lines, MOST_SHARES));
    const int threads =
        shares > 1 ? pk_threads_for_bytes(ctx, (double)p->a.rows * (double)p->a.cols * sizeof(pk_z_t)) : 1;
    pk_z_partial partials[MOST_SHARES];
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, measure_shares, &(sharing){ctx, p, lines, shares, partials});
    pk_z_partial total = {pk_z_zero(), 0};
    for (int share = 0; share < shares; share++)
        total = pk_z_join_norms(p->norm, true, total, partials[share]);
    pk_z_store_norm(p, total);
    return PK_SUCCESS;
}
