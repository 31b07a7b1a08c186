#include "blas/trmm/ztrmm.h"
#include "blas/trsm/ztrsm_cpu.h"

static pk_status leaf(pk_context *ctx, const pk_ztrsm_problem *p)
{
    const pk_zgemm_problem in_place = pk_z_product(p->alpha, p->a, p->b, pk_z_zero(), p->b);
    return pk_zgemm_native_cpu(ctx, &in_place);
}

static const pk_z_triangle_blocking blocking = {
    .leaf = leaf, .leaf_order = PK_Z_CPU_IN_PLACE_ORDER, .multiple = PK_Z_CPU_IN_PLACE_ORDER / 2};

pk_need pk_ztrmm_need_cpu(const pk_context *ctx, int64_t size) { return pk_z_gemm_need(ctx, size); }

pk_status pk_ztrmm_cpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    if (pk_z_has_skinny_b(true, p))
        return pk_z_apply_skinny(ctx, true, p);
    const pk_z_blas_operand a = pk_z_for_blas_beside(p->a, p->b);
    const pk_z_blas_operand b = pk_z_for_blas_beside(p->b, p->b);
    if (a.exists && p->a.rows >= PK_Z_CBLAS_LIMITS.trmm_from)
        PK_TRY_CBLAS(triangular_by_cblas(true, p, a, b), b.m | b.n | a.ld | b.ld);
    if (p->a.rows <= blocking.leaf_order)
        return leaf(ctx, p);
    if (PK_Z_IS_NARROW)
        return pk_z_trmm_narrow(ctx, p, blocking.leaf_order);
    PK_TRY(pk_reserve(ctx, pk_z_gemm_need(ctx, pk_max(b.m, b.n))));
    return pk_z_trmm_recursively(ctx, *p, &blocking);
}
