/* The entries of the batched LU factorisation, and of the solves with it. */
#include "core/zbatch_loop.h"
#include "lapack/auxiliary/zwidened.h"
#include "lapack/getrf/zgetrf.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/getrf/zgetrf.h" // NOLINT(readability-duplicate-include): in another type
//% endcall

static pk_status check_factors(pk_context *ctx, pk_z_matrix a, const int32_t *ipiv, int64_t stride_ipiv,
                               const int32_t *info)
{
    PK_REQUIRE(pk_fit_int(a.rows), PK_INVALID_SIZE, "m = %" PRId64 " does not fit 32-bit pivots", a.rows);
    if (a.count > 0)
        PK_REQUIRE_POINTER(info);
    if (pk_z_is_empty(a))
        return PK_SUCCESS;
    PK_REQUIRE_DATA(a);
    PK_REQUIRE_POINTER(ipiv);
    PK_REQUIRE_APART("info", PK_VECTOR(info, a.count, 1), "ipiv",
                     PK_MATRIX(ipiv, true, pk_min(a.rows, a.cols), a.count, stride_ipiv));
    return PK_SUCCESS;
}

/* A batch for the CPU's loop. With `info` it is factored, and with a B it is solved. */
typedef struct {
    pk_z_matrix a;
    pk_pivots pivots;
    int32_t *info;
    pk_trans trans;
    pk_z_matrix b;
} systems;

static pk_status finish_one(pk_context *ctx, const void *job, int64_t index)
{
    const systems *const s = job;
    const pk_z_matrix a = pk_z_matrix_of_batch(s->a, index);
    int32_t *const ipiv = s->pivots.first + index * s->pivots.stride;
    //% if not type.scalar_type
    if (s->info) {
        PK_TRY(pk_z_getrf(ctx, a, ipiv));
        s->info[index] = pk_z_first_zero_pivot(a);
    }
    //% endif
    return s->b.cols == 0 ? PK_SUCCESS
                          : pk_z_getrs(ctx, s->trans, a, (pk_pivots){ipiv, 0}, pk_z_matrix_of_batch(s->b, index));
}

static pk_need need_of_one(const pk_context *ctx, const void *job)
{
    const systems *const s = job;
    const pk_need for_blas = pk_z_trsm_need(ctx, pk_max(pk_max(s->a.rows, s->a.cols), s->b.cols));
    //% if not type.scalar_type
    if (s->info)
        return pk_need_either(for_blas, pk_zgetrf_panel_need_cpu(ctx, s->a.rows));
    //% endif
    return for_blas;
}

static pk_status loop_over(pk_context *ctx, const systems *s)
{
    const pk_z_matrix both = pk_z_block(s->a, 0, 0, s->a.rows, (s->info ? s->a.cols : 0) + s->b.cols);
    return pk_z_loop_over_batch(ctx, both, pk_min(s->a.rows, s->a.cols), finish_one, need_of_one, s);
}

/**
 * Factors `count` m x n matrices in place as P L U, with partial pivoting. L has a unit diagonal.
 *
 * As in LAPACK, row j changed places with row ipiv[j], both counted from 1. Matrix i has its min(m, n) pivots at
 * ipiv + i * stride_ipiv. info[i] becomes 0, or the first j for which U(j, j) is zero; that factorisation is still
 * complete, and the call succeeds. Both arrays lie in the back end's memory.
 *
 * @param[in,out] a matrix(m, n, lda, stride=stride_a, count=count)
 * @param[out] ipiv pivots(min(m, n), stride=stride_ipiv, count=count)
 * @param[out] info vector(count)
 * @needs neg div magnitude
 * @generic a
 */
PK_API pk_status pk_zgetrf_batch_strided(pk_context *ctx, pk_layout layout, int64_t m, int64_t n, pk_z_t *a,
                                         int64_t lda, int64_t stride_a, int32_t *ipiv, int64_t stride_ipiv,
                                         int32_t *info, int64_t count)
{
    PK_ENTER(pk_zgetrf_batch_strided);
    const pk_zgetrf_problem p = {
        .a = pk_z_batch(pk_z_view(layout, m, n, a, lda), stride_a, count), .pivots = {ipiv, stride_ipiv}, .info = info};
    PK_TRY(check_factors(ctx, p.a, ipiv, stride_ipiv, info));
    if (pk_z_is_empty(p.a))
        return pk_z_clear_info(ctx, info, count);
    if (pk_z_suits_batch_loop(ctx, p.a, pk_min(m, n), PK_Z_GETRF_LOOPS_FROM))
        return loop_over(ctx, &(systems){.a = p.a, .pivots = p.pivots, .info = info});
    return PK_Z_ON_BACKEND(pk_zgetrf_batch)(ctx, &p);
}

