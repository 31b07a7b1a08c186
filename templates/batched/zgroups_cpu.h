/* The CPU takes a batch in groups, with a matrix for each way of a cell. A thread gathers a group into its room, works
 * there, and scatters the results. */
#ifndef PK_Z_GROUPS_CPU_H
#define PK_Z_GROUPS_CPU_H

#include "batched/zhalving.h"
#include "batched/zsmall.h"
#include "batched/zturning_cpu.h"
#include "cpu/stream.h"
#include "cpu/threads.h"

enum {
    /* A larger matrix is halved: its cells outgrow the first-level cache, and gemm is faster (measured on Zen 3). */
    PK_Z_CPU_LEAF_ORDER = 48,
};

/** The last group repeats its last member. Such ways compute the same values, and write them to the same place. */
typedef struct {
    int64_t member[PK_Z_WAYS];
} pk_z_group;

PK_INLINE pk_z_group pk_z_group_at(int64_t index, int64_t count)
{
    pk_z_group group;
    for (int way = 0; way < PK_Z_WAYS; way++)
        group.member[way] = pk_min(index * PK_Z_WAYS + way, count - 1);
    return group;
}

/** The memory of the next group, which a kernel asks for in shares between its steps. All at once would hold it up. */
typedef struct {
    const char *next;
    int64_t left, share; /* in bytes */
} pk_z_lookahead;

/** It asks for nothing past the end, or among matrices that are mostly padding. */
PK_INLINE pk_z_lookahead pk_z_look_ahead(const pk_z_group *group, pk_z_matrices x, int64_t size, int64_t count,
                                         int64_t shares)
{
    const int64_t first = group->member[0] + PK_Z_WAYS;
    if (first + PK_Z_WAYS >= count || x.stride > 2 * size)
        return (pk_z_lookahead){NULL, 0, 0};
    const int64_t bytes = PK_Z_WAYS * x.stride * (int64_t)sizeof(pk_z_t);
    return (pk_z_lookahead){(const char *)(x.first + first * x.stride), bytes,
                            pk_round_up(bytes / shares, PK_CACHE_LINE)};
}

PK_INLINE void pk_z_ask_for_share(pk_z_lookahead *ahead)
{
    const int64_t bytes = ahead ? pk_min(ahead->share, ahead->left) : 0;
    if (bytes > 0) {
        pk_prefetch(ahead->next, bytes);
        ahead->next += bytes;
        ahead->left -= bytes;
    }
}

/** Of a room's columns. An odd one spreads a row over the sets of the cache. */
PK_INLINE int64_t pk_z_pitch(int64_t rows) { return rows | 1; }

PK_INLINE void pk_z_swap_each_way(pk_z_grid x, int64_t columns, int64_t one, const pk_z_number *others)
{
    for (int64_t j = 0; j < columns; j++) {
        PK_UNROLL
        for (int way = 0; way < PK_Z_WAYS; way++)
            pk_z_swap_rows(pk_z_column_of(x, j), 1, way, one, others[way]);
    }
}

PK_INLINE void pk_z_move_squares(pk_z_direction direction, pk_z_t *const *matrices, int64_t start, pk_z_grid cells)
{
    PK_UNROLL
    for (int way = 0; way < PK_Z_WAYS; way += PK_Z_SIDE) {
        void *runs[PK_Z_SIDE];
        PK_UNROLL
        for (int i = 0; i < PK_Z_SIDE; i++)
            runs[i] = matrices[(way + i) % PK_Z_WAYS] + start;
        pk_z_turn_square(direction, runs, &cells.origin->plane[0][way], PK_Z_WAYS, cells.down * PK_Z_PARTS * PK_Z_WAYS);
    }
}

