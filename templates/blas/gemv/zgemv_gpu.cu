#include "blas/gemm/zgemm_gpu.cuh"
#include "blas/gemv/zgemv.h"

using namespace pk_gpu;

static pk_status by_vendor(pk_context *ctx, const pk_zgemv_problem &p)
{
    const pk_z_blas_operand a = pk_z_for_blas(p.a);
    if (p.incx <= 0 || p.incy <= 0 || !a.exists)
        return blas::DECLINED;
    return blas::gemv(ctx, PK_Z_GPU_BLAS, a.trans, a.m, a.n, p.alpha, {a.data, a.ld}, {p.x, p.incx}, p.beta,
                      {p.y, p.incy});
}

pk_status pk_zgemv_gpu(pk_context *ctx, const pk_zgemv_problem *p)
{
    const pk_z_matrix x = pk_z_view(PK_ROW_MAJOR, p->a.cols, 1, p->x, p->incx);
    const pk_z_matrix y = pk_z_view(PK_ROW_MAJOR, p->a.rows, 1, p->y, p->incy);
    const pk_zgemm_problem product = {p->a.rows, 1, p->a.cols, 1, p->alpha, p->beta, p->a, x, y};
    const pk_status status = pk_z_native_wins(ctx, product) ? blas::DECLINED : by_vendor(ctx, *p);
    return status == blas::DECLINED ? pk_z_gemm_skinny(ctx, product) : status;
}
