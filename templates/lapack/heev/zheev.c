/* The entries of heev. */
#include "lapack/auxiliary/zwidened.h"

//% call in_type(type.scalar_type or type.prefix)
#include "lapack/heev/zheev.h"

typedef pk_zheev_problem problem;
//% endcall

static pk_status solve(pk_context *ctx, pk_job jobz, pk_z_matrix a, pk_z_real_t *w, int64_t stride_w, bool waits,
                       int32_t *info)
{
    PK_REQUIRE(pk_fit_int(a.rows), PK_INVALID_SIZE, "n = %" PRId64 ", must be below 2^31", a.rows);
    if (pk_z_is_empty(a)) {
        if (waits)
            *info = 0;
        return pk_z_clear_info(ctx, info, waits ? 0 : a.count);
    }
    PK_REQUIRE_DATA(a);
    PK_REQUIRE_POINTER(w);
    const pk_z_matrix vectors = pk_z_rows(a, 0, jobz == PK_VECTORS ? a.rows : 0);
    PK_REQUIRE_APART("w", pk_z_memory_of_reals(w, a.rows, stride_w, a.count), "a",
                     pk_z_memory_of(jobz == PK_VECTORS ? vectors : a));
    WIDEN(OPERAND(READ, a), OPERAND(WRITTEN, vectors));
    const problem p = {.a = wide[0], .vectors = wide[1], .values = {w, stride_w, info}};
    return ROUNDED(waits ? IN_SCALARS(heev_and_wait)(ctx, p) : IN_SCALARS(heev)(ctx, p));
}

/**
 * Finds the eigenvalues of a Hermitian A, of which one triangle is read, in ascending order.
 *
 * With PK_VECTORS, all of A is overwritten by orthonormal eigenvectors, one in each column; otherwise A is kept.
 *
 * *info becomes 0; or 1 if A holds an infinity or NaN; or 2 if the iteration did not converge. In those two cases the
 * status is PK_NOT_CONVERGED, the values are NaN, and the vectors are unspecified. `info` is host memory, so on a GPU
 * this waits for the stream.
 *
 * @param[in] jobz choice(PK_VECTORS, PK_NO_VECTORS)
 * @param[in,out] a square(n, lda)
 * @param[out] w vector(n)
 * @param[out] info host value
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 * @real syev
 */
PK_API pk_status pk_zheev(pk_context *ctx, pk_layout layout, pk_job jobz, pk_uplo uplo, int64_t n, pk_z_t *a,
                          int64_t lda, pk_z_real_t *w, int32_t *info)
{
    PK_ENTER(pk_zheev);
    return solve(ctx, jobz, pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), w, 0, true, info);
}

/**
 * Solves `count` eigenproblems as pk_zheev does, with `info` in the back end's memory.
 *
 * A matrix that fails sets its own info[i], and the call still succeeds. On a GPU, the call waits for the stream only
 * if n is above 512, or above 32 and at least 32 times `count`.
 *
 * @param[in] jobz choice(PK_VECTORS, PK_NO_VECTORS)
 * @param[in,out] a square(n, lda, stride=stride_a, count=count)
 * @param[out] w vector(n, stride=stride_w, count=count)
 * @param[out] info vector(count)
 * @needs neg div sqrt magnitude re from_wide to_wide scalar_type
 * @generic a
 * @real syev_batch_strided
 */
PK_API pk_status pk_zheev_batch_strided(pk_context *ctx, pk_layout layout, pk_job jobz, pk_uplo uplo, int64_t n,
                                        pk_z_t *a, int64_t lda, int64_t stride_a, pk_z_real_t *w, int64_t stride_w,
                                        int32_t *info, int64_t count)
{
    PK_ENTER(pk_zheev_batch_strided);
    if (count > 0)
        PK_REQUIRE_POINTER(info);
    return solve(ctx, jobz, pk_z_batch(pk_z_part(pk_z_view(layout, n, n, a, lda), uplo), stride_a, count), w, stride_w,
                 false, info);
}
