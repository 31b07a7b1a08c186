/* The QR factorisation by panels, for every back end, layout and batch. While the products need a panel as V, its R
 * waits in the workspace. */
//% set serves_narrow_types = false
#include "lapack/auxiliary/zblocking.h"
#include "lapack/geqrf/zgeqrf.h"

/* R and T have a panel's rows, and a square for each panel. */
typedef struct {
    pk_z_matrix a, tau, r, t;
} factorisation;

static factorisation panel_of(const factorisation *f, pk_span panel)
{
    return (factorisation){.a = pk_z_rows(pk_z_span_of_cols(f->a, panel), panel.begin, f->a.rows),
                           .tau = pk_z_rows(f->tau, panel.begin, panel.end - panel.begin),
                           .r = pk_z_rows(pk_z_span_of_cols(f->r, panel), 0, panel.end - panel.begin),
                           .t = pk_z_rows(pk_z_span_of_cols(f->t, panel), 0, panel.end - panel.begin)};
}

static pk_z_matrix v_of(const factorisation *panel, pk_span cols)
{
    return pk_z_rows(pk_z_span_of_cols(panel->a, cols), cols.begin, panel->a.rows);
}

static pk_z_matrix t_of(const factorisation *panel, pk_span cols)
{
    return pk_z_diagonal_block(panel->t, cols.begin, cols.end - cols.begin);
}

/* Some columns of a panel, in a few parts. A GPU's leaves are wide, and its launches costly, so there they are the
 * parts. */
static pk_status factor(pk_context *ctx, const factorisation *panel, pk_span cols, bool needs_t)
{
    enum { CPU_LEAVES_IN_PART = 4 };
    const int64_t leaf = PK_Z_ON_BACKEND(pk_zgeqrf_leaf_cols)();
    const int64_t n = cols.end - cols.begin;
    const pk_z_matrix tau = pk_z_rows(panel->tau, cols.begin, n);
    if (n <= leaf)
        return PK_Z_ON_BACKEND(pk_zgeqrf_leaf)(
            ctx, &(pk_zgeqrf_leaf_problem){.a = v_of(panel, cols),
                                           .above = pk_z_block(panel->a, 0, cols.begin, cols.begin, n),
                                           .r = pk_z_block(panel->r, 0, cols.begin, cols.end, n),
                                           .t = t_of(panel, cols),
                                           .tau = tau});
    const int64_t width =
        ctx->backend == PK_BACKEND_CPU && n > CPU_LEAVES_IN_PART * leaf ? CPU_LEAVES_IN_PART * leaf : leaf;
    for (int64_t first = cols.begin; first < cols.end; first += width) {
        const pk_span part = {first, pk_min(first + width, cols.end)};
        const pk_z_matrix rest = pk_z_block(panel->a, first, part.end, panel->a.rows - first, cols.end - part.end);
        PK_TRY(factor(ctx, panel, part, rest.cols > 0));
        PK_TRY(pk_z_larfb(ctx, v_of(panel, part), pk_z_adjoint(t_of(panel, part)), rest));
    }
    return needs_t ? pk_z_larft(ctx, v_of(panel, cols), tau, t_of(panel, cols)) : PK_SUCCESS;
}

static pk_status factor_panel(pk_context *ctx, const void *job, pk_span cols)
{
    const factorisation *const f = job;
    const factorisation panel = panel_of(f, cols);
    return factor(ctx, &panel, (pk_span){0, panel.a.cols}, cols.end < f->a.cols);
}

static pk_status update(pk_context *ctx, const void *job, pk_span reflectors, pk_span cols)
{
    const factorisation *const f = job;
    const factorisation panel = panel_of(f, reflectors);
    return pk_z_larfb(ctx, panel.a, pk_z_adjoint(panel.t),
                      pk_z_rows(pk_z_span_of_cols(f->a, cols), reflectors.begin, f->a.rows));
}

