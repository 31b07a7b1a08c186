/* Hilbert's matrix of order 25 has the condition number 1e36. Quad-double still finds its inverse's integers. */
#include <polykern.h>

#include <stdio.h>

enum { N = 25 };

typedef struct {
    pk_qdouble_t a[N * N], b[N];
    int32_t ipiv[N];
} problem;

int main(void)
{
    static problem host;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            host.a[i + j * N] = pk_qdouble_div(pk_qdouble_one(), pk_qdouble_make(1 + i + j));
    host.b[N - 1] = pk_qdouble_one();

    pk_context *ctx;
    problem *p = NULL;
    int32_t info = 0;
    char text[100];
    if (pk_context_create(&ctx, PK_BACKEND_AUTO, 0) || pk_malloc(ctx, (void **)&p, sizeof host) ||
        pk_upload(ctx, p, &host, sizeof host) || pk_gesv(ctx, PK_COL_MAJOR, N, 1, p->a, N, p->ipiv, p->b, N, &info) ||
        pk_download(ctx, &host, p, sizeof host) || pk_to_string(ctx, &host.b[0], 20, text, sizeof text)) {
        puts(pk_context_error(ctx));
        return 1;
    }
    printf("the corner of the inverse is %s\n", text);
    return pk_free(ctx, p) || pk_context_destroy(ctx);
}
