#include "matrices/sparse.h"

#include "harness/random.h"

#include <math.h>
#include <stdlib.h>

typedef struct recipe {
    int64_t rows, cols;
    /* Returns the row's length, and writes its indices unless `out` is NULL. */
    int64_t (*row)(const struct recipe *r, int64_t row, int32_t *out);
    uint64_t seed;
    double parameter;
    const int64_t *lengths;
} recipe;

host_matrix allocate_matrix(int64_t rows, int64_t cols, int64_t nnz)
{
    int64_t *const offsets = allocate(rows + 2, sizeof *offsets);
    return (host_matrix){.rows = rows, .cols = cols, .offsets = offsets, .indices = allocate(nnz, sizeof(int32_t))};
}

static host_matrix build(const recipe *r)
{
    if (r->cols > INT32_MAX)
        fatal("the testers' matrices have at most %d columns", INT32_MAX);
    host_matrix matrix = {.rows = r->rows, .cols = r->cols, .offsets = allocate(r->rows + 1, sizeof *matrix.offsets)};
    matrix.offsets[0] = 0;
    PARALLEL_IF_LARGE(r->rows * 64)
    for (int64_t row = 0; row < r->rows; row++)
        matrix.offsets[row + 1] = r->row(r, row, NULL);
    for (int64_t row = 0; row < r->rows; row++)
        matrix.offsets[row + 1] += matrix.offsets[row];
    matrix.indices = allocate(matrix.offsets[r->rows], sizeof *matrix.indices);
    PARALLEL_IF_LARGE(matrix.offsets[r->rows])
    for (int64_t row = 0; row < r->rows; row++)
        r->row(r, row, matrix.indices + matrix.offsets[row]);
    return matrix;
}

/* The 27-point stencil on a cube whose edge is the parameter. */
static int64_t stencil_row(const recipe *r, int64_t row, int32_t *out)
{
    const int64_t edge = (int64_t)r->parameter;
    int64_t count = 0;
    for (int near = 0; near < 27; near++) {
        const int64_t x = row % edge + near % 3 - 1;
        const int64_t y = row / edge % edge + near / 3 % 3 - 1;
        const int64_t z = row / edge / edge + near / 9 - 1;
        if (pk_min(x, pk_min(y, z)) < 0 || pk_max(x, pk_max(y, z)) >= edge)
            continue;
        if (out)
            out[count] = (int32_t)(x + edge * (y + edge * z));
        count++;
    }
    return count;
}

/* Each place is filled with the parameter's probability, so the gaps are geometric. */
static int64_t uniform_row(const recipe *r, int64_t row, int32_t *out)
{
    const uint64_t seed = random_bits(r->seed, row);
    const double scale = 1 / log1p(-r->parameter);
    double col = -1;
    for (int64_t count = 0;; count++) {
        col += 1 + floor(scale * log(random_fraction(seed, count)));
        if (col >= (double)r->cols)
            return count;
        if (out)
            out[count] = (int32_t)col;
    }
}

/* The row's columns are a band around the diagonal, as wide as the parameter. That is cut into as many equal ranges as
 * the row has entries, and one index is drawn from each. */
static int64_t sorted_row(const recipe *r, int64_t row, int32_t *out)
{
    const int64_t count = r->lengths[row];
    const int64_t band = pk_clamp((int64_t)r->parameter, count, r->cols);
    const int64_t start = pk_clamp(row * r->cols / r->rows - band / 2, 0, r->cols - band);
    for (int64_t i = 0; out && i < count; i++) {
        const int64_t first = i * band / count;
        out[i] = (int32_t)(start + first + random_below(random_bits(r->seed, row), i, (i + 1) * band / count - first));
    }
    return count;
}

static int64_t unsorted_row(const recipe *r, int64_t row, int32_t *out)
{
    for (int64_t i = 0; out && i < r->lengths[row]; i++) {
        const int64_t draw = random_below(random_bits(r->seed, row), i, 8 * r->cols);
        out[i] = i > 0 && draw < r->cols ? out[draw % i] : (int32_t)(draw % r->cols);
    }
    return r->lengths[row];
}

