/* Hager's estimate of the 1-norm of an inverse, with Higham's safeguards: an ascent over the unit vectors, and then one
 * vector that defeats the known counterexamples. Vectors are scaled by the root of the matrix's norm, so that neither
 * they nor the products in the solves leave the range. */
//% set serves_narrow_types = false
#include "lapack/auxiliary/zpowers.h"
#include "lapack/gecon/zgecon.h"

enum { MOST_ASCENTS = 4 };

typedef struct {
    pk_z_matrix first, second;
    pk_zlacn2_problem vector;
} estimator;

/* Solves for x, measures the solution, and sets the next x. */
static pk_status solve(pk_context *ctx, estimator e, bool adjoint, pk_z_next_vector next, pk_z_vector_measure *found)
{
    PK_TRY(adjoint ? pk_z_trsm_twice(ctx, pk_z_adjoint(e.second), pk_z_adjoint(e.first), e.vector.x)
                   : pk_z_trsm_twice(ctx, e.first, e.second, e.vector.x));
    e.vector.next = next;
    PK_TRY(PK_Z_ON_BACKEND(pk_zlacn2)(ctx, &e.vector));
    return pk_fetch_result(ctx, found, e.vector.measure, sizeof *found);
}

static pk_status set_vector(pk_context *ctx, pk_zlacn2_problem vector, pk_z_next_vector next)
{
    vector.next = next;
    vector.measure = NULL;
    return PK_Z_ON_BACKEND(pk_zlacn2)(ctx, &vector);
}

pk_status pk_z_estimate_rcond(pk_context *ctx, pk_z_matrix first, pk_z_matrix second, pk_z_scalar_t norm,
                              pk_z_scalar_t *rcond)
{
    pk_z_t *x = NULL;
    pk_z_vector_measure *measure = NULL;
    PK_TAKE_WORKSPACE({&x, first.rows, sizeof *x}, {&measure, 1, sizeof *measure});
    const estimator e = {
        first, second, {.x = pk_z_packed(x, first.rows, 1, 1), .scale = pk_z_root(norm), .measure = measure}};
    pk_z_vector_measure found;
    PK_TRY(set_vector(ctx, e.vector, PK_Z_TO_CONSTANT));
    PK_TRY(solve(ctx, e, false, PK_Z_TO_SIGNS, &found));
    pk_z_scalar_t estimate = found.norm;
    for (int64_t ascent = 0, column = -1; ascent < MOST_ASCENTS && pk_z_equal(found.norm, estimate); ascent++) {
        PK_TRY(solve(ctx, e, true, PK_Z_TO_UNIT_VECTOR, &found));
        if (found.largest == column)
            break;
        column = found.largest;
        PK_TRY(solve(ctx, e, false, PK_Z_TO_SIGNS, &found));
        estimate = pk_z_greater(estimate, found.norm);
    }
    PK_TRY(set_vector(ctx, e.vector, PK_Z_TO_ALTERNATING));
    PK_TRY(solve(ctx, e, false, PK_Z_TO_CONSTANT, &found));
    const pk_z_scalar_t condition = pk_z_mul(pk_z_greater(estimate, found.norm), e.vector.scale);
    *rcond = pk_z_is_finite(condition) && !pk_z_is_zero(condition) ? pk_z_inverse_of_real(condition) : pk_z_zero();
    return PK_SUCCESS;
}
