#include "sparse/holdings.h"

#include "runtime/words.h"
#include "sparse/structure.h"

pk_holdings pk_no_holdings(const pk_context *ctx)
{
    return (pk_holdings){.backend = ctx->backend, .device = ctx->device};
}

pk_status pk_hold(pk_context *ctx, pk_holdings *holdings, void *pointer, int64_t count, size_t size)
{
    if (!holdings)
        return pk_push_workspace(ctx, &(pk_workspace_array){pointer, count, size}, 1, PK_NO_NEED);
    PK_REQUIRE((double)count * (double)size < 0x1p56 && holdings->count < PK_MOST_HOLDINGS, PK_OUT_OF_MEMORY,
               "no memory could hold the plan");
    void *array = NULL;
    if (count * size > 0)
        PK_TRY(ctx->ops->allocate(ctx, &array, count * size));
    memcpy(pointer, &array, sizeof array);
    holdings->arrays[holdings->count++] = array;
    holdings->bytes += count * size;
    return PK_SUCCESS;
}

pk_status pk_hold_integers(pk_context *ctx, pk_holdings *holdings, pk_integers *array, int64_t count)
{
    return pk_hold(ctx, holdings, &array->data, count, pk_integer_bytes(*array));
}

pk_status pk_hold_entries(pk_context *ctx, pk_holdings *holdings, pk_sparse *a)
{
    PK_TRY(pk_hold_integers(ctx, holdings, &a->indices, a->nnz));
    return pk_hold(ctx, holdings, &a->values, a->nnz, a->value_bytes);
}

pk_status pk_hold_copy(pk_context *ctx, pk_holdings *holdings, pk_sparse *a)
{
    const pk_sparse given = *a;
    *a = pk_narrowest_shape(&given);
    a->canonical = given.canonical;
    PK_TRY(pk_hold_integers(ctx, holdings, &a->offsets, a->lines + 1));
    PK_TRY(pk_hold_entries(ctx, holdings, a));
    if (a->lines > 0)
        PK_TRY(pk_sparse_ops(ctx)->copy_offsets(ctx, &given, a));
    return pk_sparse_ops(ctx)->copy_entries(ctx, &given, a);
}

pk_status pk_drop_holding(pk_context *ctx, pk_holdings *holdings, void *array, size_t bytes)
{
    for (int i = 0; i < holdings->count; i++)
        holdings->arrays[i] = holdings->arrays[i] == array ? NULL : holdings->arrays[i];
    holdings->bytes -= bytes;
    return ctx->ops->release(ctx, array);
}

pk_status pk_free_holdings(pk_context *ctx, pk_holdings *holdings)
{
    pk_status status = PK_SUCCESS;
    while (holdings->count > 0) {
        const pk_status released = ctx->ops->release(ctx, holdings->arrays[--holdings->count]);
        status = status != PK_SUCCESS ? status : released;
    }
    return status;
}

pk_status pk_check_holdings(pk_context *ctx, const pk_holdings *holdings, const char *owner)
{
    PK_REQUIRE(holdings->backend == ctx->backend && holdings->device == ctx->device, PK_INVALID_VALUE,
               "the %s is on %s device %d, but the context on %s device %d", owner,
               pk_word(&pk_backend_words, holdings->backend), holdings->device,
               pk_word(&pk_backend_words, ctx->backend), ctx->device);
    return PK_SUCCESS;
}
