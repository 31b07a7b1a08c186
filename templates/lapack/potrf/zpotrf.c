/* The entries of potrf, potrs and posv. */
#include "lapack/potrf/zpotrf.h"
#include "core/zbatch_loop.h"
#include "core/zentry.h"

static pk_status factor_one(pk_context *ctx, const void *job, int64_t index)
{
    const pk_zpotrf_problem *const p = job;
    return pk_z_potrf(ctx, pk_z_matrix_of_batch(p->a, index), p->info + index);
}

static pk_need need_to_factor_one(const pk_context *ctx, const void *job)
{
    return pk_z_potrf_need(ctx, ((const pk_zpotrf_problem *)job)->a.rows);
}

static pk_status solve_one(pk_context *ctx, const void *job, int64_t index)
{
    const pk_ztrsm_problem *const p = job;
    return pk_z_potrs(ctx, pk_z_matrix_of_batch(p->a, index), pk_z_matrix_of_batch(p->b, index));
}

static pk_need need_to_solve_one(const pk_context *ctx, const void *job)
{
    const pk_ztrsm_problem *const p = job;
    return pk_z_trsm_need(ctx, pk_max(p->b.rows, p->b.cols));
}

static pk_status factor(pk_context *ctx, pk_z_matrix a, int32_t *info)
{
    if (pk_z_is_empty(a))
        return pk_z_clear_info(ctx, info, a.count);
    PK_REQUIRE_DATA(a);
    if (PK_Z_IS_NARROW && pk_z_is_single(a))
        return pk_z_posv_narrow(ctx, a, pk_z_cols(a, 0, 0), info);
    if (a.count > 1 && pk_z_suits_batch_loop(ctx, a, a.rows, PK_Z_POTRF_LOOPS_FROM))
        return pk_z_loop_over_batch(ctx, a, a.rows / 3, factor_one, need_to_factor_one,
                                    &(pk_zpotrf_problem){.a = pk_z_as_lower(a), .info = info});
    return pk_z_potrf(ctx, pk_z_as_lower(a), info);
}

static pk_status report(pk_context *ctx, int32_t info)
{
    PK_REQUIRE(info == 0, PK_NOT_POSITIVE_DEFINITE,
               "A is not positive definite: the pivot of column %" PRId32 " (from 1) is not positive", info);
    return PK_SUCCESS;
}

pk_status pk_z_potrf_and_wait(pk_context *ctx, pk_z_matrix a, int32_t *info)
{
    void *staged = info;
    PK_MARK_WORKSPACE();
    PK_TRY(pk_stage_result(ctx, true, &staged, sizeof *info));
    PK_TRY(factor(ctx, a, staged));
    PK_TRY(pk_fetch_result(ctx, info, staged, sizeof *info));
    return report(ctx, *info);
}

PK_INLINE pk_status solve(pk_context *ctx, pk_z_matrix a, pk_z_matrix b)
{
    PK_TRY(pk_z_check_system(ctx, a, b));
    if (a.count > 1 && pk_z_suits_triangular_loop(ctx, false, b))
        return pk_z_loop_over_batch(ctx, b, 2 * a.rows, solve_one, need_to_solve_one,
                                    &(pk_ztrsm_problem){.a = a, .b = b});
    return pk_z_potrs(ctx, a, b);
}

/**
 * Factors a Hermitian matrix in place, as L L^H or U^H U. The other triangle is not used.
 *
 * *info becomes 0, or the order of the first leading block that is not positive definite, or has a NaN. The status is
 * then PK_NOT_POSITIVE_DEFINITE; the factor of the block before it is finished, and the rest of the triangle
 * unspecified. `info` is host memory, so on a GPU this waits for the stream.
 *
 * @param[in,out] a square(n, lda)
 * @param[out] info host value
 * @needs neg div sqrt magnitude
 * @generic a
 */
PK_API pk_status pk_zpotrf(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, pk_z_t *a, int64_t lda,
                           int32_t *info)
{
    PK_ENTER(pk_zpotrf);
    return pk_z_potrf_and_wait(ctx, pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), info);
}

