#include "microkernels/zteam.h"

#include "lapack/auxiliary/zdiagonal.h"

PK_TEAM_INLINE void find_zero(const pk_zfind_zero_problem *p, int64_t item)
{
    const pk_z_matrix a = pk_z_matrix_of_batch(p->a, item);
    pk_z_greatest first = pk_z_no_size();
    PK_EACH_IN_TEAM (j, 0, pk_min(a.rows, a.cols))
        if (pk_z_is_zero(pk_z_widen(*pk_z_element(&a, j, j))))
            first = pk_z_with_size(first, 1, j);
    first = pk_z_team_greatest(first);
    if (pk_z_leads_team())
        p->info[item] = first.size > 0 ? (int32_t)first.place + 1 : 0;
}

PK_TEAM_KERNEL(pk_zfind_zero, pk_zfind_zero_problem, find_zero, p->a.count, pk_min(p->a.rows, p->a.cols))
