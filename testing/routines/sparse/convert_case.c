#include "routines/sparse/convert_case.h"

#include "peers/peers.h"
#include "reference/checks.h"

#include <stdlib.h>

enum { UNSET = -7 };

static void add_output(test_case *t, conversion *s, bool follows_query, bool only_counts)
{
    const host_matrix *const m = s->expected;
    const int64_t nnz = entries_in(m);
    const pk_index_width index = (pk_index_width)resolve_choice(t, OPT_OUT_INDEX);
    const int base = (int)resolve_choice(t, OPT_OUT_BASE);
    const bool has_offsets = follows_query && !only_counts && !t->timing;
    const int64_t offsets = m->rows > 0 || draw_below(t, OPT_OUT_BASE, 4) < 2 ? m->rows + 1 : 0;
    s->offsets = s->format == COO ? add_integers(t, "the output's rows", OUTPUT, nnz, index_bytes(index))
                                  : add_integers(t, "the output's offsets", has_offsets ? INPUT : OUTPUT, offsets,
                                                 offset_bytes(index));
    s->indices = add_integers(t, "the output's indices", OUTPUT, only_counts ? 0 : nnz, index_bytes(index));
    s->values = add_elements(t, "the output's values", OUTPUT, only_counts ? 0 : nnz);
    s->blank = (any_csr){.rows = m->rows,
                         .cols = m->cols,
                         .nnz = only_counts ? UNSET : nnz,
                         .index = index,
                         .base = base,
                         .flags = ~0U,
                         .row_ptr = s->offsets->data,
                         .col_ind = s->indices->data,
                         .values = s->values->data};
    t->bytes += (double)(s->offsets->bytes + s->indices->bytes + s->values->bytes);
    t->workspace_allowance += 8 * (double)m->rows;

    for (int64_t row = 0; has_offsets && row < offsets; row++)
        set_integer(s->offsets->before, offset_bytes(index), row, m->offsets[row] + base);
    if (has_offsets && t->given.of[OPT_DAMAGE].number == WRONG_COUNT && m->rows > 1) {
        const int64_t wrong[] = {m->offsets[m->rows / 2] + 1, m->offsets[m->rows / 2] - 1, INT32_MAX - 1, INT32_MIN};
        set_integer(s->offsets->before, offset_bytes(index), m->rows / 2,
                    wrong[t->resolved.of[OPT_SEED].number % COUNT_OF(wrong)] + base);
        t->expected = PK_INVALID_STRUCTURE;
        t->unspecified = true;
    }
}

void prepare_conversion(test_case *t, sparse_format from, sparse_format to, bool only_counts)
{
    conversion *const s = t->state;
    add_sparse_input(t, &s->a, from, INPUT);
    if (t->skipped)
        return;
    s->format = to;
    s->expected = s->a.matrix;
    s->source_values = s->a.values;
    if (from == CSC || to == CSC) {
        s->made = transposed_pattern(s->a.matrix, &s->sources);
        s->expected = &s->made;
    }
    t->bytes = only_counts ? (double)s->a.indices->bytes : sparse_bytes(&s->a);
    add_output(t, s, from == ELL, only_counts);
}

/* Stored zeros are written into the dense matrix with their signs, and left out of the expected pattern. One value is
 * NaN, which is not zero. */
static void fill_dense_input(test_case *t, conversion *s)
{
    const host_matrix *const m = s->a.matrix;
    const dense *const full = &t->call.a;
    s->made = allocate_matrix(m->rows, m->cols, entries_in(m));
    s->sources = allocate(entries_in(m), sizeof *s->sources);
    fill_random(t, full, 0);
    int64_t kept = s->made.offsets[0] = 0;
    for (int64_t row = 0; row < m->rows; s->made.offsets[++row] = kept) {
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++) {
            s->sources[kept] = dense_offset(full, row, m->indices[entry]);
            s->made.indices[kept] = m->indices[entry];
            t->type->set(full->storage->before, s->sources[kept],
                         entry == 2 && t->type->has_nan ? pk_wide_make(NAN, 0)
                                                        : matrix_value(t, m, full->storage, entry));
            kept += !wide_is_zero(t->type->get(full->storage->before, s->sources[kept]));
        }
    }
}

