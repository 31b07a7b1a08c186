/* The untyped part of ztest_krylov.c. The call's B is b, and its C is x. */
#ifndef PK_TESTING_KRYLOV_CASE_H
#define PK_TESTING_KRYLOV_CASE_H

#include "matrices/sparse_system.h"

typedef struct {
    sparse_input a;
    pk_solver_options options;
    pk_solver_report report;
    void *solver;
} krylov_case;

/** A is definite unless the method is BiCGStab or GMRES, and the preconditioner is not IC(0). A file has its own
 * values. */
void prepare_krylov(test_case *t);

/** With --max-steps, reaching them is no failure; nor is any failure on a file, which is skipped. */
pk_status judge_krylov_status(test_case *t, pk_status status);

/** The report's residual is the true one, and meets the tolerance if the report says so. */
void check_krylov(test_case *t);

void add_krylov_peers(test_case *t);

/** The rows by their colours, each of which is the least that none of its earlier neighbours has. Free it with free. */
int32_t *multicolour_order(const host_matrix *m);

#endif
