/* The arithmetic of the residuals' type, whose routines need not be built; for the host and the device. */
#ifndef PK_Z_RESIDUAL_H
#define PK_Z_RESIDUAL_H

//% set serves_narrow_types = false
#include "lapack/refine/zrefine.h"

//% call in_type(type.residual_type)
#include <polykern/ztype.h>

#define FINE(name) pk_z_##name
#define FINE_EPSILON PK_Z_EPSILON
/* X is scaled, so that no product is near the end of the range. */
#if PK_Z_HAS_GUARDS
#define FINE_UNGUARDED pk_z_accumulate_unguarded
#else
#define FINE_UNGUARDED pk_z_accumulate
#endif
//% endcall

enum { TERMS_BETWEEN_TIDYING = 32 };

//% if type.has_norm
PK_INLINE FINE(scalar_t) to_fine(pk_z_t x)
{
    //% if type.residual_type == type.prefix
    if (FINE_EPSILON == PK_Z_EPSILON)
        return x;
    //% endif
    return FINE(widen)(FINE(from_wide)(pk_z_to_wide(x)));
}

PK_INLINE pk_z_t from_fine(FINE(scalar_t) x)
{
    //% if type.residual_type == type.prefix
    if (FINE_EPSILON == PK_Z_EPSILON)
        return x;
    //% endif
    return pk_z_from_wide(FINE(to_wide)(x));
}

/** b - sum, rounded to an element. */
PK_INLINE pk_z_t residual_of(pk_z_t b, FINE(scalar_t) sum) { return from_fine(FINE(add)(to_fine(b), FINE(neg)(sum))); }
//% endif

PK_INLINE FINE(scalar_t) * unknowns_of(const pk_zresidual_problem *p, int64_t j)
{
    return (FINE(scalar_t) *)p->x + j * p->r.rows;
}

/** An element of the whole matrix that A stands for. */
PK_INLINE pk_z_t whole_element(const pk_z_matrix *a, int64_t i, int64_t j)
{
    const bool is_stored = a->uplo == PK_FULL || (a->uplo == PK_LOWER ? i >= j : i <= j);
    const pk_z_t value = *(is_stored ? pk_z_element(a, i, j) : pk_z_element(a, j, i));
    return !is_stored ? pk_z_conj(value) : i == j && a->uplo != PK_FULL ? pk_z_real_part(value) : value;
}

#endif
