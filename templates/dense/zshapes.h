/* The arguments that a routine shares with its batched forms. */
#ifndef PK_Z_SHAPES_H
#define PK_Z_SHAPES_H

#include "zentry.h"

PK_INLINE pk_status pk_z_check_product(pk_context *ctx, pk_layout layout, pk_trans transa, pk_trans transb, int64_t m,
                                       int64_t n, int64_t k, int64_t lda, int64_t ldb, int64_t ldc)
{
    PK_REQUIRE_LAYOUT(layout);
    PK_REQUIRE_TRANS(transa);
    PK_REQUIRE_TRANS(transb);
    PK_REQUIRE_SIZE(m);
    PK_REQUIRE_SIZE(n);
    PK_REQUIRE_SIZE(k);
    const bool by_columns = layout == PK_COL_MAJOR;
    PK_REQUIRE_LD(lda, a, sizeof(pk_z_t), m, k, by_columns == (transa == PK_NO_TRANS));
    PK_REQUIRE_LD(ldb, b, sizeof(pk_z_t), k, n, by_columns == (transb == PK_NO_TRANS));
    PK_REQUIRE_LD(ldc, c, sizeof(pk_z_t), m, n, by_columns);
    return PK_SUCCESS;
}

PK_INLINE pk_status pk_z_check_triangular(pk_context *ctx, pk_layout layout, pk_side side, pk_uplo uplo, pk_trans trans,
                                          pk_diag diag, int64_t m, int64_t n, int64_t lda, int64_t ldb)
{
    PK_REQUIRE_LAYOUT(layout);
    PK_REQUIRE_SIDE(side);
    PK_REQUIRE_UPLO(uplo);
    PK_REQUIRE_TRANS(trans);
    PK_REQUIRE_DIAG(diag);
    PK_REQUIRE_SIZE(m);
    PK_REQUIRE_SIZE(n);
    if (side == PK_LEFT)
        PK_REQUIRE_RUNS(lda, a, sizeof(pk_z_t), m, m);
    else
        PK_REQUIRE_RUNS(lda, a, sizeof(pk_z_t), n, n);
    PK_REQUIRE_LD(ldb, b, sizeof(pk_z_t), m, n, layout == PK_COL_MAJOR);
    return PK_SUCCESS;
}

/** op(X) of strided matrices in either layout. */
PK_INLINE pk_z_matrices pk_z_strided(pk_layout layout, pk_trans trans, const pk_z_t *first, int64_t ld, int64_t stride)
{
    const pk_z_matrices x = pk_z_matrices_of(trans, first, ld, stride);
    return layout == PK_COL_MAJOR ? x : pk_z_transposed(x);
}

/** The stride between the rows x cols matrices of `array`, whose columns are contiguous, or else its rows. */
static inline pk_strided_shape pk_z_shape(int64_t rows, int64_t cols, bool by_columns, int64_t ld, int64_t stride,
                                          int64_t count)
{
    return (pk_strided_shape){by_columns ? rows : cols, by_columns ? cols : rows, ld, stride, count, sizeof(pk_z_t)};
}

#define PK_REQUIRE_STRIDE(array, access, rows, cols, by_columns)                                                       \
    PK_TRY(pk_check_stride(ctx, #array, access, pk_z_shape(rows, cols, by_columns, ld##array, stride_##array, count)))

#endif
