/* The BLAS's gemv, or a skinny product. */
#include "blas/gemm/zgemm_cpu.h"
#include "blas/gemv/zgemv.h"
#include "core/zvendor.h"
#include "runtime/checks.h"

#include <stdlib.h>

static pk_z_matrix column_of(const pk_z_t *x, int64_t n, int64_t inc) { return pk_z_view(PK_ROW_MAJOR, n, 1, x, inc); }

//% if type.cblas
#ifdef PK_USES_CBLAS
/* Any A is the transpose of a matrix in one of the layouts, and then it may be conjugated too. */
PK_INLINE void gemv_by_cblas(const pk_zgemv_problem *p)
{
    cblas_zgemv(pk_z_is_col_major(p->a) ? CblasRowMajor : CblasColMajor, p->a.conjugate ? CblasConjTrans : CblasTrans,
                (int)p->a.cols, (int)p->a.rows, PK_CBLAS_SCALAR(p->alpha), p->a.data,
                (int)pk_z_oriented(p->a, p->a).col_stride, p->x - pk_start_of(p->a.cols, p->incx), (int)p->incx,
                PK_CBLAS_SCALAR(p->beta), p->y - pk_start_of(p->a.rows, p->incy), (int)p->incy);
}
#endif
//% endif

pk_status pk_zgemv_cpu(pk_context *ctx, const pk_zgemv_problem *p)
{
    /* The BLAS refuses an increment of 0, and may find the far end of a vector in 32 bits. */
    if (p->incx != 0)
        PK_TRY_CBLAS(gemv_by_cblas(p),
                     p->a.row_stride | p->a.col_stride | p->a.cols * llabs(p->incx) | p->a.rows * llabs(p->incy));
    return pk_z_multiply_skinny(ctx,
                                &(pk_zgemm_problem){.m = p->a.rows,
                                                    .n = 1,
                                                    .k = p->a.cols,
                                                    .count = 1,
                                                    .alpha = p->alpha,
                                                    .beta = p->beta,
                                                    .a = p->a,
                                                    .b = column_of(p->x, p->a.cols, p->incx),
                                                    .c = column_of(p->y, p->a.rows, p->incy)},
                                NULL);
}
