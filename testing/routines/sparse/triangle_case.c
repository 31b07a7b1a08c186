#include "routines/sparse/triangle_case.h"

#include "peers/peers.h"
#include "reference/checks.h"

#include <stdlib.h>

void prepare_sparse_solve(test_case *t)
{
    triangle_case *const s = t->state;
    dense_call *const c = &t->call;
    c->uplo = resolve_choice(t, OPT_UPLO);
    c->transa = resolve_choice(t, OPT_TRANS);
    c->diag = resolve_choice(t, OPT_DIAG);
    c->layout = resolve_choice(t, OPT_LAYOUT);
    c->n = resolve(t, OPT_NRHS, t->timing || draw_below(t, OPT_NRHS, 2) ? 1 : draw_below(t, OPT_LDB, 11));
    add_sparse_system(t, &s->a, GENERAL_SYSTEM);
    if (t->skipped)
        return;
    c->b = add_dense(t, "B", UPDATE, s->a.view.rows, c->n, PK_NO_TRANS, OPT_LDB);
    fill_random(t, &c->b, 1);
    t->bytes = sparse_bytes(&s->a) / 2 + 2 * stored_bytes(&c->b);
    t->calls_per_restore = 32;
    t->workspace_allowance = 3 * t->workspace_allowance + 4 * (double)s->a.view.rows * (double)t->type->scalars->bytes;
}

/* `op` has the rows of op(A). */
static void check_equation(test_case *t, const host_matrix *op, const int64_t *sources, int64_t row, int64_t col)
{
    const triangle_case *const s = t->state;
    const dense_call *const c = &t->call;
    const dense x = result_of(c->b);
    const bool is_lower = (c->uplo == PK_LOWER) == (c->transa == PK_NO_TRANS);
    const row_terms terms = begin_terms(op->offsets[row + 1] - op->offsets[row] + 1);
    int64_t count = 0;
    if (c->diag == PK_UNIT) {
        terms.entries[count] = pk_wide_make(1, 0);
        terms.elements[count++] = dense_value(t, &x, row, col);
    }
    for (int64_t entry = op->offsets[row]; entry < op->offsets[row + 1]; entry++) {
        const int64_t k = op->indices[entry];
        if (k == row ? c->diag == PK_UNIT : (k < row) != is_lower)
            continue;
        terms.entries[count] = t->type->get(s->a.values->before, sources ? sources[entry] : entry);
        if (c->transa == PK_CONJ_TRANS && t->type->is_complex)
            terms.entries[count].im = pk_wide_negated(terms.entries[count].im);
        terms.elements[count++] = dense_value(t, &x, k, col);
    }
    const expression e = residual_of_row(t, count, terms.entries, terms.elements, dense_value(t, &c->b, row, col));
    record_error_at(t, row, col, error_ratio(t->type, &e, pk_wide_make(0, 0)));
    end_terms(terms);
}

void check_sparse_solve(test_case *t)
{
    const triangle_case *const s = t->state;
    const dense_call *const c = &t->call;
    int64_t *sources = NULL;
    host_matrix transpose = c->transa == PK_NO_TRANS ? (host_matrix){0} : transposed_pattern(s->a.matrix, &sources);
    const host_matrix *const op = sources ? &transpose : s->a.matrix;
    check_output(t, &c->b);
    const int64_t step = step_between_checked_rows(t, (double)entries_in(op) * (double)c->n);
    for (int64_t row = 0; row < op->rows; row++)
        for (int64_t col = 0; col < c->n && (row % step == 0 || row == 1 || row == op->rows - 1); col++)
            check_equation(t, op, sources, row, col);
    free(sources);
    free_matrix(&transpose);
}

/* The peers write their solution apart from B. */
static void add_peer(test_case *t, sparse_operation operation)
{
    const triangle_case *const s = t->state;
    const dense_call *const c = &t->call;
    const array *const x =
        add_elements(t, "the peer's solution", OUTPUT, (int64_t)(c->b.storage->bytes / t->type->bytes));
    const sparse_call call = {.operation = operation,
                              .a = s->a.view,
                              .trans = c->transa,
                              .uplo = c->uplo,
                              .diag = c->diag,
                              .layout = c->layout,
                              .n = c->n,
                              .x = c->b.storage->data,
                              .ldx = c->b.ld,
                              .y = x->data,
                              .ldy = c->b.ld,
                              .preprocesses = true};
    if (x->data)
        add_sparse_peer(t, t->backend == PK_BACKEND_CPU ? "MKL" : "cuSPARSE", PEER, &call);
}

void add_sparse_solve_peers(test_case *t) { add_peer(t, SPSV); }
void add_analysis_peers(test_case *t) { add_peer(t, SPSV_ANALYSIS); }

void prepare_ilu0(test_case *t)
{
    triangle_case *const s = t->state;
    add_sparse_system(t, &s->a, GENERAL_SYSTEM);
    if (t->skipped)
        return;
    s->factors = add_sparse_output(t, s->a.view.rows, s->a.view.rows, s->a.view.nnz, OUTPUT, OUTPUT);
    t->bytes = 2 * sparse_bytes(&s->a);
    t->workspace_allowance *= 3;
}

