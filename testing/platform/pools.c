/* With OpenBLAS's pthreads build, whose threads exist from the start, a dense call starts none of OpenMP's. Nor does
 * the first batch, which borrows those threads; later ones may change pools. All batches leave the BLAS alone. */
#include <polykern.h>

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>

enum { ORDER = 900, SMALL_ORDER = 150, BATCH_COUNT = ORDER * ORDER / SMALL_ORDER / SMALL_ORDER };

static int failures;
static _Atomic int products;

#define EXPECT(condition) ((condition) ? (void)0 : (void)(failures++, printf("FAILED: %s\n", #condition)))

typedef void product(int, int, int, int, int, int, double, const double *, int, const double *, int, double, double *,
                     int);

/* It stands in the library's way to the BLAS. */
PK_API product cblas_dgemm;
void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha, const double *a, int lda,
                 const double *b, int ldb, double beta, double *c, int ldc)
{
    products++;
    ((product *)dlsym(RTLD_NEXT, "cblas_dgemm"))(layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

static size_t count_threads(void)
{
    glob_t threads;
    EXPECT(glob("/proc/self/task/*", 0, NULL, &threads) == 0);
    const size_t count = threads.gl_pathc;
    globfree(&threads);
    return count;
}

static void call_dense_routines(pk_context *ctx, int n, double *a, double *b, double *c)
{
    int32_t info = 0;
    double result = 0;
    EXPECT(!pk_laset(ctx, PK_COL_MAJOR, PK_FULL, n, n, 1, 2 * n, a, n));
    EXPECT(!pk_lacpy(ctx, PK_COL_MAJOR, PK_FULL, n, n, a, n, b, n));
    EXPECT(!pk_gemm(ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, n, n, n, 1, a, n, b, n, 0, c, n));
    EXPECT(!pk_posv(ctx, PK_COL_MAJOR, PK_LOWER, n, n, a, n, b, n, &info));
    EXPECT(!pk_trsm(ctx, PK_COL_MAJOR, PK_RIGHT, PK_LOWER, PK_NO_TRANS, PK_NON_UNIT, n, n, 1, a, n, c, n));
    EXPECT(!pk_axpy(ctx, (int64_t)n * n, 1, b, 1, c, 1));
    EXPECT(!pk_dot(ctx, (int64_t)n * n, b, 1, b, 1, &result) && fabs(result - n) < 1e-9); /* B is the identity */
    EXPECT(!pk_lange(ctx, PK_COL_MAJOR, PK_ONE_NORM, n, n, b, n, &result) && fabs(result - 1) < 1e-9);
}

static void call_small_batches(pk_context *ctx, size_t threads, double *a, double *b, double *c)
{
    enum { N = 6, STRIDE = N * N, COUNT = ORDER * ORDER / STRIDE };
    static int32_t pivots[N * COUNT];
    static int32_t info[COUNT];
    static double copy[STRIDE * COUNT];
    for (int i = 0; i < STRIDE * COUNT; i++)
        a[i] = b[i] = c[i] = copy[i] = i % STRIDE % (N + 1) == 0 ? 2 * N : 1;
    EXPECT(!pk_gels_batch_strided(ctx, PK_COL_MAJOR, PK_NO_TRANS, N, N, N, copy, N, STRIDE, c, N, STRIDE, info, COUNT));
    EXPECT(count_threads() == threads && fabs(c[STRIDE * COUNT - 1] - 1) < 1e-12);
    EXPECT(!pk_getrf_batch_strided(ctx, PK_COL_MAJOR, N, N, a, N, STRIDE, pivots, N, info, COUNT));
    EXPECT(!pk_getrs_batch_strided(ctx, PK_COL_MAJOR, PK_NO_TRANS, N, N, a, N, STRIDE, pivots, N, b, N, STRIDE, COUNT));
    EXPECT(fabs(b[STRIDE * COUNT - 1] - 1) < 1e-12); /* B is the identity */
    EXPECT(!pk_geqrf_batch_strided(ctx, PK_COL_MAJOR, N, N, a, N, STRIDE, c, N, COUNT));
    EXPECT(!pk_syev_batch_strided(ctx, PK_COL_MAJOR, PK_VECTORS, PK_UPPER, N, a, N, STRIDE, c, N, info, COUNT));
}

int main(void)
{
    static double a[ORDER * ORDER];
    static double b[ORDER * ORDER];
    static double c[ORDER * ORDER];
    pk_context *ctx = NULL;
    EXPECT(!pk_context_create(&ctx, PK_BACKEND_CPU, 0));
    const size_t threads = count_threads();
    EXPECT(threads > 1);
    call_dense_routines(ctx, ORDER / 3, a, b, c);
    call_dense_routines(ctx, ORDER, a, b, c);
    EXPECT(count_threads() == threads && products > 0);

    const int64_t stride = (int64_t)SMALL_ORDER * SMALL_ORDER;
    int32_t info[BATCH_COUNT];
    products = 0;
    call_small_batches(ctx, threads, a, b, c);
    EXPECT(!pk_gemm_batch_strided(ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, SMALL_ORDER, SMALL_ORDER, SMALL_ORDER, 1,
                                  a, SMALL_ORDER, stride, b, SMALL_ORDER, stride, 0, c, SMALL_ORDER, stride,
                                  BATCH_COUNT));
    EXPECT(!pk_potrf_batch_strided(ctx, PK_COL_MAJOR, PK_LOWER, 2 * SMALL_ORDER, c, 2 * SMALL_ORDER, 4 * stride, info,
                                   BATCH_COUNT / 4));
    EXPECT(products == 0);
    return pk_context_destroy(ctx) || failures;
}
