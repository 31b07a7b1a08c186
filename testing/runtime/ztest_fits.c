/* Fits whose answers are known exactly, and which the normal equations get wrong. */
#include "routines/ztester.h"

typedef struct {
    int64_t m, n;
    pk_z_t host[512]; /* A, and then b */
    pk_z_t *a, *b;
    int32_t *jpvt;
} fit;

static void set(test_case *t, fit *f, int64_t i, int64_t j, double value)
{
    t->type->set(f->host, i + j * f->m, pk_wide_make(value, 0));
}

static void begin_fit(test_case *t, fit *f)
{
    f->a = add_elements(t, "the system", OUTPUT, f->m * (f->n + 1))->data;
    f->b = f->a + f->m * f->n;
    f->jpvt = add_integers(t, "jpvt", OUTPUT, f->n, sizeof *f->jpvt)->data;
}

/* With a NULL rank it is gels. */
static pk_status solve(test_case *t, const fit *f, int64_t *rank)
{
    int32_t info = 0;
    EXPECT_OK(pk_upload(t->ctx, f->a, f->host, f->m * (f->n + 1) * sizeof *f->a));
    return rank ? pk_zgelsy(t->ctx, PK_COL_MAJOR, f->m, f->n, 1, f->a, f->m, f->b, f->m, f->jpvt, -1, rank)
                : pk_zgels(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, f->m, f->n, 1, f->a, f->m, f->b, f->m, &info);
}

static double error_of(test_case *t, const pk_z_t *found, double exact)
{
    const pk_wide x = pk_z_get(t, found);
    return fabs(pk_wide_to_double(x.re) - exact + x.re.lo) + fabs(x.im.hi);
}

/* The last column is the sum of the others, and so is b. The shortest x is (1, 1, 1, 1, 1, 5) / 6. */
static void test_dependent_design(test_case *t)
{
    if (!is_possible(t, PK_Z_HAS_QR) || !has_room(t))
        return;
    fit f = {.m = 60, .n = 6};
    for (int64_t i = 0; i < f.m; i++) {
        double sum = 0;
        for (int64_t j = 0; j < f.n - 1; j++) {
            const double value = (double)((i * i * (j + 1) + 7 * i * j + j) % 19) - 9;
            set(t, &f, i, j, value);
            sum += value;
        }
        set(t, &f, i, f.n - 1, sum);
        set(t, &f, i, f.n, sum);
    }
    begin_fit(t, &f);
    EXPECT_STATUS(solve(t, &f, NULL), PK_SINGULAR);
    expect_message(t, t->ctx, "column 6 ");
    int64_t rank = 0;
    EXPECT_OK(solve(t, &f, &rank));
    EXPECT(rank == 5);
    for (int64_t j = 0; j < f.n; j++)
        EXPECT(error_of(t, f.b + j, j < 5 ? 1.0 / 6 : 5.0 / 6) <= 16 * fmax(t->type->epsilon, 0x1p-52));
}

PK_Z_FLOATING_TEST("a design with a dependent column", test_dependent_design)

/* The rounding errors of a constant column all have one sign. */
static void test_constant_columns(test_case *t)
{
    static const int64_t shapes[][2] = {{200, 40}, {1000, 40}, {10000, 2}, {30000, 5}};
    for (size_t i = 0; i < COUNT_OF(shapes) && is_possible(t, PK_Z_HAS_QR); i++) {
        const int64_t m = shapes[i][0];
        const int64_t n = shapes[i][1];
        const array *const system = add_elements(t, "the system", OUTPUT, m * (n + 1));
        for (int64_t at = 0; at < m * (n + 1); at++) {
            const double digit = rint(random_element(t, system, at, 9).re.hi);
            t->type->set(system->before, at, pk_wide_make(at < m ? 1 : at / m == n - 1 ? 3 : digit, 0));
        }
        pk_z_t *const a = system->data;
        int32_t info = 0;
        EXPECT_OK(pk_upload(t->ctx, a, system->before, system->bytes));
        EXPECT_STATUS(pk_zgels(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, m, n, 1, a, m, a + m * n, m, &info), PK_SINGULAR);
        EXPECT(info == n);
    }
}

PK_Z_FLOATING_TEST("a design with two constant columns", test_constant_columns)

/* Degree 10 at the integers from 6 to 24, where the powers, scaled to length 1, have a condition number of 1e10. An
 * eleventh difference is orthogonal to them all, so adding one to the data leaves the coefficients as they are. */
static void test_polynomial(test_case *t)
{
    enum { FIRST = 6, DEGREE = 10, MIDDLE = 16 };
    if (!PK_Z_HAS_QR || t->type->epsilon > 0x1p-52) {
        t->skipped = "the type cannot fit a polynomial of degree 10";
        return;
    }
    fit f = {.m = 19, .n = DEGREE + 1};
    double exact[DEGREE + 1];
    for (int j = 0; j <= DEGREE; j++)
        exact[j] = (j % 3 ? 1 : -1) * pow(MIDDLE, DEGREE - j);
    double binomial = 1;
    for (int i = 0; i < f.m; i++) {
        double y = binomial;
        for (int j = 0; j <= DEGREE; j++) {
            set(t, &f, i, j, pow(FIRST + i, j));
            y += exact[j] * pow(FIRST + i, j);
        }
        set(t, &f, i, f.n, y);
        binomial = -binomial * (DEGREE + 1 - i) / (i + 1);
    }
    begin_fit(t, &f);
    EXPECT_OK(solve(t, &f, NULL));
    for (int j = 0; j <= DEGREE; j++)
        EXPECT(error_of(t, f.b + j, exact[j]) <= 1e11 * t->type->epsilon * fabs(exact[j]));
}

PK_Z_FLOATING_TEST("a polynomial of degree 10", test_polynomial)
