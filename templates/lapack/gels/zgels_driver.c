/* A system of full rank. F is the tall one of A and its transpose, so op(A) is F or F^H, either of them perhaps
 * conjugated. Extreme columns of F and of B are scaled meanwhile, so that only the results need to be in range. */
//% set serves_narrow_types = false
#include "lapack/auxiliary/zequilibrate.h"
#include "lapack/gels/zgels.h"

pk_need pk_z_dependence_need(const pk_context *ctx, pk_z_matrix r)
{
    return pk_need_above(2 * r.cols * r.count * (int64_t)sizeof(pk_z_t), pk_z_trsm_need(ctx, r.cols));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
pk_status pk_z_find_dependence(pk_context *ctx, pk_z_matrix r, bool by_longest, double tolerance, int32_t *info)
{
    pk_z_t *memory = NULL;
    PK_TAKE_WORKSPACE({&memory, 2 * r.cols * r.count, sizeof *memory});
    pk_zrank_problem p = {.step = PK_Z_START_VECTOR,
                          .by_longest = by_longest,
                          .tolerance = tolerance,
                          .r = r,
                          .lengths = pk_z_packed(memory, r.cols, 1, r.count),
                          .x = pk_z_packed(memory + r.cols * r.count, r.cols, 1, r.count),
                          .info = info};
    PK_TRY(PK_Z_ON_BACKEND(pk_zcolumn_lengths)(ctx, &p));
    PK_TRY(PK_Z_ON_BACKEND(pk_zrank_step)(ctx, &p));
    PK_TRY(pk_z_trsm(ctx, pk_z_one(), pk_z_adjoint(r), p.x));
    p.step = PK_Z_NORMALISE;
    PK_TRY(PK_Z_ON_BACKEND(pk_zrank_step)(ctx, &p));
    PK_TRY(pk_z_trsm(ctx, pk_z_one(), r, p.x));
    p.step = PK_Z_JUDGE;
    return PK_Z_ON_BACKEND(pk_zrank_step)(ctx, &p);
}

static pk_z_matrix r_of(pk_z_matrix f) { return pk_z_upper(pk_z_rows(f, 0, f.cols)); }

pk_status pk_z_solve_with_qr(pk_context *ctx, pk_z_matrix f, pk_z_matrix tau, bool of_adjoint, pk_z_matrix b)
{
    const pk_z_matrix top = pk_z_rows(b, 0, f.cols);
    tau.conjugate = f.conjugate;
    if (pk_z_is_empty(b))
        return PK_SUCCESS;
    if (!of_adjoint) {
        PK_TRY(pk_z_unmqr(ctx, b, true, f, tau));
        return pk_z_trsm(ctx, pk_z_one(), r_of(f), top);
    }
    PK_TRY(pk_z_trsm(ctx, pk_z_one(), pk_z_adjoint(r_of(f)), top));
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), pk_z_rows(b, f.cols, b.rows)));
    return pk_z_unmqr(ctx, b, false, f, tau);
}

/* The columns of F scale the unknowns, or with `of_adjoint` the equations. */
static pk_status solve_scaled(pk_context *ctx, pk_z_matrix f, pk_z_matrix tau, bool of_adjoint, pk_z_matrix b,
                              const int *of_f, int *of_b)
{
    const pk_z_matrix top = pk_z_rows(b, 0, f.cols);
    const pk_z_matrix given = of_adjoint ? top : b;
    if (of_adjoint)
        PK_TRY(pk_z_rescale(ctx, top, of_f, 0, NULL));
    PK_TRY(pk_z_find_exponents(ctx, given, false, of_b));
    PK_TRY(pk_z_rescale(ctx, given, NULL, -1, of_b));
    PK_TRY(pk_z_solve_with_qr(ctx, f, tau, of_adjoint, b));
    PK_TRY(pk_z_rescale(ctx, top, of_adjoint ? NULL : of_f, 1, of_b));
    return pk_z_rescale(ctx, pk_z_rows(b, f.cols, b.rows), NULL, 1, of_b);
}

static pk_status solve_chunk(pk_context *ctx, pk_z_matrix f, bool of_adjoint, pk_z_matrix b, bool waits, int32_t *info)
{
    const pk_z_matrix stored = f.conjugate ? pk_z_conjugated(f) : f;
    pk_z_t *for_tau = NULL;
    int *of_f = NULL;
    int *of_b = NULL;
    int32_t *staged = NULL;
    const pk_need for_r = pk_need_either(pk_z_dependence_need(ctx, f), pk_z_trsm_need(ctx, pk_max(f.cols, b.cols)));
    const pk_need for_q =
        pk_need_either(pk_z_geqrf_need(ctx, stored), b.cols > 0 ? pk_z_unmqr_need(ctx, b, f.cols) : PK_NO_NEED);
    PK_TAKE_AND_RESERVE(pk_need_either(for_r, for_q), {&for_tau, f.cols * f.count, sizeof *for_tau},
                        {&of_f, f.cols * f.count, sizeof *of_f}, {&of_b, b.cols * b.count, sizeof *of_b},
                        {&staged, waits, sizeof *staged});
    const pk_z_matrix tau = pk_z_packed(for_tau, f.cols, 1, f.count);
    PK_TRY(pk_z_find_exponents(ctx, stored, false, of_f));
    PK_TRY(pk_z_rescale(ctx, stored, NULL, -1, of_f));
    PK_TRY(pk_z_geqrf(ctx, stored, tau));
    PK_TRY(pk_z_find_dependence(ctx, r_of(stored), false, pk_z_rank_tolerance(f), waits ? staged : info));
    PK_TRY(pk_fetch_result(ctx, info, waits ? staged : info, sizeof *info));
    if (b.cols > 0 && !(waits && *info != 0))
        PK_TRY(solve_scaled(ctx, f, tau, of_adjoint, b, of_f, of_b));
    return pk_z_rescale(ctx, r_of(stored), NULL, 1, of_f);
}

pk_status pk_z_gels(pk_context *ctx, pk_trans trans, pk_z_matrix a, pk_z_matrix b, bool waits, int32_t *info)
{
    const bool of_adjoint = (a.rows >= a.cols) != (trans == PK_NO_TRANS);
    const pk_z_matrix f = of_adjoint ? pk_z_adjoint(pk_z_op(trans, a)) : pk_z_op(trans, a);
    const int64_t chunk = pk_z_qr_chunk(ctx, pk_z_block(f, 0, 0, f.rows, 4 * (f.cols + b.cols))); /* as in ungqr */
    for (int64_t first = 0; first < a.count; first += chunk)
        PK_TRY(solve_chunk(ctx, pk_z_sub_batch(f, first, chunk), of_adjoint,
                           b.cols > 0 ? pk_z_sub_batch(b, first, chunk) : b, waits, info + first));
    PK_REQUIRE(!waits || *info == 0, PK_SINGULAR,
               "A is rank deficient to working precision, or not finite: %s %" PRId32
               " (from 1) depends on the others; gelsy solves such problems",
               a.rows >= a.cols ? "column" : "row", *info);
    return PK_SUCCESS;
}
