/* The steps of refinement that go through whole columns: scaled copies, corrections, and samples of noise. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/auxiliary/zequilibrate.h"
#include "lapack/refine/zresidual.h"

//% call in_type(type.factor_type)
#include <polykern/ztype.h>

#define COARSE(name) pk_z_##name
//% endcall

PK_TEAM_INLINE int shift_of(const pk_zscaled_copy *p, int64_t j)
{
    const int exponent = p->exponents ? p->exponents[j] : 0;
    return p->shift - (exponent == PK_Z_EXPONENT_OF_ZERO || exponent == PK_Z_EXPONENT_OF_INFINITY ? 0 : exponent);
}

PK_TEAM_INLINE void demote(const pk_zscaled_copy *p, int64_t j)
{
    const int shift = shift_of(p, j);
    const pk_z_power power = pk_z_two_to(shift);
    const pk_span rows = pk_z_rows_in_column(&p->a, j);
    const pk_z_t *const column = pk_z_element(&p->a, 0, j);
    COARSE(t) *const lower = (COARSE(t) *)p->copy + j * p->a.rows;
    if (shift == 0 && p->is_lower_type) { /* the usual case has a loop that vectorises */
        PK_EACH_IN_TEAM (i, rows.begin, rows.end)
            lower[i] = COARSE(from_wide)(pk_z_to_wide(column[i]));
        return;
    }
    PK_EACH_IN_TEAM (i, rows.begin, rows.end) {
        const pk_z_t given = i == j && p->a.uplo != PK_FULL ? pk_z_real_part(column[i]) : column[i];
        const pk_z_t value = shift == 0 ? given : pk_z_by_power(given, power);
        if (p->is_lower_type)
            lower[i] = COARSE(from_wide)(pk_z_to_wide(value));
        else
            ((pk_z_t *)p->copy)[i + j * p->a.rows] = value;
    }
}

PK_LOOP_KERNEL(pk_zdemote, pk_zscaled_copy, demote, p->a.cols, p->a.rows)

/* All of its digits count, so that no step is exact by luck. */
PK_TEAM_INLINE pk_z_t arbitrary(int64_t i, double size)
{
    return pk_z_mul(pk_z_from_double(pk_z_arbitrary(i) * size), pk_z_from_double(0.9876543210987654));
}

PK_TEAM_INLINE pk_z_t correction_at(const pk_zscaled_copy *p, int64_t i, int64_t j)
{
    if (!p->copy)
        return j + 1 == p->a.cols ? arbitrary(i, 1) : pk_z_zero();
    return p->is_lower_type ? pk_z_from_wide(COARSE(to_wide)(((const COARSE(t) *)p->copy)[i + j * p->a.rows]))
                            : ((const pk_z_t *)p->copy)[i + j * p->a.rows];
}

PK_TEAM_INLINE double largest_times(const pk_z_t *x, int64_t count, pk_z_power power)
{
    const pk_z_size third = pk_z_magnitude(power.third);
    return (double)(pk_z_team_largest(x, 1, 0, count) * third * third * pk_z_magnitude(power.rest));
}

/* The correction passes through x, so that each step has a loop of its own, which vectorises. */
PK_TEAM_INLINE void correct(const pk_zcorrect_problem *p, int64_t j)
{
    const int64_t n = p->x.a.rows;
    const pk_z_power power = pk_z_two_to(p->x.copy ? -shift_of(&p->x, j) : -p->unit);
    pk_z_t *const x = pk_z_element(&p->x.a, 0, j);
    PK_EACH_IN_TEAM (i, 0, n)
        x[i] = pk_z_by_power(correction_at(&p->x, i, j), power);
    if (!p->fine)
        return;
    const pk_z_power unit = pk_z_two_to(p->unit);
    const double of_correction = largest_times(x, n, unit);
    FINE(scalar_t) *const fine = (FINE(scalar_t) *)p->fine + j * n;
    if (p->x.copy) {
        PK_EACH_IN_TEAM (i, 0, n) {
            fine[i] = FINE(add)(fine[i], to_fine(x[i]));
            x[i] = from_fine(fine[i]);
        }
    } else {
        PK_EACH_IN_TEAM (i, 0, n)
            fine[i] = to_fine(x[i]);
    }
    const pk_z_column_sizes sizes = {largest_times(x, n, unit), of_correction};
    if (pk_z_leads_team())
        p->sizes[j] = sizes;
}

PK_TEAM_KERNEL(pk_zcorrect, pk_zcorrect_problem, correct, p->x.a.cols, 8 * p->x.a.rows)

PK_TEAM_INLINE void draw(const pk_znoise_problem *p, int64_t k)
{
    const int64_t n = p->solutions.rows;
    const pk_z_power up = pk_z_two_to(p->unit);
    const pk_z_power down = pk_z_two_to(-p->unit);
    PK_EACH_IN_TEAM (i, 0, n) {
        double share = 0;
        for (int64_t j = 0; j < p->solutions.cols; j++)
            if (p->sizes[j].solution > 0)
                share = fmax(share, (double)pk_z_magnitude(pk_z_by_power(*pk_z_element(&p->solutions, i, j), up)) /
                                        p->sizes[j].solution);
        unknowns_of(&p->samples, k)[i] = to_fine(pk_z_by_power(arbitrary(i + k * n, share), down));
        *pk_z_element(&p->samples.b, i, k) = pk_z_zero();
    }
}

PK_LOOP_KERNEL(pk_zdraw_samples, pk_znoise_problem, draw, p->samples.r.cols, (p->solutions.rows) * p->solutions.cols)

PK_TEAM_INLINE void scramble(const pk_znoise_problem *p, int64_t k)
{
    pk_z_t *const r = pk_z_element(&p->samples.r, 0, k);
    PK_EACH_IN_TEAM (i, 0, p->samples.r.rows)
        r[i] = pk_z_mul(r[i], arbitrary(i + (k + p->samples.r.cols) * p->samples.r.rows, 1));
}

PK_LOOP_KERNEL(pk_zscramble_samples, pk_znoise_problem, scramble, p->samples.r.cols, p->samples.r.rows)
