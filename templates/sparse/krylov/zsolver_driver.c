/* A solve is a loop of corrections, x += A^-1 (b - A x), whose residual is always computed afresh from A itself. Each
 * is one run of a Krylov method on a system. When they stop helping, the solver's next system takes over. */
//% set serves_narrow_types = false
#include "blas/level1/zlevel1.h"
#include "sparse/krylov/zkrylov.h"
#include "sparse/krylov/zlower.h"
#include "sparse/krylov/zsolver.h"

/* Sizes are the binary logarithms of Euclidean norms, so that none overflows. */
typedef struct {
    const pk_solve_request *request;
    int64_t n;
    pk_z_t *x, *best, *r, *scaled, *correction;
    void *lower_r, *lower_x;
    pk_z_real_t *norm;
    double size_of_b, size, best_size; /* the last two are those of x's residual, and of the best one */
    pk_solver_report report;
} solve;

static pk_status copy(pk_context *ctx, const solve *s, const pk_z_t *from, pk_z_t *to)
{
    return pk_z_scale_vector(ctx, s->n, pk_z_one(), from, to);
}

static pk_status norm_of(pk_context *ctx, const solve *s, const pk_z_t *v, double *size)
{
    pk_zreduce_problem p = pk_z_squares_of(v, 1, s->norm);
    pk_z_real_t norm;
    p.n = s->n;
    PK_TRY(PK_Z_ON_BACKEND(pk_zreduce)(ctx, &p));
    PK_TRY(pk_fetch_result(ctx, &norm, s->norm, sizeof norm));
    const pk_wide_real wide = pk_z_to_wide(pk_z_of_real(norm)).re;
    *size = log2(wide.hi) + wide.exponent;
    return PK_SUCCESS;
}

/* It may use the correction as scratch. */
static pk_status measure(pk_context *ctx, const solve *s, const pk_z_t *v, double *size)
{
    enum { HEADROOM = 20 }; /* binades, by which a norm may exceed its elements */
    PK_TRY(norm_of(ctx, s, v, size));
    if (*size < INFINITY)
        return PK_SUCCESS;
    PK_TRY(pk_z_scale_vector(ctx, s->n, pk_z_from_wide_real(1, -HEADROOM), v, s->correction));
    PK_TRY(norm_of(ctx, s, s->correction, size));
    *size += HEADROOM;
    return PK_SUCCESS;
}

static bool is_tolerable(const solve *s, double size)
{
    return exp2(size - s->size_of_b) <= s->request->options.tolerance;
}
static bool meets_tolerance(const solve *s) { return is_tolerable(s, s->best_size); }

static pk_status find_residual_of_operator(pk_context *ctx, solve *s)
{
    const pk_solver_options *const options = &s->request->solver->options;
    PK_TRY(pk_call_operator(ctx, "multiply", options->multiply, s->x, s->correction, options->user));
    PK_TRY(copy(ctx, s, s->request->b, s->r));
    PK_TRY(
        PK_Z_ON_BACKEND(pk_zaxpy)(ctx, &(pk_zaxpy_problem){s->n, pk_z_minus_one(), s->correction, 1, true, s->r, 1}));
    return measure(ctx, s, s->r, &s->size);
}

/* A residual that meets the tolerance by the luck of its rounding does not count. */
static pk_status find_residual(pk_context *ctx, solve *s)
{
    if (s->request->solver->options.multiply)
        return find_residual_of_operator(ctx, s);
    const pk_zsparse_residual_problem p = {s->request->solver->a, s->request->b, s->x, s->r, .noise = s->scaled};
    PK_TRY(PK_Z_ON_BACKEND(pk_zsparse_residual)(ctx, &p));
    PK_TRY(measure(ctx, s, s->r, &s->size));
    double noise = -INFINITY;
    if (is_tolerable(s, s->size))
        PK_TRY(measure(ctx, s, p.noise, &noise));
    s->size = is_tolerable(s, noise) ? s->size : noise;
    return PK_SUCCESS;
}

