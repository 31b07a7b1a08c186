/* A team waits for its slowest thread. When other programs hold the cores, that thread may not run for a whole time
 * slice, and a short job takes many times longer than on one thread. After such stalls, short jobs run alone for a
 * while. The stalls may also come from the idle threads of a second pool, so batches then change pools. */
#ifndef PK_SRC_CPU_CONTENTION_H
#define PK_SRC_CPU_CONTENTION_H

#include <stdbool.h>
#include <stdint.h>

/** What the process has seen lately. Times are in nanoseconds. Threads may race on it, as it is only a hint. */
typedef struct {
    _Atomic int64_t alone_until, stall;
    _Atomic int patience;    /* for how many times the stall it keeps to one thread */
    _Atomic int clean_teams; /* since the last stall */
    _Atomic bool batches_use_openmp;
    _Atomic int64_t settled_at; /* when the pool that they left has gone to sleep */
} pk_contention;

/** The one that pk_run_team goes by. */
pk_contention *pk_contention_seen(void);

enum {
    PK_LEAST_STALL = 500000, /* longer than it takes to wake or start a thread */
    PK_MOST_PATIENCE = 64,
    PK_CLEAN_TEAMS = 32, /* after which a stall counts as a new one */
    PK_LONGEST_ALONE = 1000000000,
    PK_SETTLING = 150000000,
};

/** A team has taken `together` for a job that one thread would do in `alone`. */
static inline bool pk_has_stalled(int64_t together, int64_t alone)
{
    return together - alone >= PK_LEAST_STALL && together - alone >= alone;
}

/** A batch has stalled, on OpenMP's threads or on the BLAS's. */
static inline void pk_change_pools(pk_contention *seen, int64_t now, bool was_on_openmp)
{
    if (now < seen->settled_at || seen->batches_use_openmp != was_on_openmp)
        return;
    seen->batches_use_openmp = !was_on_openmp;
    seen->settled_at = now + PK_SETTLING;
}

/** A job that takes less than this on one thread should not have a team now. */
static inline int64_t pk_expected_stall(const pk_contention *seen, int64_t now)
{
    return now < seen->alone_until ? seen->stall : 0;
}

static inline void pk_note_team_time(pk_contention *seen, int64_t now, int64_t together, int64_t alone)
{
    const int64_t stall = together - alone;
    if (!pk_has_stalled(together, alone)) {
        if (seen->clean_teams < PK_CLEAN_TEAMS)
            seen->clean_teams++;
        return;
    }
    const int before = seen->clean_teams < PK_CLEAN_TEAMS ? seen->patience : 0;
    const int patience = before == 0 ? 1 : before < PK_MOST_PATIENCE ? 4 * before : PK_MOST_PATIENCE;
    seen->patience = patience;
    seen->clean_teams = 0;
    seen->stall = stall;
    seen->alone_until = now + (stall < PK_LONGEST_ALONE / patience ? patience * stall : PK_LONGEST_ALONE);
}

#endif
