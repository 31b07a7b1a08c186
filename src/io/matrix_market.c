#include "io/matrix_market.h"

#include "c_locale.h"
#include "io/text.h"

#include <fenv.h>
#include <math.h>
#include <strings.h>

enum { COORDINATE, ARRAY };
enum { REAL, DOUBLE, INTEGER, UNSIGNED, COMPLEX, PATTERN };
enum { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN };

/* A matrix of more rows could not have its offsets in any memory. */
static const int64_t MOST_ROWS = INT64_C(1) << 44;

static const double HERMITIAN_SLACK = 1e-6;

typedef struct {
    pk_text text;
    int format, field, symmetry;
    int64_t declared; /* how many entries the file should hold */
    int digits;       /* bits in the significand of the type */
    int side;         /* of the diagonal that a symmetric file uses: 1 below, -1 above, 0 not known yet */
    pk_triplets list;
} reader;

static pk_status read_keyword(reader *r, const char *what, const char *const *words, const char *allowed, int *choice)
{
    const char *const word = pk_text_word(&r->text);
    for (*choice = 0; words[*choice]; ++*choice)
        if (strcasecmp(word, words[*choice]) == 0)
            return PK_SUCCESS;
    return pk_text_fail(&r->text, "the banner's %s is '%.40s', must be %s", what, word, allowed);
}

