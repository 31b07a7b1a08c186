/* Plans for sparse triangular solves. */
#include "sparse/trsv/zsptrsv.h"
#include "sparse/zsparse.h"

#include <stdlib.h>

struct pk_zsptrsv {
    pk_sptrsv_plan layout; /* first, for the trace */
    int64_t rows;
};

pk_status pk_z_build_triangle(pk_context *ctx, pk_zselection part, pk_diag diag, pk_holdings *holdings,
                              pk_triangle *out)
{
    const int64_t n = part.a.lines;
    pk_zinversion positions = {.n = n, .order = out->schedule.order};
    PK_MARK_WORKSPACE();
    if (diag == PK_NON_UNIT) {
        pk_zdiagonal_of_sparse p = {.a = part.a, .rows = positions.order, .conjugate = part.conjugate};
        int64_t note = 0;
        PK_TRY(pk_hold(ctx, holdings, (void *)&p.d, n, sizeof *p.d));
        PK_TRY(pk_z_push_note(ctx, &p.first_zero));
        PK_TRY(PK_Z_ON_BACKEND(pk_zcsr_diagonal)(ctx, &p));
        PK_TRY(pk_fetch_result(ctx, &note, p.first_zero, sizeof note));
        PK_REQUIRE(note == 0, PK_SINGULAR, "the diagonal is zero or missing in row %" PRId64 " (from 0)",
                   pk_z_noted_row(note, n));
        out->diagonal = p.d;
    }
    PK_TRY(pk_z_push_inverse(ctx, &positions));
    part.order = (pk_zpermutations){.rows = positions.order, .inverse = positions.inverse};
    part.backward = out->backward;
    PK_TRY(pk_z_select(ctx, holdings, &part));
    out->a = part.out;
    PK_TRY(pk_find_repeated_rows(ctx, holdings, out));
    return pk_sparse_ops(ctx)->longest_line(ctx, &out->a, &out->longest);
}

static pk_status build(pk_context *ctx, pk_sptrsv_plan *plan)
{
    pk_sparse given = plan->given;
    PK_MARK_WORKSPACE();
    PK_TRY(pk_z_make_canonical(ctx, &given));
    if (given.lines == 0)
        return PK_SUCCESS;
    const bool is_transposed = plan->trans != PK_NO_TRANS;
    const bool is_upper = (plan->uplo == PK_UPPER) != is_transposed;
    pk_zselection part = {
        .a = given, .part = is_upper ? PK_UPPER : PK_LOWER, .conjugate = plan->trans == PK_CONJ_TRANS};
    if (is_transposed) {
        part.a = pk_transposed_shape(&given);
        part.a.canonical = true;
        PK_TRY(pk_push_arrays(ctx, &part.a));
        PK_TRY(pk_sparse_ops(ctx)->transpose(ctx, &given, &part.a));
    }
    const pk_dependencies dependencies = {.a = &part.a, .backward = is_upper};
    pk_triangle *const t = &plan->triangle;
    PK_TRY(pk_build_schedule(ctx, &dependencies, given.nnz / 2, &plan->memory, &t->schedule));
    t->backward = is_upper && ctx->backend == PK_BACKEND_CPU;
    PK_TRY(pk_z_build_triangle(ctx, part, plan->diag, &plan->memory, t));
    return ctx->ops->sync(ctx);
}

/**
 * Validates a square matrix, and copies one of its triangles for solves with op(T). The other triangle is ignored, as
 * is the diagonal if it is PK_UNIT. A diagonal entry that is zero or missing is PK_SINGULAR.
 *
 * The plan serves any context of the same back end and device. On a GPU this waits for the stream. A failure leaves
 * *plan as it was.
 *
 * @param[out] plan handle
 * @needs neg div
 * @generic a
 */
PK_API pk_status pk_zsptrsv_create(pk_context *ctx, pk_uplo uplo, pk_trans trans, pk_diag diag, const pk_zcsr *a,
                                   pk_zsptrsv **plan)
{
    PK_ENTER(pk_zsptrsv_create);
    PK_REQUIRE_SQUARE(a);
    pk_zsptrsv *const made = malloc(sizeof *made);
    PK_REQUIRE(made, PK_OUT_OF_MEMORY, "no host memory for a plan");
    made->layout = (pk_sptrsv_plan){
        .memory = pk_no_holdings(ctx), .given = pk_zcsr_structure(a), .uplo = uplo, .trans = trans, .diag = diag};
    made->rows = a->rows;
    const pk_status status = build(ctx, &made->layout);
    if (status != PK_SUCCESS) {
        pk_free_holdings(ctx, &made->layout.memory);
        free(made);
        return status;
    }
    *plan = made;
    return PK_SUCCESS;
}

/**
 * Solves op(T) X = B, with the plan's op(T). X overwrites B. Several contexts may use one plan at once.
 *
 * @param[in,out] b matrix(plan.rows, nrhs, ldb)
 * @needs neg div
 * @generic plan
 */
PK_API pk_status pk_zsptrsv_solve(pk_context *ctx, const pk_zsptrsv *plan, pk_layout layout, int64_t nrhs, pk_z_t *b,
                                  int64_t ldb)
{
    PK_ENTER(pk_zsptrsv_solve);
    PK_TRY(pk_check_holdings(ctx, &plan->layout.memory, "plan"));
    const pk_z_matrix x = pk_z_view(layout, plan->rows, nrhs, b, ldb);
    if (pk_z_is_empty(x))
        return PK_SUCCESS;
    PK_REQUIRE_POINTER(b);
    return PK_Z_ON_BACKEND(pk_zsptrsv)(ctx, &(pk_zsptrsv_problem){plan->layout.triangle, x, x});
}

/**
 * Frees a plan, after the work that is queued with it. NULL is allowed.
 *
 * @param[in,out] plan handle(optional=True)
 * @needs neg div
 * @generic plan
 * @untimed
 */
PK_API pk_status pk_zsptrsv_destroy(pk_context *ctx, pk_zsptrsv *plan)
{
    PK_ENTER(pk_zsptrsv_destroy);
    if (!plan)
        return PK_SUCCESS;
    PK_TRY(pk_check_holdings(ctx, &plan->layout.memory, "plan"));
    const pk_status status = pk_free_holdings(ctx, &plan->layout.memory);
    free(plan);
    return status;
}
