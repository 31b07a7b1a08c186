/* The refined solvers. A and B are exact in the type, and the solution is a third of a matrix of integers, so its error
 * is known, and is held against the report's bound. A narrow type, a named matrix and pk-bench's random one are judged
 * by their residuals. */
#include "routines/ztester.h"

#include "matrices/sparse.h"
#include "routines/lapack/solve_case.h"

#include <stdlib.h>

enum { GESV, POSV };

typedef struct {
    pk_solve_report report;
    bool is_exact;
} state;

static int integer_at(const test_case *t, int64_t i, int64_t j)
{
    return (int)((t->draws + 5 * i + 3 * j + i * i) % 7) - 3;
}

/* Element (i, j) of a third of A, which is diagonally dominant; and for posv Hermitian. */
static pk_wide dominant_at(const test_case *t, int64_t i, int64_t j)
{
    const dense_call *const c = &t->call;
    const bool mirrors = c->uplo != PK_FULL && i < j;
    const double unit = ldexp(1, -5 - pk_log2_up(c->m + 1) / 2);
    const pk_wide drawn = random_element(t, c->a.storage, mirrors ? j + i * c->m : i + j * c->m, 8);
    return i == j
               ? pk_wide_make(1, 0)
               : pk_wide_make(rint(drawn.re.hi) * unit, PK_Z_IS_COMPLEX * rint(drawn.im.hi) * (mirrors ? -unit : unit));
}

/* With spread or deficient data, the last row and column are the first less the second. */
static bool is_dependent(const test_case *t)
{
    return t->call.m > 2 && (t->given.of[OPT_DATA].number == SPREAD || t->given.of[OPT_DATA].number == DEFICIENT);
}

static pk_wide third_at(const test_case *t, int64_t i, int64_t j)
{
    const int64_t last = is_dependent(t) ? t->call.m - 1 : -1;
    if (i != last && j != last)
        return dominant_at(t, i, j);
    const pk_wide first = i == last ? third_at(t, 0, j) : third_at(t, i, 0);
    const pk_wide second = i == last ? third_at(t, 1, j) : third_at(t, i, 1);
    return pk_wide_make(first.re.hi - second.re.hi, first.im.hi - second.im.hi);
}

/* With spread data, the last element is then nudged, for a condition number of about 2^-7 / epsilon. */
static void set_nudged(test_case *t, const dense *x, int64_t i, int64_t j, pk_wide value, double nudges)
{
    const int shift = data_shift(t, t->given.of[OPT_DATA].number == HUGE_VALUES ? 6 : 12);
    const double nudge =
        t->given.of[OPT_DATA].number == SPREAD && is_dependent(t) ? nudges * t->type->epsilon * 0x1p9 : 0;
    const double sum = value.re.hi + nudge;
    value.re = (pk_wide_real){.hi = sum, .lo = value.re.hi - sum + nudge};
    if (is_stored(x, i, j))
        t->type->set(x->storage->before, dense_offset(x, i, j), scaled(value, shift));
}

static void fill_exact(test_case *t)
{
    const dense_call *const c = &t->call;
    for (int64_t i = 0; i < c->m; i++) {
        for (int64_t j = 0; j < c->m; j++) {
            const pk_wide third = third_at(t, i, j);
            set_nudged(t, &c->a, i, j, pk_wide_make(3 * third.re.hi, 3 * third.im.hi), 3 * (i == c->m - 1 && j == i));
        }
        for (int64_t v = 0; v < c->b.cols; v++) {
            pk_wide sum = pk_wide_make(0, 0);
            for (int64_t j = 0; j < c->m; j++) {
                sum.re.hi += third_at(t, i, j).re.hi * integer_at(t, j, v);
                sum.im.hi += third_at(t, i, j).im.hi * integer_at(t, j, v);
            }
            set_nudged(t, &c->b, i, v, sum, i == c->m - 1 ? integer_at(t, i, v) : 0);
        }
    }
}

