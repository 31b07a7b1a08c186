#include "blas/symm/zsymm.h"
#include "core/zvendor.h"

enum {
    SQUARE_ELEMENTS = (512 << 10) / sizeof(pk_z_t), /* which stay in the second-level cache */
    NARROW_BLOCK = 384,                             /* as tall as a block of the native product */
};

//% if type.cblas
#ifdef PK_USES_CBLAS
static void by_cblas(const pk_zsymm_problem *p, pk_z_blas_operand a, pk_z_blas_operand b, pk_z_blas_operand c)
{
    __typeof__(cblas_zsymm) *const routines[] = {cblas_zsymm, cblas_zhemm};
    routines[p->structure == PK_Z_HERMITIAN](CblasColMajor, (int)pk_z_blas_side(p->c), (int)a.uplo, (int)c.m, (int)c.n,
                                             PK_CBLAS_SCALAR(p->alpha), PK_CBLAS_MATRIX(a), PK_CBLAS_MATRIX(b),
                                             PK_CBLAS_SCALAR(p->beta), PK_CBLAS_MATRIX(c));
}
#endif
//% endif

pk_status pk_zsymm_cpu(pk_context *ctx, const pk_zsymm_problem *p)
{
    const pk_z_blas_operand a = pk_z_for_blas_beside(p->a, p->c);
    const pk_z_blas_operand b = pk_z_for_blas_beside(p->b, p->c);
    const pk_z_blas_operand c = pk_z_for_blas_beside(p->c, p->c);
    if (a.trans == PK_NO_TRANS && b.trans == PK_NO_TRANS && pk_min(c.m, c.n) < PK_Z_CBLAS_LIMITS.symm_below)
        PK_TRY_CBLAS(by_cblas(p, a, b, c), c.m | c.n | a.ld | b.ld | c.ld);
    return PK_Z_IS_NARROW ? pk_z_symm_narrow(ctx, p, NARROW_BLOCK) : pk_z_symm_recursively(ctx, p, SQUARE_ELEMENTS);
}
