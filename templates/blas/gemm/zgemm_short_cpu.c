/* Products with a short k in a built-in type. Their time goes into C, which a blocked product scales in a pass of its
 * own. Here threads share out blocks of C, and the small kernels go through each once. */
#include "blas/gemm/zgemm_cpu.h"
#include "cpu/isa.h"

//% if type.builtin
#if PK_Z_IS_BUILTIN
enum {
    ROWS_MULTIPLE = PK_CACHE_LINE / sizeof(pk_z_scalar_t),
    COLS_MULTIPLE = 24, /* of the width of a tile */
    A_BYTES = PK_Z_MOST_SHORT_SCRATCH / 4,
    MOST_ROWS = A_BYTES / sizeof(pk_z_scalar_t) / PK_Z_MOST_SHORT_K,
    B_AND_C = A_BYTES / sizeof(pk_z_scalar_t), /* the elements in their blocks */
};

typedef struct {
    const pk_context *ctx;
    const pk_zgemm_problem *p;
    int64_t row_blocks, col_blocks;
    char *scratch;
} job;

static pk_span part_in_multiples(int64_t length, int64_t multiple, int64_t part, int64_t parts)
{
    const pk_span span = pk_part_of(pk_divide_up(length, multiple), part, parts);
    return (pk_span){span.begin * multiple, pk_min(span.end * multiple, length)};
}

/* The small kernels would make this copy for each block of columns. */
static pk_z_matrix by_columns(pk_z_matrix a, pk_z_t *restrict memory)
{
    if ((a.row_stride == 1 || a.rows == 1) && !a.conjugate)
        return a;
    for (int64_t j = 0; j < a.cols; j++) {
        const pk_z_t *const column = pk_z_element(&a, 0, j);
        for (int64_t i = 0; i < a.rows; i++)
            memory[i + j * a.rows] =
                a.conjugate ? pk_z_narrow(pk_z_entry_of(column[i * a.row_stride], true)) : column[i * a.row_stride];
    }
    return pk_z_packed(memory, a.rows, a.cols, 1);
}

static void multiply_blocks(const void *given, int part, int parts)
{
    const job *const work = given;
    const pk_zgemm_problem *const p = work->p;
    char *const scratch = work->scratch + (int64_t)part * PK_Z_MOST_SHORT_SCRATCH;
    const pk_span mine = pk_part_of(work->row_blocks * work->col_blocks, part, parts);
    pk_zgemm_problem block = *p;
    for (int64_t index = mine.begin; index < mine.end; index++) {
        const pk_span rows = part_in_multiples(p->m, ROWS_MULTIPLE, index / work->col_blocks, work->row_blocks);
        const pk_span cols = part_in_multiples(p->n, COLS_MULTIPLE, index % work->col_blocks, work->col_blocks);
        block.m = rows.end - rows.begin;
        block.n = cols.end - cols.begin;
        if (index == mine.begin || cols.begin == 0)
            block.a = by_columns(pk_z_rows(p->a, rows.begin, block.m), (pk_z_t *)scratch);
        block.b = pk_z_span_of_cols(p->b, cols);
        block.c = pk_z_block(p->c, rows.begin, cols.begin, block.m, block.n);
        pk_z_multiply_small(work->ctx, &block, (pk_span){0, 1}, scratch + A_BYTES);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
static pk_status multiply(const pk_context *ctx, const pk_zgemm_problem *p, int threads, char *scratch)
{
    const int64_t cols = pk_max(B_AND_C / (pk_min(p->m, MOST_ROWS) + p->k) / COLS_MULTIPLE, 1) * COLS_MULTIPLE;
    const job work = {.ctx = ctx,
                      .p = p,
                      .row_blocks = pk_divide_up(p->m, MOST_ROWS),
                      .col_blocks = pk_divide_up(p->n, cols),
                      .scratch = scratch};
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, multiply_blocks, &work);
    return PK_SUCCESS;
}

pk_status pk_z_multiply_short(pk_context *ctx, const pk_zgemm_problem *p, void *scratch)
{
    if (scratch)
        return multiply(ctx, p, 1, scratch);
    const int threads = pk_threads_for_time(ctx, pk_z_unpacked_nanoseconds(p));
    PK_TAKE_WORKSPACE({&scratch, threads, PK_Z_MOST_SHORT_SCRATCH});
    return multiply(ctx, p, threads, scratch);
}
#endif
//% endif
