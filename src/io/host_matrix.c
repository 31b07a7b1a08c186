#include "io/host_matrix.h"

#include "sparse/entry_chunks_cpu.h"

enum { ARRAYS = 4 };

typedef struct {
    void **pointer;
    size_t bytes;
} array;

static void list_arrays(pk_sparse *a, array *arrays)
{
    const bool compressed = a->format == PK_COMPRESSED;
    arrays[0] = (array){&a->offsets.data, compressed ? (a->lines + 1) * pk_integer_bytes(a->offsets) : 0};
    arrays[1] = (array){&a->line_indices.data, compressed ? 0 : a->nnz * pk_integer_bytes(a->line_indices)};
    arrays[2] = (array){&a->indices.data, a->nnz * pk_integer_bytes(a->indices)};
    arrays[3] = (array){&a->values, a->nnz * a->value_bytes};
}

pk_status pk_free_matrix(pk_context *ctx, const pk_backend_ops *memory, pk_sparse *a)
{
    array arrays[ARRAYS];
    list_arrays(a, arrays);
    pk_status status = PK_SUCCESS;
    for (int i = 0; i < ARRAYS; i++) {
        const pk_status released = memory->release(ctx, *arrays[i].pointer);
        status = status != PK_SUCCESS ? status : released;
        *arrays[i].pointer = NULL;
    }
    return status;
}

static pk_status allocate_matrix(pk_context *ctx, const pk_backend_ops *memory, pk_sparse *a)
{
    array arrays[ARRAYS];
    list_arrays(a, arrays);
    pk_status status = PK_SUCCESS;
    for (int i = 0; i < ARRAYS; i++) {
        *arrays[i].pointer = NULL;
        if (status == PK_SUCCESS && arrays[i].bytes > 0)
            status = memory->allocate(ctx, arrays[i].pointer, arrays[i].bytes);
    }
    if (status != PK_SUCCESS)
        pk_free_matrix(ctx, memory, a);
    return status;
}

pk_status pk_copy_matrix(pk_context *ctx, const pk_sparse *a, const pk_backend_ops *memory, pk_sparse *out)
{
    pk_sparse source = *out = *a;
    array from[ARRAYS];
    array to[ARRAYS];
    list_arrays(&source, from);
    list_arrays(out, to);
    PK_TRY(allocate_matrix(ctx, memory, out));
    pk_status status = PK_SUCCESS;
    for (int i = 0; i < ARRAYS && status == PK_SUCCESS; i++)
        if (*from[i].pointer && *to[i].pointer)
            status = ctx->ops->copy(ctx, *to[i].pointer, *from[i].pointer, to[i].bytes);
    status = status != PK_SUCCESS ? status : ctx->ops->sync(ctx);
    if (status != PK_SUCCESS)
        pk_free_matrix(ctx, memory, out);
    return status;
}

pk_triplets pk_empty_triplets(int64_t rows, int64_t cols, size_t value_bytes, int64_t expected)
{
    const pk_sparse entries = {.format = PK_COORDINATES,
                               .lines = rows,
                               .length = cols,
                               .line_indices = pk_integers_for(rows),
                               .indices = pk_integers_for(cols),
                               .value_bytes = value_bytes};
    return (pk_triplets){entries, 0, expected};
}

void pk_copy_triplets(const pk_triplets *from, const pk_triplets *to, int64_t first)
{
    const pk_sparse *const a = &from->entries;
    if (a->nnz == 0)
        return;
    memcpy(pk_integer_address(to->entries.line_indices, first), a->line_indices.data,
           a->nnz * pk_integer_bytes(a->line_indices));
    memcpy(pk_integer_address(to->entries.indices, first), a->indices.data, a->nnz * pk_integer_bytes(a->indices));
    memcpy(pk_value_address(&to->entries, first), a->values, a->nnz * a->value_bytes);
}

/* The sizes lead up to the expected one in steps of this factor, so that little is copied on the way. */
pk_status pk_reserve_triplets(pk_context *ctx, pk_triplets *list, int64_t count)
{
    enum { GROWTH = 8, LEAST = 256 };
    if (count <= list->capacity)
        return PK_SUCCESS;
    pk_triplets larger = *list;
    larger.capacity = pk_max(list->expected, count);
    while (larger.capacity / GROWTH >= pk_max(count, LEAST))
        larger.capacity /= GROWTH;
    larger.entries.nnz = larger.capacity;
    PK_TRY(allocate_matrix(ctx, pk_backend_cpu(), &larger.entries));
    larger.entries.nnz = list->entries.nnz;
    pk_copy_triplets(list, &larger, 0);
    pk_free_matrix(ctx, pk_backend_cpu(), &list->entries);
    *list = larger;
    return PK_SUCCESS;
}

static pk_status make_canonical(pk_context *ctx, const char *path, const pk_text_type *type, pk_triplets *list,
                                pk_sparse *a)
{
    bool canonical = false;
    PK_TRY(pk_coo2csr_structure(ctx, &list->entries, a));
    pk_free_matrix(ctx, ctx->ops, &list->entries);
    PK_TRY(pk_sort_lines(ctx, a, &canonical));
    const int64_t overflowed = canonical ? -1 : pk_merge_lines(a, type->add);
    PK_REQUIRE(overflowed < 0, PK_FILE_ERROR,
               "%.512s: the entries in row %" PRId64 ", column %" PRId64 " add up to too much for type %s", path,
               pk_line_of(a, overflowed) + 1, pk_position(a, overflowed) + 1, type->prefix);
    return PK_SUCCESS;
}

pk_status pk_assemble_triplets(pk_context *ctx, const char *path, const pk_text_type *type, pk_triplets *list,
                               pk_sparse *out)
{
    pk_sparse a = {.lines = list->entries.lines,
                   .length = list->entries.length,
                   .nnz = list->entries.nnz,
                   .value_bytes = type->bytes,
                   .base = out->base,
                   .canonical = true};
    a.indices.wide = out->indices.wide || a.length - 1 > INT32_MAX - a.base;
    a.offsets.wide = out->offsets.wide || a.indices.wide || a.nnz > INT32_MAX - a.base;
    PK_TRY(allocate_matrix(ctx, pk_backend_cpu(), &a));

    /* The work is the host's whatever the back end, and its workspace goes with it. */
    pk_context host = {
        .backend = PK_BACKEND_CPU, .ops = pk_backend_cpu(), .threads = ctx->threads, .routine = ctx->routine};
    pk_status status = make_canonical(&host, path, type, list, &a);
    host.ops->release(&host, host.workspace.base);
    if (status != PK_SUCCESS) {
        memcpy(ctx->message, host.message, sizeof ctx->message);
    } else if (ctx->backend == PK_BACKEND_CPU) {
        *out = a;
        return PK_SUCCESS;
    } else {
        status = pk_copy_matrix(ctx, &a, ctx->ops, out);
    }
    pk_free_matrix(ctx, pk_backend_cpu(), &a);
    return status;
}
