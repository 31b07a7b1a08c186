/* Reading Matrix Market. Threads share out each window of a coordinate file. If anything in it is amiss, one thread
 * reads it again, and so finds the first error and its line. */
#include "io/matrix_market.h"

#include "cpu/threads.h"
#include "io/text.h"
#include "runtime/c_locale.h"
#include "runtime/trace.h"
#include "sparse/entry_chunks_cpu.h"

#include <stdlib.h>
#include <strings.h>

enum { COORDINATE, ARRAY };
enum { REAL, DOUBLE, INTEGER, UNSIGNED, COMPLEX, PATTERN };
enum { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN };

enum { MOST_HELPERS = 32, LEAST_SHARE_BYTES = 32 << 10 };

static const double HERMITIAN_SLACK = 1e-6;

typedef struct {
    pk_text text;
    const pk_text_type *type;
    const pk_sparse *dense; /* the shape that a dense matrix must have, whose zeros are kept; or NULL */
    int format, field, symmetry;
    int64_t declared, seen; /* how many entries the file should hold, and has so far */
    int side;               /* of the diagonal that a symmetric file uses: 1 below, -1 above, 0 not known yet */
    int64_t row, col;       /* of an array's next entry */
    pk_triplets list;
} reader;

typedef struct {
    reader r;
    pk_status status;
    int64_t first_entry; /* in the whole list */
    pk_context ctx;      /* for a message that nobody reads; it also keeps the helpers' cache lines apart */
} helper;

static pk_status read_keyword(reader *r, const char *what, const char *const *words, const char *allowed, int *choice)
{
    char word[41];
    pk_text_word(&r->text, word, sizeof word);
    for (*choice = 0; words[*choice]; ++*choice)
        if (strcasecmp(word, words[*choice]) == 0)
            return PK_SUCCESS;
    return pk_text_fail(&r->text, "the banner's %s is '%s', must be %s", what, word, allowed);
}

/* Leaves the window empty if the file has no such line. */
static pk_status find_line(reader *r, pk_text_source *source, char comment)
{
    while (!pk_text_next_line(&r->text, comment)) {
        PK_TRY(pk_text_refill(&r->text, source));
        if (r->text.at == r->text.end)
            break;
    }
    return PK_SUCCESS;
}

