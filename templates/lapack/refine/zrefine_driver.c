/* Iterative refinement: X += A^-1 (B - A X), with factors in the lower type, and if that fails in the type itself.
 *
 * The columns of B are scaled to the root of A's size, so X is as far from the ends of the range as it can be, and the
 * low parts of the residuals' products do not underflow. The lower type gets copies whose sizes are near 1. X is kept
 * as finely as the residuals, since the rounding of one unknown would else leak into those of much smaller columns. */
//% set serves_narrow_types = false
#include "blas/geam/zgeam.h"
#include "lapack/auxiliary/zequilibrate.h"
#include "lapack/refine/zfactors.h"
#include "lapack/refine/zresidual.h"
#include "runtime/convergence.h"

#include <stdlib.h>

//% call in_type(type.factor_type)
#include "lapack/refine/zfactors.h" // NOLINT(readability-duplicate-include): in another type

#define LOWER(name) pk_z_##name
#define LOWER_PREFIX PK_Z_PREFIX
#define LOWER_EPSILON PK_Z_EPSILON
//% endcall

/* NOLINTBEGIN(bugprone-branch-clone): the branches differ once the two types have their prefixes */

enum { SAMPLES = 4, AT_ONCE = 256 };

/* Packed columns: first the caller's, then the probe, then the samples of noise. */
typedef struct {
    pk_zresidual_problem system;
    pk_z_matrix x; /* the system's, rounded */
    int exponent;  /* of A */
    int *of_r;
    pk_z_column_sizes *sizes;
} refinement;

static refinement columns_of(refinement s, int64_t first, int64_t count)
{
    s.system.x = unknowns_of(&s.system, first);
    s.system.b = pk_z_cols(s.system.b, first, count);
    s.system.r = pk_z_cols(s.system.r, first, count);
    s.x = pk_z_cols(s.x, first, count);
    s.of_r += first;
    s.sizes += first;
    return s;
}

static pk_zcorrect_problem correction_of(const refinement *s, pk_zscaled_copy copy)
{
    copy.a = s->x;
    return (pk_zcorrect_problem){.x = copy, .fine = s->system.x, .unit = s->exponent / 2, .sizes = s->sizes};
}

/* X += A^-1 R. */
static pk_status correct(pk_context *ctx, const refinement *s, const pk_dense_factors *factors, bool is_lower_type)
{
    const pk_z_matrix r = s->system.r;
    char *copy = NULL;
    PK_TAKE_WORKSPACE({&copy, r.rows * r.cols, sizeof(pk_z_t)});
    const pk_zscaled_copy of_r = {
        .a = r, .copy = copy, .is_lower_type = is_lower_type, .exponents = is_lower_type ? s->of_r : NULL};
    pk_zcorrect_problem correction = correction_of(s, of_r);
    correction.x.shift = factors->exponent;
    if (is_lower_type)
        PK_TRY(pk_z_find_exponents(ctx, r, false, s->of_r));
    PK_TRY(PK_Z_ON_BACKEND(pk_zdemote)(ctx, &of_r));
    PK_TRY((is_lower_type ? LOWER(solve_with_copy) : pk_z_solve_with_copy)(ctx, factors, copy, r.cols));
    return PK_Z_ON_BACKEND(pk_zcorrect)(ctx, &correction);
}

/* The last column is the probe. */
static pk_status judge(pk_context *ctx, const refinement *s, pk_convergence *progress, pk_verdict *verdict)
{
    double change = 0;
    double probe = 0;
    for (int64_t first = 0; first < s->x.cols; first += AT_ONCE) {
        pk_z_column_sizes sizes[AT_ONCE];
        const int64_t count = pk_min(AT_ONCE, s->x.cols - first);
        PK_TRY(pk_fetch_result(ctx, sizes, s->sizes + first, count * sizeof *sizes));
        for (int64_t j = 0; j < count && first + j < s->x.cols - 1; j++)
            if (sizes[j].correction != 0)
                change = fmax(change, isfinite(sizes[j].solution) ? sizes[j].correction / sizes[j].solution : INFINITY);
        probe = sizes[count - 1].solution;
    }
    *verdict = pk_judge_step(progress, change, probe);
    return PK_SUCCESS;
}

