/* A solver's copy of its matrix, and the systems that it builds from that. */
//% set serves_narrow_types = false
#include "blas/level1/zlevel1.h"
#include "sparse/krylov/zlower.h"
#include "sparse/krylov/zsolver.h"

static pk_status build(pk_context *ctx, const pk_sparse_solver *solver, bool is_own, const pk_solver_options *options,
                       pk_system *out)
{
    pk_sparse a = solver->a;
    if (options->multiply) {
        *out = (pk_system){.is_built = true,
                           .n = a.lines,
                           .method = options->method,
                           .preconditioner = PK_NO_PRECONDITIONER,
                           .shifted_row = -1};
        return PK_SUCCESS;
    }
    if (is_own)
        return pk_z_build_system(ctx, a, options, out);
    a.value_bytes = LOWER(convertible).bytes;
    PK_TAKE_WORKSPACE({&a.values, a.nnz, a.value_bytes});
    PK_TRY(pk_z_to_lower(ctx, a.nnz, solver->a.values, a.values));
    return LOWER(build_system)(ctx, a, options, out);
}

/* What the lower type cannot take may be no fault of the matrix. */
static bool is_refusal(pk_status status)
{
    return status == PK_SINGULAR || status == PK_NOT_POSITIVE_DEFINITE || status == PK_INVALID_VALUE;
}

/* Only what the caller left to the solver is varied. */
static bool vary(const pk_system *chosen, pk_system_variant variant, pk_solver_options *options)
{
    if (variant == PK_AS_CHOSEN)
        return true;
    const bool may_vary = variant == PK_WITH_GMRES ? !options->method && chosen->method == PK_CG
                                                   : !options->preconditioner && chosen->is_built;
    options->method = options->method ? options->method : PK_GMRES;
    options->preconditioner = variant == PK_WITH_GMRES ? options->preconditioner : PK_NO_PRECONDITIONER;
    return may_vary;
}

pk_status pk_z_find_system(pk_context *ctx, pk_sparse_solver *solver, bool is_own, pk_system_variant variant,
                           const pk_system **found)
{
    pk_solver_options options = solver->options;
    pk_system *const system = &solver->systems[is_own][variant];
    *found = NULL;
    if (!is_own && (!pk_z_has_lower() || options.multiply || options.precondition))
        return PK_SUCCESS;
    if (!vary(&solver->systems[is_own][PK_AS_CHOSEN], variant, &options))
        return PK_SUCCESS;
    const pk_status status = system->is_built ? PK_SUCCESS : build(ctx, solver, is_own, &options, system);
    if (status != PK_SUCCESS) {
        pk_free_system(ctx, system);
        return is_refusal(status) && (!is_own || variant != PK_AS_CHOSEN) ? PK_SUCCESS : status;
    }
    *found = system;
    return PK_SUCCESS;
}

pk_status pk_z_set_up_solver(pk_context *ctx, pk_sparse a, bool lasts, pk_sparse_solver *solver)
{
    PK_TRY(pk_z_make_canonical(ctx, &a));
    if (lasts)
        PK_TRY(pk_hold_copy(ctx, &solver->memory, &a));
    solver->a = a;
    const pk_system *system = NULL;
    for (int is_own = 0; is_own < 2 && !system && a.lines > 0; is_own++)
        PK_TRY(pk_z_find_system(ctx, solver, is_own, PK_AS_CHOSEN, &system));
    return PK_SUCCESS;
}

pk_status pk_z_apply_preconditioner(pk_context *ctx, pk_sparse_solver *solver, const void *r, void *z)
{
    const pk_system *s = NULL;
    PK_TRY(pk_z_find_system(ctx, solver, true, PK_AS_CHOSEN, &s));
    if (!s->rows && s->exponent == 0)
        return pk_z_precondition(ctx, s, &solver->options, r, z);
    pk_z_t *scaled = NULL;
    pk_z_t *result = NULL;
    PK_TAKE_WORKSPACE({&scaled, s->n, sizeof *scaled}, {&result, s->n, sizeof *result});
    PK_TRY(pk_z_enter_system(ctx, s, 0, r, scaled));
    PK_TRY(pk_z_precondition(ctx, s, &solver->options, scaled, result));
    PK_TRY(pk_z_scale_vector(ctx, s->n, pk_z_zero(), z, z));
    return pk_z_leave_system(ctx, s, 0, result, z);
}
