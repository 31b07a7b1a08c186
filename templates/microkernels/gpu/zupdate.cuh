/* The last step of a product on a GPU. */
#ifndef PK_Z_UPDATE_CUH
#define PK_Z_UPDATE_CUH

#include "gpu/layer.cuh"

#include "core/zgemm_problem.h"

/** Gives an element of one of the product's matrices C its value, from the sum of its terms. */
static __device__ inline void pk_z_update_element(const pk_zgemm_problem &p, pk_z_t *matrix, int64_t offset,
                                                  pk_z_scalar_t sum)
{
    if (PK_Z_IS_NARROW && p.c.holds_scalars) {
        pk_z_scalar_t &c = reinterpret_cast<pk_z_scalar_t *>(matrix)[offset];
        c = pk_z_is_zero(p.beta) ? pk_z_times(p.alpha, sum) : pk_z_add(pk_z_times(p.alpha, sum), pk_z_times(p.beta, c));
    } else {
        matrix[offset] = pk_z_narrow(pk_z_updated(matrix + offset, p.alpha, sum, p.beta));
    }
}

#endif
