/* What the Python extension knows of an element type. The generator writes one for each type of the build. */
#ifndef PK_SRC_PYTHON_ELEMENT_TYPE_H
#define PK_SRC_PYTHON_ELEMENT_TYPE_H

#include "python/strided.h"

#include <polykern/wide.h>

/** Calls a kernel that only GPUs have, for a context that is on one. */
#define PK_ON_GPU(name, ctx, ...)                                                                                      \
    (PK_HAVE_CUDA && (ctx)->backend == PK_BACKEND_CUDA ? name##_cuda(ctx, __VA_ARGS__)                                 \
     : PK_HAVE_HIP && (ctx)->backend == PK_BACKEND_HIP ? name##_hip(ctx, __VA_ARGS__)                                  \
                                                       : PK_UNSUPPORTED)

PK_BEGIN_C

/** Comparisons write bools. PK_FLAG_NONFINITE sets a bool for an infinity or NaN, and otherwise writes nothing.
 *  PK_TRIL and PK_TRIU copy a triangle of the last two axes, with zeros beside it. */
typedef enum {
    PK_ADD,
    PK_SUBTRACT,
    PK_MULTIPLY,
    PK_DIVIDE,
    PK_NEGATE,
    PK_CONJUGATE,
    PK_SQRT,
    PK_ABS,
    PK_EQUAL,
    PK_LESS,
    PK_IS_ZERO,
    PK_FLAG_NONFINITE,
    PK_TRIL,
    PK_TRIU
} pk_operation;

/** The determinants of packed LU factors; or with `logarithms`, their signs and the logarithms of their moduli. */
typedef struct {
    int64_t n, count;
    const void *factors;
    const int32_t *pivots;
    void *results, *logarithms;
} pk_determinants;

enum { PK_LARGEST_SMALL_SYSTEM = 16 };

/** A x = b for a batch, with packed vectors. A's strides count elements. A zero pivot sets *is_singular to 1. */
typedef struct {
    int n;
    int64_t count, batch_stride, row_stride, col_stride;
    const void *a, *b;
    void *x;
    int32_t *is_singular;
} pk_small_systems;

/** A conversion, and small_systems, is NULL if the type lacks it. A relative is a prefix, or empty. */
typedef struct {
    const char *prefix, *description;
    const char *real, *lower, *scalar_type;
    size_t bytes, alignment, scalar_bytes, real_bytes;
    double epsilon;
    bool is_complex, is_exact, has_to_text;
    void (*zero_and_one)(void *scalars);
    void (*set_one)(void *element);
    void (*from_wide)(const pk_wide *wide, void *element);
    void (*to_wide)(const void *element, pk_wide *wide);
    pk_status (*elementwise)(pk_context *ctx, pk_operation operation, const pk_strided *arrays);
    pk_status (*determinants)(pk_context *ctx, const pk_determinants *problem);
    pk_status (*small_systems)(pk_context *ctx, const pk_small_systems *problem);
    const struct pk_routines *routines;
} pk_element_type;

PK_END_C

#endif
