/* Calling the divide-and-conquer solvers of the BLAS's LAPACK, if it has one, on each matrix of a batch. */
#ifndef PK_Z_LAPACK_CPU_H
#define PK_Z_LAPACK_CPU_H

#include "core/zvendor.h"
#include "cpu/batch_loop.h"

enum {
    PK_Z_LAPACK_ORDER = 20000, /* beyond which the size of its workspace overflows an int */
    PK_Z_LAPACK_BLOCK = 65,    /* at least what it would choose */
};

/** The elements, real numbers and integers that one call wants. */
typedef struct {
    int elements, reals, integers;
} pk_z_lapack_sizes;

typedef struct {
    pk_z_t *work;
    pk_z_real_t *rwork;
    int *iwork;
    pk_z_lapack_sizes sizes;
} pk_z_lapack_work;

typedef struct {
    const void *problem;
    pk_z_lapack_sizes sizes;
    void (*call)(const void *problem, int64_t index, const pk_z_lapack_work *w);
} pk_z_lapack_job;

/** One such call is so long that it may use the BLAS's threads even if the rest of ours has chosen OpenMP's. */
static inline bool pk_z_can_call_lapack(const pk_context *ctx, bool is_linked, int64_t n)
{
    return PK_HAVE_CBLAS && is_linked && ctx->vendor && n <= PK_Z_LAPACK_ORDER &&
           (!pk_forked || pk_blas_survives_fork());
}

static inline pk_need pk_z_lapack_need(const pk_context *ctx, const void *job)
{
    const pk_z_lapack_sizes sizes = ((const pk_z_lapack_job *)job)->sizes;
    (void)ctx;
    return pk_need_above(sizes.elements * (int64_t)sizeof(pk_z_t),
                         pk_need_above(sizes.reals * (int64_t)sizeof(pk_z_real_t),
                                       pk_need_bytes(sizes.integers * (int64_t)sizeof(int))));
}

static inline pk_status pk_z_lapack_step(pk_context *ctx, const void *given, int64_t index)
{
    const pk_z_lapack_job *const job = given;
    pk_z_lapack_work w = {.sizes = job->sizes};
    PK_TAKE_WORKSPACE({&w.work, w.sizes.elements, sizeof *w.work}, {&w.rwork, w.sizes.reals, sizeof *w.rwork},
                      {&w.iwork, w.sizes.integers, sizeof *w.iwork});
    const int threads = pk_enter_blas();
    job->call(job->problem, index, &w);
    pk_leave_blas(threads);
    return PK_SUCCESS;
}

static inline pk_status pk_z_run_lapack(pk_context *ctx, pk_z_matrix a, pk_z_lapack_job job)
{
    const double n = (double)a.cols;
    return pk_run_batch_loop(ctx, &(pk_batch_loop){.count = a.count,
                                                   .nanoseconds = n * n * (n / 4 + 60),
                                                   .run = pk_z_lapack_step,
                                                   .need = pk_z_lapack_need,
                                                   .job = &job});
}

#endif
