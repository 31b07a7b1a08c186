#include "cpu/threads.h"

#include "cpu/isa.h"

#include <pthread.h>

enum {
    NANOSECONDS_PER_THREAD = 10000, /* several times what waking a thread costs */
    MOST_THREADS = 1024,            /* libgomp exits when it cannot start one */
};

bool pk_forked;

static void note_fork(void) { pk_forked = true; }

/* At load time, since the program's own OpenMP threads may be older than its first context. */
__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

int pk_default_threads(void)
{
#ifdef _OPENMP
    return omp_get_max_threads();
#else
    return 1;
#endif
}

int pk_most_threads(const pk_context *ctx) { return pk_forked ? 1 : (int)pk_min(ctx->threads, MOST_THREADS); }

int pk_threads_for_time(const pk_context *ctx, double nanoseconds)
{
    const int most = pk_most_threads(ctx);
    const double worthwhile = nanoseconds / NANOSECONDS_PER_THREAD;
    return worthwhile >= 2 && worthwhile * worthwhile >= most ? most : 1; /* a larger team takes longer to wake */
}

int openblas_get_parallel(void) __attribute__((weak));

bool pk_team_can_replace_blas(int threads)
{
    enum { BUILT_ON_OPENMP = 2, MOST_CALLERS = 64 }; /* OpenBLAS is built with a fixed number of buffers */
    return threads > 1 && threads <= MOST_CALLERS && threads == pk_default_threads() && openblas_get_parallel &&
           openblas_get_parallel() == BUILT_ON_OPENMP;
}

pk_context pk_context_of_member(const pk_context *ctx, int member, int members)
{
    const pk_workspace_block *const w = &ctx->workspace_block;
    const size_t held = w->holds[w->depth].bytes;
    const size_t bytes = (w->bytes - held) / members / PK_CACHE_LINE * PK_CACHE_LINE;
    pk_context own = *ctx;
    own.threads = 1;
    own.workspace_block = (pk_workspace_block){.block = (char *)w->block + held + member * bytes, .bytes = bytes};
    return own;
}
