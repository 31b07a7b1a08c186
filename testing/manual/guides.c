/* The pieces of code in the guides, each with what it needs to run, and a look at its result. */
#include <polykern.h>

#include <math.h>
#include <stdio.h>

#ifdef PK_D_PREFIX

static bool is_near(double x, double y) { return fabs(x - y) < 1e-12; }

static bool contexts(void)
{
    pk_context *ctx;
    if (pk_context_create(&ctx, PK_BACKEND_AUTO, 0) != PK_SUCCESS)
        fprintf(stderr, "%s\n", pk_context_error(NULL));
    return ctx && pk_context_destroy(ctx) == PK_SUCCESS;
}

static bool versions(void)
{
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", PK_VERSION_MAJOR, PK_VERSION_MINOR, PK_VERSION_PATCH);
    return pk_version() == PK_HEADER_VERSION && pk_version() >= PK_VERSION_OF(0, 1, 0) &&
           strcmp(text, pk_version_string()) == 0;
}

static bool dense_matrices(pk_context *ctx)
{
    const int64_t m = 3;
    const int64_t n = 2;
    const double a[] = {1, 1, 1, 0, 1, 2};
    double gram[4];
    double norm;

    pk_gemm(ctx, PK_COL_MAJOR, PK_TRANS, PK_NO_TRANS, n, n, m, 1.0, a, m, a, m, 0.0, gram, n); /* A^T A */
    pk_lange(ctx, PK_COL_MAJOR, PK_ONE_NORM, n, n, gram, n, &norm);
    return norm == 8;
}

static bool emulation(pk_context *ctx)
{
    const int64_t n = 1;
    const double a[] = {3};
    double c[1];

    int64_t emulated;
    int64_t fallen_back;
    pk_context_set_emulation(ctx, PK_EMULATE_ALL_TYPES); /* or run with PK_EMULATE=1 */
    pk_gemm(ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, n, n, n, 1.0, a, n, a, n, 0.0, c, n);
    pk_count_emulated_blocks(ctx, &emulated, &fallen_back); /* waits; both are 0 on the CPU */
    return c[0] == 9 && emulated == 0 && fallen_back == 0;
}

static bool least_squares(pk_context *ctx)
{
    /* The line through (0, 6), (1, 0) and (2, 0) with the least squared error. */
    double a[] = {1, 1, 1, 0, 1, 2};
    double b[] = {6, 0, 0};
    int32_t info;
    if (pk_gels(ctx, PK_COL_MAJOR, PK_NO_TRANS, 3, 2, 1, a, 3, b, 3, &info) == PK_SINGULAR)
        printf("column %d depends on those before it: use pk_gelsy\n", info);
    else
        printf("y = %g + %g x\n", b[0], b[1]); /* 5 and -3 */
    return is_near(b[0], 5) && is_near(b[1], -3);
}

static bool eigenvalues(pk_context *ctx)
{
    /* Two springs in a row. Each column of `a` becomes a mode, and `w` has the squares of the frequencies. */
    double a[] = {2, -1, -1, 2};
    double w[2];
    int32_t info;
    if (pk_syev(ctx, PK_COL_MAJOR, PK_VECTORS, PK_LOWER, 2, a, 2, w, &info) == PK_SUCCESS)
        printf("%g %g\n", w[0], w[1]); /* 1 and 3 */
    return info == 0 && is_near(w[0], 1) && is_near(w[1], 3) && is_near(a[0] * a[1], 0.5);
}

static bool refinement(pk_context *ctx)
{
    const int64_t n = 2;
    const double a[] = {1, 1, 1, 1 + 0x1p-44};
    const double b[] = {3, 3 + 0x1p-43};
    double x[2];

    pk_solve_report report;
    if (pk_gesv_refined(ctx, PK_COL_MAJOR, n, 1, a, n, b, n, x, n, &report) == PK_SUCCESS)
        printf("factored in %s; the error is below %.1e\n", report.factor_type, report.error_bound);
    return x[0] == 1 && x[1] == 2 && strcmp(report.factor_type, "d") == 0;
}

