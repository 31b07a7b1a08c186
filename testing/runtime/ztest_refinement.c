/* Systems of order 2 on which a refined solver could report a false bound. */
#include "routines/ztester.h"

typedef struct {
    double a[4], b[2];
    pk_wide x[2];
    pk_solve_report report;
} small_system;

static pk_status solve(test_case *t, small_system *s)
{
    pk_z_t host[8] = {0};
    pk_z_t *const a = add_elements(t, "the system", OUTPUT, 8)->data;
    for (int i = 0; i < 6; i++)
        t->type->set(host, i, pk_wide_make(i < 4 ? s->a[i] : s->b[i - 4], 0));
    EXPECT_OK(pk_upload(t->ctx, a, host, sizeof host));
    const pk_status status = pk_zgesv_refined(t->ctx, PK_ROW_MAJOR, 2, 1, a, 2, a + 4, 1, a + 6, 1, &s->report);
    for (int i = 0; i < 2; i++)
        s->x[i] = pk_z_get(t, a + 6 + i);
    return status;
}

/* Against a solution whose greatest element is `size`, and whose element i is numerator / denominator. */
static void expect_within_bound(test_case *t, const small_system *s, int i, double numerator, double denominator,
                                double size)
{
    const pk_wide factor = pk_wide_make(denominator, 0);
    const expression product = {.count = 1, .x = s->x + i, .y = &factor, .alpha.re.hi = 1};
    const double error = absolute_error(t->type, &product, pk_wide_make(numerator, 0)) / denominator / size;
    const double unseen = t->type->own_epsilon < t->type->epsilon ? 0x1p-158 : 0; /* beyond a pk_wide's digits */
    if (!(error <= s->report.error_bound + unseen))
        case_fail(t, "the error is %g, and its bound %g", error, s->report.error_bound);
}

static void test_bounds(test_case *t)
{
    if (!PK_Z_HAS_QR || t->type->epsilon > 0x1p-52) {
        t->skipped = "the type cannot hold these systems";
        return;
    }
    /* The large column's unknown is 1/3, whose rounding must not reach the other. */
    small_system s = {.a = {-21, -5 * 0x1p-43, 18, 7 * 0x1p-43}, .b = {-7 - 5 * 0x1p-43, 6 + 7 * 0x1p-43}};
    EXPECT_OK(solve(t, &s));
    expect_within_bound(t, &s, 1, 1, 1, 1);
    EXPECT(s.report.error_bound < 1e-14 || !PK_Z_HAS_HIGHER);

    /* The factors are exact, and a residual can round to zero. */
    for (int k = 1; k <= 5; k++) {
        s = (small_system){.a = {7, 5, 7, 5 + 0x1p-30}, .b = {k, k + 1}};
        EXPECT_OK(solve(t, &s));
        expect_within_bound(t, &s, 0, k - 5 * 0x1p30, 7, 0x1p30);
    }
}

PK_Z_FLOATING_TEST("the bounds of refinement", test_bounds)

static void test_range(test_case *t)
{
    if (!is_possible(t, PK_Z_HAS_QR))
        return;
    double small = 1; /* the type holds it and its inverse, but not their squares */
    while (small > 0x1p-1000 && rounded_to(t->type, (pk_wide){.re = {1, 0, 0, 2 * ilogb(small)}}).re.hi != 0)
        small /= 2;
    if (small <= 0x1p-1000) {
        t->skipped = "the type's range is wider than a double's";
        return;
    }
    small_system s = {.a = {small, 0, 0, small}, .b = {1 / small, 1}};
    EXPECT_STATUS(solve(t, &s), PK_SINGULAR);
    expect_message(t, t->ctx, "too large");
    s = (small_system){.a = {1 / small, 0, 0, 1 / small}, .b = {small, small}};
    EXPECT_STATUS(solve(t, &s), PK_SINGULAR);
    expect_message(t, t->ctx, "too small");
    s = (small_system){.a = {3 / small, 0, 0, 3 / small}, .b = {256 * small, 0}}; /* X keeps about 5 bits */
    EXPECT_OK(solve(t, &s));
    s.x[0].re.exponent -= 2 * ilogb(small);
    expect_within_bound(t, &s, 0, 256, 3, 256.0 / 3);
}

PK_Z_FLOATING_TEST("refined solutions beyond the range", test_range)
