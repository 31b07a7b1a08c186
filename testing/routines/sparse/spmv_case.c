#include "routines/sparse/spmv_case.h"

#include "peers/peers.h"
#include "reference/checks.h"

#include <stdlib.h>

static dense add_operand(test_case *t, const char *name, array_role role, int64_t rows, option ld)
{
    if (((const sparse_product *)t->state)->is_vector)
        return (dense){
            .storage = add_elements(t, name, role, rows), .rows = rows, .cols = 1, .ld = rows, .by_columns = true};
    return add_dense(t, name, role, rows, t->call.n, PK_NO_TRANS, ld);
}

/* A row of X that no entry refers to is poison, so that a kernel whose padding reads it is caught. */
static void fill_x(test_case *t, const sparse_product *s)
{
    const dense_call *const c = &t->call;
    fill_random(t, &c->b, 1);
    if (t->timing)
        return;
    bool *const used = memset(allocate(c->b.rows, sizeof *used), 0, c->b.rows);
    for (int64_t entry = 0; entry < entries_in(s->op); entry++)
        used[s->op->indices[entry]] = true;
    for (int64_t i = 0; i < c->b.rows; i++)
        for (int64_t j = 0; !used[i] && j < c->b.cols; j++)
            memset(c->b.storage->before + dense_offset(&c->b, i, j) * t->type->bytes, c->b.storage->poison,
                   t->type->bytes);
    free(used);
}

static void resolve_variation(test_case *t, const sparse_product *s, bool is_vector)
{
    const bool scatters = s->op != s->a.matrix || (s->a.format == COO && !s->a.view.flags);
    const setting deterministic = t->given.of[OPT_DETERMINISTIC];
    if (scatters && is_vector && t->backend == PK_BACKEND_CPU)
        t->bits_vary = BY_THREADS;
    else if (scatters && deterministic.is_set && !deterministic.number)
        t->bits_vary = BY_CHANCE;
}

void prepare_sparse_product(test_case *t, sparse_format format, bool is_vector)
{
    sparse_product *const s = t->state;
    dense_call *const c = &t->call;
    s->ctx = t->ctx;
    s->is_vector = is_vector;
    c->alpha = resolve_scalar(t, OPT_ALPHA, "1");
    c->beta = resolve_scalar(t, OPT_BETA, "0");
    c->transa = resolve_choice(t, OPT_TRANS);
    c->layout = is_vector ? PK_COL_MAJOR : resolve_choice(t, OPT_LAYOUT);
    add_sparse_input(t, &s->a, format, INPUT);
    if (!t->skipped && largest_value(s->a.matrix) > greatest_power(t->type) / 256)
        t->skipped = "the values are too large for the type";
    if (t->skipped)
        return;
    s->op = s->a.matrix;
    if ((format == CSC) == (c->transa == PK_NO_TRANS)) {
        s->transpose = transposed_pattern(s->a.matrix, &s->sources);
        s->op = &s->transpose;
    }
    c->n = is_vector ? 1 : resolve(t, OPT_N, t->timing ? 8 : draw_below(t, OPT_N, 40));
    c->b = add_operand(t, "X", INPUT, s->op->cols, OPT_LDB);
    c->c = add_operand(t, "Y", wide_is_zero(c->beta.value) ? OUTPUT : UPDATE, s->op->rows, OPT_LDC);
    if (!wide_is_zero(c->alpha.value))
        fill_x(t, s);
    if (!wide_is_zero(c->beta.value))
        fill_random(t, &c->c, 1);

    resolve_variation(t, s, is_vector);
    if (t->expected != PK_SUCCESS)
        EXPECT_OK(create_with("PK_CHECK", "1", t->backend, &s->ctx));
    t->bytes = sparse_bytes(&s->a) + (double)c->b.storage->bytes +
               (double)c->c.storage->bytes * (wide_is_zero(c->beta.value) ? 1 : 2);
    t->calls_per_restore = wide_is_zero(c->beta.value) ? 0 : 16;
    t->workspace_allowance += is_vector || t->backend == PK_BACKEND_CPU ? 0 : 512 * (double)c->b.rows;
}

static double check_row(test_case *t, const sparse_product *s, int64_t row, int64_t step)
{
    const dense_call *const c = &t->call;
    const int64_t first = s->op->offsets[row];
    const int64_t count = wide_is_zero(c->alpha.value) ? 0 : s->op->offsets[row + 1] - first;
    pk_wide *const terms = allocate(2 * count, sizeof *terms);
    for (int64_t i = 0; i < count; i++) {
        terms[i] = t->type->get(s->a.values->before, place_of(&s->a, s->sources ? s->sources[first + i] : first + i));
        if (c->transa == PK_CONJ_TRANS && t->type->is_complex)
            terms[i].im = pk_wide_negated(terms[i].im);
    }
    double worst = 0;
    for (int64_t col = row % step; col < c->c.cols; col += step) {
        for (int64_t i = 0; i < count; i++)
            terms[count + i] = t->type->get(c->b.storage->before, dense_offset(&c->b, s->op->indices[first + i], col));
        const int64_t at = dense_offset(&c->c, row, col);
        expression e = {.count = count, .alpha = c->alpha.value, .x = terms, .y = terms + count, .beta = c->beta.value};
        e.c = wide_is_zero(c->beta.value) ? c->beta.value : t->type->get(c->c.storage->before, at);
        e.is_random = has_random_errors(t);
        const double ratio = error_ratio(t->type, &e, t->type->get(c->c.storage->after, at));
        if (ratio > 1)
            case_fail(t, "Y(%" PRId64 ", %" PRId64 ") is off by %.3g times the bound", row, col, ratio);
        worst = fmax(worst, ratio);
    }
    free(terms);
    return worst;
}

