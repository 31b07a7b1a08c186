/* Plans: a matrix laid out once for many products. */
#include "sparse/spmv/zspmv_entry.h"

#include <stdlib.h>

struct pk_zplan {
    pk_spmv_plan layout; /* first, for the trace */
};

/**
 * Validates A, chooses a format for y = op(A) x, and copies A into it. A's arrays are not needed afterwards.
 *
 * The plan serves any context of the same back end and device. On a GPU this waits for the stream. A failure leaves
 * *plan as it was.
 *
 * @param[out] plan handle
 * @generic a
 */
PK_API pk_status pk_zplan_create(pk_context *ctx, pk_trans trans, const pk_zcsr *a, pk_zplan **plan)
{
    PK_ENTER(pk_zplan_create);
    const pk_sparse structure = pk_zcsr_structure(a);
    PK_TRY(pk_validate(ctx, &structure));
    pk_zplan *const made = malloc(sizeof *made);
    PK_REQUIRE(made, PK_OUT_OF_MEMORY, "no host memory for a plan");
    const pk_status status = pk_z_build_spmv_plan(ctx, &structure, trans, &made->layout);
    if (status != PK_SUCCESS) {
        pk_free_spmv_plan(ctx, &made->layout);
        free(made);
        return status;
    }
    *plan = made;
    return PK_SUCCESS;
}

/**
 * y = alpha op(A) x + beta y, with the plan's op(A). Several contexts may use one plan at once.
 *
 * @param[in] x vector(plan.cols)
 * @param[in,out] y vector(plan.rows)
 * @generic plan
 */
PK_API pk_status pk_zplan_mv(pk_context *ctx, pk_z_scalar_t alpha, const pk_zplan *plan, const pk_z_t *x,
                             pk_z_scalar_t beta, pk_z_t *y)
{
    PK_ENTER(pk_zplan_mv);
    const pk_spmv_plan *const layout = &plan->layout;
    PK_TRY(pk_check_holdings(ctx, &layout->memory, "plan"));
    const pk_zsparse_product p = pk_z_vector_product(&layout->a, layout->trans, alpha, x, beta, y);
    PK_TRY(pk_z_check_vectors(ctx, &p, p.a.lines, p.a.length));
    return pk_z_planned_product(ctx, layout, p);
}

/**
 * Gives the plan new values on the same pattern, in the order of the a->values that it was made from.
 *
 * @param[in,out] plan handle
 * @param[in] values vector(plan.nnz)
 * @generic plan
 */
PK_API pk_status pk_zplan_update(pk_context *ctx, pk_zplan *plan, const pk_z_t *values)
{
    PK_ENTER(pk_zplan_update);
    PK_TRY(pk_check_holdings(ctx, &plan->layout.memory, "plan"));
    if (plan->layout.a.nnz == 0)
        return PK_SUCCESS;
    PK_REQUIRE_POINTER(values);
    return pk_update_spmv_plan(ctx, &plan->layout, values);
}

/**
 * Says what the plan picked, as in "sliced ELL, 16-bit offsets, 1% padding, 4096 bytes".
 *
 * The text lasts as long as the plan. It is meant for people, and its wording may change.
 *
 * @param[out] text host value
 * @generic plan
 * @untimed
 */
PK_API pk_status pk_zplan_describe(pk_context *ctx, const pk_zplan *plan, const char **text)
{
    PK_ENTER(pk_zplan_describe);
    *text = plan->layout.description;
    return PK_SUCCESS;
}

/**
 * Frees a plan, after the work that is queued with it. NULL is allowed.
 *
 * @param[in,out] plan handle(optional=True)
 * @generic plan
 * @untimed
 */
PK_API pk_status pk_zplan_destroy(pk_context *ctx, pk_zplan *plan)
{
    PK_ENTER(pk_zplan_destroy);
    if (!plan)
        return PK_SUCCESS;
    PK_TRY(pk_check_holdings(ctx, &plan->layout.memory, "plan"));
    const pk_status status = pk_free_spmv_plan(ctx, &plan->layout);
    free(plan);
    return status;
}
