/* Keeping whole matrices away from the ends of the range, by powers of two. The types are those of zpowers.h. */
#ifndef PK_Z_EQUILIBRATE_H
#define PK_Z_EQUILIBRATE_H

#include "lapack/auxiliary/zpowers.h"

/** One exponent for each column of each matrix, packed: that of the column's largest element. A triangle stands for a
 *  definite matrix, which its diagonal bounds. */
typedef struct {
    pk_z_matrix a;
    int *exponents;
} pk_zexponents_problem;

PK_KERNEL(pk_zfind_exponents, pk_zexponents_problem);
PK_KERNEL(pk_zlevel_exponents, pk_zexponents_problem); /* gives all of a matrix's columns the greatest */

/** Multiplies element (i, j) by 2^(col_sign excess(of_cols[j]) - excess(of_rows[i])). Either list may be NULL. */
typedef struct {
    pk_z_matrix a;
    const int *of_rows, *of_cols;
    int col_sign;
} pk_zrescale_problem;

PK_KERNEL(pk_zrescale, pk_zrescale_problem);

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
static inline pk_status pk_z_find_exponents(pk_context *ctx, pk_z_matrix a, bool levels, int *exponents)
{
    const pk_zexponents_problem p = {a, exponents};
    PK_TRY(PK_Z_ON_BACKEND(pk_zfind_exponents)(ctx, &p));
    return levels ? PK_Z_ON_BACKEND(pk_zlevel_exponents)(ctx, &p) : PK_SUCCESS;
}

static inline pk_status pk_z_rescale(pk_context *ctx, pk_z_matrix a, const int *of_rows, int col_sign,
                                     const int *of_cols)
{
    const pk_zrescale_problem p = {a, of_rows, of_cols, col_sign};
    return pk_z_is_empty(a) ? PK_SUCCESS : PK_Z_ON_BACKEND(pk_zrescale)(ctx, &p);
}

/** A number that looks random, between 1/2 and 1 in size. It starts iterations, whose bits must not vary. */
PK_INLINE double pk_z_arbitrary(int64_t i)
{
    uint64_t bits = (uint64_t)(i + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U;
    return (bits >> 63 ? -1 : 1) * (0.5 + (double)(bits >> 40 & 0xFFFFF) * 0x1p-21);
}

#endif
