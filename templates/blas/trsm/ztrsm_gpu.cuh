/* What a GPU's triangular solves share. */
#ifndef PK_Z_TRSM_GPU_CUH
#define PK_Z_TRSM_GPU_CUH

#include "gpu/layer.cuh"

#include "blas/trsm/ztrsm.h"

#include <initializer_list>

namespace pk_gpu {

/** An upper triangle is a lower one if it is read backwards, by negative strides, and so is B. */
inline pk_ztrsm_problem pk_z_with_lower_triangle(pk_ztrsm_problem p)
{
    if (p.a.uplo == PK_LOWER)
        return p;
    const int64_t last = p.a.rows - 1;
    p.a.data = pk_z_element(&p.a, last, last);
    p.b.data = pk_z_element(&p.b, last, 0);
    p.a.uplo = PK_LOWER;
    for (int64_t *const stride : {&p.a.row_stride, &p.a.col_stride, &p.b.row_stride})
        *stride = -*stride;
    return p;
}

/** Dividing by a sum of doubles takes ten times as long as multiplying by its inverse, which is as safe as a double's.
 */
__device__ inline bool pk_z_can_invert_diagonal(pk_z_scalar_t x)
{
    return PK_Z_CAN_BE_EMULATED && PK_Z_HAS_MAGNITUDE ? pk_z_is_mid_range(x) : pk_z_has_safe_inverse(x);
}

/** Solves one system or a strided batch in one kernel, if B has few columns. The order has a limit, which is 0 if B has
 *  too many. */
pk_status pk_z_trsm_skinny(pk_context *ctx, const pk_ztrsm_problem *p);
int64_t pk_z_trsm_skinny_order(const pk_z_matrix &b);

} // namespace pk_gpu

#endif
