/* A thread takes a strip of rows, and some vectors. It gathers each column of the strip in the finer type and with a
 * plane for each part, so that the sums vectorise down the rows whatever the layout or the triangle. */
//% set serves_narrow_types = false
#include "cpu/isa.h"
#include "cpu/thread_pools.h"
#include "lapack/refine/zresidual.h"

enum {
    LANES = sizeof(FINE(part_t)) < PK_VECTOR_BYTES_AVX512 ? PK_VECTOR_BYTES_AVX512 / sizeof(FINE(part_t)) : 1,
    ROWS = (1024 / sizeof(FINE(scalar_t)) / LANES + (sizeof(FINE(scalar_t)) * LANES > 1024)) * LANES,
    AHEAD = 8,    /* columns, for prefetching */
    TOGETHER = 4, /* columns, for which a sum stays in registers */
    VECTORS = 16, /* of X, in one pass over A */
    SCALAR_PARTS = sizeof(FINE(scalar_t)) / sizeof(FINE(part_t)),
    SUM_PARTS = sizeof(FINE(acc_t)) / sizeof(FINE(part_t)),
};

typedef union {
    FINE(scalar_t) scalar;
    FINE(acc_t) sum;
    FINE(part_t) part[SCALAR_PARTS > SUM_PARTS ? SCALAR_PARTS : SUM_PARTS];
} parted;

typedef FINE(part_t) plane[ROWS];

typedef struct __attribute__((aligned(PK_CACHE_LINE))) {
    plane columns[TOGETHER][SCALAR_PARTS];
    plane sums[VECTORS][SUM_PARTS];
} strip;

PK_INLINE parted get(plane *planes, int parts, int64_t i)
{
    parted value;
    PK_UNROLL
    for (int part = 0; part < parts; part++)
        value.part[part] = planes[part][i]; // NOLINT(clang-analyzer-core.uninitialized.Assign): i is below the height
    return value;
}

PK_INLINE void put(plane *planes, int parts, int64_t i, parted value)
{
    PK_UNROLL
    for (int part = 0; part < parts; part++)
        planes[part][i] = value.part[part];
}

PK_INLINE void gather_run(const pk_z_t *first, int64_t stride, bool conjugates, pk_span run, plane *restrict column)
{
    for (int64_t i = run.begin; i < run.end; i++) {
        const pk_z_t value = first[i * stride];
        put(column, SCALAR_PARTS, i, (parted){.scalar = to_fine(conjugates ? pk_z_conj(value) : value)});
    }
}

/* What a triangle lacks of column j is in row j. */
PK_INLINE void gather(const pk_z_matrix *a, pk_span rows, int64_t j, plane *restrict column)
{
    const int64_t count = rows.end - rows.begin;
    const int64_t diagonal = pk_clamp(j - rows.begin, 0, count);
    const pk_span above = {0, a->uplo == PK_FULL ? count : diagonal};
    const pk_span below = {above.end, count};
    const pk_z_t *const first = pk_z_element(a, rows.begin, j);
    if (a->row_stride == 1) /* the same call twice: in the first, the compiler knows more */
        gather_run(first, 1, false, a->uplo == PK_LOWER ? below : above, column);
    else
        gather_run(first, a->row_stride, false, a->uplo == PK_LOWER ? below : above, column);
    if (a->uplo != PK_FULL)
        gather_run(pk_z_element(a, j, rows.begin), a->col_stride, true, a->uplo == PK_LOWER ? above : below, column);
    if (a->uplo != PK_FULL && j >= rows.begin && j < rows.end)
        put(column, SCALAR_PARTS, diagonal, (parted){.scalar = to_fine(whole_element(a, j, j))});
    for (size_t at = 0; a->row_stride == 1 && j + AHEAD < a->cols && at < count * sizeof *first; at += PK_CACHE_LINE)
        __builtin_prefetch((const char *)(first + AHEAD * a->col_stride) + at);
}