/* Estimates Skeel's condition number, the greatest element of |A^-1| |A| |x| over that of x. */
static pk_status sample_noise(pk_context *ctx, const refinement *all, const pk_dense_factors *factors,
                              bool is_lower_type, double *condition)
{
    const refinement s = columns_of(*all, all->x.cols - SAMPLES, SAMPLES);
    const pk_znoise_problem p = {s.system, pk_z_cols(all->x, 0, all->x.cols - SAMPLES - 1), s.exponent / 2, all->sizes};
    pk_z_column_sizes sizes[SAMPLES];
    PK_TRY(PK_Z_ON_BACKEND(pk_zdraw_samples)(ctx, &p));
    PK_TRY(PK_Z_ON_BACKEND(pk_zresidual)(ctx, &s.system));
    PK_TRY(PK_Z_ON_BACKEND(pk_zscramble_samples)(ctx, &p));
    PK_TRY(correct(ctx, &s, factors, is_lower_type));
    PK_TRY(pk_fetch_result(ctx, sizes, s.sizes, sizeof sizes));
    for (int k = 0; k < SAMPLES; k++)
        *condition = fmax(*condition, sizes[k].correction);
    return PK_SUCCESS;
}

static pk_status iterate(pk_context *ctx, const refinement *all, const pk_dense_factors *factors, bool is_lower_type,
                         pk_convergence *progress, pk_verdict *verdict)
{
    const refinement s = columns_of(*all, 0, all->x.cols - SAMPLES);
    const pk_zcorrect_problem start = correction_of(&s, (pk_zscaled_copy){0});
    PK_TRY(PK_Z_ON_BACKEND(pk_zcorrect)(ctx, &start));
    PK_TRY(pk_z_lacpy(ctx, s.system.b, s.system.r)); /* X is zero, but for the probe */
    for (refinement changed = columns_of(s, s.x.cols - 1, 1); *verdict == PK_GO_ON; changed = s) {
        PK_TRY(PK_Z_ON_BACKEND(pk_zresidual)(ctx, &changed.system));
        PK_TRY(correct(ctx, &s, factors, is_lower_type));
        PK_TRY(judge(ctx, &s, progress, verdict));
    }
    if (*verdict == PK_CONVERGED && pk_may_be_noisy(progress)) {
        double condition = 0;
        PK_TRY(sample_noise(ctx, all, factors, is_lower_type, &condition));
        *verdict = pk_judge_noise(progress, condition);
    }
    return PK_SUCCESS;
}

/* In its own type, a huge A only needs room for growth. Scaling it further could lose its small elements. */
static int exponent_of_copy(int of_a, bool is_lower_type)
{
    enum { MODERATE = 20 };
    return abs(of_a) <= MODERATE ? 0 : is_lower_type ? of_a : (int)pk_min(of_a, MODERATE);
}

static pk_status attempt(pk_context *ctx, const refinement *s, bool is_lower_type, pk_solve_report *report)
{
    const pk_z_matrix a = s->system.a;
    pk_dense_factors factors = {.order = a.rows,
                                .layout = pk_z_is_col_major(a) ? PK_COL_MAJOR : PK_ROW_MAJOR,
                                .uplo = a.uplo,
                                .exponent = exponent_of_copy(s->exponent, is_lower_type)};
    PK_TAKE_WORKSPACE({&factors.memory, a.rows * a.cols, is_lower_type ? sizeof(LOWER(t)) : sizeof(pk_z_t)},
                      {&factors.pivots, a.rows, sizeof *factors.pivots});
    *report = (pk_solve_report){.factor_type = is_lower_type ? LOWER_PREFIX : PK_Z_PREFIX, .error_bound = INFINITY};
    PK_TRY(PK_Z_ON_BACKEND(pk_zdemote)(ctx, &(pk_zscaled_copy){.a = pk_z_oriented(a, a),
                                                               .copy = factors.memory,
                                                               .is_lower_type = is_lower_type,
                                                               .shift = -factors.exponent}));
    PK_TRY((is_lower_type ? LOWER(factor_copy) : pk_z_factor_copy)(ctx, &factors));

    pk_convergence progress = {.epsilon = PK_Z_EPSILON,
                               .factor_epsilon = is_lower_type ? LOWER_EPSILON : PK_Z_EPSILON,
                               .residual_epsilon = FINE_EPSILON,
                               .is_last_resort = !is_lower_type};
    pk_verdict verdict = PK_GO_ON;
    PK_TRY(iterate(ctx, s, &factors, is_lower_type, &progress, &verdict));
    report->steps = (int)pk_max(progress.solves - 1, 0);
    PK_REQUIRE(verdict == PK_CONVERGED, PK_SINGULAR,
               "no digit of X would be right: A is singular to working precision, or A or B is not finite");
    report->error_bound = progress.bound;
    return PK_SUCCESS;
}

/* NOLINTEND(bugprone-branch-clone) */

/* The lower type's factors save half of a factorisation, and cost about two more residuals. In a finer type, those soon
 * take longer; measured on two Zen 5 cores. */
