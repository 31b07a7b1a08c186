/* The CPU's leaves of trsm, and the BLAS's triangular routines. */
#ifndef PK_Z_TRSM_CPU_H
#define PK_Z_TRSM_CPU_H

#include "blas/trsm/ztrsm.h"
#include "core/zvendor.h"
#include "microkernels/cpu/zskinny.h"

pk_status pk_ztrsm_leaf_cpu(pk_context *ctx, const pk_ztrsm_problem *p);
pk_need pk_ztrsm_leaf_need(const pk_context *ctx, int64_t order);
pk_need pk_ztrsm_batch_leaf_need(const pk_context *ctx);

enum { PK_Z_SKINNY_LEAF_ORDER = sizeof(pk_z_scalar_t) > 8 ? 16 : 32 };

/** Whether B has too few columns to pay for packing A. A narrow type, or one with a finer accumulator, would round
 *  between the leaves. */
PK_INLINE bool pk_z_has_skinny_b(bool multiplies, const pk_ztrsm_problem *p)
{
    /* Measured on two Zen 5 cores against OpenBLAS, whose threads share few columns only if B is column-major. */
    enum { MOST_COLS = 12 };
    const int64_t if_row_major = pk_max(32, (multiplies ? 768 : 256) / sizeof(pk_z_t));
    const int64_t rows_per_col = pk_z_is_col_major(p->b) ? 160 * (1 + PK_Z_IS_COMPLEX) : if_row_major;
    const int64_t more = PK_Z_HAS_CBLAS ? p->a.rows / rows_per_col : 0;
    if (p->a.rows > PK_Z_SKINNY_LEAF_ORDER)
        return p->b.cols <= pk_min(2 + more, MOST_COLS) && !PK_Z_IS_NARROW && PK_Z_SPLITS_SUMS;
    return p->b.cols <= 2 || (!PK_Z_HAS_CBLAS && p->a.rows * p->b.cols <= 32);
}

pk_status pk_z_apply_skinny(pk_context *ctx, bool multiplies, const pk_ztrsm_problem *p);

//% if type.cblas
#ifdef PK_USES_CBLAS
static inline void triangular_by_cblas(bool multiplies, const pk_ztrsm_problem *p, pk_z_blas_operand a,
                                       pk_z_blas_operand b)
{
    (multiplies ? cblas_ztrmm : cblas_ztrsm)(CblasColMajor, (int)pk_z_blas_side(p->b), (int)a.uplo, (int)a.trans,
                                             (int)a.diag, (int)b.m, (int)b.n, PK_CBLAS_SCALAR(p->alpha),
                                             PK_CBLAS_MATRIX(a), PK_CBLAS_MATRIX(b));
}
#endif
//% endif

#endif
