/* Between a solver's matrix and the one that it iterates on, and likewise for vectors. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "sparse/precondition/zprecondition.h"

PK_TEAM_INLINE pk_z_t scaled(const pk_zpowers_of_two *by, pk_z_t x, int64_t row, int64_t col)
{
    const int exponent =
        (by->row_exponents ? by->row_exponents[row] : 0) + (by->col_exponents ? by->col_exponents[col] : 0);
    return pk_z_ldexp(pk_z_by_power(x, by->power), exponent);
}

PK_TEAM_INLINE void scale_row(const pk_zscale_entries_problem *p, int64_t row)
{
    const pk_span entries = pk_trusted_span(&p->a, row);
    PK_EACH_IN_TEAM (entry, entries.begin, entries.end)
        p->values[entry] = scaled(&p->by, pk_z_values(&p->a)[entry], row, pk_position(&p->a, entry));
}

PK_LOOP_KERNEL(pk_zscale_entries, pk_zscale_entries_problem, scale_row, p->a.lines, pk_mean_line(&p->a))

PK_TEAM_INLINE void gather(const pk_zvector_move *p, int64_t i)
{
    const int64_t from = p->order ? p->order[i] : i;
    p->y[i] = scaled(&p->by, p->x[from], from, from);
}

PK_LOOP_KERNEL(pk_zgather_scaled, pk_zvector_move, gather, p->n, 1)

PK_TEAM_INLINE void scatter(const pk_zvector_move *p, int64_t i)
{
    const int64_t to = p->order ? p->order[i] : i;
    p->y[to] = pk_z_add(p->y[to], scaled(&p->by, p->x[i], to, to));
}

PK_LOOP_KERNEL(pk_zscatter_scaled, pk_zvector_move, scatter, p->n, 1)