static bool gains_from_lower_type(const pk_context *ctx, int64_t n, int64_t right_hand_sides)
{
    enum { FEW = 8, ROWS_PER_SIDE = 128 };
    if (ctx->backend == PK_BACKEND_CPU && right_hand_sides >= pk_max(FEW, n / ROWS_PER_SIDE) &&
        FINE_EPSILON < PK_Z_EPSILON)
        return false;
    return LOWER_EPSILON > PK_Z_EPSILON;
}

/* A matrix that the lower type cannot solve may still be regular. The message of a failure that is then mended must not
 * outlive it. */
static pk_status attempt_in_turn(pk_context *ctx, const refinement *s, pk_solve_report *report)
{
    if (gains_from_lower_type(ctx, s->x.rows, s->x.cols - 1 - SAMPLES)) {
        char message[sizeof ctx->message];
        memcpy(message, ctx->message, sizeof message);
        const pk_status status = attempt(ctx, s, true, report);
        if (status != PK_SINGULAR && status != PK_NOT_POSITIVE_DEFINITE)
            return status;
        memcpy(ctx->message, message, sizeof message);
    }
    return attempt(ctx, s, false, report);
}

/* Adds to the bound what X will lose when it gets its own scale back. */
static pk_status check_range(pk_context *ctx, const refinement *s, const int *of_b, pk_z_loss_to_range *loss,
                             pk_solve_report *report)
{
    double worst = 0;
    for (int64_t first = 0; first < s->x.cols; first += AT_ONCE) {
        pk_z_column_sizes sizes[AT_ONCE];
        int exponents[AT_ONCE];
        const int64_t count = pk_min(AT_ONCE, s->x.cols - first);
        PK_TRY(pk_fetch_result(ctx, sizes, s->sizes + first, count * sizeof *sizes));
        PK_TRY(pk_fetch_result(ctx, exponents, of_b + first, count * sizeof *exponents));
        for (int64_t j = 0; j < count; j++)
            if (sizes[j].solution > 0)
                worst = fmax(worst, loss(sizes[j].solution, exponents[j] - s->exponent / 2 * 2));
    }
    report->error_bound = report->error_bound + worst < 1 ? report->error_bound + worst : INFINITY;
    PK_REQUIRE(report->error_bound < 1, PK_SINGULAR, "no digit of X would be right: it is too %s for the type",
               isinf(worst) ? "large" : "small");
    return PK_SUCCESS;
}

pk_status pk_z_solve_refined(pk_context *ctx, pk_z_matrix a, pk_z_matrix b, pk_z_matrix x, pk_z_loss_to_range *loss,
                             pk_solve_report *report)
{
    const int64_t n = a.rows;
    const int64_t cols = b.cols + 1 + SAMPLES;
    refinement s = {.system.a = a};
    pk_z_t *vectors = NULL;
    FINE(scalar_t) *fine = NULL;
    int *of_a = NULL;
    int *of_b = NULL;
    PK_TAKE_WORKSPACE({&vectors, 3 * n * cols, sizeof *vectors}, {&fine, n * cols, sizeof *fine},
                      {&of_a, n, sizeof *of_a}, {&of_b, cols, sizeof *of_b}, {&s.of_r, cols, sizeof *s.of_r},
                      {&s.sizes, cols, sizeof *s.sizes});
    s.system.x = fine;
    s.system.b = pk_z_packed(vectors, n, cols, 1);
    s.system.r = pk_z_packed(vectors + n * cols, n, cols, 1);
    s.x = pk_z_packed(vectors + 2 * n * cols, n, cols, 1);
    PK_TRY(pk_z_find_exponents(ctx, pk_z_oriented(a, a), true, of_a));
    PK_TRY(pk_fetch_result(ctx, &s.exponent, of_a, sizeof s.exponent));
    s.exponent = abs(s.exponent) < PK_Z_EXPONENT_OF_INFINITY ? s.exponent : 0;

    const refinement own = columns_of(s, 0, b.cols);
    pk_zscaled_copy scaled = {.a = own.system.b, .copy = own.system.b.data, .exponents = of_b, .shift = s.exponent / 2};
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), pk_z_cols(s.system.b, b.cols, 1)));
    PK_TRY(pk_z_lacpy(ctx, b, scaled.a));
    PK_TRY(pk_z_find_exponents(ctx, scaled.a, false, of_b));
    PK_TRY(PK_Z_ON_BACKEND(pk_zdemote)(ctx, &scaled));
    PK_TRY(attempt_in_turn(ctx, &s, report));
    PK_TRY(check_range(ctx, &own, of_b, loss, report));

    scaled.copy = own.x.data;
    PK_TRY(PK_Z_ON_BACKEND(pk_zcorrect)(ctx, &(pk_zcorrect_problem){.x = scaled}));
    return pk_z_lacpy(ctx, scaled.a, x);
}
