/* The entries of gels and gelsy. */
#include "blas/geam/zgeam.h"
#include "lapack/auxiliary/zwidened.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/gels/zgels.h"
//% endcall

/* An empty operand may be NULL, but the drivers take blocks of it, and C has no arithmetic on NULL. */
static pk_z_matrix with_address(pk_context *ctx, pk_z_matrix x)
{
    x.data = pk_z_is_empty(x) ? (pk_z_t *)ctx : x.data;
    return x;
}

static pk_status check_problem(pk_context *ctx, pk_z_matrix a, pk_z_matrix b)
{
    PK_REQUIRE(pk_fit_int(a.rows | a.cols), PK_INVALID_SIZE, "m = %" PRId64 " and n = %" PRId64 " must be below 2^31",
               a.rows, a.cols);
    if (!pk_z_is_empty(a))
        PK_REQUIRE_DATA(a);
    return pk_z_check_system(ctx, a, b);
}

static pk_status solve(pk_context *ctx, pk_trans trans, pk_z_matrix a, pk_z_matrix b, bool waits, int32_t *info)
{
    PK_TRY(check_problem(ctx, a, b));
    b = with_address(ctx, b);
    if (pk_z_is_empty(a)) {
        if (waits)
            *info = 0;
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), pk_z_rows(b, 0, trans == PK_NO_TRANS ? a.cols : a.rows)));
        return pk_z_clear_info(ctx, info, waits ? 0 : a.count);
    }
    WIDEN(OPERAND(UPDATED, a), OPERAND(UPDATED, b));
    return ROUNDED(IN_SCALARS(gels)(ctx, trans, wide[0], wide[1], waits, info));
}

/**
 * Solves op(A) X = B for an m x n A of full rank: by least squares if op(A) is tall, and with the least norm if it is
 * wide.
 *
 * B has room for both the right-hand sides and X, which overwrites its first rows. After least squares, the other rows
 * of a column have the norm of its residual. A is overwritten by its QR factorisation, or if m < n by its LQ one.
 *
 * *info becomes 0, unless the columns of A (if m < n, its rows), each scaled to length 1, are dependent to working
 * precision. It is then the one, from 1, that is nearest to those before it; the status is PK_SINGULAR, and B is left
 * as it was. `info` is host memory, so on a GPU this waits for the stream.
 *
 * @param[in,out] a matrix(m, n, lda)
 * @param[in,out] b matrix(max(m, n), nrhs, ldb)
 * @param[out] info host value
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic b
 */
PK_API pk_status pk_zgels(pk_context *ctx, pk_layout layout, pk_trans trans, int64_t m, int64_t n, int64_t nrhs,
                          pk_z_t *a, int64_t lda, pk_z_t *b, int64_t ldb, int32_t *info)
{
    PK_ENTER(pk_zgels);
    return solve(ctx, trans, pk_z_view(layout, m, n, a, lda), pk_z_view(layout, pk_max(m, n), nrhs, b, ldb), true,
                 info);
}

/**
 * Solves `count` problems as pk_zgels does, with `info` in the back end's memory.
 *
 * Where info[i] is not 0, matrix i of B is unspecified. The call still succeeds.
 *
 * @param[in,out] a matrix(m, n, lda, stride=stride_a, count=count)
 * @param[in,out] b matrix(max(m, n), nrhs, ldb, stride=stride_b, count=count)
 * @param[out] info vector(count)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic b
 */
PK_API pk_status pk_zgels_batch_strided(pk_context *ctx, pk_layout layout, pk_trans trans, int64_t m, int64_t n,
                                        int64_t nrhs, pk_z_t *a, int64_t lda, int64_t stride_a, pk_z_t *b, int64_t ldb,
                                        int64_t stride_b, int32_t *info, int64_t count)
{
    PK_ENTER(pk_zgels_batch_strided);
    if (count > 0)
        PK_REQUIRE_POINTER(info);
    return solve(ctx, trans, pk_z_batch(pk_z_view(layout, m, n, a, lda), stride_a, count),
                 pk_z_batch(pk_z_view(layout, pk_max(m, n), nrhs, b, ldb), stride_b, count), false, info);
}

/**
 * Finds the X of least norm among those with the least |A X - B|, for an m x n A of any rank.
 *
 * The rank is the most columns, in the order of pivoting, whose least singular value is above rcond times the length of
 * A's longest column. A negative rcond means the rounding errors of the type. The first *rank numbers of `jpvt`, which
 * count from 1, name such columns; unlike LAPACK's, it is not read. X overwrites the first n rows of B. The upper
 * triangle of A's leading block of order *rank has the singular values that were kept. The rest of both is unspecified.
 * `rank` is host memory, so on a GPU this waits for the stream.
 *
 * @param[in,out] a matrix(m, n, lda)
 * @param[in,out] b matrix(max(m, n), nrhs, ldb)
 * @param[out] jpvt pivots(n)
 * @param[out] rank host value
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic b
 */
PK_API pk_status pk_zgelsy(pk_context *ctx, pk_layout layout, int64_t m, int64_t n, int64_t nrhs, pk_z_t *a,
                           int64_t lda, pk_z_t *b, int64_t ldb, int32_t *jpvt, double rcond, int64_t *rank)
{
    PK_ENTER(pk_zgelsy);
    const pk_z_matrix system = with_address(ctx, pk_z_view(layout, m, n, a, lda));
    const pk_z_matrix x = with_address(ctx, pk_z_view(layout, pk_max(m, n), nrhs, b, ldb));
    PK_REQUIRE(!isnan(rcond), PK_INVALID_VALUE, "rcond is NaN");
    PK_TRY(check_problem(ctx, system, x));
    if (n == 0) {
        *rank = 0;
        return PK_SUCCESS;
    }
    PK_REQUIRE_POINTER(jpvt);
    WIDEN(OPERAND(UPDATED, system), OPERAND(UPDATED, x));
    return ROUNDED(IN_SCALARS(gelsy)(ctx, wide[0], wide[1], jpvt, rcond, rank));
}
