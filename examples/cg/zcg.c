/* Conjugate gradients with the diagonal as the preconditioner, written once for every type and back end. */
#include "cg.h"

#include <polykern/zroutines.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

//% if type.has_norm and "div" in type.defined
static void give_up(const char *why)
{
    fprintf(stderr, "cg: %s\n", why);
    exit(2);
}

#define TRY(call) ((call) == PK_SUCCESS ? (void)0 : give_up(pk_context_error(ctx)))

typedef struct {
    int64_t n;
    pk_zplan *a;
    pk_zell inverse_diagonal;
    pk_z_t *b, *x;
    pk_z_t *r, *z, *p, *q; /* the residual, preconditioned; the direction, times A */
} linear_system;

static double to_double(pk_z_scalar_t x) { return pk_wide_to_double(pk_z_to_wide(x).re); }

static void *on_host(pk_context *ctx, const void *array, size_t bytes)
{
    void *const copy = calloc(1, bytes + 1);
    if (!copy)
        give_up("no memory");
    TRY(pk_download(ctx, copy, array, array ? bytes : 0));
    return copy;
}

static void *on_device(pk_context *ctx, const void *contents, size_t bytes)
{
    void *array = NULL;
    TRY(pk_malloc(ctx, &array, bytes));
    TRY(pk_upload(ctx, array, contents, contents ? bytes : 0));
    return array;
}

/* A diagonal matrix is ELL of width 1. */
static pk_zell invert_diagonal(pk_context *ctx, const pk_zcsr *a)
{
    int64_t *const offsets = on_host(ctx, a->row_ptr, (a->rows + 1) * sizeof *offsets);
    int64_t *const columns = on_host(ctx, a->col_ind, a->nnz * sizeof *columns);
    pk_z_t *const values = on_host(ctx, a->values, a->nnz * sizeof *values);
    for (int64_t row = 0; row < a->rows; row++) { /* the diagonal gathers at the start of the arrays */
        int64_t entry = offsets[row];
        while (entry < offsets[row + 1] && columns[entry] != row)
            entry++;
        if (entry == offsets[row + 1] || !(to_double(pk_z_widen(values[entry])) > 0))
            give_up("the matrix is not positive definite: its diagonal is not positive");
        values[row] = pk_z_narrow(pk_z_div(pk_z_one(), pk_z_widen(values[entry])));
        columns[row] = row;
    }
    const pk_zell inverse = {.rows = a->rows,
                             .cols = a->rows,
                             .width = 1,
                             .index = PK_INDEX_64,
                             .col_ind = on_device(ctx, columns, a->rows * sizeof *columns),
                             .values = on_device(ctx, values, a->rows * sizeof *values)};
    free(offsets);
    free(columns);
    free(values);
    return inverse;
}

static linear_system set_up(pk_context *ctx, const char *path)
{
    pk_zcsr a = {.index = PK_INDEX_64};
    TRY(pk_zcsr_read(ctx, path, &a));
    if (a.rows != a.cols || a.rows == 0)
        give_up("the matrix must be square, and not empty");
    linear_system s = {.n = a.rows, .inverse_diagonal = invert_diagonal(ctx, &a)};
    const char *picked = NULL;
    TRY(pk_zplan_create(ctx, PK_NO_TRANS, &a, &s.a));
    TRY(pk_zplan_describe(ctx, s.a, &picked));
    printf("%" PRId64 " rows, %" PRId64 " entries: %s\n", a.rows, a.nnz, picked);
    TRY(pk_zcsr_free(ctx, &a));

    pk_z_t **const vectors[] = {&s.b, &s.x, &s.r, &s.z, &s.p, &s.q};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = on_device(ctx, NULL, s.n * sizeof(pk_z_t));
    const pk_z_t one = pk_z_narrow(pk_z_one());
    TRY(pk_upload(ctx, s.q, &one, sizeof one));
    TRY(pk_zcopy(ctx, s.n, s.q, 0, s.p, 1));
    TRY(pk_zplan_mv(ctx, pk_z_one(), s.a, s.p, pk_z_zero(), s.b));
    TRY(pk_zscal(ctx, s.n, pk_z_zero(), s.x, 1));
    TRY(pk_zcopy(ctx, s.n, s.b, 1, s.r, 1));
    return s;
}

