/* A system of any rank, by a complete orthogonal factorisation. A P = Q [R11 R12; 0 R22], where R22 is negligible; then
 * P^T X is the least solution of [R11 R12] Y = Q^H B. Pivoting is slow, so a tall A is first reduced to its R without
 * it, and if that is far from singular, nothing more is needed. */
//% set serves_narrow_types = false
#include "lapack/auxiliary/zequilibrate.h"
#include "lapack/gels/zgels.h"
#include "lapack/getrf/zgetrf.h"

typedef struct {
    pk_zgeqp_problem qr;
    double tolerance;
    int32_t *info; /* in the back end's memory */
} solver;

static pk_status has_full_rank(pk_context *ctx, const solver *s, int64_t order, double margin, bool *result)
{
    int32_t info = 0;
    PK_TRY(pk_z_find_dependence(ctx, pk_z_upper(pk_z_block(s->qr.a, 0, 0, order, order)), true, margin * s->tolerance,
                                s->info));
    PK_TRY(pk_fetch_result(ctx, &info, s->info, sizeof info));
    *result = info == 0;
    return PK_SUCCESS;
}

/* The least singular value of a leading block never grows with its order. */
static pk_status find_rank(pk_context *ctx, const solver *s, int64_t *rank)
{
    int64_t too_high = pk_min(s->qr.a.rows, s->qr.a.cols) + 1;
    *rank = 0;
    for (int64_t order = too_high - 1; order > *rank; order = (*rank + too_high) / 2) {
        bool is_full = false;
        PK_TRY(has_full_rank(ctx, s, order, 1, &is_full));
        *(is_full ? rank : &too_high) = order;
    }
    return PK_SUCCESS;
}

static pk_status clear_below_diagonal(pk_context *ctx, pk_z_matrix a)
{
    return pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), pk_z_lower(pk_z_rows(a, 1, a.rows)));
}

static pk_status apply_adjoint_of_q(pk_context *ctx, pk_z_matrix v, pk_z_t *tau, pk_z_matrix b)
{
    return pk_z_is_empty(v) || b.cols == 0
               ? PK_SUCCESS
               : pk_z_unmqr(ctx, pk_z_rows(b, 0, v.rows), true, v, pk_z_packed(tau, v.cols, 1, 1));
}

static pk_status solve_with_pivots(pk_context *ctx, solver s, pk_z_matrix b, int64_t *rank)
{
    const pk_z_matrix a = s.qr.a;
    const pk_z_matrix x = pk_z_rows(b, 0, a.cols);
    for (s.qr.j = 0; s.qr.j < a.rows; s.qr.j++) {
        PK_TRY(PK_Z_ON_BACKEND(pk_zgeqp_pivot)(ctx, &s.qr));
        PK_TRY(PK_Z_ON_BACKEND(pk_zgeqp_update)(ctx, &s.qr));
    }
    PK_TRY(find_rank(ctx, &s, rank));
    if (*rank == 0)
        return pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), x);
    PK_TRY(apply_adjoint_of_q(ctx, pk_z_cols(a, 0, *rank), s.qr.tau, b));
    const pk_z_matrix trapezoid = pk_z_rows(a, 0, *rank);
    const pk_z_matrix tau = pk_z_packed(s.qr.tau, *rank, 1, 1);
    PK_TRY(clear_below_diagonal(ctx, trapezoid));
    PK_TRY(pk_z_geqrf(ctx, pk_z_transposed(trapezoid), tau));
    PK_TRY(pk_z_solve_with_qr(ctx, pk_z_adjoint(trapezoid), tau, true, x));
    const pk_z_matrix square = pk_z_cols(trapezoid, 0, *rank);
    PK_TRY(pk_z_lacpy(ctx, pk_z_transposed(square), pk_z_upper(square)));
    return pk_z_laswp(ctx, x, (pk_pivots){s.qr.swaps, 0}, 0, a.rows, true);
}

