#include "sparse/solver.h"

#include <math.h>

enum { USUAL_BLOCK = 8, USUAL_RESTART = 50 };

static pk_status check_options(pk_context *ctx, const pk_solver_options *options, bool has_matrix)
{
    PK_REQUIRE_BETWEEN(options->method, PK_DEFAULT_METHOD, PK_GMRES,
                       "PK_DEFAULT_METHOD, PK_CG, PK_BICGSTAB or PK_GMRES");
    PK_REQUIRE_BETWEEN(options->preconditioner, PK_DEFAULT_PRECONDITIONER, PK_ILU0, "a pk_preconditioner");
    PK_REQUIRE_BETWEEN(options->ordering, PK_NATURAL, PK_MULTICOLOUR, "PK_NATURAL or PK_MULTICOLOUR");
    PK_REQUIRE_BETWEEN(options->block_size, 0, PK_LARGEST_BLOCK, "at most 32, and not negative");
    PK_REQUIRE_SIZE(options->max_steps);
    PK_REQUIRE_SIZE(options->restart);
    PK_REQUIRE(options->tolerance >= 0 && isfinite(options->tolerance), PK_INVALID_VALUE,
               "options->tolerance must be finite, and not negative");
    PK_REQUIRE(has_matrix || options->multiply, PK_INVALID_POINTER, "options->multiply is NULL");
    PK_REQUIRE(!has_matrix || !options->multiply, PK_INVALID_VALUE,
               "options->multiply is set, but this routine multiplies with its own matrix");
    PK_REQUIRE(options->preconditioner <= PK_NO_PRECONDITIONER || (has_matrix && !options->precondition),
               PK_INVALID_VALUE, "options->preconditioner = %d, but %s", (int)options->preconditioner,
               has_matrix ? "options->precondition is set too" : "there is no matrix to make it from");
    return PK_SUCCESS;
}

pk_status pk_resolve_solver_options(pk_context *ctx, const pk_solver_options *given, bool has_matrix, double epsilon,
                                    pk_solver_options *out)
{
    *out = given ? *given : (pk_solver_options){0};
    PK_TRY(check_options(ctx, out, has_matrix));
    if (out->multiply || out->precondition) { /* which need not be Hermitian */
        out->method = out->method ? out->method : PK_GMRES;
        out->preconditioner = PK_NO_PRECONDITIONER;
    }
    out->block_size = out->block_size ? out->block_size : USUAL_BLOCK;
    out->restart = out->restart ? out->restart : USUAL_RESTART;
    out->tolerance = out->tolerance > 0 ? out->tolerance : sqrt(epsilon);
    return PK_SUCCESS;
}

pk_status pk_call_operator(pk_context *ctx, const char *name, pk_operator *function, const void *x, void *y, void *user)
{
    const char *const routine = ctx->routine;
    const pk_pool pool = ctx->pool;
    const char first_letter = ctx->message[0]; /* so that an old message is not taken for the cause */
    ctx->message[0] = 0;
    const pk_status status = function(ctx, x, y, user);
    ctx->routine = routine;
    ctx->pool = pool;
    if (status == PK_SUCCESS) {
        ctx->message[0] = ctx->message[0] ? ctx->message[0] : first_letter;
        return status;
    }
    char cause[PK_MESSAGE_BYTES];
    memcpy(cause, ctx->message, sizeof cause);
    return pk_fail(ctx, status, "options->%s failed: %.900s", name, *cause ? cause : pk_status_string(status));
}

bool pk_call_progress(pk_context *ctx, const pk_solver_options *options, const pk_solver_report *so_far)
{
    const char *const routine = ctx->routine;
    const pk_pool pool = ctx->pool;
    const bool stops = options->progress(so_far, options->user) != 0;
    ctx->routine = routine;
    ctx->pool = pool;
    return stops;
}

pk_status pk_conclude_solve(pk_context *ctx, const pk_solver_report *report, double tolerance)
{
    static const char *const methods[] = {[PK_CG] = "CG", [PK_BICGSTAB] = "BiCGStab", [PK_GMRES] = "GMRES"};
    static const char *const reasons[] = {
        [PK_STEP_LIMIT] = "reached its limit",
        [PK_STAGNATION] = "stagnated",
        [PK_BREAKDOWN] = "broke down",
        [PK_INDEFINITE] = "found that the matrix or its preconditioner is not definite",
        [PK_NOT_FINITE] = "met an infinity or NaN",
        [PK_STOPPED] = "was stopped by the caller",
    };
    PK_REQUIRE(report->reason == PK_TOLERANCE_MET, PK_NOT_CONVERGED,
               "%s %s after %" PRId64 " step%s; the best relative residual is %.2g, and the tolerance %.2g",
               methods[report->method], reasons[report->reason], report->steps, report->steps == 1 ? "" : "s",
               report->residual, tolerance);
    return PK_SUCCESS;
}

pk_status pk_free_system(pk_context *ctx, pk_system *system)
{
    const pk_status of_product = pk_free_spmv_plan(ctx, &system->product);
    const pk_status of_rest = pk_free_holdings(ctx, &system->memory);
    *system = (pk_system){0};
    return of_product != PK_SUCCESS ? of_product : of_rest;
}

pk_status pk_free_solver(pk_context *ctx, pk_sparse_solver *solver)
{
    pk_status status = pk_free_holdings(ctx, &solver->memory);
    for (int i = 0; i < 2 * PK_SYSTEM_VARIANTS; i++) {
        const pk_status freed = pk_free_system(ctx, &solver->systems[i / PK_SYSTEM_VARIANTS][i % PK_SYSTEM_VARIANTS]);
        status = status != PK_SUCCESS ? status : freed;
    }
    return status;
}
