/* A batch goes to the first of these that takes it: the small kernels, the vendor, the tiled kernel. */
#ifndef PK_Z_GEMM_BATCH_GPU_CUH
#define PK_Z_GEMM_BATCH_GPU_CUH

#include "gpu/layer.cuh"

#include "zkernels.h"

pk_status pk_z_multiply_tiled_cuda(pk_context *ctx, const pk_zgemm_batch_problem &p);
pk_status pk_z_multiply_tiled_hip(pk_context *ctx, const pk_zgemm_batch_problem &p);
#define pk_z_multiply_tiled PK_CUDA_OR_HIP(pk_z_multiply_tiled_cuda, pk_z_multiply_tiled_hip)

#endif