/**
 * As pk_zpotrf, with `info` in the back end's memory. It does not wait, and succeeds whatever *info becomes.
 *
 * @param[in,out] a square(n, lda)
 * @param[out] info value
 * @needs neg div sqrt magnitude
 * @generic a
 */
PK_API pk_status pk_zpotrf_device(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, pk_z_t *a, int64_t lda,
                                  int32_t *info)
{
    PK_ENTER(pk_zpotrf_device);
    return factor(ctx, pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), info);
}

/**
 * Factors `count` Hermitian matrices in place, as L L^H or U^H U. The other triangle is not used.
 *
 * info[i], in the back end's memory, becomes 0, or the order of the first leading block of matrix i that is not
 * positive definite. The factor of the block before it is then finished, and the rest of that triangle unspecified.
 * The call still succeeds.
 *
 * @param[in,out] a square(n, lda, stride=stride_a, count=count)
 * @param[out] info vector(count)
 * @needs neg div sqrt magnitude
 * @generic a
 */
PK_API pk_status pk_zpotrf_batch_strided(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, pk_z_t *a,
                                         int64_t lda, int64_t stride_a, int32_t *info, int64_t count)
{
    PK_ENTER(pk_zpotrf_batch_strided);
    if (count > 0)
        PK_REQUIRE_POINTER(info);
    return factor(ctx, pk_z_batch(pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), stride_a, count), info);
}

/**
 * Solves A X = B for a matrix that pk_zpotrf has factored. X overwrites the n x nrhs B.
 *
 * @param[in] a square(n, lda)
 * @param[in,out] b matrix(n, nrhs, ldb)
 * @needs neg div
 * @generic b
 */
PK_API pk_status pk_zpotrs(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, int64_t nrhs, const pk_z_t *a,
                           int64_t lda, pk_z_t *b, int64_t ldb)
{
    PK_ENTER(pk_zpotrs);
    return solve(ctx, pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), pk_z_view(layout, n, nrhs, b, ldb));
}

/**
 * Solves A X = B for `count` matrices that pk_zpotrf_batch_strided has factored. X overwrites the n x nrhs B.
 *
 * A stride of 0 shares A.
 *
 * @param[in] a square(n, lda, stride=stride_a, count=count)
 * @param[in,out] b matrix(n, nrhs, ldb, stride=stride_b, count=count)
 * @needs neg div
 * @generic b
 */
PK_API pk_status pk_zpotrs_batch_strided(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, int64_t nrhs,
                                         const pk_z_t *a, int64_t lda, int64_t stride_a, pk_z_t *b, int64_t ldb,
                                         int64_t stride_b, int64_t count)
{
    PK_ENTER(pk_zpotrs_batch_strided);
    return solve(ctx, pk_z_batch(pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), stride_a, count),
                 pk_z_batch(pk_z_view(layout, n, nrhs, b, ldb), stride_b, count));
}

/**
 * pk_zpotrf and then pk_zpotrs. If A is not positive definite, B is left as it was.
 *
 * @param[in,out] a square(n, lda)
 * @param[in,out] b matrix(n, nrhs, ldb)
 * @param[out] info host value
 * @needs neg div sqrt magnitude
 * @generic b
 */
PK_API pk_status pk_zposv(pk_context *ctx, pk_layout layout, pk_uplo uplo, int64_t n, int64_t nrhs, pk_z_t *a,
                          int64_t lda, pk_z_t *b, int64_t ldb, int32_t *info)
{
    PK_ENTER(pk_zposv);
    const pk_z_matrix triangle = pk_z_part(pk_z_view(layout, n, n, a, lda), uplo);
    const pk_z_matrix x = pk_z_view(layout, n, nrhs, b, ldb);
    PK_TRY(pk_z_check_system(ctx, triangle, x));
    if (PK_Z_IS_NARROW && !pk_z_is_empty(x)) {
        PK_TRY(pk_z_posv_narrow(ctx, triangle, x, info));
        return report(ctx, *info);
    }
    PK_TRY(pk_reserve(ctx, pk_z_trsm_need(ctx, pk_max(n, nrhs))));
    PK_TRY(pk_z_potrf_and_wait(ctx, triangle, info));
    return pk_z_potrs(ctx, triangle, x);
}
