/* It calls no routine of the add-on, which must be loaded all the same. */
#include <polykern.h>

int main(void)
{
    pk_context *ctx = NULL;
    const pk_minplustest_t x = pk_minplustest_make(2.5F);
    double y = 0;
    return pk_context_create(&ctx, PK_BACKEND_CPU, 0) ||
           pk_dconvert(ctx, PK_COL_MAJOR, 1, 1, "minplustest", &x, 1, &y, 1) || y != 2.5;
}
