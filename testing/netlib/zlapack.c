/* LAPACK's routines for general and definite systems, QR, least squares, eigenvalues and singular values. Their
 * parameters have the library's names.
 */
#include "netlib/adapter.h"

//% if type.cblas
#define MATRIX(x, rows, cols) ((pk_z_t *)copy_in(x, rows, cols, *ld##x, sizeof *(x)))
#define VECTOR(x, length) copy_in(x, length, 1, length, sizeof *(x))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define RESULTS(...) ((void *[4]){__VA_ARGS__})

/* Answers a query of the workspace. */
#define NEEDS_NO_WORK()                                                                                                \
    do {                                                                                                               \
        if (*lwork == -1) {                                                                                            \
            *work = pk_z_one();                                                                                        \
            *info = 0;                                                                                                 \
            return;                                                                                                    \
        }                                                                                                              \
    } while (0)

/* So that the tests of bad arguments get past the library's lack of workspace. */
static const char *short_work(pk_status status, int lwork, int least)
{
    return (status == PK_SUCCESS || status == PK_SINGULAR) && lwork < least ? "lwork" : NULL;
}

/* The real types refuse C, and the complex ones T. */
static pk_trans adjoint_of(const char *letter)
{
    return trans_of(letter) == (PK_Z_IS_COMPLEX ? PK_TRANS : PK_CONJ_TRANS) ? 0 : trans_of(letter);
}

FORTRAN(PK_Z_PREFIX, getrf, const int *m, const int *n, pk_z_t *a, const int *lda, int *ipiv, int *info)
{
    pk_context *const ctx = begin_call(&getrf_routine);
    pk_z_t *const copy = MATRIX(a, *m, *n);
    const pk_status status = pk_zgetrf(ctx, PK_COL_MAJOR, *m, *n, copy, *lda, VECTOR(ipiv, MIN(*m, *n)), info);
    *info = end_lapack_call(status, NULL, *info, RESULTS(a, ipiv));
}

FORTRAN(PK_Z_PREFIX, getrs, const char *trans, const int *n, const int *nrhs, const pk_z_t *a, const int *lda,
        const int *ipiv, pk_z_t *b, const int *ldb, int *info)
{
    pk_context *const ctx = begin_call(&getrs_routine);
    pk_z_t *const x = MATRIX(b, *n, *nrhs);
    const pk_status status =
        pk_zgetrs(ctx, PK_COL_MAJOR, trans_of(trans), *n, *nrhs, MATRIX(a, *n, *n), *lda, VECTOR(ipiv, *n), x, *ldb);
    *info = end_lapack_call(status, NULL, 0, RESULTS(b));
}

FORTRAN(PK_Z_PREFIX, gesv, const int *n, const int *nrhs, pk_z_t *a, const int *lda, int *ipiv, pk_z_t *b,
        const int *ldb, int *info)
{
    pk_context *const ctx = begin_call(&gesv_routine);
    pk_z_t *const copy = MATRIX(a, *n, *n);
    pk_z_t *const x = MATRIX(b, *n, *nrhs);
    const pk_status status = pk_zgesv(ctx, PK_COL_MAJOR, *n, *nrhs, copy, *lda, VECTOR(ipiv, *n), x, *ldb, info);
    *info = end_lapack_call(status, NULL, *info, RESULTS(a, b, ipiv));
}

FORTRAN(PK_Z_PREFIX, getri, const int *n, pk_z_t *a, const int *lda, const int *ipiv, pk_z_t *work, const int *lwork,
        int *info)
{
    NEEDS_NO_WORK();
    pk_context *const ctx = begin_call(&getri_routine);
    pk_z_t *const copy = MATRIX(a, *n, *n);
    const pk_status status = pk_zgetri(ctx, PK_COL_MAJOR, *n, copy, *lda, VECTOR(ipiv, *n), info);
    *info = end_lapack_call(status, short_work(status, *lwork, *n), *info, RESULTS(a));
}

/* The complex types' last workspace is real, and the real types' of integers. */
FORTRAN(PK_Z_PREFIX, gecon, const char *norm, const int *n, const pk_z_t *a, const int *lda, const pk_z_real_t *anorm,
        pk_z_real_t *rcond, void *work, void *more_work, int *info)
{
    pk_context *const ctx = begin_call(&gecon_routine);
    const pk_norm which = *norm == '1' ? PK_ONE_NORM : constant_of(norm, "OI", PK_ONE_NORM);
    *info = end_lapack_call(pk_zgecon(ctx, PK_COL_MAJOR, which, *n, MATRIX(a, *n, *n), *lda, *anorm, rcond), NULL, 0,
                            RESULTS(NULL));
    (void)work, (void)more_work;
}

FORTRAN(PK_Z_PREFIX, pocon, const char *uplo, const int *n, const pk_z_t *a, const int *lda, const pk_z_real_t *anorm,
        pk_z_real_t *rcond, void *work, void *more_work, int *info)
{
    pk_context *const ctx = begin_call(&pocon_routine);
    *info = end_lapack_call(pk_zpocon(ctx, PK_COL_MAJOR, uplo_of(uplo), *n, MATRIX(a, *n, *n), *lda, *anorm, rcond),
                            NULL, 0, RESULTS(NULL));
    (void)work, (void)more_work;
}

