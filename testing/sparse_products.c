#include "sparse_products.h"

#include "exact.h"
#include "peers.h"

#include <stdlib.h>

static dense add_operand(trial *t, const sparse_product *s, const char *name, array_role role, int64_t rows, option ld)
{
    if (ld == OPTION_COUNT)
        return (dense){add_elements(t, name, role, rows), rows, 1, rows, .by_columns = true};
    return add_dense(t, name, role, rows, t->settled.of[OPT_N].number, s->layout, PK_NO_TRANS, ld);
}

/* A row of X that no entry calls for stays poison, so that padding cannot use it unnoticed. */
static void fill_x(trial *t, const sparse_product *s)
{
    fill_random(t, &s->x, 1);
    if (t->timing)
        return;
    bool *const used = memset(allocate(s->x.rows, sizeof *used), 0, s->x.rows);
    for (int64_t entry = 0; entry < entries_in(s->op); entry++)
        used[s->op->indices[entry]] = true;
    for (int64_t i = 0; i < s->x.rows; i++)
        for (int64_t j = 0; !used[i] && j < s->x.cols; j++)
            memset(s->x.storage->before + dense_offset(&s->x, i, j) * t->type->bytes, s->x.storage->poison,
                   t->type->bytes);
    free(used);
}

static void settle_variation(trial *t, const sparse_product *s, bool is_vector)
{
    const bool scatters = s->op != s->a.matrix || (s->a.format == COO && !s->a.view.flags);
    const setting deterministic = t->given.of[OPT_DETERMINISTIC];
    if (scatters && is_vector && t->backend == PK_BACKEND_CPU)
        t->bits_vary = BY_THREADS;
    else if (scatters && deterministic.is_set && !deterministic.number)
        t->bits_vary = BY_CHANCE;
}

void prepare_sparse_product(trial *t, sparse_product *s, sparse_format format, bool is_vector)
{
    s->ctx = t->ctx;
    s->trans = settle_choice(t, OPT_TRANS);
    s->layout = is_vector ? PK_COL_MAJOR : settle_choice(t, OPT_LAYOUT);
    add_sparse_input(t, &s->a, format, INPUT);
    if (!t->skipped && largest_value(s->a.matrix) > greatest_power(t->type) / 256)
        t->skipped = "the values are too large for the type";
    if (t->skipped)
        return;
    s->op = s->a.matrix;
    if ((format == CSC) == (s->trans == PK_NO_TRANS)) {
        s->transpose = transposed_pattern(s->a.matrix, &s->sources);
        s->op = &s->transpose;
    }
    if (!is_vector)
        settle(t, OPT_N, t->timing ? 8 : draw_below(t, OPT_N, 40));
    s->x = add_operand(t, s, "X", INPUT, s->op->cols, is_vector ? OPTION_COUNT : OPT_LDB);
    s->y = add_operand(t, s, "Y", wide_is_zero(s->beta) ? OUTPUT : UPDATE, s->op->rows,
                       is_vector ? OPTION_COUNT : OPT_LDC);
    if (!wide_is_zero(s->alpha))
        fill_x(t, s);
    if (!wide_is_zero(s->beta))
        fill_random(t, &s->y, 1);

    settle_variation(t, s, is_vector);
    if (t->expected != PK_SUCCESS)
        EXPECT_OK(create_with("PK_CHECK", "1", t->backend, &s->ctx));
    t->bytes = sparse_bytes(&s->a) + (double)s->x.storage->bytes +
               (double)s->y.storage->bytes * (wide_is_zero(s->beta) ? 1 : 2);
    t->calls_per_restore = wide_is_zero(s->beta) ? 0 : 16;
    t->workspace_allowance += is_vector || t->backend == PK_BACKEND_CPU ? 0 : 512 * (double)s->x.rows;
}