/* With mixed lengths, a quarter of the rows are empty, and a few are eight times as long as the average. */
static int64_t *draw_lengths(test_case *t, int64_t rows, int64_t nnz, int64_t longest)
{
    const int64_t kind = resolve(t, OPT_LENGTHS, t->timing ? EVEN : MIXED);
    int64_t *const lengths = allocate(rows, sizeof *lengths);
    int64_t left = nnz;
    for (int64_t row = 0; row < rows; row++) {
        const int64_t draw = random_below(t->resolved.of[OPT_SEED].number, row, 32);
        const int64_t share = left / (rows - row);
        const int64_t mixed = draw < 8 ? 0 : draw == 8 ? 8 * share + 8 : share + draw % 3;
        const int64_t wish = kind == MIXED ? mixed : kind == LONE && row == pk_min(1, rows - 1) ? nnz / 2 : share;
        const int64_t least = pk_max(0, left - (rows - row - 1) * pk_min(longest, nnz));
        lengths[row] = pk_clamp(wish, least, pk_min(left, longest));
        left -= lengths[row];
    }
    return lengths;
}

host_matrix random_matrix(test_case *t, int64_t rows, int64_t cols, bool canonical, int64_t longest)
{
    static const double densities[] = {0, 0.02, 0.1, 0.1, 0.4, 1};
    const double places = (double)rows * (double)cols;
    const int64_t nnz = resolve(
        t, OPT_NNZ, (int64_t)ceil(places * (t->timing ? 0.1 : densities[draw_below(t, OPT_NNZ, COUNT_OF(densities))])));
    if (nnz > 0 && (places == 0 || (canonical && (double)nnz > places)))
        fatal("%" PRId64 " entries do not fit a %" PRId64 " x %" PRId64 " matrix", nnz, rows, cols);

    longest = pk_max(canonical ? pk_min(longest, cols) : longest, pk_divide_up(nnz, pk_max(rows, 1)));
    int64_t *const lengths = draw_lengths(t, rows, nnz, longest);
    recipe r = {.rows = rows, .cols = cols, .row = canonical ? sorted_row : unsorted_row, .lengths = lengths};
    r.seed = t->resolved.of[OPT_SEED].number;
    r.parameter = (double)(t->given.of[OPT_BAND].is_set ? pk_min(t->given.of[OPT_BAND].number, cols) : cols);
    const host_matrix matrix = build(&r);
    free(lengths);
    return matrix;
}

host_matrix transposed_pattern(const host_matrix *m, int64_t **sources)
{
    const int64_t nnz = m->offsets[m->rows];
    const host_matrix result = allocate_matrix(m->cols, m->rows, nnz);
    int64_t *const next = (int64_t *)memset(result.offsets, 0, (m->cols + 2) * sizeof *next) + 1;
    *sources = allocate(nnz, sizeof **sources);
    for (int64_t entry = 0; entry < nnz; entry++)
        next[m->indices[entry] + 1]++;
    for (int64_t col = 0; col < m->cols; col++)
        next[col + 1] += next[col];
    for (int64_t row = 0; row < m->rows; row++) {
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++) {
            result.indices[next[m->indices[entry]]] = (int32_t)row;
            (*sources)[next[m->indices[entry]]++] = entry;
        }
    }
    return result;
}

static int compare_entries(const void *left, const void *right, void *indices)
{
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    const int by_index = ((const int32_t *)indices)[a] - ((const int32_t *)indices)[b];
    return by_index != 0 ? by_index : (a > b) - (a < b);
}

void sort_row(const host_matrix *m, int64_t row, int64_t *entries)
{
    const int64_t count = m->offsets[row + 1] - m->offsets[row];
    for (int64_t i = 0; i < count; i++)
        entries[i] = m->offsets[row] + i;
    qsort_r(entries, count, sizeof *entries, compare_entries, m->indices);
}

void free_matrix(host_matrix *matrix)
{
    free(matrix->offsets);
    free(matrix->indices);
    free(matrix->values);
    *matrix = (host_matrix){0};
}

/* The finest complex type that holds numbers, or else the finest real one. */
static const element_type *type_for_files(void)
{
    const element_type *best = NULL;
    for (const type_entry *const *entry = registry; *entry; entry++) {
        const element_type *const type = (*entry)->type;
        if (type->is_floating && type->can_read && type->has_to_wide &&
            (!best || type->is_complex > best->is_complex ||
             (type->is_complex == best->is_complex && type->epsilon < best->epsilon)))
            best = type;
    }
    if (!best)
        fatal("--matrix needs a floating-point type in the build, to read the file in");
    return best;
}

