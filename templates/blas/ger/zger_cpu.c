/* Threads share out the columns, or the rows of a matrix that has few columns. A block of x is widened once, and stays
 * in the first-level cache while it goes through the columns. */
#include "blas/ger/zger.h"
#include "cpu/isa.h"
#include "cpu/thread_pools.h"

enum { BLOCK_ROWS = 16384 / sizeof(pk_z_scalar_t) + 1, COLS_PER_THREAD = 4 };

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void update_avx2(const void *problem, int part, int parts)
{
    const pk_zrank1_problem p = *(const pk_zrank1_problem *)problem;
    const bool by_rows = p.a.cols < (int64_t)COLS_PER_THREAD * parts;
    const pk_span rows = by_rows && parts > 1 ? pk_part_of(p.a.rows, part, parts) : (pk_span){0, p.a.rows};
    const pk_span cols = !by_rows && parts > 1 ? pk_part_of(p.a.cols, part, parts) : (pk_span){0, p.a.cols};
    for (int64_t first = rows.begin; first < rows.end; first += BLOCK_ROWS) {
        const int64_t height = pk_min(BLOCK_ROWS, rows.end - first);
        const bool is_ready = !PK_Z_IS_NARROW && p.x.inc == 1 && !p.x.conjugate;
        pk_z_scalar_t widened[BLOCK_ROWS];
        for (int64_t i = 0; !is_ready && i < height; i++)
            widened[i] = pk_z_ger_element(p.x, first + i);
        const pk_z_scalar_t *restrict const x = is_ready ? (const void *)(p.x.data + first) : widened;
        for (int64_t j = cols.begin; j < cols.end; j++) {
            const pk_z_scalar_t factor = pk_z_times(p.alpha, pk_z_ger_element(p.y, j));
            pk_z_t *const column = p.a.data + first + j * p.a.col_stride;
            for (int64_t i = 0; i < height; i++)
                pk_z_store(column + i, pk_z_narrow(pk_z_multiply_add(pk_z_widen(column[i]), x[i], factor)));
        }
    }
}

//% endcall
static pk_part_function *const update_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = update_avx2,
    //% endcall
};

pk_status pk_zrank1_cpu(pk_context *ctx, const pk_zrank1_problem *p)
{
    const int threads = pk_threads_for_bytes(ctx, (double)p->a.rows * (double)p->a.cols * sizeof(pk_z_t));
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, update_for[ctx->isa], p);
    return PK_SUCCESS;
}
