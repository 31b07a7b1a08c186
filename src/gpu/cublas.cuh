/* What is particular to cuBLAS; rocblas.cuh has the same names. */
#ifndef PK_SRC_GPU_CUBLAS_CUH
#define PK_SRC_GPU_CUBLAS_CUH

#include "gpu/blas.cuh"
#include "gpu/shared_library.h"

#include <cublas_v2.h>

namespace pk_gpu::blas {

struct format {
    char letter;
    size_t alignment;
    cudaDataType storage;
    cublasComputeType_t arithmetic; /* none of these allows TF32 */
    int64_t trmm_wins_from; /* measured on an H100, where only doubles get the matrix units */
};

constexpr format FORMATS[] = {
    {'s', alignof(float), CUDA_R_32F, CUBLAS_COMPUTE_32F, 1024},
    {'d', alignof(double), CUDA_R_64F, CUBLAS_COMPUTE_64F, 512},
    {'c', alignof(cuComplex), CUDA_C_32F, CUBLAS_COMPUTE_32F, INT64_MAX},
    {'z', alignof(cuDoubleComplex), CUDA_C_64F, CUBLAS_COMPUTE_64F, 512},
};

struct vendor {
    using handle = cublasHandle_t;
    using result = cublasStatus_t;
    using trmm_function = result(handle, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, int,
                                 int, const void *, const void *, int, const void *, int, const void *, int);

    static constexpr const char *NAME = "cuBLAS";
    static constexpr result NO_MEMORY = CUBLAS_STATUS_ALLOC_FAILED;
    /* What cuBLAS asks for on Hopper. With a workspace of its own, a handle never allocates, even under capture. */
    static constexpr size_t WORKSPACE_BYTES = 32 << 20;

    decltype(&cublasCreate) create;
    decltype(&cublasDestroy) destroy;
    decltype(&cublasGetStatusString) describe;
    decltype(&cublasSetStream) set_stream;
    decltype(&cublasSetWorkspace) set_workspace;
    result (*gemm_ex)(handle, cublasOperation_t, cublasOperation_t, int, int, int, const void *, const void *,
                      cudaDataType, int, const void *, cudaDataType, int, const void *, const void *, cudaDataType, int,
                      cublasComputeType_t, cublasGemmAlgo_t);
    void *library;

    bool load()
    {
        library = pk_open_library("libcublas.so." PK_STRING(CUBLAS_VER_MAJOR), PK_CUDA_OR_HIP(PK_CUDA_LIBDIR, PK_HIP_LIBDIR));
        return pk_find_symbol(library, "cublasCreate_v2", create) && pk_find_symbol(library, "cublasDestroy_v2", destroy) &&
               pk_find_symbol(library, "cublasGetStatusString", describe) &&
               pk_find_symbol(library, "cublasSetStream_v2", set_stream) &&
               pk_find_symbol(library, "cublasSetWorkspace_v2", set_workspace) &&
               pk_find_symbol(library, "cublasGemmEx", gemm_ex);
    }

    trmm_function *find_trmm(char letter) const
    {
        char name[] = "cublas?trmm_v2";
        *strchr(name, '?') = static_cast<char>(letter - 'a' + 'A');
        trmm_function *function = nullptr;
        pk_find_symbol(library, name, function);
        return function;
    }

    /* Setting the stream forgets the workspace. */
    result configure(handle h, stream queue, void *workspace) const
    {
        const result status = set_stream(h, queue);
        return status != CUBLAS_STATUS_SUCCESS ? status : set_workspace(h, workspace, WORKSPACE_BYTES);
    }

    static cublasOperation_t constant(pk_trans x) { return x == PK_NO_TRANS ? CUBLAS_OP_N : x == PK_TRANS ? CUBLAS_OP_T : CUBLAS_OP_C; }
    static cublasSideMode_t constant(pk_side x) { return x == PK_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT; }
    static cublasFillMode_t constant(pk_uplo x) { return x == PK_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER; }
    static cublasDiagType_t constant(pk_diag x) { return x == PK_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT; }

    result gemm(handle h, const format &f, pk_trans transa, pk_trans transb, int m, int n, int k, const void *alpha,
                matrix a, matrix b, const void *beta, matrix c) const
    {
        return gemm_ex(h, constant(transa), constant(transb), m, n, k, alpha, a.data, f.storage, (int)a.ld, b.data,
                       f.storage, (int)b.ld, beta, c.data, f.storage, (int)c.ld, f.arithmetic, CUBLAS_GEMM_DEFAULT);
    }
};

} // namespace pk_gpu::blas

#endif
