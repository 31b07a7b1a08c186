/* What a sparse solver holds, whatever its type. */
#ifndef PK_SRC_SPARSE_SOLVER_H
#define PK_SRC_SPARSE_SOLVER_H

#include "sparse/matching.h"
#include "sparse/spmv_plan.h"
#include "sparse/triangle.h"

enum { PK_LARGEST_BLOCK = 32 };

/** A matrix B to iterate on, with its preconditioner. B(p, q) is A(rows[p], cols[q]) times 2 to the power of that row's
 *  and that column's exponent, less `exponent`. Each array may be NULL, if it would change nothing.
 */
typedef struct {
    bool is_built;
    pk_holdings memory;
    int64_t n;
    pk_method method;
    pk_preconditioner preconditioner;

    int32_t *rows, *cols;
    int32_t *row_exponents, *col_exponents;
    int exponent;
    bool matched;
    pk_spmv_plan product;

    void *inverses; /* of the diagonal's elements or blocks */
    int block_size;
    pk_triangle lower, upper;
    int64_t shifted_row;
    double shift;
} pk_system;

typedef enum {
    PK_AS_CHOSEN,
    PK_WITH_GMRES,             /* after CG found A indefinite */
    PK_WITHOUT_PRECONDITIONER, /* after the default one failed, as ILU(0) does where convection dominates */
    PK_SYSTEM_VARIANTS
} pk_system_variant;

/** A solver tries its systems in turn, and builds each when it first needs it. */
typedef struct {
    pk_holdings memory;
    pk_sparse given;                          /* its shape alone */
    pk_sparse a;                              /* canonical, in scalars; without arrays if the caller multiplies */
    pk_solver_options options;                /* as it was created with */
    pk_system systems[2][PK_SYSTEM_VARIANTS]; /* in the lower type, and in its own */
} pk_sparse_solver;

/** A x = b, in scalars. */
typedef struct {
    pk_sparse_solver *solver;
    pk_solver_options options;
    const void *b;
    void *x;
    pk_status (*round)(pk_context *ctx, int64_t n, void *x); /* to what a narrow type can store; or NULL */
} pk_solve_request;

/** Checks the options, which may be NULL, and puts in the defaults that do not depend on the matrix's values. */
pk_status pk_resolve_solver_options(pk_context *ctx, const pk_solver_options *given, bool has_matrix, double epsilon,
                                    pk_solver_options *out);

/** Calls one of the caller's functions, which may use the context. */
pk_status pk_call_operator(pk_context *ctx, const char *name, pk_operator *function, const void *x, void *y,
                           void *user);

/** Likewise; whether it asks to stop. */
bool pk_call_progress(pk_context *ctx, const pk_solver_options *options, const pk_solver_report *so_far);

/** The status of a solve that ended so, with its message set. */
pk_status pk_conclude_solve(pk_context *ctx, const pk_solver_report *report, double tolerance);

pk_status pk_free_system(pk_context *ctx, pk_system *system);
pk_status pk_free_solver(pk_context *ctx, pk_sparse_solver *solver);

#endif
