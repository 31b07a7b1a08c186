#include "cpu/thread_pools.h"
#include "lapack/getrf/zgetrf.h"

typedef struct {
    pk_pivots pivots;
    int64_t order, count;
    pk_fault *faults; /* the first of each part */
} inspection;

static void inspect_pivots(const void *job, int part, int parts)
{
    const inspection j = *(const inspection *)job;
    pk_fault fault = PK_NO_FAULT;
    for (pk_span mine = pk_part_of(j.count, part, parts); mine.begin < mine.end; mine.begin++)
        for (int64_t row = 0; row < j.order; row++)
            pk_pivot_of(j.pivots, mine.begin, row, j.order, &fault);
    j.faults[part] = fault;
}

pk_status pk_z_check_pivots_cpu(pk_context *ctx, pk_pivots pivots, int64_t order, int64_t count)
{
    const int64_t distinct = pivots.stride == 0 ? 1 : count;
    const int threads = distinct > 1 ? pk_threads_for_time(ctx, (double)distinct * (double)order / 2) : 1;
    pk_fault faults[threads];
    for (int part = 0; part < threads; part++)
        faults[part] = PK_NO_FAULT;
    pk_run_batch_parts(ctx, PK_Z_HAS_CBLAS, threads, inspect_pivots, &(inspection){pivots, order, distinct, faults});
    for (int part = 1; part < threads; part++)
        faults[0] = pk_least_fault(faults[0], faults[part]);
    return pk_report_fault(ctx, faults[0]);
}

/* A few columns at a time stay in the cache while they take all their interchanges. */
static void swap_rows(const void *problem, int part, int parts)
{
    enum { COLS = 4 };
    const pk_zlaswp_problem p = *(const pk_zlaswp_problem *)problem;
    const pk_span items = p.b.count > 1 ? pk_part_of(p.b.count, part, parts) : (pk_span){0, 1};
    const pk_span cols = p.b.count > 1 ? (pk_span){0, p.b.cols} : pk_part_of(p.b.cols, part, parts);
    pk_fault checked = PK_NO_FAULT;
    for (int64_t index = items.begin; index < items.end; index++) {
        int64_t j = cols.begin;
        for (; p.b.col_stride > 1 && j + COLS <= cols.end; j += COLS)
            pk_z_laswp_columns(&p, index, (pk_span){j, j + COLS}, &checked);
        if (j < cols.end)
            pk_z_laswp_columns(&p, index, (pk_span){j, cols.end}, &checked);
    }
}

pk_status pk_zlaswp_cpu(pk_context *ctx, const pk_zlaswp_problem *p)
{
    const double swaps = (double)p->b.count * (double)p->b.cols * (double)(p->rows.end - p->rows.begin);
    const int threads = pk_threads_for_time(ctx, swaps);
    if (p->b.count > 1 && threads > 1)
        pk_keep_to_own_kernels(ctx, PK_Z_HAS_CBLAS);
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, swap_rows, p);
    return PK_SUCCESS;
}
