/* Sparse times sparse, and sparse plus sparse. A query counts the rows, and the routine then finds the pattern and the
 * values. An update finds the values alone. */
#include "sparse/spgemm/zspgemm.h"
#include "sparse/reorder/zreorder.h"
#include "sparse/zsparse.h"

typedef enum { COUNT, FILL, UPDATE } stage;

static pk_status check_shapes(pk_context *ctx, bool is_sum, const pk_zcsr *a, const pk_zcsr *b, const pk_zcsr *out)
{
    PK_REQUIRE_SHAPE(out);
    PK_REQUIRE_REACH(out, cols);
    PK_REQUIRE(is_sum ? b->rows == a->rows && b->cols == a->cols : b->rows == a->cols, PK_INVALID_SIZE,
               "b is %" PRId64 " x %" PRId64 ", which does not go with a's %" PRId64 " x %" PRId64, b->rows, b->cols,
               a->rows, a->cols);
    PK_REQUIRE(out->rows == a->rows && out->cols == b->cols, PK_INVALID_SIZE,
               "out->rows x out->cols = %" PRId64 " x %" PRId64 ", must be %" PRId64 " x %" PRId64, out->rows,
               out->cols, a->rows, b->cols);
    return PK_SUCCESS;
}

static pk_status check_output(pk_context *ctx, stage step, const pk_combination *c, const pk_zcsr *out)
{
    if (step == COUNT)
        PK_REQUIRE_OFFSETS(out, row_ptr, rows);
    else
        PK_REQUIRE_CSR_ARRAYS(out);
    const pk_written_arrays which = step == COUNT  ? PK_WRITES_OFFSETS
                                    : step == FILL ? PK_WRITES_ENTRIES
                                                   : PK_WRITES_VALUES;
    return pk_check_output_view_of_two(ctx, &c->out, which, &c->a, &c->b);
}

/* A GPU's kernels check what they read of canonical matrices. A product may not read all of B, so its query validates.
 */
static pk_status prepare_operands(pk_context *ctx, stage step, bool is_sum, pk_combination *c)
{
    const bool validates = ctx->backend == PK_BACKEND_CPU || ctx->checks || (step == COUNT && !is_sum);
    const bool is_same_pattern = c->a.offsets.data == c->b.offsets.data && c->a.indices.data == c->b.indices.data &&
                                 c->a.nnz == c->b.nnz && c->a.base == c->b.base && c->a.lines == c->b.lines &&
                                 c->a.length == c->b.length && pk_index_width_of(&c->a) == pk_index_width_of(&c->b);
    if (validates || !c->b.canonical)
        PK_TRY(pk_z_make_canonical(ctx, &c->b));
    if (is_sum && (validates || !c->a.canonical))
        PK_TRY(pk_z_make_canonical(ctx, &c->a));
    else if (validates && !is_same_pattern)
        PK_TRY(pk_validate(ctx, &c->a));
    return PK_SUCCESS;
}

static pk_status count_entries(pk_context *ctx, bool is_sum, const pk_combination *c, int64_t *nnz)
{
    const pk_structure_ops *const ops = pk_sparse_ops(ctx);
    int64_t *counts = NULL;
    PK_TAKE_WORKSPACE({&counts, c->out.lines + 1, sizeof *counts});
    if (c->out.lines > 0)
        PK_TRY((is_sum ? ops->spgeam_count : ops->spgemm_pattern)(ctx, c, counts));
    return pk_counts_to_offsets(ctx, counts, &c->out, nnz);
}

/* On the CPU, the values' arrays are taken after the indices have changed, so they are reserved first. */
static pk_status multiply(pk_context *ctx, const pk_zspgemm_problem *p)
{
    if (!p->is_update) {
        PK_TRY(pk_reserve(ctx, ctx->backend == PK_BACKEND_CPU ? pk_zspgemm_need_cpu(ctx, &p->c) : PK_NO_NEED));
        PK_TRY(pk_sparse_ops(ctx)->spgemm_pattern(ctx, &p->c, NULL));
    }
    return PK_Z_ON_BACKEND(pk_zspgemm)(ctx, p);
}

typedef struct {
    pk_z_scalar_t alpha, beta;
} factors;

