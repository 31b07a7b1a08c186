/* The batched routines of cuBLAS and cuSOLVER as peers. Both are opened at run time. */
#include "gpu/layer.cuh"

#include "batch_peers.h"
#include "config.h"
#include "gpu/shared_library.h"

#if defined(__NVCC__) && __has_include(<cublas_v2.h>) && __has_include(<cusolverDn.h>)
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <vector>

namespace {

template <typename Handle> struct library {
    void *opened;
    Handle handle = nullptr;

    library(const char *name, const char *creator)
        : opened(pk_open_library(name, PK_CUDA_OR_HIP(PK_CUDA_LIBDIR, PK_HIP_LIBDIR)))
    {
        int (*create)(Handle *) = nullptr;
        if (pk_find_symbol(opened, creator, create))
            create(&handle);
    }

    void *find(const char *format, char letter) const
    {
        char name[64];
        snprintf(name, sizeof name, format, letter - 'a' + 'A');
        return handle ? dlsym(opened, name) : nullptr;
    }
};

const library<cublasHandle_t> &cublas()
{
    static const library<cublasHandle_t> once("libcublas.so." PK_STRING(CUBLAS_VER_MAJOR), "cublasCreate_v2");
    return once;
}

const library<cusolverDnHandle_t> &cusolver()
{
    static const library<cusolverDnHandle_t> once("libcusolver.so." PK_STRING(CUSOLVER_VER_MAJOR), "cusolverDnCreate");
    return once;
}

/* The functions of all types are called alike, so z's signature serves. */
using element = cuDoubleComplex;

struct job {
    batch_call call;
    void *function;
    element **a = nullptr, **b = nullptr, **c = nullptr;
    int *spare = nullptr;
};

element **list(const batch_call &c, batch_operand x)
{
    std::vector<void *> pointers(x.first ? c.count : 0);
    for (size_t i = 0; i < pointers.size(); i++)
        pointers[i] = matrix_of(&c, x, (int64_t)i);
    element **listed = nullptr;
    if (cudaMalloc(&listed, pointers.size() * sizeof(void *)) == cudaSuccess)
        cudaMemcpy(listed, pointers.data(), pointers.size() * sizeof(void *), cudaMemcpyHostToDevice);
    return listed;
}

bool is_narrow(const batch_call &c) { return c.letter == 'h' || c.letter == 'b'; }

void *find(const batch_call &c)
{
    const bool has_lapack_pivots = c.stride_ipiv == c.m;
    switch (c.routine) {
    case GEMM_STRIDED:
        return cublas().find(is_narrow(c) ? "cublasGemmStridedBatchedEx" : "cublas%cgemmStridedBatched", c.letter);
    case GEMM_LISTED:
        return is_narrow(c) ? nullptr : cublas().find("cublas%cgemmBatched", c.letter);
    case TRSM:
        return cublas().find("cublas%ctrsmBatched", c.letter);
    case POTRF:
        return cusolver().find("cusolverDn%cpotrfBatched", c.letter);
    case POTRS:
        return c.n == 1 ? cusolver().find("cusolverDn%cpotrsBatched", c.letter) : nullptr;
    case GETRF:
        return c.m == c.n && has_lapack_pivots ? cublas().find("cublas%cgetrfBatched", c.letter) : nullptr;
    case GETRS:
        return has_lapack_pivots ? cublas().find("cublas%cgetrsBatched", c.letter) : nullptr;
    default:
        return nullptr;
    }
}

void *begin(const batch_call *c)
{
    void *const function = pk_fit_int(c->count) ? find(*c) : nullptr;
    if (!function)
        return nullptr;
    job *const j = new job{*c, function};
    if (c->routine != GEMM_STRIDED) {
        j->a = list(*c, c->a);
        j->b = list(*c, c->b);
        j->c = list(*c, c->c);
        cudaMalloc(&j->spare, sizeof *j->spare);
    }
    return j;
}

void end(void *begun)
{
    const job *const j = static_cast<job *>(begun);
    for (void *const memory : {(void *)j->a, (void *)j->b, (void *)j->c, (void *)j->spare})
        cudaFree(memory);
    delete j;
}

#define CALL(name) reinterpret_cast<decltype(&name)>(j.function)

cublasOperation_t operation(pk_trans trans) { return static_cast<cublasOperation_t>(trans - PK_NO_TRANS); }

bool multiply(const job &j, const element *alpha, const element *beta)
{
    using in_float =
        cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void *, const void *,
                       cudaDataType, int, int64_t, const void *, cudaDataType, int, int64_t, const void *, void *,
                       cudaDataType, int, int64_t, int, cublasComputeType_t, cublasGemmAlgo_t);
    const batch_call &c = j.call;
    const cudaDataType narrow = c.letter == 'h' ? CUDA_R_16F : CUDA_R_16BF;
    if (c.routine == GEMM_LISTED)
        return CALL(cublasZgemmBatched)(cublas().handle, operation(c.transa), operation(c.transb), c.m, c.n, c.k, alpha,
                                        j.a, c.a.ld, j.b, c.b.ld, beta, j.c, c.c.ld, c.count) == 0;
    if (is_narrow(c))
        return reinterpret_cast<in_float *>(j.function)(
                   cublas().handle, operation(c.transa), operation(c.transb), c.m, c.n, c.k, alpha, c.a.first, narrow,
                   c.a.ld, c.a.stride, c.b.first, narrow, c.b.ld, c.b.stride, beta, c.c.first, narrow, c.c.ld,
                   c.c.stride, c.count, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT) == 0;
    return CALL(cublasZgemmStridedBatched)(cublas().handle, operation(c.transa), operation(c.transb), c.m, c.n, c.k,
                                           alpha, static_cast<element *>(c.a.first), c.a.ld, c.a.stride,
                                           static_cast<element *>(c.b.first), c.b.ld, c.b.stride, beta,
                                           static_cast<element *>(c.c.first), c.c.ld, c.c.stride, c.count) == 0;
}

