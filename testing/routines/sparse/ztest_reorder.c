/* csr_diagonal, csr_scale and csr_permute. */
#include "routines/ztester.h"

#include "harness/random.h"
#include "matrices/sparse_system.h"

#include <stdlib.h>

typedef struct {
    sparse_input a;
    array *vectors[2]; /* the diagonal; or for the rows and the columns, each of which may be NULL */
    sparse_output out;
} state;

static void *data_of(const array *x) { return x ? x->data : NULL; }

static void prepare_diagonal(test_case *t)
{
    state *const s = t->state;
    add_sparse_input(t, &s->a, CSR, INPUT);
    s->vectors[0] = add_elements(t, "the diagonal", OUTPUT, pk_min(s->a.view.rows, s->a.view.cols));
    t->bytes = (double)(s->a.offsets->bytes + s->a.indices->bytes + 2 * s->vectors[0]->bytes);
    if (largest_value(s->a.matrix) > greatest_power(t->type))
        t->skipped = "the values are too large for the type";
}

static pk_status run_diagonal(test_case *t)
{
    const state *const s = t->state;
    return pk_zcsr_diagonal(t->ctx, VIEW(pk_zcsr_of, &s->a.view), s->vectors[0]->data);
}

static void check_diagonal(test_case *t)
{
    const state *const s = t->state;
    const host_matrix *const m = s->a.matrix;
    const row_terms terms = begin_terms(s->a.longest);
    for (int64_t row = 0; row < pk_min(m->rows, m->cols); row += step_between_checked_rows(t, (double)m->rows)) {
        expression e = {.alpha.re.hi = 1, .x = terms.entries};
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++)
            if (m->indices[entry] == row)
                terms.entries[e.count++] = t->type->get(s->a.values->before, entry);
        record_error_at(t, row, row, error_ratio(t->type, &e, t->type->get(s->vectors[0]->after, row)));
    }
    end_terms(terms);
}

/* One case in four leaves each side out. */
static bool has_side(const test_case *t, int side)
{
    return t->timing || draw_below(t, side ? OPT_COLS : OPT_ROWS, 4) > 0;
}

static void prepare_scale(test_case *t)
{
    state *const s = t->state;
    add_sparse_input(t, &s->a, CSR, UPDATE);
    for (int side = 0; side < 2; side++) {
        const int64_t n = side ? s->a.view.cols : s->a.view.rows;
        s->vectors[side] = has_side(t, side) ? add_elements(t, "the factors", INPUT, n) : NULL;
        for (int64_t i = 0; s->vectors[side] && i < n; i++) /* those of the rows are exact */
            t->type->set(s->vectors[side]->before, i,
                         side ? random_element(t, s->vectors[side], i, 1) : pk_wide_make(i % 3 - 1.0, 0));
    }
    t->bytes = sparse_bytes(&s->a) + (double)s->a.values->bytes;
    t->calls_per_restore = 8;
    if (largest_value(s->a.matrix) > greatest_power(t->type) / 4)
        t->skipped = "the values are too large for the type";
}

static pk_status run_scale(test_case *t)
{
    const state *const s = t->state;
    return pk_zcsr_scale(t->ctx, data_of(s->vectors[0]), data_of(s->vectors[1]), VIEW(pk_zcsr_of, &s->a.view));
}

static void check_scale(test_case *t)
{
    const state *const s = t->state;
    const host_matrix *const m = s->a.matrix;
    const pk_wide one = pk_wide_make(1, 0);
    check_unchanged(t, s->a.offsets);
    check_unchanged(t, s->a.indices);
    if (t->expected != PK_SUCCESS)
        check_unchanged(t, s->a.values);
    for (int64_t row = 0; t->expected == PK_SUCCESS && row < m->rows;
         row += step_between_checked_rows(t, (double)entries_in(m))) {
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++) {
            const pk_wide value = t->type->get(s->a.values->before, entry);
            const pk_wide of_col = s->vectors[1] ? t->type->get(s->vectors[1]->before, m->indices[entry]) : one;
            const expression e = {.count = 1,
                                  .alpha = s->vectors[0] ? t->type->get(s->vectors[0]->before, row) : one,
                                  .x = &value,
                                  .y = &of_col};
            record_error_at(t, row, m->indices[entry],
                            error_ratio(t->type, &e, t->type->get(s->a.values->after, entry)));
        }
    }
}

