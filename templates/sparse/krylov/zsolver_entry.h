/* What the entries of sparse solvers share. They work in the scalar type. */
#ifndef PK_Z_SOLVER_ENTRY_H
#define PK_Z_SOLVER_ENTRY_H

#include "lapack/auxiliary/zwidened.h"
#include "sparse/zsparse.h"

//% call in_type(type.scalar_type or type.prefix)
#include "sparse/krylov/zsolver.h"
//% endcall

struct pk_zsolver {
    pk_sparse_solver inside; /* first, for the trace */
    int64_t rows;
};

static inline pk_z_matrix pk_z_column_of(const pk_z_t *x, int64_t n) { return pk_z_view(PK_COL_MAJOR, n, 1, x, n); }

static inline pk_status pk_z_check_vector_pair(pk_context *ctx, int64_t n, const pk_z_t *b, const pk_z_t *x)
{
    if (n == 0)
        return PK_SUCCESS;
    PK_REQUIRE_POINTER(b);
    PK_REQUIRE_POINTER(x);
    PK_REQUIRE_APART("x", PK_VECTOR(x, n, 1), "b", PK_VECTOR(b, n, 1));
    return PK_SUCCESS;
}

#endif
