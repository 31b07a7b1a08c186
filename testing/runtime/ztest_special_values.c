/* The corner cases of a type's arithmetic. Infinities and NaN pass through the kernels as they would through doubles.
 */
#include "routines/ztester.h"

enum { TERMS = 100 }; /* enough that an accumulator is renormalised on the way */

/* The sum of x * scale, y * scale and many ones. */
static pk_wide_real sum_with(test_case *t, pk_z_t *memory, double x, double y, double scale)
{
    pk_z_t host[2 * TERMS + 1];
    for (int i = 0; i < 2 * TERMS + 1; i++)
        t->type->set(host, i,
                     pk_wide_make(i == 1                                 ? x
                                  : i == TERMS - 2                       ? y
                                  : i == TERMS + 1 || i == 2 * TERMS - 2 ? scale
                                                                         : 1,
                                  0));
    EXPECT_OK(pk_upload(t->ctx, memory, host, sizeof host));
    EXPECT_OK(pk_zgemm(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 1, 1, TERMS, pk_z_one(), memory, 1,
                       memory + TERMS, TERMS, pk_z_zero(), memory + 2 * TERMS, 1));
    EXPECT_OK(pk_download(t->ctx, host, memory + 2 * TERMS, sizeof *host));
    return t->type->get(host, 0).re;
}

static double norm_of(test_case *t, pk_z_t *memory, double x, double y)
{
    pk_z_t host[2];
    pk_z_scalar_t norm = pk_z_zero();
    t->type->set(host, 0, pk_wide_make(x, 0));
    t->type->set(host, 1, pk_wide_make(y, 0));
    EXPECT_OK(pk_upload(t->ctx, memory, host, sizeof host));
    EXPECT_OK(pk_znrm2(t->ctx, 2, memory, 1, (pk_z_real_t *)&norm));
    return pk_wide_to_double(pk_z_value(norm).re);
}

static void test_norms(test_case *t, pk_z_t *memory)
{
    const double least = least_power(t->type);
    const double large = greatest_power(t->type) / 4;
    EXPECT(norm_of(t, memory, 3 * least, -4 * least) == 5 * least);
    EXPECT(norm_of(t, memory, 3 * large, 4 * large) == 5 * large);
    EXPECT(norm_of(t, memory, least, large) == large);
    EXPECT(norm_of(t, memory, 0, 0) == 0);
    EXPECT(norm_of(t, memory, large, -INFINITY) == INFINITY);
    EXPECT(isnan(norm_of(t, memory, INFINITY, NAN)));
}

/* A small product adds as the type's accumulator does, alone or in a batch. A finer one keeps the small term here. */
static void test_accumulator(test_case *t, pk_z_t *memory)
{
    const double terms[] = {0x1p14, 0x1p-14, -0x1p14};
    pk_z_acc_t sum = pk_z_acc_zero();
    for (int i = 0; i < COUNT_OF(terms); i++) {
        sum = pk_z_accumulate(sum, pk_z_number(terms[i]), pk_z_one());
        pk_z_put(t, memory + i, terms[i], 0);
        pk_z_put(t, memory + 3 + i, 1, 0);
    }
    const double expected = pk_wide_to_double(pk_z_value(pk_z_finish(sum)).re);
    pk_z_t *const c = memory + 6;
    EXPECT_OK(pk_zgemm(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 1, 1, 3, pk_z_one(), memory, 1, memory + 3, 3,
                       pk_z_zero(), c, 1));
    EXPECT_OK(pk_zgemm_batch_strided(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 1, 1, 3, pk_z_one(), memory, 1, 0,
                                     memory + 3, 3, 0, pk_z_zero(), c + 1, 1, 1, 2));
    for (int i = 0; i < 3; i++)
        EXPECT(pk_z_holds(t, c + i, expected, 0));
}

enum { BATCH_COUNT = 11, SINGULAR = 4 };

/* Repeats a pattern over the batch. */
static pk_z_t *upload_batch(test_case *t, const int *pattern, int each)
{
    pk_z_t host[4 * BATCH_COUNT];
    for (int i = 0; i < each * BATCH_COUNT; i++)
        t->type->set(host, i, pk_wide_make(each == 4 && i == each * SINGULAR ? 0 : pattern[i % each], 0));
    pk_z_t *const batch = add_elements(t, "the batch", OUTPUT, each * BATCH_COUNT)->data;
    EXPECT_OK(pk_upload(t->ctx, batch, host, each * BATCH_COUNT * sizeof *host));
    return batch;
}

static bool vector_is(test_case *t, const pk_z_t *batch, int index, double first, double second)
{
    pk_z_t host[2];
    EXPECT_OK(pk_download(t->ctx, host, batch + 2 * index, sizeof host));
    return t->type->get(host, 0).re.hi == first && t->type->get(host, 1).re.hi == second;
}

