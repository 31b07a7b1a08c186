#include "routines/sparse/krylov_case.h"

#include "peers/peers.h"
#include "reference/checks.h"

#include <math.h>
#include <stdlib.h>

static bool is_file(const test_case *t) { return named_matrix(t) && is_file_name(t->given.of[OPT_MATRIX].text); }

static double tolerance_of(const test_case *t)
{
    const double given = ((const krylov_case *)t->state)->options.tolerance;
    return given > 0 ? given : sqrt(t->type->own_epsilon);
}

static void resolve_options(test_case *t, pk_solver_options *options)
{
    const char *const tolerance = t->given.of[OPT_TOLERANCE].text;
    options->method = resolve_choice(t, OPT_METHOD);
    options->preconditioner = resolve_choice(t, OPT_PRECONDITIONER);
    options->ordering = resolve_choice(t, OPT_ORDERING);
    options->block_size = (int)resolve(t, OPT_BLOCK_SIZE, t->timing ? 0 : draw_below(t, OPT_BLOCK_SIZE, 33));
    options->restart = (int)resolve(t, OPT_RESTART, t->timing ? 0 : 5 * draw_below(t, OPT_RESTART, 3));
    options->max_steps = t->given.of[OPT_MAX_STEPS].number;
    options->tolerance = tolerance ? pk_wide_to_double(parse_scalar(tolerance).re) : 0;
    if (!tolerance && !t->timing && t->type->epsilon < 0x1p-20 && draw_below(t, OPT_TOLERANCE, 2))
        options->tolerance = 4096 * t->type->epsilon;
}

void prepare_krylov(test_case *t)
{
    krylov_case *const s = t->state;
    dense_call *const c = &t->call;
    if (!has_room(t))
        return;
    pk_context_set_vendor(t->ctx, (int)resolve_choice(t, OPT_VENDOR));
    resolve_options(t, &s->options);
    const pk_method method = s->options.method;
    const bool is_definite = method == PK_CG || s->options.preconditioner == PK_IC0 ||
                             (method == PK_DEFAULT_METHOD && (t->timing || draw_below(t, OPT_UPLO, 2)));
    add_sparse_system(t, &s->a, is_file(t) ? SYSTEM_AS_GIVEN : is_definite ? DEFINITE_SYSTEM : GENERAL_SYSTEM);
    if (t->skipped)
        return;
    const int64_t n = s->a.view.rows;
    c->b = (dense){.storage = add_elements(t, "b", INPUT, n), .rows = n, .cols = 1, .ld = n, .by_columns = true};
    c->c = c->b;
    c->c.storage = add_elements(t, "x", OUTPUT, n);
    fill_random(t, &c->b, 1);
    t->bits_vary = BY_THREADS;
    t->bytes = sparse_bytes(&s->a);
    t->workspace_allowance =
        6 * t->workspace_allowance + (double)(n + 64) * (s->options.restart + 70) * (double)t->type->scalars->bytes;
}

pk_status judge_krylov_status(test_case *t, pk_status status)
{
    const krylov_case *const s = t->state;
    if (status == PK_NOT_CONVERGED && s->report.reason == PK_STEP_LIMIT && s->report.steps == s->options.max_steps)
        return PK_SUCCESS;
    if (!is_file(t) || status == PK_SUCCESS || status == PK_OUT_OF_MEMORY)
        return status;
    t->skipped = "this method does not solve this matrix";
    return PK_SUCCESS;
}

/* Adds the squares of a row's residual, of what rounding may have made of it, and of b. */
static void add_row(const test_case *t, const krylov_case *s, int64_t row, double *sums)
{
    const dense x = result_of(t->call.c);
    const host_matrix *const m = s->a.matrix;
    const int64_t count = m->offsets[row + 1] - m->offsets[row];
    const row_terms terms = begin_terms(count);
    const pk_wide b = dense_value(t, &t->call.b, row, 0);
    double size = wide_magnitude(b);
    for (int64_t i = 0; i < count; i++) {
        terms.entries[i] = t->type->get(s->a.values->before, m->offsets[row] + i);
        terms.elements[i] = dense_value(t, &x, m->indices[m->offsets[row] + i], 0);
        size += wide_magnitude(terms.entries[i]) * wide_magnitude(terms.elements[i]);
    }
    const expression e = residual_of_row(t, count, terms.entries, terms.elements, b);
    sums[0] += pow(absolute_error(t->type, &e, pk_wide_make(0, 0)), 2);
    sums[1] += pow(sqrt((double)count + 4) * t->type->scalar_epsilon * size, 2);
    sums[2] += pow(pk_wide_to_double(b.re), 2) + pow(pk_wide_to_double(b.im), 2);
    end_terms(terms);
}

