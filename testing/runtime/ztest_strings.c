/* Single numbers to and from text. */
#include "routines/ztester.h"

static void expect_text(test_case *t, const char *given, int64_t digits, const char *expected)
{
    pk_z_t value;
    char text[100] = "";
    EXPECT_OK(pk_zfrom_string(t->ctx, given, &value));
    EXPECT_OK(pk_zto_string(t->ctx, &value, digits, text, sizeof text));
    if (strncmp(text, expected, strlen(expected)) != 0 ||
        strcmp(text + strlen(expected), PK_Z_IS_COMPLEX && !strchr(expected, 'i') ? "+0i" : "") != 0)
        case_fail(t, "\"%s\" became \"%s\", not \"%s\"", given, text, expected);
}

static void test_round_trips(test_case *t)
{
    if (!is_possible(t, t->type->can_read && t->type->can_write))
        return;
    const array *const drawn = add_elements(t, "the numbers", INPUT, 200);
    for (int i = 0; i < 200; i++) {
        pk_z_t value;
        pk_z_t again;
        char text[4096];
        t->type->set(&value, 0, random_element(t, drawn, i, fmin(ldexp(1, i % 20 - 10), greatest_power(t->type))));
        EXPECT_OK(pk_zto_string(t->ctx, &value, 0, text, sizeof text));
        EXPECT_OK(pk_zfrom_string(t->ctx, text, &again));
        EXPECT(pk_z_equal(pk_z_widen(value), pk_z_widen(again)));
    }
}

static void test_strings(test_case *t)
{
    static const char *const refused[] = {"", " ", "1,5", "1.5 2", "one", "1e", "1e99999", "1+2", "i", "1+2ii", "+-1"};
    if (!is_possible(t, PK_Z_HAS_FROM_WIDE && PK_Z_HAS_TO_WIDE && !PK_Z_HAS_FROM_TEXT && !PK_Z_HAS_TO_TEXT))
        return;
    expect_text(t, " -1.5\r\n", 5, "-1.5");
    expect_text(t, "1.6D1", 1, "2e+01");
    if (PK_Z_IS_COMPLEX) {
        expect_text(t, "15e-1-25e-2i", 3, "1.5-0.25i");
        expect_text(t, "2j", 3, "0+2i");
    }
    if (t->type->epsilon < 1e-31)
        expect_text(t, "3.14159265358979323846264338327950288", 31, "3.14159265358979323846264338328");

    pk_z_t one = pk_z_narrow(pk_z_one());
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        EXPECT_STATUS(pk_zfrom_string(t->ctx, refused[i], &one), PK_INVALID_VALUE);
    char text[] = "x";
    EXPECT_STATUS(pk_zto_string(t->ctx, &one, 0, text, 1), PK_INVALID_SIZE);
    expect_message(t, t->ctx, PK_Z_IS_COMPLEX ? "needs 5 bytes" : "needs 2 bytes");
    EXPECT_STATUS(pk_zto_string(t->ctx, &one, 35, text, 1), PK_INVALID_VALUE);
    EXPECT(pk_z_is_zero(pk_z_sub(pk_z_widen(one), pk_z_one())) && *text == 'x');
}

PK_Z_FLOATING_TEST("numbers as text", test_strings)
PK_Z_RUNTIME_TEST("round trips through text", test_round_trips)
