/* cuSPARSE's sparse products and sums, triangular solves and ILU(0). Its buffers are allocated ahead, and are not
 * timed. */
#include "peers/cusparse.cuh"

#if HAS_CUSPARSE
#include <cctype>
#include <string>

namespace pk_gpu::peers {
namespace {

using step = std::function<bool()>;

class solver_job : public cusparse_job {
    const float floats[4] = {1, 0, 0, 0};
    const double doubles[4] = {1, 0, 0, 0};
    const bool is_single = c.letter == 's' || c.letter == 'c';
    const void *const one = is_single ? static_cast<const void *>(floats) : doubles;
    const void *const zero = is_single ? static_cast<const void *>(floats + 2) : doubles + 2;
    const int rows = (int)c.a.rows;

    /* The older routines have the type's letter in their names, and take only pointers and integers. */
    auto typed(const char *name) const
    {
        const std::string symbol = std::string("cusparse") + (char)std::toupper(c.letter) + name;
        return reinterpret_cast<int (*)(cusparseHandle_t, ...)>(dlsym(library(), symbol.c_str()));
    }

    cusparseMatDescr_t describe_in_the_old_way()
    {
        cusparseMatDescr_t made = nullptr;
        (void)FIND(cusparseCreateMatDescr)(&made);
        FIND(cusparseSetMatIndexBase)(made, base);
        return keep(made, FIND(cusparseDestroyMatDescr));
    }

    /* The first run finds the sizes of the two buffers. */
    bool multiply(cusparseSpMatDescr_t a, cusparseSpMatDescr_t b, cusparseSpMatDescr_t out)
    {
        const auto op = CUSPARSE_OPERATION_NON_TRANSPOSE;
        const auto how = CUSPARSE_SPGEMM_DEFAULT;
        cusparseSpGEMMDescr_t plan = nullptr;
        bool works = !FIND(cusparseSpGEMM_createDescr)(&plan);
        for (int stage = 0; stage < 2 && works; stage++) {
            const auto function = stage == 0 ? FIND(cusparseSpGEMM_workEstimation) : FIND(cusparseSpGEMM_compute);
            const auto call = [&] {
                return !function(handle, op, op, one, a, b, zero, out, type, how, plan, &sizes[stage], buffers[stage]);
            };
            works = (buffers[stage] || (call() && (buffers[stage] = allocate(sizes[stage])))) && call();
        }
        works = works && !FIND(cusparseCsrSetPointers)(out, c.out.row_ptr, c.out.col_ind, c.out.values) &&
                !FIND(cusparseSpGEMM_copy)(handle, op, op, one, a, b, zero, out, type, how, plan);
        FIND(cusparseSpGEMM_destroyDescr)(plan);
        workspace = sizes[0] + sizes[1];
        return works;
    }
    size_t sizes[2] = {};
    void *buffers[2] = {};

    bool begin_product()
    {
        any_csr empty = c.out;
        empty.nnz = 0;
        empty.col_ind = empty.values = nullptr;
        run = [this, a = describe(c.a), b = describe(c.b), out = describe(empty)] { return multiply(a, b, out); };
        return run();
    }

    bool begin_sum()
    {
        auto *const kind = describe_in_the_old_way();
        const auto call = [=](auto function, void *last) {
            return !function(handle, rows, (int)c.a.cols, c.alpha, kind, (int)c.a.nnz, c.a.values, c.a.row_ptr,
                             c.a.col_ind, c.beta, kind, (int)c.b.nnz, c.b.values, c.b.row_ptr, c.b.col_ind, kind,
                             c.out.values, c.out.row_ptr, c.out.col_ind, last);
        };
        void *const buffer = call(typed("csrgeam2_bufferSizeExt"), &workspace) ? allocate(workspace) : nullptr;
        run = [=, count = FIND(cusparseXcsrgeam2Nnz), add = typed("csrgeam2")] {
            const auto ints = [](void *array) { return static_cast<int *>(array); };
            int nnz = 0;
            return !count(handle, rows, (int)c.a.cols, kind, (int)c.a.nnz, ints(c.a.row_ptr), ints(c.a.col_ind), kind,
                          (int)c.b.nnz, ints(c.b.row_ptr), ints(c.b.col_ind), kind, ints(c.out.row_ptr), &nnz,
                          buffer) &&
                   call(add, buffer);
        };
        return buffer;
    }

    cusparseSpMatDescr_t describe_triangle(const any_csr &a, pk_uplo uplo, pk_diag diag)
    {
        auto *const made = describe(a);
        auto fill = uplo == PK_LOWER ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
        auto unit = diag == PK_UNIT ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
        FIND(cusparseSpMatSetAttribute)(made, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill);
        FIND(cusparseSpMatSetAttribute)(made, CUSPARSE_SPMAT_DIAG_TYPE, &unit, sizeof unit);
        return made;
    }

