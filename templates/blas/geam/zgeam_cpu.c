/* Threads share out patches of C. Where an input is transposed, a patch goes in panels of a few rows: those are few
 * enough streams for the cache to hold, whatever the leading dimension. A C with very short columns is
 * taken along its rows. */
#include "blas/geam/zgeam_element.h"
#include "cpu/isa.h"
#include "cpu/thread_pools.h"

enum {
    PATCH_ROWS = 4096,
    PATCH_COLS = 64,
    PANEL_ROWS = sizeof(pk_z_t) < 8 ? 16 : 8,
    SHORT = 8,
    SKINNY_PANEL_ROWS = 256
};

/* What happens off the diagonal. Each has its own loop, which then vectorises. */
typedef enum { COPYING, FILLING, ADDING } operation;

PK_INLINE void combine_run(const pk_zgeam_problem *p, operation what, pk_span rows, const pk_z_t *a, const pk_z_t *b,
                           pk_z_t *c)
{
    const int64_t step = p->c.row_stride;
    if (what == COPYING && p->a.row_stride == 1 && step == 1)
        memmove(c + rows.begin, a + rows.begin, (rows.end - rows.begin) * sizeof *c);
    else if (what == COPYING)
        for (int64_t i = rows.begin; i < rows.end; i++)
            c[i * step] = a[i * p->a.row_stride];
    else if (what == FILLING)
        for (int64_t i = rows.begin; i < rows.end; i++)
            pk_z_store(c + i * step, pk_z_narrow(p->alpha));
    else
        for (int64_t i = rows.begin; i < rows.end; i++)
            pk_z_store(c + i * step, pk_z_combined(p, false, a + i * p->a.row_stride, b + i * p->b.row_stride));
}

PK_INLINE void combine_panel(const pk_zgeam_problem *p, operation what, int64_t item, pk_span panel, pk_span cols)
{
    for (int64_t j = cols.begin; j < cols.end; j++) {
        const pk_z_t *const a = p->a.data + item * p->a.batch_stride + j * p->a.col_stride;
        const pk_z_t *const b = p->b.data + item * p->b.batch_stride + j * p->b.col_stride;
        pk_z_t *const c = p->c.data + item * p->c.batch_stride + j * p->c.col_stride;
        const pk_span rows = {pk_max(panel.begin, pk_z_rows_in_column(&p->c, j).begin),
                              pk_min(panel.end, pk_z_rows_in_column(&p->c, j).end)};
        if (rows.begin >= rows.end)
            continue;
        const bool has_diagonal = p->kind != PK_Z_SUM && j >= rows.begin && j < rows.end;
        const pk_z_t diagonal = has_diagonal ? pk_z_combined(p, true, a + j * p->a.row_stride, b + j * p->b.row_stride)
                                             : pk_z_narrow(p->beta);
        combine_run(p, what, rows, a, b, c);
        if (has_diagonal)
            c[j * p->c.row_stride] = diagonal;
    }
}

PK_INLINE void combine_patch(pk_zgeam_problem p, int64_t item, pk_span rows, pk_span cols, int64_t c_step)
{
    p.c.row_stride = c_step;
    const int64_t height = p.a.row_stride == 1 && p.b.row_stride == 1 && c_step == 1 ? PATCH_ROWS
                           : p.c.cols < SHORT                                        ? SKINNY_PANEL_ROWS
                                                                                     : PANEL_ROWS;
    for (int64_t first = rows.begin; first < rows.end; first += height) {
        const pk_span panel = {first, pk_min(first + height, rows.end)};
        if (p.kind == PK_Z_CONSTANTS)
            combine_panel(&p, FILLING, item, panel, cols);
        else if (pk_z_only_copies(&p))
            combine_panel(&p, COPYING, item, panel, cols);
        else
            combine_panel(&p, ADDING, item, panel, cols);
    }
}

//% call each(avx2=instruction_sets_to_avx2)
/* Threads take the patches in turn, which shares out a triangle evenly. */
PK_TARGET_AVX2 static void combine_avx2(const void *problem, int part, int parts)
{
    const pk_zgeam_problem *const p = problem;
    const int64_t row_tiles = pk_divide_up(p->c.rows, PATCH_ROWS);
    const int64_t col_tiles = pk_divide_up(p->c.cols, PATCH_COLS);
    for (int64_t patch = part; patch < p->c.count * row_tiles * col_tiles; patch += parts) {
        const int64_t row =
            patch == 0 ? 0 : patch % row_tiles * PATCH_ROWS; /* a small matrix is spared the divisions */
        const int64_t col = patch == 0 ? 0 : patch / row_tiles % col_tiles * PATCH_COLS;
        const int64_t item = patch == 0 ? 0 : patch / row_tiles / col_tiles;
        const pk_span rows = {row, pk_min(row + PATCH_ROWS, p->c.rows)};
        const pk_span cols = {col, pk_min(col + PATCH_COLS, p->c.cols)};
        if (p->c.row_stride == 1) /* the same call twice: in the first, the compiler knows more */
            combine_patch(*p, item, rows, cols, 1);
        else
            combine_patch(*p, item, rows, cols, p->c.row_stride);
    }
}

//% endcall
static pk_part_function *const combine_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = combine_avx2,
    //% endcall
};

static void combine(pk_context *ctx, const pk_zgeam_problem *p)
{
    const int threads =
        pk_threads_for_bytes(ctx, (double)p->c.count * (double)p->c.rows * (double)p->c.cols * sizeof(pk_z_t));
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, combine_for[pk_min(ctx->isa, PK_ISA_AVX2)], p);
}

/* Leaves out what a triangle does not reach, and turns short columns into rows. */
static void combine_oblong(pk_context *ctx, pk_zgeam_problem p)
{
    if (p.c.uplo == PK_LOWER)
        p.c.cols = pk_min(p.c.cols, p.c.rows);
    if (p.c.uplo == PK_UPPER)
        p.c.rows = pk_min(p.c.rows, p.c.cols);
    if (p.c.rows < SHORT && p.c.cols > p.c.rows) {
        p.a = pk_z_transposed(p.a);
        p.b = pk_z_transposed(p.b);
        p.c = pk_z_transposed(p.c);
    }
    combine(ctx, &p);
}

pk_status pk_zgeam_cpu(pk_context *ctx, const pk_zgeam_problem *p)
{
    if (p->c.cols > p->c.rows + SHORT || p->c.rows > p->c.cols + SHORT)
        combine_oblong(ctx, *p);
    else
        combine(ctx, p);
    return PK_SUCCESS;
}
