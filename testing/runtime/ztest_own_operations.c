/* What a type's file must get right by its own account, whatever its values stand for. */
#include "routines/ztester.h"

#include "reference/algebra.h"

enum { ORDER = 17, DEPTH = 300 };

/* Floating-point data get all of their digits from a division. */
static pk_z_t drawn_element(test_case *t, const array *x, int64_t index)
{
    pk_z_t element;
    t->type->set(&element, 0, random_element(t, x, index, 1));
    return t->type->is_floating && PK_Z_HAS_DIV ? pk_z_narrow(pk_z_quotient(pk_z_widen(element), pk_z_number(3)))
                                                : element;
}

/* The error is measured by the type's own subtraction, so it shows even beyond the digits of a pk_wide. */
static void expect_sum(test_case *t, const pk_z_t *a, const pk_z_t *b, pk_z_scalar_t found)
{
    pk_z_scalar_t sum = pk_z_zero();
    for (int l = 0; l < DEPTH; l++)
        sum = pk_z_add(sum, pk_z_mul(pk_z_widen(a[l]), pk_z_widen(b[l])));
    const double epsilon = fmin(PK_Z_EPSILON, t->type->scalar_epsilon);
    const pk_z_scalar_t difference = pk_z_sub(found, sum);
    const pk_wide expected = reference_to(t->type->scalars, &sum);
    if (t->type->is_floating ? !(wide_magnitude(pk_z_value(difference)) <= 4 * DEPTH * epsilon)
                             : !has_value(t->type->scalars, &(expression){.beta.re.hi = 1, .c = expected},
                                          reference_to(t->type->scalars, &found)))
        case_fail(t, "a sum of products by accumulate differs from that by add and mul");
}

static void test_sums(test_case *t)
{
    const array *const factors = add_elements(t, "the factors", INPUT, (int64_t)ORDER * DEPTH);
    const array *const product =
        add_array_of(t, "the product", OUTPUT, (int64_t)ORDER * ORDER, sizeof(pk_z_scalar_t), _Alignof(pk_z_scalar_t));
    pk_z_t *const a = (pk_z_t *)factors->before;
    for (int i = 0; i < ORDER * DEPTH; i++)
        a[i] = drawn_element(t, factors, i);
    pk_z_acc_t sum = pk_z_acc_zero();
    for (int l = 0; l < DEPTH; l++)
        sum = pk_z_add_term(sum, a[l], false, a[DEPTH + l]);
    expect_sum(t, a, a + DEPTH, pk_z_finish(sum));

    case_upload(t);
    pk_context_set_vendor(t->ctx, 0);
    EXPECT_OK(pk_zgemm_mixed(t->ctx, PK_COL_MAJOR, PK_TRANS, PK_NO_TRANS, ORDER, ORDER, DEPTH, pk_z_one(),
                             factors->data, DEPTH, factors->data, DEPTH, pk_z_zero(), product->data, ORDER));
    EXPECT_OK(pk_download(t->ctx, product->after, product->data, product->bytes));
    for (int64_t at = 0; at < (int64_t)ORDER * ORDER && case_is_alive(t); at++)
        expect_sum(t, a + at % ORDER * DEPTH, a + at / ORDER * DEPTH, ((const pk_z_scalar_t *)product->after)[at]);
}

/* The testers make do with smaller numbers where larger ones break a law. That must not hide a fault. */
static void test_laws(test_case *t)
{
    if (PK_Z_IS_EXACT && !PK_Z_HAS_RANGE && t->type->broken_law)
        case_fail(t, "the type is exact and states no range, but for some integers below 2^20, %s",
                  t->type->broken_law);
    for (int i = 0; i < DEPTH && PK_Z_IS_EXACT && PK_Z_HAS_NEG; i++) {
        const pk_z_scalar_t x = pk_z_widen(drawn_element(t, t->arrays, i));
        if (!pk_z_is_zero(pk_z_add(x, pk_z_neg(x))))
            case_fail(t, "a + neg(a) is not 0; a semiring leaves neg out");
    }
    for (int n = 1; n <= 9 && PK_Z_IS_EXACT && PK_Z_HAS_DIV && t->type->data.largest >= 9; n++) {
        pk_z_t x[2];
        t->type->set(x, 0, converted_integer(n));
        t->type->set(x, 1, converted_integer(10 - n));
        const pk_z_scalar_t product = pk_z_mul(pk_z_widen(x[0]), pk_z_widen(x[1]));
        EXPECT(pk_z_is_zero(product) || pk_z_equal(pk_z_quotient(product, pk_z_widen(x[1])), pk_z_widen(x[0])));
    }
}

/* The solution is unspecified, but the program goes on, although a division by zero would stop it in integers. */
static void test_singular_systems(test_case *t)
{
    if (!is_possible(t, PK_Z_HAS_LU))
        return;
    pk_z_t *const a = add_elements(t, "A and B", OUTPUT, 2 * (int64_t)ORDER * ORDER)->data;
    pk_z_t *const b = a + (int64_t)ORDER * ORDER;
    int32_t *const pivots = add_integers(t, "ipiv and info", OUTPUT, ORDER + 1, sizeof *pivots)->data;
    int32_t info = 0;
    pk_z_set_matrix(t, a, ORDER, 2 * (int64_t)ORDER, 0, 0);
    EXPECT_STATUS(pk_zgetrf(t->ctx, PK_COL_MAJOR, ORDER, ORDER, a, ORDER, pivots, &info), PK_SINGULAR);
    EXPECT_OK(pk_zgetrs(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, ORDER, ORDER, a, ORDER, pivots, b, ORDER));
    EXPECT_OK(pk_zgesv_batch_strided(t->ctx, PK_COL_MAJOR, 3, 1, a, 3, 9, pivots, 3, b, 3, 3, pivots + ORDER, 1));
    expect_on_device(t, pivots + ORDER, &info, sizeof info);
    EXPECT(info == 1);
}

PK_Z_RUNTIME_TEST("sums by the type's own operations", test_sums)
PK_Z_RUNTIME_TEST("the laws of an exact type", test_laws)
PK_Z_RUNTIME_TEST("singular systems", test_singular_systems)
