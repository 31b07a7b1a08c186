#include "gpu/blas.cuh"

#include "dense/zproduct.h"

using namespace pk_gpu;

pk_status pk_zgemm_gpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    const pk_status status = blas::gemm(ctx, PK_Z_GPU_BLAS, p->transa, p->transb, p->m, p->n, p->k, p->alpha,
                                        {p->a, p->lda}, {p->b, p->ldb}, p->beta, {p->c, p->ldc});
    if (status != blas::DECLINED)
        return status;
    const pk_z_product product = pk_zgemm_product(p);
    return pk_z_multiply_gpu(ctx, &product);
}