static void fill_random_system(test_case *t)
{
    const dense_call *const c = &t->call;
    fill_from_matrix(t, &c->a, c->uplo == PK_FULL ? 1 : 0.35 / sqrt(1 + (double)c->m));
    for (int64_t i = 0; i < c->m && c->uplo != PK_FULL && !named_matrix(t); i++)
        set_element(t, &c->a, i, i, 1.5, 0);
    fill_random(t, &c->b, largest_of(t, &c->a) * 0x1p-12);
}

static void prepare(test_case *t)
{
    state *const s = t->state;
    dense_call *const c = begin_call(t);
    resolve_from_matrix(t, OPT_N, OPT_N);
    c->uplo = t->tester->variant == POSV ? resolve_choice(t, OPT_UPLO) : PK_FULL;
    c->m = c->n = c->k = resolve_size(t, OPT_N);
    const int64_t nrhs = resolve(t, OPT_NRHS, t->timing ? 1 : draw_below(t, OPT_NRHS, 4));
    c->a = add_dense(t, "A", INPUT, c->m, c->m, PK_NO_TRANS, OPT_LDA);
    c->a.triangle = triangle_of(c->uplo);
    c->a.mirror = c->uplo == PK_FULL ? UNMIRRORED : HERMITIAN;
    c->b = add_dense(t, "B", INPUT, c->m, nrhs, PK_NO_TRANS, OPT_LDB);
    c->c = add_dense(t, "X", OUTPUT, c->m, c->b.cols, PK_NO_TRANS, OPT_LDX);
    s->is_exact = !t->timing && !named_matrix(t) && !PK_Z_IS_NARROW;
    (s->is_exact ? fill_exact : fill_random_system)(t);
    spoil_imaginary_diagonal(t, &c->a);
    if (t->given.of[OPT_DATA].number == HOLDING_NAN && c->m * c->b.cols > 0)
        set_element(t, &c->b, c->m / 2, 0, NAN, 0);
    set_work(t, product_flops(t, c->m, c->m, c->m) / (c->uplo == PK_FULL ? 3 : 6), 0);
    allow_panels_of(t, &c->a);
    t->workspace_allowance += 32 * (double)nrhs; /* for the sizes and exponents of each column */
    t->workspace_allowance += (double)c->m * (double)(c->m + 6 * (c->b.cols + 5)) * (double)t->type->scalars->bytes;
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    state *const s = t->state;
    const pk_status status = c->uplo == PK_FULL ? pk_zgesv_refined(t->ctx, c->layout, c->m, c->b.cols, MATRIX(a),
                                                                   MATRIX(b), MATRIX(c), &s->report)
                                                : pk_zposv_refined(t->ctx, c->layout, c->uplo, c->m, c->b.cols,
                                                                   MATRIX(a), MATRIX(b), MATRIX(c), &s->report);
    const int64_t kind = t->given.of[OPT_DATA].number;
    if (c->m * c->b.cols > 0 &&
        (kind == HOLDING_NAN || (kind == DEFICIENT && (!s->is_exact ? named_matrix(t) != NULL : is_dependent(t)))))
        t->expected = status == PK_NOT_POSITIVE_DEFINITE && c->uplo != PK_FULL ? status : PK_SINGULAR;
    return status;
}

static void check_error(test_case *t, int64_t v)
{
    const state *const s = t->state;
    const dense x = result_of(t->call.c);
    const pk_wide three = pk_wide_make(3, 0);
    int largest = 0;
    for (int64_t i = 0; i < x.rows; i++)
        largest = (int)pk_max(largest, abs(integer_at(t, i, v)));
    for (int64_t i = 0; i < x.rows; i++) {
        const pk_wide found = dense_value(t, &x, i, v);
        const expression thrice = {.count = 1, .x = &found, .y = &three, .alpha.re.hi = 1};
        const pk_z_scalar_t own = pk_z_widen(((const pk_z_t *)x.storage->after)[dense_offset(&x, i, v)]);
        const pk_z_scalar_t off = pk_z_sub(pk_z_mul(own, pk_z_number(3)), pk_z_number(integer_at(t, i, v)));
        const double error = t->type->own_epsilon < t->type->epsilon /* a pk_wide has too few digits */
                                 ? wide_magnitude(pk_z_value(off))
                                 : absolute_error(t->type, &thrice, pk_wide_make(integer_at(t, i, v), 0));
        record_error(t, &x, i, v, error == 0 ? 0 : error / largest / s->report.error_bound);
    }
}