void prepare_from_dense(test_case *t, bool only_counts)
{
    conversion *const s = t->state;
    t->call.layout = resolve_choice(t, OPT_LAYOUT);
    choose_matrix(t, &s->a, true);
    const host_matrix *const m = s->a.matrix;
    t->bytes = (double)m->rows * (double)m->cols * (double)t->type->bytes;
    if (t->bytes > (t->timing ? physical_memory() / 4 : 0x1p26)) {
        t->skipped = "its dense form is too large";
        return;
    }
    t->call.a = add_dense(t, "the dense matrix", INPUT, m->rows, m->cols, PK_NO_TRANS, OPT_LD);
    fill_dense_input(t, s);
    s->a.view.flags = PK_CANONICAL;
    s->expected = &s->made;
    s->source_values = t->call.a.storage;
    add_output(t, s, true, only_counts);
}

static bool has_right_row(const test_case *t, const conversion *s, int64_t row, bool has_entries)
{
    const host_matrix *const m = s->expected;
    const any_csr *const out = &s->out;
    const size_t size = t->type->bytes;
    bool right = s->format == COO ||
                 get_integer(s->offsets->after, offset_bytes(out->index), row + 1) == m->offsets[row + 1] + out->base;
    for (int64_t entry = m->offsets[row]; has_entries && entry < m->offsets[row + 1]; entry++) {
        const int64_t source = s->sources ? s->sources[entry] : place_of(&s->a, entry);
        right &=
            get_integer(s->indices->after, index_bytes(out->index), entry) == m->indices[entry] + out->base &&
            memcmp(s->values->after + entry * size, s->source_values->before + source * size, size) == 0 &&
            (s->format != COO || get_integer(s->offsets->after, index_bytes(out->index), entry) == row + out->base);
    }
    return right;
}

static void check_rows(test_case *t, const conversion *s, bool has_entries)
{
    EXPECT(s->out.nnz == entries_in(s->expected));
    if (s->format != COO && s->offsets->data)
        EXPECT(get_integer(s->offsets->after, offset_bytes(s->out.index), 0) == s->out.base);
    PARALLEL_IF_LARGE(entries_in(s->expected), schedule(dynamic, 1024))
    for (int64_t row = 0; row < s->expected->rows; row++)
        if (!has_right_row(t, s, row, has_entries))
            case_fail(t, "row %" PRId64 " of the output is wrong", row);
}

void check_format_conversion(test_case *t)
{
    const conversion *const s = t->state;
    const bool only_counts = s->blank.nnz == UNSET;
    if (only_counts && t->expected != PK_SUCCESS)
        EXPECT(s->out.nnz == UNSET);
    if (t->unspecified)
        return;
    EXPECT(s->out.flags == (only_counts ? ~0U : s->a.view.flags));
    check_rows(t, s, !only_counts);
}

void add_conversion_peers(test_case *t)
{
    const conversion *const s = t->state;
    const bool transposes = s->a.format == CSC || s->format == CSC;
    if (t->backend == PK_BACKEND_CPU) {
        if (transposes || s->a.format == COO)
            add_scipy_conversion(t, &s->a);
    } else if (transposes) {
        add_sparse_peer(t, "cuSPARSE", PEER, &(sparse_call){.operation = CSR_TO_CSC, .a = s->a.view, .out = s->blank});
    } else if (t->call.a.storage) {
        sparse_call call = {.operation = DENSE_TO_SPARSE, .a = s->blank, .layout = t->call.layout};
        call.x = t->call.a.storage->data;
        call.ldx = t->call.a.ld;
        add_sparse_peer(t, "cuSPARSE", PEER, &call);
    }
}

