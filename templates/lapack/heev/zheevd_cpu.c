/* LAPACK's heevd, or syevd. */
//% set serves_narrow_types = false
#include "lapack/heev/zheev.h"
#include "lapack/heev/zlapack_cpu.h"

typedef void lapack_heevd(const char *jobz, const char *uplo, const int *n, pk_z_t *a, const int *lda, pk_z_real_t *w,
                          pk_z_t *work, const int *lwork,
#if PK_Z_IS_COMPLEX
                          pk_z_real_t *rwork, const int *lrwork,
#endif
                          int *iwork, const int *liwork, int *info, size_t letter, size_t another_letter);

lapack_heevd heevd_of_lapack __asm__("/*{ type.cblas or 'no_' }*//*{ 'he' if type.complex else 'sy' }*/evd_")
    __attribute__((weak));

bool pk_zheevd_is_faster_cpu(pk_context *ctx, int64_t n)
{
    return PK_Z_HAS_CBLAS && pk_z_can_call_lapack(ctx, heevd_of_lapack != NULL, n) && n >= PK_Z_CBLAS_LIMITS.heev_from;
}

static void call(const void *problem, int64_t index, const pk_z_lapack_work *w)
{
    const pk_zeigenproblem *const p = problem;
    const int n = (int)p->h.rows;
    heevd_of_lapack(p->has_vectors ? "V" : "N", "L", &n, pk_z_data_of(&p->h, index), &n, p->found.values + index * n,
                    w->work, &w->sizes.elements,
#if PK_Z_IS_COMPLEX
                    w->rwork, &w->sizes.reals,
#endif
                    w->iwork, &w->sizes.integers, &p->found.outcomes[index].has_stalled, 1, 1);
}

pk_status pk_zheevd_cpu(pk_context *ctx, const pk_zeigenproblem *p)
{
    const int n = (int)p->h.rows;
    const int square = p->has_vectors ? n * n : 0;
    const pk_z_lapack_sizes sizes = {(2 - PK_Z_IS_COMPLEX) * square + (PK_Z_LAPACK_BLOCK + 6) * (n + PK_Z_LAPACK_BLOCK),
                                     PK_Z_IS_COMPLEX * (2 * square + 5 * n + 1), 5 * n + 3};
    return PK_Z_HAS_CBLAS ? pk_z_run_lapack(ctx, p->h, (pk_z_lapack_job){p, sizes, call}) : PK_UNSUPPORTED;
}
