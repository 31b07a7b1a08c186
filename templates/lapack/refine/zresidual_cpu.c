/* A thread takes a strip of rows, and some vectors. It gathers each column of the strip in the finer type and with a
 * plane for each part, so that the sums vectorise down the rows whatever the layout or the triangle. */
//% set serves_narrow_types = false
#include "cpu/isa.h"
#include "cpu/thread_pools.h"
#include "lapack/refine/zresidual.h"

enum {
    ROWS = 1024 / sizeof(FINE(scalar_t)) + (sizeof(FINE(scalar_t)) > 1024),
    FEW_ROWS = (ROWS + 7) / 8, /* in the strips of a short matrix */
    AHEAD = 8,                 /* columns, for prefetching */
    VECTORS = 8,               /* of X, in one pass over A */
    SCALAR_PARTS = sizeof(FINE(scalar_t)) / sizeof(FINE(part_t)),
    SUM_PARTS = sizeof(FINE(acc_t)) / sizeof(FINE(part_t)),
};

typedef union {
    FINE(scalar_t) scalar;
    FINE(acc_t) sum;
    FINE(part_t) part[SCALAR_PARTS > SUM_PARTS ? SCALAR_PARTS : SUM_PARTS];
} parted;

typedef FINE(part_t) plane[ROWS];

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

PK_INLINE void gather(const pk_z_matrix *a, pk_span rows, int height, int64_t j, plane *restrict column)
{
    const pk_z_t *const first = pk_z_element(a, rows.begin, j);
    const bool is_plain = a->row_stride == 1 && rows.end - rows.begin == ROWS &&
                          (a->uplo == PK_FULL || (a->uplo == PK_LOWER ? j < rows.begin : j >= rows.end));
    for (int i = 0; is_plain && i < ROWS; i++)
        put(column, SCALAR_PARTS, i, (parted){.scalar = to_fine(first[i])});
    for (int i = 0; !is_plain && i < height; i++)
        put(column, SCALAR_PARTS, i,
            (parted){.scalar = to_fine(whole_element(a, pk_min(rows.begin + i, rows.end - 1), j))});
    for (int at = 0; is_plain && j + AHEAD < a->cols && at < (int)(ROWS * sizeof *first); at += PK_CACHE_LINE)
        __builtin_prefetch((const char *)(first + AHEAD * a->col_stride) + at);
}

#define EACH_SUM(planes, value)                                                                                        \
    PK_VECTORIZE                                                                                                       \
    for (int i = 0; i < height; i++)                                                                                   \
    put(planes, SUM_PARTS, i, (parted){.sum = (value)})

PK_INLINE void find_residuals(const pk_zresidual_problem *p, pk_span rows, int height, pk_span vectors)
{
    plane sums[VECTORS][SUM_PARTS];
    plane column[SCALAR_PARTS];
    for (int64_t v = 0; v < vectors.end - vectors.begin; v++)
        EACH_SUM(sums[v], FINE(acc_zero)());
    for (int64_t j = 0; j < p->a.cols; j++) {
        gather(&p->a, rows, height, j, column);
        for (int64_t v = 0; v < vectors.end - vectors.begin; v++) {
            const FINE(scalar_t) x = unknowns_of(p, vectors.begin + v)[j];
            EACH_SUM(sums[v], FINE(accumulate)(get(sums[v], SUM_PARTS, i).sum, get(column, SCALAR_PARTS, i).scalar, x));
            if (j % TERMS_BETWEEN_TIDYING == 0)
                EACH_SUM(sums[v], FINE(tidy)(get(sums[v], SUM_PARTS, i).sum));
        }
    }
    for (int64_t v = vectors.begin; v < vectors.end; v++)
        for (int64_t i = rows.begin; i < rows.end; i++)
            *pk_z_element(&p->r, i, v) = residual_of(
                *pk_z_element(&p->b, i, v), FINE(finish)(get(sums[v - vectors.begin], SUM_PARTS, i - rows.begin).sum));
}

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void residual_avx2(const void *problem, int part, int parts)
{
    const pk_zresidual_problem p = *(const pk_zresidual_problem *)problem;
    const bool is_short = p.a.rows <= ROWS / 2;
    const int height = is_short ? FEW_ROWS : ROWS;
    const int64_t groups = pk_divide_up(p.r.cols, VECTORS);
    const pk_span mine = pk_part_of(pk_divide_up(p.a.rows, height) * groups, part, parts);
    for (int64_t tile = mine.begin; tile < mine.end; tile++) {
        const pk_span rows = {tile / groups * height, pk_min((tile / groups + 1) * height, p.a.rows)};
        const pk_span vectors = {tile % groups * VECTORS, pk_min((tile % groups + 1) * VECTORS, p.r.cols)};
        if (is_short)
            find_residuals(&p, rows, FEW_ROWS, vectors);
        else
            find_residuals(&p, rows, ROWS, vectors);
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
