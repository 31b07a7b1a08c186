#include "sparse/structure.h"

pk_status pk_validate(pk_context *ctx, const pk_sparse *a)
{
    int64_t disorder = -1;
    PK_TRY(pk_sparse_ops(ctx)->inspect(ctx, a, &disorder));
    return pk_report_fault(ctx, a->canonical && disorder >= 0 ? pk_fault_at(a, PK_FAULT_ORDER, disorder) : PK_NO_FAULT);
}

pk_status pk_sort_lines(pk_context *ctx, const pk_sparse *a, bool *canonical)
{
    const pk_structure_ops *const ops = pk_sparse_ops(ctx);
    int64_t disorder = -1;
    PK_TRY(ops->inspect(ctx, a, &disorder));
    if (disorder >= 0) {
        PK_TRY(ops->sort(ctx, a));
        PK_TRY(ops->inspect(ctx, a, &disorder));
    }
    *canonical = disorder < 0;
    return PK_SUCCESS;
}

pk_status pk_coo2csr_structure(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    const pk_structure_ops *const ops = pk_sparse_ops(ctx);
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

pk_sparse pk_narrowest_shape(const pk_sparse *a)
{
    const pk_sparse transpose = pk_transposed_shape(a);
    return pk_transposed_shape(&transpose);
}

pk_status pk_push_arrays(pk_context *ctx, pk_sparse *a)
{
    PK_REQUIRE(a->lines < INT64_MAX, PK_OUT_OF_MEMORY, "no memory could hold the workspace");
    PK_PUSH_WORKSPACE(PK_NO_NEED, {&a->offsets.data, a->lines + 1, pk_integer_bytes(a->offsets)},
                      {&a->indices.data, a->nnz, pk_integer_bytes(a->indices)}, {&a->values, a->nnz, a->value_bytes});
    return PK_SUCCESS;
}

pk_status pk_counts_to_offsets(pk_context *ctx, int64_t *counts, const pk_sparse *out, int64_t *nnz)
{
    pk_sparse sums = {.lines = out->lines, .offsets = {counts, true}};
    PK_TRY(pk_sparse_ops(ctx)->sum_counts(ctx, counts, out->lines, &sums.nnz));
    PK_REQUIRE(out->offsets.wide || sums.nnz <= INT32_MAX - out->base, PK_INVALID_SIZE,
               "the %" PRId64 " entries do not fit 32-bit offsets; use PK_INDEX_64_32", sums.nnz);
    if (out->offsets.data)
        PK_TRY(pk_sparse_ops(ctx)->copy_offsets(ctx, &sums, out));
    *nnz = sums.nnz;
    return PK_SUCCESS;
}
