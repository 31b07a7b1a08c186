/* A solver's work in a type that is not narrow. Narrow types call these, so vectors are untyped. */
#ifndef PK_Z_SOLVER_H
#define PK_Z_SOLVER_H

#include "sparse/solver.h"

/** Gives a solver that has its options the canonical form of A, and its first system. The copy of A is the solver's own
 *  if it `lasts`, and else the caller's arrays or the workspace. Waits. After a failure too, pk_free_solver ends it. */
pk_status pk_z_set_up_solver(pk_context *ctx, pk_sparse a, bool lasts, pk_sparse_solver *solver);

/** Builds a system in the lower type or its own, unless it is there. Gives NULL if there is no such system. */
pk_status pk_z_find_system(pk_context *ctx, pk_sparse_solver *solver, bool is_own, pk_system_variant variant,
                           const pk_system **found);

/** Unless the status is PK_SUCCESS or PK_NOT_CONVERGED, x and the report are as they were. Waits. */
pk_status pk_z_run_solver(pk_context *ctx, const pk_solve_request *request, pk_solver_report *report);

/** z = M^-1 r, with M in the solver's own type, and made to resemble A. */
pk_status pk_z_apply_preconditioner(pk_context *ctx, pk_sparse_solver *solver, const void *r, void *z);

#endif
