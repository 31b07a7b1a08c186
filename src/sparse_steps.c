#include "sparse_steps.h"

pk_status pk_validate(pk_context *ctx, const pk_sparse *a)
{
    int64_t disorder = -1;
    PK_TRY(ctx->ops->sparse->inspect(ctx, a, &disorder));
    PK_REQUIRE(!a->canonical || disorder < 0, PK_INVALID_STRUCTURE,
               "the flags say PK_CANONICAL, but entry %" PRId64 " (from 0) is out of order, or a duplicate", disorder);
    return PK_SUCCESS;
}

pk_status pk_sort_lines(pk_context *ctx, const pk_sparse *a, bool *canonical)
{
    const pk_structure_ops *const ops = ctx->ops->sparse;
    int64_t disorder = -1;
    PK_TRY(ops->inspect(ctx, a, &disorder));
    if (disorder >= 0) {
        PK_TRY(ops->sort(ctx, a));
        PK_TRY(ops->inspect(ctx, a, &disorder));
    }
    *canonical = disorder < 0;
    return PK_SUCCESS;
}

pk_status pk_compress_coordinates(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    const pk_structure_ops *const ops = ctx->ops->sparse;
    const pk_sparse flipped = pk_flipped(*a);
    if (!a->canonical)
        return ops->transpose(ctx, &flipped, out);
    PK_TRY(ops->find_offsets(ctx, a, out));
    return ops->copy_entries(ctx, a, out);
}

pk_sparse pk_transposed_shape(const pk_sparse *a)
{
    return (pk_sparse){.format = PK_COMPRESSED,
                       .lines = a->length,
                       .length = a->lines,
                       .nnz = a->nnz,
                       .offsets = pk_integers_for(a->nnz),
                       .indices = pk_integers_for(a->lines),
                       .value_bytes = a->value_bytes,
                       .by_columns = !a->by_columns};
}

pk_status pk_hold_arrays(pk_context *ctx, pk_sparse *a)
{
    PK_REQUIRE(a->lines < INT64_MAX, PK_OUT_OF_MEMORY, "no memory could hold the workspace");
    PK_SHARE_WORKSPACE({&a->offsets.data, a->lines + 1, pk_integer_bytes(a->offsets)},
                       {&a->indices.data, a->nnz, pk_integer_bytes(a->indices)}, {&a->values, a->nnz, a->value_bytes});
    pk_hold_workspace(ctx);
    return PK_SUCCESS;
}

pk_status pk_begin_counting(pk_context *ctx, const pk_sparse *out, int64_t **counts)
{
    PK_SHARE_WORKSPACE({counts, out->lines + 1, sizeof **counts});
    pk_hold_workspace(ctx);
    return PK_SUCCESS;
}

static pk_status write_offsets(pk_context *ctx, int64_t *counts, const pk_sparse *out, int64_t *nnz)
{
    pk_sparse sums = {.lines = out->lines, .offsets = {counts, true}};
    PK_TRY(ctx->ops->sparse->sum_counts(ctx, counts, out->lines, &sums.nnz));
    PK_REQUIRE(out->offsets.wide || sums.nnz <= INT32_MAX - out->base, PK_INVALID_SIZE,
               "the %" PRId64 " entries do not fit 32-bit offsets; use PK_INDEX_64_32", sums.nnz);
    if (out->offsets.data)
        PK_TRY(ctx->ops->sparse->copy_offsets(ctx, &sums, out));
    *nnz = sums.nnz;
    return PK_SUCCESS;
}

pk_status pk_end_counting(pk_context *ctx, pk_status counted, int64_t *counts, const pk_sparse *out, int64_t *nnz)
{
    return pk_let_workspace_go(ctx, counted != PK_SUCCESS ? counted : write_offsets(ctx, counts, out, nnz));
}
