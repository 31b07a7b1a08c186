/* cuSPARSE's conversions and products with dense operands, and the way to all of its jobs. */
#include "peers/cusparse.cuh"

#if HAS_CUSPARSE
using namespace pk_gpu::peers;

namespace {

template <typename T> std::vector<T> download(const void *array, size_t count)
{
    std::vector<T> host(count);
    cudaMemcpy(host.data(), array, count * sizeof(T), cudaMemcpyDefault);
    return host;
}

class job : public cusparse_job {
    const int64_t rows = c.format == CSC ? c.a.cols : c.a.rows;
    const int64_t cols = c.format == CSC ? c.a.rows : c.a.cols;
    const int64_t x_rows = c.trans == PK_NO_TRANS ? cols : rows;
    const int64_t y_rows = c.trans == PK_NO_TRANS ? rows : cols;
    cusparseSpMatDescr_t sparse = nullptr;
    cusparseDnMatDescr_t matrices[2] = {};
    cusparseDnVecDescr_t vectors[2] = {};
    void *buffer = nullptr;

    bool allocate_buffer() { return (buffer = allocate(workspace)); }

    bool describe_sparse() { return (sparse = describe(c.a, c.format)); }

    /* cuSPARSE has no conversion to its sliced ELL, so the host does it. Padding has any value. */
    bool describe_slices()
    {
        constexpr int64_t HEIGHT = 32;
        const size_t bytes = value_bytes;
        const auto offsets = download<int32_t>(c.a.row_ptr, rows + 1);
        std::vector<int32_t> starts = {0};
        for (int64_t first = 0, slots = 0; first < rows; first += HEIGHT) {
            int32_t width = 0;
            for (int64_t row = first; row < std::min(first + HEIGHT, rows); row++)
                width = std::max(width, offsets[row + 1] - offsets[row]);
            if ((slots += width * HEIGHT) > std::min<int64_t>(2 * c.a.nnz, INT32_MAX))
                return false;
            starts.push_back((int32_t)slots);
        }
        const auto indices = download<int32_t>(c.a.col_ind, c.a.nnz);
        std::vector<int32_t> sliced(starts.back(), -1);
        for (int64_t row = 0; row < rows; row++)
            for (int64_t entry = offsets[row]; entry < offsets[row + 1]; entry++)
                sliced[starts[row / HEIGHT] + (entry - offsets[row]) * HEIGHT + row % HEIGHT] = indices[entry];
        void *const values = allocate(sliced.size() * bytes);
        cudaMemcpy(values, c.a.values, c.a.nnz * bytes, cudaMemcpyDefault);
        return !FIND(cusparseCreateSlicedEll)(
                   &sparse, rows, cols, c.a.nnz, starts.back(), HEIGHT, allocate(starts.size() * 4, starts.data()),
                   allocate(sliced.size() * 4, sliced.data()), values, index, index, base, type) &&
               keep(sparse, FIND(cusparseDestroySpMat));
    }

    bool describe_dense(int which, int64_t m, int64_t n, void *data, int64_t ld)
    {
        return (matrices[which] = describe_matrix(m, n, data, ld));
    }

    bool begin_sparse_to_dense()
    {
        const auto how = CUSPARSE_SPARSETODENSE_ALG_DEFAULT;
        run = [=, expand = FIND(cusparseSparseToDense)] { return !expand(handle, sparse, matrices[0], how, buffer); };
        return describe_sparse() && describe_dense(0, rows, cols, c.y, c.ldy) &&
               !FIND(cusparseSparseToDense_bufferSize)(handle, sparse, matrices[0], how, &workspace) &&
               allocate_buffer();
    }

    bool begin_dense_to_sparse()
    {
        const auto how = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
        run = [=, count = FIND(cusparseDenseToSparse_analysis), fill = FIND(cusparseDenseToSparse_convert)] {
            return !count(handle, matrices[0], sparse, how, buffer) && !fill(handle, matrices[0], sparse, how, buffer);
        };
        return describe_sparse() && describe_dense(0, rows, cols, c.x, c.ldx) &&
               !FIND(cusparseDenseToSparse_bufferSize)(handle, matrices[0], sparse, how, &workspace) &&
               allocate_buffer();
    }

