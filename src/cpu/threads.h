/* How many threads a kernel gets. Everything here works without OpenMP too. */
#ifndef PK_SRC_CPU_THREADS_H
#define PK_SRC_CPU_THREADS_H

#include "runtime/context.h"

#define PK_PRAGMA(text) _Pragma(#text)

#ifdef _OPENMP
#include <omp.h>
/* No clause may be an `if`: when that is false, LLVM 14's runtime gives the count to the next region, and OpenBLAS
 * hangs. */
#define PK_OPENMP(directive) PK_PRAGMA(omp directive)
#define PK_PARALLEL_FOR(threads, clauses)                                                                              \
    pk_note_team(threads);                                                                                             \
    PK_OPENMP(parallel for num_threads(threads) clauses)
static inline int pk_thread_index(void) { return omp_get_thread_num(); }
static inline int pk_team_size(void) { return omp_get_num_threads(); }
#else
#define PK_OPENMP(directive)
#define PK_PARALLEL_FOR(threads, clauses) (void)(threads);
static inline int pk_thread_index(void) { return 0; }
static inline int pk_team_size(void) { return 1; }
#endif

enum { PK_NANOSECONDS_PER_THREAD = 10000 }; /* several times what waking a thread costs */

/** True in the child of a fork, where libgomp would wait for ever on the parent's threads. */
extern bool pk_forked;

int pk_default_threads(void);

/** Whether the caller is in a team, or one of Polykern's has run so lately that another is likely. */
bool pk_openmp_is_busy(void);
void pk_note_team(int threads);

/** Threads for work of any length. */
int pk_most_threads(const pk_context *ctx);

/** Threads for work in so many parts: one, or all. libgomp ends those that a smaller team leaves out, and the next full
 *  team loses half a millisecond in starting them again. */
static inline int pk_threads_for_parts(const pk_context *ctx, int64_t parts)
{
    return parts > 1 ? pk_most_threads(ctx) : 1;
}

/** Runs a statement for each `index` below `count`, as a parallel loop with these clauses. One thread needs no team,
 *  which even then costs a system call; so the statement must not ask for its thread's index. */
#define PK_FOR_EACH(index, count, threads, clauses, ...)                                                               \
    do {                                                                                                               \
        const __typeof__((count) + 0) pk_count = (count);                                                              \
        const int pk_team = (threads);                                                                                 \
        if (pk_team == 1) {                                                                                            \
            for (__typeof__((count) + 0) index = 0; index < pk_count; index++)                                         \
                __VA_ARGS__;                                                                                           \
        } else {                                                                                                       \
            PK_PARALLEL_FOR(pk_team, clauses)                                                                          \
            for (__typeof__((count) + 0) index = 0; index < pk_count; index++)                                         \
                __VA_ARGS__;                                                                                           \
        }                                                                                                              \
    } while (0)

/** Makes `call` for each `part` below `parts`, side by side. */
#define PK_EACH_PART(ctx, parts, call)                                                                                 \
    PK_FOR_EACH(part, parts, pk_threads_for_parts(ctx, parts), schedule(static), call)

/** Whether work that one thread would do in this many nanoseconds gains from a team, which takes longer to wake the
 *  larger it is. */
static inline bool pk_is_work_for_team(double nanoseconds, int threads)
{
    const double worthwhile = nanoseconds / PK_NANOSECONDS_PER_THREAD;
    return worthwhile >= 2 && worthwhile * worthwhile >= threads;
}

/** One thread or all, for such work. */
static inline int pk_threads_for_time(const pk_context *ctx, double nanoseconds)
{
    return pk_is_work_for_team(nanoseconds, 1) && pk_is_work_for_team(nanoseconds, pk_most_threads(ctx))
               ? pk_most_threads(ctx)
               : 1;
}

/** Threads for work that moves this many bytes; a core moves about 16 a nanosecond. */
static inline int pk_threads_for_bytes(const pk_context *ctx, double bytes)
{
    return pk_threads_for_time(ctx, bytes / 16);
}

/** A context for one thread of a team, on its own part of the workspace. Without one, it can tell a thread's need. */
pk_context pk_thread_context(const pk_context *ctx, char *workspace, size_t bytes);

#endif
