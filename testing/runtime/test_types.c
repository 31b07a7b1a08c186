/* What is asked of each element type. */
#include "harness/case.h"
#include "reference/exact.h"

/* A type of two bytes has few enough values to try them all. In the order of their bits, they grow. */
static void test_round_trips(test_case *t)
{
    if (t->type->bytes != sizeof(uint16_t)) {
        EXPECT(rounded_to(t->type, pk_wide_make(-1.5, 0)).re.hi == -1.5);
        return;
    }
    double previous = -1;
    for (uint32_t i = 0; i <= UINT16_MAX; i++) {
        const uint16_t bits = (uint16_t)i;
        uint16_t back = 0;
        const pk_wide value = t->type->get(&bits, 0);
        t->type->set(&back, 0, value);
        EXPECT(isnan(value.re.hi) ? isnan(t->type->get(&back, 0).re.hi) : back == bits);
        EXPECT(i > INT16_MAX || value.re.hi > previous || (isinf(previous) && isnan(value.re.hi)));
        previous = isnan(value.re.hi) ? previous : value.re.hi;
    }
}

static void test_epsilon(test_case *t)
{
    const double epsilon = t->type->epsilon;
    const pk_wide next = needs_mpfr(t->type) ? (pk_wide){.re = {1, epsilon, 0, 0}} : pk_wide_make(1 + epsilon, 0);
    const pk_wide held = rounded_to(t->type, next);
    EXPECT((held.re.hi - 1) + held.re.lo == epsilon);
}

RUNTIME_TEST_IF(is_floating_type, "round trips", test_round_trips)
RUNTIME_TEST_IF(is_floating_type, "epsilon", test_epsilon)
