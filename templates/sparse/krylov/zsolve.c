/* The entries of the sparse solvers. */
#include "sparse/krylov/zsolver_entry.h"
#include "sparse/reorder/zreorder.h"

#include <stdlib.h>

/* The true residual must be that of x as it will be stored. */
static pk_status round_to_elements(pk_context *ctx, int64_t n, void *x)
{
    const pk_z_matrix scalars = pk_z_scalar_view(PK_COL_MAJOR, n, 1, x, n);
    pk_z_t *elements = NULL;
    PK_TAKE_WORKSPACE({&elements, n, sizeof *elements});
    PK_TRY(pk_z_round_matrix(ctx, scalars, pk_z_column_of(elements, n)));
    return pk_z_widen_matrix(ctx, pk_z_column_of(elements, n), scalars);
}

static pk_status solve(pk_context *ctx, pk_sparse_solver *solver, const pk_z_t *b, pk_z_t *x,
                       const pk_solver_options *options, pk_solver_report *report)
{
    const int64_t n = solver->a.lines;
    pk_solver_report found = {0};
    WIDEN(OPERAND(READ, pk_z_column_of(b, n)), OPERAND(options->has_guess ? UPDATED : WRITTEN, pk_z_column_of(x, n)));
    const pk_solve_request request = {.solver = solver,
                                      .options = *options,
                                      .b = wide[0].data,
                                      .x = wide[1].data,
                                      .round = PK_Z_IS_NARROW ? round_to_elements : NULL};
    const pk_status status = IN_SCALARS(run_solver)(ctx, &request, &found);
    if (!found.iteration_type) /* it did not get as far as an iterate */
        return status;
    PK_TRY(ROUNDED(PK_SUCCESS));
    if (report)
        *report = found;
    return status;
}

static pk_status set_up(pk_context *ctx, const pk_zcsr *a, bool lasts, pk_sparse_solver *solver)
{
    pk_sparse matrix = solver->given = pk_zcsr_structure(a);
    solver->memory = pk_no_holdings(ctx);
    keep_to_pool_of_casts(ctx);
    PK_TRY(pk_z_widen_values(ctx, &matrix));
    return IN_SCALARS(set_up_solver)(ctx, matrix, lasts, solver);
}

/**
 * Solves A x = b by a preconditioned Krylov method. Success means that the true residual meets the tolerance. Otherwise
 * the status is PK_NOT_CONVERGED, x is the best iterate, and the report has the reason.
 *
 * x is read only if options->has_guess is set. On a GPU this waits for the stream.
 *
 * @param[in] b vector(a.rows)
 * @param[in,out] x vector(a.rows)
 * @param[in] options options(optional=True)
 * @param[out] report host value(optional=True)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 */
PK_API pk_status pk_zcsr_solve(pk_context *ctx, const pk_zcsr *a, const pk_z_t *b, pk_z_t *x,
                               const pk_solver_options *options, pk_solver_report *report)
{
    PK_ENTER(pk_zcsr_solve);
    PK_REQUIRE_SQUARE(a);
    pk_sparse_solver solver = {.given = pk_zcsr_structure(a)};
    PK_TRY(pk_resolve_solver_options(ctx, options, true, PK_Z_EPSILON, &solver.options));
    PK_TRY(pk_z_check_vector_pair(ctx, a->rows, b, x));
    if (a->rows > 0)
        PK_TRY(pk_check_apart_from_view(ctx, "x", PK_VECTOR(x, a->rows, 1), &solver.given));
    PK_MARK_WORKSPACE();
    pk_status status = set_up(ctx, a, false, &solver);
    status = status != PK_SUCCESS ? status : solve(ctx, &solver, b, x, &solver.options, report);
    const pk_status freed = pk_free_solver(ctx, &solver);
    return status != PK_SUCCESS ? status : freed;
}

