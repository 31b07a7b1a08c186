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

typedef enum { PK_Z_BY_ONE, PK_Z_BY_INVERSE, PK_Z_BY_DIVISION } pk_z_divisor_kind;

/** A row's diagonal, made ready before its terms are known, so that later rows need not wait for a division. */
typedef struct {
    pk_z_divisor_kind kind;
    pk_z_scalar_t value;
} pk_z_divisor;

PK_INLINE pk_z_divisor pk_z_divisor_at(const pk_triangle *t, int64_t position)
{
    pk_z_divisor divisor = {PK_Z_BY_ONE, pk_z_one()};
    if (!t->diagonal)
        return divisor;
    divisor.value = pk_z_widen(((const pk_z_t *)t->diagonal)[position]);
    divisor.kind = PK_Z_IS_BUILTIN && pk_z_is_mid_range(divisor.value) ? PK_Z_BY_INVERSE : PK_Z_BY_DIVISION;
    if (divisor.kind == PK_Z_BY_INVERSE)
        divisor.value = pk_z_quotient(pk_z_one(), divisor.value);
    return divisor;
}

/** An unknown, from its right-hand side and the sum of its row's other terms. */
PK_INLINE pk_z_scalar_t pk_z_unknown(pk_z_t b, pk_z_scalar_t sum, pk_z_divisor divisor)
{
    const pk_z_scalar_t rest = pk_z_sub(pk_z_widen(b), sum);
    return divisor.kind == PK_Z_BY_ONE       ? rest
           : divisor.kind == PK_Z_BY_INVERSE ? pk_z_mul(rest, divisor.value)
                                             : pk_z_quotient(rest, divisor.value);
}

PK_BEGIN_C

/** Copies one triangle of a canonical matrix, in the order of out->schedule. A zero on the diagonal is PK_SINGULAR. */
pk_status pk_z_build_triangle(pk_context *ctx, pk_zselection part, pk_diag diag, pk_holdings *holdings,
                              pk_triangle *out);

PK_END_C

#endif
