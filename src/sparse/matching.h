/* Moving large entries to the diagonal, by Duff and Koster's matching of the greatest product (SIAM J. Matrix Anal.
 * Appl. 22, 2001). Its dual variables scale the matched entries to about 1, and all others to no more. */
#ifndef PK_SRC_SPARSE_MATCHING_H
#define PK_SRC_SPARSE_MATCHING_H

#include "sparse/holdings.h"

/** The arrays are in the back end's memory. */
typedef struct {
    int32_t *rows;                          /* the one that is matched to each column */
    int32_t *row_exponents, *col_exponents; /* of 2; NULL if some would be beyond the limit */
} pk_matching;

/** For a valid square matrix whose values are doubles: the binary logarithms of the entries' sizes. The work is the
 *  host's. If no matching exists, the status is PK_SINGULAR. */
pk_status pk_match(pk_context *ctx, const pk_sparse *logarithms, int most_exponent, pk_holdings *holdings,
                   pk_matching *out);

#endif
