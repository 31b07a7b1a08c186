/* Three add-ons and a built-in type in one context, through the generic names. It is compiled as C and as C++. */
#include <polykern.h>

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__))
#define OK(call) EXPECT((call) == PK_SUCCESS)

static pk_context *ctx;

static void fail(int line)
{
    printf("FAILED: line %d: %s\n", line, pk_context_error(ctx));
    exit(1);
}

/* Each has room for four elements of any of the types, in the back end's memory. */
static void *place(void)
{
    void *memory = NULL;
    OK(pk_malloc(ctx, &memory, 4 * sizeof(double)));
    return memory;
}

static double *doubles;

#define SET(array, ...)                                                                                                \
    do {                                                                                                               \
        const double values[4] = {__VA_ARGS__};                                                                        \
        OK(pk_upload(ctx, doubles, values, sizeof values));                                                            \
        OK(pk_convert(ctx, PK_COL_MAJOR, 4, 1, "d", doubles, 4, array, 4));                                            \
    } while (0)

static bool holds(const char *type, const void *array, double a, double b, double c, double d)
{
    double found[4];
    OK(pk_convert(ctx, PK_COL_MAJOR, 4, 1, type, array, 4, doubles, 4));
    OK(pk_download(ctx, found, doubles, sizeof found));
    return found[0] == a && found[1] == b && found[2] == c && found[3] == d;
}

#define HOLDS(array, ...) EXPECT(holds(PK_TYPE_OF(array), array, __VA_ARGS__))
#define SQUARE(one, a, zero, c)                                                                                        \
    pk_gemm(ctx, PK_ROW_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 2, 2, 2, one, a, 2, a, 2, zero, c, 2)

static void test_products_and_conversions(void)
{
    double *const d = (double *)place();
    double *const d_square = (double *)place();
    SET(d, 1, 2, 3, 4);
    OK(SQUARE(1.0, d, 0.0, d_square));
    HOLDS(d_square, 7, 10, 15, 22);

    pk_minplustest_t *const m = (pk_minplustest_t *)place();
    pk_minplustest_t *const m_square = (pk_minplustest_t *)place();
    SET(m, 1, 2, 3, 4);
    OK(SQUARE(pk_minplustest_one(), m, pk_minplustest_zero(), m_square));
    HOLDS(m_square, 2, 3, 4, 5);

    pk_uppertest_t *const u = (pk_uppertest_t *)place();
    pk_uppertest_t *const u_square = (pk_uppertest_t *)place();
    OK(pk_convert(ctx, PK_COL_MAJOR, 2, 2, PK_TYPE_OF(m_square), m_square, 2, u, 2));
    OK(SQUARE(1.0F, u, 0.0F, u_square));
    HOLDS(u_square, 16, 21, 28, 37);
    SET(u, 257, 259, -1.5, 0x1p100);
    OK(pk_convert(ctx, PK_COL_MAJOR, 2, 2, "uppertest", u, 2, m, 2));
    HOLDS(m, 256, 260, -1.5, 0x1p100);

    EXPECT(pk_convert(ctx, PK_COL_MAJOR, 2, 2, "absent", u, 2, m, 2) == PK_INVALID_VALUE);
    EXPECT(strstr(pk_context_error(ctx), "pk_minplustestconvert: from = \"absent\""));
}

static void test_solve_in_scalar_type(void)
{
    pk_uppertest_t *const a = (pk_uppertest_t *)place();
    pk_uppertest_t *const b = (pk_uppertest_t *)place();
    int32_t info = -1;
    SET(a, 2, 4, 1, 6);
    SET(b, 4, 16, 10, 36);
    OK(pk_gesv(ctx, PK_COL_MAJOR, 2, 2, a, 2, (int32_t *)place(), b, 2, &info));
    EXPECT(info == 0);
    HOLDS(b, 1, 2, 3, 4);
}

static void test_refinement_in_lower_type(void)
{
    pk_boxedtest_t *const a = (pk_boxedtest_t *)place();
    pk_boxedtest_t *const b = (pk_boxedtest_t *)place();
    pk_boxedtest_t *const x = (pk_boxedtest_t *)place();
    const double fine = 1 + 0x1p-40; /* no float holds it */
    pk_solve_report report;
    SET(a, 2, 4, 1, 6);
    SET(b, 2 * fine + 2, 4 * fine + 12, 10, 36);
    OK(pk_gesv_refined(ctx, PK_COL_MAJOR, 2, 2, a, 2, b, 2, x, 2, &report));
    EXPECT(strcmp(report.factor_type, "s") == 0 && report.steps > 0);
    HOLDS(x, fine, 2, 3, 4);
}

int main(void)
{
    OK(pk_context_create(&ctx, PK_BACKEND_AUTO, 0));
    doubles = (double *)place();
    test_products_and_conversions();
    test_solve_in_scalar_type();
    test_refinement_in_lower_type();
    return pk_context_destroy(ctx);
}
