/* The row interchanges of a batch of LU factorisations, as LAPACK records them: rows count from 1. */
#ifndef PK_SRC_RUNTIME_PIVOTS_H
#define PK_SRC_RUNTIME_PIVOTS_H

#include "runtime/fault.h"

typedef struct {
    int32_t *first; /* NULL if there are none */
    int64_t stride;
} pk_pivots;

/** The row, from 0, that changes places with this one. A pivot outside the matrix moves nothing, and sets *fault. */
PK_INLINE int64_t pk_pivot_of(pk_pivots pivots, int64_t item, int64_t row, int64_t rows, pk_fault *fault)
{
    const int64_t other = (int64_t)pivots.first[item * pivots.stride + row] - 1;
    if (other >= 0 && other < rows)
        return other;
    *fault = pk_least_fault(*fault, pk_batch_fault(PK_FAULT_PIVOT, item));
    return row;
}

/** Where a row is after two have changed places. */
PK_INLINE int pk_swapped(int row, int one, int other) { return row == one ? other : row == other ? one : row; }

/** Records the first column, from 1, at which a factorisation failed; `failed` is 0 or counts from the block's. */
PK_INLINE void pk_record_info(int32_t *info, int64_t done, int failed)
{
    if (done == 0 || (failed != 0 && *info == 0))
        *info = (int32_t)(done + failed);
}

#endif
