/* pk-solve in one type, through the public interface alone. */
#include "solve/command.h"

#include "runtime/require.h"
#include "runtime/words.h"

#include <polykern/zroutines.h>

#include <math.h>

typedef struct {
    pk_context *ctx;
    const command *c;
    pk_zcsr a;
    int64_t n, columns;
    pk_z_t *b, *x, *dense;
    pk_zsolver *solver;
    const char *cause; /* of a failure, if the context does not have it */
} problem;

static pk_status take(const problem *p, pk_z_t **matrix, int64_t cols)
{
    return pk_malloc(p->ctx, (void **)matrix, (size_t)fmin((double)p->n * (double)cols * sizeof **matrix, 0x1p62));
}

static pk_status read_right_hand_sides(problem *p)
{
    const char *const path = p->c->right_hand_sides;
    const pk_file_header header = peek_at(p->ctx, path);
    p->columns = header.rows == p->n ? header.cols : 1;
    PK_TRY(take(p, &p->b, p->columns));
    PK_TRY(take(p, &p->x, p->columns));
    if (path)
        return pk_zdense_read(p->ctx, path, PK_COL_MAJOR, p->n, p->columns, p->b, p->n);
    PK_TRY(pk_zlaset(p->ctx, PK_COL_MAJOR, PK_FULL, p->n, 1, pk_z_one(), pk_z_one(), p->x, p->n));
    return pk_zcsrmv(p->ctx, PK_NO_TRANS, pk_z_one(), &p->a, p->x, pk_z_zero(), p->b);
}

static pk_status iterate(problem *p, bool has_lu, pk_solver_report *report)
{
    display shown = {.log = p->c->log};
    pk_solver_options options = p->c->options;
    options.progress = show_progress;
    options.user = &shown;
    if (has_lu && !options.max_steps)
        options.max_steps = steps_worth_lu(p->n, p->a.nnz);
    PK_TRY(pk_zsolver_create(p->ctx, &p->a, &options, &p->solver));
    for (int64_t j = 0; j < p->columns && p->n > 0; j++) {
        shown.last = (pk_solver_report){0};
        if (p->columns > 1)
            fprintf(p->c->log, "Column %" PRId64 " of b\n", j + 1);
        PK_TRY(pk_zsolver_solve(p->ctx, p->solver, p->b + j * p->n, p->x + j * p->n, NULL, report));
        fprintf(p->c->log, "Solved in %" PRId64 " step%s; the true relative residual is %.1e\n", report->steps,
                report->steps == 1 ? "" : "s", report->residual);
    }
    return PK_SUCCESS;
}

/* The solver judges LU's solution as it does a guess. */
static pk_status check_solution(const problem *p, int64_t j)
{
    pk_solver_options options = p->c->options;
    pk_solver_report report = {0};
    options.has_guess = true;
    options.max_steps = 1;
    const pk_status status = pk_zsolver_solve(p->ctx, p->solver, p->b + j * p->n, p->x + j * p->n, &options, &report);
    if (status == PK_SUCCESS || status == PK_NOT_CONVERGED)
        fprintf(p->c->log, "%s by LU; the true relative residual is %.1e\n",
                status == PK_SUCCESS ? "Solved" : "Not solved", report.residual);
    return status;
}

static pk_status factor(problem *p)
{
    fprintf(p->c->log, "%s\nFalling back on dense LU, with refinement\n", cause_of_failure(p->ctx));
    fflush(p->c->log);
    PK_TRY(take(p, &p->dense, p->n));
    PK_TRY(pk_zcsr2dense(p->ctx, &p->a, PK_COL_MAJOR, p->dense, p->n));
    PK_TRY(pk_zgesv_refined(p->ctx, PK_COL_MAJOR, p->n, p->columns, p->dense, p->n, p->b, p->n, p->x, p->n, NULL));
    for (int64_t j = 0; j < p->columns; j++) {
        const pk_status status = check_solution(p, j);
        p->cause = status == PK_NOT_CONVERGED
                       ? "even LU's solution misses the tolerance; try a greater one, or a finer --type"
                       : NULL;
        PK_TRY(status);
    }
    return PK_SUCCESS;
}

static pk_status solve(problem *p)
{
    const command *const c = p->c;
    pk_backend backend = PK_BACKEND_CPU;
    pk_context_get_backend(p->ctx, &backend);
    PK_TRY(pk_zcsr_read(p->ctx, c->matrix, &p->a));
    p->n = p->a.rows;
    fprintf(c->log, "%s: %" PRId64 " x %" PRId64 ", %" PRId64 " entries, in %s on %s%s\n", c->matrix, p->a.rows,
            p->a.cols, p->a.nnz, PK_Z_PREFIX, pk_word(&pk_backend_words, backend),
            c->right_hand_sides ? "" : "; b = A (1, ..., 1)");
    if (p->a.rows == p->a.cols) /* else the solver refuses it */
        PK_TRY(read_right_hand_sides(p));
    const bool has_lu = c->may_use_lu && lu_may_fit(p->ctx, p->n, sizeof(pk_z_scalar_t));
    pk_solver_report report = {0};
    const pk_status status = iterate(p, has_lu, &report);
    PK_TRY(status == PK_NOT_CONVERGED && has_lu && isfinite(report.residual) ? factor(p) : status);
    return c->output ? pk_zdense_write(p->ctx, c->output, PK_COL_MAJOR, p->n, p->columns, p->x, p->n) : PK_SUCCESS;
}

bool pk_z_solve_files(pk_context *ctx, const command *c)
{
    problem p = {.ctx = ctx, .c = c};
    const bool is_solved = solve(&p) == PK_SUCCESS || complain(p.cause ? p.cause : cause_of_failure(ctx));
    pk_zsolver_destroy(ctx, p.solver);
    pk_zcsr_free(ctx, &p.a);
    pk_free(ctx, p.b);
    pk_free(ctx, p.x);
    pk_free(ctx, p.dense);
    return is_solved;
}
