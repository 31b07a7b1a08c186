/* The operands and the result of a sparse product or sum; for the host and the device. */
#ifndef PK_SRC_SPARSE_COMBINATION_H
#define PK_SRC_SPARSE_COMBINATION_H

#include "sparse/faults.h"

/** B is canonical, and in a sum A too. */
typedef struct {
    pk_sparse a, b, out;
} pk_combination;

/** The usual case, for which the CPU's passes have a faster form: 32-bit integers from 0. */
PK_INLINE bool pk_has_plain_indices(const pk_combination *c)
{
    return !(c->a.offsets.wide || c->b.offsets.wide || c->out.offsets.wide || c->a.indices.wide || c->b.indices.wide ||
             c->out.indices.wide || c->a.base || c->b.base || c->out.base);
}

/** Tells the compiler so. */
PK_INLINE void pk_assume_plain_indices(pk_combination *c)
{
    c->a.offsets.wide = c->b.offsets.wide = c->out.offsets.wide = false;
    c->a.indices.wide = c->b.indices.wide = c->out.indices.wide = false;
    c->a.base = c->b.base = c->out.base = 0;
}

#endif
