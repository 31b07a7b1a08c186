/* LAPACK's gesdd. */
//% set serves_narrow_types = false
#include "lapack/gesvd/zgesvd.h"
#include "lapack/heev/zlapack_cpu.h"

typedef void lapack_gesdd(const char *jobz, const int *m, const int *n, pk_z_t *a, const int *lda, pk_z_real_t *s,
                          pk_z_t *u, const int *ldu, pk_z_t *vt, const int *ldvt, pk_z_t *work, const int *lwork,
#if PK_Z_IS_COMPLEX
                          pk_z_real_t *rwork,
#endif
                          int *iwork, int *info, size_t letter);

lapack_gesdd gesdd_of_lapack __asm__("/*{ type.cblas or 'no_' }*/gesdd_") __attribute__((weak));

bool pk_z_gesdd_is_faster(const pk_context *ctx, int64_t n)
{
    return PK_Z_HAS_CBLAS && pk_z_can_call_lapack(ctx, gesdd_of_lapack != NULL, n) && n >= PK_Z_CBLAS_LIMITS.gesvd_from;
}

static void call(const void *problem, int64_t index, const pk_z_lapack_work *w)
{
    const pk_zsingular_problem *const p = problem;
    const int n = (int)p->w.cols;
    gesdd_of_lapack(pk_z_is_empty(p->v) ? "N" : "O", &n, &n, pk_z_data_of(&p->w, index), &n,
                    p->found.values + index * n, w->work, &n, pk_z_data_of(&p->v, index), &n, w->work,
                    &w->sizes.elements,
#if PK_Z_IS_COMPLEX
                    w->rwork,
#endif
                    w->iwork, &p->found.outcomes[index].has_stalled, 1);
}

pk_status pk_z_gesdd(pk_context *ctx, const pk_zsingular_problem *p)
{
    const int n = (int)p->w.cols;
    const int square = pk_z_is_empty(p->v) ? 0 : n * n;
    const pk_z_lapack_sizes sizes = {(PK_Z_IS_COMPLEX ? 2 : 5) * square +
                                         (2 * PK_Z_LAPACK_BLOCK + 10) * (n + PK_Z_LAPACK_BLOCK),
                                     PK_Z_IS_COMPLEX * (5 * square + 7 * n), 8 * n};
    return PK_Z_HAS_CBLAS ? pk_z_run_lapack(ctx, p->w, (pk_z_lapack_job){p, sizes, call}) : PK_UNSUPPORTED;
}
