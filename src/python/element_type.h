/* What the Python extension knows of an element type. The generator writes one for each type of the build. */
#ifndef PK_SRC_PYTHON_ELEMENT_TYPE_H
#define PK_SRC_PYTHON_ELEMENT_TYPE_H

#include "python/strided.h"

#include <polykern/wide.h>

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

/** A conversion is NULL if the type lacks it. A relative is a prefix, or empty. */
typedef struct {
    const char *prefix, *description;
    const char *real, *lower, *scalar_type;
    size_t bytes, alignment, scalar_bytes, real_bytes;
    double epsilon;
    bool is_complex;
    void (*zero_and_one)(void *scalars);
    void (*from_wide)(const pk_wide *wide, void *element);
    void (*to_wide)(const void *element, pk_wide *wide);
    pk_status (*elementwise)(pk_context *ctx, pk_operation operation, const pk_strided *arrays);
    pk_status (*determinants)(pk_context *ctx, const pk_determinants *problem);
    const struct pk_routines *routines;
} pk_element_type;

PK_END_C

#endif