    bool begin_csr_to_csc()
    {
        const auto call = [this](auto function, auto last) {
            return !function(handle, (int)c.a.rows, (int)c.a.cols, (int)c.a.nnz, c.a.values,
                             static_cast<int *>(c.a.row_ptr), static_cast<int *>(c.a.col_ind), c.out.values,
                             static_cast<int *>(c.out.row_ptr), static_cast<int *>(c.out.col_ind), type,
                             CUSPARSE_ACTION_NUMERIC, base, CUSPARSE_CSR2CSC_ALG1, last);
        };
        run = [=, transpose = FIND(cusparseCsr2cscEx2)] { return call(transpose, buffer); };
        return c.a.index == PK_INDEX_32 && c.out.index == PK_INDEX_32 &&
               call(FIND(cusparseCsr2cscEx2_bufferSize), &workspace) && allocate_buffer();
    }

    template <typename Call, typename Size, typename Preprocess, typename Multiply>
    bool begin_product(Call call, Size size, Preprocess preprocess, Multiply multiply)
    {
        run = [=] { return call(multiply, buffer); };
        if (!call(size, &workspace) || !allocate_buffer())
            return false;
        if (c.preprocesses && preprocess)
            call(preprocess, buffer); /* not every algorithm has any */
        return true;
    }

    bool begin_vector_product()
    {
        const bool sliced = c.operation == SELL_SPMV;
        const cusparseSpMVAlg_t algorithms[2][2] = {{CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2},
                                                    {CUSPARSE_SPMV_COO_ALG1, CUSPARSE_SPMV_COO_ALG2}};
        const auto how = sliced ? CUSPARSE_SPMV_SELL_ALG1 : algorithms[c.format == COO][c.algorithm];
        const auto call = [=](auto function, auto last) {
            return !function(handle, operation, c.alpha, sparse, vectors[0], c.beta, vectors[1], type, how, last);
        };
        return (sliced ? c.a.index == PK_INDEX_32 && c.a.base == 0 && describe_slices()
                       : (c.format != COO || c.a.flags) && describe_sparse()) &&
               (vectors[0] = describe_vector(x_rows, c.x)) && (vectors[1] = describe_vector(y_rows, c.y)) &&
               begin_product(call, FIND(cusparseSpMV_bufferSize), FIND(cusparseSpMV_preprocess), FIND(cusparseSpMV));
    }

    /* cuSPARSE 12.6 can fault on rows that have whole vectors of elements, but are not aligned for them. */
    bool has_unaligned_vectors() const
    {
        const int64_t vector = 16 / (int64_t)value_bytes;
        return c.layout == PK_ROW_MAJOR && c.n % vector == 0 && (c.ldx | c.ldy) % vector != 0;
    }

    bool begin_matrix_product()
    {
        const cusparseSpMMAlg_t algorithms[] = {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3};
        const auto call = [this, how = algorithms[c.algorithm]](auto function, auto last) {
            return !function(handle, operation, CUSPARSE_OPERATION_NON_TRANSPOSE, c.alpha, sparse, matrices[0], c.beta,
                             matrices[1], type, how, last);
        };
        return !has_unaligned_vectors() && describe_sparse() && describe_dense(0, x_rows, c.n, c.x, c.ldx) &&
               describe_dense(1, y_rows, c.n, c.y, c.ldy) &&
               begin_product(call, FIND(cusparseSpMM_bufferSize), FIND(cusparseSpMM_preprocess), FIND(cusparseSpMM));
    }

public:
    using cusparse_job::cusparse_job;

    bool begin() override
    {
        return c.operation == SPARSE_TO_DENSE   ? begin_sparse_to_dense()
               : c.operation == DENSE_TO_SPARSE ? begin_dense_to_sparse()
               : c.operation == CSR_TO_CSC      ? begin_csr_to_csc()
               : c.operation == SPMM            ? begin_matrix_product()
                                                : begin_vector_product();
    }
};

void end(void *begun) { delete static_cast<cusparse_job *>(begun); }
bool run(void *begun) { return static_cast<cusparse_job *>(begun)->run(); }

void *begin(const sparse_call *call, size_t *workspace)
{
    if (!library() || call->a.index == PK_INDEX_64_32 || !strchr("sdcz", call->letter))
        return nullptr;
    cusparse_job *const made = call->operation >= SPGEMM ? new_solver_job(*call) : new job(*call);
    if (!made->open() || !made->begin()) {
        end(made);
        return nullptr;
    }
    *workspace = made->workspace;
    return made;
}

} // namespace

const sparse_peer *PK_CUDA_OR_HIP(cuda_sparse_peer, hip_sparse_peer)(void)
{
    static const sparse_peer peer = {begin, run, end};
    return &peer;
}

#else

const sparse_peer *PK_CUDA_OR_HIP(cuda_sparse_peer, hip_sparse_peer)(void) { return nullptr; }

#endif