void check_sparse_product(test_case *t)
{
    const sparse_product *const s = t->state;
    const dense_call *const c = &t->call;
    if (t->expected != PK_SUCCESS) {
        check_unchanged(t, c->c.storage);
        return;
    }
    check_output(t, &c->c);
    /* Columns are skipped before rows are. The steps are odd, so that every lane of a vector is checked. */
    const int64_t most_terms = needs_mpfr(t->type) ? 1 << 13 : t->timing ? 1 << 23 : 1 << 19;
    const int64_t terms = entries_in(s->op) + 4 * s->op->rows;
    const int64_t col_step = pk_clamp(terms * c->c.cols / most_terms | 1, 1, pk_max(c->c.cols, 1));
    const int64_t row_step = terms / most_terms | 1;
    double worst = 0;
    PARALLEL_IF_LARGE(terms * 4, schedule(dynamic, 1024) reduction(max : worst))
    for (int64_t row = 0; row < s->op->rows; row++)
        if (row % row_step == 0 || row < 2 || row == s->op->rows - 1)
            worst = fmax(worst, check_row(t, s, row, col_step));
    t->error = worst;
}

void add_product_peers(test_case *t, bool preprocesses)
{
    const sparse_product *const s = t->state;
    const dense_call *const c = &t->call;
    sparse_call call = {.operation = s->is_vector ? SPMV : SPMM,
                        .format = s->a.format,
                        .a = s->a.view,
                        .trans = c->transa,
                        .layout = c->layout,
                        .n = c->n,
                        .alpha = c->alpha.bytes,
                        .x = c->b.storage->data,
                        .ldx = c->b.ld,
                        .beta = c->beta.bytes,
                        .y = c->c.storage->data,
                        .ldy = c->c.ld,
                        .preprocesses = preprocesses};
    if (t->backend == PK_BACKEND_CPU) {
        add_sparse_peer(t, "MKL", PEER, &call);
        return;
    }
    for (; call.algorithm < (s->is_vector ? 2 : 3); call.algorithm++)
        add_sparse_peer(t, "cuSPARSE", PEER, &call);
    call.operation = SELL_SPMV;
    if (s->is_vector && preprocesses && c->transa == PK_NO_TRANS)
        add_sparse_peer(t, "cuSPARSE, given sliced ELL", ASIDE, &call);
}

void free_sparse_product(test_case *t)
{
    sparse_product *const s = t->state;
    free_sparse_input(&s->a);
    free_matrix(&s->transpose);
    free(s->sources);
    if (s->ctx != t->ctx)
        pk_context_destroy(s->ctx);
}

const sweep spmv_sweeps[] = {
    {"--n 0:3,17,65 --trans all --index all --flags all", 1, false},
    {"--trans all --flags all", 4, false},
    {"--rows 37 --cols 41 --nnz 300 --alpha 1 --damage " INDEX_DAMAGE, 4, false},
    {"--rows 9 --cols 90000 --nnz 80000 --lengths lone --trans n,c --flags all --alpha 0.75-1.25i", 1, false},
    {"--rows 90000 --cols 9 --nnz 80000 --trans n,t --flags all --alpha 1", 1, false},
    /* the threads' partial sums are added */
    {"--rows 60000 --cols 70000 --nnz 40000 --trans n,t --flags 0 --threads 7 --alpha 1", 1, false},
    {"--rows 300000 --cols 200000 --nnz 40 --trans n,t --alpha -1", 1, false},
    {"--matrix stencil:17 --matrix rmat:12 --trans n,c --alpha 0.75-1.25i --deterministic all", 1, false},
    /* few elements of y get terms, some of them several */
    {"--rows 30 --cols 900 --nnz 100 --trans c --flags all --index all", 2, false},
    {"--rows 900 --cols 30 --nnz 100 --trans n --flags all --index all", 2, false},
    /* SELL needs 32-bit offsets */
    {"--rows 301 --cols 90000 --nnz 6000 --lengths even --trans n,t --alpha 1", 2, false},
    {"--matrix rmat:18 --trans n,c --alpha 0.75-1.25i", 1, true}, /* a plan reorders the columns by their counts */
    {"--rows 1200000 --cols 50000 --nnz 1500000 --trans n,t --deterministic all", 1, true}, /* it is not small */
    {"--rows 4300000 --cols 4200000 --nnz 90000 --trans t --alpha 1", 1, true},
    {0},
};
