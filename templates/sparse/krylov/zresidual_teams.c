/* A solver's true residual. Its sums are in the higher type, since x may be so large that those in its own are noise.
 */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/auxiliary/zpowers.h"
#include "lapack/refine/zresidual.h"
#include "sparse/krylov/zkrylov.h"

PK_TEAM_INLINE void find_residual(const pk_zsparse_residual_problem *p, int64_t row)
{
    const pk_span entries = pk_trusted_span(&p->a, row);
    FINE(acc_t) sum = FINE(acc_zero)();
    double noise = 0;
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const pk_z_t value = pk_z_values(&p->a)[entry];
        const pk_z_t x = p->x[pk_position(&p->a, entry)];
        sum = FINE(accumulate)(sum, to_fine(value), to_fine(x));
        if ((entry - entries.begin + 1) % TERMS_BETWEEN_TIDYING == 0)
            sum = FINE(tidy)(sum);
        noise += FINE_EPSILON / 16 * ((double)pk_z_magnitude(value) * (double)pk_z_magnitude(x));
    }
    p->r[row] = residual_of(p->b[row], FINE(finish)(sum));
    p->noise[row] = pk_z_from_wide_real(noise, 0);
}

PK_LOOP_KERNEL(pk_zsparse_residual, pk_zsparse_residual_problem, find_residual, p->a.lines,
               PK_Z_ALONE(pk_mean_line(&p->a)))
