/* What the algorithms share. */
#ifndef PK_Z_ALGORITHMS_H
#define PK_Z_ALGORITHMS_H

#include "tile/overlap.h"
#include "tile/zarguments.h"
#include "tile/zscalars.h"

/** X = beta X, by a product that has no terms, and reads no other tile. */
static inline void pk_z_scale_tile(pk_tile_context *ctx, pk_z_scalar_t beta, pk_tile x)
{
    if (!pk_z_is_one(beta))
        pk_zgemm_task(ctx, PK_TILE_BULK, PK_NO_TRANS, PK_NO_TRANS, pk_z_zero(), x, x, beta, x);
}

static inline void pk_z_scale_tiles(pk_tile_context *ctx, pk_z_scalar_t beta, pk_tile_grid *c)
{
    for (pk_tile x = {c, 0, 0}; x.j < c->col_axis.tiles; x.j++) {
        for (x.i = 0; x.i < c->row_axis.tiles; x.i++)
            pk_z_scale_tile(ctx, beta, x);
        pk_tile_end_step(ctx);
    }
}

/** A triangle of C = alpha X X^T + beta C, or with X^H. X is op(A), and a Hermitian update has real scalars. */
typedef struct {
    bool hermitian;
    pk_uplo uplo;
    pk_trans trans;
    pk_z_scalar_t alpha, beta;
    pk_tile_grid *a, *c;
} pk_z_tile_update;

/** Adds the product of X's column k to column j of a lower triangle, or to row j of an upper one. */
void pk_z_update_tiles(pk_tile_context *ctx, pk_tile_slack slack, const pk_z_tile_update *u, int64_t k, int64_t j);

/** The arguments of trmm and trsm. */
typedef struct {
    pk_side side;
    pk_uplo uplo;
    pk_trans trans;
    pk_diag diag;
    pk_z_scalar_t alpha;
    pk_tile_grid *a, *b;
} pk_z_tile_triangular;

#define PK_Z_LACKS(operation) "the file of type " PK_Z_PREFIX " lacks " operation

/** Whether the type has the operations of a substitution. */
pk_status pk_z_check_solving(pk_tile_context *ctx, bool divides);
pk_status pk_z_check_triangular_tiles(pk_tile_context *ctx, const pk_z_tile_triangular *p, bool solves);

/** A narrow type's B must hold scalars. */
void pk_z_solve_tiles(pk_tile_context *ctx, const pk_z_tile_triangular *p);

#endif
