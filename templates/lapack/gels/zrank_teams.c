//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/auxiliary/zequilibrate.h"
#include "lapack/gels/zgels.h"
#include "lapack/geqrf/zreflector.h"

PK_TEAM_INLINE void measure_column(const pk_zrank_problem *p, int64_t item)
{
    const int64_t j = item % p->r.cols;
    const pk_z_matrix r = pk_z_matrix_of_batch(p->r, item / p->r.cols);
    const pk_z_scalar_t squares = pk_z_team_dot(pk_z_element(&r, 0, j), pk_z_element(&r, 0, j), r.row_stride, 0, j + 1);
    if (pk_z_leads_team())
        p->lengths.data[item] = pk_z_narrow(pk_z_root(squares));
}

PK_TEAM_KERNEL(pk_zcolumn_lengths, pk_zrank_problem, measure_column, (p->r.cols) * p->r.count, p->r.rows)

PK_TEAM_INLINE void start_vector(const pk_zrank_problem *p, pk_z_t *lengths, pk_z_t *x)
{
    pk_z_greatest longest = pk_z_no_size();
    PK_EACH_IN_TEAM (j, 0, p->r.cols)
        longest = pk_z_with_size(longest, pk_z_magnitude(pk_z_widen(lengths[j])), j);
    const pk_z_t of_longest = lengths[pk_z_team_greatest(longest).place];
    pk_z_team_barrier();
    PK_EACH_IN_TEAM (j, 0, p->r.cols) {
        lengths[j] = p->by_longest ? of_longest : lengths[j];
        x[j] = pk_z_narrow(pk_z_mul(pk_z_widen(lengths[j]), pk_z_from_double(pk_z_arbitrary(j))));
    }
}

/* Scaling by the largest element first keeps the squares in range. */
PK_TEAM_INLINE void normalise(int64_t n, pk_z_t *x)
{
    const pk_z_power down = pk_z_two_to(-pk_z_excess(pk_z_exponent_of(pk_z_team_largest(x, 1, 0, n))));
    PK_EACH_IN_TEAM (j, 0, n)
        x[j] = pk_z_narrow(pk_z_by_power(pk_z_widen(x[j]), down));
    const pk_z_scalar_t inverse = pk_z_inverse_of_real(pk_z_root(pk_z_team_dot(x, x, 1, 0, n)));
    PK_EACH_IN_TEAM (j, 0, n)
        x[j] = pk_z_narrow(pk_z_mul(pk_z_widen(x[j]), inverse));
}

/* |D x| is a lower bound on the inverse of the least singular value, and near it if that is tiny. */
PK_TEAM_INLINE int32_t judge(const pk_zrank_problem *p, pk_z_matrix r, const pk_z_t *lengths, const pk_z_t *x)
{
    pk_z_scalar_t squares = pk_z_zero();
    pk_z_greatest nearest = pk_z_no_size();
    PK_EACH_IN_TEAM (j, 0, r.cols) {
        const pk_z_scalar_t length = pk_z_widen(lengths[j]);
        squares =
            pk_z_add_square(squares, pk_z_mul(pk_z_mul(length, pk_z_from_double(p->tolerance)), pk_z_widen(x[j])));
        nearest =
            pk_z_with_size(nearest, pk_z_magnitude(length) / pk_z_magnitude(pk_z_widen(*pk_z_element(&r, j, j))), j);
    }
    const bool is_independent = pk_z_magnitude(pk_z_team_sum(squares)) < 1;
    const int64_t column = pk_z_team_greatest(nearest).place;
    return is_independent ? 0 : (int32_t)column + 1;
}

PK_TEAM_INLINE void take_step(const pk_zrank_problem *p, int64_t item)
{
    pk_z_t *const lengths = pk_z_data_of(&p->lengths, item);
    pk_z_t *const x = pk_z_data_of(&p->x, item);
    if (p->step == PK_Z_START_VECTOR) {
        start_vector(p, lengths, x);
    } else if (p->step == PK_Z_NORMALISE) {
        normalise(p->r.cols, x);
    } else {
        const int32_t info = judge(p, pk_z_matrix_of_batch(p->r, item), lengths, x);
        if (pk_z_leads_team())
            p->info[item] = info;
    }
}

PK_TEAM_KERNEL(pk_zrank_step, pk_zrank_problem, take_step, p->r.count, (PK_Z_WORKS_ALONE ? 16 : 4) * p->r.cols)
