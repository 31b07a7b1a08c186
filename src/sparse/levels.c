#include "sparse/levels.h"

#include "sparse/structure.h"

/* The labels are the positions of a matrix with one entry in each row, whose transpose lists the rows of each. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
static pk_status sort_by_labels(pk_context *ctx, int32_t *labels, const pk_schedule *s)
{
    const pk_sparse by_rows = {.format = PK_ELL,
                               .lines = s->rows,
                               .length = s->levels,
                               .nnz = s->rows,
                               .indices = {labels, false},
                               .values = labels,
                               .value_bytes = sizeof *labels};
    pk_sparse by_labels = pk_transposed_shape(&by_rows);
    by_labels.offsets.data = s->starts;
    by_labels.indices.data = s->order;
    by_labels.values = s->level_of;
    return pk_sparse_ops(ctx)->transpose(ctx, &by_rows, &by_labels);
}

pk_status pk_build_schedule(pk_context *ctx, const pk_dependencies *d, int64_t entries, pk_holdings *holdings,
                            pk_schedule *out)
{
    const int64_t rows = d->a->lines;
    const bool is_optional = ctx->backend == PK_BACKEND_CPU && !d->colours;
    *out = (pk_schedule){.rows = rows};
    if (rows == 0 || (is_optional && pk_threads_for_sweep(ctx, 1, (double)entries) == 1))
        return PK_SUCCESS;
    int32_t *labels = NULL;
    pk_dependencies wanted = *d;
    PK_PUSH_WORKSPACE(PK_NO_NEED, {&labels, rows, sizeof *labels},
                      {&wanted.chained, is_optional ? rows : 0, sizeof(bool)});
    PK_TRY(pk_sparse_ops(ctx)->label_rows(ctx, &wanted, labels, &out->levels));
    if (is_optional && pk_threads_for_sweep(ctx, out->levels, (double)entries) == 1)
        return PK_SUCCESS;
    PK_TRY(pk_hold(ctx, holdings, &out->order, 2 * rows + out->levels + 1, sizeof *out->order));
    out->level_of = out->order + rows;
    out->starts = out->level_of + rows;
    PK_TRY(sort_by_labels(ctx, labels, out));
    if (wanted.chained)
        PK_TRY(pk_hold(ctx, holdings, (void *)&out->chained, rows, sizeof(bool)));
    for (int64_t position = 0; wanted.chained && position < rows; position++)
        out->chained[position] = wanted.chained[out->order[position]];
    return PK_SUCCESS;
}
