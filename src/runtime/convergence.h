/* When iterative refinement should stop, and what its corrections say about the error.
 *
 * Beside the caller's systems it solves A x = 0 from an arbitrary start. That x is its own error, so this probe shows
 * how fast errors shrink in every direction. It stalls if A is singular, even where the caller's systems are
 * consistent. */
#ifndef PK_SRC_RUNTIME_CONVERGENCE_H
#define PK_SRC_RUNTIME_CONVERGENCE_H

#include <stdbool.h>

typedef enum { PK_GO_ON, PK_CONVERGED, PK_FAILED } pk_verdict;

typedef struct {
    /* The precisions of the solution, of the factors and of the residuals. */
    double epsilon, factor_epsilon, residual_epsilon;
    bool is_last_resort; /* so that slow progress is worth waiting for */

    int solves;
    double change, probe; /* of the last solve */
    double first_probe;
    double rate;  /* by which an error shrinks in a step, at worst */
    double noise; /* the error that the residuals' own rounding leaves */
    double bound;
} pk_convergence;

/** After a solve. `change` is the greatest correction relative to its solution, and `probe` what is left of the probe.
 */
pk_verdict pk_judge_step(pk_convergence *c, double change, double probe);

/** After convergence: whether the residuals' rounding could matter. Corrections can hide it, as they may round to zero.
 */
bool pk_may_be_noisy(const pk_convergence *c);

/** Widens the bound by that rounding, given Skeel's condition number. */
pk_verdict pk_judge_noise(pk_convergence *c, double condition);

#endif