/* One matrix's singular triangle, or its pivots, must not affect the others of the batch. */
static void test_neighbours(test_case *t)
{
    const pk_z_t *const a = upload_batch(t, (int[]){2, 1, 0, 1}, 4);
    pk_z_t *b = upload_batch(t, (int[]){2, 3}, 2);
    EXPECT_OK(pk_ztrsm_batch_strided(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, PK_NO_TRANS, PK_NON_UNIT, 2, 1,
                                     pk_z_one(), a, 2, 4, b, 2, 2, BATCH_COUNT));
    for (int index = 0; index < BATCH_COUNT; index++)
        EXPECT(vector_is(t, b, index, 1, 2) == (index != SINGULAR));

    int32_t host[2 * BATCH_COUNT];
    for (int i = 0; i < 2 * BATCH_COUNT; i++)
        host[i] = i % 4 == 0 ? 1 : 2;
    int32_t *const pivots = add_integers(t, "the pivots", OUTPUT, 2 * BATCH_COUNT, sizeof *pivots)->data;
    EXPECT_OK(pk_upload(t->ctx, pivots, host, sizeof host));
    b = upload_batch(t, (int[]){2, 4}, 2);
    EXPECT_OK(
        pk_zgetrs_batch_strided(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, 2, 1, a, 2, 0, pivots, 2, b, 2, 2, BATCH_COUNT));
    for (int index = 0; index < BATCH_COUNT; index++)
        EXPECT(index % 2 == 0 ? vector_is(t, b, index, 1, 2) : vector_is(t, b, index, 2, -2));
}

/* Each is judged by multiplying back. */
static void test_arithmetic(test_case *t)
{
    t->skipped = "the type has no div or no sqrt";
    //% if type.has_norm and "div" in type.defined
    t->skipped = NULL;
    const pk_wide minus_one = pk_wide_make(-1, 0);
    const int reach = ilogb(greatest_power(t->type)) * 3 / 4; /* a divisor's square is out of range */
    for (int i = 0; i < 1000; i++) {
        const pk_z_scalar_t a = pk_z_widen(pk_z_from_wide(random_element(t, t->arrays, 2 * i, 1)));
        const pk_z_scalar_t b =
            pk_z_widen(pk_z_from_wide(scaled(random_element(t, t->arrays, 2 * i + 1, 1), i % 2 * reach)));
        const pk_z_scalar_t square = pk_z_add(pk_z_mul(a, pk_z_conj(a)), pk_z_one());
        const pk_wide factors[] = {pk_z_value(pk_z_div(a, b)), pk_z_value(b), pk_z_value(pk_z_sqrt(square))};
        expression quotient = {.count = 1, .alpha = minus_one, .x = &factors[0], .y = &factors[1], .beta.re.hi = 1};
        expression root = {.count = 1, .alpha = minus_one, .x = &factors[2], .y = &factors[2], .beta.re.hi = 1};
        quotient.c = pk_z_value(a);
        root.c = pk_z_value(square);
        EXPECT(pk_z_is_zero(b) || error_ratio(t->type, &quotient, pk_wide_make(0, 0)) <= 0.5);
        EXPECT(error_ratio(t->type, &root, pk_wide_make(0, 0)) <= 0.5);
    }
    EXPECT(pk_z_is_zero(pk_z_sqrt(pk_z_zero())) && pk_z_is_zero(pk_z_div(pk_z_zero(), pk_z_one())));
    //% endif
}

/* A GPU's substitution has nothing to do to a lone element, and must not multiply it by one. */
static void test_lone_solution(test_case *t, pk_z_t *b)
{
    pk_z_put(t, b, INFINITY, 1);
    EXPECT_OK(
        pk_ztrsm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, PK_NO_TRANS, PK_UNIT, 1, 1, pk_z_one(), b + 1, 1, b, 1));
    EXPECT(pk_z_get(t, b).re.hi == INFINITY && !isnan(pk_z_get(t, b).im.hi));
}

static void test_specials(test_case *t)
{
    if (!has_room(t) || !is_possible(t, t->type->has_infinity && t->type->has_nan))
        return;
    pk_z_t *const memory = add_elements(t, "the terms", OUTPUT, 2 * TERMS + 1)->data;
    pk_context_set_vendor(t->ctx, 0);
    EXPECT(sum_with(t, memory, 2, 3, 4).hi == TERMS + 18);
    const pk_wide_real infinite = sum_with(t, memory, -INFINITY, 3, 4);
    EXPECT(infinite.hi == -INFINITY && infinite.lo == 0);
    EXPECT(isnan(sum_with(t, memory, INFINITY, -INFINITY, 1).hi));
    EXPECT(isnan(sum_with(t, memory, 1, NAN, 1).hi));
    EXPECT(isnan(sum_with(t, memory, 0, 0, INFINITY).hi));
    const double greatest = greatest_power(t->type);
    EXPECT(pk_wide_to_double(sum_with(t, memory, greatest, 1, greatest)) == INFINITY);
    test_accumulator(t, memory);
    if (t->backend != PK_BACKEND_CPU && PK_Z_CAN_BE_EMULATED)
        test_lone_solution(t, memory);
    if (PK_Z_HAS_NORM)
        test_norms(t, memory);
    if (PK_Z_HAS_DIV)
        test_neighbours(t);
}

PK_Z_FLOATING_TEST("infinities and NaN", test_specials)
PK_Z_FLOATING_TEST("division and roots", test_arithmetic)