#define IN_TRIANGLE(name, entry)                                                                                       \
    FORTRAN(PK_Z_PREFIX, name, const char *uplo, const int *n, pk_z_t *a, const int *lda, int *info)                   \
    {                                                                                                                  \
        pk_context *const ctx = begin_call(&name##_routine);                                                           \
        const pk_status status = entry(ctx, PK_COL_MAJOR, uplo_of(uplo), *n, MATRIX(a, *n, *n), *lda, info);           \
        *info = end_lapack_call(status, NULL, *info, RESULTS(a));                                                      \
    }

IN_TRIANGLE(potrf, pk_zpotrf)
IN_TRIANGLE(potri, pk_zpotri)

FORTRAN(PK_Z_PREFIX, potrs, const char *uplo, const int *n, const int *nrhs, const pk_z_t *a, const int *lda, pk_z_t *b,
        const int *ldb, int *info)
{
    pk_context *const ctx = begin_call(&potrs_routine);
    pk_z_t *const x = MATRIX(b, *n, *nrhs);
    *info = end_lapack_call(pk_zpotrs(ctx, PK_COL_MAJOR, uplo_of(uplo), *n, *nrhs, MATRIX(a, *n, *n), *lda, x, *ldb),
                            NULL, 0, RESULTS(b));
}

FORTRAN(PK_Z_PREFIX, posv, const char *uplo, const int *n, const int *nrhs, pk_z_t *a, const int *lda, pk_z_t *b,
        const int *ldb, int *info)
{
    pk_context *const ctx = begin_call(&posv_routine);
    pk_z_t *const copy = MATRIX(a, *n, *n);
    const pk_status status =
        pk_zposv(ctx, PK_COL_MAJOR, uplo_of(uplo), *n, *nrhs, copy, *lda, MATRIX(b, *n, *nrhs), *ldb, info);
    *info = end_lapack_call(status, NULL, *info, RESULTS(a, b));
}

FORTRAN(PK_Z_PREFIX, geqrf, const int *m, const int *n, pk_z_t *a, const int *lda, pk_z_t *tau, pk_z_t *work,
        const int *lwork, int *info)
{
    NEEDS_NO_WORK();
    pk_context *const ctx = begin_call(&geqrf_routine);
    pk_z_t *const copy = MATRIX(a, *m, *n);
    const pk_status status = pk_zgeqrf(ctx, PK_COL_MAJOR, *m, *n, copy, *lda, VECTOR(tau, MIN(*m, *n)));
    *info = end_lapack_call(status, short_work(status, *lwork, *m > 0 ? *n : 0), 0, RESULTS(a, tau));
}

#define FORM_Q(name)                                                                                                   \
    FORTRAN(PK_Z_PREFIX, name, const int *m, const int *n, const int *k, pk_z_t *a, const int *lda, const pk_z_t *tau, \
            pk_z_t *work, const int *lwork, int *info)                                                                 \
    {                                                                                                                  \
        NEEDS_NO_WORK();                                                                                               \
        pk_context *const ctx = begin_call(&name##_routine);                                                           \
        pk_z_t *const copy = MATRIX(a, *m, *n);                                                                        \
        const pk_status status = pk_zungqr(ctx, PK_COL_MAJOR, *m, *n, *k, copy, *lda, VECTOR(tau, *k));                \
        *info = end_lapack_call(status, short_work(status, *lwork, *n), 0, RESULTS(a));                                \
    }

#define MULTIPLY_BY_Q(name)                                                                                            \
    FORTRAN(PK_Z_PREFIX, name, const char *side, const char *trans, const int *m, const int *n, const int *k,          \
            const pk_z_t *a, const int *lda, const pk_z_t *tau, pk_z_t *c, const int *ldc, pk_z_t *work,               \
            const int *lwork, int *info)                                                                               \
    {                                                                                                                  \
        NEEDS_NO_WORK();                                                                                               \
        pk_context *const ctx = begin_call(&name##_routine);                                                           \
        const bool on_left = side_of(side) == PK_LEFT;                                                                 \
        pk_z_t *const copy = MATRIX(c, *m, *n);                                                                        \
        const pk_status status = pk_zunmqr(ctx, PK_COL_MAJOR, side_of(side), adjoint_of(trans), *m, *n, *k,            \
                                           MATRIX(a, on_left ? *m : *n, *k), *lda, VECTOR(tau, *k), copy, *ldc);       \
        *info = end_lapack_call(status, short_work(status, *lwork, on_left ? *n : *m), 0, RESULTS(c));                 \
    }

#if PK_Z_IS_COMPLEX
FORM_Q(ungqr)
MULTIPLY_BY_Q(unmqr)
#define REAL_WORK const pk_z_real_t *rwork __attribute__((unused)),
#else
FORM_Q(orgqr)
MULTIPLY_BY_Q(ormqr)
#define REAL_WORK
#endif

FORTRAN(PK_Z_PREFIX, gels, const char *trans, const int *m, const int *n, const int *nrhs, pk_z_t *a, const int *lda,
        pk_z_t *b, const int *ldb, pk_z_t *work, const int *lwork, int *info)
{
    NEEDS_NO_WORK();
    pk_context *const ctx = begin_call(&gels_routine);
    pk_z_t *const copy = MATRIX(a, *m, *n);
    const pk_status status = pk_zgels(ctx, PK_COL_MAJOR, adjoint_of(trans), *m, *n, *nrhs, copy, *lda,
                                      MATRIX(b, MAX(*m, *n), *nrhs), *ldb, info);
    *info = end_lapack_call(status, short_work(status, *lwork, MIN(*m, *n) + MAX(MIN(*m, *n), *nrhs)), *info,
                            RESULTS(a, b));
}

FORTRAN(PK_Z_PREFIX, gelsy, const int *m, const int *n, const int *nrhs, pk_z_t *a, const int *lda, pk_z_t *b,
        const int *ldb, int *jpvt, const pk_z_real_t *rcond, int *rank, pk_z_t *work, const int *lwork,
        REAL_WORK int *info)
{
    NEEDS_NO_WORK();
    pk_context *const ctx = begin_call(&gelsy_routine);
    pk_z_t *const x = MATRIX(b, MAX(*m, *n), *nrhs);
    int32_t *const order = VECTOR(jpvt, *n);
    pk_z_t *const copy = MATRIX(a, *m, *n);
    int64_t found = 0;
    const pk_status status = pk_zgelsy(ctx, PK_COL_MAJOR, *m, *n, *nrhs, copy, *lda, x, *ldb, order, *rcond, &found);
    *rank = (int)found;
    *info = end_lapack_call(status, short_work(status, *lwork, MIN(*m, *n) + *n + 1), 0, RESULTS(b, jpvt, a));
}

#define EIGENVALUES(name)                                                                                              \
    FORTRAN(PK_Z_PREFIX, name, const char *jobz, const char *uplo, const int *n, pk_z_t *a, const int *lda,            \
            pk_z_real_t *w, pk_z_t *work, const int *lwork, REAL_WORK int *info)                                       \
    {                                                                                                                  \
        NEEDS_NO_WORK();                                                                                               \
        pk_context *const ctx = begin_call(&name##_routine);                                                           \
        pk_z_t *const copy = MATRIX(a, *n, *n);                                                                        \
        const pk_status status = pk_zheev(ctx, PK_COL_MAJOR, constant_of(jobz, "VN", PK_VECTORS), uplo_of(uplo), *n,   \
                                          copy, *lda, VECTOR(w, *n), info);                                            \
        *info = end_lapack_call(status, short_work(status, *lwork, MAX(1, (PK_Z_IS_COMPLEX ? 2 : 3) * *n - 1)), *info, \
                                RESULTS(a, w));                                                                        \
    }

#if PK_Z_IS_COMPLEX
EIGENVALUES(heev)
#else
EIGENVALUES(syev)
#endif

/* A factor that is to overwrite A is computed in a second copy of A's array. */
FORTRAN(PK_Z_PREFIX, gesvd, const char *jobu, const char *jobvt, const int *m, const int *n, pk_z_t *a, const int *lda,
        pk_z_real_t *s, pk_z_t *u, const int *ldu, pk_z_t *vt, const int *ldvt, pk_z_t *work, const int *lwork,
        REAL_WORK int *info)
{
    NEEDS_NO_WORK();
    pk_context *const ctx = begin_call(&gesvd_routine);
    const int k = MIN(*m, *n);
    const bool u_overwrites = constant_of(jobu, "O", 1);
    const bool vt_overwrites = constant_of(jobvt, "O", 1) && !u_overwrites;
    const pk_job of_u = u_overwrites ? PK_VECTORS : constant_of(jobu, "SNA", PK_VECTORS);
    const pk_job of_vt = vt_overwrites ? PK_VECTORS : constant_of(jobvt, "SNA", PK_VECTORS);
    const pk_z_t *const copy = MATRIX(a, *m, *n);
    pk_z_real_t *const values = VECTOR(s, k);
    pk_z_t *const left = u_overwrites ? MATRIX(a, *m, *n)
                                      : MATRIX(u, *m,
                                               of_u == PK_ALL_VECTORS ? *m
                                               : of_u == PK_VECTORS   ? k
                                                                      : 0);
    pk_z_t *const right = vt_overwrites ? MATRIX(a, *m, *n)
                                        : MATRIX(vt,
                                                 of_vt == PK_ALL_VECTORS ? *n
                                                 : of_vt == PK_VECTORS   ? k
                                                                         : 0,
                                                 *n);
    const pk_status status = pk_zgesvd(ctx, PK_COL_MAJOR, of_u, of_vt, *m, *n, copy, *lda, values, left,
                                       u_overwrites ? *lda : *ldu, right, vt_overwrites ? *lda : *ldvt, info);
    *info = end_lapack_call(status, NULL, *info, RESULTS(NULL, s, u_overwrites ? a : u, vt_overwrites ? a : vt));
}
//% endif