static void tear_down(pk_context *ctx, const linear_system *s)
{
    void *const arrays[] = {
        s->inverse_diagonal.col_ind, s->inverse_diagonal.values, s->b, s->x, s->r, s->z, s->p, s->q};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        TRY(pk_free(ctx, arrays[i]));
    TRY(pk_zplan_destroy(ctx, s->a));
}

static pk_z_scalar_t dot(pk_context *ctx, int64_t n, const pk_z_t *x, const pk_z_t *y)
{
    pk_z_scalar_t sum = pk_z_zero();
    TRY(pk_zdotc(ctx, n, x, 1, y, 1, &sum));
    return sum;
}

static double norm(pk_context *ctx, int64_t n, const pk_z_t *x)
{
    pk_z_scalar_t result = pk_z_zero(); /* its real part comes first */
    TRY(pk_znrm2(ctx, n, x, 1, (pk_z_real_t *)&result));
    return to_double(result);
}

/* Takes the last step's r^H z, which is 0 before the first, and returns this one's. */
static pk_z_scalar_t step(pk_context *ctx, const linear_system *s, pk_z_scalar_t last_rho)
{
    TRY(pk_zellmv(ctx, PK_NO_TRANS, pk_z_one(), &s->inverse_diagonal, s->r, pk_z_zero(), s->z));
    const pk_z_scalar_t rho = dot(ctx, s->n, s->r, s->z);
    TRY(pk_zscal(ctx, s->n, pk_z_is_zero(last_rho) ? last_rho : pk_z_div(rho, last_rho), s->p, 1));
    TRY(pk_zaxpy(ctx, s->n, pk_z_one(), s->z, 1, s->p, 1));

    TRY(pk_zplan_mv(ctx, pk_z_one(), s->a, s->p, pk_z_zero(), s->q));
    const pk_z_scalar_t curvature = dot(ctx, s->n, s->p, s->q);
    if (!(to_double(curvature) > 0))
        give_up("the matrix is not positive definite, as far as this type can tell");
    const pk_z_scalar_t alpha = pk_z_div(rho, curvature);
    TRY(pk_zaxpy(ctx, s->n, alpha, s->p, 1, s->x, 1));
    TRY(pk_zaxpy(ctx, s->n, pk_z_neg(alpha), s->q, 1, s->r, 1));
    return rho;
}

/* r falls on for ever, while the true residual stops at the type's precision. */
static double true_residual(pk_context *ctx, const linear_system *s)
{
    TRY(pk_zcopy(ctx, s->n, s->b, 1, s->q, 1));
    TRY(pk_zplan_mv(ctx, pk_z_neg(pk_z_one()), s->a, s->x, pk_z_one(), s->q));
    return norm(ctx, s->n, s->q);
}

static int solve(pk_context *ctx, cg_settings settings)
{
    const linear_system s = set_up(ctx, settings.path);
    const double tolerance = settings.tolerance > 0 ? settings.tolerance : pow(PK_Z_EPSILON, 0.75);
    const double size = norm(ctx, s.n, s.b);
    pk_z_scalar_t rho = pk_z_zero();
    double residual = 1;
    double shown = 1;
    bool has_stalled = false;
    int steps = 0;
    while (residual > tolerance && !has_stalled && steps < settings.most_steps) {
        rho = step(ctx, &s, rho);
        const double updated = norm(ctx, s.n, s.r) / size;
        if (++steps % 500 == 0 || steps == settings.most_steps || updated < shown / 100 || updated <= tolerance) {
            residual = true_residual(ctx, &s) / size;
            has_stalled = updated < residual / 100;
            shown = updated;
            printf("step %5d: residual %.1e\n", steps, residual);
            fflush(stdout);
        }
    }
    printf("%s after %d steps: residual %.1e, tolerance %.1e\n",
           residual <= tolerance ? "solved"
           : has_stalled         ? "stalled at this type's precision"
                                 : "not solved",
           steps, residual, tolerance);
    tear_down(ctx, &s);
    return !(residual <= tolerance);
}

__attribute__((constructor)) static void enlist(void)
{
    static cg_solver solver = {PK_Z_PREFIX, solve, NULL};
    solver.next = cg_solvers;
    cg_solvers = &solver;
}
//% endif
