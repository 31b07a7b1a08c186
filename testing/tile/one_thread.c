/* A kernel runs on one thread whatever the BLAS, and BLIS gets its own counts back. */
#include "tile/definite.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

enum { TILE = 384 }; /* large enough for a BLAS to use threads */

static atomic_int threads_started;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                                          void *(*run)(void *), void *argument)
{
    threads_started++;
    return ((__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, run, argument);
}

int main(void)
{
    const tile_type *type = finest_type();
    for (const tile_type *const *each = tile_types; *each; each++)
        type = (*each)->element->blas_letter ? *each : type;
    const int total = loaded_count("bli_thread_get_num_threads");
    const int ways = loaded_count("bli_thread_get_ic_nt");
    if (pk_tile_context_create(&world.ctx) != PK_SUCCESS || threads_started == 0)
        fatal("StarPU's workers did not start, or were not counted: %s", pk_tile_context_error(NULL));

    const int before = threads_started;
    const pk_tile_shape shape = {.rows = TILE, .cols = TILE, .tile = TILE};
    const dense_call call = plain_call(type);
    const matrices m = {create_definite(type, shape), create_definite(type, shape), create_definite(type, shape)};
    require_success(type->call(GEMM, &call, m, false));
    const int extra = threads_started - before;
    pk_tile_context_destroy(world.ctx);

    const bool is_restored =
        loaded_count("bli_thread_get_num_threads") == total && loaded_count("bli_thread_get_ic_nt") == ways;
    if (extra > 0)
        printf("FAILED: a kernel started %d threads\n", extra);
    if (!is_restored)
        puts("FAILED: BLIS's thread counts have changed");
    return extra > 0 || !is_restored;
}
