/* The steps of CG, BiCGStab and GMRES, and the loop that queues them. */
//% set serves_narrow_types = false
#include "sparse/krylov/ziterate.h"

#include "blas/gemm/zgemm.h"
#include "blas/trsm/ztrsm.h"
#include "sparse/krylov/zkrylov.h"
#include "sparse/precondition/zsystem.h"
#include "sparse/spmv/zspmv_entry.h"

typedef struct {
    pk_krylov_run *run;
    pk_zkrylov_pass pass;
    pk_zkrylov_progress seen; /* when the host last looked */
    pk_z_matrix basis, hessenberg;
} iteration;

typedef pk_status step_function(pk_context *ctx, iteration *it);

#define PASS(name) PK_TRY(PK_Z_ON_BACKEND(name)(ctx, &it->pass))

static pk_status precondition(pk_context *ctx, const iteration *it, const pk_z_t *x, pk_z_t *y)
{
    return pk_z_precondition(ctx, it->run->system, it->run->created, x, y);
}

static pk_status multiply(pk_context *ctx, const iteration *it, const pk_z_t *x, pk_z_t *y)
{
    const pk_solver_options *const options = it->run->created;
    const pk_spmv_plan *const plan = &it->run->system->product;
    if (options->multiply)
        return pk_call_operator(ctx, "multiply", options->multiply, x, y, options->user);
    return pk_z_planned_product(ctx, plan, pk_z_vector_product(&plan->a, PK_NO_TRANS, pk_z_one(), x, pk_z_zero(), y));
}

static pk_status cg_step(pk_context *ctx, iteration *it)
{
    const pk_zkrylov_pass *const v = &it->pass;
    if (v->step > 0) {
        PK_TRY(multiply(ctx, it, v->p, v->q));
        PASS(pk_zcg_curvature);
    }
    PASS(pk_zcg_residual);
    if (v->z) {
        PK_TRY(precondition(ctx, it, v->r, v->z));
        PASS(pk_zcg_rho);
    }
    PASS(pk_zcg_direction);
    return PK_SUCCESS;
}

static pk_status bicgstab_step(pk_context *ctx, iteration *it)
{
    const pk_zkrylov_pass *const v = &it->pass;
    if (v->step > 0) {
        PK_TRY(precondition(ctx, it, v->p, v->y));
        PK_TRY(multiply(ctx, it, v->y, v->q));
        PASS(pk_zbicgstab_alpha);
        PASS(pk_zbicgstab_half);
        PK_TRY(precondition(ctx, it, v->r, v->z));
        PK_TRY(multiply(ctx, it, v->z, v->t));
        PASS(pk_zbicgstab_omega);
    }
    PASS(pk_zbicgstab_residual);
    PASS(pk_zbicgstab_direction);
    return PK_SUCCESS;
}

static pk_z_matrix as_column(pk_z_t *x, int64_t n) { return pk_z_view(PK_COL_MAJOR, n, 1, x, n); }

/* Classical Gram-Schmidt, twice. */
static pk_status gmres_step(pk_context *ctx, iteration *it)
{
    pk_zkrylov_pass *const v = &it->pass;
    const pk_z_matrix known = pk_z_cols(it->basis, 0, v->step);
    v->q = pk_z_element(&it->basis, 0, v->step);
    if (v->step > 0) {
        v->column = pk_z_element(&it->hessenberg, 0, v->step - 1);
        PK_TRY(precondition(ctx, it, pk_z_element(&known, 0, v->step - 1), v->z));
        PK_TRY(multiply(ctx, it, v->z, v->q));
    }
    for (int round = 0; round < 2 && v->step > 0; round++) {
        const pk_z_matrix q = as_column(v->q, v->n);
        const pk_z_matrix h = as_column(round == 0 ? v->column : v->correction, v->step);
        PK_TRY(pk_z_gemm(ctx, pk_z_one(), pk_z_adjoint(known), q, pk_z_zero(), h));
        PK_TRY(pk_z_gemm(ctx, pk_z_minus_one(), known, h, pk_z_one(), q));
    }
    PASS(pk_zgmres_rotate);
    PASS(pk_zgmres_normalise);
    return PK_SUCCESS;
}

/* Waiting for a GPU costs about as much as a small step, and the steps that are queued past the end are lost. So it
 * queues half of those that the rate so far leaves to do. */
static int64_t steps_to_queue(const pk_context *ctx, const iteration *it)
{
    enum { MOST = 64 };
    const pk_krylov_run *const run = it->run;
    const pk_zkrylov_progress *const seen = &it->seen;
    if (ctx->backend == PK_BACKEND_CPU || run->options->progress || run->created->multiply ||
        run->created->precondition)
        return 1;
    const double done = log(seen->best_squares / seen->first_squares);
    const double left = done < 0 ? (2 * log(run->reduction) / done - 1) * (double)seen->steps : MOST;
    const int64_t wanted = (int64_t)fmin(left / 2, MOST);
    return pk_clamp(wanted, 1, pk_min(seen->steps + 1, it->pass.most_steps - seen->steps));
}

