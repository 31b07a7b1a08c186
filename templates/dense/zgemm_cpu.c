#include "batched/zgemm_batch_cpu.h"
#include "dense/zcblas.h"
#include "dense/zproduct.h"

pk_status pk_zgemm_cpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    if (PK_Z_IS_BUILTIN && pk_z_is_small(ctx, PK_CPU_SINGLE, p->m, p->n, p->k))
        return pk_z_multiply_one_small(ctx, p);
    PK_TRY_CBLAS(gemm_by_cblas(p), p->m | p->n | p->k | p->lda | p->ldb | p->ldc);
    const pk_z_product product = pk_zgemm_product(p);
    return pk_z_multiply_cpu(ctx, &product);
}