/* In a complex type, the reference knows only the greater part of each residual. */
void check_krylov(test_case *t)
{
    const krylov_case *const s = t->state;
    const pk_solver_report *const report = &s->report;
    double sums[3] = {0, 0, 0};
    check_output(t, &t->call.c);
    PARALLEL_IF_LARGE(s->a.view.nnz * 8, reduction(+ : sums[:3]))
    for (int64_t row = 0; row < s->a.view.rows; row++)
        add_row(t, s, row, sums);
    const double least = sums[2] > 0 ? sqrt(sums[0] / sums[2]) : 0;
    const double noise = (sums[2] > 0 ? sqrt(sums[1] / sums[2]) : 0) + report->residual / 1000;
    if (!t->type->lacks_reference &&
        !(least <= report->residual + noise && report->residual <= least * sqrt(1 + t->type->is_complex) + noise))
        case_fail(t, "the residual is %.3g, but the report says %.3g", least, report->residual);
    EXPECT((report->reason == PK_TOLERANCE_MET) == (report->residual <= tolerance_of(t)));
    EXPECT(s->a.view.rows == 0 || !s->options.method || report->method == s->options.method);
    t->error = report->reason == PK_TOLERANCE_MET ? least / (tolerance_of(t) + noise) : 0;
    t->bytes *= (double)pk_max(report->steps, 1);
    snprintf(t->note, sizeof t->note, "%" PRId64 " steps to %.2g", report->steps, report->residual);
}

/* If a preconditioner is asked for, the peers take the same. Else they may take either. */
void add_krylov_peers(test_case *t)
{
    const krylov_case *const s = t->state;
    cg_call call = {.a = &s->a,
                    .b = t->call.b.storage->data,
                    .tolerance = tolerance_of(t),
                    .most_steps = s->options.max_steps ? s->options.max_steps : 1000 + 10 * s->a.view.rows};
    const pk_preconditioner kinds[] = {PK_JACOBI, PK_IC0};
    for (int i = 0; i < COUNT_OF(kinds) && s->report.method == PK_CG; i++) {
        call.preconditioner = kinds[i];
        if (s->options.preconditioner && s->options.preconditioner != kinds[i])
            continue;
        if (t->backend == PK_BACKEND_CPU)
            add_petsc_peer(t, &call, t->call.b.storage->before);
        else
            add_cuda_cg_peer(t, &call);
    }
}

int32_t *multicolour_order(const host_matrix *m)
{
    enum { COLOURS = 64 };
    int64_t *sources = NULL;
    host_matrix transpose = transposed_pattern(m, &sources);
    int *const colours = allocate(m->rows, sizeof *colours);
    int32_t *const order = allocate(m->rows, sizeof *order);
    for (int64_t row = 0; row < m->rows; row++) {
        bool is_taken[COLOURS] = {false};
        for (const host_matrix *side = m; side; side = side == m ? &transpose : NULL)
            for (int64_t entry = side->offsets[row]; entry < side->offsets[row + 1]; entry++)
                if (side->indices[entry] < row)
                    is_taken[colours[side->indices[entry]]] = true;
        for (colours[row] = 0; colours[row] < COLOURS - 1 && is_taken[colours[row]];)
            colours[row]++;
    }
    for (int64_t colour = 0, place = 0; colour < COLOURS; colour++)
        for (int32_t row = 0; row < m->rows; row++)
            if (colours[row] == colour)
                order[place++] = row;
    free(colours);
    free(sources);
    free_matrix(&transpose);
    return order;
}
