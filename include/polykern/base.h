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
