/* The memory that a plan or a solver keeps on its back end, and frees all at once. */
#ifndef PK_SRC_SPARSE_HOLDINGS_H
#define PK_SRC_SPARSE_HOLDINGS_H

#include "runtime/context.h"
#include "sparse/matrix.h"

PK_BEGIN_C

enum { PK_MOST_HOLDINGS = 24 };

typedef struct {
    pk_backend backend;
    int device;
    int count;
    void *arrays[PK_MOST_HOLDINGS];
    size_t bytes;
} pk_holdings;

pk_holdings pk_no_holdings(const pk_context *ctx);

/** Allocates an array, and stores its address at `pointer`. Without holdings, it is pushed onto the workspace. */
pk_status pk_hold(pk_context *ctx, pk_holdings *holdings, void *pointer, int64_t count, size_t size);
pk_status pk_hold_integers(pk_context *ctx, pk_holdings *holdings, pk_integers *array, int64_t count);

/** Likewise for the indices and values of a matrix. */
pk_status pk_hold_entries(pk_context *ctx, pk_holdings *holdings, pk_sparse *a);

/** Likewise for a copy of a valid compressed matrix, which then takes its place. */
pk_status pk_hold_copy(pk_context *ctx, pk_holdings *holdings, pk_sparse *a);

/** Frees one array early. */
pk_status pk_drop_holding(pk_context *ctx, pk_holdings *holdings, void *array, size_t bytes);
pk_status pk_free_holdings(pk_context *ctx, pk_holdings *holdings);

/** Fails unless the context is on their back end and device. `owner` names what has them. */
pk_status pk_check_holdings(pk_context *ctx, const pk_holdings *holdings, const char *owner);

PK_END_C

#endif