/**
 * Solves op(A) X = B for `count` matrices that pk_zgetrf_batch_strided has factored. X overwrites the n x nrhs B.
 *
 * Strides of 0 share A and its pivots. On a GPU, a pivot outside its matrix is reported by the next call that waits.
 *
 * @param[in] a square(n, lda, stride=stride_a, count=count)
 * @param[in] ipiv pivots(n, stride=stride_ipiv, count=count)
 * @param[in,out] b matrix(n, nrhs, ldb, stride=stride_b, count=count)
 * @needs neg div
 * @generic b
 */
PK_API pk_status pk_zgetrs_batch_strided(pk_context *ctx, pk_layout layout, pk_trans trans, int64_t n, int64_t nrhs,
                                         const pk_z_t *a, int64_t lda, int64_t stride_a, const int32_t *ipiv,
                                         int64_t stride_ipiv, pk_z_t *b, int64_t ldb, int64_t stride_b, int64_t count)
{
    PK_ENTER(pk_zgetrs_batch_strided);
    if (n == 0 || nrhs == 0 || count == 0)
        return PK_SUCCESS;
    PK_REQUIRE_POINTER(ipiv);
    const pk_z_matrix factors = pk_z_batch(pk_z_view(layout, n, n, a, lda), stride_a, count);
    const pk_z_matrix x = pk_z_batch(pk_z_view(layout, n, nrhs, b, ldb), stride_b, count);
    const pk_pivots pivots = {(int32_t *)ipiv, stride_ipiv};
    PK_TRY(pk_z_check_system(ctx, factors, x));
    PK_TRY(pk_z_check_pivots(ctx, pivots, n, count));
    if (pk_z_suits_triangular_loop(ctx, false, x))
        return loop_over(ctx, &(systems){.a = factors, .pivots = pivots, .trans = trans, .b = x});
    return pk_z_getrs(ctx, trans, factors, pivots, x);
}

/**
 * pk_zgetrf_batch_strided and then pk_zgetrs_batch_strided. Where info[i] is not 0, matrix i of B is unspecified.
 *
 * @param[in,out] a square(n, lda, stride=stride_a, count=count)
 * @param[out] ipiv pivots(n, stride=stride_ipiv, count=count)
 * @param[in,out] b matrix(n, nrhs, ldb, stride=stride_b, count=count)
 * @param[out] info vector(count)
 * @needs neg div magnitude
 * @generic b
 */
PK_API pk_status pk_zgesv_batch_strided(pk_context *ctx, pk_layout layout, int64_t n, int64_t nrhs, pk_z_t *a,
                                        int64_t lda, int64_t stride_a, int32_t *ipiv, int64_t stride_ipiv, pk_z_t *b,
                                        int64_t ldb, int64_t stride_b, int32_t *info, int64_t count)
{
    PK_ENTER(pk_zgesv_batch_strided);
    const pk_z_matrix factors = pk_z_batch(pk_z_view(layout, n, n, a, lda), stride_a, count);
    const pk_z_matrix x = pk_z_batch(pk_z_view(layout, n, nrhs, b, ldb), stride_b, count);
    PK_TRY(check_factors(ctx, factors, ipiv, stride_ipiv, info));
    PK_TRY(pk_z_check_system(ctx, factors, x));
    if (pk_z_is_empty(factors))
        return pk_z_clear_info(ctx, info, count);
    if (pk_z_suits_batch_loop(ctx, nrhs > n ? x : factors, n, PK_Z_GETRF_LOOPS_FROM))
        return loop_over(
            ctx, &(systems){.a = factors, .pivots = {ipiv, stride_ipiv}, .info = info, .trans = PK_NO_TRANS, .b = x});
    WIDEN(OPERAND(UPDATED, factors), OPERAND(UPDATED, x));
    return ROUNDED(IN_SCALARS(gesv_batch)(ctx, wide[0], (pk_pivots){ipiv, stride_ipiv}, wide[1], info));
}