static pk_status read_banner(reader *r)
{
    static const char *const objects[] = {"matrix", NULL};
    static const char *const formats[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"real", "double", "integer", "unsigned-integer", "complex", "pattern", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian", NULL};
    PK_TRY(pk_text_next_line(&r->text));
    if (!r->text.rest || strcasecmp(pk_text_word(&r->text), "%%MatrixMarket") != 0)
        return pk_text_fail(&r->text, "a Matrix Market file starts with '%%%%MatrixMarket'");
    int object = 0;
    PK_TRY(read_keyword(r, "object", objects, "matrix", &object));
    PK_TRY(read_keyword(r, "format", formats, "coordinate or array", &r->format));
    PK_TRY(read_keyword(r, "field", fields, "real, integer, complex or pattern", &r->field));
    PK_TRY(read_keyword(r, "symmetry", symmetries, "general, symmetric, skew-symmetric or hermitian", &r->symmetry));
    if (r->format == ARRAY && r->field == PATTERN)
        return pk_text_fail(&r->text, "an array cannot be a pattern");
    if (r->field == COMPLEX && !r->list.type->is_complex)
        return pk_text_fail(&r->text, "the data is complex, but type %s is real", r->list.type->prefix);
    return pk_text_end_line(&r->text);
}

static pk_status skip_comments(reader *r)
{
    do
        PK_TRY(pk_text_next_line(&r->text));
    while (r->text.rest && *r->text.rest == '%');
    return PK_SUCCESS;
}

static pk_status read_bounded(reader *r, const char *what, int64_t least, int64_t most, int64_t *value)
{
    PK_TRY(pk_text_integer(&r->text, what, value));
    if (*value < least || *value > most)
        return pk_text_fail(&r->text, "the %s is %" PRId64 ", must be from %" PRId64 " to %" PRId64, what, *value,
                            least, most);
    return PK_SUCCESS;
}

static pk_status read_sizes(reader *r)
{
    PK_TRY(skip_comments(r));
    if (!r->text.rest)
        return pk_text_fail(&r->text, "the file ends before the line with its sizes");
    PK_TRY(read_bounded(r, "number of rows", 0, MOST_ROWS, &r->list.rows));
    PK_TRY(read_bounded(r, "number of columns", 0, INT64_MAX, &r->list.cols));
    const int64_t rows = r->list.rows;
    if (r->symmetry != GENERAL && rows != r->list.cols)
        return pk_text_fail(&r->text, "a matrix with symmetry must be square, not %" PRId64 " x %" PRId64, rows,
                            r->list.cols);
    if (r->format == COORDINATE)
        PK_TRY(read_bounded(r, "number of entries", 0, INT64_MAX, &r->declared));
    else if (__builtin_mul_overflow(rows, r->list.cols, &r->declared))
        return pk_text_fail(&r->text, "no file can hold an array of this size");
    else if (r->symmetry != GENERAL)
        r->declared = (r->declared - rows) / 2 + (r->symmetry == SKEW_SYMMETRIC ? 0 : rows);
    return pk_text_end_line(&r->text);
}

static pk_status read_value(reader *r, pk_wide *value)
{
    *value = pk_wide_make(1, 0);
    if (r->field != PATTERN)
        PK_TRY(pk_text_number(&r->text, r->field == COMPLEX ? "real part" : "value", r->digits, &value->re));
    if (r->field == COMPLEX)
        PK_TRY(pk_text_number(&r->text, "imaginary part", r->digits, &value->im));
    if ((r->field == INTEGER || r->field == UNSIGNED) &&
        (!isfinite(value->re.hi) || value->re.hi != floor(value->re.hi)))
        return pk_text_fail(&r->text, "the value %g is not an integer, as the banner says", value->re.hi);
    if (r->field == UNSIGNED && value->re.hi < 0)
        return pk_text_fail(&r->text, "the value is negative, but the banner says unsigned");
    return pk_text_end_line(&r->text);
}

static pk_status store(reader *r, int64_t row, int64_t col, pk_wide value)
{
    pk_context *const ctx = r->text.ctx;
    void *const element = pk_triplets_append(&r->list, row, col);
    PK_REQUIRE(element, PK_OUT_OF_MEMORY, "no host memory for more than %" PRId64 " entries", r->list.count);
    if (!r->list.type->convert(element, value))
        return pk_text_fail(&r->text, "the value is too large for type %s", r->list.type->prefix);
    return PK_SUCCESS;
}

static bool is_zero(pk_wide value) { return value.re.hi == 0 && value.im.hi == 0; }

/* Stores an entry, and its mirror image if the file leaves that out. */
static pk_status store_with_mirror(reader *r, int64_t row, int64_t col, pk_wide value)
{
    PK_TRY(store(r, row, col, value));
    if (row == col && r->symmetry == SKEW_SYMMETRIC && !is_zero(value))
        return pk_text_fail(&r->text, "a skew-symmetric matrix has zeros on its diagonal");
    /* Programs leave rounding errors there, which are kept. */
    if (row == col && r->symmetry == HERMITIAN && fabs(value.im.hi) > HERMITIAN_SLACK * fmax(fabs(value.re.hi), 1))
        return pk_text_fail(&r->text, "a Hermitian matrix has a real diagonal");
    if (row == col || r->symmetry == GENERAL)
        return PK_SUCCESS;

    /* Mirroring a file that holds both triangles would double its values. */
    const int side = row > col ? 1 : -1;
    if (r->side == -side)
        return pk_text_fail(&r->text,
                            "entries lie on both sides of the diagonal; store one triangle, or say 'general'");
    r->side = side;
    if (r->symmetry == SKEW_SYMMETRIC)
        value.re = pk_wide_negated(value.re);
    if (r->symmetry != SYMMETRIC && r->field == COMPLEX)
        value.im = pk_wide_negated(value.im);
    return store(r, col, row, value);
}

static pk_status read_coordinate_entry(reader *r)
{
    int64_t row = 0;
    int64_t col = 0;
    pk_wide value;
    PK_TRY(read_bounded(r, "row", 1, r->list.rows, &row));
    PK_TRY(read_bounded(r, "column", 1, r->list.cols, &col));
    PK_TRY(read_value(r, &value));
    return store_with_mirror(r, row - 1, col - 1, value);
}

/* An array goes down each column, from the top or from the diagonal. */
static int64_t first_row_of(const reader *r, int64_t col)
{
    return r->symmetry == GENERAL ? 0 : col + (r->symmetry == SKEW_SYMMETRIC);
}

static pk_status read_array_entry(reader *r, struct pk_coordinates *at)
{
    pk_wide value;
    PK_TRY(read_value(r, &value));
    if (!is_zero(value))
        PK_TRY(store_with_mirror(r, at->row, at->col, value));
    if (++at->row == r->list.rows)
        at->row = first_row_of(r, ++at->col);
    return PK_SUCCESS;
}

static pk_status read_entries(reader *r)
{
    struct pk_coordinates at = {first_row_of(r, 0), 0};
    for (int64_t seen = 0; seen < r->declared; seen++) {
        PK_TRY(skip_comments(r));
        if (!r->text.rest)
            return pk_text_fail(&r->text, "the file ends after %" PRId64 " of its %" PRId64 " entries", seen,
                                r->declared);
        PK_TRY(r->format == ARRAY ? read_array_entry(r, &at) : read_coordinate_entry(r));
    }
    PK_TRY(skip_comments(r));
    if (r->text.rest)
        return pk_text_fail(&r->text, "the file holds more than its %" PRId64 " entries", r->declared);
    return PK_SUCCESS;
}

static pk_status read_file(reader *r, pk_context *ctx, const char *path, pk_any_csr *out)
{
    PK_TRY(pk_text_open(&r->text, ctx, path));
    PK_TRY(read_banner(r));
    PK_TRY(read_sizes(r));
    PK_TRY(read_entries(r));
    return pk_triplets_to_csr(ctx, &r->list, out);
}

pk_status pk_read_matrix_market(pk_context *ctx, const char *path, const pk_element_type *type, pk_any_csr *out)
{
    reader r = {.digits = 1 - ilogb(type->epsilon), .list = {.type = type}};
    const locale_t callers = pk_enter_c_locale();
    const int callers_rounding = fegetround();
    fesetround(FE_TONEAREST);
    const pk_status status = read_file(&r, ctx, path, out);
    fesetround(callers_rounding);
    pk_leave_c_locale(callers);
    pk_text_close(&r.text);
    pk_triplets_free(&r.list);
    return status;
}