static pk_panel_loop loop_for(pk_context *ctx, pk_z_matrix a)
{
    enum { BATCH_WIDTH = 32, FEW_COLS = 128, CACHED_ROWS = 1024 }; /* for which a panel's T costs more than it saves */
    pk_panel_loop loop = a.count == 1
                             ? pk_z_loop_over(ctx, a)
                             : (pk_panel_loop){.cols = a.cols, .steps = pk_min(a.rows, a.cols), .width = BATCH_WIDTH};
    if (ctx->backend == PK_BACKEND_CPU && a.cols <= FEW_COLS && a.rows <= CACHED_ROWS)
        loop.width = pk_zgeqrf_leaf_cols_cpu();
    loop.width = pk_min(loop.width, loop.steps);
    loop.factor = factor_panel;
    loop.update = update;
    const pk_context of_steps = pk_z_context_of_steps(ctx, &loop);
    const pk_z_matrix at_once =
        pk_z_cols(a, 0, ctx->backend == PK_BACKEND_CPU && loop.looks_ahead ? loop.width : a.cols);
    loop.each = pk_need_either(PK_Z_ON_BACKEND(pk_zgeqrf_leaf_need)(&of_steps, a.rows, a.count),
                               pk_z_larfb_need(&of_steps, loop.width, at_once));
    return loop;
}

static pk_status factor_blocked(pk_context *ctx, pk_z_matrix a, pk_z_matrix tau)
{
    pk_panel_loop loop = loop_for(ctx, a);
    pk_z_t *memory = NULL;
    const int64_t elements = loop.width * loop.steps * a.count;
    PK_TAKE_AND_RESERVE(pk_panels_need(ctx, &loop), {&memory, 2 * elements, sizeof *memory});
    const factorisation f = {a, tau, pk_z_packed(memory, loop.width, loop.steps, a.count),
                             pk_z_packed(memory + elements, loop.width, loop.steps, a.count)};
    loop.job = &f;
    PK_TRY(pk_run_panels(ctx, &loop));
    for (int64_t first = 0; first < loop.steps; first += loop.width) {
        const factorisation panel = panel_of(&f, pk_panel_at(&loop, first));
        PK_TRY(pk_z_lacpy(ctx, panel.r, pk_z_upper(pk_z_rows(panel.a, 0, panel.r.rows))));
    }
    return PK_SUCCESS;
}

int64_t pk_z_qr_chunk(pk_context *ctx, pk_z_matrix a)
{
    enum { CACHED_BYTES = 512 << 10, GPU_BYTES = 128 << 20, GPU_MATRICES = 1 << 20 };
    const int64_t bytes = pk_max(a.rows * a.cols, 1) * (int64_t)sizeof(pk_z_t);
    if (a.count == 1 || ctx->backend != PK_BACKEND_CPU)
        return pk_chunk_size(a.count, pk_min(GPU_BYTES / bytes, GPU_MATRICES));
    pk_keep_to_own_kernels(ctx, PK_Z_HAS_CBLAS);
    return pk_chunk_size(a.count, pk_most_threads(ctx) * pk_max(CACHED_BYTES / bytes, 1));
}

static bool is_small(const pk_context *ctx, pk_z_matrix a)
{
    return a.count > 1 && PK_Z_ON_BACKEND(pk_zgeqrf_is_small)(a.rows, a.cols);
}

pk_need pk_z_geqrf_need(pk_context *ctx, pk_z_matrix a)
{
    if (is_small(ctx, a))
        return pk_z_trsm_need(ctx, a.rows); /* whose batched leaf has larger matrices */
    const pk_panel_loop loop = loop_for(ctx, pk_z_sub_batch(a, 0, pk_z_qr_chunk(ctx, a)));
    return pk_need_above(2 * loop.width * loop.steps * pk_z_qr_chunk(ctx, a) * (int64_t)sizeof(pk_z_t),
                         pk_panels_need(ctx, &loop));
}

pk_status pk_z_geqrf(pk_context *ctx, pk_z_matrix a, pk_z_matrix tau)
{
    if (!PK_Z_IS_COMPLEX && a.rows == 1) /* Q is 1 */
        return pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), tau);
    if (is_small(ctx, a))
        return PK_Z_ON_BACKEND(pk_zgeqrf_small)(ctx, &(pk_zgeqrf_problem){a, tau});
    const int64_t chunk = pk_z_qr_chunk(ctx, a); /* the first needs the most */
    for (int64_t first = 0; first < a.count; first += chunk)
        PK_TRY(factor_blocked(ctx, pk_z_sub_batch(a, first, chunk), pk_z_sub_batch(tau, first, chunk)));
    return PK_SUCCESS;
}