void prepare_sorting(test_case *t)
{
    conversion *const s = t->state;
    resolve(t, OPT_FLAGS, t->timing ? 0 : draw_below(t, OPT_FLAGS, 4) == 0);
    add_sparse_input(t, &s->a, CSR, UPDATE);
    const host_matrix *const m = s->a.matrix;
    s->made = allocate_matrix(m->rows, m->cols, entries_in(m));
    memcpy(s->made.offsets, m->offsets, (m->rows + 1) * sizeof *m->offsets);
    s->sources = allocate(entries_in(m), sizeof *s->sources);
    for (int64_t row = 0; row < m->rows; row++)
        sort_row(m, row, s->sources + m->offsets[row]);
    for (int64_t entry = 0; entry < entries_in(m); entry++)
        s->made.indices[entry] = m->indices[s->sources[entry]];
    t->workspace_allowance -= 32 * (double)m->cols;

    s->expected = &s->made;
    s->source_values = s->values = s->a.values;
    s->offsets = s->a.offsets;
    s->indices = s->a.indices;
    s->blank = s->a.view;
    t->unspecified = t->expected != PK_SUCCESS; /* a wrong PK_CANONICAL flag does no harm */
    t->bytes = 2 * sparse_bytes(&s->a);
    t->calls_per_restore = 1;
}

static void expect_untouched(test_case *t, const conversion *s)
{
    for (const array *x = t->arrays; x < t->arrays + t->array_count; x++)
        check_unchanged(t, x);
    EXPECT(s->out.nnz == s->blank.nnz && s->out.flags == s->blank.flags);
}

void check_sorting(test_case *t)
{
    const conversion *const s = t->state;
    if (t->expected != PK_SUCCESS) {
        expect_untouched(t, s);
        return;
    }
    EXPECT(s->out.flags == (is_canonical(s->expected) ? PK_CANONICAL : 0));
    check_rows(t, s, true);
}

/* Returns the entry after the run that starts at `first`. */
static int64_t check_sum(test_case *t, const conversion *s, int64_t first, int64_t end, int64_t kept, pk_wide *terms)
{
    const size_t size = t->type->bytes;
    expression sum = {.x = terms, .alpha = pk_wide_make(1, 0)};
    for (; first + sum.count < end && s->made.indices[first + sum.count] == s->made.indices[first]; sum.count++)
        terms[sum.count] = t->type->get(s->values->before, s->sources[first + sum.count]);
    EXPECT(get_integer(s->indices->after, index_bytes(s->out.index), kept) == s->made.indices[first] + s->out.base);
    if (sum.count == 1)
        EXPECT(memcmp(s->values->after + kept * size, s->values->before + s->sources[first] * size, size) == 0);
    else
        t->error = fmax(t->error, error_ratio(t->type, &sum, t->type->get(s->values->after, kept)));
    return first + sum.count;
}

void check_summing(test_case *t)
{
    const conversion *const s = t->state;
    if (t->expected != PK_SUCCESS) {
        expect_untouched(t, s);
        return;
    }
    pk_wide *const terms = allocate(s->a.longest, sizeof *terms);
    int64_t kept = 0;
    for (int64_t row = 0, entry = 0; row < s->made.rows; row++) {
        while (entry < s->made.offsets[row + 1])
            entry = check_sum(t, s, entry, s->made.offsets[row + 1], kept++, terms);
        EXPECT(get_integer(s->offsets->after, offset_bytes(s->out.index), row + 1) == kept + s->out.base);
    }
    EXPECT(t->error <= 1 && s->out.nnz == kept && s->out.flags == PK_CANONICAL);
    free(terms);
}

void clean_up_conversion(test_case *t)
{
    conversion *const s = t->state;
    free_sparse_input(&s->a);
    free_matrix(&s->made);
    free(s->sources);
}