static bool double_doubles(pk_context *ctx)
{
#ifdef PK_DD_PREFIX
    pk_dd_t tenth;
    char text[100];
    pk_from_string(ctx, "0.1", &tenth);
    const pk_dd_t x = pk_dd_abs(pk_dd_sub(pk_dd_sqrt(tenth), pk_dd_one()));
    pk_to_string(ctx, &x, 30, text, sizeof text); /* 0.683772233983162066800110645557 */
    return strcmp(text, "0.683772233983162066800110645557") == 0 && pk_dd_less(x, pk_dd_make(x.hi, x.lo + 0x1p-100)) &&
           !pk_dd_less(x, x) && !pk_dd_less(x, tenth) && !pk_dd_less(pk_dd_make(NAN, 0), x);
#else
    return ctx != NULL;
#endif
}

static bool moduli(void)
{
    bool is_right = true;
#if defined PK_ZZ_PREFIX && defined PK_DD_PREFIX
    for (int exponent = -1070; exponent <= 1020; exponent += 10) {
        const pk_zz_t x = pk_zz_make(pk_dd_make(ldexp(-3, exponent), 0), pk_dd_make(ldexp(4, exponent), 0));
        is_right &= pk_dd_equal(pk_zz_abs(x), pk_dd_make(ldexp(5, exponent), 0));
    }
    const pk_dd_t root = pk_zz_abs(pk_zz_make(pk_dd_one(), pk_dd_one()));
    is_right &= root.hi == 0x1.6a09e667f3bcdp0 && fabs(root.lo + 0x1.bdd3413b26456p-54) < 0x1p-103;
    is_right &= pk_dd_is_zero(pk_zz_abs(pk_zz_zero()));
    is_right &= pk_zz_abs(pk_zz_make(pk_dd_one(), pk_dd_make(-INFINITY, 0))).hi == INFINITY;
#endif
    return is_right;
}

static bool batches(pk_context *ctx)
{
    const int64_t count = 3;
    double a[3 * 64] = {0};
    double b[3 * 8];
    int32_t ipiv[3 * 8];
    int32_t info[3];
    for (int i = 0; i < 3 * 8; i++) { /* each matrix doubles a vector and reverses it */
        a[8 * i + 7 - i % 8] = 2;
        b[i] = i;
    }

    /* Systems of order 8, each with one right-hand side. */
    pk_gesv_batch_strided(ctx, PK_COL_MAJOR, 8, 1, a, 8, 64, ipiv, 8, b, 8, 8, info, count);
    return b[0] == 3.5 && b[23] == 8 && info[2] == 0;
}

static bool plans(pk_context *ctx)
{
    int32_t offsets[] = {0, 2, 3};
    int32_t indices[] = {0, 2, 1};
    double values[] = {1, 1, 1};
    const double new_values[] = {1, 2, 3};
    const double x[] = {1, 10, 100};
    const double alpha = 2;
    const double beta = 1;
    double y[] = {1, 1};
    pk_dcsr a = {.rows = 2, .cols = 3, .nnz = 3, .row_ptr = offsets, .col_ind = indices, .values = values};

    pk_dplan *plan;
    const char *picked;
    pk_plan_create(ctx, PK_NO_TRANS, &a, &plan); /* a's arrays may now be freed */
    pk_plan_describe(ctx, plan, &picked);        /* "sliced ELL, 16-bit offsets, 1% padding, 4096 bytes" */
    pk_plan_update(ctx, plan, new_values);       /* in the order of a.values */
    pk_plan_mv(ctx, alpha, plan, x, beta, y);
    pk_plan_destroy(ctx, plan);
    return y[0] == 403 && y[1] == 61;
}

static bool counting(pk_context *ctx)
{
    const int64_t m = 2;
    const int64_t n = 2;
    const double dense[] = {0, 5, 7, 0};

    pk_dcsr a = {.rows = m, .cols = n};
    pk_malloc(ctx, &a.row_ptr, (m + 1) * sizeof(int32_t));
    pk_dense2csr_count(ctx, PK_COL_MAJOR, dense, m, &a);
    pk_malloc(ctx, &a.col_ind, a.nnz * sizeof(int32_t));
    pk_malloc(ctx, (void **)&a.values, a.nnz * sizeof(double));
    pk_dense2csr(ctx, PK_COL_MAJOR, dense, m, &a);
    const bool is_right = a.nnz == 2 && a.values[0] == 7 && a.values[1] == 5;
    return pk_csr_free(ctx, &a) == PK_SUCCESS && is_right;
}

