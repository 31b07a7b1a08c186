/* X = U^-1 L^-1 P^T B; or with the transposes, X = P L^-T U^-T B. The batched leaf does all three steps at once. */
#include "lapack/getrf/zgetrf.h"

pk_status pk_z_getrs(pk_context *ctx, pk_trans trans, pk_z_matrix a, pk_pivots pivots, pk_z_matrix b)
{
    const bool transposed = trans != PK_NO_TRANS;
    const pk_z_matrix first = pk_z_op(trans, transposed ? pk_z_upper(a) : pk_z_unit_lower(a));
    const pk_z_matrix second = pk_z_op(trans, transposed ? pk_z_unit_lower(a) : pk_z_upper(a));
    if (pk_z_is_empty(b))
        return PK_SUCCESS;
    if ((pk_z_solves_as_batch(ctx, b) || PK_Z_IS_NARROW) && b.rows <= PK_Z_ON_BACKEND(pk_ztrsm_batch_leaf_order)()) {
        const pk_ztrsm_batch_problem p = {.alpha = pk_z_one(),
                                          .triangle_count = 2,
                                          .triangles = {first, second},
                                          .b = b,
                                          .pivots = pivots,
                                          .pivots_last = transposed};
        return PK_Z_ON_BACKEND(pk_ztrsm_batch)(ctx, &p);
    }
    PK_TRY(pk_reserve(ctx, pk_z_trsm_need(ctx, pk_max(b.rows, b.cols))));
    if (!transposed)
        PK_TRY(pk_z_laswp(ctx, b, pivots, 0, b.rows, false));
    PK_TRY(pk_z_trsm_twice(ctx, first, second, b));
    return transposed ? pk_z_laswp(ctx, b, pivots, 0, b.rows, true) : PK_SUCCESS;
}