static void check(test_case *t)
{
    const state *const s = t->state;
    const dense_call *const c = &t->call;
    if (t->expected != PK_SUCCESS) {
        EXPECT(is_poison(c->c.storage, c->c.storage->after, c->c.storage->bytes) && isinf(s->report.error_bound));
        return;
    }
    check_output(t, &c->c);
    check_normwise(t, c->a, result_of(c->c), c->b, largest_of(t, &c->a));
    for (int64_t v = 0; v < c->b.cols && s->is_exact; v++)
        check_error(t, v);
    /* Without finer residuals, the condition number stays in the error. */
    if (s->is_exact)
        EXPECT(s->report.error_bound <= (PK_Z_HAS_HIGHER   ? 8 * t->type->epsilon
                                         : is_dependent(t) ? 0.5
                                                           : 1000 * t->type->epsilon));
    const bool has_many = c->b.cols >= 8 && PK_Z_HAS_HIGHER && t->backend == PK_BACKEND_CPU;
    if (s->is_exact && !is_dependent(t) && c->m * c->b.cols > 0)
        EXPECT(strcmp(s->report.factor_type, has_many ? PK_Z_PREFIX : "/*{ type.factor_type }*/") == 0);
    append(t->note, sizeof t->note, "%d steps with factors in %s, to %.1e", s->report.steps, s->report.factor_type,
           s->report.error_bound);
}

/* LAPACK's mixed-precision solvers, in d and z, which stop once the residual is small. */
static void call_lapack(void *function, const dense_call *c, int64_t index)
{
    pk_z_t *const work = lapack_work(c->m * (c->m + 2 * c->b.cols + 2) * (int64_t)sizeof *work);
    pk_z_t *const more = work + c->m * (c->m + c->b.cols);
    void *const last[] = {PK_Z_IS_COMPLEX ? (void *)(more + c->m * c->b.cols) : INT(0), INT(0), INT(0)};
    if (c->uplo == PK_FULL)
        CALL_FORTRAN(function, INT(c->m), INT(c->b.cols), FORTRAN_MATRIX(a), more + c->m * (c->b.cols + 1),
                     FORTRAN_MATRIX(b), FORTRAN_MATRIX(c), more, work, last[0], last[1], last[2]);
    else
        CALL_FORTRAN(function, UPLO(c->uplo), INT(c->m), INT(c->b.cols), FORTRAN_MATRIX(a), FORTRAN_MATRIX(b),
                     FORTRAN_MATRIX(c), more, work, last[0], last[1], last[2]);
}

static void add_peers(test_case *t)
{
    static const char *const names[2][2] = {{"sgesv", "sposv"}, {"cgesv", "cposv"}};
    add_blas_peers(t, names[PK_Z_IS_COMPLEX][t->tester->variant], call_lapack);
}

static const sweep sweeps[] = {
    {"--n 0:3,9,70 --layout all", 2, false},
    {"--n 5,40 --nrhs 2 --data spread,huge,tiny,deficient,nan", 2, false},
    {"--n 5,70 --nrhs 19 --data uniform,spread,huge,tiny,deficient,nan", 1, false},
    {"--n 150 --nrhs 9 --vendor all", 1, false},
    {0},
};

#define TESTER(kind)                                                                                                   \
    {                                                                                                                  \
        LEVEL3_DEFAULTS, .variant = (kind), .sweeps = sweeps, .state_bytes = sizeof(state), .prepare = prepare,        \
                         .run = run, .check = check, .add_peers = add_peers, .gpu_workspace_mib = 65,                  \
                         IN_FLOATING_POINT(PK_Z_HAS_QR), .waits = true, .takes_no_matrix = true                        \
    }

const routine_tester pk_zgesv_refined_tester = TESTER(GESV);
const routine_tester pk_zposv_refined_tester = TESTER(POSV);
