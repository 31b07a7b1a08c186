/* The corners of the sparse solvers, on small matrices whose answers are known. */
#include "routines/ztester.h"

#include <math.h>

enum { MOST_ORDER = 16 };

typedef struct {
    test_case *t;
    int64_t n;
    pk_zcsr a;
    pk_z_t *b, *x, *dense;
    pk_solver_report report;
} fixture;

static bool has_solvers(const element_type *type)
{
    return pk_z_is_this_floating_type(type) && PK_Z_HAS_QR && is_roomy(type);
}

static fixture begin(test_case *t)
{
    fixture f = {.t = t};
    f.a.row_ptr = add_integers(t, "the offsets", OUTPUT, MOST_ORDER + 1, sizeof(int32_t))->data;
    f.a.col_ind = add_integers(t, "the indices", OUTPUT, MOST_ORDER * MOST_ORDER, sizeof(int32_t))->data;
    f.a.values = add_elements(t, "the values", OUTPUT, MOST_ORDER * MOST_ORDER)->data;
    f.dense = add_elements(t, "the dense matrix", OUTPUT, MOST_ORDER * MOST_ORDER)->data;
    f.b = add_elements(t, "b", OUTPUT, MOST_ORDER)->data;
    f.x = add_elements(t, "x", OUTPUT, MOST_ORDER)->data;
    return f;
}

/* A by rows, times a factor; and b = A (1, 2, ...). */
static void set_system(fixture *f, int64_t n, const double *a, double factor)
{
    test_case *const t = f->t;
    pk_z_t elements[MOST_ORDER * MOST_ORDER];
    f->n = f->a.rows = f->a.cols = n;
    for (int64_t i = 0; i < n; i++) {
        double sum = 0;
        for (int64_t j = 0; j < n; j++) {
            t->type->set(elements, i * n + j, pk_wide_make(factor * a[i * n + j], 0));
            sum += a[i * n + j] * (double)(j + 1);
        }
        pk_z_put(t, f->b + i, factor * sum, 0);
        pk_z_put(t, f->x + i, -7, 0);
    }
    EXPECT_OK(pk_upload(t->ctx, f->dense, elements, n * n * sizeof *elements));
    EXPECT_OK(pk_zdense2csr_count(t->ctx, PK_ROW_MAJOR, f->dense, n, &f->a));
    EXPECT_OK(pk_zdense2csr(t->ctx, PK_ROW_MAJOR, f->dense, n, &f->a));
}

static pk_status solve(fixture *f, pk_solver_options options)
{
    return pk_zcsr_solve(f->t->ctx, &f->a, f->b, f->x, &options, &f->report);
}

/* The default tolerance leaves half of the digits, less those of the condition number. */
static bool is_solved(fixture *f, pk_solver_options options)
{
    bool is_near = solve(f, options) == PK_SUCCESS && f->report.reason == PK_TOLERANCE_MET;
    for (int64_t i = 0; i < f->n; i++)
        is_near &=
            fabs(pk_wide_to_double(pk_z_get(f->t, f->x + i).re) - (double)(i + 1)) <= 100 * sqrt(f->t->type->epsilon);
    return is_near;
}

static void expect_failure(fixture *f, pk_solver_options options, pk_stop_reason reason, const char *words)
{
    test_case *const t = f->t;
    EXPECT_STATUS(solve(f, options), PK_NOT_CONVERGED);
    EXPECT(f->report.reason == reason);
    expect_message(t, t->ctx, words);
}

static void expect_refusal(fixture *f, pk_solver_options options, pk_status status, const char *words)
{
    test_case *const t = f->t;
    EXPECT_STATUS(solve(f, options), status);
    expect_message(t, t->ctx, words);
    EXPECT(pk_z_holds(t, f->x, -7, 0));
}

#define OPTIONS(...) ((pk_solver_options){__VA_ARGS__})
#define PLAIN(which, ...) OPTIONS(.method = (which), .preconditioner = PK_NO_PRECONDITIONER, __VA_ARGS__)

static const double LAPLACIAN[] = {2, -1, 0, 0, -1, 2, -1, 0, 0, -1, 2, -1, 0, 0, -1, 2};

