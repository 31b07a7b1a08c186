#include "sparse/levels.h"

#include "io/host_matrix.h"
#include <stdlib.h> //TUNE

/* A GPU takes microseconds for each level, and the host a nanosecond or two for each entry. */
enum { MOST_ENTRIES_ON_HOST = 1 << 20 };

static pk_status download_pattern(pk_context *ctx, const pk_sparse *a, pk_sparse *host)
{
    pk_sparse pattern = *a;
    pattern.value_bytes = 0;
    return pk_copy_matrix(ctx, &pattern, pk_backend_cpu(), host);
}

static pk_status label_copies(pk_context *ctx, pk_dependencies d, pk_sparse *copies, int32_t *on_host, int32_t *labels,
                              int64_t *count)
{
    const pk_sparse **const graphs[] = {&d.before, &d.after};
    for (int i = 0; i < 2; i++) {
        if (*graphs[i]) {
            PK_TRY(download_pattern(ctx, *graphs[i], &copies[i]));
            *graphs[i] = &copies[i];
        }
    }
    PK_TRY(pk_label_rows_cpu(ctx, &d, on_host, count));
    PK_TRY(ctx->ops->copy(ctx, labels, on_host, d.rows * sizeof *labels));
    return ctx->ops->sync(ctx);
}

static pk_status label_rows(pk_context *ctx, const pk_dependencies *d, int32_t *labels, int64_t *count)
{
    const int64_t entries = d->rows + (d->before ? d->before : d->after)->nnz;
    if (ctx->backend == PK_BACKEND_CPU || entries > MOST_ENTRIES_ON_HOST || getenv("PK_X_LEVELS") // TUNE
    )
        return pk_sparse_ops(ctx)->label_rows(ctx, d, labels, count);
    const pk_backend_ops *const host = pk_backend_cpu();
    pk_sparse copies[2] = {0};
    void *on_host = NULL;
    PK_TRY(host->allocate(ctx, &on_host, d->rows * sizeof *labels));
    const pk_status status = label_copies(ctx, *d, copies, on_host, labels, count);
    pk_free_matrix(ctx, host, &copies[0]);
    pk_free_matrix(ctx, host, &copies[1]);
    host->release(ctx, on_host);
    return status;
}

/* The labels are the positions of a matrix with one entry in each row, whose transpose lists the rows of each. */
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
    const bool is_optional = ctx->backend == PK_BACKEND_CPU && !d->colours;
    *out = (pk_schedule){.rows = d->rows};
    if (d->rows == 0 || (is_optional && pk_threads_for_sweep(ctx, 1, (double)entries) == 1))
        return PK_SUCCESS;
    int32_t *labels = NULL;
    pk_dependencies wanted = *d;
    PK_PUSH_WORKSPACE(PK_NO_NEED, {&labels, d->rows, sizeof *labels},
                      {&wanted.chained, is_optional ? d->rows : 0, sizeof(bool)});
    PK_TRY(label_rows(ctx, &wanted, labels, &out->levels));
    if (is_optional && pk_threads_for_sweep(ctx, out->levels, (double)entries) == 1)
        return PK_SUCCESS;
    PK_TRY(pk_hold(ctx, holdings, &out->order, 2 * d->rows + out->levels + 1, sizeof *out->order));
    out->level_of = out->order + d->rows;
    out->starts = out->level_of + d->rows;
    PK_TRY(sort_by_labels(ctx, labels, out));
    if (wanted.chained)
        PK_TRY(pk_hold(ctx, holdings, (void *)&out->chained, d->rows, sizeof(bool)));
    for (int64_t position = 0; wanted.chained && position < d->rows; position++)
        out->chained[position] = wanted.chained[out->order[position]];
    return PK_SUCCESS;
}
