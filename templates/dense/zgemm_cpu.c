#include "dense/zcblas.h"
#include "dense/zproduct.h"

pk_status pk_zgemm_cpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    PK_TRY_CBLAS(gemm_by_cblas(p), p->m | p->n | p->k | p->lda | p->ldb | p->ldc);
    const pk_z_product product = pk_zgemm_product(p);
    return pk_z_multiply_cpu(ctx, &product);
}