PK_INLINE void pk_z_move_run(pk_z_direction direction, pk_z_t *const *matrices, int64_t start, pk_span run,
                             pk_z_grid cells)
{
    for (; PK_Z_IN_A_SQUARE > 0 && run.begin + PK_Z_IN_A_SQUARE <= run.end; run.begin += PK_Z_IN_A_SQUARE)
        pk_z_move_squares(direction, matrices, start + run.begin,
                          pk_z_grid_of(pk_z_at(cells, run.begin, 0), cells.down, 0));
    for (int64_t i = run.begin; i < run.end; i++) {
        pk_z_cell *const cell = pk_z_at(cells, i, 0);
        pk_z_scalar_t values[PK_Z_WAYS]; /* with all loads before the stores, the compiler may join either */
        PK_UNROLL
        for (int way = 0; way < PK_Z_WAYS; way++)
            values[way] = direction == PK_Z_GATHER ? pk_z_widen(matrices[way][start + i]) : pk_z_get(cell, way);
        PK_UNROLL
        for (int way = 0; way < PK_Z_WAYS; way++)
            if (direction == PK_Z_GATHER)
                pk_z_put(cell, way, values[way]);
            else
                matrices[way][start + i] = pk_z_narrow(values[way]);
    }
}

/** Moves a region of a group's matrices, in the order of their memory. `ahead` may be NULL. */
PK_INLINE void pk_z_move(pk_z_direction direction, const pk_z_group *group, pk_z_matrices x, int64_t rows, int64_t cols,
                         pk_z_region region, pk_z_grid cells, pk_z_lookahead *ahead)
{
    const bool by_columns = x.down == 1;
    const int64_t length = by_columns ? rows : cols;
    const bool before = by_columns ? region.above : region.below;
    const bool after = by_columns ? region.below : region.above;
    const pk_z_grid runs = by_columns ? cells : pk_z_grid_of(cells.origin, cells.across, cells.down);
    pk_z_t *matrices[PK_Z_WAYS];
    for (int way = 0; way < PK_Z_WAYS; way++)
        matrices[way] = x.first + group->member[way] * x.stride;

    for (int64_t j = 0; j < (by_columns ? cols : rows); j++) {
        const int64_t start = j * (by_columns ? x.across : x.down);
        const pk_span run = {before ? 0 : j + !region.diagonal, after ? length : j + region.diagonal};
        pk_z_ask_for_share(ahead);
        pk_z_move_run(direction, matrices, start, run, pk_z_grid_of(pk_z_at(runs, 0, j), runs.down, 0));
    }
}

/** Works through some of a problem's groups. */
typedef void pk_z_group_kernel(const void *problem, pk_span groups, pk_z_cell *room);

typedef struct {
    pk_z_group_kernel *const *kernels; /* by instruction set, up to AVX2 */
    const void *problem;
    int64_t count;
    int64_t cells;     /* of room */
    double operations; /* for each matrix */
} pk_z_group_work;

static inline pk_status pk_z_run_groups(pk_context *ctx, pk_z_group_work work)
{
    const int64_t groups = pk_divide_up(work.count, PK_Z_WAYS);
    const double nanoseconds = (double)groups * (work.operations + 8 * (double)work.cells) * PK_Z_PARTS / 2;
    const int threads = (int)pk_min(pk_threads_for_time(ctx, nanoseconds), groups);
    const int64_t apart = pk_round_up(work.cells * (int64_t)sizeof(pk_z_cell), PK_CACHE_LINE);
    pk_z_group_kernel *const kernel = work.kernels[pk_min(ctx->isa, PK_ISA_AVX2)];
    PK_TRY(pk_need_workspace(ctx, threads * apart));
    char *const rooms = ctx->workspace;
    /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
    PK_EACH_PART(ctx, threads, kernel(work.problem, pk_part_of(groups, part, threads), (void *)(rooms + part * apart)));
    /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
    return PK_SUCCESS;
}

/** Takes the workspace for any step of a halving of m x n matrices, and chooses as many as stay in the caches. */
pk_status pk_z_prepare_halving_cpu(pk_context *ctx, int64_t m, int64_t n, int64_t count, int64_t *at_once);

#endif
