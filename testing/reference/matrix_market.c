#include "reference/matrix_market.h"

#include "matrices/sparse_input.h"
#include "reference/algebra.h"
#include "reference/exact.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

static double small_integer(const test_case *t, double fraction)
{
    return floor(fmin(fabs(fraction), 0.99) * (double)(pk_min(t->type->data.largest, 9) + 1));
}

/* The last row comes first, so that the reader has to sort. */
static void write_matrix(test_case *t, const host_matrix *m, FILE *out)
{
    fprintf(out, "%%%%MatrixMarket matrix coordinate %s general\n", t->type->is_complex ? "complex" : "real");
    fprintf(out, "%" PRId64 " %" PRId64 " %" PRId64 "\n", m->rows, m->cols, m->offsets[m->rows]);
    for (int64_t row = m->rows - 1; row >= 0; row--) {
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++) {
            pk_wide value = matrix_value(t, m, t->arrays, entry);
            if (!t->type->is_floating)
                value = pk_wide_make(small_integer(t, value.re.hi), small_integer(t, value.im.hi));
            fprintf(out, "%" PRId64 " %d %.17g", row + 1, m->indices[entry] + 1, value.re.hi);
            fprintf(out, t->type->is_complex ? " %.17g\n" : "\n", value.im.hi);
        }
    }
}

typedef struct {
    bool is_array, is_pattern, is_complex, is_general, is_skew, is_hermitian;
} banner;

static banner read_banner(FILE *in)
{
    char line[256] = "";
    if (fscanf(in, " %255[^\r\n]", line) != 1)
        line[0] = 0;
    return (banner){.is_array = strcasestr(line, "array"),
                    .is_pattern = strcasestr(line, "pattern"),
                    .is_complex = strcasestr(line, "complex"),
                    .is_general = strcasestr(line, "general"),
                    .is_skew = strcasestr(line, "skew"),
                    .is_hermitian = strcasestr(line, "hermitian")};
}

void open_matrix_file(test_case *t, matrix_file *file)
{
    const char *const name = t->given.of[OPT_MATRIX].text;
    file->temporary = !name || !is_file_name(name);
    if (file->temporary) {
        host_matrix own = {0};
        if (!name)
            own = random_matrix(t, resolve_size(t, OPT_ROWS), resolve_size(t, OPT_COLS), resolve_choice(t, OPT_FLAGS),
                                INT64_MAX);
        FILE *const out = temporary_file(file->path);
        write_matrix(t, name ? named_matrix(t) : &own, out);
        EXPECT(fclose(out) == 0);
        free_matrix(&own);
    } else {
        append(file->path, sizeof file->path, "%s", name);
    }

    FILE *const in = fopen(file->path, "r");
    struct stat status;
    if (!in || fstat(fileno(in), &status) != 0)
        fatal("cannot open %s", file->path);
    t->bytes = (double)status.st_size;
    if (read_banner(in).is_complex && !t->type->is_complex)
        t->skipped = "the file is complex";
    else if (!t->type->can_read)
        t->skipped = "the type declares no conversion from numbers";
    else if (!file->temporary && !t->type->is_floating)
        t->skipped = "the type may not hold the file's numbers";
    else if (!file->temporary && largest_value(named_matrix(t)) > greatest_power(t->type))
        t->skipped = "the file's values are too large for the type";
    fclose(in);
}

void close_matrix_file(const matrix_file *file)
{
    if (file->temporary)
        remove(file->path);
}

static void *download(test_case *t, const void *source, int64_t count, size_t size)
{
    void *const host = allocate(count, size);
    EXPECT_OK(pk_download(t->ctx, host, source, count * size));
    return host;
}

void visit_entries(test_case *t, const any_csr *a, entry_visitor *visit, void *data)
{
    void *const offsets = download(t, a->row_ptr, a->rows + 1, offset_bytes(a->index));
    void *const indices = download(t, a->col_ind, a->nnz, index_bytes(a->index));
    void *const values = download(t, a->values, a->nnz, t->type->bytes);
    EXPECT(a->flags == PK_CANONICAL);
    EXPECT(get_integer(offsets, offset_bytes(a->index), 0) == a->base);
    int64_t entry = 0;
    for (int64_t row = 0; row < a->rows && case_is_alive(t); row++) {
        const int64_t end = get_integer(offsets, offset_bytes(a->index), row + 1) - a->base;
        EXPECT(entry <= end && end <= a->nnz);
        for (int64_t previous = -1; entry < end && case_is_alive(t); entry++) {
            const int64_t col = get_integer(indices, index_bytes(a->index), entry) - a->base;
            EXPECT(previous < col && col < a->cols);
            previous = col;
            if (case_is_alive(t))
                visit(t, row, col, t->type->get(values, entry), data);
        }
    }
    EXPECT(entry == a->nnz);
    free(offsets);
    free(indices);
    free(values);
}

