#include "tile/definite.h"

#include <stdlib.h>

const tile_type *finest_type(void)
{
    const tile_type *type = NULL;
    for (const tile_type *const *each = tile_types; *each; each++)
        if ((*each)->has_cholesky && (*each)->element->is_floating &&
            (!type || (*each)->element->epsilon < type->element->epsilon))
            type = *each;
    if (!type)
        exit(0);
    return type;
}

pk_status write_definite(void *user, block x)
{
    const element_type *const type = ((const tile_type *)user)->element;
    for (int64_t j = 0; j < x.cols; j++)
        for (int64_t i = 0; i < x.rows; i++)
            type->set(x.first, i + j * x.ld, pk_wide_make((double)pk_min(x.row + i, x.col + j) + 1, 0));
    return PK_SUCCESS;
}

void *create_definite(const tile_type *type, pk_tile_shape shape)
{
    void *a = NULL;
    require_success(type->create(&shape, &a));
    require_success(type->visit(write_definite, (void *)type, a));
    return a;
}
