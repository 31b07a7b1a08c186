#include "blas/geam/zgeam.h"
#include "cpu/thread_pools.h"

static void scale_run(int64_t count, pk_z_scalar_t factor, const pk_z_t *a, pk_z_t *b)
{
    if (pk_z_is_zero(factor))
        for (int64_t i = 0; i < count; i++)
            b[i] = pk_z_narrow(pk_z_zero());
    else if (pk_z_is_one(factor))
        memmove(b, a, count * sizeof *b);
    else
        for (int64_t i = 0; i < count; i++)
            b[i] = pk_z_narrow(pk_z_mul(factor, pk_z_widen(a[i])));
}

static void scale_columns(const void *problem, int part, int parts)
{
    const pk_zlascl_problem *const p = problem;
    const pk_span columns = pk_part_of(p->b.cols, part, parts);
    for (int64_t j = columns.begin; j < columns.end; j++)
        scale_run(p->b.rows, p->factor, p->a.data + j * p->a.col_stride, p->b.data + j * p->b.col_stride);
}

pk_status pk_zlascl_cpu(pk_context *ctx, const pk_zlascl_problem *p)
{
    enum { SHORT = 8 }; /* columns, which geam takes along the rows */
    if (p->b.rows < SHORT && p->b.cols > SHORT)
        return pk_z_is_zero(p->factor) ? pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), p->b)
                                       : pk_z_scale_triangle(ctx, false, p->factor, p->a, p->b);
    const int threads = pk_threads_for_bytes(ctx, (double)p->b.rows * (double)p->b.cols * sizeof(pk_z_t));
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, scale_columns, p);
    return PK_SUCCESS;
}
