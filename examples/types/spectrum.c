/* The spectrum of a signal that is stored in complex halves, by a product with the Fourier matrix. */
#include <polykern.h>

#include <complex.h>
#include <stdio.h>

enum { N = 16 };

typedef struct {
    pk_chalf_t fourier[N * N], signal[N], spectrum[N];
} transform;

static pk_chalf_t wave(int turns) { return pk_chalf_narrow(cexpf(2 * acosf(-1) * I * (float)(turns % N) / N)); }

int main(void)
{
    transform host = {0};
    for (int i = 0; i < N * N; i++)
        host.fourier[i] = wave(i / N * (i % N));
    for (int i = 0; i < N; i++)
        host.signal[i] = wave(3 * i);

    pk_context *ctx;
    transform *t = NULL;
    if (pk_context_create(&ctx, PK_BACKEND_AUTO, 0) || pk_malloc(ctx, (void **)&t, sizeof host) ||
        pk_upload(ctx, t, &host, sizeof host) ||
        pk_gemv(ctx, PK_COL_MAJOR, PK_CONJ_TRANS, N, N, 1.0F / N, t->fourier, N, t->signal, 1, 0, t->spectrum, 1) ||
        pk_download(ctx, &host, t, sizeof host)) {
        puts(pk_context_error(ctx));
        return 1;
    }
    for (int k = 0; k < N; k++)
        if (cabsf(pk_chalf_widen(host.spectrum[k])) > 0.01F)
            printf("frequency %d has the amplitude %.2f\n", k, cabsf(pk_chalf_widen(host.spectrum[k])));
    return pk_free(ctx, t) || pk_context_destroy(ctx);
}
