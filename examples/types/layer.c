/* A layer of a neural network whose weights and inputs are rounded to 8 bits. Its sums are floats. */
#include <polykern.h>

#include <stdio.h>

enum { OUTPUTS = 2, INPUTS = 3 };

typedef struct {
    float weights[OUTPUTS * INPUTS], x[INPUTS], y[OUTPUTS];
    pk_fp8_t weights8[OUTPUTS * INPUTS], x8[INPUTS];
} layer;

int main(void)
{
    layer host = {.weights = {0.3F, -1.5F, 2, 100, 0.01F, 7}, .x = {1, 0.5F, 300}};
    layer *l = NULL;
    pk_context *ctx;
    if (pk_context_create(&ctx, PK_BACKEND_AUTO, 0) || pk_malloc(ctx, (void **)&l, sizeof host) ||
        pk_upload(ctx, l, &host, sizeof host) ||
        pk_convert(ctx, PK_ROW_MAJOR, OUTPUTS, INPUTS, "s", l->weights, INPUTS, l->weights8, INPUTS) ||
        pk_convert(ctx, PK_ROW_MAJOR, 1, INPUTS, "s", l->x, INPUTS, l->x8, INPUTS) ||
        pk_gemm_mixed(ctx, PK_ROW_MAJOR, PK_NO_TRANS, PK_NO_TRANS, OUTPUTS, 1, INPUTS, 1, l->weights8, INPUTS, l->x8, 1,
                      0, l->y, 1) ||
        pk_download(ctx, &host, l, sizeof host)) {
        puts(pk_context_error(ctx));
        return 1;
    }
    printf("0.3 became %g, and y is %g %g\n", pk_fp8_widen(host.weights8[0]), host.y[0], host.y[1]);
    return pk_free(ctx, l) || pk_context_destroy(ctx);
}
