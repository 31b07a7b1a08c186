/* A product in place orders the tiles of B one after another, which starves a GPU. So most of the work goes to gemm,
 * and each small triangle that remains multiplies a copy of its part of B. A large B goes in two halves, side by side.
 */
#include "gpu/tracks.cuh"
#include "vendor/gpu_blas.cuh"

#include "blas/geam/zgeam.h"
#include "blas/gemm/zgemm_gpu.cuh"
#include "blas/trmm/ztrmm.h"

using namespace pk_gpu;

/* Measured on an H100. */
enum : int64_t {
    TINY_ORDER = 64, /* up to which the vendor's one launch in place beats a copy and a product */
    LEAF_ORDER = 2048,
    PAIRED_LEAF_ORDER = 1024,  /* where both of B's sizes are above LEAF_ORDER */
    EMULATED_LEAF_ORDER = 256, /* where gemm is many times faster than the leaves */
    SQUARE_ORDER = 576,        /* from which a narrow type's gemm wins, though half of its square is zero */
    SKINNY_COLUMNS = 8,        /* up to which one product with the whole triangle is the fastest */
    ALIGNED_ROWS = 16,
    LEAF_WORKSPACE = 64 << 20,
};

/* `source` has B's old values, in B's layout. */
static pk_status by_vendor(pk_context *ctx, const pk_ztrsm_problem &p, const pk_z_matrix &source)
{
    const pk_z_blas_operand a = pk_z_for_blas_beside(p.a, p.b);
    const pk_z_blas_operand b = pk_z_for_blas_beside(p.b, p.b);
    if (!a.exists)
        return blas::DECLINED;
    return blas::trmm(ctx, PK_Z_GPU_BLAS, pk_z_blas_side(p.b), a.uplo, a.trans, a.diag, b.m, b.n, p.alpha,
                      {a.data, a.ld}, {source.data, pk_z_oriented(source, p.b).col_stride}, {b.data, b.ld});
}

static pk_status multiply_copy(pk_context *ctx, const pk_ztrsm_problem &p)
{
    pk_z_t *memory = nullptr;
    PK_TAKE_AND_RESERVE(pk_z_vendor_need(), {&memory, pk_z_elements_of_copy(p.b), sizeof *memory});
    const pk_z_matrix copy = pk_z_copy_like(p.b, memory, false);
    PK_TRY(pk_z_lascl(ctx, pk_z_one(), p.b, copy));
    const pk_zgemm_problem product = pk_z_product(p.alpha, p.a, copy, pk_z_zero(), p.b);
    const bool vendor_wins = p.a.rows >= blas::limits_of(PK_Z_GPU_BLAS).trmm_from && p.b.cols > SKINNY_COLUMNS;
    const pk_status status = vendor_wins ? by_vendor(ctx, p, copy) : blas::DECLINED;
    return status == blas::DECLINED ? pk_zgemm_native_gpu(ctx, &product) : status;
}

static int64_t column_bytes(int64_t order) { return pk_round_up(order, ALIGNED_ROWS) * (int64_t)sizeof(pk_z_t); }

static pk_status leaf(pk_context *ctx, const pk_ztrsm_problem *p)
{
    const int64_t width = LEAF_WORKSPACE / column_bytes(p->a.rows) / ALIGNED_ROWS * ALIGNED_ROWS;
    for (int64_t first = 0; first < p->b.cols; first += width)
        PK_TRY(multiply_copy(ctx, {p->alpha, p->a, pk_z_cols(p->b, first, width)}));
    return PK_SUCCESS;
}

static pk_need need_of(const pk_context *ctx, int64_t order, int64_t vectors)
{
    const int64_t cols = pk_round_up(pk_min(vectors, LEAF_WORKSPACE), ALIGNED_ROWS);
    const int64_t for_leaf = pk_min(cols * column_bytes(pk_min(order, LEAF_ORDER)), LEAF_WORKSPACE);
    return pk_need_either(pk_need_bytes(for_leaf), pk_z_gemm_need(ctx, pk_max(order, vectors)));
}

pk_need pk_ztrmm_need_gpu(const pk_context *ctx, int64_t size)
{
    const pk_need one = need_of(ctx, size, size);
    return size > LEAF_ORDER ? on_both_tracks(one) : one;
}

pk_status pk_ztrmm_gpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    static constexpr pk_z_triangle_blocking HALVED = {leaf, LEAF_ORDER, LEAF_ORDER / 2, false};
    static constexpr pk_z_triangle_blocking PEELED = {leaf, PAIRED_LEAF_ORDER, PAIRED_LEAF_ORDER / 2, true};
    static constexpr pk_z_triangle_blocking EMULATED = {leaf, EMULATED_LEAF_ORDER, EMULATED_LEAF_ORDER / 2, false};
    const int64_t order = p->a.rows;
    const pk_status status = order <= TINY_ORDER ? by_vendor(ctx, *p, p->b) : blas::DECLINED;
    if (status != blas::DECLINED)
        return status;
    if (order <= PK_Z_GPU_TINY_ORDER)
        return pk_z_run_as_batch(ctx, true, p);
    if (p->b.cols <= SKINNY_COLUMNS)
        return multiply_copy(ctx, *p);
    if (PK_Z_IS_NARROW && (order > LEAF_ORDER || (PK_Z_GPU_BLAS != 0 && ctx->vendor && order >= SQUARE_ORDER)))
        return pk_z_trmm_narrow(ctx, p, order > LEAF_ORDER ? PAIRED_LEAF_ORDER : LEAF_ORDER);
    const bool is_emulated = pk_z_emulates(ctx, order / 2, p->b.cols, order / 2);
    if (pk_min(order, p->b.cols) > LEAF_ORDER && !is_emulated)
        return side_by_side(ctx, need_of(ctx, order, p->b.cols), [&](int track) {
            return pk_z_trmm_recursively(ctx, pk_z_half_of_columns(*p, track), &PEELED);
        });
    PK_TRY(pk_reserve(ctx, need_of(ctx, order, p->b.cols)));
    return pk_z_trmm_recursively(ctx, *p, is_emulated && !PK_Z_IS_BUILTIN ? &EMULATED : &HALVED);
}