static pk_status solve(pk_context *ctx, solver s, pk_z_matrix b, int64_t *rank)
{
    enum { MARGIN = 16 }; /* by which the estimate of a singular value could be too large */
    const pk_z_matrix a = s.qr.a;
    bool is_full = false;
    if (a.rows >= a.cols) {
        PK_TRY(pk_z_geqrf(ctx, a, pk_z_packed(s.qr.tau, a.cols, 1, 1)));
        PK_TRY(apply_adjoint_of_q(ctx, a, s.qr.tau, b));
        s.qr.a = pk_z_rows(a, 0, a.cols);
        PK_TRY(clear_below_diagonal(ctx, s.qr.a));
        PK_TRY(has_full_rank(ctx, &s, a.cols, MARGIN, &is_full));
    }
    PK_TRY(PK_Z_ON_BACKEND(pk_zgeqp_update)(ctx, &s.qr));
    *rank = a.cols;
    return is_full ? pk_z_trsm(ctx, pk_z_one(), pk_z_upper(s.qr.a), pk_z_rows(b, 0, a.cols))
                   : solve_with_pivots(ctx, s, b, rank);
}

/* The later factorisation is no larger than the tall one of A and its transpose. */
static pk_need need_of(pk_context *ctx, pk_z_matrix a, pk_z_matrix b)
{
    const int64_t steps = pk_min(a.rows, a.cols);
    const pk_z_matrix tall = a.rows >= a.cols ? a : pk_z_transposed(a);
    const pk_need for_r = pk_need_either(pk_z_dependence_need(ctx, tall), pk_z_trsm_need(ctx, pk_max(steps, b.cols)));
    const pk_need for_q =
        pk_need_either(pk_z_unmqr_need(ctx, b, steps), pk_z_unmqr_need(ctx, pk_z_rows(b, 0, steps), steps));
    return pk_need_either(pk_need_either(for_r, for_q), pk_z_geqrf_need(ctx, tall));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
pk_status pk_z_gelsy(pk_context *ctx, pk_z_matrix a, pk_z_matrix b, int32_t *jpvt, double rcond, int64_t *rank)
{
    solver s = {.qr = {.a = a, .j = -1, .jpvt = jpvt}, .tolerance = rcond < 0 ? pk_z_rank_tolerance(a) : rcond};
    int *of_a = NULL;
    int *of_b = NULL;
    PK_TAKE_AND_RESERVE(a.rows > 0 ? need_of(ctx, a, b) : PK_NO_NEED, {&s.qr.tau, a.cols, sizeof *s.qr.tau},
                        {&s.qr.squares, a.cols, sizeof *s.qr.squares}, {&s.qr.swaps, a.cols, sizeof *s.qr.swaps},
                        {&s.info, 1, sizeof *s.info}, {&of_a, a.cols, sizeof *of_a}, {&of_b, b.cols, sizeof *of_b});
    int exponent = 0;
    PK_TRY(pk_z_find_exponents(ctx, a, true, of_a));
    PK_TRY(pk_fetch_result(ctx, &exponent, of_a, sizeof exponent));
    PK_REQUIRE(exponent != PK_Z_EXPONENT_OF_INFINITY, PK_INVALID_VALUE,
               "a holds an infinity or NaN, and so has no rank");
    const pk_z_matrix given = pk_z_rows(b, 0, a.rows);
    PK_TRY(pk_z_find_exponents(ctx, given, false, of_b));
    PK_TRY(pk_z_rescale(ctx, given, NULL, -1, of_b));
    PK_TRY(pk_z_rescale(ctx, a, NULL, -1, of_a));
    PK_TRY(solve(ctx, s, b, rank));
    PK_TRY(pk_z_rescale(ctx, pk_z_upper(pk_z_block(a, 0, 0, *rank, *rank)), NULL, 1, of_a));
    return pk_z_rescale(ctx, pk_z_rows(b, 0, a.cols), of_a, 1, of_b);
}
