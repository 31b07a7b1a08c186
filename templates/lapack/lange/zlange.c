#include "lapack/lange/zlange.h"
#include "core/zentry.h"

static pk_status run(pk_context *ctx, const pk_zlange_problem *p)
{
    pk_zreduce_problem as_vector = pk_z_squares_of(p->a.data, 1, p->result);
    as_vector.n = p->a.rows * p->a.cols;
    if (as_vector.n == 0 || (p->norm == PK_FROBENIUS_NORM && (p->a.col_stride == p->a.rows || p->a.cols == 1)))
        return PK_Z_ON_BACKEND(pk_zreduce)(ctx, &as_vector);
    return PK_Z_ON_BACKEND(pk_zlange)(ctx, p);
}

PK_INLINE pk_status measure(pk_context *ctx, pk_norm norm, pk_z_matrix a, pk_z_real_t *result, bool to_host)
{
    if (!pk_z_is_empty(a))
        PK_REQUIRE_DATA(a);
    const pk_norm of_transpose = norm == PK_ONE_NORM ? PK_INF_NORM : norm == PK_INF_NORM ? PK_ONE_NORM : norm;
    pk_zlange_problem p = {pk_z_is_col_major(a) ? norm : of_transpose, pk_z_oriented(a, a), result};
    PK_MARK_WORKSPACE();
    PK_TRY(pk_stage_result(ctx, to_host, &p.result, sizeof *result));
    PK_TRY(run(ctx, &p));
    return pk_fetch_result(ctx, result, p.result, sizeof *result);
}

/**
 * A norm of the m x n A: 0 if that is empty, and NaN if it holds one.
 *
 * Nothing on the way overflows or underflows unless the norm itself does. `result` is host memory, so on a GPU this
 * waits for the stream.
 *
 * @param[in] a matrix(m, n, lda)
 * @param[out] result host value
 * @needs neg sqrt re from_wide to_wide
 * @generic a
 */
PK_API pk_status pk_zlange(pk_context *ctx, pk_layout layout, pk_norm norm, int64_t m, int64_t n, const pk_z_t *a,
                           int64_t lda, pk_z_real_t *result)
{
    PK_ENTER(pk_zlange);
    return measure(ctx, norm, pk_z_view(layout, m, n, a, lda), result, true);
}

/**
 * As pk_zlange, with `result` in the back end's memory. It does not wait.
 *
 * @param[in] a matrix(m, n, lda)
 * @param[out] result value
 * @needs neg sqrt re from_wide to_wide
 * @generic a
 */
PK_API pk_status pk_zlange_device(pk_context *ctx, pk_layout layout, pk_norm norm, int64_t m, int64_t n,
                                  const pk_z_t *a, int64_t lda, pk_z_real_t *result)
{
    PK_ENTER(pk_zlange_device);
    return measure(ctx, norm, pk_z_view(layout, m, n, a, lda), result, false);
}
