/* Cholesky's factorisation, and solves with it. A failure stops no task, so no rank waits for a tile in vain. */
#include "tile/zalgorithms.h"

/* Returns the factor as it was before a narrow type's rounding, which lasts until pk_z_drop_scalars. */
static pk_tile_grid *factor(pk_tile_context *ctx, pk_uplo uplo, pk_tile_grid *given)
{
    pk_tile_grid *const a = pk_z_widen_tiles(ctx, uplo, given);
    const bool is_upper = uplo == PK_UPPER;
    const pk_z_scalar_t one = pk_z_one();
    const pk_z_tile_update subtraction = {true, uplo, is_upper ? PK_CONJ_TRANS : PK_NO_TRANS, pk_z_neg(one), one, a, a};
    for (int64_t k = 0; k < a->row_axis.tiles; k++) {
        const pk_tile diagonal = {a, k, k};
        pk_zpotrf_device_task(ctx, PK_TILE_DIAGONAL, uplo, diagonal);
        for (int64_t i = k + 1; i < a->row_axis.tiles; i++)
            pk_ztrsm_task(ctx, PK_TILE_PANEL, is_upper ? PK_LEFT : PK_RIGHT, uplo, PK_CONJ_TRANS, PK_NON_UNIT, one,
                          diagonal, pk_tile_at(a, is_upper, i, k));
        pk_tile_retire(ctx, diagonal);
        for (int64_t j = k + 1; j < a->row_axis.tiles; j++) {
            pk_z_update_tiles(ctx, pk_tile_slack_at(j - k), &subtraction, k, j);
            pk_tile_retire(ctx, pk_tile_at(a, is_upper, j, k));
        }
        pk_tile_end_step(ctx);
    }
    pk_z_round_tiles(ctx, uplo, given, true);
    return a;
}

/* L and then L^H, or U^H and then U. */
static pk_z_tile_triangular pass_of(int pass, pk_uplo uplo, pk_tile_grid *a, pk_tile_grid *b)
{
    const pk_trans trans = (pass == 0) == (uplo == PK_LOWER) ? PK_NO_TRANS : PK_CONJ_TRANS;
    return (pk_z_tile_triangular){PK_LEFT, uplo, trans, PK_NON_UNIT, pk_z_one(), a, b};
}

static pk_status check_solve(pk_tile_context *ctx, pk_uplo uplo, const pk_ztile_matrix *a, pk_ztile_matrix *b)
{
    const pk_z_tile_triangular first = pass_of(0, uplo, PK_GRID(a), PK_GRID(b));
    return pk_z_check_triangular_tiles(ctx, &first, true);
}

static pk_status check_type(pk_tile_context *ctx)
{
    PK_REQUIRE(PK_Z_HAS_SQRT, PK_UNSUPPORTED, PK_Z_LACKS("sqrt"));
    PK_REQUIRE(PK_Z_HAS_MAGNITUDE, PK_UNSUPPORTED, PK_Z_LACKS("magnitude"));
    return pk_z_check_solving(ctx, true);
}

static pk_status check_potrf(pk_tile_context *ctx, pk_uplo uplo, pk_tile_grid *a)
{
    PK_REQUIRE_UPLO(uplo);
    PK_TRY(pk_tile_begin(ctx, "a", (pk_tile_grid *[]){a}));
    PK_REQUIRE_SQUARE("a", a);
    return check_type(ctx);
}

static pk_status check_posv(pk_tile_context *ctx, pk_uplo uplo, const pk_ztile_matrix *a, pk_ztile_matrix *b)
{
    PK_TRY(check_solve(ctx, uplo, a, b));
    return check_type(ctx);
}

static void solve(pk_tile_context *ctx, pk_uplo uplo, pk_tile_grid *a, pk_tile_grid *b)
{
    pk_tile_grid *const x = pk_z_widen_tiles(ctx, PK_FULL, b);
    for (int pass = 0; pass < 2; pass++) {
        const pk_z_tile_triangular problem = pass_of(pass, uplo, a, x);
        pk_z_solve_tiles(ctx, &problem);
    }
    pk_z_round_tiles(ctx, PK_FULL, b, false);
}

