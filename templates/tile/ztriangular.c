/* Products and solves with a triangle. Both are written for T B, with a lower T. The right side is the transpose of
 * that, and an upper triangle is a lower one with its tiles counted from the end. */
#include "tile/zalgorithms.h"

typedef pk_z_tile_triangular problem;

static bool flips_a(const problem *p) { return (p->trans != PK_NO_TRANS) != (p->side == PK_RIGHT); }
static int64_t order_of(const problem *p) { return p->a->row_axis.tiles; }
static int64_t width_of(const problem *p) { return pk_tile_rows_of(p->b, p->side == PK_LEFT)->tiles; }

static int64_t counted(const problem *p, int64_t i)
{
    return (p->uplo == PK_LOWER) != flips_a(p) ? i : order_of(p) - 1 - i;
}

static pk_tile t_at(const problem *p, int64_t i, int64_t k)
{
    return pk_tile_at(p->a, flips_a(p), counted(p, i), counted(p, k));
}

static pk_tile b_at(const problem *p, int64_t i, int64_t j)
{
    return pk_tile_at(p->b, p->side == PK_RIGHT, counted(p, i), j);
}

/* B(i, :) = alpha T(i, k) X(k, :) + beta B(i, :), where X is the B of `source`. */
static void update_row(pk_tile_context *ctx, pk_tile_slack slack, const problem *p, const problem *source,
                       pk_z_scalar_t alpha, pk_z_scalar_t beta, int64_t i, int64_t k)
{
    for (int64_t j = 0; j < width_of(p); j++) {
        const pk_tile x = b_at(source, k, j);
        if (p->side == PK_LEFT)
            pk_zgemm_task(ctx, slack, p->trans, PK_NO_TRANS, alpha, t_at(p, i, k), x, beta, b_at(p, i, j));
        else
            pk_zgemm_task(ctx, slack, PK_NO_TRANS, p->trans, alpha, x, t_at(p, i, k), beta, b_at(p, i, j));
    }
    pk_tile_retire(ctx, t_at(p, i, k));
}

static void retire_row(pk_tile_context *ctx, const problem *p, int64_t i)
{
    for (int64_t j = 0; j < width_of(p); j++)
        pk_tile_retire(ctx, b_at(p, i, j));
}

/* Row k is added to the rows below it while it still has its first values, which are read from `given`. */
static void multiply(pk_tile_context *ctx, const problem *p, const problem *given)
{
    for (int64_t k = order_of(p) - 1; k >= 0; k--) {
        for (int64_t i = k + 1; i < order_of(p); i++) {
            update_row(ctx, PK_TILE_BULK, p, given, p->alpha, pk_z_one(), i, k);
            if (k == 0)
                retire_row(ctx, p, i);
        }
        for (int64_t j = 0; j < width_of(p); j++)
            pk_ztrmm_task(ctx, PK_TILE_PANEL, p->side, p->uplo, p->trans, p->diag, p->alpha, t_at(p, k, k),
                          b_at(p, k, j));
        pk_tile_end_step(ctx);
    }
}

/* The first step scales every row by alpha. */
void pk_z_solve_tiles(pk_tile_context *ctx, const problem *p)
{
    for (int64_t k = 0; k < order_of(p); k++) {
        const pk_z_scalar_t scale = k == 0 ? p->alpha : pk_z_one();
        for (int64_t j = 0; j < width_of(p); j++)
            pk_ztrsm_task(ctx, PK_TILE_PANEL, p->side, p->uplo, p->trans, p->diag, scale, t_at(p, k, k), b_at(p, k, j));
        for (int64_t i = k + 1; i < order_of(p); i++)
            update_row(ctx, pk_tile_slack_at(i - k), p, p, pk_z_neg(pk_z_one()), scale, i, k);
        retire_row(ctx, p, k);
        pk_tile_end_step(ctx);
    }
}

