/* Sparse triangular solves; for the host and the device. */
#ifndef PK_Z_SPTRSV_H
#define PK_Z_SPTRSV_H

#include "sparse/reorder/zreorder.h"
#include "sparse/triangle.h"

/** X = T^-1 B. The rows of both are in the caller's order, and X may be B. */
typedef struct {
    pk_triangle t;
    pk_z_matrix b, x;
} pk_zsptrsv_problem;

PK_KERNEL(pk_zsptrsv, pk_zsptrsv_problem);

/** An unknown, from its right-hand side and the sum of its row's other terms. */
PK_INLINE pk_z_scalar_t pk_z_unknown(pk_z_t b, pk_z_scalar_t sum, bool is_unit, pk_z_t diagonal)
{
    const pk_z_scalar_t rest = pk_z_sub(pk_z_widen(b), sum);
    return is_unit ? rest : pk_z_quotient(rest, pk_z_widen(diagonal));
}

PK_BEGIN_C

/** Copies one triangle of a canonical matrix, in the order of out->schedule. A zero on the diagonal is PK_SINGULAR. */
pk_status pk_z_build_triangle(pk_context *ctx, pk_zselection part, pk_diag diag, pk_holdings *holdings, pk_triangle *out);

PK_END_C

#endif
