/* The steps between the products that make a large matrix diagonal. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/heev/zdiagonalise.h"
#include "lapack/heev/zreals.h"

#include <float.h>

//% call in_type(type.factor_type)
#include <polykern/ztype.h>

#define COARSE(name) pk_z_##name
//% endcall

PK_INLINE pk_z_t diagonal_at(const pk_z_matrix *h, int64_t j) { return pk_z_real_part(*pk_z_element(h, j, j)); }
PK_INLINE double size_of(pk_z_t x) { return (double)pk_z_magnitude(x); }

/* An element of a Gram matrix matters as the part of one column that lies along the longer one. A small angle falls
 * with the distance, as it does between evenly spaced values; so the sum for a column is below 1. */
PK_TEAM_INLINE void find_couplings(const pk_zcoupling_problem *p, int64_t j)
{
    const pk_z_matrix *const h = &p->h;
    const pk_z_t mine = diagonal_at(h, j);
    const double top = fmax(size_of(diagonal_at(h, 0)), size_of(diagonal_at(h, h->rows - 1)));
    pk_z_t angles = pk_z_zero();
    pk_z_greatest reach = {(pk_z_size)j, 0};
    PK_EACH_INDEPENDENT (i, 0, h->rows) {
        const pk_z_t other = diagonal_at(h, i);
        const pk_z_t g = i < j ? *pk_z_element(h, i, j) : pk_z_conj(*pk_z_element(h, j, i));
        const pk_z_t gap = pk_z_sub(mine, other);
        const double scale = p->is_gram ? sqrt(fmax(size_of(mine), size_of(other)) * top) : top;
        const bool matters = i != j && size_of(g) > p->tolerance * scale;
        const bool is_small = size_of(g) * (double)(i < j ? j - i : i - j) < p->small_angle * size_of(gap);
        pk_z_t angle = i == j ? pk_z_one() : pk_z_zero();
        if (matters && is_small) {
            angle = pk_z_scaled_by(pk_z_inverse_of_real(gap), g);
            angles = pk_z_add(angles, pk_z_from_double(size_of(angle)));
        } else if (matters) {
            reach = pk_z_with_size(reach, (pk_z_size)i, 0);
        }
        if (!pk_z_is_empty(p->z))
            *pk_z_element(&p->z, i, j) = angle;
    }
    const double sum = size_of(pk_z_team_sum(angles));
    const pk_z_coupling coupling = {sum > 0 ? (float)fmax(sum, (double)FLT_MIN) : 0,
                                    (int32_t)pk_z_team_greatest(reach).size};
    if (pk_z_leads_team()) {
        p->couplings[j] = coupling;
        p->diagonal[j] = pk_z_re(mine);
    }
}

PK_TEAM_KERNEL(pk_zfind_couplings, pk_zcoupling_problem, find_couplings, p->h.cols, 16 * p->h.rows)

/* The shift leaves only the spread of a cluster, which is then found to the copy's full precision. */
PK_TEAM_INLINE void shift_into_copy(const pk_zcopy_problem *p, int64_t j)
{
    const pk_z_t shift = diagonal_at(&p->x, p->x.rows / 2);
    PK_EACH_IN_TEAM (i, 0, j + 1) {
        const pk_z_t x = i == j ? pk_z_sub(diagonal_at(&p->x, j), shift) : *pk_z_element(&p->x, i, j);
        if (PK_Z_STARTS_LOWER && p->is_lower_type)
            ((COARSE(t) *)p->copy)[i + j * p->x.rows] = COARSE(from_wide)(pk_z_to_wide(x));
        else
            ((pk_z_t *)p->copy)[i + j * p->x.rows] = x;
    }
}

PK_LOOP_KERNEL(pk_zshift_into_copy, pk_zcopy_problem, shift_into_copy, p->x.cols, p->x.rows)

PK_TEAM_INLINE void read_copy(const pk_zcopy_problem *p, int64_t j)
{
    PK_EACH_IN_TEAM (i, 0, p->x.rows)
        *pk_z_element(&p->x, i, j) =
            PK_Z_STARTS_LOWER && p->is_lower_type
                ? pk_z_from_wide(COARSE(to_wide)(((const COARSE(t) *)p->copy)[i + j * p->x.rows]))
                : ((const pk_z_t *)p->copy)[i + j * p->x.rows];
}

PK_LOOP_KERNEL(pk_zread_copy, pk_zcopy_problem, read_copy, p->x.cols, 2 * p->x.rows)

PK_TEAM_INLINE void set_diagonal(const pk_zdiagonal_problem *p, int64_t item)
{
    const pk_z_matrix block = pk_z_matrix_of_batch(p->blocks, item);
    const pk_z_real_t *const values = p->values + item * block.rows;
    const pk_span all = {0, block.rows};
    PK_EACH_PLACE (i, j, all, all)
        *pk_z_element(&block, i, j) = i == j ? pk_z_of_real(values[p->reverses ? block.rows - 1 - j : j]) : pk_z_zero();
}

PK_LOOP_KERNEL(pk_zset_diagonals, pk_zdiagonal_problem, set_diagonal, p->blocks.count,
               (p->blocks.rows) * p->blocks.cols)
