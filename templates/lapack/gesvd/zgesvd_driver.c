/* The tall one of A and its transpose is reduced to its R, unless it is small. A method then finds the V for which W,
 * which is either of those, gets orthogonal columns. U comes from their QR factorisation, and so is orthonormal and
 * complete whatever the rank. */
//% set serves_narrow_types = false
#include "core/zvendor.h"
#include "lapack/geqrf/zgeqrf.h"
#include "lapack/gesvd/zgesvd.h"
#include "lapack/heev/zdiagonalise.h"
#include "lapack/heev/zheev.h"

typedef enum { JACOBI, STARTED_JACOBI, REFINEMENT, VENDOR } method;

/* Measured on two Zen 5 cores. */
enum { CPU_FEW = 4, CPU_LONE_JACOBI_ORDER = 4, CPU_STARTED_ORDER = 96 };

/* F = left S right^T. */
typedef struct {
    pk_z_matrix f, left, right;
    pk_z_sorted_values values;
    method how;
    bool is_reduced;
} decomposition;

static method method_for(const pk_context *ctx, int64_t n, int64_t count, bool *one_by_one)
{
    const bool on_cpu = ctx->backend == PK_BACKEND_CPU;
    const bool has_vendor = on_cpu && pk_z_gesdd_is_faster(ctx, n);
    const bool is_lone = on_cpu && count < CPU_FEW && n > CPU_LONE_JACOBI_ORDER;
    *one_by_one = false;
    if (PK_Z_ON_BACKEND(pk_zgesvj_is_small)(n, n) && !(is_lone && has_vendor))
        return JACOBI;
    *one_by_one = pk_z_goes_one_by_one(ctx, n, count);
    if (has_vendor && !*one_by_one && pk_team_can_call_blas(ctx->threads))
        return VENDOR;
    *one_by_one |= is_lone || (on_cpu && n > CPU_STARTED_ORDER);
    return !*one_by_one ? STARTED_JACOBI : has_vendor ? VENDOR : REFINEMENT;
}

/* The eigenvectors of W^H W leave little to do, unless singular values are lost in its rounding. */
static pk_status by_started_jacobi(pk_context *ctx, pk_zsingular_problem *p, bool wants_v, pk_z_t *spare)
{
    const pk_z_matrix square = pk_z_packed(spare, p->w.cols, p->w.cols, p->w.count);
    const pk_z_matrix given = p->w;
    p->v = pk_z_transposed(p->v);
    p->w = pk_z_transposed(square);
    p->has_start = true;
    PK_TRY(pk_z_gemm(ctx, pk_z_one(), pk_z_adjoint(given), given, pk_z_zero(), square));
    PK_TRY(pk_z_heev(ctx, (pk_zheev_problem){.a = pk_z_upper(square),
                                             .vectors = p->v,
                                             .values = {p->found.values, square.cols, NULL},
                                             .descends = true,
                                             .allowed = PK_Z_ALL_AT_ONCE}));
    PK_TRY(pk_z_gemm(ctx, pk_z_one(), given, p->v, pk_z_zero(), p->w));
    p->v.rows *= wants_v;
    return PK_Z_ON_BACKEND(pk_zgesvj)(ctx, p);
}

/* It may exchange W's memory with the spare. */
static pk_status orthogonalise(pk_context *ctx, const decomposition *d, pk_zsingular_problem *p, pk_z_t **spare)
{
    pk_z_t *const given = p->w.data;
    switch (d->how) {
    case JACOBI:
        return PK_Z_ON_BACKEND(pk_zgesvj)(ctx, p);
    case STARTED_JACOBI:
        PK_TRY(by_started_jacobi(ctx, p, !pk_z_is_empty(d->right), *spare));
        *spare = given;
        return PK_SUCCESS;
    case REFINEMENT:
        return pk_z_diagonalise(
            ctx, (pk_z_diagonalisation){
                     .h = pk_z_packed(*spare, p->w.cols, p->w.cols, 1), .w = p->w, .v = p->v, .found = p->found});
    default:
        PK_TRY(pk_z_gesdd(ctx, p));
        p->v = pk_z_adjoint(p->v);
        return PK_SUCCESS;
    }
}

/* The part of U that W's rows make up. */
static pk_z_matrix top_of(pk_z_matrix u, int64_t rows) { return pk_z_block(u, 0, 0, rows, pk_min(u.cols, rows)); }

static pk_status sort_and_form_left(pk_context *ctx, const decomposition *d, const pk_zsingular_problem *p,
                                    pk_z_t *spare, pk_z_t *for_tau)
{
    const int64_t n = p->w.cols;
    const bool has_left = !pk_z_is_empty(d->left);
    const bool needs_qr = has_left && d->how != VENDOR;
    const pk_z_matrix sorted = needs_qr   ? pk_z_packed(spare, p->w.rows, n, p->w.count)
                               : has_left ? top_of(d->left, n)
                                          : d->left;
    const pk_z_matrix tau = pk_z_packed(for_tau, n, 1, p->w.count);
    if (needs_qr)
        PK_TRY(pk_reserve(
            ctx, pk_need_either(pk_z_geqrf_need(ctx, sorted), pk_z_unmqr_need(ctx, top_of(d->left, sorted.rows), n))));
    else if (d->is_reduced)
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), d->left));
    PK_TRY(pk_z_sort_spectrum(ctx, (pk_zsorting_problem){.n = n,
                                                         .count = p->w.count,
                                                         .found = p->found,
                                                         .sorted = d->values,
                                                         .descends = true,
                                                         .takes_roots = d->how != VENDOR,
                                                         .from = {p->w, pk_z_conjugated(p->v)},
                                                         .to = {sorted, d->right}}));
    if (!needs_qr)
        return PK_SUCCESS;
    PK_TRY(pk_z_geqrf(ctx, sorted, tau));
    PK_TRY(PK_Z_ON_BACKEND(pk_zset_signs)(ctx, &(pk_zsigns_problem){sorted, d->left}));
    return pk_z_unmqr(ctx, top_of(d->left, sorted.rows), false, sorted, tau);
}

