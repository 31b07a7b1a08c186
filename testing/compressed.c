#include "compressed.h"

#include "random.h"
#include "reference.h"

#include <math.h>
#include <stdlib.h>

static void set_integer(const array *x, size_t bytes, int64_t i, int64_t value)
{
    if (bytes == 8)
        ((int64_t *)x->before)[i] = value;
    else
        ((int32_t *)x->before)[i] = (int32_t)value;
}

static void damage(trial *t, compressed *a, int64_t kind)
{
    const any_csr *const v = &a->view;
    const size_t offset_size = offset_bytes(v->index);
    const size_t index_size = index_bytes(v->index);
    if ((v->nnz == 0 && kind > LAST_OFFSET) || v->rows < 2) {
        t->skipped = "the matrix is too small to damage";
        return;
    }
    const uint64_t seed = t->settled.of[OPT_SEED].number;
    const int64_t line = 1 + random_below(seed, 0, v->rows - 1);
    const int64_t entry = random_below(seed, 1, pk_max(v->nnz, 1));
    const bool far = seed % 2;
    t->unspecified = true;
    t->expected = kind == FALSE_MARK ? PK_SUCCESS : PK_INVALID_STRUCTURE;
    if (kind == FIRST_OFFSET)
        set_integer(a->offsets, offset_size, 0, v->base + (far ? -1 : 1));
    else if (kind == FALLING_OFFSET)
        set_integer(a->offsets, offset_size, line, far ? INT32_MIN : a->matrix->offsets[line - 1] + v->base - 1);
    else if (kind == HUGE_OFFSET)
        set_integer(a->offsets, offset_size, line, offset_size == 8 ? INT64_MAX : INT32_MAX);
    else if (kind == LAST_OFFSET)
        set_integer(a->offsets, offset_size, v->rows, v->nnz + v->base + (far ? 1 : -1));
    else if (kind == LOW_INDEX)
        set_integer(a->indices, index_size, entry, !far ? v->base - 1 : index_size == 8 ? INT64_MIN : INT32_MIN);
    else if (kind == HIGH_INDEX) /* 2^32 would be valid if its top were cut off */
        set_integer(a->indices, index_size, entry,
                    !far              ? v->cols + v->base
                    : index_size == 8 ? (INT64_C(1) << 32) + v->base
                                      : INT32_MAX);
}

static void choose_matrix(trial *t, compressed *a, bool canonical, bool by_columns)
{
    a->matrix = named_matrix(t);
    if (a->matrix)
        return;
    /* --rows and --cols speak of the matrix, and the generator of its lines. */
    const setting width = t->given.of[OPT_OUT_WIDTH];
    const int64_t rows = settle_size(t, OPT_ROWS);
    const int64_t cols = settle_size(t, OPT_COLS);
    a->own = random_matrix(t, by_columns ? cols : rows, by_columns ? rows : cols, canonical,
                           width.is_set && t->timing ? width.number : INT64_MAX);
    a->matrix = &a->own;
}

void add_compressed(trial *t, compressed *a, bool by_columns)
{
    const int64_t harm = t->given.of[OPT_DAMAGE].number;
    const unsigned flags = (unsigned)settle_choice(t, OPT_FLAGS);
    choose_matrix(t, a, flags && harm != FALSE_MARK, by_columns);
    const host_matrix *const m = a->matrix;
    const pk_index_width index = (pk_index_width)settle_choice(t, OPT_INDEX);
    const int base = (int)settle_choice(t, OPT_BASE);
    const int64_t nnz = m->offsets[m->rows];
    a->offsets = add_integers(t, "the offsets", INPUT, m->rows ? m->rows + 1 : 0, offset_bytes(index));
    a->indices = add_integers(t, "the indices", INPUT, nnz, index_bytes(index));
    a->values = add_elements(t, "the values", INPUT, nnz);
    a->view = (any_csr){m->rows, m->cols, nnz, index, base, flags, a->offsets->data, a->indices->data, a->values->data};

    for (int64_t line = 0; m->rows > 0 && line <= m->rows; line++)
        set_integer(a->offsets, offset_bytes(index), line, m->offsets[line] + base);
    for (int64_t line = 0; line < m->rows; line++)
        a->longest = pk_max(a->longest, m->offsets[line + 1] - m->offsets[line]);
    PARALLEL_IF_LARGE(nnz)
    for (int64_t entry = 0; entry < nnz; entry++) {
        set_integer(a->indices, index_bytes(index), entry, m->indices[entry] + base);
        t->type->set(a->values->before, entry, matrix_value(t, m, a->values, entry));
    }
    if (harm != INTACT && harm != NARROW_WIDTH)
        damage(t, a, harm);
}

