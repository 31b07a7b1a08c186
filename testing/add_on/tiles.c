/* A Cholesky solve on tiles, in an add-on whose scalar type is the library's. */
#include <polykern/tile.h>

enum { N = 5 };

int main(void)
{
    pk_uppertest_t a[N * N];
    pk_uppertest_t b[N];
    for (int i = 0; i < N; i++) { /* A = L L^T, where L is a triangle of ones; and x is all ones */
        int sum = 0;
        for (int j = 0; j < N; j++) {
            a[i + j * N] = pk_uppertest_make(1 + (i < j ? i : j));
            sum += 1 + (i < j ? i : j);
        }
        b[i] = pk_uppertest_make(sum);
    }

    pk_tile_context *ctx = NULL;
    pk_uppertesttile_matrix *a_tiles = NULL;
    pk_uppertesttile_matrix *b_tiles = NULL;
    const pk_tile_shape square = {.rows = N, .cols = N, .tile = 2};
    const pk_tile_shape column = {.rows = N, .cols = 1, .tile = 2};
    if (pk_tile_context_create(&ctx) || pk_tile_create(ctx, &square, &a_tiles) ||
        pk_tile_create(ctx, &column, &b_tiles) || pk_tile_scatter(ctx, 0, a, N, a_tiles) ||
        pk_tile_scatter(ctx, 0, b, N, b_tiles) || pk_tile_posv_async(ctx, PK_LOWER, a_tiles, b_tiles) ||
        pk_tile_wait(ctx, NULL) || pk_tile_gather(ctx, 0, b_tiles, b, N))
        return 2;
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong |= pk_uppertest_widen(b[i]) != 1;
    pk_tile_context_destroy(ctx);
    return wrong;
}
