/* One run of a Krylov method: B x = r, from x = 0, in the system's type. */
#ifndef PK_SRC_SPARSE_KRYLOV_RUN_H
#define PK_SRC_SPARSE_KRYLOV_RUN_H

#include "sparse/solver.h"

typedef struct {
    const pk_system *system;
    const pk_solver_options *created, *options; /* those of the solver, and those of this solve */
    void *r, *x;                                /* r has a norm near 1, and is overwritten; x gets the best iterate */
    double reduction;                           /* of the residual's norm, that is wanted */
    int64_t most_steps;
    pk_solver_report *report; /* its steps go on from before; it gets the reason */
} pk_krylov_run;

#endif
