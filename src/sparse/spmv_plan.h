/* What a plan holds, whatever its type: a private copy of op(A), in the format that suits it. */
#ifndef PK_SRC_SPARSE_SPMV_PLAN_H
#define PK_SRC_SPARSE_SPMV_PLAN_H

#include "sparse/structure.h"

typedef struct {
    pk_holdings memory;
    pk_trans trans;
    pk_sparse given; /* its shape alone */

    pk_sparse a;       /* op(A) but for conjugation; with slices, its indices are gone and its values lie in theirs */
    pk_integers order; /* where each entry of a transpose stands in the caller's values */
    pk_slices slices;  /* one of these two is there, unless the matrix has no entries */
    pk_cut *cuts;
    pk_ranking ranking;
    int64_t slots; /* for values, padding included */
    char description[160];
} pk_spmv_plan;

/** Builds *out from a valid matrix. Waits. After a failure too, pk_free_spmv_plan ends it. */
pk_status pk_build_spmv_plan(pk_context *ctx, const pk_sparse *a, pk_trans trans, int64_t tile_steps,
                             pk_spmv_plan *out);

/** Takes new values, in the order of the caller's matrix. */
pk_status pk_update_spmv_plan(pk_context *ctx, const pk_spmv_plan *plan, const void *values);

pk_status pk_free_spmv_plan(pk_context *ctx, pk_spmv_plan *plan);

#endif
