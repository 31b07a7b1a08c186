#include "io/triplets.h"

#include <stdlib.h>

/* The list grows with what is really there, so that a file's declared size costs nothing. */
static bool grow(pk_triplets *list)
{
    const int64_t capacity = pk_max(1024, 2 * list->capacity);
    struct pk_coordinates *const where = realloc(list->where, capacity * sizeof *where);
    if (!where)
        return false;
    list->where = where;
    char *const values = realloc(list->values, capacity * list->type->bytes);
    if (!values)
        return false;
    list->values = values;
    list->capacity = capacity;
    return true;
}

void *pk_triplets_append(pk_triplets *list, int64_t row, int64_t col)
{
    if (list->count == list->capacity && !grow(list))
        return NULL;
    list->where[list->count] = (struct pk_coordinates){row, col};
    return list->values + list->count++ * list->type->bytes;
}

void pk_triplets_free(pk_triplets *list)
{
    free(list->where);
    free(list->values);
}

typedef struct {
    int64_t col, source;
} key;

static int compare_keys(const void *left, const void *right)
{
    const key *const a = left;
    const key *const b = right;
    return a->col != b->col ? (a->col < b->col ? -1 : 1) : (a->source > b->source) - (a->source < b->source);
}

/* Orders the entries by row, column and place in the list. ends[i], zero on entry, becomes the end of row i. */
static void sort(const pk_triplets *list, int64_t *ends, key *keys)
{
    for (int64_t e = 0; e < list->count; e++)
        ends[list->where[e].row + 1]++;
    for (int64_t row = 0; row < list->rows; row++)
        ends[row + 1] += ends[row];
    for (int64_t e = 0; e < list->count; e++)
        keys[ends[list->where[e].row]++] = (key){list->where[e].col, e};

    for (int64_t row = 0, begin = 0; row < list->rows; begin = ends[row++]) {
        int64_t sorted = begin + 1;
        while (sorted < ends[row] && keys[sorted - 1].col <= keys[sorted].col)
            sorted++;
        if (sorted < ends[row])
            qsort(keys + begin, ends[row] - begin, sizeof *keys, compare_keys);
    }
}

static int64_t count_distinct(const pk_triplets *list, const int64_t *ends, const key *keys)
{
    int64_t count = 0;
    for (int64_t row = 0, begin = 0; row < list->rows; begin = ends[row++])
        for (int64_t e = begin; e < ends[row]; e++)
            count += e == begin || keys[e].col != keys[e - 1].col;
    return count;
}

static pk_status merge(pk_context *ctx, const pk_triplets *list, const int64_t *ends, const key *keys,
                       const pk_any_csr *out)
{
    const pk_integers offsets = pk_offsets_of(out->row_ptr, out->index);
    const pk_integers indices = pk_indices_of(out->col_ind, out->index);
    const size_t bytes = list->type->bytes;
    int64_t count = 0;
    pk_set(offsets, 0, out->base);
    for (int64_t row = 0, begin = 0; row < list->rows; begin = ends[row++]) {
        for (int64_t e = begin; e < ends[row]; e++) {
            const char *const value = list->values + keys[e].source * bytes;
            if (e > begin && keys[e].col == keys[e - 1].col) {
                PK_REQUIRE(list->type->add((char *)out->values + (count - 1) * bytes, value), PK_FILE_ERROR,
                           "the entries in row %" PRId64 ", column %" PRId64 " add up to too much for type %s", row + 1,
                           keys[e].col + 1, list->type->prefix);
            } else {
                pk_set(indices, count, keys[e].col + out->base);
                memcpy((char *)out->values + count++ * bytes, value, bytes);
            }
        }
        pk_set(offsets, row + 1, count + out->base);
    }
    return PK_SUCCESS;
}

enum { ARRAYS = 3 };

static pk_status allocate_arrays(pk_context *ctx, const pk_backend_ops *memory, const size_t *bytes, pk_any_csr *a)
{
    void **const arrays[ARRAYS] = {&a->row_ptr, &a->col_ind, &a->values};
    for (int i = 0; i < ARRAYS; i++)
        if (bytes[i] > 0)
            PK_TRY(memory->allocate(ctx, arrays[i], bytes[i]));
    return PK_SUCCESS;
}

static pk_status release_arrays(pk_context *ctx, const pk_backend_ops *memory, const pk_any_csr *a)
{
    const pk_status results[ARRAYS] = {memory->release(ctx, a->row_ptr), memory->release(ctx, a->col_ind),
                                       memory->release(ctx, a->values)};
    for (int i = 0; i < ARRAYS; i++)
        PK_TRY(results[i]);
    return PK_SUCCESS;
}

pk_status pk_any_csr_free(pk_context *ctx, const pk_any_csr *a) { return release_arrays(ctx, ctx->ops, a); }

static pk_status upload(pk_context *ctx, const pk_any_csr *host, const size_t *bytes, pk_any_csr *out)
{
    PK_TRY(allocate_arrays(ctx, ctx->ops, bytes, out));
    void *const from[ARRAYS] = {host->row_ptr, host->col_ind, host->values};
    void *const to[ARRAYS] = {out->row_ptr, out->col_ind, out->values};
    for (int i = 0; i < ARRAYS; i++)
        if (bytes[i] > 0)
            PK_TRY(ctx->ops->copy(ctx, to[i], from[i], bytes[i]));
    return ctx->ops->sync(ctx);
}

static pk_status assemble(pk_context *ctx, const pk_triplets *list, int64_t *ends, key *keys, pk_any_csr *out)
{
    sort(list, ends, keys);
    *out =
        (pk_any_csr){list->rows, list->cols, count_distinct(list, ends, keys), out->index, out->base, NULL, NULL, NULL};
    if (out->cols - 1 > INT32_MAX - out->base)
        out->index = PK_INDEX_64;
    else if (out->nnz > INT32_MAX - out->base && out->index == PK_INDEX_32)
        out->index = PK_INDEX_64_32;
    const size_t bytes[ARRAYS] = {(out->rows + 1) * pk_integer_bytes(pk_offsets_of(NULL, out->index)),
                                  out->nnz * pk_integer_bytes(pk_indices_of(NULL, out->index)),
                                  out->nnz * list->type->bytes};

    pk_any_csr host = *out;
    pk_status status = allocate_arrays(ctx, pk_backend_cpu(), bytes, &host);
    if (status == PK_SUCCESS)
        status = merge(ctx, list, ends, keys, &host);
    if (status == PK_SUCCESS) {
        if (ctx->backend == PK_BACKEND_CPU) {
            *out = host;
            return PK_SUCCESS;
        }
        status = upload(ctx, &host, bytes, out);
    }
    release_arrays(ctx, pk_backend_cpu(), &host);
    if (status != PK_SUCCESS)
        pk_any_csr_free(ctx, out);
    return status;
}

pk_status pk_triplets_to_csr(pk_context *ctx, const pk_triplets *list, pk_any_csr *out)
{
    int64_t *const ends = calloc((size_t)list->rows + 1, sizeof *ends);
    key *const keys = calloc(list->count + 1, sizeof *keys);
    const pk_status status =
        ends && keys ? assemble(ctx, list, ends, keys, out)
                     : pk_fail(ctx, PK_OUT_OF_MEMORY, "no host memory for %" PRId64 " rows with %" PRId64 " entries",
                               list->rows, list->count);
    free(ends);
    free(keys);
    return status;
}