/**
 * As pk_zcsr_solve, for a matrix of order n that options->multiply applies. The default method is GMRES.
 *
 * @param[in] b vector(n)
 * @param[in,out] x vector(n)
 * @param[in] options options
 * @param[out] report host value(optional=True)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic x
 */
PK_API pk_status pk_zoperator_solve(pk_context *ctx, int64_t n, const pk_z_t *b, pk_z_t *x,
                                    const pk_solver_options *options, pk_solver_report *report)
{
    PK_ENTER(pk_zoperator_solve);
    PK_REQUIRE_ORDER(n);
    pk_sparse_solver solver = {.a = {.lines = n, .length = n}};
    PK_TRY(pk_resolve_solver_options(ctx, options, false, PK_Z_EPSILON, &solver.options));
    PK_TRY(pk_z_check_vector_pair(ctx, n, b, x));
    keep_to_pool_of_casts(ctx);
    return solve(ctx, &solver, b, x, &solver.options, report);
}

/**
 * Does the set-up of pk_zcsr_solve once, for many right-hand sides. A's arrays are not needed afterwards.
 *
 * The solver serves any context of the same back end and device, one at a time. On a GPU this waits for the stream. A
 * failure leaves *solver as it was.
 *
 * @param[in] options options(optional=True)
 * @param[out] solver handle
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 */
PK_API pk_status pk_zsolver_create(pk_context *ctx, const pk_zcsr *a, const pk_solver_options *options,
                                   pk_zsolver **solver)
{
    PK_ENTER(pk_zsolver_create);
    PK_REQUIRE_SQUARE(a);
    pk_solver_options resolved;
    PK_TRY(pk_resolve_solver_options(ctx, options, true, PK_Z_EPSILON, &resolved));
    pk_zsolver *const made = malloc(sizeof *made);
    PK_REQUIRE(made, PK_OUT_OF_MEMORY, "no host memory for a solver");
    *made = (pk_zsolver){.inside.options = resolved, .rows = a->rows};
    PK_MARK_WORKSPACE();
    const pk_status status = set_up(ctx, a, true, &made->inside);
    if (status != PK_SUCCESS) {
        pk_free_solver(ctx, &made->inside);
        free(made);
        return status;
    }
    *solver = made;
    return PK_SUCCESS;
}

/**
 * As pk_zcsr_solve, with the solver's matrix, method and preconditioner. Options that are NULL are those of its
 * creation.
 *
 * @param[in,out] solver handle
 * @param[in] b vector(solver.rows)
 * @param[in,out] x vector(solver.rows)
 * @param[in] options options(optional=True)
 * @param[out] report host value(optional=True)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic solver
 */
PK_API pk_status pk_zsolver_solve(pk_context *ctx, pk_zsolver *solver, const pk_z_t *b, pk_z_t *x,
                                  const pk_solver_options *options, pk_solver_report *report)
{
    PK_ENTER(pk_zsolver_solve);
    pk_solver_options resolved;
    PK_TRY(pk_check_holdings(ctx, &solver->inside.memory, "solver"));
    PK_TRY(pk_resolve_solver_options(ctx, options ? options : &solver->inside.options, true, PK_Z_EPSILON, &resolved));
    PK_TRY(pk_z_check_vector_pair(ctx, solver->rows, b, x));
    keep_to_pool_of_casts(ctx);
    return solve(ctx, &solver->inside, b, x, &resolved, report);
}

/**
 * Frees a solver, after the work that is queued with it. NULL is allowed.
 *
 * @param[in,out] solver handle(optional=True)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic solver
 * @untimed
 */
PK_API pk_status pk_zsolver_destroy(pk_context *ctx, pk_zsolver *solver)
{
    PK_ENTER(pk_zsolver_destroy);
    if (!solver)
        return PK_SUCCESS;
    PK_TRY(pk_check_holdings(ctx, &solver->inside.memory, "solver"));
    const pk_status status = pk_free_solver(ctx, &solver->inside);
    free(solver);
    return status;
}
