/* Matrices too large for a back end's small kernels are halved, which leaves most of the work to gemm. The halves go
 * back through the back end's table. Whatever can run out must have been taken before. */
#ifndef PK_Z_HALVING_H
#define PK_Z_HALVING_H

#include "zkernels.h"

/** Halves are multiples of this, and a panel of an LU factorisation that is no wider is never halved. */
enum { PK_Z_NARROWEST_HALF = 8 };

PK_BEGIN_C

/* Each finishes `at_once` matrices before it starts on the next. */
pk_status pk_zsubstitute_by_halves(pk_context *ctx, const pk_zsubstitute_problem *p, int64_t at_once);
pk_status pk_zcholesky_by_halves(pk_context *ctx, const pk_zcholesky_problem *p, int64_t at_once);
pk_status pk_zeliminate_by_halves(pk_context *ctx, const pk_zeliminate_problem *p, int64_t at_once);

PK_END_C

#endif
