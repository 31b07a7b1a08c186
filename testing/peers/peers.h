/* Other libraries' routines, for pk-bench to compare with. The file of a routine says how each library calls it; the
 * functions here find the library, and add the call as a competitor. They do nothing if the library or the symbol is
 * missing, or does not suit the back end or the type. */
#ifndef PK_TESTING_PEERS_H
#define PK_TESTING_PEERS_H

#include "matrices/sparse_input.h"

PK_BEGIN_C

/** Whether the type is one of s, d, c and z. */
static inline bool is_blas_type(const element_type *type)
{
    return type->blas_letter && strchr("sdcz", type->blas_letter);
}

/** Whether the case's call is one that a column-major library can make. */
bool suits_peers(const test_case *t);

/** Calls the Fortran routine `function` on one matrix of the batch, with the macros of peers/fortran.h. */
typedef void fortran_call(void *function, const dense_call *c, int64_t index);

/** The linked BLAS's or LAPACK's routine, such as "trsm". A batch is a loop over it, with threads and without. */
void add_blas_peers(test_case *t, const char *routine, fortran_call *call);

/** The calling thread's workspace for a LAPACK routine. It lasts until that thread asks again. */
void *lapack_work(int64_t bytes);

/** MKL's routine as well, which for a batch is a threaded loop. */
void add_blas_and_mkl_peers(test_case *t, const char *routine, fortran_call *call);

/** The peers that only gemm has on the CPU: sgemm for a narrow type, QD, and for a batch MKL's and libxsmm. */
void add_cpu_gemm_peers(test_case *t);
void qd_gemm(const dense_call *c, bool is_complex, int threads);

/** Returns NULL if MKL is not installed. */
void *open_mkl(int threads);

/** A routine of cuBLAS or cuSOLVER, with the device memory that its call needs. */
typedef struct cuda_routine {
    void *function, *second_function, *handle;
    void *a_list, *b_list, *c_list; /* of the addresses of a batch's matrices */
    int *info;
    void *workspace;
    int workspace_elements;
    const dense_call *arguments;
    bool (*call)(const struct cuda_routine *f, const dense_call *c);
} cuda_routine;
typedef bool cuda_call(const cuda_routine *f, const dense_call *c);

/** Calls it with its handle and these arguments, and is true on success. The routines take only pointers and integers.
 *  On 64-bit Linux each of those has a register or a stack slot of its own, so one signature serves them all. */
#define CALL_CUDA(f, ...) (((int (*)(void *, ...))(f)->function)((f)->handle, __VA_ARGS__) == 0)

/* The libraries' constants. cublas.cu checks them against the headers. */
#define CUDA_TRANS(trans) ((trans)-PK_NO_TRANS)
#define CUDA_SIDE(side) ((side) == PK_RIGHT)
#define CUDA_UPLO(uplo) ((uplo) == PK_UPPER)
#define CUDA_DIAG(diag) ((diag) == PK_UNIT)
#define CUDA_TYPE(letter) ((letter) == 'h' ? 2 : (letter) == 'b' ? 14 : 0)
enum { CUDA_COMPUTE_IN_FLOAT = 68, CUDA_DEFAULT_ALGORITHM = -1 };

/** Sets the function and the handle. A %c in the symbol stands for the type's letter, as in "cublas%ctrsm_v2". */
bool find_cuda_routine(const test_case *t, const char *symbol, cuda_routine *f);
bool cuda_find_symbol(const char *symbol, cuda_routine *f);
bool hip_find_symbol(const char *symbol, cuda_routine *f);

/** Returns the new competitor, whose job is its cuda_routine, or NULL. */
competitor *add_cuda_peer(test_case *t, const char *symbol, cuda_call *call);

/** Gives a cuSOLVER peer its workspace. The query calls SYMBOL_bufferSize, which must set f->workspace_elements. */
void add_cusolver_peer(test_case *t, const char *symbol, cuda_call *query, cuda_call *call);

/** Gives the peer that was added last, if it is NVIDIA's, another routine of its library. */
void add_second_function(test_case *t, const char *symbol);

/** For a batched routine that takes lists of addresses. */
void add_cuda_list_peer(test_case *t, const char *symbol, cuda_call *call);

/** Those of cuSOLVER's routines that may be the fastest. For a batch of large SVDs that is a loop, which is timed on
 * its first matrices. */
void add_cusolver_heev_peers(test_case *t);
void add_cusolver_gesvd_peers(test_case *t);

/** Eigen over QD, for one matrix in double-double. */
void add_eigen_peer(test_case *t);
void eigen_solve(const dense_call *c, bool is_hermitian);

typedef enum {
    SPARSE_TO_DENSE,
    DENSE_TO_SPARSE,
    CSR_TO_CSC,
    SPMV,
    SELL_SPMV,
    SPMM,
    SPGEMM,
    SPGEAM,
    SPSV_ANALYSIS,
    SPSV,
    ILU0_ANALYSIS,
    ILU0,      /* in out's values, from a copy of a's; with algorithm 1, each run analyses too */
    ILU0_SOLVE /* with those factors */
} sparse_operation;

/** A dense input is x, and a dense output y. */
typedef struct {
    sparse_operation operation;
    sparse_format format;
    any_csr a, b, out; /* a CSC matrix is given as the CSR form of its transpose */
    pk_trans trans;
    pk_uplo uplo;
    pk_diag diag;
    pk_layout layout;
    int64_t n, ldx, ldy;
    const void *alpha, *beta;
    void *x, *y;
    int algorithm; /* counted from 0 */
    bool preprocesses;
    char letter; /* these two come from the test case */
    int threads;
} sparse_call;

/** `begin` does all that can be done ahead, and gives NULL if the peer is missing or cannot do the work. */
typedef struct {
    void *(*begin)(const sparse_call *call, size_t *workspace);
    bool (*run)(void *begun);
    void (*end)(void *begun);
} sparse_peer;

extern const sparse_peer mkl_peer;
const sparse_peer *cuda_sparse_peer(void);
const sparse_peer *hip_sparse_peer(void);

/** The back end's, or NULL. */
const sparse_peer *sparse_peer_of(const test_case *t);

/** CG on cuSPARSE and cuBLAS in d, without its set-up. It stops at the tolerance, or after so many steps. */
typedef struct {
    const sparse_input *a;
    const void *b;
    pk_preconditioner preconditioner; /* PK_JACOBI or PK_IC0 */
    double tolerance;
    int64_t most_steps;
} cg_call;

void add_cuda_cg_peer(test_case *t, const cg_call *call);

/** Likewise PETSc's in d, if $PK_PETSC is a command that starts Python with petsc4py, such as "mpiexec -n 2 python3".
 */
void add_petsc_peer(test_case *t, const cg_call *call, const void *b_on_host);

/** The back end's sparse peer, if it can make this call. */
void add_sparse_peer(test_case *t, const char *name, competitor_role role, const sparse_call *call);

/* SciPy, in a Python process that times its own calls. $PK_PYTHON names the interpreter. */
void add_scipy_toarray(test_case *t, const sparse_input *a);
void add_scipy_conversion(test_case *t, const sparse_input *a); /* CSR to CSC, or COO to CSR */
void add_scipy_combination(test_case *t, const sparse_input *a, const sparse_input *b, bool is_sum);
void add_scipy_mmread(test_case *t, const char *path);

PK_END_C

#endif
