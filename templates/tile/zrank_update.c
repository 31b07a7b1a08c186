/* The updates of rank k: each step adds the product of a column of op(A) with itself. */
#include "tile/zalgorithms.h"

static void update_diagonal(pk_tile_context *ctx, pk_tile_slack slack, const pk_z_tile_update *u, pk_tile x, pk_tile c)
{
    if (u->hermitian)
        pk_zherk_task(ctx, slack, u->uplo, u->trans, pk_z_re(u->alpha), x, pk_z_re(u->beta), c);
    else
        pk_zsyrk_task(ctx, slack, u->uplo, u->trans, u->alpha, x, u->beta, c);
}

void pk_z_update_tiles(pk_tile_context *ctx, pk_tile_slack slack, const pk_z_tile_update *u, int64_t k, int64_t j)
{
    const bool flips = u->trans != PK_NO_TRANS;
    const pk_trans mirror = u->hermitian ? PK_CONJ_TRANS : PK_TRANS;
    update_diagonal(ctx, slack, u, pk_tile_at(u->a, flips, j, k), (pk_tile){u->c, j, j});
    for (int64_t i = j + 1; i < u->c->row_axis.tiles; i++) {
        const pk_tile c = pk_tile_at(u->c, u->uplo == PK_UPPER, i, j);
        pk_zgemm_task(ctx, slack, flips ? mirror : PK_NO_TRANS, flips ? PK_NO_TRANS : mirror, u->alpha,
                      pk_tile_at(u->a, flips, c.i, k), pk_tile_at(u->a, flips, c.j, k), u->beta, c);
    }
}

static void scale_triangle(pk_tile_context *ctx, const pk_z_tile_update *asked)
{
    pk_z_tile_update u = *asked;
    u.alpha = pk_z_zero();
    for (int64_t j = 0; j < u.c->row_axis.tiles && !pk_z_is_one(u.beta); j++) {
        update_diagonal(ctx, PK_TILE_BULK, &u, (pk_tile){u.c, j, j}, (pk_tile){u.c, j, j});
        for (int64_t i = j + 1; i < u.c->row_axis.tiles; i++)
            pk_z_scale_tile(ctx, u.beta, pk_tile_at(u.c, u.uplo == PK_UPPER, i, j));
        pk_tile_end_step(ctx);
    }
}

static pk_status check(pk_tile_context *ctx, bool hermitian, pk_uplo uplo, pk_trans trans, pk_tile_grid *a,
                       pk_tile_grid *c)
{
    PK_REQUIRE_UPLO(uplo);
    PK_REQUIRE(trans == PK_NO_TRANS || pk_z_plain_trans(trans) == (hermitian ? PK_CONJ_TRANS : PK_TRANS),
               PK_INVALID_VALUE, "trans = %d, must be PK_NO_TRANS or %s", (int)trans,
               hermitian ? "PK_CONJ_TRANS" : "PK_TRANS");
    PK_TRY(pk_tile_begin(ctx, "ac", (pk_tile_grid *[]){a, c}));
    PK_REQUIRE_SQUARE("c", c);
    PK_REQUIRE_EQUAL("the rows of op(a)", pk_tile_rows_of(a, trans != PK_NO_TRANS)->size, "those of c",
                     c->row_axis.size);
    return pk_tile_check_apart(ctx, "ca", c, uplo, a);
}

static void update(pk_tile_context *ctx, const pk_z_tile_update *asked)
{
    pk_z_tile_update u = *asked;
    const bool flips = u.trans != PK_NO_TRANS;
    const int64_t depth = pk_z_is_zero(u.alpha) ? 0 : pk_tile_rows_of(u.a, !flips)->tiles;
    if (depth == 0)
        scale_triangle(ctx, asked);
    if (depth > 1)
        u.c = pk_z_widen_tiles(ctx, u.uplo, u.c);
    for (int64_t k = 0; k < depth; k++, u.beta = pk_z_one()) {
        for (int64_t j = 0; j < u.c->row_axis.tiles; j++) {
            pk_z_update_tiles(ctx, PK_TILE_BULK, &u, k, j);
            pk_tile_retire(ctx, pk_tile_at(u.a, flips, j, k));
            for (int64_t i = j; i < u.c->row_axis.tiles && k == depth - 1; i++)
                pk_tile_retire(ctx, pk_tile_at(u.c, u.uplo == PK_UPPER, i, j));
        }
        pk_tile_end_step(ctx);
    }
    if (u.c != asked->c)
        pk_z_round_tiles(ctx, u.uplo, asked->c, false);
}

/**
 * Submits C = alpha op(A) op(A)^T + beta C in one triangle of C, as pk_zsyrk does it.
 *
 * @param[in,out] c handle
 * @generic c
 */
PK_API pk_status pk_ztile_syrk_async(pk_tile_context *ctx, pk_uplo uplo, pk_trans trans, pk_z_scalar_t alpha,
                                     const pk_ztile_matrix *a, pk_z_scalar_t beta, pk_ztile_matrix *c)
{
    PK_TILE_ENTER();
    PK_TILE_AGREE(pk_ztile_syrk_async, check(ctx, false, uplo, trans, PK_GRID(a), PK_GRID(c)));
    update(ctx, &(pk_z_tile_update){false, uplo, trans, alpha, beta, PK_GRID(a), PK_GRID(c)});
    return PK_SUCCESS;
}

//% if type.complex
/**
 * Submits C = alpha op(A) op(A)^H + beta C in one triangle of C, as pk_zherk does it.
 *
 * @param[in,out] c handle
 * @generic c
 * @real tile_syrk_async
 */
PK_API pk_status pk_ztile_herk_async(pk_tile_context *ctx, pk_uplo uplo, pk_trans trans, pk_z_real_t alpha,
                                     const pk_ztile_matrix *a, pk_z_real_t beta, pk_ztile_matrix *c)
{
    PK_TILE_ENTER();
    PK_TILE_AGREE(pk_ztile_herk_async, check(ctx, true, uplo, trans, PK_GRID(a), PK_GRID(c)));
    update(ctx,
           &(pk_z_tile_update){true, uplo, trans, pk_z_of_real(alpha), pk_z_of_real(beta), PK_GRID(a), PK_GRID(c)});
    return PK_SUCCESS;
}
//% endif
