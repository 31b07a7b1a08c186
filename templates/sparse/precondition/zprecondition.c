#include "sparse/krylov/zsolver_entry.h"

/**
 * x = M^-1 b, with the solver's preconditioner M, as for an iteration of the caller's own. M resembles A itself,
 * whatever the solver has permuted and scaled.
 *
 * @param[in,out] solver handle
 * @param[in] b vector(solver.rows)
 * @param[out] x vector(solver.rows)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic solver
 */
PK_API pk_status pk_zsolver_precondition(pk_context *ctx, pk_zsolver *solver, const pk_z_t *b, pk_z_t *x)
{
    PK_ENTER(pk_zsolver_precondition);
    const int64_t n = solver->rows;
    PK_TRY(pk_check_holdings(ctx, &solver->inside.memory, "solver"));
    PK_TRY(pk_z_check_vector_pair(ctx, n, b, x));
    if (n == 0)
        return PK_SUCCESS;
    keep_to_pool_of_casts(ctx);
    WIDEN(OPERAND(READ, pk_z_column_of(b, n)), OPERAND(WRITTEN, pk_z_column_of(x, n)));
    return ROUNDED(IN_SCALARS(apply_preconditioner)(ctx, &solver->inside, wide[0].data, wide[1].data));
}
