/* Infinities and NaN pass through the library's own product as they would through doubles. */
#include "routines/ztester.h"

#include "reference.h"

enum { TERMS = 100 }; /* more than one slice, so that sums are tidied on the way */

/* The sum of x * scale, y * scale and many ones. */
static pk_wide_real sum_with(trial *t, pk_z_t *memory, double x, double y, double scale)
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

void pk_z_test_specials(trial *t)
{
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
}