static pk_status reduce(pk_context *ctx, pk_z_matrix tall, pk_z_matrix tau, pk_z_matrix r)
{
    PK_TRY(pk_z_geqrf(ctx, tall, tau));
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), pk_z_lower(r)));
    return pk_z_lacpy(ctx, pk_z_rows(tall, 0, r.rows), pk_z_upper(r));
}

static pk_status decompose_chunk(pk_context *ctx, const decomposition *d)
{
    const int64_t n = d->f.cols;
    const int64_t count = d->f.count;
    const int64_t w_rows = d->is_reduced ? n : d->f.rows;
    const bool has_left = !pk_z_is_empty(d->left);
    const bool has_v = !pk_z_is_empty(d->right) || d->how == STARTED_JACOBI || (d->how == VENDOR && has_left);
    const bool has_spare = d->how == JACOBI ? has_left : d->how != VENDOR;
    pk_z_t *for_tall = NULL;
    pk_z_t *for_w = NULL;
    pk_z_t *for_v = NULL;
    pk_z_t *spare = NULL;
    pk_z_t *for_tau = NULL;
    pk_zsingular_problem p = {0};
    PK_TAKE_AND_RESERVE(
        pk_need_either(pk_z_sorting_need(n, count),
                       d->is_reduced && has_left ? pk_z_unmqr_need(ctx, d->left, n) : PK_NO_NEED),
        {&for_tall, d->is_reduced * d->f.rows * n * count, sizeof(pk_z_t)},
        {&for_w, w_rows * n * count, sizeof(pk_z_t)}, {&for_v, has_v * n * n * count + 1, sizeof(pk_z_t)},
        {&spare, has_spare * w_rows * n * count, sizeof(pk_z_t)}, {&for_tau, 2 * n * count, sizeof(pk_z_t)},
        {&p.found.values, n * count, sizeof(pk_z_real_t)}, {&p.found.outcomes, count, sizeof(pk_z_outcome)});
    const pk_z_matrix tall = pk_z_packed(for_tall, d->f.rows, n, count);
    const pk_z_matrix tau = pk_z_packed(for_tau + n * count, n, 1, count);
    p.w = pk_z_packed(for_w, w_rows, n, count);
    p.v = pk_z_packed(for_v, has_v * n, n, count);
    PK_TRY(pk_z_copy_scaled(ctx, d->f, d->is_reduced ? tall : p.w, p.found.outcomes));
    if (d->is_reduced)
        PK_TRY(reduce(ctx, tall, tau, p.w));
    PK_TRY(orthogonalise(ctx, d, &p, &spare));
    PK_TRY(sort_and_form_left(ctx, d, &p, spare, for_tau));
    return d->is_reduced && has_left ? pk_z_unmqr(ctx, d->left, false, tall, tau) : PK_SUCCESS;
}

static pk_status decompose(pk_context *ctx, pk_zgesvd_problem p)
{
    const bool is_tall = p.a.rows >= p.a.cols;
    const pk_z_matrix f = is_tall ? p.a : pk_z_transposed(p.a);
    const pk_z_matrix left = is_tall ? p.u : pk_z_transposed(p.vt);
    const pk_z_matrix right = is_tall ? pk_z_transposed(p.vt) : p.u;
    bool one_by_one = false;
    decomposition d = {.how = method_for(ctx, f.cols, f.count, &one_by_one)};
    d.is_reduced = f.rows > f.cols && !(d.how == JACOBI && PK_Z_ON_BACKEND(pk_zgesvj_is_small)(f.rows, f.cols));
    const int64_t chunk = one_by_one ? 1 : pk_z_spectral_chunk(ctx, left.cols > f.cols ? left : f);
    for (int64_t first = 0; first < f.count; first += chunk) { /* the first needs the most */
        d.f = pk_z_sub_batch(f, first, chunk);
        d.left = pk_z_vectors_from(left, first, chunk);
        d.right = pk_z_vectors_from(right, first, chunk);
        d.values = pk_z_values_from(p.values, first);
        PK_TRY(decompose_chunk(ctx, &d));
    }
    return PK_SUCCESS;
}

pk_status pk_z_gesvd(pk_context *ctx, pk_zgesvd_problem p, bool waits)
{
    int32_t *const info = p.values.info;
    PK_MARK_WORKSPACE();
    PK_TRY(pk_stage_result(ctx, waits, (void **)&p.values.info, sizeof *info));
    PK_TRY(decompose(ctx, p));
    return waits ? pk_z_require_convergence(ctx, info, p.values.info) : PK_SUCCESS;
}
