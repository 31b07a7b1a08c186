#include "matrices/sparse_input.h"

#include "harness/random.h"

#include <stdlib.h>

static void damage_offsets(sparse_input *a, int64_t kind, uint64_t seed)
{
    const any_csr *const v = &a->view;
    const size_t size = offset_bytes(v->index);
    const int64_t row = 1 + random_below(seed, 0, v->rows - 1);
    const bool far = seed % 2;
    if (kind == FIRST_OFFSET)
        set_integer(a->offsets->before, size, 0, v->base + (far ? -1 : 1));
    else if (kind == FALLING_OFFSET)
        set_integer(a->offsets->before, size, row, far ? INT32_MIN : a->matrix->offsets[row - 1] + v->base - 1);
    else if (kind == HUGE_OFFSET)
        set_integer(a->offsets->before, size, row, size == 8 ? INT64_MAX : INT32_MAX);
    else
        set_integer(a->offsets->before, size, v->rows, v->nnz + v->base + (far ? 1 : -1));
}

static void damage_index(sparse_input *a, int64_t kind, uint64_t seed)
{
    const any_csr *const v = &a->view;
    const size_t size = index_bytes(v->index);
    const bool far = seed % 2;
    const bool in_rows = a->format == COO && seed / 2 % 2;
    const int64_t near_low = a->format == ELL && v->base == 0 ? -2 : v->base - 1; /* -1 would be padding */
    const int64_t low = !far ? near_low : size == 8 ? INT64_MIN : INT32_MIN;
    /* 2^32 would be valid if its top were cut off. */
    const int64_t high = !far        ? (in_rows ? v->rows : v->cols) + v->base
                         : size == 8 ? (INT64_C(1) << 32) + v->base
                                     : INT32_MAX;
    set_integer((in_rows ? a->offsets : a->indices)->before, size,
                place_of(a, random_below(seed, 1, entries_in(a->matrix))), kind == LOW_INDEX ? low : high);
}

static void damage(test_case *t, sparse_input *a, int64_t kind)
{
    const bool has_offsets = a->format == CSR || a->format == CSC;
    if (!has_offsets && kind <= LAST_OFFSET) /* so that one sweep serves every format */
        kind = t->resolved.of[OPT_DAMAGE].number = kind % 2 ? LOW_INDEX : HIGH_INDEX;
    if (a->view.rows < 2 || (kind > LAST_OFFSET && entries_in(a->matrix) == 0)) {
        t->skipped = "the matrix is too small to damage";
        return;
    }
    t->unspecified = true;
    t->expected = kind == WRONG_FLAG ? PK_SUCCESS : PK_INVALID_STRUCTURE;
    if (kind <= LAST_OFFSET)
        damage_offsets(a, kind, t->resolved.of[OPT_SEED].number);
    else if (kind != WRONG_FLAG)
        damage_index(a, kind, t->resolved.of[OPT_SEED].number);
}

static void find_longest_row(sparse_input *a)
{
    for (int64_t row = 0; row < a->matrix->rows; row++)
        a->longest = pk_max(a->longest, a->matrix->offsets[row + 1] - a->matrix->offsets[row]);
}

void choose_matrix(test_case *t, sparse_input *a, bool canonical)
{
    a->matrix = named_matrix(t);
    if (!a->matrix) {
        /* --rows and --cols are those of the matrix, but for CSC its transpose is generated. */
        const setting width = t->given.of[OPT_OUT_WIDTH];
        const int64_t rows = resolve_size(t, OPT_ROWS);
        const int64_t cols = resolve_size(t, OPT_COLS);
        if (a->format == ELL && t->given.of[OPT_WIDTH].is_set)
            resolve(t, OPT_NNZ, rows * pk_min(cols, t->given.of[OPT_WIDTH].number));
        a->own = random_matrix(t, a->format == CSC ? cols : rows, a->format == CSC ? rows : cols, canonical,
                               width.is_set && t->timing ? width.number : INT64_MAX);
        a->matrix = &a->own;
    }
    find_longest_row(a);
}

/* Shuffling permutes the row indices, and then gives the places of each row to its entries in their order. */
static void lay_out_coo(test_case *t, sparse_input *a, bool shuffles)
{
    const host_matrix *const m = a->matrix;
    const size_t size = index_bytes(a->view.index);
    void *const rows = a->offsets->before;
    for (int64_t row = 0; row < m->rows; row++)
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++)
            set_integer(rows, size, entry, row + a->view.base);
    if (!shuffles)
        return;
    for (int64_t place = entries_in(m) - 1; place > 0; place--) {
        const int64_t other = random_below(t->resolved.of[OPT_SEED].number, place, place + 1);
        const int64_t row = get_integer(rows, size, other);
        set_integer(rows, size, other, get_integer(rows, size, place));
        set_integer(rows, size, place, row);
    }
    int64_t *const next = memcpy(allocate(m->rows, sizeof *next), m->offsets, m->rows * sizeof *next);
    a->places = allocate(entries_in(m), sizeof *a->places);
    for (int64_t place = 0; place < entries_in(m); place++)
        a->places[next[get_integer(rows, size, place) - a->view.base]++] = place;
    free(next);
}

