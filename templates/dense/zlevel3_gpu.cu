/* A GPU's choices for trsm, the symmetric products and potrf: the shared recursions, or the vendor. */
#include "gpu/blas.cuh"

#include "dense/zleaves.cuh"
#include "dense/zrecursions.h"

using namespace pk_gpu;

/* Measured in d on an H100. */
constexpr pk_z_squares SQUARES = {(64 << 20) / sizeof(pk_z_t), 256};
constexpr int64_t PAIRED_SIZE = 4096; /* from which the halves of B are solved side by side */
constexpr int64_t OWN_UPDATE_SIZE =
    4096; /* of both n and k, from which the recursion takes the place of the vendor's kernel */
constexpr int64_t PEELED_ORDER = 4096; /* up to which potrf has the fewest kernels in a row by peeling */

pk_status pk_zreserve_gpu(pk_context *ctx, const pk_zreserve_problem *p)
{
    if (!PK_Z_GPU_BLAS)
        return PK_SUCCESS;
    return p->size >= PAIRED_SIZE ? blas::open_both(ctx) : blas::open(ctx);
}

pk_status pk_ztrsm_gpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    constexpr pk_z_splitting HOW = {pk_ztrsm_leaf, PK_Z_LEAF_ORDER, false};
    const pk_zreserve_problem shorter = {pk_min(p->m, p->n)};
    if (pk_z_order_of(p) > HOW.leaf_order)
        PK_TRY(pk_zreserve_gpu(ctx, &shorter));
    if (shorter.size < PAIRED_SIZE)
        return pk_ztrsm_recursively(ctx, p, HOW);
    return side_by_side(ctx, [&](int track) {
        const pk_ztrsm_problem mine = pk_z_half_of_vectors(p, track);
        return pk_ztrsm_recursively(ctx, &mine, HOW);
    });
}

pk_status pk_zsymm_gpu(pk_context *ctx, const pk_zsymm_problem *p) { return pk_zsymm_recursively(ctx, p, SQUARES); }

pk_status pk_zrank_update_gpu(pk_context *ctx, const pk_zrank_update_problem *p)
{
    const pk_status status = !p->b && pk_min(p->n, p->k) < OWN_UPDATE_SIZE
                                 ? blas::rank_update(ctx, PK_Z_GPU_BLAS, p->hermitian, p->uplo, p->trans, p->n, p->k,
                                                     p->alpha, {p->a, p->lda}, p->beta, {p->c, p->ldc})
                                 : blas::DECLINED;
    return status == blas::DECLINED ? pk_zrank_update_recursively(ctx, p, SQUARES) : status;
}

/* Peeling would round a narrow type's elements once for each leaf, and start too many kernels without the vendor's. */
pk_status pk_zpotrf_gpu(pk_context *ctx, const pk_zpotrf_problem *p)
{
    const bool peels = PK_Z_GPU_BLAS && !PK_Z_IS_NARROW && ctx->vendor;
    return pk_zpotrf_recursively(ctx, p, {pk_zpotrf_leaf, PK_Z_LEAF_ORDER, peels ? PEELED_ORDER : 0, SQUARES});
}