/**
 * Submits the factorisation of a Hermitian matrix in place, as pk_zpotrf does it. pk_tile_wait gives its `info`.
 *
 * @param[in,out] a handle
 * @needs neg div sqrt magnitude
 * @generic a
 */
PK_API pk_status pk_ztile_potrf_async(pk_tile_context *ctx, pk_uplo uplo, pk_ztile_matrix *a)
{
    PK_TILE_ENTER();
    PK_TILE_AGREE(pk_ztile_potrf_async, check_potrf(ctx, uplo, PK_GRID(a)));
    factor(ctx, uplo, PK_GRID(a));
    pk_z_drop_scalars(ctx, uplo, PK_GRID(a));
    return PK_SUCCESS;
}

/**
 * pk_ztile_potrf_async, and then pk_tile_wait.
 *
 * @param[in,out] a handle
 * @param[out] info host value
 * @needs neg div sqrt magnitude
 * @generic a
 */
PK_API pk_status pk_ztile_potrf(pk_tile_context *ctx, pk_uplo uplo, pk_ztile_matrix *a, int32_t *info)
{
    PK_TILE_BLOCK_ON(pk_ztile_potrf_async(ctx, uplo, a), info);
}

/**
 * Submits the solve of A X = B, for a matrix that pk_ztile_potrf factors. X overwrites B.
 *
 * @param[in,out] b handle
 * @needs neg div
 * @generic b
 */
PK_API pk_status pk_ztile_potrs_async(pk_tile_context *ctx, pk_uplo uplo, const pk_ztile_matrix *a, pk_ztile_matrix *b)
{
    PK_TILE_ENTER();
    PK_TILE_AGREE(pk_ztile_potrs_async, check_solve(ctx, uplo, a, b));
    solve(ctx, uplo, PK_GRID(a), PK_GRID(b));
    return PK_SUCCESS;
}

/**
 * Submits the factorisation and the solve. If A is not positive definite, B's values are lost.
 *
 * @param[in,out] a handle
 * @param[in,out] b handle
 * @needs neg div sqrt magnitude
 * @generic b
 */
PK_API pk_status pk_ztile_posv_async(pk_tile_context *ctx, pk_uplo uplo, pk_ztile_matrix *a, pk_ztile_matrix *b)
{
    PK_TILE_ENTER();
    PK_TILE_AGREE(pk_ztile_posv_async, check_posv(ctx, uplo, a, b));
    solve(ctx, uplo, factor(ctx, uplo, PK_GRID(a)), PK_GRID(b));
    pk_z_drop_scalars(ctx, uplo, PK_GRID(a));
    return PK_SUCCESS;
}

/**
 * pk_ztile_potrf and then pk_ztile_potrs. If A is not positive definite, B is left as it was.
 *
 * @param[in,out] a handle
 * @param[in,out] b handle
 * @param[out] info host value
 * @needs neg div sqrt magnitude
 * @generic b
 */
PK_API pk_status pk_ztile_posv(pk_tile_context *ctx, pk_uplo uplo, pk_ztile_matrix *a, pk_ztile_matrix *b,
                               int32_t *info)
{
    PK_TILE_ENTER();
    PK_TILE_AGREE(pk_ztile_posv_async, check_posv(ctx, uplo, a, b));
    pk_tile_grid *const l = factor(ctx, uplo, PK_GRID(a));
    const pk_status status = pk_tile_finish(ctx, info);
    if (status == PK_SUCCESS)
        solve(ctx, uplo, l, PK_GRID(b));
    pk_z_drop_scalars(ctx, uplo, PK_GRID(a));
    const pk_status solved = pk_tile_finish(ctx, status == PK_SUCCESS ? info : NULL);
    return status == PK_SUCCESS ? solved : status;
}