static void lay_out_ell(test_case *t, sparse_input *a, bool has_gaps)
{
    const host_matrix *const m = a->matrix;
    memset(a->indices->before, -1, a->indices->bytes);
    a->places = allocate(entries_in(m), sizeof *a->places);
    PARALLEL_IF_LARGE(entries_in(m))
    for (int64_t row = 0; row < m->rows; row++) {
        const int64_t count = m->offsets[row + 1] - m->offsets[row];
        const int64_t gap = has_gaps ? random_below(t->resolved.of[OPT_SEED].number, row, count + 1) : count;
        for (int64_t i = 0; i < count; i++)
            a->places[m->offsets[row] + i] = (i < gap ? i : i + a->view.nnz - count) * m->rows + row;
    }
}

void add_sparse_input(test_case *t, sparse_input *a, sparse_format format, array_role role)
{
    const int64_t damage_kind = t->given.of[OPT_DAMAGE].number;
    const unsigned flags = (unsigned)resolve_choice(t, OPT_FLAGS);
    const bool in_order = flags && damage_kind != WRONG_FLAG;
    a->format = format;
    if (a->matrix != &a->own)
        choose_matrix(t, a, in_order);
    else
        find_longest_row(a);
    const host_matrix *const m = a->matrix;
    const pk_index_width index = (pk_index_width)resolve_choice(t, OPT_INDEX);
    const int base = (int)resolve_choice(t, OPT_BASE);
    const int64_t count = format != ELL ? entries_in(m)
                                        : pk_max(t->given.of[OPT_WIDTH].number,
                                                 a->longest + (t->timing ? 0 : draw_below(t, OPT_WIDTH, 3)));
    if (format == ELL && (double)m->rows * (double)count > (t->timing ? physical_memory() / 100 : 0x1p21)) {
        t->skipped = "its ELL form is too large";
        return;
    }
    const int64_t slots = format == ELL ? count * m->rows : count;
    const int64_t offsets = format == ELL || m->rows == 0 ? 0 : format == COO ? count : m->rows + 1;
    a->offsets =
        add_integers(t, "the offsets or rows", role, offsets, format == COO ? index_bytes(index) : offset_bytes(index));
    a->indices = add_integers(t, "the indices", role, slots, index_bytes(index));
    a->values = add_elements(t, "the values", role, slots);
    a->view = (any_csr){.rows = m->rows,
                        .cols = m->cols,
                        .nnz = count,
                        .index = index,
                        .base = base,
                        .flags = flags,
                        .row_ptr = a->offsets->data,
                        .col_ind = a->indices->data,
                        .values = a->values->data};
    t->workspace_allowance +=
        (double)slots * (32 + 2 * (double)t->type->bytes) + 32 * ((double)m->rows + (double)m->cols);

    if (format == COO)
        lay_out_coo(t, a, !in_order);
    else if (format == ELL)
        lay_out_ell(t, a, !in_order);
    else
        for (int64_t row = 0; row < offsets; row++)
            set_integer(a->offsets->before, offset_bytes(index), row, m->offsets[row] + base);
    PARALLEL_IF_LARGE(entries_in(m))
    for (int64_t entry = 0; entry < entries_in(m); entry++) {
        set_integer(a->indices->before, index_bytes(index), place_of(a, entry), m->indices[entry] + base);
        t->type->set(a->values->before, place_of(a, entry), matrix_value(t, m, a->values, entry));
    }
    if (damage_kind != INTACT && damage_kind <= WRONG_FLAG)
        damage(t, a, damage_kind);
}

void free_sparse_input(sparse_input *a)
{
    free_matrix(&a->own);
    free(a->places);
}

double sparse_bytes(const sparse_input *a)
{
    return (double)(a->offsets->bytes + a->indices->bytes + a->values->bytes);
}

bool is_canonical(const host_matrix *m)
{
    for (int64_t row = 0; row < m->rows; row++)
        for (int64_t entry = m->offsets[row] + 1; entry < m->offsets[row + 1]; entry++)
            if (m->indices[entry - 1] >= m->indices[entry])
                return false;
    return true;
}
