//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/auxiliary/zpowers.h"
#include "lapack/gecon/zgecon.h"

PK_TEAM_INLINE pk_z_scalar_t next_element(const pk_zlacn2_problem *p, int64_t i, int64_t largest)
{
    const double n = (double)p->x.rows;
    if (p->next == PK_Z_TO_SIGNS) {
        const pk_z_scalar_t modulus = pk_z_modulus(p->x.data + i);
        return pk_z_is_zero(modulus) ? pk_z_one() : pk_z_quotient(pk_z_widen(p->x.data[i]), modulus);
    }
    return pk_z_from_double(p->next == PK_Z_TO_CONSTANT ? 1 / n
                            : p->next == PK_Z_TO_UNIT_VECTOR
                                ? i == largest
                                : (i % 2 ? -2 : 2) * (1 + (double)i / fmax(n - 1, 1.0)) / (3 * n));
}

PK_TEAM_INLINE void step(const pk_zlacn2_problem *p, int64_t item)
{
    pk_z_scalar_t norm = pk_z_zero();
    pk_z_greatest largest = pk_z_no_size();
    PK_EACH_IN_TEAM (i, 0, p->measure ? p->x.rows : 0) {
        const pk_z_scalar_t modulus = pk_z_modulus(p->x.data + i);
        norm = pk_z_add(norm, modulus);
        largest = pk_z_with_size(largest, pk_z_magnitude(modulus), i);
    }
    const pk_z_vector_measure measure = {pk_z_team_sum(norm), pk_z_team_greatest(largest).place};
    if (p->measure && pk_z_leads_team())
        p->measure[item] = measure;
    PK_EACH_IN_TEAM (i, 0, p->x.rows)
        p->x.data[i] = pk_z_narrow(pk_z_mul(p->scale, next_element(p, i, measure.largest)));
}

PK_TEAM_KERNEL(pk_zlacn2, pk_zlacn2_problem, step, 1, p->x.rows)
