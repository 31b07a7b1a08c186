#include "cpu/threads.h"
#include "sparse/convert/zsum_duplicates.h"
#include "sparse/structure_cpu.h"

static bool add(void *sum, const void *values, int64_t count)
{
    *(pk_z_t *)sum = pk_z_sum_of(values, count);
    return true; /* an overflow is a result like any other */
}

pk_status pk_zsum_duplicates_cpu(pk_context *ctx, const pk_zsum_duplicates_problem *p)
{
    (void)ctx;
    pk_sparse a = p->a;
    pk_merge_lines(&a, add);
    *p->nnz = a.nnz;
    return PK_SUCCESS;
}

pk_status pk_zsum_runs_cpu(pk_context *ctx, const pk_sparse *p)
{
    PK_FOR_EACH(entry, p->nnz, pk_threads_for_time(ctx, (double)p->nnz), schedule(static), pk_z_sum_run_at(p, entry));
    return PK_SUCCESS;
}