/* The factors' entry at this place, or -1. */
static int64_t find_factor(const sparse_output *lu, int64_t row, int64_t col)
{
    pk_span range = {offset_after(lu, row), offset_after(lu, row + 1)};
    const int64_t end = range.end;
    while (range.begin < range.end) {
        const int64_t middle = (range.begin + range.end) / 2;
        *(index_after(lu, middle) < col ? &range.begin : &range.end) = middle + (index_after(lu, middle) < col);
    }
    return range.begin < end && index_after(lu, range.begin) == col ? range.begin : -1;
}

/* L U has A's value wherever A has an entry. Those of A's that are duplicates count as terms. */
static void check_factored_entry(test_case *t, const triangle_case *s, int64_t row, int64_t entry)
{
    const sparse_output *const lu = &s->factors;
    const host_matrix *const m = s->a.matrix;
    const int64_t col = m->indices[entry];
    const row_terms terms = begin_terms(m->offsets[row + 1] - m->offsets[row] + 1);
    int64_t count = 0;
    for (int64_t at = offset_after(lu, row); at < offset_after(lu, row + 1) && index_after(lu, at) <= pk_min(row, col);
         at++) {
        const int64_t upper = find_factor(lu, index_after(lu, at), col);
        terms.entries[count] = index_after(lu, at) == row ? pk_wide_make(1, 0) : t->type->get(lu->values->after, at);
        if (upper >= 0)
            terms.elements[count++] = t->type->get(lu->values->after, upper);
    }
    if (col == row && !s->a.view.flags) {
        terms.entries[count] = pk_wide_make(-1, 0);
        terms.elements[count++] = t->type->get(s->a.values->before, m->offsets[row + 1] - 1);
    }
    expression e = residual_of_row(t, count, terms.entries, terms.elements, t->type->get(s->a.values->before, entry));
    e.early_roundings = 2;
    EXPECT(find_factor(lu, row, col) >= 0);
    record_error_at(t, row, col, error_ratio(t->type, &e, pk_wide_make(0, 0)));
    end_terms(terms);
}

void check_ilu0(test_case *t)
{
    const triangle_case *const s = t->state;
    const host_matrix *const m = s->a.matrix;
    const int duplicates = !s->a.view.flags;
    EXPECT(s->factors.view.flags == PK_CANONICAL && s->factors.view.nnz == entries_in(m) - duplicates * m->rows);
    for (int64_t row = 0; m->rows > 0 && row <= m->rows; row++)
        EXPECT(offset_after(&s->factors, row) == m->offsets[row] - duplicates * row);
    const int64_t step =
        step_between_checked_rows(t, (double)entries_in(m) * (double)entries_in(m) / (double)(m->rows + 1) / 4);
    for (int64_t row = 0; row < m->rows && case_is_alive(t); row++) {
        const pk_span entries = {m->offsets[row], m->offsets[row + 1] - duplicates};
        for (int64_t entry = entries.begin; entry < entries.end && (row % step == 0 || row == m->rows - 1);
             entry += 1 + (entries.end - entries.begin) / 64)
            check_factored_entry(t, s, row, entry);
    }
}

void add_ilu0_peers(test_case *t)
{
    sparse_call call = {
        .operation = ILU0, .a = ((const triangle_case *)t->state)->a.view, .trans = PK_NO_TRANS, .algorithm = 1};
    add_sparse_peer(t, "cuSPARSE", PEER, &call);
    call.algorithm = 0;
    add_sparse_peer(t, "cuSPARSE, analysed before", ASIDE, &call);
}

const sweep sparse_solve_sweeps[] = {
    {"--n 0:3,17,65 --uplo all --trans all", 1, false},
    {"--rows 700 --nnz 1400 --band 3 --uplo all", 1, false},                      /* nearly a level for each row */
    {"--rows 3000 --nnz 5000 --lengths lone --uplo upper --trans n,c", 1, false}, /* one row is very long */
    {"--rows 20000 --nnz 150000 --uplo all --threads 3", 1, false},               /* threads share the levels */
    {"--matrix stencil:29 --uplo all --trans n --nrhs 1,2 --flags 1", 1,
     false}, /* too large for the caches, with rows that repeat */
    {"--matrix stencil:36 --matrix rmat:16 --uplo all --trans n,t --nrhs 1", 1, true},
    {"--matrix stencil:36 --nrhs 50 --uplo lower", 1, true},
    {0},
};

const sweep ilu0_sweeps[] = {
    {"--n 0:3,17,65 --flags all", 2, false},
    {"--rows 150 --nnz 22500", 1, false},
    {"--rows 3000 --nnz 5000 --lengths lone", 1, false},
    {"--matrix stencil:14 --threads 3 --flags all", 1, false},
    {"--matrix stencil:36 --matrix rmat:12", 1, true},
    {0},
};
