/* cuBLAS as a peer. It is opened at run time, so that pk-bench loads without it. */
#include "gpu/layer.cuh"

#include "config.h"
#include "gpu/shared_library.h"
#include "peers.h"

#if defined(__NVCC__) && __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

#include <initializer_list>

namespace {

void *open_library(const char *name) { return pk_open_library(name, PK_CUDA_OR_HIP(PK_CUDA_LIBDIR, PK_HIP_LIBDIR)); }

/* The function of this name in `library`, with its header's signature. */
#define CALL(name) reinterpret_cast<decltype(&name)>(dlsym(library, PK_STRING(name)))

/* The functions of all types are called alike, so z's signature serves. */
struct cublas_peer {
    void *library = open_library("libcublas.so." PK_STRING(CUBLAS_VER_MAJOR));
    cublasHandle_t handle = nullptr;
    decltype(&cublasZgemm) gemm[128] = {};
    decltype(&cublasZtrmm) trmm[128] = {};
    cublasStatus_t (*gemm_ex)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void *,
                              const void *, cudaDataType, int, const void *, cudaDataType, int, const void *, void *,
                              cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t) = nullptr;

    cublas_peer()
    {
        if (!library || CALL(cublasCreate)(&handle) != CUBLAS_STATUS_SUCCESS)
            return;
        pk_find_symbol(library, "cublasGemmEx", gemm_ex);
        for (const unsigned char letter : {'s', 'd', 'c', 'z'}) {
            char name[32];
            snprintf(name, sizeof name, "cublas%cgemm_v2", letter - 'a' + 'A');
            pk_find_symbol(library, name, gemm[letter]);
            snprintf(name, sizeof name, "cublas%ctrmm_v2", letter - 'a' + 'A');
            pk_find_symbol(library, name, trmm[letter]);
        }
    }
};

const cublas_peer &cublas()
{
    static const cublas_peer once;
    return once;
}

cublasOperation_t operation(pk_trans trans) { return static_cast<cublasOperation_t>(trans - PK_NO_TRANS); }
cuDoubleComplex *any(const void *data) { return static_cast<cuDoubleComplex *>(const_cast<void *>(data)); }

bool gemm(char letter, const gemm_call *call)
{
    gemm_call c = *call;
    if (c.layout == PK_ROW_MAJOR)
        c = {PK_COL_MAJOR, c.transb, c.transa, c.n, c.m, c.k, c.alpha, c.b, c.ldb, c.a, c.lda, c.beta, c.c, c.ldc};
    const cudaDataType narrow = letter == 'h' ? CUDA_R_16F : CUDA_R_16BF;
    if ((letter == 'h' || letter == 'b') && cublas().gemm_ex)
        return cublas().gemm_ex(cublas().handle, operation(c.transa), operation(c.transb), (int)c.m, (int)c.n, (int)c.k,
                                c.alpha, c.a, narrow, (int)c.lda, c.b, narrow, (int)c.ldb, c.beta, c.c, narrow,
                                (int)c.ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS;
    const auto function = cublas().gemm[(unsigned char)letter];
    return function && function(cublas().handle, operation(c.transa), operation(c.transb), (int)c.m, (int)c.n, (int)c.k,
                                any(c.alpha), any(c.a), (int)c.lda, any(c.b), (int)c.ldb, any(c.beta), any(c.c),
                                (int)c.ldc) == CUBLAS_STATUS_SUCCESS;
}

bool trmm(char letter, const trmm_call *c, void *result)
{
    const bool as_given = c->layout == PK_COL_MAJOR;
    const auto function = cublas().trmm[(unsigned char)letter];
    return function &&
           function(cublas().handle, (c->side == PK_LEFT) == as_given ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,
                    (c->uplo == PK_UPPER) == as_given ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER,
                    operation(c->trans), c->diag == PK_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT,
                    (int)(as_given ? c->m : c->n), (int)(as_given ? c->n : c->m), any(c->alpha), any(c->a), (int)c->lda,
                    any(c->b), (int)c->ldb, any(result), (int)c->ldb) == CUBLAS_STATUS_SUCCESS;
}

} // namespace

const gpu_peers *PK_CUDA_OR_HIP(cuda_peers, hip_peers)(void)
{
    static const gpu_peers peers = {gemm, trmm};
    return &peers;
}

#else

const gpu_peers *PK_CUDA_OR_HIP(cuda_peers, hip_peers)(void)
{
    static const gpu_peers none = {[](char, const gemm_call *) { return false; },
                                   [](char, const trmm_call *, void *) { return false; }};
    return &none;
}

#endif
