/* The checks of CSR expanded to a dense matrix, or to ELL. */
#ifndef PK_TESTING_EXPANSIONS_H
#define PK_TESTING_EXPANSIONS_H

#include "dense.h"
#include "sparse_input.h"

/** `x` has the lines as its rows. Its image on the host is used up. */
void check_expansion(trial *t, const sparse_input *a, const dense *x);

void check_ell(trial *t, const sparse_input *a, int64_t width, const array *indices, size_t bytes_each, int base,
               const array *values);

#endif
