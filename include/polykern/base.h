/* The constants that all routines share. */
#ifndef PK_BASE_H
#define PK_BASE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define PK_API __attribute__((visibility("default")))
#else
#define PK_API
#endif

/* clang-format off */
#ifdef __cplusplus
#define PK_BEGIN_C extern "C" {
#define PK_END_C }
#else
#define PK_BEGIN_C
#define PK_END_C
#endif
/* clang-format on */

/** A back end, a device and their settings. One thread uses a context at a time. */
typedef struct pk_context pk_context;

/** What every routine returns. */
typedef enum {
    PK_SUCCESS = 0,
    PK_INVALID_CONTEXT = 1,        /**< the context is NULL */
    PK_INVALID_POINTER = 2,        /**< an array that is not empty, a view or a result is NULL */
    PK_INVALID_SIZE = 3,           /**< a size, leading dimension, ELL width or index width is too small or too large */
    PK_INVALID_VALUE = 4,          /**< a constant, base, flag, device or setting is none of those allowed */
    PK_INVALID_STRUCTURE = 5,      /**< a sparse matrix has broken offsets or indices */
    PK_UNSUPPORTED = 6,            /**< this type or back end cannot do that */
    PK_BACKEND_UNAVAILABLE = 7,    /**< the build, the driver or the device is missing */
    PK_OUT_OF_MEMORY = 8,          /**< the context is still usable */
    PK_DEVICE_ERROR = 9,           /**< the GPU's runtime or the vendor's library failed */
    PK_FILE_ERROR = 10,            /**< a file cannot be read or written, or is malformed */
    PK_SINGULAR = 11,              /**< the matrix is singular, exactly or to working precision */
    PK_NOT_POSITIVE_DEFINITE = 12, /**< Cholesky's method met a pivot that is not positive */
    PK_NOT_CONVERGED = 13          /**< an iteration failed, as it does on an infinity or NaN */
} pk_status;

/** Where a context works. */
typedef enum { PK_BACKEND_AUTO = 0, PK_BACKEND_CPU = 1, PK_BACKEND_CUDA = 2, PK_BACKEND_HIP = 3 } pk_backend;

/** Which products a GPU emulates with integers: none; those of types such as dd, where that is faster; those of s, d, c
 * and z too; or all that it can, however slowly. */
typedef enum {
    PK_EMULATE_NEVER = -1,
    PK_EMULATE_WIDE_TYPES = 0,
    PK_EMULATE_ALL_TYPES = 1,
    PK_EMULATE_ALWAYS = 2
} pk_emulation;

/** This and the next four have CBLAS's values. */
typedef enum { PK_ROW_MAJOR = 101, PK_COL_MAJOR = 102 } pk_layout;
typedef enum { PK_NO_TRANS = 111, PK_TRANS = 112, PK_CONJ_TRANS = 113 } pk_trans;
typedef enum { PK_UPPER = 121, PK_LOWER = 122, PK_FULL = 123 /**< for lacpy and laset alone */ } pk_uplo;
typedef enum { PK_NON_UNIT = 131, PK_UNIT = 132 } pk_diag;
typedef enum { PK_LEFT = 141, PK_RIGHT = 142 } pk_side;

/** What lange measures. The values are apart from MAGMA's, which are therefore refused. */
typedef enum {
    PK_MAX_NORM = 181, /**< the greatest modulus of an element */
    PK_ONE_NORM = 182, /**< the greatest sum of moduli in a column */
    PK_INF_NORM = 183, /**< likewise in a row */
    PK_FROBENIUS_NORM = 184
} pk_norm;

/** Which eigenvectors or singular vectors a routine finds. */
typedef enum {
    PK_VECTORS = 191, /**< one for each value */
    PK_NO_VECTORS = 192,
    PK_ALL_VECTORS = 193 /**< a square matrix of them; for gesvd alone */
} pk_job;

/** How a refined solver fared. */
typedef struct {
    int steps;               /**< the corrections after the first solve */
    const char *factor_type; /**< the prefix of the type that it factored in */
    double error_bound;      /**< on the greatest error in a column of X, over the greatest element of that column */
} pk_solve_report;