static void test_choices(test_case *t)
{
    fixture f = begin(t);
    for (int sign = -1; sign <= 1; sign += 2) {
        set_system(&f, 4, LAPLACIAN, sign);
        EXPECT(is_solved(&f, OPTIONS(0)) && f.report.method == PK_CG && !f.report.matched);
        EXPECT(is_solved(&f, OPTIONS(.preconditioner = PK_IC0)) && f.report.steps <= 2 && f.report.shifted_row == -1);
    }
    set_system(&f, 3, (double[]){0, 0, 64, 0.5, 0, 0, 1, 4, 0}, 1);
    expect_refusal(&f, OPTIONS(.method = PK_CG), PK_NOT_POSITIVE_DEFINITE, "zero or missing in row 0");
    for (pk_preconditioner kind = PK_JACOBI; kind <= PK_ILU0; kind += kind == PK_BLOCK_JACOBI ? 2 : 1)
        EXPECT(is_solved(&f, OPTIONS(.preconditioner = kind)) && f.report.method == PK_GMRES && f.report.matched);

    /* It is symmetric with a positive diagonal, but indefinite. */
    set_system(&f, 2, (double[]){1, 3, 3, 1}, 1);
    pk_z_put(t, f.b, 7, 0);
    pk_z_put(t, f.b + 1, 0, 0);
    expect_failure(&f, OPTIONS(.method = PK_CG, .preconditioner = PK_JACOBI), PK_INDEFINITE, "not definite");
    EXPECT(solve(&f, OPTIONS(.preconditioner = PK_JACOBI)) == PK_SUCCESS && f.report.method == PK_GMRES);

    set_system(&f, 3, (double[]){1, 1, 0, 0, -1, 0, 0, 0, 1}, 1);
    expect_refusal(&f, OPTIONS(.method = PK_CG), PK_NOT_POSITIVE_DEFINITE, "changes its sign in row 1");
    set_system(&f, 2, (double[]){2, 1, 0, 2}, 1);
    expect_refusal(&f, OPTIONS(.preconditioner = PK_IC0), PK_INVALID_VALUE, "row 0 (from 0) differs from its column");
    set_system(&f, 3, (double[]){1, 1, 1, 0, 0, 1, 0, 0, 1}, 1);
    expect_refusal(&f, OPTIONS(0), PK_SINGULAR, "singular by its pattern");
}

static void test_pivots(test_case *t)
{
    fixture f = begin(t);
    set_system(&f, 4, (double[]){3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3}, 1); /* Kershaw's */
    EXPECT(is_solved(&f, OPTIONS(.preconditioner = PK_IC0)) && f.report.shifted_row == 3 && f.report.shift > 0);
    set_system(&f, 3, (double[]){1, 1, 0, 1, 1, 1, 0, -1, 1}, 1);
    expect_refusal(&f, OPTIONS(.preconditioner = PK_BLOCK_JACOBI, .block_size = 2), PK_SINGULAR, "zero pivot in row 1");
    EXPECT(is_solved(&f, OPTIONS(0)) && f.report.shifted_row == 1);

    pk_zcsr factors = f.a;
    factors.row_ptr = add_integers(t, "the factors' offsets", OUTPUT, MOST_ORDER, sizeof(int32_t))->data;
    factors.col_ind = add_integers(t, "the factors' indices", OUTPUT, MOST_ORDER, sizeof(int32_t))->data;
    factors.values = f.dense;
    EXPECT_STATUS(pk_zcsr_ilu0(t->ctx, &f.a, &factors), PK_SINGULAR);
    expect_message(t, t->ctx, "the pivot is zero in row 1");
    set_system(&f, 3, (double[]){1, 1, 1, 1, 1, 1, 1, 0, 0}, 1);
    EXPECT_STATUS(pk_zcsr_ilu0(t->ctx, &f.a, &factors), PK_SINGULAR);
    expect_message(t, t->ctx, "row 2 (from 0) has no entry on the diagonal");
    pk_zsptrsv *plan = NULL;
    EXPECT_STATUS(pk_zsptrsv_create(t->ctx, PK_UPPER, PK_TRANS, PK_NON_UNIT, &f.a, &plan), PK_SINGULAR);
    expect_message(t, t->ctx, "zero or missing in row 2");
    EXPECT_OK(pk_zsptrsv_create(t->ctx, PK_LOWER, PK_NO_TRANS, PK_UNIT, &f.a, &plan));
    EXPECT_OK(pk_zsptrsv_solve(t->ctx, plan, PK_COL_MAJOR, 1, f.b, 3));
    EXPECT(pk_z_holds(t, f.b + 1, 0, 0) && pk_z_holds(t, f.b + 2, -5, 0));
    EXPECT_OK(pk_zsptrsv_destroy(t->ctx, plan));
}