static host_matrix read_file(const char *path)
{
    pk_context *ctx = NULL;
    if (pk_context_create(&ctx, PK_BACKEND_CPU, 0) != PK_SUCCESS)
        fatal("%s", pk_context_error(NULL));
    const element_type *const type = type_for_files();
    any_csr a = {.index = PK_INDEX_64_32};
    if (type->read(ctx, path, &a) != PK_SUCCESS)
        fatal("%s", pk_context_error(ctx));
    if (a.index != PK_INDEX_64_32)
        fatal("the matrix has too many columns for the testers");

    host_matrix matrix = allocate_matrix(a.rows, a.cols, a.nnz);
    matrix.values = allocate(a.nnz, sizeof *matrix.values);
    memcpy(matrix.offsets, a.row_ptr, (a.rows + 1) * sizeof *matrix.offsets);
    for (int64_t entry = 0; entry < a.nnz; entry++) {
        matrix.indices[entry] = ((const int32_t *)a.col_ind)[entry];
        matrix.values[entry] = type->get(a.values, entry);
    }
    type->free(ctx, &a);
    pk_context_destroy(ctx);
    return matrix;
}

bool is_file_name(const char *name)
{
    return strcmp(name, "stencil") != 0 && strncmp(name, "stencil:", 8) != 0 && strcmp(name, "rmat") != 0 &&
           strncmp(name, "rmat:", 5) != 0 && strncmp(name, "uniform:", 8) != 0;
}

/* The number after the next colon, if there is one. */
static double parameter(const char *name, const char **at, double otherwise, double most)
{
    if (**at != ':')
        return otherwise;
    char *end = NULL;
    const double value = strtod(*at + 1, &end);
    *at = end + (*end == '%');
    if (!(value > 0 && value <= most) || (**at && **at != ':'))
        fatal("--matrix %s: must be a file, stencil[:EDGE], rmat[:SCALE] or uniform:PERCENT[:ORDER]", name);
    return value;
}

static host_matrix make_workload(const char *name, bool on_gpu)
{
    const char *at = name + strcspn(name, ":");
    if (name[0] == 's') {
        const int64_t edge = (int64_t)ceil(parameter(name, &at, on_gpu ? 160 : 100, 1290));
        const int64_t order = edge * edge * edge;
        return build(&(recipe){.rows = order, .cols = order, .row = stencil_row, .parameter = (double)edge});
    }
    if (name[0] == 'r')
        return rmat((int)ceil(parameter(name, &at, on_gpu ? 21 : 20, 30)));
    const double percent = parameter(name, &at, 1, 100);
    const int64_t order = (int64_t)parameter(name, &at, on_gpu ? 16384 : 8000, INT32_MAX);
    return build(&(recipe){.rows = order, .cols = order, .row = uniform_row, .seed = 1, .parameter = percent / 100});
}

static struct {
    char name[PATH_BYTES];
    bool on_gpu;
    host_matrix matrix;
} last;

void forget_named_matrix(void)
{
    free_matrix(&last.matrix);
    last.name[0] = 0;
}

const host_matrix *named_matrix(const test_case *t)
{
    const char *const name = t->given.of[OPT_MATRIX].text;
    const bool on_gpu = t->backend != PK_BACKEND_CPU;
    if (!name)
        return NULL;
    if (strcmp(name, last.name) != 0 || on_gpu != last.on_gpu) {
        forget_named_matrix();
        last.matrix = is_file_name(name) ? read_file(name) : make_workload(name, on_gpu);
        last.on_gpu = on_gpu;
        append(last.name, sizeof last.name, "%s", name);
    }
    return &last.matrix;
}

double largest_value(const host_matrix *matrix)
{
    double largest = matrix->values ? 0 : 1;
    for (int64_t entry = 0; matrix->values && entry < matrix->offsets[matrix->rows]; entry++)
        largest = fmax(largest, fmax(fabs(pk_wide_to_double(matrix->values[entry].re)),
                                     fabs(pk_wide_to_double(matrix->values[entry].im))));
    return largest;
}

pk_wide matrix_value(const test_case *t, const host_matrix *matrix, const array *values, int64_t entry)
{
    if (matrix->values)
        return matrix->values[entry];
    const bool stored_zero = !t->timing && entry % 11 == 7;
    return random_element(t, values, entry, stored_zero ? 0 : 1); /* of either sign */
}
