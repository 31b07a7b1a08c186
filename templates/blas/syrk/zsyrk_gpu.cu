#include "vendor/gpu_blas.cuh"

#include "blas/geam/zgeam.h"
#include "blas/gemm/zgemm_gpu.cuh"
#include "blas/syrk/zsyrk.h"

using namespace pk_gpu;

constexpr pk_z_syrk_blocking BLOCKING = {256, (64 << 20) / sizeof(pk_z_t)}; /* measured on an H100 */
constexpr int64_t NARROW_BLOCK = 1024;

/* cuBLAS's gemm splits a long sum. Its syrk leaves most of the GPU idle, and in the end stalls. */
constexpr int64_t LONG_SUM = 1024;
constexpr int64_t LONGEST_SUM = 1 << 20;

pk_need pk_zsyrk_need_gpu(const pk_context *ctx, int64_t size) { return pk_z_syrk_recursion_need(ctx, size, BLOCKING); }

/* cuBLAS's herk and her2k let a NaN among the imaginary parts on C's diagonal into the real ones. */
static pk_status make_diagonal_real(pk_context *ctx, const pk_z_matrix &c)
{
    const pk_z_matrix diagonal = pk_z_batch(pk_z_block(c, 0, 0, 1, 1), c.col_stride + 1, c.rows);
    return pk_z_scale_triangle(ctx, true, pk_z_one(), diagonal, diagonal);
}

static pk_status by_vendor(pk_context *ctx, const pk_zsyrk_problem *p)
{
    const pk_z_blas_operand a = pk_z_for_blas(p->a);
    const pk_z_blas_operand b = pk_z_for_blas(p->b);
    const pk_z_blas_operand c = pk_z_for_blas(p->c);
    if (!a.exists || !b.exists || !pk_z_is_blas_update(p, a.trans, b.trans) ||
        (c.n < blas::limits_of(PK_Z_GPU_BLAS).syrk_from && p->a.cols >= LONG_SUM) ||
        (PK_Z_IS_COARSE && p->a.cols > LONGEST_SUM))
        return blas::DECLINED;
    if (PK_Z_GPU_BLAS && p->hermitian && !pk_z_is_zero(p->beta)) {
        PK_TRY(pk_reserve(ctx,
                          pk_zsyrk_need_gpu(ctx, pk_max(c.n, p->a.cols)))); /* nothing may run out once C has changed */
        PK_TRY(make_diagonal_real(ctx, p->c));
    }
    return blas::rank_update(ctx, PK_Z_GPU_BLAS, p->hermitian, c.uplo, a.trans, c.n, p->a.cols, p->alpha,
                             {a.data, a.ld}, {p->has_b ? b.data : nullptr, b.ld}, p->beta, {c.data, c.ld});
}

/* Unlike gemm, an emulated product can write a triangle. It too would take beta for a complex number. */
static pk_status by_emulation(pk_context *ctx, pk_zsyrk_problem p)
{
    PK_TRY(pk_reserve(ctx, pk_z_gemm_need(ctx, pk_max(p.c.rows, p.a.cols))));
    if (p.hermitian && !pk_z_is_zero(p.beta) && !pk_z_is_one(p.beta)) {
        PK_TRY(pk_z_scale_triangle(ctx, true, p.beta, p.c, p.c));
        p.beta = pk_z_one();
    }
    PK_TRY(pk_z_gemm_emulated(ctx, pk_z_product(p.alpha, p.a, pk_z_mirrored(p.hermitian, p.b), p.beta, p.c)));
    const pk_z_scalar_t second_alpha = p.hermitian ? pk_z_conj(p.alpha) : p.alpha;
    if (p.has_b)
        PK_TRY(
            pk_z_gemm_emulated(ctx, pk_z_product(second_alpha, p.b, pk_z_mirrored(p.hermitian, p.a), pk_z_one(), p.c)));
    return p.hermitian ? make_diagonal_real(ctx, p.c) : PK_SUCCESS;
}

pk_status pk_zsyrk_gpu(pk_context *ctx, const pk_zsyrk_problem *p)
{
    if (PK_Z_IS_NARROW && (p->has_b || p->hermitian))
        return pk_z_syrk_narrow(ctx, p, NARROW_BLOCK);
    if (pk_z_emulates(ctx, p->c.rows, pk_divide_up(p->c.rows, 2), p->a.cols))
        return by_emulation(ctx, *p);
    const pk_status status = by_vendor(ctx, p);
    return status == blas::DECLINED ? pk_z_syrk_recursively(ctx, *p, BLOCKING) : status;
}
