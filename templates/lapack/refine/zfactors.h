/* A packed copy of A, and its factors, as refinement in another type can use them. */
#ifndef PK_Z_FACTORS_H
#define PK_Z_FACTORS_H

#include "lapack/auxiliary/zdiagonal.h"
#include "lapack/getrf/zgetrf.h"
#include "lapack/potrf/zpotrf.h"

#ifndef PK_DENSE_FACTORS
#define PK_DENSE_FACTORS
typedef struct {
    void *memory;
    int32_t *pivots;
    int64_t order;
    pk_layout layout;
    pk_uplo uplo; /* PK_FULL for LU */
    int exponent; /* the copy is A 2^-exponent */
} pk_dense_factors;
#endif

static inline pk_z_matrix pk_z_view_of_factors(const pk_dense_factors *f)
{
    return pk_z_part(pk_z_view(f->layout, f->order, f->order, f->memory, f->order), f->uplo);
}

static inline pk_status pk_z_factor_copy(pk_context *ctx, const pk_dense_factors *f)
{
    const pk_z_matrix a = pk_z_view_of_factors(f);
    int32_t info = 0;
    if (f->uplo != PK_FULL)
        return pk_z_potrf_and_wait(ctx, a, &info);
    PK_TRY(pk_z_getrf(ctx, a, f->pivots));
    return pk_z_require_nonzero_diagonal(ctx, a, &info);
}

/** For so many packed columns. */
static inline pk_status pk_z_solve_with_copy(pk_context *ctx, const pk_dense_factors *f, void *columns, int64_t count)
{
    const pk_z_matrix b = pk_z_packed(columns, f->order, count, 1);
    return f->uplo != PK_FULL ? pk_z_potrs(ctx, pk_z_view_of_factors(f), b)
                              : pk_z_getrs(ctx, PK_NO_TRANS, pk_z_view_of_factors(f), (pk_pivots){f->pivots, 0}, b);
}

#endif
