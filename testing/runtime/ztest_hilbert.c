/* Hilbert's matrix of order 16 has the condition 2e22. Times the least common multiple of 1 to 31, it is exact in
 * doubles, and so are the sums of its rows: the solution for those is all ones. */
#include "routines/ztester.h"

enum { ORDER = 16 };
static const double MULTIPLE = 72201776446800;
static const double CONDITION = 2e22;

static void test_hilbert(test_case *t)
{
    if (!PK_Z_HAS_CHOLESKY || t->type->epsilon > 0x1p-52) {
        t->skipped = "the type cannot factor Hilbert's matrix";
        return;
    }
    pk_z_t host[ORDER * (ORDER + 1)];
    for (int i = 0; i < ORDER; i++) {
        double sum = 0;
        for (int j = 0; j < ORDER; j++) {
            t->type->set(host, i + j * ORDER, pk_wide_make(MULTIPLE / (i + j + 1), 0));
            sum += MULTIPLE / (i + j + 1);
        }
        t->type->set(host, i + ORDER * ORDER, pk_wide_make(sum, 0));
    }
    pk_z_t *const a = add_elements(t, "the system", OUTPUT, COUNT_OF(host))->data;
    pk_z_t *const b = a + ORDER * ORDER;
    int32_t info = -1;
    EXPECT_OK(pk_upload(t->ctx, a, host, sizeof host));
    const pk_status status = pk_zposv(t->ctx, PK_COL_MAJOR, PK_LOWER, ORDER, 1, a, ORDER, b, ORDER, &info);
    EXPECT_OK(pk_download(t->ctx, host, b, ORDER * sizeof *b));

    double error = 0;
    for (int i = 0; i < ORDER; i++)
        error += fabs(t->type->get(host, i).re.hi - 1) / ORDER;
    if (CONDITION * t->type->epsilon < 1)
        EXPECT(status == PK_SUCCESS && info == 0 && error <= CONDITION * t->type->epsilon);
    else /* which shows that the system tells the types apart */
        EXPECT(status == PK_NOT_POSITIVE_DEFINITE ? info > 0 : error > 0.1);
}

PK_Z_FLOATING_TEST("Hilbert's matrix", test_hilbert)

/* The first column of the inverse is known, and made of integers. Up to order 11 the condition number is at most 5e14.
 */
static void expect_refined(test_case *t, pk_z_t *a, int order, bool is_cholesky)
{
    pk_z_t host[ORDER * (ORDER + 1)];
    for (int at = 0; at < order * order; at++)
        t->type->set(host, at, pk_wide_make(MULTIPLE / (at % order + (int)(at / order) + 1), 0));
    for (int i = 0; i < order; i++)
        t->type->set(host, order * order + i, pk_wide_make(i == 0 ? MULTIPLE : 0, 0));
    pk_z_t *const b = a + order * order;
    pk_z_t *const x = b + order;
    pk_solve_report report;
    EXPECT_OK(pk_upload(t->ctx, a, host, order * (order + 1) * sizeof *a));
    const pk_status status =
        is_cholesky ? pk_zposv_refined(t->ctx, PK_COL_MAJOR, PK_UPPER, order, 1, a, order, b, order, x, order, &report)
                    : pk_zgesv_refined(t->ctx, PK_COL_MAJOR, order, 1, a, order, b, order, x, order, &report);
    if (order == ORDER && CONDITION * t->type->epsilon > 1) {
        EXPECT(status == PK_SINGULAR || (is_cholesky && status == PK_NOT_POSITIVE_DEFINITE));
        return;
    }
    EXPECT_OK(status);
    double exact = order * order;
    double largest = 0;
    double error = 0;
    for (int i = 0; i < order; i++) {
        const pk_wide found = pk_z_get(t, x + i);
        error = fmax(error, fabs(pk_wide_to_double(found.re) - exact + found.re.lo));
        largest = fmax(largest, fabs(exact));
        exact = rint((double)(-(long double)exact * (order - i - 1) * (order + i + 1) / ((i + 1) * (i + 2))));
    }
    EXPECT(error <= report.error_bound * largest && report.error_bound <= (order == ORDER ? 1e-7 : 0x1p-48));
}

static void test_refinement(test_case *t)
{
    if (!PK_Z_HAS_QR || t->type->epsilon > 0x1p-52 || (t->type->epsilon > 0x1p-100 && !PK_Z_HAS_HIGHER)) {
        t->skipped = "the type cannot solve Hilbert's systems to 15 digits";
        return;
    }
    pk_z_t *const a = add_elements(t, "the system", OUTPUT, ORDER * (ORDER + 2))->data;
    for (int order = 2; order <= ORDER; order += order < 11 ? 1 : ORDER - 11) {
        expect_refined(t, a, order, false);
        expect_refined(t, a, order, true);
    }
}

PK_Z_FLOATING_TEST("refinement on Hilbert's matrices", test_refinement)

/* By Sylvester's law of inertia in MPFR, each eigenvalue lies within a few rounding errors on the greatest. In
 * double-double, that is eight digits of the least. */
static void test_eigenvalues(test_case *t)
{
    if (!PK_Z_HAS_QR || !needs_mpfr(t->type)) {
        t->skipped = "the type is too coarse for the eigenvalues of Hilbert's matrix";
        return;
    }
    double exact[ORDER * ORDER];
    pk_z_t host[ORDER * ORDER];
    for (int at = 0; at < ORDER * ORDER; at++) {
        exact[at] = MULTIPLE / (at % ORDER + (int)(at / ORDER) + 1);
        t->type->set(host, at, pk_wide_make(exact[at], 0));
    }
    if (t->type->get(host, ORDER * ORDER - 1).re.hi != exact[ORDER * ORDER - 1]) {
        t->skipped = "the type does not hold Hilbert's matrix";
        return;
    }
    pk_z_t *const a = add_elements(t, "the matrix", OUTPUT, COUNT_OF(host))->data;
    void *const w = add_array_of(t, "the values", OUTPUT, ORDER, sizeof(pk_z_real_t), alignof(pk_z_real_t))->data;
    pk_z_real_t values[ORDER];
    int32_t info = -1;
    const double tolerance = 32 * fmax(t->type->epsilon, 0x1p-150) * MULTIPLE;
    for (int routine = 0; routine < 3; routine++) {
        EXPECT_OK(pk_upload(t->ctx, a, host, sizeof host));
        EXPECT_OK(routine < 2
                      ? pk_zheev(t->ctx, PK_COL_MAJOR, PK_VECTORS + routine, PK_LOWER, ORDER, a, ORDER, w, &info)
                      : pk_zgesvd(t->ctx, PK_COL_MAJOR, PK_NO_VECTORS, PK_NO_VECTORS, ORDER, ORDER, a, ORDER, w, NULL,
                                  0, NULL, 0, &info));
        EXPECT_OK(pk_download(t->ctx, values, w, sizeof values));
        for (int k = 0; k < ORDER; k++) {
            const pk_wide_real value = pk_z_real_at(values + (routine < 2 ? k : ORDER - 1 - k)).re;
            EXPECT(eigenvalues_below(exact, ORDER, value, -tolerance) <= k &&
                   eigenvalues_below(exact, ORDER, value, tolerance) > k);
        }
    }
}

PK_Z_FLOATING_TEST("the eigenvalues of Hilbert's matrix", test_eigenvalues)
