#include "matrices/sparse_system.h"

#include "reference/algebra.h"
#include "reference/exact.h"

#include <math.h>
#include <stdlib.h>

/* The union of a row, its column and the diagonal, in order. Returns its length, and writes it unless `out` is NULL. */
static int64_t merge_row(const host_matrix *m, const host_matrix *mirror, int64_t row, int32_t *out)
{
    pk_span own = {m->offsets[row], m->offsets[row + 1]};
    pk_span other = mirror ? (pk_span){mirror->offsets[row], mirror->offsets[row + 1]} : (pk_span){0, 0};
    int64_t count = 0;
    for (int64_t diagonal = row;; count++) {
        const int64_t first = own.begin < own.end ? m->indices[own.begin] : INT64_MAX;
        const int64_t second = other.begin < other.end ? mirror->indices[other.begin] : INT64_MAX;
        const int64_t least = pk_min(diagonal, pk_min(first, second));
        if (least == INT64_MAX)
            return count;
        if (out)
            out[count] = (int32_t)least;
        own.begin += first == least;
        other.begin += second == least;
        diagonal = diagonal == least ? INT64_MAX : diagonal;
    }
}

static void scramble_row(int32_t *indices, int64_t count, int64_t row)
{
    const int32_t first = indices[0];
    memmove(indices, indices + 1, (count - 2) * sizeof *indices);
    indices[count - 2] = first;
    indices[count - 1] = (int32_t)row;
}

static host_matrix completed(const host_matrix *m, bool mirrors, bool scrambles)
{
    int64_t *sources = NULL;
    host_matrix transpose = mirrors ? transposed_pattern(m, &sources) : (host_matrix){0};
    const host_matrix *const mirror = mirrors ? &transpose : NULL;
    host_matrix whole = allocate_matrix(m->rows, m->rows, (1 + mirrors) * entries_in(m) + 2 * m->rows);
    whole.offsets[0] = 0;
    PARALLEL_IF_LARGE(entries_in(m))
    for (int64_t row = 0; row < m->rows; row++)
        whole.offsets[row + 1] = merge_row(m, mirror, row, NULL) + scrambles;
    for (int64_t row = 0; row < m->rows; row++)
        whole.offsets[row + 1] += whole.offsets[row];
    PARALLEL_IF_LARGE(entries_in(m))
    for (int64_t row = 0; row < m->rows; row++) {
        const int64_t count = merge_row(m, mirror, row, whole.indices + whole.offsets[row]);
        if (scrambles)
            scramble_row(whole.indices + whole.offsets[row], count + 1, row);
    }
    free(sources);
    free_matrix(&transpose);
    return whole;
}

static pk_wide value_off_diagonal(const test_case *t, const sparse_input *a, int64_t row, int64_t col, bool is_definite)
{
    const int64_t *const offsets = a->matrix->offsets;
    const int64_t length = pk_max(offsets[row + 1] - offsets[row], offsets[col + 1] - offsets[col]);
    const bool is_mirrored = is_definite && col > row;
    pk_wide value = random_element(t, a->values, (is_mirrored ? col : row) * a->view.rows + (is_mirrored ? row : col),
                                   0.6 / (double)length);
    value.im = is_mirrored ? pk_wide_negated(value.im) : value.im;
    return value;
}

/* In a type that does not round, the second part of a diagonal is zero, so that the two cannot cancel. */
static void set_diagonal(const test_case *t, const sparse_input *a, int64_t row, int64_t entry, double size,
                         bool is_definite)
{
    const bool is_split = !a->view.flags;
    const bool is_second = is_split && entry == a->matrix->offsets[row + 1] - 1;
    size = t->type->is_floating ? size / (1 + is_split) : is_second ? 0 : size;
    t->type->set(a->values->before, entry, pk_wide_make(size, is_definite ? 0 : size / 4));
    const pk_wide stored = t->type->get(a->values->before, entry);
    if (!t->type->is_floating && !is_second && is_own_zero(t->type, scalar_for(t->type, &stored, &(scalar_bytes){0})))
        t->type->set(a->values->before, entry, pk_wide_make(1, 0));
}

