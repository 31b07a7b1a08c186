/* A matrix of order 1 is its own eigenvalue, and needs neither scaling nor sorting. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/auxiliary/zpowers.h"
#include "lapack/heev/zheev.h"

PK_TEAM_INLINE void take_element(const pk_zheev_problem *p, int64_t item)
{
    const pk_z_scalar_t value = pk_z_real_part(pk_z_widen(*pk_z_data_of(&p->a, item)));
    const bool is_finite = pk_z_magnitude(value) < (pk_z_size)INFINITY;
    const pk_z_sorted_values out = pk_z_values_from(p->values, item);
    *(pk_z_real_t *)out.data = pk_z_re(is_finite ? value : pk_z_from_double(PK_Z_HAS_INFINITY ? NAN : 0));
    if (out.info)
        *out.info = is_finite ? 0 : PK_Z_NOT_FINITE;
    if (p->vectors.rows > 0)
        *pk_z_data_of(&p->vectors, item) = pk_z_narrow(pk_z_one());
}

PK_LOOP_KERNEL(pk_zheev_of_scalars, pk_zheev_problem, take_element, p->a.count, PK_Z_WORKS_ALONE ? 8 : 1)
