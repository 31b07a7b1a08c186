/* The type that a solver first iterates in. A processor's own types gain too little from a lower one, and iterate in
 * themselves. */
#ifndef PK_Z_LOWER_H
#define PK_Z_LOWER_H

#include "runtime/convert.h"
#include "sparse/krylov/ziterate.h"
#include "sparse/precondition/zsystem.h"

//% call in_type(type.prefix if type.builtin else type.factor_type)
#include "blas/convert/zconvert.h"
#include "sparse/krylov/ziterate.h"      // NOLINT(readability-duplicate-include): in another type
#include "sparse/precondition/zsystem.h" // NOLINT(readability-duplicate-include)

#define LOWER(name) pk_z_##name
#define LOWER_EPSILON PK_Z_EPSILON
//% endcall

#include "blas/convert/zconvert.h" // NOLINT(readability-duplicate-include)

static inline bool pk_z_has_lower(void) { return strcmp(LOWER(convertible).prefix, PK_Z_PREFIX) != 0; }

static inline pk_status pk_z_to_lower(pk_context *ctx, int64_t n, const void *own, void *lower)
{
    return n == 0 ? PK_SUCCESS : pk_convert_staged(ctx, n, 1, &pk_z_convertible, own, n, &LOWER(convertible), lower, n);
}

static inline pk_status pk_z_from_lower(pk_context *ctx, int64_t n, const void *lower, void *own)
{
    return pk_convert_staged(ctx, n, 1, &LOWER(convertible), lower, n, &pk_z_convertible, own, n);
}

#endif
