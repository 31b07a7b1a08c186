/* All shortest paths of a graph. In the min-plus semiring, squaring the distances doubles the paths' steps. */
#include <polykern.h>

#include <stdio.h>

enum { N = 4 };

int main(void)
{
    const float none = INFINITY;
    const float roads[N * N] = {0, 5, none, 9, none, 0, 2, none, none, none, 0, 1, 3, none, none, 0};
    pk_minplus_t distances[N * N];
    for (int i = 0; i < N * N; i++)
        distances[i] = pk_minplus_make(roads[i]);

    pk_context *ctx;
    pk_minplus_t *d = NULL;
    bool failed = pk_context_create(&ctx, PK_BACKEND_AUTO, 0) || pk_malloc(ctx, (void **)&d, 2 * sizeof distances) ||
                  pk_upload(ctx, d, distances, sizeof distances);
    for (int steps = 1; steps < N - 1 && !failed; steps *= 2)
        failed = pk_gemm(ctx, PK_ROW_MAJOR, PK_NO_TRANS, PK_NO_TRANS, N, N, N, pk_minplus_one(), d, N, d, N,
                         pk_minplus_zero(), d + N * N, N) ||
                 pk_copy(ctx, N * N, d + N * N, 1, d, 1);
    if (failed || pk_download(ctx, distances, d, sizeof distances)) {
        puts(pk_context_error(ctx));
        return 1;
    }
    printf("from 0 to 3: %g; from 1 to 0: %g\n", distances[3].length, distances[N].length); /* 8 and 6 */
    return pk_free(ctx, d) || pk_context_destroy(ctx);
}
