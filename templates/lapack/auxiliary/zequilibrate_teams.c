//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/auxiliary/zequilibrate.h"

PK_TEAM_INLINE void find(const pk_zexponents_problem *p, int64_t item)
{
    const int64_t j = item % p->a.cols;
    const pk_z_matrix a = pk_z_matrix_of_batch(p->a, item / p->a.cols);
    const pk_z_size largest = a.uplo == PK_FULL ? pk_z_team_largest(pk_z_element(&a, 0, j), a.row_stride, 0, a.rows)
                                                : pk_z_magnitude(pk_z_real_part(pk_z_widen(*pk_z_element(&a, j, j))));
    if (pk_z_leads_team())
        p->exponents[item] = pk_z_exponent_of(largest);
}

PK_TEAM_KERNEL(pk_zfind_exponents, pk_zexponents_problem, find, (p->a.cols) * p->a.count, p->a.rows)

PK_TEAM_INLINE void level(const pk_zexponents_problem *p, int64_t item)
{
    int *const exponents = p->exponents + item * p->a.cols;
    pk_z_greatest greatest = pk_z_no_size();
    PK_EACH_IN_TEAM (j, 0, p->a.cols)
        greatest = pk_z_with_size(greatest, (pk_z_size)(exponents[j] - PK_Z_EXPONENT_OF_ZERO), j);
    greatest = pk_z_team_greatest(greatest);
    PK_EACH_IN_TEAM (j, 0, p->a.cols)
        exponents[j] = (int)greatest.size + PK_Z_EXPONENT_OF_ZERO;
}

PK_TEAM_KERNEL(pk_zlevel_exponents, pk_zexponents_problem, level, p->a.count, p->a.cols)

PK_TEAM_INLINE void rescale(const pk_zrescale_problem *p, int64_t item)
{
    const int64_t j = item % p->a.cols;
    const pk_z_matrix a = pk_z_matrix_of_batch(p->a, item / p->a.cols);
    const pk_span rows = pk_z_rows_in_column(&a, j);
    const int of_col = p->of_cols ? p->col_sign * pk_z_excess(p->of_cols[item]) : 0;
    if (of_col == 0 && !p->of_rows)
        return;
    const pk_z_power usual = pk_z_two_to(of_col);
    PK_EACH_IN_TEAM (i, rows.begin, rows.end) {
        const int of_row = p->of_rows ? pk_z_excess(p->of_rows[item / p->a.cols * a.rows + i]) : 0;
        pk_z_t *const element = pk_z_element(&a, i, j);
        if (of_col != of_row)
            *element =
                pk_z_narrow(pk_z_by_power(pk_z_widen(*element), of_row == 0 ? usual : pk_z_two_to(of_col - of_row)));
    }
}

/* Without exponents of rows, there is usually nothing to do. */
PK_LOOP_KERNEL(pk_zrescale, pk_zrescale_problem, rescale, (p->a.cols) * p->a.count,
               PK_Z_WORKS_ALONE && !p->of_rows ? 1 : p->a.rows)
