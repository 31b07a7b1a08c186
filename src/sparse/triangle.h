/* A sparse triangle that is ready for solves, whatever its type; for the host and the device. */
#ifndef PK_SRC_SPARSE_TRIANGLE_H
#define PK_SRC_SPARSE_TRIANGLE_H

#include "sparse/levels.h"

/** Rows and columns go by their positions in the schedule, but a's rows are stored by the steps of the sweep. */
typedef struct {
    pk_sparse a;     /* off the diagonal, with 32-bit indices from 0; the nearest entries of a row come last */
    void *diagonal;  /* NULL if it is all ones */
    int64_t longest; /* of a's rows */
    pk_schedule schedule;
    bool backward;
    /* Each row has the indices of the row so many steps before it, moved on by as many positions. On a grid, few
     * indices need then be read from memory. NULL on a GPU, and if the triangle stays in the caches. */
    uint8_t *repeats;
} pk_triangle;

PK_BEGIN_C

pk_status pk_find_repeated_rows(pk_context *ctx, pk_holdings *holdings, pk_triangle *t);

PK_END_C

typedef struct {
    pk_holdings memory;
    pk_sparse given; /* its shape alone */
    pk_uplo uplo;
    pk_trans trans;
    pk_diag diag;
    pk_triangle triangle;
} pk_sptrsv_plan;

#endif
