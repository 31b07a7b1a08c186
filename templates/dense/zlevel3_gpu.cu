/* A GPU's choices for trsm, the symmetric products and potrf: the shared recursions, with the batches' kernels as their
 * leaves. */
#include "gpu/blas.cuh"

#include "dense/zrecursions.h"

using namespace pk_gpu;

/* None of these has been measured. A leaf fits shared memory in any type. */
constexpr int64_t LEAF_ORDER = sizeof(pk_z_scalar_t) <= 16 ? 32 : 16;
constexpr int64_t MEMBER_WIDTH = 32;
constexpr pk_z_squares SQUARES = {(64 << 20) / sizeof(pk_z_t), 256, LEAF_ORDER};

pk_status pk_zreserve_gpu(pk_context *ctx, const pk_zreserve_problem * /* the products take no workspace */)
{
    return PK_Z_GPU_BLAS ? blas::open(ctx) : PK_SUCCESS;
}

static pk_status solve_leaf(pk_context *ctx, const pk_ztrsm_problem *p) { return pk_ztrsm_as_batch(ctx, p, MEMBER_WIDTH); }

pk_status pk_ztrsm_gpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    PK_TRY(pk_zreserve_gpu(ctx, nullptr));
    return pk_ztrsm_recursively(ctx, p, {solve_leaf, LEAF_ORDER, false});
}

pk_status pk_zsymm_gpu(pk_context *ctx, const pk_zsymm_problem *p) { return pk_zsymm_recursively(ctx, p, SQUARES); }

pk_status pk_zrank_update_gpu(pk_context *ctx, const pk_zrank_update_problem *p)
{
    return pk_zrank_update_recursively(ctx, p, SQUARES);
}

pk_status pk_zpotrf_gpu(pk_context *ctx, const pk_zpotrf_problem *p) { return pk_zpotrf_recursively(ctx, p, SQUARES); }
