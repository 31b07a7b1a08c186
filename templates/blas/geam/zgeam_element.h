/* What geam does to one element; for the host and the device. */
#ifndef PK_Z_GEAM_ELEMENT_H
#define PK_Z_GEAM_ELEMENT_H

#include "blas/geam/zgeam.h"

PK_INLINE bool pk_z_reads(const pk_zgeam_problem *p, pk_z_scalar_t factor)
{
    return p->kind != PK_Z_CONSTANTS && !pk_z_is_zero(factor);
}

/** Whether the elements off the diagonal are A's, bit for bit. */
PK_INLINE bool pk_z_only_copies(const pk_zgeam_problem *p)
{
    return p->kind != PK_Z_CONSTANTS && pk_z_is_one(p->alpha) && pk_z_is_zero(p->beta) && !p->a.conjugate;
}

/** It reads only what it needs, and the caller may pass anything for the rest. */
PK_INLINE pk_z_t pk_z_combined(const pk_zgeam_problem *p, bool on_diagonal, const pk_z_t *a, const pk_z_t *b)
{
    const bool is_real = on_diagonal && p->kind == PK_Z_REAL_DIAGONAL;
    if (p->kind == PK_Z_CONSTANTS)
        return pk_z_narrow(on_diagonal ? p->beta : p->alpha);
    if (pk_z_only_copies(p) && !is_real)
        return *a;
    if (pk_z_is_zero(p->alpha))
        return pk_z_narrow(pk_z_is_zero(p->beta) ? pk_z_zero()
                                                 : pk_z_times(p->beta, pk_z_entry_of(*b, p->b.conjugate)));
    const pk_z_scalar_t entry = pk_z_entry_of(*a, p->a.conjugate);
    if (PK_Z_IS_COMPLEX && p->kind == PK_Z_REAL_DIAGONAL)
        return pk_z_narrow(pk_z_times_real(p->alpha, is_real ? pk_z_real_part(entry) : entry));
    const pk_z_scalar_t first = pk_z_times(p->alpha, entry);
    return pk_z_narrow(pk_z_is_zero(p->beta) ? first
                                             : pk_z_add(first, pk_z_times(p->beta, pk_z_entry_of(*b, p->b.conjugate))));
}

#endif
