/* Dense matrices to and from files, as for right-hand sides and solutions. */
#include "blas/geam/zgeam.h"
#include "io/matrix_market.h"
#include "sparse/convert/zcsr2dense.h"
#include "sparse/io/ztext.h"
#include "sparse/zsparse.h"

/**
 * Reads an m x n Matrix Market file of either format into a dense matrix, as pk_zcsr_read would read it.
 *
 * A file of another shape is refused; pk_read_file_header tells it beforehand. A failure leaves A as it was.
 *
 * @param[in] path path
 * @param[out] a matrix(m, n, lda)
 * @needs from_wide or from_text
 * @generic a
 * @untimed
 */
PK_API pk_status pk_zdense_read(pk_context *ctx, const char *path, pk_layout layout, int64_t m, int64_t n, pk_z_t *a,
                                int64_t lda)
{
    PK_ENTER(pk_zdense_read);
    if (m > 0 && n > 0)
        PK_REQUIRE_POINTER(a);
    pk_zcsr2dense_problem p = {
        .a = {.lines = m, .length = n}, .col_major = layout == PK_COL_MAJOR, .dense = a, .ld = lda};
    PK_TRY(pk_read_matrix_market(ctx, path, &pk_z_text_type, true, &p.a));
    const pk_status status = m > 0 && n > 0 ? PK_Z_ON_BACKEND(pk_zcsr2dense)(ctx, &p) : PK_SUCCESS;
    const pk_status freed = pk_free_matrix(ctx, ctx->ops, &p.a);
    return status != PK_SUCCESS ? status : freed;
}

/**
 * Writes a dense matrix in Matrix Market's array format. The file is treated as pk_zcsr_write treats it.
 *
 * @param[in] path path
 * @param[in] a matrix(m, n, lda)
 * @needs to_wide or to_text
 * @generic a
 * @untimed
 */
PK_API pk_status pk_zdense_write(pk_context *ctx, const char *path, pk_layout layout, int64_t m, int64_t n,
                                 const pk_z_t *a, int64_t lda)
{
    PK_ENTER(pk_zdense_write);
    pk_z_t *packed = NULL;
    PK_TAKE_WORKSPACE({&packed, m * n, sizeof *packed});
    if (m > 0 && n > 0) {
        PK_REQUIRE_POINTER(a);
        PK_TRY(pk_z_lacpy(ctx, pk_z_view(layout, m, n, a, lda), pk_z_packed(packed, m, n, 1)));
    }
    return pk_write_matrix_market_array(ctx, path, &pk_z_text_type, m, n, packed);
}
