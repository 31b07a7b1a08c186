/* Results that a type holds, although the obvious formula for them overflows or underflows. */
#include "routines/ztester.h"

#include <float.h>

/* Tries each kernel that divides. */
static void expect_quotient(test_case *t, pk_z_t *x, pk_wide a, pk_wide b, double re, double im)
{
    for (int way = 0; way < 3; way++) {
        pk_context_set_vendor(t->ctx, way == 0);
        pk_z_put(t, x, b.re.hi, b.im.hi);
        pk_z_put(t, x + 1, a.re.hi, a.im.hi);
        EXPECT_OK(way < 2 ? pk_ztrsm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, PK_NO_TRANS, PK_NON_UNIT, 1, 1,
                                     pk_z_one(), x, 1, x + 1, 1)
                          : pk_ztrsm_batch_strided(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, PK_NO_TRANS, PK_NON_UNIT, 1,
                                                   1, pk_z_one(), x, 1, 1, x + 1, 1, 1, 1));
        EXPECT(pk_z_holds(t, x + 1, re, im));
    }
}

static void test_complex_division(test_case *t, pk_z_t *x)
{
    const double huge = greatest_power(t->type);
    const double tiny = least_power(t->type);
    expect_quotient(t, x, pk_wide_make(huge / 4, 0), pk_wide_make(huge, huge), 0.125, -0.125);
    expect_quotient(t, x, pk_wide_make(huge, huge), pk_wide_make(huge, -huge), 0, 1);
    expect_quotient(t, x, pk_wide_make(7 * tiny, tiny), pk_wide_make(2 * tiny, tiny), 3, -1);

    /* Both candidates have an |re| + |im| past the range. */
    int32_t *const numbers = add_integers(t, "ipiv and info", OUTPUT, 2, sizeof *numbers)->data;
    pk_z_put(t, x, 1.125 * huge, 1.125 * huge);
    pk_z_put(t, x + 1, 1.5 * huge, 1.5 * huge);
    EXPECT_OK(pk_zgetrf_batch_strided(t->ctx, PK_COL_MAJOR, 2, 1, x, 2, 2, numbers, 1, numbers + 1, 1));
    expect_on_device(t, numbers, (int32_t[]){2, 0}, 2 * sizeof *numbers);
    EXPECT(pk_z_holds(t, x + 1, 0.75, 0));
}

//% if type.complex
/* A real beta scales each part alone, except in cuBLAS, which multiplies by it as by a complex number. */
static void test_infinite_part(test_case *t, pk_z_t *x)
{
    pk_z_t *const c = x + 2;
    for (int way = 0; way < (t->backend == PK_BACKEND_CPU ? 4 : 3); way++) {
        pk_context_set_vendor(t->ctx, way % 2);
        pk_z_set_matrix(t, x, 2, 3, 1, 1);
        pk_z_put(t, c + 1, INFINITY, 3);
        EXPECT_OK(pk_zherk(t->ctx, PK_COL_MAJOR, PK_LOWER, PK_NO_TRANS, 2, way / 2, pk_z_re(pk_z_one()), x, 2,
                           pk_z_re(pk_z_number(2)), c, 2));
        EXPECT(pk_z_holds(t, c + 1, INFINITY, 6));
    }
}
//% endif

static bool is_largest_less_a_little(pk_wide x)
{
    return ldexp(x.re.hi, x.re.exponent) == DBL_MAX - 0x1p971 && ldexp(x.re.lo, x.re.exponent) == -0x1p970;
}

/* Large enough for the packed product, whose tiles start without guards. */
static void test_largest_double_in_tiles(test_case *t)
{
    enum { N = 70 };
    pk_z_t *const a = add_elements(t, "a", OUTPUT, (int64_t)N * N)->data;
    pk_z_t *const b = add_elements(t, "b", OUTPUT, (int64_t)N * N)->data;
    pk_z_t *const c = add_elements(t, "c", OUTPUT, (int64_t)N * N)->data;
    pk_z_set_matrix(t, a, N, N, 0, 0);
    pk_z_set_matrix(t, b, N, N, 1, 1);
    pk_z_put(t, a + 1, -0x3p970, 0);
    pk_z_put(t, a + 1 + N, DBL_MAX, 0);
    pk_z_put(t, a + 2, 5, 0);
    EXPECT_OK(
        pk_zgemm(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, N, N, N, pk_z_one(), a, N, b, N, pk_z_zero(), c, N));
    EXPECT(is_largest_less_a_little(pk_z_get(t, c + 1)));
    EXPECT(pk_z_holds(t, c + 2, 5, 0));
}

/* In a type that is finer than double. The sum rounds to even, and what it took from its terms rounds to infinity. */
static void test_largest_double(test_case *t, pk_z_t *x)
{
    for (int first = 0; first < 2; first++) {
        pk_z_scalar_t dot;
        pk_z_set_matrix(t, x, 5, 1, 1, 1);
        pk_z_put(t, x + first, -0x3p970, 0);
        pk_z_put(t, x + 1 - first, DBL_MAX, 0);
        EXPECT_OK(pk_zdotu(t->ctx, 2, x, 1, x + 2, 1, &dot));
        EXPECT(is_largest_less_a_little(pk_z_value(dot)));
        EXPECT_OK(pk_zgemm(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 1, 1, 2, pk_z_one(), x, 1, x + 2, 2,
                           pk_z_zero(), x + 4, 1));
        EXPECT(is_largest_less_a_little(pk_z_get(t, x + 4)));
        EXPECT_OK(pk_zaxpy(t->ctx, 1, pk_z_one(), x, 1, x + 1, 1));
        EXPECT(is_largest_less_a_little(pk_z_get(t, x + 1)));
    }

    /* A third of it rounds up to a double, whose triple is past the range. The remainder is a third of 2^971. */
    pk_z_put(t, x, 3, 0);
    pk_z_put(t, x + 1, DBL_MAX, 0);
    EXPECT_OK(
        pk_ztrsm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, PK_NO_TRANS, PK_NON_UNIT, 1, 1, pk_z_one(), x, 1, x + 1, 1));
    const pk_wide_real third = pk_z_get(t, x + 1).re;
    EXPECT(ldexp(third.hi, third.exponent) == DBL_MAX / 3);
    EXPECT(fabs(ldexp(third.lo, third.exponent) / (fma(DBL_MAX / 3, -3, DBL_MAX) / 3) - 1) < 0x1p-40);
}

static void test_range(test_case *t)
{
    const bool is_fine = t->type->epsilon == 0x1p-104 && greatest_power(t->type) == 0x1p1023;
    if (!is_possible(t, PK_Z_HAS_NORM && PK_Z_HAS_LU))
        return;
    pk_z_t *const x = add_elements(t, "the operands", OUTPUT, 6)->data;
    const double huge = greatest_power(t->type);
    expect_quotient(t, x, pk_wide_make(huge / 4, 0), pk_wide_make(huge, 0), 0.25, 0);
    if (PK_Z_IS_COMPLEX)
        test_complex_division(t, x);
    //% if type.complex
    test_infinite_part(t, x);
    //% endif
    if (is_fine) {
        test_largest_double(t, x);
        test_largest_double_in_tiles(t);
    }
}

PK_Z_FLOATING_TEST("the ends of the range", test_range)
