/* The LU factorisation of one matrix, by panels, and the drivers that solve with it. */
//% set serves_narrow_types = false
#include "lapack/auxiliary/zblocking.h"
#include "lapack/auxiliary/zdiagonal.h"
#include "lapack/getrf/zgetrf.h"

static pk_status factor_panel(pk_context *ctx, const void *job, pk_span panel)
{
    pk_zgetrf_problem p = *(const pk_zgetrf_problem *)job;
    p.a = pk_z_rows(pk_z_span_of_cols(p.a, panel), panel.begin, p.a.rows);
    p.offset = panel.begin;
    return PK_Z_ON_BACKEND(pk_zgetrf_panel)(ctx, &p);
}

/* U12 = L11^-1 P^T A12;  A22 -= L21 U12. Finished columns only have their rows swapped. */
static pk_status update(pk_context *ctx, const void *job, pk_span panel, pk_span cols)
{
    const pk_zgetrf_problem *const p = job;
    const int64_t width = panel.end - panel.begin;
    const pk_z_matrix columns = pk_z_span_of_cols(p->a, cols);
    PK_TRY(pk_z_laswp(ctx, columns, p->pivots, panel.begin, panel.end, false));
    if (cols.begin < panel.begin)
        return PK_SUCCESS;
    const pk_z_matrix u12 = pk_z_rows(columns, panel.begin, width);
    const pk_z_matrix l21 = pk_z_rows(pk_z_span_of_cols(p->a, panel), panel.end, p->a.rows);
    PK_TRY(pk_z_trsm(ctx, pk_z_one(), pk_z_unit_lower(pk_z_diagonal_block(p->a, panel.begin, width)), u12));
    return pk_z_gemm(ctx, pk_z_minus_one(), l21, u12, pk_z_one(), pk_z_rows(columns, panel.end, p->a.rows));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
pk_status pk_z_getrf(pk_context *ctx, pk_z_matrix a, int32_t *ipiv)
{
    const pk_zgetrf_problem p = {.a = a, .pivots = {ipiv, 0}};
    pk_panel_loop loop = pk_z_loop_over(ctx, a);
    if (!loop.looks_ahead && ctx->backend == PK_BACKEND_CPU && a.rows >= a.cols) /* the recursion is better alone */
        return pk_zgetrf_panel_cpu(ctx, &p);
    enum { DEEP = 1024, DEEPER_FROM = 12288 }; /* measured on an H200 */
    if (pk_z_wants_deep_products(ctx, a.rows / 2, a.cols / 2, DEEP))
        loop.width = loop.steps >= DEEPER_FROM ? 2 * DEEP : DEEP;
    const pk_context of_steps = pk_z_context_of_steps(ctx, &loop);
    loop.factor = factor_panel;
    loop.update = update;
    loop.job = &p;
    loop.updates_left = true;
    loop.each = pk_need_either(PK_Z_ON_BACKEND(pk_zgetrf_panel_need)(&of_steps, a.rows),
                               pk_z_trsm_need(&of_steps, pk_max(a.rows, a.cols)));
    loop.each.vendor_handles = pk_z_gemm_need(ctx, a.cols).vendor_handles; /* no solve here is large enough for two */
    PK_TRY(pk_reserve(ctx, pk_panels_need(ctx, &loop)));
    return pk_run_panels(ctx, &loop);
}

pk_status pk_z_gesv(pk_context *ctx, pk_z_matrix a, int32_t *ipiv, pk_z_matrix b, int32_t *info)
{
    PK_TRY(pk_reserve(ctx, pk_need_either(pk_z_diagonal_need(), pk_z_trsm_need(ctx, pk_max(b.rows, b.cols)))));
    PK_TRY(pk_z_getrf(ctx, a, ipiv));
    PK_TRY(pk_z_require_nonzero_diagonal(ctx, a, info));
    return pk_z_getrs(ctx, PK_NO_TRANS, a, (pk_pivots){ipiv, 0}, b);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
pk_status pk_z_gesv_batch(pk_context *ctx, pk_z_matrix a, pk_pivots pivots, pk_z_matrix b, int32_t *info)
{
    enum { CACHED_BYTES = 384 << 10 }; /* for each thread, between the factorisation and the solve */
    const int64_t cached = pk_most_threads(ctx) * (CACHED_BYTES / (a.rows * a.cols * (int64_t)sizeof(pk_z_t)) + 16);
    const int64_t chunk = ctx->backend == PK_BACKEND_CPU ? pk_chunk_size(a.count, cached) : a.count;
    PK_TRY(pk_reserve(ctx, pk_z_trsm_need(ctx, pk_max(b.rows, b.cols))));
    for (int64_t first = 0; first < a.count; first += chunk) {
        const pk_zgetrf_problem some = {.a = pk_z_sub_batch(a, first, chunk),
                                        .pivots = {pivots.first + first * pivots.stride, pivots.stride},
                                        .info = info + first};
        PK_TRY(PK_Z_ON_BACKEND(pk_zgetrf_batch)(ctx, &some));
        if (b.cols > 0)
            PK_TRY(pk_z_getrs(ctx, PK_NO_TRANS, some.a, some.pivots, pk_z_sub_batch(b, first, chunk)));
    }
    return PK_SUCCESS;
}
