#include "blas/gemm/zgemm_cpu.h"
#include "core/zvendor.h"

//% if type.cblas
#ifdef PK_USES_CBLAS
static void by_cblas(const pk_zgemm_problem *p, pk_z_blas_operand a, pk_z_blas_operand b)
{
    cblas_zgemm(CblasColMajor, (int)a.trans, (int)b.trans, (int)p->m, (int)p->n, (int)p->k, PK_CBLAS_SCALAR(p->alpha),
                PK_CBLAS_MATRIX(a), PK_CBLAS_MATRIX(b), PK_CBLAS_SCALAR(p->beta), p->c.data, (int)p->c.col_stride);
}
#endif
//% endif

pk_status pk_z_multiply_blocked(pk_context *ctx, const pk_zgemm_problem *p, void *scratch)
{
    const pk_z_blas_operand a = pk_z_for_blas(p->a);
    const pk_z_blas_operand b = pk_z_for_blas(p->b);
    if (p->k > 0 && a.exists && b.exists)
        PK_TRY_CBLAS(by_cblas(p, a, b), p->m | p->n | p->k | a.ld | b.ld | p->c.col_stride);
    if (!scratch)
        return pk_zgemm_native_cpu(ctx, p);
    pk_z_multiply_alone(ctx, p, scratch);
    return PK_SUCCESS;
}

pk_status pk_zgemm_cpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    if (PK_Z_IS_BUILTIN && pk_z_is_small(ctx, PK_CPU_SINGLE, p->m, p->n, p->k))
        return pk_z_multiply_one_small(ctx, p);
    return pk_z_multiply_blocked(ctx, p, NULL);
}

int64_t pk_z_gemm_scratch_bytes(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    return pk_max(PK_Z_IS_BUILTIN ? PK_Z_MOST_SMALL_SCRATCH : 0, (int64_t)pk_z_native_scratch_bytes(ctx, m, n, k));
}

pk_need pk_zgemm_need_cpu(const pk_context *ctx, int64_t size)
{
    return pk_need_bytes(pk_most_threads(ctx) * pk_z_gemm_scratch_bytes(ctx, size, size, size));
}

bool pk_zgemm_is_emulated_cpu(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    (void)ctx, (void)m, (void)n, (void)k;
    return false;
}
