/* The untyped part of the testers of conversions that give CSR, CSC or COO. */
#ifndef PK_TESTING_REGROUPING_H
#define PK_TESTING_REGROUPING_H

#include "dense.h"
#include "scipy.h"

typedef struct {
    sparse_input a;
    dense full; /* dense2csr's input */
    pk_layout layout;

    /* What should come out: a pattern, and where in `source_values` each of its entries comes from. */
    host_matrix made;
    const host_matrix *expected;
    int64_t *sources;
    const array *source_values;

    sparse_format format;
    array *offsets, *indices, *values;
    any_csr blank, out; /* as the caller prepares it; as the call leaves it */
    scipy_process scipy;
} regrouping;

/* A conversion that follows a query gets its offsets ready made, unless it is timed: then both calls are. */
void prepare_regrouping(trial *t, sparse_format from, sparse_format to, bool only_counts);
void prepare_from_dense(trial *t, bool only_counts);
void check_regrouping(trial *t);
void add_regrouping_peers(trial *t);

/* In place. */
void prepare_sorting(trial *t);
void check_sorting(trial *t);
void check_summing(trial *t);

void clean_up_regrouping(trial *t);

#endif
