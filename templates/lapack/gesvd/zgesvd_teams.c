//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/gesvd/zgesvd.h"
#include "lapack/heev/zreals.h"

PK_INLINE int64_t tiles_of(const pk_z_matrix *u) { return pk_z_tiling_of(u->rows, u->cols).count; }

PK_TEAM_INLINE void set_signs(const pk_zsigns_problem *p, int64_t item)
{
    const pk_z_tile_place t = pk_z_tile_at(p->u.rows, p->u.cols, item);
    const pk_z_matrix r = pk_z_matrix_of_batch(p->r, t.matrix);
    const pk_z_matrix u = pk_z_matrix_of_batch(p->u, t.matrix);
    PK_EACH_PLACE (i, j, t.rows, t.cols)
        *pk_z_element(&u, i, j) =
            i != j ? pk_z_zero() : pk_z_with_sign(j < r.cols && pk_z_is_negative(*pk_z_element(&r, j, j)), pk_z_one());
}

PK_LOOP_KERNEL(pk_zset_signs, pk_zsigns_problem, set_signs, tiles_of(&p->u) * p->u.count,
               pk_divide_up((p->u.rows) * p->u.cols, tiles_of(&p->u)))
