/* The level-3 routines of the Fortran BLAS. Their parameters have the library's names, which its messages use. */
#include "netlib/adapter.h"

//% if type.cblas
typedef struct {
    pk_context *ctx;
    pk_z_t *a, *b, *c;
} call;

/* Of op(X), which is rows x cols. */
static pk_z_t *operand(const char *trans, const pk_z_t *x, int rows, int cols, int ld)
{
    const bool as_stored = trans_of(trans) == PK_NO_TRANS;
    return copy_in(x, as_stored ? rows : cols, as_stored ? cols : rows, ld, sizeof *x);
}

FORTRAN(PK_Z_PREFIX, gemm, const char *transa, const char *transb, const int *m, const int *n, const int *k,
        const pk_z_t *alpha, const pk_z_t *a, const int *lda, const pk_z_t *b, const int *ldb, const pk_z_t *beta,
        pk_z_t *c, const int *ldc)
{
    call x = {.ctx = begin_call(&gemm_routine)};
    x.a = operand(transa, a, *m, *k, *lda);
    x.b = operand(transb, b, *k, *n, *ldb);
    x.c = operand("N", c, *m, *n, *ldc);
    end_call(pk_zgemm(x.ctx, PK_COL_MAJOR, trans_of(transa), trans_of(transb), *m, *n, *k, *alpha, x.a, *lda, x.b, *ldb,
                      *beta, x.c, *ldc),
             c);
}

/* A square A beside an m x n B. */
static call begin_sided(fortran_routine *routine, const char *side, int m, int n, const pk_z_t *a, int lda,
                        const pk_z_t *b, int ldb)
{
    const int order = side_of(side) == PK_LEFT ? m : n;
    call x = {.ctx = begin_call(routine)};
    x.a = operand("N", a, order, order, lda);
    x.b = operand("N", b, m, n, ldb);
    return x;
}

#define TRIANGULAR(name, entry)                                                                                        \
    FORTRAN(PK_Z_PREFIX, name, const char *side, const char *uplo, const char *trans, const char *diag, const int *m,  \
            const int *n, const pk_z_t *alpha, const pk_z_t *a, const int *lda, pk_z_t *b, const int *ldb)             \
    {                                                                                                                  \
        const call x = begin_sided(&name##_routine, side, *m, *n, a, *lda, b, *ldb);                                   \
        end_call(entry(x.ctx, PK_COL_MAJOR, side_of(side), uplo_of(uplo), trans_of(trans), diag_of(diag), *m, *n,      \
                       *alpha, x.a, *lda, x.b, *ldb),                                                                  \
                 b);                                                                                                   \
    }

#define SYMMETRIC(name, entry)                                                                                         \
    FORTRAN(PK_Z_PREFIX, name, const char *side, const char *uplo, const int *m, const int *n, const pk_z_t *alpha,    \
            const pk_z_t *a, const int *lda, const pk_z_t *b, const int *ldb, const pk_z_t *beta, pk_z_t *c,           \
            const int *ldc)                                                                                            \
    {                                                                                                                  \
        call x = begin_sided(&name##_routine, side, *m, *n, a, *lda, b, *ldb);                                         \
        x.c = operand("N", c, *m, *n, *ldc);                                                                           \
        end_call(entry(x.ctx, PK_COL_MAJOR, side_of(side), uplo_of(uplo), *m, *n, *alpha, x.a, *lda, x.b, *ldb, *beta, \
                       x.c, *ldc),                                                                                     \
                 c);                                                                                                   \
    }

#define RANK_K(name, entry, scalar)                                                                                    \
    FORTRAN(PK_Z_PREFIX, name, const char *uplo, const char *trans, const int *n, const int *k, const scalar *alpha,   \
            const pk_z_t *a, const int *lda, const scalar *beta, pk_z_t *c, const int *ldc)                            \
    {                                                                                                                  \
        call x = {.ctx = begin_call(&name##_routine)};                                                                 \
        x.a = operand(trans, a, *n, *k, *lda);                                                                         \
        x.c = operand("N", c, *n, *n, *ldc);                                                                           \
        end_call(                                                                                                      \
            entry(x.ctx, PK_COL_MAJOR, uplo_of(uplo), trans_of(trans), *n, *k, *alpha, x.a, *lda, *beta, x.c, *ldc),   \
            c);                                                                                                        \
    }

#define RANK_2K(name, entry, scalar)                                                                                   \
    FORTRAN(PK_Z_PREFIX, name, const char *uplo, const char *trans, const int *n, const int *k, const pk_z_t *alpha,   \
            const pk_z_t *a, const int *lda, const pk_z_t *b, const int *ldb, const scalar *beta, pk_z_t *c,           \
            const int *ldc)                                                                                            \
    {                                                                                                                  \
        call x = {.ctx = begin_call(&name##_routine)};                                                                 \
        x.a = operand(trans, a, *n, *k, *lda);                                                                         \
        x.b = operand(trans, b, *n, *k, *ldb);                                                                         \
        x.c = operand("N", c, *n, *n, *ldc);                                                                           \
        end_call(entry(x.ctx, PK_COL_MAJOR, uplo_of(uplo), trans_of(trans), *n, *k, *alpha, x.a, *lda, x.b, *ldb,      \
                       *beta, x.c, *ldc),                                                                              \
                 c);                                                                                                   \
    }

TRIANGULAR(trmm, pk_ztrmm)
TRIANGULAR(trsm, pk_ztrsm)
SYMMETRIC(symm, pk_zsymm)
RANK_K(syrk, pk_zsyrk, pk_z_t)
RANK_2K(syr2k, pk_zsyr2k, pk_z_t)
//% if type.complex
SYMMETRIC(hemm, pk_zhemm)
RANK_K(herk, pk_zherk, pk_z_real_t)
RANK_2K(her2k, pk_zher2k, pk_z_real_t)
//% endif
//% endif