/* Gives the system its right-hand side, with a norm near 1. That is the scaled residual over 2^exponent. */
static pk_status scale_residual(pk_context *ctx, const solve *s, const pk_system *system, int *exponent, double *size)
{
    *exponent = (int)lrint(*size = s->size);
    PK_TRY(pk_z_enter_system(ctx, system, -*exponent, s->r, s->scaled));
    if (!system->row_exponents)
        return PK_SUCCESS;
    double further = 0;
    PK_TRY(measure(ctx, s, s->scaled, &further));
    *size = *exponent + further;
    if (!isfinite(further))
        return PK_SUCCESS;
    *exponent += (int)lrint(further);
    return pk_z_scale_vector(ctx, s->n, pk_z_from_wide_real(1, -(int)lrint(further)), s->scaled, s->scaled);
}

static pk_status correct(pk_context *ctx, solve *s, bool is_own, int exponent, pk_krylov_run run)
{
    run.r = is_own ? s->scaled : s->lower_r;
    run.x = is_own ? s->correction : s->lower_x;
    s->report.residual = exp2(s->size - s->size_of_b);
    if (is_own) {
        PK_TRY(pk_z_iterate(ctx, &run));
    } else {
        PK_TRY(pk_z_to_lower(ctx, s->n, s->scaled, run.r));
        PK_TRY(LOWER(iterate)(ctx, &run));
        PK_TRY(pk_z_from_lower(ctx, s->n, run.x, s->correction));
    }
    PK_TRY(pk_z_leave_system(ctx, run.system, exponent, s->correction, s->x));
    if (s->request->round)
        PK_TRY(s->request->round(ctx, s->n, s->x));
    PK_TRY(find_residual(ctx, s));
    if (!(s->size < s->best_size))
        return PK_SUCCESS;
    s->best_size = s->size;
    return copy(ctx, s, s->x, s->best);
}

/* The lower type is asked for three quarters of its digits. A run after the first aims a little past the tolerance,
 * which the true residual has already missed once. */
static double reduction_wanted(const solve *s, bool is_own, bool is_first)
{
    const double needed = s->request->options.tolerance * exp2(s->size_of_b - s->size) * (is_first ? 1 : 0.5);
    return fmax(fmin(needed, 1 - 0x1p-10), is_own ? PK_Z_EPSILON : pow(LOWER_EPSILON, 0.75));
}

/* A run that met its aim should have gained much; a cycle of GMRES, or a run that broke down, at least something. */
static double least_gain(pk_stop_reason reason) { return reason == PK_TOLERANCE_MET ? 1 : 0x1p-10; }

static pk_status use_system(pk_context *ctx, solve *s, const pk_system *system, bool is_own)
{
    enum { MOST_IDLE_RUNS = 2, USUAL_STEPS = 1000, STEPS_PER_ROW = 10 };
    const pk_solver_options *const options = &s->request->options;
    pk_solver_report *const report = &s->report;
    const int64_t limit = options->max_steps ? options->max_steps : report->steps + USUAL_STEPS + STEPS_PER_ROW * s->n;
    pk_krylov_run run = {
        .system = system, .created = &s->request->solver->options, .options = options, .report = report};
    double best_before = INFINITY;
    double best_scaled = INFINITY;
    for (int idle = 0; report->steps < limit;) {
        int exponent = 0;
        double scaled = 0;
        PK_TRY(scale_residual(ctx, s, system, &exponent, &scaled));
        const double gain = best_before == INFINITY ? INFINITY : fmax(best_before - s->size, best_scaled - scaled);
        idle = gain >= least_gain(report->reason) ? 0 : idle + 1;
        if (idle == MOST_IDLE_RUNS) {
            report->reason = report->reason == PK_BREAKDOWN ? PK_BREAKDOWN : PK_STAGNATION;
            return PK_SUCCESS;
        }
        run.reduction = reduction_wanted(s, is_own, best_before == INFINITY);
        run.most_steps = limit - report->steps;
        best_before = fmin(best_before, s->size);
        best_scaled = fmin(best_scaled, scaled);
        PK_TRY(correct(ctx, s, is_own, exponent, run));
        report->reason = s->size < INFINITY ? report->reason : PK_NOT_FINITE;
        if (meets_tolerance(s) || (report->reason > PK_STEP_LIMIT && report->reason != PK_BREAKDOWN))
            return PK_SUCCESS;
    }
    report->reason = PK_STEP_LIMIT;
    return PK_SUCCESS;
}

static void describe(pk_solver_report *report, const pk_system *system, bool is_own)
{
    report->method = system->method;
    report->preconditioner = system->preconditioner;
    report->iteration_type = is_own ? PK_Z_PREFIX : LOWER(convertible).prefix;
    report->matched = system->matched;
    report->shifted_row = system->shifted_row;
    report->shift = system->shift;
}

