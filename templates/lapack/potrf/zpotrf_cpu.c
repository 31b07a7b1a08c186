/* The CPU's choice for one matrix: the recursion, tasks on tiles, or OpenBLAS's LAPACK. */
#include "lapack/potrf/zpotrf_cpu.h"
#include "core/zvendor.h"

/* Measured on 2 to 16 Zen 4 and Xeon cores. */
enum {
    LEAF_ORDER = PK_Z_IS_BUILTIN ? 96 : 32,
    LEAST_TILE = PK_Z_IS_COMPLEX ? 64 : 80,
    LARGEST_TILE = 384,
    TILE_MULTIPLE = 32,
    MOST_COL_TILES = 16,
};

static const pk_z_potrf_blocking blocking = {
    .leaf = pk_zpotrf_leaf_cpu, .leaf_order = LEAF_ORDER, .multiple = LEAF_ORDER / 2};

//% if type.cblas
#ifdef PK_USES_CBLAS
typedef void lapack_potrf(const char *uplo, const int *n, pk_z_t *a, const int *lda, int *info, size_t letters);
lapack_potrf potrf_of_lapack __asm__("/*{ type.cblas }*/potrf_") __attribute__((weak));
#define HAS_LAPACK (pk_blas_has_lapack() && potrf_of_lapack)

/* OpenBLAS lets a pivot that is NaN pass. */
static void by_lapack(pk_z_blas_operand a, int32_t *result)
{
    int info = 0;
    potrf_of_lapack(a.uplo == PK_UPPER ? "U" : "L", &(int){(int)a.n}, a.data, &(int){(int)a.ld}, &info, 1);
    for (int64_t j = (info > 0 ? info - 1 : a.n) - 1; j >= 0; j--)
        info = pk_z_re(a.data[j * (a.ld + 1)]) > 0 ? info : (int)j + 1;
    *result = info;
}
#endif
//% endif
#ifndef HAS_LAPACK
#define HAS_LAPACK false
#endif

static pk_need recursion_need(const pk_context *ctx, int64_t size)
{
    const pk_need blas = pk_need_either(pk_z_trsm_need(ctx, size), pk_z_herk_need(ctx, size));
    return pk_need_either(blas, pk_need_bytes((int64_t)pk_zpotrf_leaf_bytes(LEAF_ORDER)));
}

static size_t bytes_for_a_thread(const pk_context *ctx, int64_t size)
{
    const pk_context alone = pk_thread_context(ctx, NULL, 0);
    return recursion_need(&alone, size).bytes;
}

pk_need pk_zpotrf_need_cpu(const pk_context *ctx, int64_t order)
{
    return pk_need_bytes(pk_most_threads(ctx) * (int64_t)bytes_for_a_thread(ctx, order));
}

/* Enough tiles to keep the threads busy, but no more: the one that hands out the tasks would fall behind. Without the
 * BLAS, the tiles and so the bits are the same for any number of threads. */
static int64_t tile_for(const pk_context *ctx, int64_t n, int threads)
{
    const int64_t col_tiles = PK_CAN_USE_CBLAS(0) ? pk_min(2 * threads + 2, MOST_COL_TILES) : MOST_COL_TILES;
    return pk_clamp(pk_round_up(n / col_tiles, TILE_MULTIPLE), LEAST_TILE, LARGEST_TILE);
}

pk_status pk_zpotrf_cpu(pk_context *ctx, const pk_zpotrf_problem *p)
{
    const pk_z_blas_operand a = pk_z_for_blas(p->a);
    if (a.n <= LEAF_ORDER)
        return pk_zpotrf_leaf_cpu(ctx, p);
    if (pk_z_keeps_to_pool_of_blas(ctx) && a.n >= PK_Z_CBLAS_LIMITS.potrf_from && HAS_LAPACK)
        PK_TRY_CBLAS(by_lapack(a, p->info), a.n | a.ld);
    const int threads = pk_most_threads(ctx);
    if (a.n >= 2 * (int64_t)LEAST_TILE && (!PK_CAN_USE_CBLAS(0) || (threads > 1 && pk_team_can_call_blas(threads)))) {
        const int64_t tile = tile_for(ctx, a.n, threads);
        return pk_zpotrf_by_tasks(ctx, p, &blocking, tile, bytes_for_a_thread(ctx, pk_min(2 * tile, a.n)));
    }
    PK_TRY(pk_reserve(ctx, recursion_need(ctx, a.n)));
    return pk_z_potrf_recursively(ctx, p, &blocking, 1);
}
