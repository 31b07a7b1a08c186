/* The entries of geqrf, ungqr and unmqr. */
#include "lapack/auxiliary/zwidened.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/geqrf/zgeqrf.h"
//% endcall

static pk_z_matrix tau_view(const pk_z_t *tau, int64_t length, int64_t stride, int64_t count)
{
    return pk_z_batch(pk_z_view(PK_COL_MAJOR, length, 1, tau, length), stride, count);
}

static pk_status factor(pk_context *ctx, pk_z_matrix a, pk_z_matrix tau)
{
    if (pk_z_is_empty(a))
        return PK_SUCCESS;
    PK_REQUIRE(pk_fit_int(a.rows), PK_INVALID_SIZE, "m = %" PRId64 ", must be below 2^31", a.rows);
    PK_REQUIRE_DATA(tau);
    PK_REQUIRE_INPUT_OF(tau, a);
    WIDEN(OPERAND(UPDATED, a), OPERAND(WRITTEN, tau));
    return ROUNDED(IN_SCALARS(geqrf)(ctx, wide[0], wide[1]));
}

static pk_status form_q(pk_context *ctx, pk_z_matrix a, pk_z_matrix tau)
{
    PK_REQUIRE(a.cols <= a.rows, PK_INVALID_SIZE, "n = %" PRId64 ", must be at most m = %" PRId64, a.cols, a.rows);
    PK_REQUIRE(tau.rows <= a.cols, PK_INVALID_SIZE, "k = %" PRId64 ", must be at most n = %" PRId64, tau.rows, a.cols);
    if (pk_z_is_empty(a))
        return PK_SUCCESS;
    PK_REQUIRE_DATA(a);
    if (tau.rows > 0)
        PK_REQUIRE_INPUT_OF(a, tau);
    WIDEN(OPERAND(UPDATED, a), OPERAND(READ, tau));
    return ROUNDED(IN_SCALARS(ungqr)(ctx, wide[0], wide[1]));
}

/**
 * Factors the m x n A in place as Q R, by Householder's reflectors.
 *
 * As in LAPACK, R is on and above the diagonal, which is real. Q is the product of the reflectors I - tau[j] v v^H,
 * where v has a 1 in row j, and the rest of it lies below the diagonal in column j.
 *
 * @param[in,out] a matrix(m, n, lda)
 * @param[out] tau vector(min(m, n))
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 */
PK_API pk_status pk_zgeqrf(pk_context *ctx, pk_layout layout, int64_t m, int64_t n, pk_z_t *a, int64_t lda, pk_z_t *tau)
{
    PK_ENTER(pk_zgeqrf);
    return factor(ctx, pk_z_view(layout, m, n, a, lda), tau_view(tau, pk_min(m, n), 0, 1));
}

/**
 * Factors `count` m x n matrices in place, as pk_zgeqrf does.
 *
 * @param[in,out] a matrix(m, n, lda, stride=stride_a, count=count)
 * @param[out] tau vector(min(m, n), stride=stride_tau, count=count)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 */
PK_API pk_status pk_zgeqrf_batch_strided(pk_context *ctx, pk_layout layout, int64_t m, int64_t n, pk_z_t *a,
                                         int64_t lda, int64_t stride_a, pk_z_t *tau, int64_t stride_tau, int64_t count)
{
    PK_ENTER(pk_zgeqrf_batch_strided);
    return factor(ctx, pk_z_batch(pk_z_view(layout, m, n, a, lda), stride_a, count),
                  tau_view(tau, pk_min(m, n), stride_tau, count));
}

/**
 * Overwrites A with the first n columns of Q, from the k reflectors that pk_zgeqrf left in it. It needs m >= n >= k.
 *
 * @param[in,out] a matrix(m, n, lda)
 * @param[in] tau vector(k)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 * @real orgqr
 */
PK_API pk_status pk_zungqr(pk_context *ctx, pk_layout layout, int64_t m, int64_t n, int64_t k, pk_z_t *a, int64_t lda,
                           const pk_z_t *tau)
{
    PK_ENTER(pk_zungqr);
    return form_q(ctx, pk_z_view(layout, m, n, a, lda), tau_view(tau, k, 0, 1));
}

/**
 * Forms Q in each of `count` matrices, as pk_zungqr does.
 *
 * @param[in,out] a matrix(m, n, lda, stride=stride_a, count=count)
 * @param[in] tau vector(k, stride=stride_tau, count=count)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 * @real orgqr_batch_strided
 */
PK_API pk_status pk_zungqr_batch_strided(pk_context *ctx, pk_layout layout, int64_t m, int64_t n, int64_t k, pk_z_t *a,
                                         int64_t lda, int64_t stride_a, const pk_z_t *tau, int64_t stride_tau,
                                         int64_t count)
{
    PK_ENTER(pk_zungqr_batch_strided);
    return form_q(ctx, pk_z_batch(pk_z_view(layout, m, n, a, lda), stride_a, count),
                  tau_view(tau, k, stride_tau, count));
}

/* Q^T is the adjoint of Q's conjugate, and C op(Q) is the transpose of op(Q)^T C^T. */
static pk_status multiply(pk_context *ctx, pk_side side, pk_trans trans, pk_z_matrix a, pk_z_matrix tau, pk_z_matrix c)
{
    PK_REQUIRE(a.cols <= a.rows, PK_INVALID_SIZE, "k = %" PRId64 ", must be at most the order of Q, %" PRId64, a.cols,
               a.rows);
    if (pk_z_is_empty(c) || a.cols == 0)
        return PK_SUCCESS;
    PK_REQUIRE_DATA(c);
    PK_REQUIRE_INPUT_OF(c, a);
    PK_REQUIRE_INPUT_OF(c, tau);
    const bool on_right = side == PK_RIGHT;
    const bool conjugates = (trans == PK_TRANS) != on_right;
    WIDEN(OPERAND(UPDATED, on_right ? pk_z_transposed(c) : c), OPERAND(READ, conjugates ? pk_z_conjugated(a) : a),
          OPERAND(READ, conjugates ? pk_z_conjugated(tau) : tau));
    return ROUNDED(IN_SCALARS(unmqr)(ctx, wide[0], (trans != PK_NO_TRANS) != on_right, wide[1], wide[2]));
}

/**
 * C = op(Q) C or C op(Q), where C is m x n, and Q is the product of the k reflectors that pk_zgeqrf left in A.
 *
 * @param[in] a matrix(m if side == PK_LEFT else n, k, lda)
 * @param[in] tau vector(k)
 * @param[in,out] c matrix(m, n, ldc)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic c
 * @real ormqr
 */
PK_API pk_status pk_zunmqr(pk_context *ctx, pk_layout layout, pk_side side, pk_trans trans, int64_t m, int64_t n,
                           int64_t k, const pk_z_t *a, int64_t lda, const pk_z_t *tau, pk_z_t *c, int64_t ldc)
{
    PK_ENTER(pk_zunmqr);
    return multiply(ctx, side, trans, pk_z_view(layout, side == PK_LEFT ? m : n, k, a, lda), tau_view(tau, k, 0, 1),
                    pk_z_view(layout, m, n, c, ldc));
}
