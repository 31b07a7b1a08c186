/* What a GPU's Cholesky kernels share. */
#ifndef PK_Z_POTRF_GPU_CUH
#define PK_Z_POTRF_GPU_CUH

#include "gpu/layer.cuh"

#include "lapack/potrf/zpotrf.h"

namespace pk_gpu {

/** Of whole matrices of order THREADS at most, in a type that is not narrow. */
pk_status pk_z_potrf_left_looking(pk_context *ctx, const pk_zpotrf_problem &p);

/* Arithmetic with the real numbers of the diagonal, on which every step waits. */

__device__ inline pk_z_scalar_t pk_z_inverse_of_root(pk_z_scalar_t pivot)
{
    //% if type.builtin
    if (PK_Z_IS_BUILTIN && sizeof(pk_z_real_t) == sizeof(double))
        return pk_z_of_real((pk_z_real_t)rsqrt((double)pk_z_re(pivot)));
    if (PK_Z_IS_BUILTIN) { /* rsqrtf may be two places off, which one of Newton's steps mends */
        const auto x = (float)pk_z_re(pivot);
        const float guess = rsqrtf(x);
        return pk_z_of_real(guess == 0 ? guess : fmaf(guess / 2, fmaf(-x * guess, guess, 1), guess));
    }
    //% endif
    return pk_z_inverse_of_real(pk_z_root(pk_z_real_part(pivot)));
}

__device__ inline pk_z_scalar_t pk_z_scaled(pk_z_scalar_t x, pk_z_scalar_t by)
{
    //% if type.builtin
    if (PK_Z_IS_BUILTIN) {
        pk_z_real_t parts[1 + PK_Z_IS_COMPLEX];
        memcpy(parts, &x, sizeof x);
        for (pk_z_real_t &part : parts)
            part *= pk_z_re(by);
        memcpy(&x, parts, sizeof x);
        return x;
    }
    //% endif
    return pk_z_mul(x, by);
}

} // namespace pk_gpu

#endif
