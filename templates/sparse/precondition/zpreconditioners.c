/* Building the preconditioners, and applying them. IC(0) is ILU(0) of a Hermitian matrix, whose U is then D L^H. */
//% set serves_narrow_types = false
#include "blas/level1/zlevel1.h"
#include "lapack/getri/zgetri.h"
#include "sparse/ilu/zilu0.h"
#include "sparse/precondition/zsystem.h"
#include "sparse/trsv/zsptrsv.h"

pk_status pk_z_build_jacobi(pk_context *ctx, pk_system *system, const pk_sparse *b, int block_size)
{
    pk_zdiagonal_blocks p = {.a = *b, .size = (int)pk_min(block_size, b->lines)};
    const int64_t count = pk_divide_up(b->lines, p.size);
    PK_TRY(pk_hold(ctx, &system->memory, (void *)&p.blocks, count * p.size * p.size, sizeof *p.blocks));
    system->inverses = p.blocks;
    system->block_size = p.size;
    PK_TRY(PK_Z_ON_BACKEND(pk_ztake_blocks)(ctx, &p));
    if (p.size == 1)
        return PK_SUCCESS;

    int32_t *info = NULL;
    int64_t note = 0;
    PK_TAKE_WORKSPACE({&info, count, sizeof *info});
    p.info = info;
    PK_TRY(pk_z_push_note(ctx, &p.first_singular));
    PK_TRY(pk_z_geinv(ctx, pk_z_packed(p.blocks, p.size, p.size, count), info));
    PK_TRY(PK_Z_ON_BACKEND(pk_zfind_singular)(ctx, &p));
    PK_TRY(pk_fetch_result(ctx, &note, p.first_singular, sizeof note));
    int64_t row = note > 0 ? pk_z_noted_row(note, b->lines) : -1;
    PK_TRY(pk_z_original_row(ctx, system, &row));
    PK_REQUIRE(row < 0, PK_SINGULAR, "a block of the diagonal has a zero pivot in row %" PRId64 " (from 0)", row);
    return PK_SUCCESS;
}

/* *list becomes its own elements in this order. */
static pk_status compose(pk_context *ctx, pk_system *system, int32_t **list, int32_t *order)
{
    const pk_sparse before = {.nnz = system->n, .values = *list, .value_bytes = sizeof **list};
    *list = order;
    if (!before.values)
        return PK_SUCCESS;
    PK_TRY(pk_hold(ctx, &system->memory, (void *)list, system->n, sizeof **list));
    return pk_sparse_ops(ctx)->place_values(ctx, &before, (pk_integers){order, false}, &(pk_slices){0}, *list);
}

/* Orders B's rows and columns by levels or colours that hold for both triangles. Its own order is then the schedule's.
 */
static pk_status reorder(pk_context *ctx, pk_system *system, pk_sparse *b, bool colours, bool is_mirrored,
                         pk_schedule *schedule)
{
    const pk_dependencies both = {.a = b, .with_transpose = !is_mirrored, .colours = colours};
    PK_TRY(pk_build_schedule(ctx, &both, b->nnz / 2, &system->memory, schedule));
    int32_t *const order = schedule->order;
    if (!order)
        return PK_SUCCESS;
    schedule->order = NULL;
    PK_TRY(compose(ctx, system, &system->rows, order));
    PK_TRY(compose(ctx, system, &system->cols, order));
    return pk_z_permute(ctx, b, order, order, 0);
}

/* IC(0) starts again with a greater diagonal until no pivot fails, as Manteuffel's method does. */
static pk_status factor(pk_context *ctx, pk_system *system, const pk_sparse *b, pk_zilu0_problem p)
{
    static const double FIRST_SHIFT = 0x1p-9;
    for (int64_t failed_row = 0;; system->shift = fmax(FIRST_SHIFT, 4 * system->shift)) {
        p.boost = pk_z_from_double(1 + system->shift);
        PK_TRY(pk_z_ilu0(ctx, p, &failed_row));
        if (system->shift == 0)
            system->shifted_row = failed_row;
        if (failed_row < 0 || !p.is_definite || system->shift > (double)b->lines)
            return pk_z_original_row(ctx, system, &system->shifted_row);
        PK_TRY(ctx->ops->copy(ctx, p.a.values, b->values, b->nnz * sizeof(pk_z_t)));
    }
}

pk_status pk_z_build_incomplete(pk_context *ctx, pk_system *system, pk_sparse *b, pk_ordering ordering,
                                bool is_mirrored)
{
    pk_zilu0_problem p = {.least_pivot = 16 * PK_Z_EPSILON, .is_definite = system->preconditioner == PK_IC0};
    if (ordering == PK_MULTICOLOUR)
        PK_TRY(reorder(ctx, system, b, true, is_mirrored, &p.schedule));
    if (ordering != PK_MULTICOLOUR || p.schedule.levels == PK_MOST_COLOURS)
        PK_TRY(reorder(ctx, system, b, false, is_mirrored, &p.schedule));

    PK_MARK_WORKSPACE();
    p.a = *b;
    PK_TRY(pk_hold_copy(ctx, NULL, &p.a));
    PK_TRY(factor(ctx, system, b, p));
    system->lower = (pk_triangle){.schedule = p.schedule};
    system->upper = (pk_triangle){.schedule = p.schedule, .backward = true};
    PK_TRY(pk_z_build_triangle(ctx, (pk_zselection){.a = p.a, .part = PK_LOWER}, PK_UNIT, &system->memory,
                               &system->lower));
    return pk_z_build_triangle(ctx, (pk_zselection){.a = p.a, .part = PK_UPPER}, PK_NON_UNIT, &system->memory,
                               &system->upper);
}

pk_status pk_z_precondition(pk_context *ctx, const pk_system *system, const pk_solver_options *options, const void *x,
                            void *y)
{
    if (options->precondition)
        return pk_call_operator(ctx, "precondition", options->precondition, x, y, options->user);
    if (system->preconditioner == PK_NO_PRECONDITIONER)
        return pk_z_scale_vector(ctx, system->n, pk_z_one(), x, y);
    if (system->inverses)
        return PK_Z_ON_BACKEND(pk_zmultiply_blocks)(
            ctx, &(pk_zdiagonal_blocks){
                     .a.lines = system->n, .size = system->block_size, .blocks = system->inverses, .x = x, .y = y});
    const pk_z_matrix from = pk_z_view(PK_COL_MAJOR, system->n, 1, x, system->n);
    const pk_z_matrix to = pk_z_view(PK_COL_MAJOR, system->n, 1, y, system->n);
    PK_TRY(PK_Z_ON_BACKEND(pk_zsptrsv)(ctx, &(pk_zsptrsv_problem){system->lower, from, to}));
    return PK_Z_ON_BACKEND(pk_zsptrsv)(ctx, &(pk_zsptrsv_problem){system->upper, to, to});
}