static void submit(pk_tile_context *ctx, const problem *given, bool solves)
{
    if (pk_z_is_zero(given->alpha)) {
        pk_z_scale_tiles(ctx, given->alpha, given->b);
        return;
    }
    problem in_scalars = *given;
    in_scalars.b = pk_z_widen_tiles(ctx, PK_FULL, given->b);
    if (solves)
        pk_z_solve_tiles(ctx, &in_scalars);
    else
        multiply(ctx, &in_scalars, given);
    pk_z_round_tiles(ctx, PK_FULL, given->b, false);
}

static pk_status check_constants(pk_tile_context *ctx, pk_side side, pk_uplo uplo, pk_trans trans, pk_diag diag)
{
    PK_REQUIRE_SIDE(side);
    PK_REQUIRE_UPLO(uplo);
    PK_REQUIRE_TRANS(trans);
    PK_REQUIRE_DIAG(diag);
    return PK_SUCCESS;
}

pk_status pk_z_check_solving(pk_tile_context *ctx, bool divides)
{
    PK_REQUIRE(PK_Z_HAS_NEG, PK_UNSUPPORTED, PK_Z_LACKS("neg"));
    PK_REQUIRE(PK_Z_HAS_DIV || !divides, PK_UNSUPPORTED, PK_Z_LACKS("div"));
    return PK_SUCCESS;
}

pk_status pk_z_check_triangular_tiles(pk_tile_context *ctx, const problem *p, bool solves)
{
    PK_TRY(check_constants(ctx, p->side, p->uplo, p->trans, p->diag));
    PK_TRY(pk_tile_begin(ctx, "ab", (pk_tile_grid *[]){p->a, p->b}));
    PK_REQUIRE_SQUARE("a", p->a);
    if (p->side == PK_LEFT)
        PK_REQUIRE_EQUAL("the rows of b", p->b->row_axis.size, "those of a", p->a->row_axis.size);
    else
        PK_REQUIRE_EQUAL("the columns of b", p->b->col_axis.size, "those of a", p->a->row_axis.size);
    if (solves)
        PK_TRY(pk_z_check_solving(ctx, p->diag == PK_NON_UNIT));
    return pk_tile_check_apart(ctx, "ab", p->a, p->uplo, p->b);
}

/**
 * Submits B = alpha op(A) B or alpha B op(A), in place, with A triangular, as pk_ztrmm does it.
 *
 * @param[in,out] b handle
 * @generic b
 */
PK_API pk_status pk_ztile_trmm_async(pk_tile_context *ctx, pk_side side, pk_uplo uplo, pk_trans trans, pk_diag diag,
                                     pk_z_scalar_t alpha, const pk_ztile_matrix *a, pk_ztile_matrix *b)
{
    PK_TILE_ENTER();
    const problem p = {side, uplo, trans, diag, alpha, PK_GRID(a), PK_GRID(b)};
    PK_TILE_AGREE(pk_ztile_trmm_async, pk_z_check_triangular_tiles(ctx, &p, false));
    submit(ctx, &p, false);
    return PK_SUCCESS;
}

/**
 * Submits the solve of op(A) X = alpha B or X op(A) = alpha B, with A triangular, as pk_ztrsm does it. X overwrites B.
 *
 * @param[in,out] b handle
 * @needs neg if !pk_z_is_zero(alpha)
 * @needs div if diag == PK_NON_UNIT && !pk_z_is_zero(alpha)
 * @generic b
 */
PK_API pk_status pk_ztile_trsm_async(pk_tile_context *ctx, pk_side side, pk_uplo uplo, pk_trans trans, pk_diag diag,
                                     pk_z_scalar_t alpha, const pk_ztile_matrix *a, pk_ztile_matrix *b)
{
    PK_TILE_ENTER();
    const problem p = {side, uplo, trans, diag, alpha, PK_GRID(a), PK_GRID(b)};
    PK_TILE_AGREE(pk_ztile_trsm_async, pk_z_check_triangular_tiles(ctx, &p, !pk_z_is_zero(alpha)));
    submit(ctx, &p, true);
    return PK_SUCCESS;
}
