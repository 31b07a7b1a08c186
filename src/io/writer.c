/* Writing Matrix Market. Threads each format a run of the entries, and the runs are written in order. */
#include "io/matrix_market.h"

#include "cpu/threads.h"
#include "io/output.h"
#include "runtime/c_locale.h"
#include "sparse/entry_chunks_cpu.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LINE_BYTES = 2 * (20 + 1) + PK_ELEMENT_TEXT_BYTES,
    RUN = PK_CHUNK, /* entries */
    MOST_RUNS = 32,
};

typedef struct {
    size_t bytes;
    bool is_whole; /* the type could write every value */
    char text[RUN * LINE_BYTES];
} run;

/* An array is a matrix that has values alone. */
static bool is_array(const pk_sparse *a) { return a->format == PK_ELL; }

static void format_run(const pk_text_type *type, const pk_sparse *a, int64_t first, run *out)
{
    const pk_number_settings callers = pk_enter_c_locale();
    char *at = out->text;
    const int64_t count = pk_min(RUN, a->nnz - first);
    pk_entry_chunk chunk;
    if (!is_array(a)) {
        pk_begin_chunks(&chunk, a, (pk_span){first, first + count});
        pk_next_chunk(&chunk, a);
    }
    out->is_whole = true;
    for (int64_t i = 0; i < count && out->is_whole; i++) {
        if (!is_array(a))
            at += sprintf(at, "%" PRId64 " %" PRId64 " ", chunk.lines[i] + 1, chunk.positions[i] + 1);
        const int length = type->write(at, pk_value_address(a, first + i));
        out->is_whole = length >= 0;
        at += length;
        *at++ = '\n';
    }
    out->bytes = at - out->text;
    pk_leave_c_locale(callers);
}

static pk_status write_file(pk_output *file, const pk_text_type *type, const pk_sparse *a, run *runs, int threads)
{
    pk_context *const ctx = file->ctx;
    int length =
        sprintf(runs->text, "%%%%MatrixMarket matrix %s %s general\n%" PRId64 " %" PRId64,
                is_array(a) ? "array" : "coordinate", type->is_complex ? "complex" : "real", a->lines, a->length);
    if (!is_array(a))
        length += sprintf(runs->text + length, " %" PRId64, a->nnz);
    runs->text[length++] = '\n';
    PK_TRY(pk_output_write(file, runs->text, length));
    for (int64_t first = 0; first < a->nnz; first += threads * RUN) {
        const int count = (int)pk_min(threads, pk_divide_up(a->nnz - first, RUN));
        PK_EACH_PART(ctx, count, format_run(type, a, first + part * RUN, &runs[part]));
        for (int i = 0; i < count; i++) {
            PK_REQUIRE(runs[i].is_whole, PK_UNSUPPORTED, PK_UNWRITABLE, type->prefix);
            PK_TRY(pk_output_write(file, runs[i].text, runs[i].bytes));
        }
    }
    return pk_output_commit(file);
}

static pk_status write_from_host(pk_context *ctx, const char *path, const pk_text_type *type, const pk_sparse *a)
{
    const int threads = (int)pk_min(pk_threads_for_time(ctx, 10 * (double)a->nnz), MOST_RUNS);
    run *const runs = malloc(threads * sizeof *runs);
    PK_REQUIRE(runs, PK_OUT_OF_MEMORY, "no host memory to write %.512s", path);
    pk_output file;
    pk_status status = pk_output_open(&file, ctx, path);
    status = status != PK_SUCCESS ? status : write_file(&file, type, a, runs, threads);
    pk_output_close(&file);
    free(runs);
    return status;
}

pk_status pk_write_matrix_market(pk_context *ctx, const char *path, const pk_text_type *type, const pk_sparse *a)
{
    PK_REQUIRE(pk_rows_are_plausible(a->lines, a->nnz), PK_INVALID_SIZE,
               "a->rows = %" PRId64 " is too many for %" PRId64 " entries: the file could not be read back", a->lines,
               a->nnz);
    int64_t disorder = -1;
    PK_TRY(pk_sparse_ops(ctx)->inspect(ctx, a, &disorder));
    if (ctx->backend == PK_BACKEND_CPU)
        return write_from_host(ctx, path, type, a);
    pk_sparse host;
    PK_TRY(pk_copy_matrix(ctx, a, pk_backend_cpu(), &host));
    const pk_status status = write_from_host(ctx, path, type, &host);
    pk_free_matrix(ctx, pk_backend_cpu(), &host);
    return status;
}

pk_status pk_write_matrix_market_array(pk_context *ctx, const char *path, const pk_text_type *type, int64_t rows,
                                       int64_t cols, const void *values)
{
    pk_sparse a = {.format = PK_ELL, .lines = rows, .length = cols, .nnz = rows * cols, .value_bytes = type->bytes};
    PK_REQUIRE(pk_rows_are_plausible(rows, a.nnz), PK_INVALID_SIZE,
               "m = %" PRId64 " is too many rows for no columns: the file could not be read back", rows);
    a.values = malloc(a.nnz * type->bytes + 1);
    PK_REQUIRE(a.values, PK_OUT_OF_MEMORY, "no host memory to write %.512s", path);
    pk_status status = a.nnz > 0 ? pk_fetch_result(ctx, a.values, values, a.nnz * type->bytes) : PK_SUCCESS;
    status = status != PK_SUCCESS ? status : write_from_host(ctx, path, type, &a);
    free(a.values);
    return status;
}