bool run(void *begun)
{
    const job &j = *static_cast<job *>(begun);
    const batch_call &c = j.call;
    const cublasFillMode_t uplo = c.uplo == PK_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const auto *const alpha = static_cast<const element *>(c.alpha);
    int info = 0;
    switch (c.routine) {
    case TRSM:
        return CALL(cublasZtrsmBatched)(cublas().handle, c.side == PK_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, uplo,
                                        operation(c.transa),
                                        c.diag == PK_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, c.m, c.n, alpha,
                                        j.a, c.a.ld, j.b, c.b.ld, c.count) == 0;
    case POTRF:
        return CALL(cusolverDnZpotrfBatched)(cusolver().handle, uplo, c.n, j.a, c.a.ld, c.info, c.count) == 0;
    case POTRS:
        return CALL(cusolverDnZpotrsBatched)(cusolver().handle, uplo, c.m, 1, j.a, c.a.ld, j.b, c.b.ld, j.spare,
                                             c.count) == 0;
    case GETRF:
        return CALL(cublasZgetrfBatched)(cublas().handle, c.n, j.a, c.a.ld, c.ipiv, c.info, c.count) == 0;
    case GETRS:
        return CALL(cublasZgetrsBatched)(cublas().handle, operation(c.transa), c.m, c.n, j.a, c.a.ld, c.ipiv, j.b,
                                         c.b.ld, &info, c.count) == 0;
    default:
        return multiply(j, alpha, static_cast<const element *>(c.beta));
    }
}

bool is_cholesky(const batch_call *c) { return c->routine == POTRF || c->routine == POTRS; }
void *begin_cublas(const batch_call *c) { return is_cholesky(c) ? nullptr : begin(c); }
void *begin_cusolver(const batch_call *c) { return is_cholesky(c) ? begin(c) : nullptr; }

} // namespace

const batch_peer *PK_CUDA_OR_HIP(cuda_batch_peers, hip_batch_peers)(void)
{
    static const batch_peer peers[] = {
        {"cuBLAS", PEER, begin_cublas, run, end}, {"cuSOLVER", PEER, begin_cusolver, run, end}, {}};
    return peers;
}

#else

const batch_peer *PK_CUDA_OR_HIP(cuda_batch_peers, hip_batch_peers)(void)
{
    static const batch_peer none = {};
    return &none;
}

#endif
