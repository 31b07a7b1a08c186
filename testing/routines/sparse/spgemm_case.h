/* The untyped part of ztest_spgemm.c. */
#ifndef PK_TESTING_SPGEMM_CASE_H
#define PK_TESTING_SPGEMM_CASE_H

#include "matrices/sparse_system.h"

/** A tester's variant is one of the stages, and for a sum also the flag. When it is timed, a fill also counts. */
enum { COUNTS, FILLS, UPDATES, STAGES = 3, SUMS = 4 };

typedef struct {
    sparse_input a, b;
    sparse_output out;
    int64_t *offsets; /* that the result should have */
    bool has_pattern;
} combination;

static inline int stage_of(const test_case *t) { return t->tester->variant & STAGES; }
static inline bool is_sum(const test_case *t) { return t->tester->variant & SUMS; }

/** With --matrix, B has A's pattern or its transpose's: A A or A A^T, and A + A^T or A + A. */
void prepare_combination(test_case *t);
void check_combination(test_case *t);
void add_combination_peers(test_case *t);
void free_combination(test_case *t);

extern const sweep combination_sweeps[];

#endif