/* A sum has factors, and a product has NULL. */
static pk_status combine(pk_context *ctx, stage step, const factors *sum, const pk_zcsr *a, const pk_zcsr *b,
                         pk_zcsr *out)
{
    PK_TRY(check_shapes(ctx, sum != NULL, a, b, out));
    pk_combination c = {pk_zcsr_structure(a), pk_zcsr_structure(b), pk_zcsr_structure(out)};
    PK_TRY(check_output(ctx, step, &c, out));
    PK_MARK_WORKSPACE();
    PK_TRY(prepare_operands(ctx, step, sum != NULL, &c));
    if (step == COUNT)
        return count_entries(ctx, sum != NULL, &c, &out->nnz);
    const bool is_update = step == UPDATE;
    c.out.canonical = true;
    if (is_update && (ctx->backend == PK_BACKEND_CPU || ctx->checks))
        PK_TRY(pk_validate(ctx, &c.out));
    if (out->rows > 0 && sum)
        PK_TRY(PK_Z_ON_BACKEND(pk_zspgeam)(
            ctx, &(pk_zspgeam_problem){.c = c, .alpha = sum->alpha, .beta = sum->beta, .is_update = is_update}));
    else if (out->rows > 0)
        PK_TRY(multiply(ctx, &(pk_zspgemm_problem){c, is_update}));
    out->flags = PK_CANONICAL;
    return PK_SUCCESS;
}

/**
 * The query before pk_zspgemm: validates A and B, fills out->row_ptr and sets out->nnz.
 *
 * The caller sets out's rows, cols, index and base, and gives it row_ptr. A count past 2^31 - 1 needs 64-bit offsets.
 * On a GPU this waits for the stream.
 *
 * @param[out] out sparse(writes=offsets)
 * @generic a
 */
PK_API pk_status pk_zspgemm_count(pk_context *ctx, const pk_zcsr *a, const pk_zcsr *b, pk_zcsr *out)
{
    PK_ENTER(pk_zspgemm_count);
    return combine(ctx, COUNT, NULL, a, b, out);
}

/**
 * out = A B, in canonical form. Sums that come to zero stay.
 *
 * out is as pk_zspgemm_count left it, with arrays for its entries. The routine sets its flags. On a GPU it waits unless
 * B is marked canonical.
 *
 * @param[out] out sparse(writes=entries)
 * @generic a
 */
PK_API pk_status pk_zspgemm(pk_context *ctx, const pk_zcsr *a, const pk_zcsr *b, pk_zcsr *out)
{
    PK_ENTER(pk_zspgemm);
    return combine(ctx, FILL, NULL, a, b, out);
}

/**
 * Gives the result of pk_zspgemm new values, from an A and a B with the same patterns as before.
 *
 * @param[out] out sparse(writes=values)
 * @generic a
 */
PK_API pk_status pk_zspgemm_update(pk_context *ctx, const pk_zcsr *a, const pk_zcsr *b, pk_zcsr *out)
{
    PK_ENTER(pk_zspgemm_update);
    return combine(ctx, UPDATE, NULL, a, b, out);
}

/**
 * The query before pk_zspgeam, as pk_zspgemm_count is for a product.
 *
 * @param[out] out sparse(writes=offsets)
 * @generic a
 */
PK_API pk_status pk_zspgeam_count(pk_context *ctx, const pk_zcsr *a, const pk_zcsr *b, pk_zcsr *out)
{
    PK_ENTER(pk_zspgeam_count);
    return combine(ctx, COUNT, &(factors){pk_z_one(), pk_z_one()}, a, b, out);
}

/**
 * out = alpha A + beta B, in canonical form, with the entries of both even if a factor is zero.
 *
 * out is as pk_zspgeam_count left it, with arrays for its entries. The routine sets its flags. On a GPU it waits unless
 * A and B are marked canonical.
 *
 * @param[out] out sparse(writes=entries)
 * @generic a
 */
PK_API pk_status pk_zspgeam(pk_context *ctx, pk_z_scalar_t alpha, const pk_zcsr *a, pk_z_scalar_t beta,
                            const pk_zcsr *b, pk_zcsr *out)
{
    PK_ENTER(pk_zspgeam);
    return combine(ctx, FILL, &(factors){alpha, beta}, a, b, out);
}

/**
 * Gives the result of pk_zspgeam new values, from an A and a B with the same patterns as before.
 *
 * @param[out] out sparse(writes=values)
 * @generic a
 */
PK_API pk_status pk_zspgeam_update(pk_context *ctx, pk_z_scalar_t alpha, const pk_zcsr *a, pk_z_scalar_t beta,
                                   const pk_zcsr *b, pk_zcsr *out)
{
    PK_ENTER(pk_zspgeam_update);
    return combine(ctx, UPDATE, &(factors){alpha, beta}, a, b, out);
}
