/* What the sparse kernels share; for the host and the device. */
#ifndef PK_Z_SPARSE_KERNEL_H
#define PK_Z_SPARSE_KERNEL_H

#include "core/zkernel.h"
#include "sparse/structure.h"

PK_INLINE pk_z_t *pk_z_values(const pk_sparse *a) { return (pk_z_t *)a->values; }

/** Scattered terms are added one after another, so a position must not take more than this from one thread. */
enum { PK_Z_MOST_SCATTERED = 1 << 23 };

/** The most that one position could get. In canonical form, it has at most one entry in each line. */
PK_INLINE int64_t pk_z_most_terms_across(const pk_sparse *a)
{
    return a->canonical ? pk_min(a->lines, a->nnz) : a->nnz;
}

PK_INLINE bool pk_z_could_stall(const pk_sparse *a)
{
    return PK_Z_IS_COARSE && pk_z_most_terms_across(a) > PK_Z_MOST_SCATTERED;
}

#endif