static void prepare_permute(test_case *t)
{
    state *const s = t->state;
    add_sparse_input(t, &s->a, CSR, INPUT);
    const any_csr *const a = &s->a.view;
    for (int side = 0; side < 2; side++) {
        const int64_t n = side ? a->cols : a->rows;
        s->vectors[side] = has_side(t, side) ? add_integers(t, "the order", INPUT, n, sizeof(int32_t)) : NULL;
        for (int64_t i = 0; s->vectors[side] && i < n; i++) {
            int32_t *const order = (int32_t *)s->vectors[side]->before;
            const int64_t other = random_below(t->draws + side, i, i + 1);
            order[i] = order[other];
            order[other] = (int32_t)i + a->base;
        }
    }
    s->out = add_sparse_output(t, a->rows, a->cols, a->nnz, OUTPUT, OUTPUT);
    t->bytes = 2 * sparse_bytes(&s->a);
    t->workspace_allowance *= 2;
}

static pk_status run_permute(test_case *t)
{
    state *const s = t->state;
    pk_zcsr out = pk_zcsr_of(&s->out.blank);
    const pk_status status =
        pk_zcsr_permute(t->ctx, VIEW(pk_zcsr_of, &s->a.view), data_of(s->vectors[0]), data_of(s->vectors[1]), &out);
    s->out.view.flags = out.flags;
    return status;
}

static int64_t origin_of(const state *s, int side, int64_t i)
{
    return s->vectors[side] ? ((const int32_t *)s->vectors[side]->before)[i] - s->a.view.base : i;
}

/* A row whose columns have moved is sorted again, and duplicates keep their order. */
static void check_permute(test_case *t)
{
    const state *const s = t->state;
    if (t->expected != PK_SUCCESS) {
        check_unchanged(t, s->out.offsets);
        return;
    }
    const host_matrix *const m = s->a.matrix;
    host_matrix renamed = allocate_matrix(m->rows, m->cols, entries_in(m));
    int64_t *const places = allocate(m->cols, sizeof *places);
    int64_t *const entries = allocate(s->a.longest, sizeof *entries);
    memcpy(renamed.offsets, m->offsets, (m->rows + 1) * sizeof *m->offsets);
    for (int64_t col = 0; col < m->cols; col++)
        places[origin_of(s, 1, col)] = col;
    for (int64_t entry = 0; entry < entries_in(m); entry++)
        renamed.indices[entry] = (int32_t)places[m->indices[entry]];
    for (int64_t row = 0, at = 0; row < m->rows && case_is_alive(t); row++) {
        const int64_t from = origin_of(s, 0, row);
        EXPECT(offset_after(&s->out, row) == at);
        sort_row(&renamed, from, entries);
        for (int64_t i = 0; i < m->offsets[from + 1] - m->offsets[from]; i++, at++) {
            const int64_t entry = s->vectors[1] ? entries[i] : m->offsets[from] + i;
            EXPECT(index_after(&s->out, at) == renamed.indices[entry]);
            EXPECT(memcmp(s->out.values->after + at * sizeof(pk_z_t), s->a.values->before + entry * sizeof(pk_z_t),
                          sizeof(pk_z_t)) == 0);
        }
    }
    EXPECT(s->out.view.flags == s->a.view.flags && (m->rows == 0 || offset_after(&s->out, m->rows) == entries_in(m)));
    free_matrix(&renamed);
    free(places);
    free(entries);
}

static void clean_up(test_case *t) { free_sparse_input(&((state *)t->state)->a); }

#define SWEEPS                                                                                                         \
    {"--n 0:3,17,65 --flags all", 2, false},                                                                           \
    {                                                                                                                  \
        "--rows 900 --cols 800 --nnz 20000 --lengths lone --flags 0 --threads 3", 2, false                             \
    }
static const sweep sweeps[] = {SWEEPS, {0}};
static const sweep with_damage[] = {
    SWEEPS, {"--rows 37 --cols 41 --nnz 300 --damage falling-offset,high-index", 1, false}, {0}};

#define TESTER(name, ...)                                                                                              \
    {                                                                                                                  \
        .workload = "--matrix stencil --matrix rmat", .state_bytes = sizeof(state), .prepare = prepare_##name,         \
        .run = run_##name, .check = check_##name, .clean_up = clean_up, __VA_ARGS__                                    \
    }

const routine_tester pk_zcsr_diagonal_tester = TESTER(diagonal, .sweeps = sweeps);
const routine_tester pk_zcsr_scale_tester = TESTER(scale, .sweeps = with_damage, .waits = true);
const routine_tester pk_zcsr_permute_tester = TESTER(permute, .sweeps = with_damage, .waits = true);
