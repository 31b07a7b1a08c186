/* The CBLAS routines of a type that has them. Our constants have CBLAS's values. */
#ifndef PK_Z_CBLAS_H
#define PK_Z_CBLAS_H

#include "cpu/threads.h"
#include "zkernels.h"

//% if type.cblas
#if PK_HAVE_CBLAS
#define PK_USES_CBLAS
#include <cblas.h>

#if PK_Z_IS_COMPLEX
#define PK_CBLAS_SCALAR(x) (&(x))
#else
#define PK_CBLAS_SCALAR(x) (x)
#endif

static inline void gemm_by_cblas(const pk_zgemm_problem *p)
{
    cblas_zgemm(CblasColMajor, (int)p->transa, (int)p->transb, (int)p->m, (int)p->n, (int)p->k,
                PK_CBLAS_SCALAR(p->alpha), p->a, (int)p->lda, p->b, (int)p->ldb, PK_CBLAS_SCALAR(p->beta), p->c,
                (int)p->ldc);
}

static inline void trmm_by_cblas(const pk_ztrmm_problem *p)
{
    cblas_ztrmm(CblasColMajor, (int)p->side, (int)p->uplo, (int)p->trans, (int)p->diag, (int)p->m, (int)p->n,
                PK_CBLAS_SCALAR(p->alpha), p->a, (int)p->lda, p->b, (int)p->ldb);
}
#endif
//% endif

/* Returns from a kernel once CBLAS has done its work, if this type, this build and these sizes allow it. */
#ifdef PK_USES_CBLAS
#define PK_TRY_CBLAS(call, sizes)                                                                                      \
    do {                                                                                                               \
        if (ctx->vendor && pk_fit_int(sizes) && pk_blas_is_safe()) {                                                   \
            const int pk_threads = pk_enter_blas();                                                                    \
            call;                                                                                                      \
            pk_leave_blas(pk_threads);                                                                                 \
            return PK_SUCCESS;                                                                                         \
        }                                                                                                              \
    } while (0)
#else
#define PK_TRY_CBLAS(call, sizes) (void)0
#endif

#endif
