/* The choice of pivots in interleaved matrices. */
#ifndef PK_Z_PIVOT_CPU_H
#define PK_Z_PIVOT_CPU_H

#include "microkernels/cpu/zinterleaved_batch.h"

/** In column j, from the diagonal down: the first of the largest, as LAPACK has it. */
PK_INLINE void pk_z_choose_pivots(pk_z_scratch_matrix a, int64_t m, int64_t j, pk_z_index *rows)
{
    pk_z_size largest[PK_Z_LANES];
    PK_EACH_LANE(lane)
    {
        largest[lane] = pk_z_magnitude(pk_z_get(pk_z_at(a, j, j), lane));
        rows[lane] = (pk_z_index)j;
    }
    for (int64_t i = j + 1; i < m; i++) {
        PK_EACH_LANE(lane)
        {
            const pk_z_size size = pk_z_magnitude(pk_z_get(pk_z_at(a, i, j), lane));
            rows[lane] = pk_z_choose(size > largest[lane], (pk_z_index)i, rows[lane]);
            largest[lane] = size > largest[lane] ? size : largest[lane];
        }
    }
}

#endif
