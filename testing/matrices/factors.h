/* Factors that are hard to multiply accurately. */
#ifndef PK_TESTING_FACTORS_H
#define PK_TESTING_FACTORS_H

#include "matrices/dense.h"

/** Applies --data to the random factors of A B. */
void make_difficult(const test_case *t, const dense *a, const dense *b);

#endif
