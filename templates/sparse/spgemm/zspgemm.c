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

/* A GPU's kernels check what they read of canonical matrices, so that only a query need wait. */
static pk_status prepare_operands(pk_context *ctx, stage step, pk_combination *c)
{
    const bool validates = ctx->backend == PK_BACKEND_CPU || ctx->checks || step == COUNT;
    const bool is_same_pattern = c->a.offsets.data == c->b.offsets.data && c->a.indices.data == c->b.indices.data &&
                                 c->a.nnz == c->b.nnz && c->a.base == c->b.base && c->a.lines == c->b.lines &&
                                 c->a.length == c->b.length && pk_index_width_of(&c->a) == pk_index_width_of(&c->b);
    if (validates || !c->b.canonical)
        PK_TRY(pk_z_make_canonical(ctx, &c->b));
    if (c->is_sum && (validates || !c->a.canonical))
        PK_TRY(pk_z_make_canonical(ctx, &c->a));
    else if (validates && !is_same_pattern)
        PK_TRY(pk_validate(ctx, &c->a));
    return PK_SUCCESS;
}

/* On the CPU, the values' arrays are taken after the indices have changed. */
static pk_need need_of_values(const pk_context *ctx, const pk_combination *c)
{
    return ctx->backend == PK_BACKEND_CPU ? pk_zspgemm_need_cpu(ctx, c) : PK_NO_NEED;
}

static pk_status combine(pk_context *ctx, stage step, pk_zspgemm_problem p, const pk_zcsr *a, const pk_zcsr *b,
                         pk_zcsr *out)
{
    pk_combination *const c = &p.c;
    PK_TRY(check_shapes(ctx, c->is_sum, a, b, out));
    *c = (pk_combination){pk_zcsr_structure(a), pk_zcsr_structure(b), pk_zcsr_structure(out), c->is_sum};
    PK_TRY(check_output(ctx, step, c, out));
    PK_MARK_WORKSPACE();
    PK_TRY(prepare_operands(ctx, step, c));
    int64_t *counts = NULL;
    PK_PUSH_WORKSPACE(step == FILL ? need_of_values(ctx, c) : PK_NO_NEED,
                      {&counts, step == COUNT ? out->rows + 1 : 0, sizeof *counts});
    if (step != UPDATE && out->rows > 0)
        PK_TRY(pk_sparse_ops(ctx)->combine_patterns(ctx, c, counts));
    if (step == COUNT)
        return pk_counts_to_offsets(ctx, counts, &c->out, &out->nnz);
    c->out.canonical = true;
    p.is_update = step == UPDATE;
    if (step == UPDATE && (ctx->backend == PK_BACKEND_CPU || ctx->checks))
        PK_TRY(pk_validate(ctx, &c->out));
    if (out->rows > 0)
        PK_TRY(PK_Z_ON_BACKEND(pk_zspgemm)(ctx, &p));
    out->flags = PK_CANONICAL;
    return PK_SUCCESS;
}

static pk_zspgemm_problem sum_with(pk_z_scalar_t alpha, pk_z_scalar_t beta)
{
    return (pk_zspgemm_problem){.c.is_sum = true, .alpha = alpha, .beta = beta};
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
    return combine(ctx, COUNT, (pk_zspgemm_problem){0}, a, b, out);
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
    return combine(ctx, FILL, (pk_zspgemm_problem){0}, a, b, out);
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
    return combine(ctx, UPDATE, (pk_zspgemm_problem){0}, a, b, out);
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
    return combine(ctx, COUNT, sum_with(pk_z_one(), pk_z_one()), a, b, out);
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
    return combine(ctx, FILL, sum_with(alpha, beta), a, b, out);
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
    return combine(ctx, UPDATE, sum_with(alpha, beta), a, b, out);
}
