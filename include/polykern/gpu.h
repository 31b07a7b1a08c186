/* One kernel source for CUDA and HIP. Include this before Polykern's other headers, and compile with nvcc, or for HIP
 * with hipcc -DPK_GPU_HIP. The types' operations then work on the device, and a complex element is a plain struct. */
#ifndef PK_GPU_H
#define PK_GPU_H

#ifdef PK_ELEMENT_H
#error "include <polykern/gpu.h> before Polykern's other headers"
#endif
#define PK_GPU_SOURCE

#ifdef PK_GPU_HIP
#include <hip/hip_runtime.h>
#define PK_CUDA_OR_HIP(for_cuda, for_hip) for_hip
#else
#include <cuda_runtime.h>
#define PK_CUDA_OR_HIP(for_cuda, for_hip) for_cuda
#endif

/** PK_GPU(Malloc) is cudaMalloc or hipMalloc. */
#define PK_GPU(name) PK_CUDA_OR_HIP(cuda##name, hip##name)

#endif
