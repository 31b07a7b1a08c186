/* One element's way into or out of the intermediate form. */
#ifndef PK_Z_RESTAGE_H
#define PK_Z_RESTAGE_H

#include "zkernels.h"

PK_INLINE void pk_z_restage_element(const pk_staging *piece, bool inward, int64_t i, int64_t j)
{
    pk_z_t *const element = (pk_z_t *)piece->elements + i + j * piece->ld;
    //% if "from_wide" in type.defined
    if (inward)
        *element = pk_z_from_wide(pk_get_staged(piece, i + j * piece->m));
    //% endif
    //% if "to_wide" in type.defined
    if (!inward)
        pk_put_staged(piece, i + j * piece->m, pk_z_to_wide(pk_z_widen(*element)));
    //% endif
    (void)element;
    (void)inward;
}

#endif