static bool sparse_products(pk_context *ctx)
{
    int32_t offsets[] = {0, 2, 3};
    int32_t indices[] = {0, 1, 1};
    double values[] = {1, 2, 3};
    const pk_dcsr a = {.rows = 2, .cols = 2, .nnz = 3, .row_ptr = offsets, .col_ind = indices, .values = values};
    const pk_dcsr b = a;

    pk_dcsr c = {.rows = a.rows, .cols = b.cols};
    pk_malloc(ctx, &c.row_ptr, (c.rows + 1) * sizeof(int32_t));
    pk_spgemm_count(ctx, &a, &b, &c);
    pk_malloc(ctx, &c.col_ind, c.nnz * sizeof(int32_t));
    pk_malloc(ctx, (void **)&c.values, c.nnz * sizeof(double));
    pk_spgemm(ctx, &a, &b, &c); /* C = A B */
    const bool is_right = c.nnz == 3 && c.values[1] == 8 && c.values[2] == 9;
    return pk_csr_free(ctx, &c) == PK_SUCCESS && is_right;
}

static bool incomplete_factors(pk_context *ctx)
{
    const int64_t nrhs = 1;
    const int64_t ldb = 2;
    int32_t offsets[][3] = {{0, 2, 4}, {0}};
    int32_t indices[][4] = {{0, 1, 0, 1}, {0}};
    double values[][4] = {{2, 1, 4, 6}, {0}};
    double b[] = {4, 16};
    const pk_dcsr a = {
        .rows = 2, .cols = 2, .nnz = 4, .row_ptr = offsets[0], .col_ind = indices[0], .values = values[0]};
    pk_dcsr lu = {.rows = 2, .cols = 2, .nnz = 4, .row_ptr = offsets[1], .col_ind = indices[1], .values = values[1]};

    pk_dsptrsv *lower;
    pk_dsptrsv *upper;
    pk_csr_ilu0(ctx, &a, &lu); /* lu has arrays as large as a's */
    pk_sptrsv_create(ctx, PK_LOWER, PK_NO_TRANS, PK_UNIT, &lu, &lower);
    pk_sptrsv_create(ctx, PK_UPPER, PK_NO_TRANS, PK_NON_UNIT, &lu, &upper);
    pk_sptrsv_solve(ctx, lower, PK_COL_MAJOR, nrhs, b, ldb); /* the solution overwrites B */
    pk_sptrsv_solve(ctx, upper, PK_COL_MAJOR, nrhs, b, ldb);
    pk_sptrsv_destroy(ctx, lower);
    pk_sptrsv_destroy(ctx, upper);
    return b[0] == 1 && b[1] == 2;
}

static bool converting(pk_context *ctx)
{
    const int64_t m = 1;
    const int64_t n = 2;
    const int64_t lda = 2;
    const int64_t ldb = 1;
    const int64_t incx = 1;
    const int64_t incy = 2;
    const double a[] = {1, 2, 3};
    const double *const x = a;
    double b[2] = {0};
    double y[3] = {0};

    pk_convert(ctx, PK_COL_MAJOR, m, n, PK_TYPE_OF(a), a, lda, b, ldb); /* B = A, rounded once to nearest */
    pk_convert(ctx, PK_COL_MAJOR, 1, n, "d", x, incx, y, incy);         /* a vector with strides is a row */
    return b[1] == 3 && y[1] == 0 && y[2] == 2;
}

int main(void)
{
    pk_context *ctx;
    pk_context_create(&ctx, PK_BACKEND_CPU, 0);
    const bool results[] = {
        contexts(),          versions(),     dense_matrices(ctx), least_squares(ctx),   refinement(ctx),
        double_doubles(ctx), moduli(),       batches(ctx),        plans(ctx),           counting(ctx),
        converting(ctx),     emulation(ctx), eigenvalues(ctx),    sparse_products(ctx), incomplete_factors(ctx)};
    int failed = *pk_context_error(ctx) != 0;
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        if (!results[i])
            failed = printf("FAILED: piece %zu %s\n", i, pk_context_error(ctx));
    pk_context_destroy(ctx);
    return failed != 0;
}

#else
int main(void) { return 77; } /* skipped: the guides are in double precision */
#endif