double compressed_bytes(const compressed *a)
{
    return (double)(a->offsets->bytes + a->indices->bytes + a->values->bytes);
}

typedef struct {
    int64_t position, entry;
} placed;

static int compare_placed(const void *left, const void *right)
{
    return (int)pk_clamp(((const placed *)left)->position - ((const placed *)right)->position, -1, 1);
}

/* A lone entry arrives bit for bit, and duplicates within the bound of their sum. Checked elements are cleared. */
static double check_line(trial *t, const compressed *a, const dense *x, int64_t line)
{
    const size_t size = t->type->bytes;
    const int64_t first = a->matrix->offsets[line];
    const int64_t count = a->matrix->offsets[line + 1] - first;
    placed *const entries = allocate(count, sizeof *entries);
    pk_wide *const terms = allocate(count, sizeof *terms);
    for (int64_t i = 0; i < count; i++)
        entries[i] = (placed){a->matrix->indices[first + i], first + i};
    if (!a->view.flags)
        qsort(entries, count, sizeof *entries, compare_placed);

    double worst = 0;
    for (int64_t i = 0; i < count;) {
        const placed head = entries[i];
        expression sum = {.x = terms, .alpha = pk_wide_make(1, 0)};
        while (i < count && entries[i].position == head.position)
            terms[sum.count++] = t->type->get(a->values->before, entries[i++].entry);
        sum.early_roundings = (int)sum.count;
        const int64_t at = dense_offset(x, line, head.position);
        const double share = sum.count > 1 ? share_of_bound(t->type, &sum, t->type->get(x->storage->after, at))
                             : memcmp(x->storage->after + at * size, a->values->before + head.entry * size, size) == 0
                                 ? 0
                                 : INFINITY;
        if (share > 1)
            trial_fail(t, "position %" PRId64 " of line %" PRId64 " is wrong", head.position, line);
        worst = fmax(worst, share);
        t->type->set(x->storage->after, at, pk_wide_make(0, 0));
    }
    free(entries);
    free(terms);
    return worst;
}

static bool holds_zeros(const trial *t, const char *elements, int64_t count)
{
    _Alignas(64) char zero[256];
    const size_t size = t->type->bytes;
    t->type->set(zero, 0, pk_wide_make(0, 0));
    return count == 0 ||
           (memcmp(elements, zero, size) == 0 && memcmp(elements, elements + size, (count - 1) * size) == 0);
}

void check_expansion(trial *t, const compressed *a, const dense *x)
{
    check_padding(t, x);
    if (t->unspecified || x->rows == 0 || x->cols == 0)
        return;
    double worst = 0;
    PARALLEL_IF_LARGE(a->view.nnz, reduction(max : worst))
    for (int64_t line = 0; line < x->rows; line++)
        worst = fmax(worst, check_line(t, a, x, line));
    t->error = worst;

    PARALLEL_IF_LARGE(x->rows * x->cols)
    for (int64_t run = 0; run < (x->by_columns ? x->cols : x->rows); run++)
        if (!holds_zeros(t, x->storage->after + run * x->ld * t->type->bytes, x->by_columns ? x->rows : x->cols))
            trial_fail(t, "an element without an entry is not zero, in run %" PRId64 " of the output", run);
}

void check_ell(trial *t, const compressed *a, int64_t width, const array *indices, size_t bytes_each, int base,
               const array *values)
{
    const host_matrix *const m = a->matrix;
    const size_t size = t->type->bytes;
    PARALLEL_IF_LARGE(m->rows * width)
    for (int64_t row = 0; row < m->rows; row++) {
        for (int64_t slot = 0; slot < width; slot++) {
            const int64_t entry = m->offsets[row] + slot;
            const int64_t index = get_integer(indices->after, bytes_each, slot * m->rows + row);
            const char *const value = values->after + (slot * m->rows + row) * size;
            const bool right =
                entry < m->offsets[row + 1]
                    ? index == m->indices[entry] + base && memcmp(value, a->values->before + entry * size, size) == 0
                    : index == -1 && holds_zeros(t, value, 1);
            if (!right)
                trial_fail(t, "slot %" PRId64 " of row %" PRId64 " is wrong", slot, row);
        }
    }
}