static pk_status take_steps(pk_context *ctx, iteration *it, step_function *step)
{
    pk_solver_report *const report = it->run->report;
    const pk_solver_options *const options = it->run->options;
    const pk_solver_report before = *report;
    for (int64_t last = 0; !it->seen.has_ended; last += steps_to_queue(ctx, it)) {
        for (; it->pass.step <= last; it->pass.step++)
            PK_TRY(step(ctx, it));
        PK_TRY(pk_fetch_result(ctx, &it->seen, &it->pass.state->progress, sizeof it->seen));
        report->steps = before.steps + it->seen.steps;
        report->reason = it->seen.reason;
        if (!options->progress || it->seen.steps == 0 || it->seen.steps < last)
            continue;
        pk_solver_report so_far = *report;
        so_far.residual *= sqrt(it->seen.squares / it->seen.first_squares);
        if (pk_call_progress(ctx, options, &so_far)) {
            report->reason = PK_STOPPED;
            break;
        }
    }
    return PK_SUCCESS;
}

static pk_status clear_vectors(pk_context *ctx, int64_t n, pk_z_t *const *vectors, int count)
{
    for (int i = 0; i < count; i++)
        if (vectors[i])
            PK_TRY(pk_z_scale_vector(ctx, n, pk_z_zero(), vectors[i], vectors[i]));
    return PK_SUCCESS;
}

static pk_status run_recurrence(pk_context *ctx, iteration *it)
{
    enum { PATIENCE = 1000 }; /* CG has no end of it, since its residual may rise for as many steps as there are rows */
    const pk_system *const system = it->run->system;
    pk_zkrylov_pass *const v = &it->pass;
    const bool is_cg = system->method == PK_CG;
    const bool is_fused = is_cg && !it->run->created->precondition &&
                          (system->preconditioner == PK_NO_PRECONDITIONER || system->block_size == 1);
    const int64_t more = is_cg ? 0 : v->n;
    PK_TAKE_WORKSPACE({&v->best, v->n, sizeof(pk_z_t)}, {&v->p, v->n, sizeof(pk_z_t)}, {&v->q, v->n, sizeof(pk_z_t)},
                      {&v->z, is_fused ? 0 : v->n, sizeof(pk_z_t)}, {&v->y, more, sizeof(pk_z_t)},
                      {&v->t, more, sizeof(pk_z_t)}, {&v->shadow, more, sizeof(pk_z_t)});
    v->inverse_diagonal = is_fused ? system->inverses : NULL;
    v->patience = is_cg ? INT64_MAX : PATIENCE;
    PK_TRY(clear_vectors(ctx, v->n, (pk_z_t *[]){v->x, v->p, v->q, v->y, is_cg ? NULL : v->z, v->t}, 6));
    PK_TRY(pk_z_scale_vector(ctx, more, pk_z_one(), v->r, v->shadow));
    PK_TRY(take_steps(ctx, it, is_cg ? cg_step : bicgstab_step));
    return it->seen.best_step == it->seen.steps ? PK_SUCCESS : pk_z_scale_vector(ctx, v->n, pk_z_one(), v->best, v->x);
}

static pk_status run_gmres(pk_context *ctx, iteration *it)
{
    pk_zkrylov_pass *const v = &it->pass;
    const int64_t m = v->most_steps = pk_min(pk_min(it->run->options->restart, v->n), v->most_steps);
    it->basis = pk_z_view(PK_COL_MAJOR, v->n, m + 1, NULL, pk_z_padded(v->n));
    it->hessenberg = pk_z_packed(NULL, m, m, 1);
    PK_TAKE_WORKSPACE({&it->basis.data, it->basis.col_stride * (m + 1), sizeof(pk_z_t)}, {&v->z, v->n, sizeof(pk_z_t)},
                      {&it->hessenberg.data, m * m, sizeof(pk_z_t)}, {&v->correction, m, sizeof(pk_z_t)},
                      {&v->cosines, m, sizeof(pk_z_t)}, {&v->sines, m, sizeof(pk_z_t)}, {&v->g, m + 1, sizeof(pk_z_t)});
    v->patience = INT64_MAX;
    PK_TRY(pk_z_scale_vector(ctx, v->n, pk_z_one(), v->r, it->basis.data));
    PK_TRY(take_steps(ctx, it, gmres_step));

    const int64_t k = it->seen.steps - (it->seen.steps > 0 && !isfinite(it->seen.squares));
    if (k == 0)
        return clear_vectors(ctx, v->n, &v->x, 1);
    const pk_z_matrix y = as_column(v->g, k);
    PK_TRY(pk_z_trsm(ctx, pk_z_one(), pk_z_upper(pk_z_block(it->hessenberg, 0, 0, k, k)), y));
    PK_TRY(pk_z_gemm(ctx, pk_z_one(), pk_z_cols(it->basis, 0, k), y, pk_z_zero(), as_column(v->z, v->n)));
    return precondition(ctx, it, v->z, v->x);
}

pk_status pk_z_iterate(pk_context *ctx, pk_krylov_run *run)
{
    iteration it = {
        .run = run,
        .pass = {
            .n = run->system->n, .most_steps = run->most_steps, .reduction = run->reduction, .x = run->x, .r = run->r}};
    const pk_zkrylov_state start = {
        .rho = pk_z_zero(), .alpha = pk_z_zero(), .beta = pk_z_zero(), .omega = pk_z_zero()};
    PK_TAKE_WORKSPACE({&it.pass.state, 1, sizeof start});
    PK_TRY(ctx->ops->copy(ctx, it.pass.state, &start, sizeof start));
    return run->system->method == PK_GMRES ? run_gmres(ctx, &it) : run_recurrence(ctx, &it);
}
