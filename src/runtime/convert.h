/* Conversion between any two types. Each type has one kernel into an intermediate form and one out of it, so the code
 * grows with the number of types, not with its square. For the host and the device. */
#ifndef PK_SRC_RUNTIME_CONVERT_H
#define PK_SRC_RUNTIME_CONVERT_H

#include "runtime/context.h"
#include "runtime/formats.h"

#include <polykern/wide.h>

/** The smallest form that holds every value of the source. */
typedef enum { PK_STAGED_REAL = 1, PK_STAGED_COMPLEX = 2, PK_STAGED_WIDE = 8 } pk_staged_form; /* its size in doubles */

/** A column-major piece of a matrix, and its packed copy in the workspace. */
typedef struct {
    int64_t m, n;
    void *elements;
    int64_t ld;
    pk_staged_form form;
    void *staged;
} pk_staging;

PK_INLINE void pk_put_staged(const pk_staging *p, int64_t i, pk_wide value)
{
    if (p->form == PK_STAGED_WIDE) {
        ((pk_wide *)p->staged)[i] = value;
        return;
    }
    ((double *)p->staged)[i * p->form] = value.re.hi;
    if (p->form == PK_STAGED_COMPLEX)
        ((double *)p->staged)[2 * i + 1] = value.im.hi;
}

PK_INLINE pk_wide pk_get_staged(const pk_staging *p, int64_t i)
{
    if (p->form == PK_STAGED_WIDE)
        return ((const pk_wide *)p->staged)[i];
    const double *const parts = (const double *)p->staged + i * p->form;
    return pk_wide_make(parts[0], p->form == PK_STAGED_COMPLEX ? parts[1] : 0);
}

PK_BEGIN_C

typedef pk_status pk_staging_kernel(pk_context *ctx, const pk_staging *piece);

typedef struct {
    const char *prefix;
    size_t bytes;
    bool is_complex, has_gpu;
    pk_format format;
    pk_staged_form form;
    pk_staging_kernel *stage, *unstage; /* NULL if the type declares no such conversion */
    /* A narrow type goes straight to and from its scalar type, whose array stands in the place of the staged form. */
    const char *scalar_type;
    pk_status (*cast)(pk_context *ctx, bool widens, const pk_staging *whole, int64_t ld_scalars);
} pk_convertible;

static inline bool pk_computes_in(const pk_convertible *narrow, const pk_convertible *other)
{
    return strcmp(narrow->scalar_type, other->prefix) == 0;
}

/** The types of this build; ends with NULL. */
extern const pk_convertible *const pk_convertibles[];

/** Sets *type to the one with this prefix, if it can be converted into `to` on the context's back end. */
pk_status pk_find_source(pk_context *ctx, const char *from, const pk_convertible *to, const pk_convertible **type);

/** B = A, both column-major and not empty. */
pk_status pk_convert_staged(pk_context *ctx, int64_t m, int64_t n, const pk_convertible *from, const void *a,
                            int64_t lda, const pk_convertible *to, void *b, int64_t ldb);

PK_END_C

#endif