/** A Krylov method. The default is CG where A allows it, and else GMRES. */
typedef enum { PK_DEFAULT_METHOD = 0, PK_CG = 1, PK_BICGSTAB = 2, PK_GMRES = 3 } pk_method;

/** What a sparse solver makes of A to speed its iteration. */
typedef enum {
    PK_DEFAULT_PRECONDITIONER = 0, /**< for CG, PK_IC0 on the CPU and PK_JACOBI on a GPU; else PK_ILU0 */
    PK_NO_PRECONDITIONER = 1,      /**< none, but for the caller's function */
    PK_JACOBI = 2,
    PK_BLOCK_JACOBI = 3,
    PK_IC0 = 4,
    PK_ILU0 = 5
} pk_preconditioner;

/** The order of the rows in IC(0) and ILU(0). The second takes more steps, but lets more rows be solved at once. */
typedef enum { PK_NATURAL = 0, PK_MULTICOLOUR = 1 } pk_ordering;

/** Why an iteration ended. */
typedef enum {
    PK_TOLERANCE_MET = 0,
    PK_STEP_LIMIT = 1,
    PK_STAGNATION = 2, /**< the residual no longer falls */
    PK_BREAKDOWN = 3,  /**< the method would have to divide by zero */
    PK_INDEFINITE = 4, /**< CG found that A or its preconditioner is not definite */
    PK_NOT_FINITE = 5, /**< it met an infinity or NaN */
    PK_STOPPED = 6     /**< by the progress callback */
} pk_stop_reason;

/** How a sparse solver fared. */
typedef struct {
    pk_stop_reason reason;
    pk_method method; /**< the last that it tried, as are the next two */
    pk_preconditioner preconditioner;
    const char *iteration_type; /**< the prefix of the type that it iterated in */
    int matched;                /**< it moved large entries to the diagonal, and scaled */
    int64_t steps;
    double residual;     /**< the norm of b - A x over that of b */
    int64_t shifted_row; /**< the first, from 0, whose pivot had to be shifted; or -1 */
    double shift;        /**< the share of the diagonal that IC(0) then added; ILU(0) takes A's entry as the pivot */
} pk_solver_report;

/** y = A x, or y = M^-1 x, on vectors of scalars in the back end's memory. It may use the context, and on a GPU must
 *  work on its stream. A failure ends the solve with that status. */
typedef pk_status pk_operator(pk_context *ctx, const void *x, void *y, void *user);

/** Is called after each step, with an estimate as the residual. Any result but 0 stops the solver. */
typedef int pk_progress(const pk_solver_report *so_far, void *user);

/** Fields left zero take their defaults. Those up to `precondition` shape a solver when it is created. */
typedef struct {
    pk_method method;
    pk_preconditioner preconditioner;
    pk_ordering ordering;
    int block_size;            /**< of block Jacobi, at most 32; by default 8 */
    pk_operator *precondition; /**< the caller's own preconditioner */
    double tolerance;          /**< on the report's residual; by default the root of the type's epsilon */
    int64_t max_steps;         /**< by default 1000, and 10 for each row */
    int restart;               /**< the steps in a cycle of GMRES; by default 50 */
    int has_guess;             /**< it starts from x, rather than from zero */
    pk_operator *multiply;     /**< the matrix of operator_solve */
    pk_progress *progress;
    void *user; /**< is passed to the three functions */
} pk_solver_options;

/** What a Matrix Market file declares. */
typedef struct {
    int64_t rows, cols;
    int is_complex;
} pk_file_header;

/** The integers of a sparse view, all signed. */
typedef enum {
    PK_INDEX_32 = 0,
    PK_INDEX_64_32 = 1, /**< 64-bit offsets, 32-bit indices */
    PK_INDEX_64 = 2
} pk_index_width;

/** The flags of a sparse view. */
enum {
    PK_CANONICAL = 1 /**< sorted, without duplicates; allows faster paths */
};

#endif
