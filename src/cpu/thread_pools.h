/* OpenMP's pool of threads, and the BLAS's. Idle threads spin for milliseconds, so work that alternates between two
 * pools runs up to a hundred times slower. OpenBLAS's OpenMP build shares ours; any other threaded BLAS is taken to
 * have its own, and then a call that could use both keeps to one. */
#ifndef PK_SRC_CPU_THREAD_POOLS_H
#define PK_SRC_CPU_THREAD_POOLS_H

#include "cpu/threads.h"

/** If the BLAS has a pool of its own, the rest of the call uses this pool alone, unless it has chosen already. With
 *  OpenMP's, Polykern's kernels do the BLAS's work. With the BLAS's, they take one thread. */
void pk_keep_to_pool(pk_context *ctx, pk_pool pool);

/** For a batch, whose threads each take whole matrices. If the BLAS has a pool of its own, the rest of the call does
 *  without its routines. In a type that the BLAS has, its teams may still borrow that pool. */
void pk_keep_to_own_kernels(pk_context *ctx, bool has_blas);

/** Whether the BLAS stays on the calling thread when each of so many threads of a team calls it. */
bool pk_team_can_call_blas(int threads);

bool pk_blas_survives_fork(void);

/** Whether the BLAS is OpenBLAS, whose LAPACK shares out a factorisation among the same threads. */
bool pk_blas_has_lapack(void);

typedef void pk_part_function(const void *job, int part, int parts);

typedef enum {
    PK_SHORT_PARTS,     /* may run one after another while the cores are contended */
    PK_LONG_PARTS,      /* would lose too much by that */
    PK_DEPENDENT_PARTS, /* wait for each other, or take each other's work, so their times say nothing of stalls */
} pk_kind_of_parts;

/** As pk_run_parts, for more than one thread. */
void pk_run_team(const pk_context *ctx, bool has_blas, pk_kind_of_parts kind, int threads, pk_part_function *run,
                 const void *job);

/** Runs the parts of a job side by side, on at most so many threads; its result must not depend on their number.
 *  Jobs in a type that the BLAS has come between calls to the BLAS, so they borrow OpenBLAS's pool if it has one. They
 *  stay with OpenMP while other kernels use that, as in a sparse solver. A short job gets no team while other programs
 *  hold the cores. */
PK_INLINE void pk_run_parts(const pk_context *ctx, bool has_blas, int threads, pk_part_function *run, const void *job)
{
    if (threads > 1)
        pk_run_team(ctx, has_blas, PK_SHORT_PARTS, threads, run, job);
    else /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the generator fills the callers' tables */
        run(job, 0, 1);
}

/** Likewise for the parts of a batch. */
PK_INLINE void pk_run_batch_parts(pk_context *ctx, bool has_blas, int threads, pk_part_function *run, const void *job)
{
    if (threads > 1) {
        pk_keep_to_own_kernels(ctx, has_blas);
        pk_run_team(ctx, has_blas, PK_LONG_PARTS, threads, run, job);
    } else {
        run(job, 0, 1);
    }
}

static inline bool pk_can_call_blas(const pk_context *ctx)
{
    return ctx->vendor && (ctx->pool == PK_ANY_POOL || ctx->pool == PK_BLAS_POOL) &&
           (!pk_forked || pk_blas_survives_fork());
}

/* OpenBLAS on OpenMP would hang after a fork, as we would. It follows the calling thread's own OpenMP count, which
 * these set to 1 around the call, in a forked child alone. */
#ifdef _OPENMP
static inline int pk_enter_blas(void)
{
    const int callers = pk_forked ? omp_get_max_threads() : 0;
    if (callers)
        omp_set_num_threads(1);
    return callers;
}

static inline void pk_leave_blas(int callers)
{
    if (callers)
        omp_set_num_threads(callers);
}
#else
static inline int pk_enter_blas(void) { return 0; }
static inline void pk_leave_blas(int callers) { (void)callers; }
#endif

#endif
