/* The untyped part of ztest_sptrsv.c: triangular solves, whose B is the call's, and ILU(0). */
#ifndef PK_TESTING_TRIANGLE_CASE_H
#define PK_TESTING_TRIANGLE_CASE_H

#include "matrices/sparse_system.h"

typedef struct {
    sparse_input a;
    sparse_output factors;
    void *plan;
} triangle_case;

void prepare_sparse_solve(test_case *t);
void check_sparse_solve(test_case *t);
void add_sparse_solve_peers(test_case *t);
void add_analysis_peers(test_case *t);

void prepare_ilu0(test_case *t);
void check_ilu0(test_case *t);
void add_ilu0_peers(test_case *t);

extern const sweep sparse_solve_sweeps[], ilu0_sweeps[];

#endif
