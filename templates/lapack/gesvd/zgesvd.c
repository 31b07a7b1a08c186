/* The entries of gesvd. */
#include "blas/geam/zgeam.h"
#include "lapack/auxiliary/zwidened.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/gesvd/zgesvd.h"

typedef pk_zgesvd_problem problem;
//% endcall

/* The columns of a factor that has this many rows. */
static int64_t vectors_of(pk_job job, int64_t length, int64_t values)
{
    return job == PK_NO_VECTORS ? 0 : job == PK_ALL_VECTORS ? length : values;
}

static pk_z_matrix u_view(pk_layout layout, pk_job job, int64_t m, int64_t n, pk_z_t *u, int64_t ldu)
{
    return pk_z_view(layout, job == PK_NO_VECTORS ? 0 : m, vectors_of(job, m, pk_min(m, n)), u, ldu);
}

static pk_z_matrix vt_view(pk_layout layout, pk_job job, int64_t m, int64_t n, pk_z_t *vt, int64_t ldvt)
{
    return pk_z_view(layout, vectors_of(job, n, pk_min(m, n)), job == PK_NO_VECTORS ? 0 : n, vt, ldvt);
}

static pk_status check_arrays(pk_context *ctx, pk_z_matrix a, const pk_z_real_t *s, int64_t stride_s, pk_z_matrix u,
                              pk_z_matrix vt)
{
    PK_REQUIRE(pk_fit_int(a.rows | a.cols), PK_INVALID_SIZE, "m = %" PRId64 " and n = %" PRId64 " must be below 2^31",
               a.rows, a.cols);
    if (!pk_z_is_empty(u))
        PK_REQUIRE_DATA(u);
    if (!pk_z_is_empty(vt))
        PK_REQUIRE_DATA(vt);
    if (pk_z_is_empty(a))
        return PK_SUCCESS;
    PK_REQUIRE_DATA(a);
    PK_REQUIRE_POINTER(s);
    const pk_operand values = pk_z_memory_of_reals(s, pk_min(a.rows, a.cols), stride_s, a.count);
    if (!pk_z_is_empty(vt)) {
        PK_REQUIRE_INPUT_OF(vt, a);
        PK_REQUIRE_APART("s", values, "vt", pk_z_memory_of(vt));
    }
    if (!pk_z_is_empty(u) && !pk_z_is_empty(vt))
        PK_REQUIRE_INPUT_OF(vt, u);
    if (!pk_z_is_empty(u)) {
        PK_REQUIRE_INPUT_OF(u, a);
        PK_REQUIRE_APART("s", values, "u", pk_z_memory_of(u));
    }
    PK_REQUIRE_APART("s", values, "a", pk_z_memory_of(a));
    return PK_SUCCESS;
}

static pk_status decompose(pk_context *ctx, pk_z_matrix a, pk_z_real_t *s, int64_t stride_s, pk_z_matrix u,
                           pk_z_matrix vt, bool waits, int32_t *info)
{
    PK_TRY(check_arrays(ctx, a, s, stride_s, u, vt));
    if (pk_z_is_empty(a)) {
        if (waits)
            *info = 0;
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), u));
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), vt));
        return pk_z_clear_info(ctx, info, waits ? 0 : a.count);
    }
    WIDEN(OPERAND(READ, a), OPERAND(WRITTEN, u), OPERAND(WRITTEN, vt));
    return ROUNDED(IN_SCALARS(gesvd)(ctx, (problem){wide[0], wide[1], wide[2], {s, stride_s, info}}, waits));
}

/**
 * Decomposes the m x n A as U S VT, where S has the singular values `s` on its diagonal, in descending order.
 *
 * The columns of U and the rows of VT are orthonormal. PK_VECTORS asks for the first min(m, n) of them, and
 * PK_ALL_VECTORS for a square matrix. With PK_NO_VECTORS, that array may be NULL. Unlike LAPACK's, it keeps A.
 *
 * *info becomes 0; or 1 if A holds an infinity or NaN; or 2 if the iteration did not converge. In those two cases the
 * status is PK_NOT_CONVERGED, the values are NaN, and the vectors are unspecified. `info` is host memory, so on a GPU
 * this waits for the stream.
 *
 * @param[in] a matrix(m, n, lda)
 * @param[out] s vector(min(m, n))
 * @param[out] u matrix(0 if jobu == PK_NO_VECTORS else m,
 *                      0 if jobu == PK_NO_VECTORS else m if jobu == PK_ALL_VECTORS else min(m, n),
 *                      ldu)
 * @param[out] vt matrix(0 if jobvt == PK_NO_VECTORS else n if jobvt == PK_ALL_VECTORS else min(m, n),
 *                       0 if jobvt == PK_NO_VECTORS else n,
 *                       ldvt)
 * @param[out] info host value
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 */
PK_API pk_status pk_zgesvd(pk_context *ctx, pk_layout layout, pk_job jobu, pk_job jobvt, int64_t m, int64_t n,
                           const pk_z_t *a, int64_t lda, pk_z_real_t *s, pk_z_t *u, int64_t ldu, pk_z_t *vt,
                           int64_t ldvt, int32_t *info)
{
    PK_ENTER(pk_zgesvd);
    return decompose(ctx, pk_z_view(layout, m, n, a, lda), s, 0, u_view(layout, jobu, m, n, u, ldu),
                     vt_view(layout, jobvt, m, n, vt, ldvt), true, info);
}

/**
 * Decomposes `count` matrices as pk_zgesvd does, with `info` in the back end's memory.
 *
 * A matrix that fails sets its own info[i], and the call still succeeds. On a GPU, the call waits for the stream only
 * if min(m, n) is above 512, or above 32 and at least 32 times `count`.
 *
 * @param[in] a matrix(m, n, lda, stride=stride_a, count=count)
 * @param[out] s vector(min(m, n), stride=stride_s, count=count)
 * @param[out] u matrix(0 if jobu == PK_NO_VECTORS else m,
 *                      0 if jobu == PK_NO_VECTORS else m if jobu == PK_ALL_VECTORS else min(m, n),
 *                      ldu, stride=stride_u, count=count)
 * @param[out] vt matrix(0 if jobvt == PK_NO_VECTORS else n if jobvt == PK_ALL_VECTORS else min(m, n),
 *                       0 if jobvt == PK_NO_VECTORS else n,
 *                       ldvt, stride=stride_vt, count=count)
 * @param[out] info vector(count)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 */
PK_API pk_status pk_zgesvd_batch_strided(pk_context *ctx, pk_layout layout, pk_job jobu, pk_job jobvt, int64_t m,
                                         int64_t n, const pk_z_t *a, int64_t lda, int64_t stride_a, pk_z_real_t *s,
                                         int64_t stride_s, pk_z_t *u, int64_t ldu, int64_t stride_u, pk_z_t *vt,
                                         int64_t ldvt, int64_t stride_vt, int32_t *info, int64_t count)
{
    PK_ENTER(pk_zgesvd_batch_strided);
    if (count > 0)
        PK_REQUIRE_POINTER(info);
    return decompose(ctx, pk_z_batch(pk_z_view(layout, m, n, a, lda), stride_a, count), s, stride_s,
                     pk_z_batch(u_view(layout, jobu, m, n, u, ldu), stride_u, count),
                     pk_z_batch(vt_view(layout, jobvt, m, n, vt, ldvt), stride_vt, count), false, info);
}
