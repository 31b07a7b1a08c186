#include "cpu/structure.h"
#include "sparse/zterms.h"

static bool add(void *sum, const void *values, int64_t count)
{
    *(pk_z_t *)sum = pk_z_sum_of(values, count);
    return true; /* an overflow is a result like any other */
}

pk_status pk_zmerge_cpu(pk_context *ctx, const pk_zmerge_problem *p)
{
    (void)ctx;
    pk_sparse a = p->a;
    pk_merge_lines(&a, add);
    *p->nnz = a.nnz;
    return PK_SUCCESS;
}
