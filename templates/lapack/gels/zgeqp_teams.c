/* QR with column pivoting, one column at a time. Each update measures its column afresh, so no norm drifts. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/gels/zgels.h"
#include "lapack/geqrf/zreflector.h"

PK_TEAM_INLINE void swap_columns(const pk_zgeqp_problem *p, int64_t other)
{
    PK_EACH_IN_TEAM (i, 0, p->a.rows) {
        const pk_z_t held = *pk_z_element(&p->a, i, other);
        *pk_z_element(&p->a, i, other) = *pk_z_element(&p->a, i, p->j);
        *pk_z_element(&p->a, i, p->j) = held;
    }
    if (pk_z_leads_team()) {
        const int32_t held = p->jpvt[other];
        p->jpvt[other] = p->jpvt[p->j];
        p->jpvt[p->j] = held;
        p->swaps[p->j] = (int32_t)other + 1;
    }
    pk_z_team_barrier();
}

PK_TEAM_INLINE void pivot(const pk_zgeqp_problem *p, int64_t item)
{
    const int64_t j = p->j + item;
    const int64_t step = p->a.row_stride;
    pk_z_greatest longest = pk_z_no_size();
    PK_EACH_IN_TEAM (c, j, p->a.cols)
        longest = pk_z_with_size(longest, p->squares[c], c);
    swap_columns(p, pk_z_team_greatest(longest).place);

    pk_z_t *const x = pk_z_element(&p->a, 0, j);
    const pk_z_scalar_t alpha = pk_z_widen(x[j * step]);
    const pk_z_size largest = pk_z_team_largest(x, step, j + 1, p->a.rows);
    const int excess = pk_z_excess_of_column(alpha, largest);
    PK_EACH_IN_TEAM (i, j + 1, excess != 0 ? p->a.rows : 0)
        x[i * step] = pk_z_narrow(pk_z_ldexp(pk_z_widen(x[i * step]), -excess));
    const pk_z_reflector h =
        pk_z_reflector_of(pk_z_ldexp(alpha, -excess), pk_z_team_dot(x, x, step, j + 1, p->a.rows), largest == 0);
    PK_EACH_IN_TEAM (i, j + 1, p->a.rows)
        x[i * step] = pk_z_narrow(pk_z_mul(pk_z_widen(x[i * step]), h.inverse));
    if (pk_z_leads_team()) {
        x[j * step] = pk_z_narrow(pk_z_ldexp(h.beta, excess));
        p->tau[j] = pk_z_narrow(h.tau);
    }
}

PK_TEAM_KERNEL(pk_zgeqp_pivot, pk_zgeqp_problem, pivot, 1, p->a.rows + p->a.cols)

PK_TEAM_INLINE void reflect(const pk_zgeqp_problem *p, pk_z_t *y, int64_t step)
{
    const int64_t j = p->j;
    const pk_z_t *const v = pk_z_element(&p->a, 0, j);
    const pk_z_scalar_t head = pk_z_widen(y[j * step]);
    const pk_z_scalar_t product = pk_z_add(head, pk_z_team_dot(v, y, step, j + 1, p->a.rows));
    const pk_z_scalar_t factor = pk_z_neg(pk_z_mul(pk_z_conj(pk_z_widen(p->tau[j])), product));
    PK_EACH_IN_TEAM (i, j + 1, p->a.rows)
        pk_z_store(y + i * step,
                   pk_z_narrow(pk_z_multiply_add(pk_z_widen(y[i * step]), pk_z_widen(v[i * step]), factor)));
    if (pk_z_leads_team())
        y[j * step] = pk_z_narrow(pk_z_add(head, factor));
}

PK_TEAM_INLINE void update(const pk_zgeqp_problem *p, int64_t item)
{
    const int64_t c = p->j + 1 + item;
    pk_z_t *const y = pk_z_element(&p->a, 0, c);
    if (p->j >= 0 && p->a.row_stride == 1) /* a constant lets it vectorise */
        reflect(p, y, 1);
    else if (p->j >= 0)
        reflect(p, y, p->a.row_stride);
    const pk_z_scalar_t squares = pk_z_team_dot(y, y, p->a.row_stride, p->j + 1, p->a.rows);
    if (pk_z_leads_team()) {
        p->squares[c] = pk_z_magnitude(squares);
        if (p->j < 0)
            p->swaps[c] = p->jpvt[c] = (int32_t)c + 1;
    }
}

PK_TEAM_KERNEL(pk_zgeqp_update, pk_zgeqp_problem, update, p->a.cols - p->j - 1, 3 * (p->a.rows - p->j))