static pk_status read_banner(reader *r, pk_text_source *source)
{
    static const char *const objects[] = {"matrix", NULL};
    static const char *const formats[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"real", "double", "integer", "unsigned-integer", "complex", "pattern", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian", NULL};
    char word[41] = "";
    PK_TRY(find_line(r, source, '\n'));
    if (r->text.at < r->text.end)
        pk_text_word(&r->text, word, sizeof word);
    if (strcasecmp(word, "%%MatrixMarket") != 0 && strcasecmp(word, "%MatrixMarket") != 0)
        return pk_text_fail(&r->text, "a Matrix Market file starts with '%%%%MatrixMarket', not '%s'", word);
    int object = 0;
    PK_TRY(read_keyword(r, "object", objects, "matrix", &object));
    PK_TRY(read_keyword(r, "format", formats, "coordinate or array", &r->format));
    PK_TRY(read_keyword(r, "field", fields, "real, integer, complex or pattern", &r->field));
    PK_TRY(read_keyword(r, "symmetry", symmetries, "general, symmetric, skew-symmetric or hermitian", &r->symmetry));
    if (r->format == ARRAY && r->field == PATTERN)
        return pk_text_fail(&r->text, "an array cannot be a pattern");
    if (r->field == COMPLEX && !r->type->is_complex)
        return pk_text_fail(&r->text, "the data is complex, but type %s is real", r->type->prefix);
    return pk_text_end_line(&r->text);
}

static inline pk_status read_bounded(reader *r, const char *what, int64_t least, int64_t most, int64_t *value)
{
    PK_TRY(pk_text_integer(&r->text, what, value));
    if (*value < least || *value > most)
        return pk_text_fail(&r->text, "the %s is %" PRId64 ", must be from %" PRId64 " to %" PRId64, what, *value,
                            least, most);
    return PK_SUCCESS;
}

/* An array goes down each column, from the top or from the diagonal. */
static int64_t first_row_of(const reader *r, int64_t col)
{
    return r->symmetry == GENERAL ? 0 : col + (r->symmetry == SKEW_SYMMETRIC);
}

static pk_status read_sizes(reader *r, pk_text_source *source)
{
    int64_t rows = 0;
    int64_t cols = 0;
    PK_TRY(find_line(r, source, '%'));
    if (r->text.at == r->text.end)
        return pk_text_fail(&r->text, "the file ends before the line with its sizes");
    PK_TRY(read_bounded(r, "number of rows", 0, INT64_MAX, &rows));
    PK_TRY(read_bounded(r, "number of columns", 0, INT64_MAX, &cols));
    if (r->symmetry != GENERAL && rows != cols)
        return pk_text_fail(&r->text, "a matrix with symmetry must be square, not %" PRId64 " x %" PRId64, rows, cols);
    if (r->dense && (rows != r->dense->lines || cols != r->dense->length))
        return pk_text_fail(&r->text, "the matrix is %" PRId64 " x %" PRId64 ", but must be %" PRId64 " x %" PRId64,
                            rows, cols, r->dense->lines, r->dense->length);
    if (r->format == COORDINATE)
        PK_TRY(read_bounded(r, "number of entries", 0, INT64_MAX, &r->declared));
    else if (__builtin_mul_overflow(rows, cols, &r->declared))
        return pk_text_fail(&r->text, "no file can hold an array of this size");
    else if (r->symmetry != GENERAL)
        r->declared = (r->declared - rows) / 2 + (r->symmetry == SKEW_SYMMETRIC ? 0 : rows);
    if (!pk_rows_are_plausible(rows, r->declared))
        return pk_text_fail(&r->text, "the number of rows is %" PRId64 ", too many for %" PRId64 " entries", rows,
                            r->declared);

    const int64_t expected =
        r->format == ARRAY ? rows * cols : pk_min(r->declared, INT64_MAX / 2) * (r->symmetry == GENERAL ? 1 : 2);
    r->list = pk_empty_triplets(rows, cols, r->type->bytes, expected);
    r->row = first_row_of(r, 0);
    return pk_text_end_line(&r->text);
}

static inline pk_status read_part(reader *r, const char *what, pk_numeral *numeral, pk_wide_real *value)
{
    pk_text_skip_blanks(&r->text);
    numeral->start = r->text.at;
    if (r->type->has_parser)
        PK_TRY(pk_text_pass_word(&r->text, what));
    else
        PK_TRY(pk_text_number(&r->text, what, r->type->bits, value));
    numeral->length = r->text.at - numeral->start;
    if (r->type->has_parser)
        pk_evaluate_numeral(r->type, *numeral, value);
    return PK_SUCCESS;
}

static inline pk_status read_value(reader *r, pk_number *number)
{
    number->value = pk_wide_make(1, 0);
    number->numerals[0] = number->numerals[1] = (pk_numeral){NULL, 0, false};
    if (r->field != PATTERN)
        PK_TRY(read_part(r, r->field == COMPLEX ? "real part" : "value", &number->numerals[0], &number->value.re));
    if (r->field == COMPLEX)
        PK_TRY(read_part(r, "imaginary part", &number->numerals[1], &number->value.im));
    const double re = number->value.re.hi;
    const bool is_for_parser = r->type->has_parser && !isfinite(re);
    if ((r->field == INTEGER || r->field == UNSIGNED) && !is_for_parser && (!isfinite(re) || re != floor(re)))
        return pk_text_fail(&r->text, "the value %g is not an integer, as the banner says", re);
    if (r->field == UNSIGNED && re < 0)
        return pk_text_fail(&r->text, "the value is negative, but the banner says unsigned");
    return pk_text_end_line(&r->text);
}

static inline pk_status store(reader *r, int64_t row, int64_t col, const pk_number *number)
{
    pk_sparse *const entries = &r->list.entries;
    if (entries->nnz == r->list.capacity)
        PK_TRY(pk_reserve_triplets(r->text.ctx, &r->list, entries->nnz + 1));
    pk_set(entries->line_indices, entries->nnz, row);
    pk_set(entries->indices, entries->nnz, col);
    void *const element = pk_value_address(entries, entries->nnz);
    if (r->field == PATTERN && !r->type->set_one(element, number->numerals[0].negated))
        return pk_text_fail(&r->text, "a skew-symmetric pattern needs neg, which type %s lacks", r->type->prefix);
    const pk_refusal refusal = r->field == PATTERN ? PK_TAKEN : r->type->read(element, number);
    if (refusal != PK_TAKEN)
        return pk_text_fail(&r->text, "the value %s type %s", pk_refusal_words(refusal), r->type->prefix);
    entries->nnz += r->format == COORDINATE || r->dense || !r->type->is_zero(element);
    return PK_SUCCESS;
}

static bool is_number_zero(const pk_wide *value) { return value->re.hi == 0 && value->im.hi == 0; }

/* Stores an entry, and its mirror image if the file leaves that out. */
static inline pk_status store_with_mirror(reader *r, int64_t row, int64_t col, pk_number *number)
{
    pk_wide *const value = &number->value;
    const int64_t place = r->list.entries.nnz;
    PK_TRY(store(r, row, col, number));
    if (r->symmetry == GENERAL)
        return PK_SUCCESS;
    /* The type's zero is its own negative, even where an infinity stands for it. */
    const bool negates = r->symmetry == SKEW_SYMMETRIC &&
                         (is_number_zero(value) || !r->type->is_zero(pk_value_address(&r->list.entries, place)));
    if (row == col && negates && !is_number_zero(value))
        return pk_text_fail(&r->text, "a skew-symmetric matrix has zeros on its diagonal");
    /* Programs leave rounding errors there, which are kept. */
    if (row == col && r->symmetry == HERMITIAN && fabs(value->im.hi) > HERMITIAN_SLACK * fmax(fabs(value->re.hi), 1))
        return pk_text_fail(&r->text, "a Hermitian matrix has a real diagonal");
    if (row == col)
        return PK_SUCCESS;

    /* Mirroring a file that holds both triangles would double its values. */
    const int side = row > col ? 1 : -1;
    if (r->side == -side)
        return pk_text_fail(&r->text,
                            "entries lie on both sides of the diagonal; store one triangle, or say 'general'");
    r->side = side;
    number->numerals[0].negated = negates;
    number->numerals[1].negated = (negates || r->symmetry == HERMITIAN) && r->field == COMPLEX;
    value->re = number->numerals[0].negated ? pk_wide_negated(value->re) : value->re;
    value->im = number->numerals[1].negated ? pk_wide_negated(value->im) : value->im;
    return store(r, col, row, number);
}

static pk_status read_coordinate_entry(reader *r)
{
    int64_t row = 0;
    int64_t col = 0;
    pk_number value;
    PK_TRY(read_bounded(r, "row", 1, r->list.entries.lines, &row));
    PK_TRY(read_bounded(r, "column", 1, r->list.entries.length, &col));
    PK_TRY(read_value(r, &value));
    return store_with_mirror(r, row - 1, col - 1, &value);
}

static pk_status read_array_entry(reader *r)
{
    pk_number value;
    PK_TRY(read_value(r, &value));
    PK_TRY(store_with_mirror(r, r->row, r->col, &value));
    if (++r->row == r->list.entries.lines)
        r->row = first_row_of(r, ++r->col);
    return PK_SUCCESS;
}

static pk_status read_window(reader *r)
{
    for (; pk_text_next_line(&r->text, '%'); r->seen++) {
        if (r->seen == r->declared)
            return pk_text_fail(&r->text, "the file holds more than its %" PRId64 " entries", r->declared);
        PK_TRY(r->format == ARRAY ? read_array_entry(r) : read_coordinate_entry(r));
    }
    return PK_SUCCESS;
}

/* The start of the first line from this share of the window on. */
static const char *share_start(const pk_text *text, int share, int shares)
{
    const char *const near = text->at + (text->end - text->at) * share / shares;
    return share == 0 ? near : (const char *)memchr(near - 1, '\n', text->end - near + 1) + 1;
}

static void help(const reader *r, helper *h, int share, int shares)
{
    pk_triplets list = h->r.list;
    list.entries.nnz = 0;
    h->r = *r;
    h->r.text = (pk_text){&h->ctx, r->text.path, 0, share_start(&r->text, share, shares),
                          share_start(&r->text, share + 1, shares)};
    h->r.seen = 0;
    h->r.list = list;
    const pk_number_settings callers = pk_enter_c_locale();
    h->status = read_window(&h->r);
    pk_leave_c_locale(callers);
}

/* Leaves the reader as it was, unless all went well. */
static pk_status read_window_together(reader *r, helper *helpers, int count)
{
    PK_EACH_PART(r->text.ctx, count, help(r, &helpers[part], part, count));

    reader after = *r;
    for (helper *h = helpers; h < helpers + count; h++) {
        after.seen += h->r.seen;
        if (h->status != PK_SUCCESS || after.side * h->r.side < 0 || after.seen > r->declared)
            return PK_SUCCESS;
        after.side = h->r.side ? h->r.side : after.side;
        after.text.line_number += h->r.text.line_number;
        h->first_entry = after.list.entries.nnz;
        after.list.entries.nnz += h->r.list.entries.nnz;
    }
    const int64_t total = after.list.entries.nnz;
    PK_TRY(pk_reserve_triplets(r->text.ctx, &r->list, total));
    PK_EACH_PART(r->text.ctx, count, pk_copy_triplets(&helpers[part].r.list, &r->list, helpers[part].first_entry));
    after.list = r->list;
    after.list.entries.nnz = total;
    after.text.at = after.text.end;
    *r = after;
    return PK_SUCCESS;
}

static pk_status read_windows(reader *r, pk_text_source *source, helper *helpers, int count)
{
    do {
        if (count > 1 && r->text.end - r->text.at >= count * LEAST_SHARE_BYTES)
            PK_TRY(read_window_together(r, helpers, count));
        PK_TRY(read_window(r));
        PK_TRY(pk_text_refill(&r->text, source));
    } while (r->text.at < r->text.end);
    if (r->seen < r->declared)
        return pk_text_fail(&r->text, "the file ends after %" PRId64 " of its %" PRId64 " entries", r->seen,
                            r->declared);
    return PK_SUCCESS;
}

static pk_status read_entries(reader *r, pk_text_source *source)
{
    pk_context *const ctx = r->text.ctx;
    const int64_t shares =
        r->format == ARRAY ? 1 : pk_clamp((int64_t)source->used / LEAST_SHARE_BYTES / 2, 1, MOST_HELPERS);
    const int count = (int)pk_min(shares, pk_threads_for_time(ctx, (double)source->used));
    helper *const helpers = calloc(count, sizeof *helpers);
    PK_REQUIRE(helpers, PK_OUT_OF_MEMORY, "no host memory to read %.512s", r->text.path);
    for (int i = 0; i < count; i++) {
        helpers[i].r.list = r->list;
        helpers[i].ctx.routine = ctx->routine;
    }
    const pk_status status = read_windows(r, source, helpers, count);
    for (int i = 0; i < count; i++)
        pk_free_matrix(ctx, pk_backend_cpu(), &helpers[i].r.list.entries);
    free(helpers);
    return status;
}

/* A skew-symmetric array leaves out its diagonal of the number 0, which is an entry unless it is the type's zero. */
static pk_status store_implied_diagonal(reader *r)
{
    const pk_number zero = {.value = pk_wide_make(0, 0)};
    for (int64_t i = 0; r->format == ARRAY && r->symmetry == SKEW_SYMMETRIC && i < r->list.entries.lines; i++)
        PK_TRY(store(r, i, i, &zero));
    return PK_SUCCESS;
}

/* Without `out`, it stops after the sizes. */
static pk_status read_source(reader *r, pk_text_source *source, pk_context *ctx, const char *path, pk_sparse *out)
{
    PK_TRY(pk_text_open(&r->text, source, ctx, path));
    PK_TRY(read_banner(r, source));
    PK_TRY(read_sizes(r, source));
    if (!out)
        return PK_SUCCESS;
    PK_TRY(read_entries(r, source));
    PK_TRY(store_implied_diagonal(r));
    return pk_assemble_triplets(ctx, path, r->type, &r->list, out);
}

static pk_status read_file(reader *r, pk_context *ctx, const char *path, pk_sparse *out)
{
    pk_text_source source;
    const pk_number_settings callers = pk_enter_c_locale();
    const pk_status status = read_source(r, &source, ctx, path, out);
    pk_leave_c_locale(callers);
    pk_text_close(&source);
    pk_free_matrix(ctx, pk_backend_cpu(), &r->list.entries);
    return status;
}

pk_status pk_read_matrix_market(pk_context *ctx, const char *path, const pk_text_type *type, bool is_dense,
                                pk_sparse *out)
{
    return read_file(&(reader){.type = type, .dense = is_dense ? out : NULL}, ctx, path, out);
}

pk_status pk_read_file_header(pk_context *ctx, const char *path, pk_file_header *header)
{
    PK_ENTER_RUNTIME("path=%s, header=%p", path ? path : "NULL", (void *)header);
    PK_REQUIRE_POINTER(path);
    PK_REQUIRE_POINTER(header);
    reader r = {.type = &(pk_text_type){.is_complex = true}};
    PK_TRY(read_file(&r, ctx, path, NULL));
    *header = (pk_file_header){r.list.entries.lines, r.list.entries.length, r.field == COMPLEX};
    return PK_SUCCESS;
}
