/* Threads take shares of the lines. The shares depend on the sizes alone, and so do the bits. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "dense/zlange.h"

enum {
    MOST_SHARES = 256,
    BLOCK_ROWS = 1024, /* whose sums are kept together */
    COLUMN_TOTALS = 32 /* in which a column is folded, so that it goes in vectors */
};

/* Folds `count` runs, `apart` from each other, into as many totals as a run is long. */
typedef void folding(pk_norm norm, const pk_z_t *a, int64_t length, int64_t apart, int64_t count,
                     pk_z_scalar_t *totals);

//% call each(avx2=cell_instruction_sets)
PK_TARGET_AVX2 static void fold_avx2(pk_norm norm, const pk_z_t *a, int64_t length, int64_t apart, int64_t count,
                                     pk_z_scalar_t *restrict totals)
{
    for (int64_t run = 0; run < count; run++)
        for (int64_t i = 0; i < length; i++)
            totals[i] = pk_z_with_modulus(norm, totals[i], pk_z_modulus(a + run * apart + i));
}

//% endcall
static folding *const fold_for[] = {
    //% call each(avx2=cell_instruction_sets)
    [PK_ISA_AVX2] = fold_avx2,
    //% endcall
};

/* Of the column j, or for PK_INF_NORM of that block of rows. */
static pk_z_partial measure_line(const pk_context *ctx, const pk_zlange_problem *p, int64_t j)
{
    if (p->norm == PK_FROBENIUS_NORM) {
        const pk_zreduce_problem squares = pk_z_squares_of(p->a + j * p->lda, 1, NULL);
        return pk_z_reduce_alone(ctx, &squares, (pk_span){0, p->m});
    }
    folding *const fold = fold_for[pk_min(ctx->isa, PK_ISA_AVX2)];
    const bool of_rows = p->norm == PK_INF_NORM;
    const int64_t length = of_rows ? pk_min(BLOCK_ROWS, p->m - j * BLOCK_ROWS) : pk_min(COLUMN_TOTALS, p->m);
    pk_z_scalar_t totals[BLOCK_ROWS];
    for (int64_t i = 0; i < length; i++)
        totals[i] = pk_z_zero();
    /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
    if (of_rows) {
        fold(p->norm, p->a + j * BLOCK_ROWS, length, p->lda, p->n, totals);
    } else {
        const int64_t whole = p->m - p->m % COLUMN_TOTALS;
        fold(p->norm, p->a + j * p->lda, length, length, whole / length, totals);
        fold(p->norm, p->a + j * p->lda + whole, p->m - whole, 0, 1, totals);
    }
    /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
    pk_z_partial total = {pk_z_zero(), 0};
    for (int64_t i = 0; i < length; i++)
        total = pk_z_join_norms(p->norm, of_rows, total, (pk_z_partial){totals[i], 0});
    return total;
}

pk_status pk_zlange_cpu(pk_context *ctx, const pk_zlange_problem *p)
{
    const int64_t lines = p->norm == PK_INF_NORM ? pk_divide_up(p->m, BLOCK_ROWS) : p->n;
    const int shares = (int)pk_min(lines, MOST_SHARES);
    pk_z_partial partials[MOST_SHARES];
    PK_PARALLEL_FOR(pk_threads_for_bytes(ctx, (double)p->m * (double)p->n * sizeof(pk_z_t)), schedule(static))
    for (int share = 0; share < shares; share++) {
        const pk_span mine = pk_part_of(lines, share, shares);
        partials[share] = (pk_z_partial){pk_z_zero(), 0};
        for (int64_t j = mine.begin; j < mine.end; j++)
            partials[share] = pk_z_join_norms(p->norm, true, partials[share], measure_line(ctx, p, j));
    }
    pk_z_partial total = {pk_z_zero(), 0};
    for (int share = 0; share < shares; share++)
        total = pk_z_join_norms(p->norm, true, total, partials[share]);
    pk_z_store_norm(p, total);
    return PK_SUCCESS;
}
