/* A determinant modulo a prime: the product of LU's pivots, with a minus for each exchange of rows. */
#include <polykern.h>

#include <stdio.h>

enum { N = 3 };

typedef struct {
    pk_modp_t a[N * N];
    int32_t ipiv[N];
} factors;

int main(void)
{
    const char *const entries[N * N] = {"0", "2", "1", "9007199254740993",     "-1",
                                        "4", "5", "3", "100000000000000000000"};
    pk_context *ctx;
    factors lu;
    factors *on_device = NULL;
    int32_t info = 0;
    bool failed = pk_context_create(&ctx, PK_BACKEND_AUTO, 0) || pk_malloc(ctx, (void **)&on_device, sizeof lu);
    for (int i = 0; i < N * N && !failed; i++)
        failed = pk_from_string(ctx, entries[i], &lu.a[i]);
    if (failed || pk_upload(ctx, on_device->a, lu.a, sizeof lu.a) ||
        pk_getrf(ctx, PK_ROW_MAJOR, N, N, on_device->a, N, on_device->ipiv, &info) || /* PK_SINGULAR if it is 0 */
        pk_download(ctx, &lu, on_device, sizeof lu)) {
        puts(pk_context_error(ctx));
        return 1;
    }
    pk_modp_t determinant = pk_modp_one();
    for (int j = 0; j < N; j++) {
        const pk_modp_t pivot = lu.a[j * N + j];
        determinant = pk_modp_mul(determinant, lu.ipiv[j] == j + 1 ? pivot : pk_modp_neg(pivot));
    }
    printf("the determinant is %u\n", determinant.residue);
    return pk_free(ctx, on_device) || pk_context_destroy(ctx);
}