    /* Analyses, and gives the solve, or for SPSV_ANALYSIS a new analysis. */
    step plan_vector_solve(cusparseSpMatDescr_t t, void *from, void *to)
    {
        auto *const x = describe_vector(rows, from);
        auto *const y = describe_vector(rows, to);
        const auto call = [=](auto function, cusparseSpSVDescr_t plan, auto... last) {
            return !function(handle, operation, one, t, x, y, type, CUSPARSE_SPSV_ALG_DEFAULT, plan, last...);
        };
        cusparseSpSVDescr_t plan = nullptr;
        FIND(cusparseSpSV_createDescr)(&plan);
        keep(plan, FIND(cusparseSpSV_destroyDescr));
        void *const buffer = call(FIND(cusparseSpSV_bufferSize), plan, &workspace) ? allocate(workspace) : nullptr;
        if (!buffer || !call(FIND(cusparseSpSV_analysis), plan, buffer))
            return nullptr;
        if (c.operation != SPSV_ANALYSIS)
            return [=, solve = FIND(cusparseSpSV_solve)] { return call(solve, plan); };
        return [=] {
            cusparseSpSVDescr_t fresh = nullptr;
            size_t bytes = 0;
            return !FIND(cusparseSpSV_createDescr)(&fresh) && call(FIND(cusparseSpSV_bufferSize), fresh, &bytes) &&
                   call(FIND(cusparseSpSV_analysis), fresh, buffer) && !FIND(cusparseSpSV_destroyDescr)(fresh);
        };
    }

    step plan_matrix_solve(cusparseSpMatDescr_t t)
    {
        auto *const x = describe_matrix(rows, c.n, c.x, c.ldx);
        auto *const y = describe_matrix(rows, c.n, c.y, c.ldy);
        cusparseSpSMDescr_t plan = nullptr;
        FIND(cusparseSpSM_createDescr)(&plan);
        keep(plan, FIND(cusparseSpSM_destroyDescr));
        const auto call = [=](auto function, auto... last) {
            return !function(handle, operation, CUSPARSE_OPERATION_NON_TRANSPOSE, one, t, x, y, type,
                             CUSPARSE_SPSM_ALG_DEFAULT, plan, last...);
        };
        if (!call(FIND(cusparseSpSM_bufferSize), &workspace) || !call(FIND(cusparseSpSM_analysis), allocate(workspace)))
            return nullptr;
        return [=, solve = FIND(cusparseSpSM_solve)] { return call(solve); };
    }

    bool begin_solve()
    {
        auto *const t = describe_triangle(c.a, c.uplo, c.diag);
        run = c.n > 1 && c.operation == SPSV ? plan_matrix_solve(t) : plan_vector_solve(t, c.x, c.y);
        return run != nullptr;
    }

    bool begin_solve_with(any_csr factors)
    {
        void *const between = allocate(rows * value_bytes);
        const step forward = plan_vector_solve(describe_triangle(factors, PK_LOWER, PK_UNIT), c.x, between);
        const step backward = plan_vector_solve(describe_triangle(factors, PK_UPPER, PK_NON_UNIT), between, c.y);
        run = [=] { return forward() && backward(); };
        return forward && backward;
    }

    bool begin_ilu()
    {
        auto *const kind = describe_in_the_old_way();
        any_csr factors = c.a;
        factors.values = allocate(c.a.nnz * value_bytes, c.a.values);
        csrilu02Info_t info = nullptr;
        FIND(cusparseCreateCsrilu02Info)(&info);
        keep(info, FIND(cusparseDestroyCsrilu02Info));
        const auto call = [=](auto function, auto... last) {
            return !function(handle, rows, (int)c.a.nnz, kind, factors.values, c.a.row_ptr, c.a.col_ind, info, last...);
        };
        int bytes = 0;
        void *const buffer = call(typed("csrilu02_bufferSize"), &bytes) ? allocate(bytes) : nullptr;
        const step analyse = [=, f = typed("csrilu02_analysis")] {
            return call(f, (int)CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer);
        };
        const step factor = [=, f = typed("csrilu02")] {
            return !cudaMemcpyAsync(factors.values, c.a.values, c.a.nnz * value_bytes, cudaMemcpyDefault) &&
                   call(f, (int)CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer);
        };
        run = c.operation == ILU0_ANALYSIS ? analyse
              : c.algorithm == 0           ? factor
                                           : [=] { return analyse() && factor(); };
        return buffer && analyse() && factor() && (c.operation != ILU0_SOLVE || begin_solve_with(factors));
    }

public:
    using cusparse_job::cusparse_job;

    bool begin() override
    {
        if (c.a.index != PK_INDEX_32 || !c.a.flags)
            return false;
        return c.operation == SPGEMM   ? begin_product()
               : c.operation == SPGEAM ? begin_sum()
               : c.operation <= SPSV   ? begin_solve()
                                       : begin_ilu();
    }
};

} // namespace

cusparse_job *new_solver_job(const sparse_call &call) { return new solver_job(call); }

} // namespace pk_gpu::peers
#endif
