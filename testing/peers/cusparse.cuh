/* What cuSPARSE's jobs share. The library is opened at run time, so that pk-bench loads without it. */
#ifndef PK_TESTING_CUSPARSE_CUH
#define PK_TESTING_CUSPARSE_CUH

#include "gpu/layer.cuh"

#include "config.h"
#include "peers/peers.h"
#include "vendor/shared_library.h"

#if defined(__NVCC__) && __has_include(<cusparse.h>)
#define HAS_CUSPARSE 1
#define DISABLE_CUSPARSE_DEPRECATED /* its ILU(0) is, and has no successor */
#include <cusparse.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace pk_gpu::peers {

inline void *library()
{
    static void *const once =
        pk_open_library("libcusparse.so." PK_STRING(CUSPARSE_VER_MAJOR), PK_CUDA_OR_HIP(PK_CUDA_LIBDIR, PK_HIP_LIBDIR));
    return once;
}

/* The function of this name, with its header's signature. */
#define FIND(name) reinterpret_cast<decltype(&name)>(dlsym(library(), PK_STRING(name)))

/** Each step returns whether it succeeded, or what it made. All that it made ends with it. */
class cusparse_job {
    std::vector<std::function<void()>> endings;

protected:
    const sparse_call c;
    const cudaDataType type = c.letter == 's'   ? CUDA_R_32F
                              : c.letter == 'd' ? CUDA_R_64F
                              : c.letter == 'c' ? CUDA_C_32F
                                                : CUDA_C_64F;
    const cusparseIndexType_t index = c.a.index == PK_INDEX_32 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
    const cusparseIndexBase_t base = static_cast<cusparseIndexBase_t>(c.a.base);
    const cusparseOperation_t operation = static_cast<cusparseOperation_t>(
        c.trans == PK_CONJ_TRANS && (c.letter == 's' || c.letter == 'd') ? 1 : c.trans - PK_NO_TRANS);
    const size_t value_bytes = c.letter == 's' ? 4 : c.letter == 'z' ? 16 : 8;
    cusparseHandle_t handle = nullptr;

    template <typename Made, typename Destroy> Made keep(Made made, Destroy destroy)
    {
        if (made)
            endings.emplace_back([=] { destroy(made); });
        return made;
    }

    void *allocate(size_t bytes, const void *contents = nullptr)
    {
        void *array = nullptr;
        if (cudaMalloc(&array, bytes + 1) == cudaSuccess && contents)
            cudaMemcpy(array, contents, bytes, cudaMemcpyDefault);
        return keep(array, cudaFree);
    }

    /** A CSC matrix is given as its transpose. */
    cusparseSpMatDescr_t describe(const any_csr &a, sparse_format format = CSR)
    {
        cusparseSpMatDescr_t made = nullptr;
        if (format == COO)
            (void)FIND(cusparseCreateCoo)(&made, a.rows, a.cols, a.nnz, a.row_ptr, a.col_ind, a.values, index, base,
                                          type);
        else if (format == CSC)
            (void)FIND(cusparseCreateCsc)(&made, a.cols, a.rows, a.nnz, a.row_ptr, a.col_ind, a.values, index, index,
                                          base, type);
        else
            (void)FIND(cusparseCreateCsr)(&made, a.rows, a.cols, a.nnz, a.row_ptr, a.col_ind, a.values, index, index,
                                          base, type);
        return keep(made, FIND(cusparseDestroySpMat));
    }

    cusparseDnVecDescr_t describe_vector(int64_t n, void *data)
    {
        cusparseDnVecDescr_t made = nullptr;
        (void)FIND(cusparseCreateDnVec)(&made, n, data, type);
        return keep(made, FIND(cusparseDestroyDnVec));
    }

    cusparseDnMatDescr_t describe_matrix(int64_t m, int64_t n, void *data, int64_t ld)
    {
        cusparseDnMatDescr_t made = nullptr;
        (void)FIND(cusparseCreateDnMat)(&made, m, n, ld, data, type,
                                        c.layout == PK_COL_MAJOR ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW);
        return keep(made, FIND(cusparseDestroyDnMat));
    }

public:
    size_t workspace = 0;
    std::function<bool()> run;

    explicit cusparse_job(const sparse_call &call) : c(call) {}
    cusparse_job(const cusparse_job &) = delete;
    cusparse_job &operator=(const cusparse_job &) = delete;

    bool open() { return !FIND(cusparseCreate)(&handle) && keep(handle, FIND(cusparseDestroy)); }
    virtual bool begin() = 0;

    virtual ~cusparse_job()
    {
        std::for_each(endings.rbegin(), endings.rend(), [](const auto &end) { end(); });
    }
};

/** For SPGEMM and the operations after it. */
cusparse_job *new_solver_job(const sparse_call &call);

} // namespace pk_gpu::peers

#else
#define HAS_CUSPARSE 0
#endif

#endif