#define EACH_SUM(planes, value)                                                                                        \
    PK_VECTORIZE                                                                                                       \
    for (int i = 0; i < height; i++)                                                                                   \
    put(planes, SUM_PARTS, i, (parted){.sum = (value)})

PK_INLINE FINE(acc_t)
    with_terms(FINE(acc_t) sum, plane (*columns)[SCALAR_PARTS], int i, const FINE(scalar_t) * x, int count)
{
    PK_UNROLL
    for (int j = 0; j < count; j++)
        sum = FINE_UNGUARDED(sum, get(columns[j], SCALAR_PARTS, i).scalar, x[j]);
    return sum;
}

PK_INLINE void add_columns(const pk_zresidual_problem *p, pk_span rows, int height, pk_span vectors, int64_t first,
                           int count, strip *s)
{
    for (int j = 0; j < count; j++)
        gather(&p->a, rows, first + j, s->columns[j]);
    for (int64_t v = 0; v < vectors.end - vectors.begin; v++) {
        FINE(scalar_t) x[TOGETHER];
        memcpy(x, unknowns_of(p, vectors.begin + v) + first, count * sizeof *x);
        EACH_SUM(s->sums[v], with_terms(get(s->sums[v], SUM_PARTS, i).sum, s->columns, i, x, count));
        if ((first + count) % TERMS_BETWEEN_TIDYING == 0)
            EACH_SUM(s->sums[v], FINE(tidy)(get(s->sums[v], SUM_PARTS, i).sum));
    }
}

PK_INLINE void find_residuals(const pk_zresidual_problem *p, pk_span rows, pk_span vectors)
{
    const int height = (int)pk_round_up(rows.end - rows.begin, LANES);
    strip s;
    for (int j = 0; j < TOGETHER; j++)
        for (int64_t i = rows.end - rows.begin; i < height; i++)
            put(s.columns[j], SCALAR_PARTS, i, (parted){.scalar = to_fine(pk_z_zero())});
    for (int64_t v = 0; v < vectors.end - vectors.begin; v++)
        EACH_SUM(s.sums[v], FINE(acc_zero)());
    int64_t j = 0;
    for (; j + TOGETHER <= p->a.cols; j += TOGETHER)
        add_columns(p, rows, height, vectors, j, TOGETHER, &s);
    for (; j < p->a.cols; j++)
        add_columns(p, rows, height, vectors, j, 1, &s);
    for (int64_t v = 0; v < vectors.end - vectors.begin; v++) {
        const pk_z_t *const b = pk_z_element(&p->b, rows.begin, vectors.begin + v);
        pk_z_t *const r = pk_z_element(&p->r, rows.begin, vectors.begin + v);
        PK_INDEPENDENT
        for (int64_t i = 0; i < rows.end - rows.begin; i++)
            r[i] = residual_of(b[i], FINE(finish)(get(s.sums[v], SUM_PARTS, i).sum));
    }
}

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void residual_avx2(const void *problem, int part, int parts)
{
    const pk_zresidual_problem p = *(const pk_zresidual_problem *)problem;
    const int64_t groups = pk_divide_up(p.r.cols, VECTORS);
    const pk_span mine = pk_part_of(pk_divide_up(p.a.rows, ROWS) * groups, part, parts);
    for (int64_t tile = mine.begin; tile < mine.end; tile++) {
        const pk_span rows = {tile / groups * ROWS, pk_min((tile / groups + 1) * ROWS, p.a.rows)};
        find_residuals(&p, rows, (pk_span){tile % groups * VECTORS, pk_min((tile % groups + 1) * VECTORS, p.r.cols)});
    }
}

//% endcall
static pk_part_function *const residual_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = residual_avx2,
    //% endcall
};

pk_status pk_zresidual_cpu(pk_context *ctx, const pk_zresidual_problem *p)
{
    const int threads = pk_threads_for_time(ctx, (double)p->a.rows * (double)p->a.cols * (double)p->r.cols / 2);
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, residual_for[ctx->isa], p);
    return PK_SUCCESS;
}
