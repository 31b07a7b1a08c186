/* Products across the lines of a matrix that has far fewer entries than positions, on the CPU. Y is scaled, and only
 * the rows that get terms are touched again. Each position's sums are kept with its last entry. */
#include "blas/geam/zgeam.h"
#include "blas/level1/zlevel1.h"
#include "sparse/entry_chunks_cpu.h"
#include "sparse/spmv/zspmv.h"

/* ELL's padding is left out. */
#define EACH_ENTRY(a)                                                                                                  \
    for (pk_begin_chunks(&chunk, a, (pk_span){0, (a)->nnz}); pk_next_chunk(&chunk, a);)                                \
        for (int64_t i = 0; i < chunk.count; i++)                                                                      \
            if (chunk.positions[i] >= 0)

static void add_panel(pk_zsparse_product p, const int32_t *last_entries, pk_z_scalar_t *restrict sums)
{
    pk_entry_chunk chunk;
    for (int64_t i = 0; i < p.a.nnz * p.n; i++)
        sums[i] = pk_z_zero();
    EACH_ENTRY (&p.a) {
        const int64_t entry = chunk.first + i;
        const int64_t last = last_entries[chunk.positions[i]];
        const pk_z_t *const x = p.x + chunk.lines[i] * p.x_strides.row;
        pk_z_t *const y = p.y + chunk.positions[i] * p.y_strides.row;
        pk_z_scalar_t *const mine = sums + last * p.n;
        for (int64_t j = 0; j < p.n; j++)
            mine[j] = pk_z_add(mine[j], pk_z_term(pk_z_values(&p.a)[entry], p.conjugate, x[j * p.x_strides.col]));
        for (int64_t j = 0; entry == last && j < p.n; j++)
            pk_z_conclude(&p, y + j * p.y_strides.col, mine[j]);
    }
}

static pk_status scale_y(pk_context *ctx, const pk_zsparse_product *p)
{
    const bool by_rows = p->y_strides.row > 1;
    if (p->n == 1 && !by_rows)
        return pk_z_scale_vector(ctx, p->a.length, p->beta, p->y, p->y);
    const pk_z_matrix y = pk_z_view(by_rows ? PK_ROW_MAJOR : PK_COL_MAJOR, p->a.length, p->n, p->y,
                                    by_rows ? p->y_strides.row : p->y_strides.col);
    return pk_z_lascl(ctx, p->beta, y, y);
}

pk_status pk_zspmm_hypersparse_cpu(pk_context *ctx, const pk_zsparse_product *p)
{
    const int width = pk_z_scattered_width(p);
    int32_t *last_entries = NULL; /* set only where there are any */
    pk_z_scalar_t *sums = NULL;
    PK_TAKE_WORKSPACE({&last_entries, p->a.length, sizeof *last_entries}, {&sums, p->a.nnz * width, sizeof *sums});
    pk_entry_chunk chunk;
    EACH_ENTRY (&p->a)
        last_entries[chunk.positions[i]] = (int32_t)(chunk.first + i);
    PK_TRY(scale_y(ctx, p));
    for (int64_t col = 0; col < p->n; col += width) {
        pk_zsparse_product some = pk_z_some_columns(p, col, width);
        some.beta = pk_z_one();
        add_panel(some, last_entries, sums);
    }
    return PK_SUCCESS;
}
