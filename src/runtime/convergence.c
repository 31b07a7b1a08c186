#include "runtime/convergence.h"

#include <math.h>

enum { MOST_SOLVES = 100 };

static const double SAFETY = 10;     /* rates and noise are measured on a few vectors */
static const double VANISHED = 6e-8; /* an arbitrary vector has more than this along a null vector, almost surely */

pk_verdict pk_judge_step(pk_convergence *c, double change, double probe)
{
    const double slowest = c->is_last_resort ? 0.8 : 0.25;
    const bool was_probing = c->solves < 2 || c->probe > VANISHED; /* later it could underflow */
    const double of_probe = was_probing && probe != 0 ? probe / c->probe : 0;
    const double of_change = change != 0 ? change / c->change : 0;
    c->change = change;
    c->probe = was_probing ? probe : c->probe;
    if (!isfinite(change) || !isfinite(c->probe) || ++c->solves > MOST_SOLVES)
        return PK_FAILED;
    if (c->solves == 1) { /* with badly scaled columns, the first step says nothing about the later ones */
        c->first_probe = probe;
        return PK_GO_ON;
    }
    if (c->solves == 2)
        c->noise = fmax(change, of_probe) * c->residual_epsilon / c->factor_epsilon;
    if (c->solves > 2 && of_probe > slowest)
        return PK_FAILED;

    const bool is_slow = of_change > slowest;
    const bool has_stalled = is_slow && c->solves > 3;
    const double floor = fmax(c->epsilon / 4, c->noise);
    c->rate = fmin(fmax(fmax(c->rate, of_probe), is_slow || change <= 4 * floor ? 0 : of_change), slowest);

    /* One step can magnify an error as it did the probe. Finer residuals allow going on until even that is harmless. */
    const bool is_finer = c->residual_epsilon < c->epsilon;
    const double leak = is_finer && !has_stalled ? fmin(c->first_probe, 100) : 0;
    const double left = change * fmax(leak, (is_slow ? 1 : c->rate) / (1 - c->rate));
    c->bound = c->epsilon + SAFETY * (left + c->noise);
    if (c->probe > VANISHED || !(has_stalled || SAFETY * left <= floor || (!is_finer && change <= 4 * floor)))
        return PK_GO_ON;
    const bool can_do_better = !c->is_last_resort && has_stalled && change > 16 * SAFETY * floor;
    return c->bound < 1 && !can_do_better ? PK_CONVERGED : PK_FAILED;
}

/* The first solve left about the factors' epsilon times a condition number that is at least Skeel's. */
bool pk_may_be_noisy(const pk_convergence *c)
{
    const double condition = fmax(1, c->first_probe / c->factor_epsilon);
    return 1e6 * condition * c->residual_epsilon > c->epsilon;
}

pk_verdict pk_judge_noise(pk_convergence *c, double condition)
{
    c->bound += SAFETY * condition * c->residual_epsilon;
    return c->bound < 1 ? PK_CONVERGED : PK_FAILED;
}
