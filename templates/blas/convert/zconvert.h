/* The kernels that convert any type to any other, through the intermediate form of runtime/convert.h. */
#ifndef PK_Z_CONVERT_H
#define PK_Z_CONVERT_H

#include "core/zkernel.h"
#include "runtime/convert.h"

/** From the elements to their intermediate form, or with `inward` from that form to the elements. */
typedef struct {
    pk_staging piece;
    bool inward;
} pk_zconvert_problem;

PK_KERNEL(pk_zconvert, pk_zconvert_problem);

PK_INLINE void pk_z_convert_element(const pk_staging *piece, bool inward, int64_t i, int64_t j)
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

PK_BEGIN_C
extern const pk_convertible pk_z_convertible;
PK_END_C

#endif
