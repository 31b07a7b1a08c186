/* Jacobi's method in blocks, for one large matrix. A round takes neighbouring blocks in pairs, solves the pairs' own
 * eigenproblems as a batch, and applies their vectors by batches of products. Each pair comes out sorted, against the
 * order that the sweep before has left. So the blocks pass each other, and in a sweep all meet. */
//% set serves_narrow_types = false
#include "blas/geam/zgeam.h"
#include "blas/gemm/zgemm.h"
#include "core/zvendor.h"
#include "lapack/heev/zdiagonalise.h"
#include "lapack/heev/zheev.h"
#include "lapack/heev/zrotation.h"

enum { PAIR = PK_Z_JACOBI_ORDER, BLOCK = PAIR / 2 };

typedef struct {
    pk_z_matrix h, v;
    pk_z_t *z, *room;
    pk_z_real_t *values;
} workspace;

static pk_z_matrix pairs_of_cols(pk_z_matrix x, int64_t first, int64_t pairs)
{
    return pk_z_batch(pk_z_cols(x, first, PAIR), PAIR * x.col_stride, pairs);
}

/* The pairs' own blocks are then written exactly, as rounding in a cluster would else keep the rotations going. */
static pk_status take_round(pk_context *ctx, const workspace *s, int64_t first, bool descends)
{
    const int64_t pairs = (s->h.cols - first) / PAIR;
    const pk_z_matrix blocks = pk_z_batch(pk_z_diagonal_block(s->h, first, PAIR), PAIR * (s->h.col_stride + 1), pairs);
    const pk_z_matrix z = pk_z_packed(s->z, PAIR, PAIR, pairs);
    pk_z_matrix reversed = pk_z_block(z, 0, PAIR - 1, PAIR, PAIR); /* unlike a descending sort, it moves equal values */
    reversed.col_stride = -PAIR;
    if (pairs == 0)
        return PK_SUCCESS;
    PK_TRY(pk_z_heev(ctx, (pk_zheev_problem){.a = pk_z_upper(blocks),
                                             .vectors = descends ? reversed : z,
                                             .values = {s->values, PAIR, NULL},
                                             .allowed = PK_Z_JACOBI_ALONE}));
    PK_TRY(pk_z_multiply_in_place(ctx, pairs_of_cols(s->h, first, pairs), z, s->room));
    PK_TRY(
        pk_z_multiply_in_place(ctx, pairs_of_cols(pk_z_transposed(s->h), first, pairs), pk_z_conjugated(z), s->room));
    PK_TRY(pk_z_multiply_in_place(ctx, pairs_of_cols(s->v, first, pairs), z, s->room));
    return PK_Z_ON_BACKEND(pk_zset_diagonals)(ctx, &(pk_zdiagonal_problem){blocks, s->values, descends});
}

/* H is filled up to whole pairs by a diagonal above all of its eigenvalues, which a sweep leaves at one end. */
pk_status pk_z_heev_by_blocks(pk_context *ctx, const pk_zeigenproblem *p)
{
    const int64_t n = p->h.rows;
    const int64_t order = pk_round_up(n, PAIR);
    const int64_t v_rows = p->has_vectors ? n : 0;
    workspace s = {0};
    pk_z_t *memory = NULL;
    pk_zcoupling_problem check = {.tolerance = PK_Z_EPSILON / 2, .diagonal = p->found.values};
    if (ctx->backend == PK_BACKEND_CPU)
        pk_keep_to_pool(ctx, PK_OPENMP_POOL);
    PK_TAKE_WORKSPACE({&memory, (order + v_rows) * order, sizeof *memory}, {&s.room, order * order, sizeof *s.room},
                      {&s.z, order * PAIR, sizeof *s.z}, {&s.values, order, sizeof *s.values},
                      {&check.couplings, n, sizeof *check.couplings});
    s.h = pk_z_packed(memory, order, order, 1);
    s.v = pk_z_packed(memory + order * order, v_rows, order, 1);
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_from_wide_real(4 * (double)n, PK_Z_SCALED_EXPONENT), s.h));
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), s.v));
    PK_TRY(pk_z_lacpy(ctx, p->h, pk_z_diagonal_block(s.h, 0, n)));
    for (int sweep = 0; sweep < PK_Z_MOST_SWEEPS; sweep++) {
        const bool descends = sweep % 2 == 0;
        for (int64_t round = 0; round < order / BLOCK; round++)
            PK_TRY(take_round(ctx, &s, round % 2 * BLOCK, descends));
        const int64_t first = descends ? order - n : 0;
        pk_z_all_couplings left;
        check.h = pk_z_upper(pk_z_diagonal_block(s.h, first, n));
        PK_TRY(pk_z_measure_couplings(ctx, &check, &left));
        if (!left.has_clusters) /* no angle counts as small */
            return pk_z_lacpy(ctx, pk_z_cols(s.v, first, n), pk_z_rows(p->h, 0, v_rows));
    }
    return pk_z_note_stall(ctx, p->found.outcomes);
}