static void set_values(const test_case *t, const sparse_input *a, bool is_definite, bool is_laplacian)
{
    const host_matrix *const m = a->matrix;
    PARALLEL_IF_LARGE(entries_in(m))
    for (int64_t row = 0; row < m->rows; row++) {
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++) {
            const int64_t col = m->indices[entry];
            if (col == row)
                set_diagonal(t, a, row, entry, is_laplacian ? 26 : 1 + (double)(row % 7) / 2, is_definite);
            else
                t->type->set(a->values->before, entry,
                             is_laplacian ? pk_wide_make(-1, 0) : value_off_diagonal(t, a, row, col, is_definite));
        }
    }
}

void add_sparse_system(test_case *t, sparse_input *a, system_kind kind)
{
    const host_matrix *given = named_matrix(t);
    const bool is_stencil =
        given && !is_file_name(t->given.of[OPT_MATRIX].text) && t->given.of[OPT_MATRIX].text[0] == 's';
    const setting rows = t->given.of[OPT_ROWS];
    const setting cols = t->given.of[OPT_COLS];
    if (given ? given->rows != given->cols : t->timing && rows.is_set && cols.is_set && rows.number != cols.number) {
        t->skipped = "the matrix is not square";
        return;
    }
    host_matrix drawn = {0};
    if (!given) {
        const int64_t n = pk_max(resolve_size(t, OPT_ROWS), t->given.of[OPT_COLS].number);
        if (!t->timing)
            resolve(t, OPT_NNZ, n * pk_min(n, 1 + draw_below(t, OPT_NNZ, 12)));
        drawn = random_matrix(t, n, n, true, INT64_MAX);
        given = &drawn;
    }
    if (kind != SYSTEM_AS_GIVEN) {
        a->own = completed(given, kind == DEFINITE_SYSTEM && !is_stencil, !resolve_choice(t, OPT_FLAGS));
        a->matrix = &a->own;
    }
    free_matrix(&drawn);
    add_sparse_input(t, a, CSR, INPUT);
    if (kind != SYSTEM_AS_GIVEN)
        set_values(t, a, kind == DEFINITE_SYSTEM, kind == DEFINITE_SYSTEM && is_stencil);
}

row_terms begin_terms(int64_t most)
{
    return (row_terms){allocate(most, sizeof(pk_wide)), allocate(most, sizeof(pk_wide))};
}

void end_terms(row_terms terms)
{
    free(terms.entries);
    free(terms.elements);
}

sparse_output add_sparse_output(test_case *t, int64_t rows, int64_t cols, int64_t nnz, array_role offsets,
                                array_role indices)
{
    const pk_index_width index = (pk_index_width)resolve_choice(t, OPT_OUT_INDEX);
    sparse_output out = {
        .offsets = add_integers(t, "the output's offsets", offsets, rows ? rows + 1 : 0, offset_bytes(index))};
    out.indices = add_integers(t, "the output's indices", indices, nnz, index_bytes(index));
    out.values = add_elements(t, "the output's values", OUTPUT, nnz);
    out.view = out.blank = (any_csr){.rows = rows,
                                     .cols = cols,
                                     .nnz = nnz,
                                     .index = index,
                                     .base = (int)resolve_choice(t, OPT_OUT_BASE),
                                     .row_ptr = out.offsets->data,
                                     .col_ind = out.indices->data,
                                     .values = out.values->data};
    return out;
}

int64_t step_between_checked_rows(const test_case *t, double terms)
{
    return (int64_t)(terms / (needs_mpfr(t->type) ? 0x1p13 : t->timing ? 0x1p22 : 0x1p18)) | 1;
}

void record_error_at(test_case *t, int64_t row, int64_t col, double ratio)
{
    if (ratio > 1)
        case_fail(t, "the result at (%" PRId64 ", %" PRId64 ") is off by %.3g times the bound", row, col, ratio);
    t->error = fmax(t->error, ratio);
}