static int stop_at_second_step(const pk_solver_report *so_far, void *calls)
{
    *(int64_t *)calls += so_far->steps;
    return so_far->steps == 2;
}

static void test_endings(test_case *t)
{
    fixture f = begin(t);
    for (pk_method method = PK_CG; method <= PK_GMRES; method++) {
        int64_t calls = 0;
        set_system(&f, 4, LAPLACIAN, 1);
        expect_failure(&f, PLAIN(method, .progress = stop_at_second_step, .user = &calls), PK_STOPPED,
                       "stopped by the caller after 2 steps");
        EXPECT(calls == 1 + 2 && f.report.residual < 1);
        expect_failure(&f, PLAIN(method, .max_steps = 1), PK_STEP_LIMIT, "reached its limit after 1 step");
        for (int64_t i = 0; i < 4; i++)
            pk_z_put(t, f.x + i, (double)i + 1, 0);
        EXPECT(is_solved(&f, PLAIN(method, .has_guess = 1)) && f.report.steps == 0 && f.report.residual == 0);
        pk_z_put(t, f.b + 3, 0, 0);
        EXPECT_OK(solve(&f, PLAIN(method, .has_guess = 1)));
        EXPECT(f.report.steps == 0 && f.report.residual == 0 && pk_z_holds(t, f.x + 3, 0, 0));
        if (t->type->has_nan) {
            pk_z_put(t, f.b, NAN, 0);
            expect_failure(&f, PLAIN(method), PK_NOT_FINITE, "infinity or NaN");
        }
    }
    set_system(&f, 2, (double[]){0, 1, -1, 0}, 1); /* b is orthogonal to A b */
    expect_failure(&f, PLAIN(PK_BICGSTAB), PK_BREAKDOWN, "BiCGStab broke down");
    EXPECT(f.report.residual == 1 && pk_z_holds(t, f.x, 0, 0));
    expect_failure(&f, PLAIN(PK_GMRES, .restart = 1), PK_STAGNATION, "GMRES stagnated");
    EXPECT(is_solved(&f, PLAIN(PK_GMRES)));

    /* CG's first step makes this residual five times as large, so the best iterate is the first. */
    set_system(&f, 2, (double[]){1, 0, 0, 100}, 1);
    pk_z_put(t, f.b, 10, 0);
    pk_z_put(t, f.b + 1, 1, 0);
    expect_failure(&f, PLAIN(PK_CG, .max_steps = 1), PK_STEP_LIMIT, "the best relative residual is 1,");
    EXPECT(pk_z_holds(t, f.x, 0, 0));

    set_system(&f, 2, (double[]){1, 1, 1, 1}, 1);
    pk_z_put(t, f.b, 0, 0);
    EXPECT(solve(&f, OPTIONS(0)) == PK_NOT_CONVERGED && f.report.residual > 0.7);
    if (t->type->has_infinity) {
        set_system(&f, 2, (double[]){1, 0, INFINITY, 1}, 1);
        expect_refusal(&f, OPTIONS(0), PK_INVALID_VALUE, "row 1 (from 0) holds an infinity or NaN");
    }
}

/* These have rank 2, and b is not in their range. GMRES reaches an x so huge that b - A x is lost in the type's
 * rounding. */
static void test_inconsistent(test_case *t)
{
    enum { N = 3, TRIALS = 24 };
    fixture f = begin(t);
    for (int trial = 0; trial < TRIALS; trial++) {
        double a[N * N];
        for (int i = 0; i < N * N; i++)
            a[i] = 1 + trial + i;
        set_system(&f, N, a, 1);
        for (int i = 0; i < N; i++)
            pk_z_put(t, f.b + i, i == 0, 0);
        EXPECT(solve(&f, OPTIONS(0)) == PK_NOT_CONVERGED && f.report.residual > 0.01);
    }
}