static double check_row(trial *t, const sparse_product *s, int64_t row, int64_t step)
{
    const int64_t first = s->op->offsets[row];
    const int64_t count = wide_is_zero(s->alpha) ? 0 : s->op->offsets[row + 1] - first;
    pk_wide *const terms = allocate(2 * count, sizeof *terms);
    for (int64_t i = 0; i < count; i++) {
        terms[i] = t->type->get(s->a.values->before, place_of(&s->a, s->sources ? s->sources[first + i] : first + i));
        if (s->trans == PK_CONJ_TRANS && t->type->is_complex)
            terms[i].im = pk_wide_negated(terms[i].im);
    }
    double worst = 0;
    for (int64_t col = row % step; col < s->y.cols; col += step) {
        for (int64_t i = 0; i < count; i++)
            terms[count + i] = t->type->get(s->x.storage->before, dense_offset(&s->x, s->op->indices[first + i], col));
        const int64_t at = dense_offset(&s->y, row, col);
        const expression e = {count,
                              terms,
                              terms + count,
                              s->alpha,
                              s->beta,
                              wide_is_zero(s->beta) ? s->beta : t->type->get(s->y.storage->before, at),
                              .early_roundings = 0};
        const double share = share_of_bound(t->type, &e, t->type->get(s->y.storage->after, at));
        if (share > 1)
            trial_fail(t, "Y(%" PRId64 ", %" PRId64 ") is off by %.3g times the bound", row, col, share);
        worst = fmax(worst, share);
    }
    free(terms);
    return worst;
}

void check_sparse_product(trial *t, const sparse_product *s)
{
    if (t->expected != PK_SUCCESS) {
        EXPECT(memcmp(s->y.storage->before, s->y.storage->after, s->y.storage->bytes) == 0);
        return;
    }
    check_padding(t, &s->y);
    check_written(t, &s->y);
    /* Columns are left out before rows are. The steps are odd, so as to meet every lane. */
    const int64_t most_terms = needs_mpfr(t->type) ? 1 << 13 : t->timing ? 1 << 23 : 1 << 19;
    const int64_t terms = entries_in(s->op) + 4 * s->op->rows;
    const int64_t col_step = pk_clamp(terms * s->y.cols / most_terms | 1, 1, pk_max(s->y.cols, 1));
    const int64_t row_step = terms / most_terms | 1;
    double worst = 0;
    PARALLEL_IF_LARGE(terms * 4, schedule(dynamic, 1024) reduction(max : worst))
    for (int64_t row = 0; row < s->op->rows; row++)
        if (row % row_step == 0 || row < 2 || row == s->op->rows - 1)
            worst = fmax(worst, check_row(t, s, row, col_step));
    t->error = worst;
}

void add_product_peers(trial *t, const sparse_product *s, bool is_vector, bool preprocesses)
{
    sparse_call call = {is_vector ? MULTIPLYING_VECTOR : MULTIPLYING_MATRIX,
                        s->a.format,
                        s->a.view,
                        .trans = s->trans,
                        .layout = s->layout,
                        .n = s->y.cols,
                        .alpha = s->typed_alpha,
                        .x = s->x.storage->data,
                        .ldx = s->x.ld,
                        .beta = s->typed_beta,
                        .y = s->y.storage->data,
                        .ldy = s->y.ld,
                        .preprocesses = preprocesses};
    if (t->backend == PK_BACKEND_CPU) {
        add_sparse_peer(t, "MKL", PEER, &call);
        return;
    }
    for (; call.algorithm < (is_vector ? 2 : 3); call.algorithm++)
        add_sparse_peer(t, "cuSPARSE", PEER, &call);
    call.work = MULTIPLYING_SLICES;
    if (is_vector && preprocesses && s->trans == PK_NO_TRANS)
        add_sparse_peer(t, "cuSPARSE, given sliced ELL", ASIDE, &call);
}

void free_sparse_product(trial *t, sparse_product *s)
{
    free_sparse_input(&s->a);
    free_matrix(&s->transpose);
    free(s->sources);
    if (s->ctx != t->ctx)
        pk_context_destroy(s->ctx);
}