typedef struct {
    int64_t row, col;
    pk_wide value;
} triplet;

typedef struct {
    int64_t rows, cols, count, next;
    triplet *entries;
    pk_wide *terms;
    bool exactly;
} plain_matrix;

static int compare_triplets(const void *left, const void *right)
{
    const triplet *const a = left;
    const triplet *const b = right;
    return (int)pk_clamp(a->row != b->row ? a->row - b->row : a->col - b->col, -1, 1);
}

static pk_wide_real next_value(FILE *in, bool exactly)
{
    char word[2048]; /* the longest number that a file may have */
    word[0] = 0;
    while (fscanf(in, " %2047s", word) == 1 && word[0] == '%')
        if (fscanf(in, "%*[^\r\n]") == EOF)
            break;
    char *const fortran = strpbrk(word, "dD");
    if (fortran)
        *fortran = 'e';
    return exactly ? parse_exactly(word) : pk_wide_make(strtod(word, NULL), 0).re;
}

static double next_number(FILE *in) { return next_value(in, false).hi; }

static void add_triplet(const element_type *type, plain_matrix *m, banner kind, FILE *in, int64_t row, int64_t col)
{
    pk_wide value = pk_wide_make(1, 0);
    value.re = kind.is_pattern ? value.re : next_value(in, m->exactly);
    value.im = kind.is_complex ? next_value(in, m->exactly) : value.im;
    value.re.tail = type->is_floating ? value.re.tail : converted_integer(0).re.tail;
    if (kind.is_array && wide_is_zero(rounded_to(type, value)))
        return;
    m->entries[m->count++] = (triplet){row, col, value};
    value.re = kind.is_skew ? pk_wide_negated(value.re) : value.re;
    value.im = kind.is_skew || kind.is_hermitian ? pk_wide_negated(value.im) : value.im;
    if (!kind.is_general && row != col)
        m->entries[m->count++] = (triplet){col, row, value};
}

/* It checks nothing, since it reads only files that the library has accepted. */
static plain_matrix read_plainly(const element_type *type, FILE *in)
{
    const banner kind = read_banner(in);
    plain_matrix m = {.rows = (int64_t)next_number(in), .exactly = needs_mpfr(type)};
    m.cols = (int64_t)next_number(in);
    const int64_t count = kind.is_array ? m.rows * m.cols : (int64_t)next_number(in);
    m.entries = allocate(2 * count, sizeof *m.entries);
    m.terms = allocate(2 * count, sizeof *m.terms);
    for (int64_t i = 0; i < count; i++) {
        const int64_t row = kind.is_array ? i % m.rows : (int64_t)next_number(in) - 1;
        const int64_t col = kind.is_array ? i / m.rows : (int64_t)next_number(in) - 1;
        if (!kind.is_array || kind.is_general || row >= col + kind.is_skew)
            add_triplet(type, &m, kind, in, row, col);
    }
    qsort(m.entries, m.count, sizeof *m.entries, compare_triplets);
    return m;
}

static void compare_entry(test_case *t, int64_t row, int64_t col, pk_wide value, void *data)
{
    plain_matrix *const m = data;
    expression sum = {.x = m->terms, .alpha = pk_wide_make(1, 0)};
    while (m->next < m->count && m->entries[m->next].row == row && m->entries[m->next].col == col)
        m->terms[sum.count++] = m->entries[m->next++].value;
    sum.early_roundings = 2 * (int)sum.count - 2;
    const double ratio = sum.count > 0 ? error_ratio(t->type, &sum, value) : INFINITY;
    if (ratio > 1)
        case_fail(t, "the entry at (%" PRId64 ", %" PRId64 "), from 0, differs from the file's", row, col);
    t->error = fmax(t->error, ratio);
}

void check_against_file(test_case *t, const matrix_file *file, const any_csr *a)
{
    FILE *const in = fopen(file->path, "r");
    if (!in)
        fatal("cannot open %s", file->path);
    plain_matrix m = read_plainly(t->type, in);
    fclose(in);
    EXPECT(a->rows == m.rows && a->cols == m.cols);
    visit_entries(t, a, compare_entry, &m);
    EXPECT(m.next == m.count);
    free(m.entries);
    free(m.terms);
}