static bool is_over(const solve *s)
{
    const int64_t limit = s->request->options.max_steps;
    return meets_tolerance(s) || !(s->best_size < INFINITY) || s->report.reason == PK_STOPPED ||
           (limit > 0 && s->report.steps >= limit);
}

static bool is_called_for(const solve *s, pk_system_variant variant)
{
    if (variant == PK_WITHOUT_PRECONDITIONER)
        return s->report.method > PK_CG;
    return variant == PK_AS_CHOSEN || s->report.reason == PK_INDEFINITE;
}

/* If dropping the preconditioner gains little, the report stays that of the system that had one. */
static pk_status use_systems(pk_context *ctx, solve *s)
{
    for (int attempt = 0; attempt < 2 * PK_SYSTEM_VARIANTS && (!s->report.method || !is_over(s)); attempt++) {
        const bool is_own = attempt / PK_SYSTEM_VARIANTS;
        const pk_system_variant variant = attempt % PK_SYSTEM_VARIANTS;
        const pk_system *system = NULL;
        if (is_called_for(s, variant))
            PK_TRY(pk_z_find_system(ctx, s->request->solver, is_own, variant, &system));
        if (!system)
            continue;
        pk_solver_report before = s->report;
        const double size_before = s->best_size;
        describe(&s->report, system, is_own);
        if (is_over(s))
            break;
        if (s->size != s->best_size) {
            PK_TRY(copy(ctx, s, s->best, s->x));
            PK_TRY(find_residual(ctx, s));
        }
        PK_TRY(use_system(ctx, s, system, is_own));
        before.steps = s->report.steps;
        if (variant == PK_WITHOUT_PRECONDITIONER && !is_over(s) && s->best_size > size_before - 1)
            s->report = before;
    }
    return PK_SUCCESS;
}

/* The solution for b = 0 is 0, whatever the guess. */
static pk_status start(pk_context *ctx, solve *s)
{
    PK_TRY(measure(ctx, s, s->request->b, &s->size_of_b));
    s->size = s->size_of_b;
    if (s->request->options.has_guess && s->size_of_b != -INFINITY) {
        PK_TRY(copy(ctx, s, s->request->x, s->x));
        PK_TRY(find_residual(ctx, s));
    } else {
        PK_TRY(pk_z_scale_vector(ctx, s->n, pk_z_zero(), s->x, s->x));
        PK_TRY(copy(ctx, s, s->request->b, s->r));
    }
    s->size_of_b = s->size_of_b == -INFINITY ? 0 : s->size_of_b;
    s->best_size = s->size;
    return copy(ctx, s, s->x, s->best);
}

pk_status pk_z_run_solver(pk_context *ctx, const pk_solve_request *request, pk_solver_report *report)
{
    const int64_t n = request->solver->a.lines;
    const int64_t in_lower = pk_z_has_lower() ? n : 0;
    solve s = {.request = request,
               .n = n,
               .best_size = -INFINITY,
               .report = {.iteration_type = PK_Z_PREFIX, .shifted_row = -1}};
    PK_TAKE_WORKSPACE({&s.x, n, sizeof(pk_z_t)}, {&s.best, n, sizeof(pk_z_t)}, {&s.r, n, sizeof(pk_z_t)},
                      {&s.scaled, n, sizeof(pk_z_t)}, {&s.correction, n, sizeof(pk_z_t)},
                      {&s.lower_r, in_lower, LOWER(convertible).bytes},
                      {&s.lower_x, in_lower, LOWER(convertible).bytes}, {&s.norm, 1, sizeof *s.norm});
    if (n > 0) {
        PK_TRY(start(ctx, &s));
        PK_TRY(use_systems(ctx, &s));
        PK_TRY(copy(ctx, &s, s.best, request->x));
        PK_TRY(ctx->ops->sync(ctx));
    }
    s.report.residual = exp2(s.best_size - s.size_of_b);
    s.report.reason = meets_tolerance(&s) ? PK_TOLERANCE_MET : s.best_size < INFINITY ? s.report.reason : PK_NOT_FINITE;
    *report = s.report;
    return pk_conclude_solve(ctx, report, request->options.tolerance);
}
