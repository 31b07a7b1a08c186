/* A large trmv on the CPU. With a copy of x, bands of rows are independent, so one team does all the work. A step takes
 * a band from each end, which together are as long as any other two. */
#include "blas/geam/zgeam.h"
#include "blas/trmm/ztrmm.h"
#include "blas/trsm/ztrsm_cpu.h"
#include "cpu/batch_loop.h"

/* Measured on two Zen 5 cores. */
enum { LEAST_BYTES = 1 << 19, MOST_BANDS = 32, BAND_MULTIPLE = 64 };

typedef struct {
    pk_z_matrix a, x, copy;
    int64_t height, count;
} bands;

static pk_status multiply_band(pk_context *ctx, const bands *job, int64_t index)
{
    const int64_t first = index * job->height;
    const pk_z_matrix mine = pk_z_rows(job->x, first, job->height);
    const pk_span others = job->a.uplo == PK_LOWER ? (pk_span){0, first} : (pk_span){first + mine.rows, job->a.rows};
    PK_TRY(pk_z_trmm(ctx, pk_z_one(), pk_z_diagonal_block(job->a, first, mine.rows), mine));
    if (others.begin == others.end)
        return PK_SUCCESS;
    return pk_z_gemm(ctx, pk_z_one(), pk_z_block(job->a, first, others.begin, mine.rows, others.end - others.begin),
                     pk_z_rows(job->copy, others.begin, others.end - others.begin), pk_z_one(), mine);
}

static pk_status multiply_two_bands(pk_context *ctx, const void *job, int64_t index)
{
    const int64_t opposite = ((const bands *)job)->count - 1 - index;
    PK_TRY(multiply_band(ctx, job, index));
    return opposite > index ? multiply_band(ctx, job, opposite) : PK_SUCCESS;
}

static pk_need need_of_band(const pk_context *ctx, const void *job)
{
    return pk_z_gemm_need(ctx, ((const bands *)job)->a.rows);
}

pk_status pk_ztrmv_cpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    const int64_t n = p->a.rows;
    const double bytes = (double)n * (double)n / 2 * sizeof(pk_z_t);
    if (bytes < LEAST_BYTES || !pk_z_has_skinny_b(true, p))
        return pk_ztrmm_cpu(ctx, p);
    bands job = {.a = p->a, .x = p->b, .copy = p->b, .height = pk_round_up(n / MOST_BANDS + 1, BAND_MULTIPLE)};
    job.count = pk_divide_up(n, job.height);
    PK_TAKE_WORKSPACE({&job.copy.data, n, sizeof(pk_z_t)});
    PK_TRY(pk_z_lacpy(ctx, job.x, job.copy));
    const int64_t steps = pk_divide_up(job.count, 2);
    return pk_run_batch_loop(ctx, &(pk_batch_loop){.count = steps,
                                                   .nanoseconds = bytes / 16 / (double)steps,
                                                   .has_blas = PK_Z_HAS_CBLAS,
                                                   .run = multiply_two_bands,
                                                   .need = need_of_band,
                                                   .job = &job});
}