static void test_range(test_case *t)
{
    fixture f = begin(t);
    const double factors[] = {greatest_power(t->type) / 8,
                              1024 / greatest_power(t->type) / (t->type->is_expansion ? t->type->epsilon : 1)};
    for (int i = 0; i < 2; i++) {
        set_system(&f, 4, LAPLACIAN, factors[i]);
        for (pk_method method = PK_CG; method <= PK_GMRES; method++)
            EXPECT(is_solved(&f, PLAIN(method)) && is_solved(&f, OPTIONS(.method = method)));
    }
}

static pk_status multiply_or_fail(pk_context *ctx, const void *x, void *y, void *user)
{
    const fixture *const f = user;
    return pk_zcsrmv(ctx, f->n == 4 ? PK_NO_TRANS : 0, pk_z_one(), &f->a, x, pk_z_zero(), y);
}

static pk_status precondition_by_solver(pk_context *ctx, const void *x, void *y, void *solver)
{
    return pk_zsolver_precondition(ctx, solver, x, y);
}

/* In a narrow type, the functions would get scalars. */
static void test_functions(test_case *t)
{
    fixture f = begin(t);
    pk_zsolver *solver = NULL;
    set_system(&f, 4, (double[]){0, 2, 1, 0, 4, 1, 0, 0, 0, 0, 1, 8, 0, 1, 3, 1}, 1);
    EXPECT_OK(pk_zsolver_create(t->ctx, &f.a, NULL, &solver));
    const pk_solver_options own = {.precondition = precondition_by_solver, .user = solver};
    EXPECT(PK_Z_IS_NARROW ||
           (is_solved(&f, own) && f.report.steps == 1 && f.report.preconditioner == PK_NO_PRECONDITIONER));
    EXPECT_OK(pk_zsolver_destroy(t->ctx, solver));

    set_system(&f, 2, (double[]){1, 0, 0, 1}, 1);
    expect_refusal(&f, OPTIONS(.preconditioner = PK_JACOBI, .precondition = multiply_or_fail), PK_INVALID_VALUE,
                   "is set too");
    expect_refusal(&f, OPTIONS(.multiply = multiply_or_fail), PK_INVALID_VALUE, "options->multiply is set");
    expect_refusal(&f, OPTIONS(.precondition = multiply_or_fail, .user = &f), PK_INVALID_VALUE,
                   "csr_solve: options->precondition failed: pk_");
    EXPECT_STATUS(pk_zoperator_solve(t->ctx, 2, f.b, f.x, &OPTIONS(0), NULL), PK_INVALID_POINTER);
}

/* The second matrix is singular once it is rounded to doubles. */
static void test_lower_type(test_case *t)
{
    if (PK_Z_IS_BUILTIN || t->type->epsilon > 0x1p-100 || strcmp(PK_Z_PREFIX, "/*{ type.factor_type }*/") == 0)
        return;
    fixture f = begin(t);
    set_system(&f, 4, LAPLACIAN, 1);
    EXPECT(is_solved(&f, OPTIONS(.tolerance = 0x1p-96)) &&
           strcmp(f.report.iteration_type, "/*{ type.factor_type }*/") == 0);
    set_system(&f, 2, (double[]){1, 1, 1, 1}, 1);
    const pk_z_t diagonal = pk_z_narrow(pk_z_add(pk_z_one(), pk_z_number(0x1p-70)));
    EXPECT_OK(pk_upload(t->ctx, f.a.values + 3, &diagonal, sizeof diagonal));
    pk_z_put(t, f.b, 0, 0);
    pk_z_put(t, f.b + 1, 1, 0);
    EXPECT_OK(solve(&f, OPTIONS(.tolerance = 0x1p-20)));
    EXPECT(fabs(pk_wide_to_double(pk_z_get(t, f.x + 1).re) / 0x1p70 - 1) < 0x1p-10);
}

RUNTIME_TEST_IF(has_solvers, "a sparse solver's choices", test_choices)
RUNTIME_TEST_IF(has_solvers, "pivots of sparse matrices", test_pivots)
RUNTIME_TEST_IF(has_solvers, "how an iteration ends", test_endings)
RUNTIME_TEST_IF(has_solvers, "inconsistent sparse systems", test_inconsistent)
RUNTIME_TEST_IF(has_solvers, "sparse systems near the ends of the range", test_range)
RUNTIME_TEST_IF(has_solvers, "the caller's operators", test_functions)
RUNTIME_TEST_IF(has_solvers, "iterating in the lower type", test_lower_type)
