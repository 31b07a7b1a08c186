/* One run of a Krylov method on a system, in a type that is not narrow. */
#ifndef PK_Z_ITERATE_H
#define PK_Z_ITERATE_H

#include "sparse/krylov_run.h"

/** Waits. For GMRES it is one cycle, whose end counts as the limit on its steps. */
pk_status pk_z_iterate(pk_context *ctx, pk_krylov_run *run);

#endif
