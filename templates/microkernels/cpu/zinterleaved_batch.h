/* The CPU takes a batch in groups, with a matrix for each lane of an entry. A thread gathers a group into its scratch,
 * works there, and scatters the results. */
#ifndef PK_Z_INTERLEAVED_BATCH_H
#define PK_Z_INTERLEAVED_BATCH_H

#include "core/zvendor.h"
#include "cpu/stream.h"
#include "cpu/thread_pools.h"
#include "microkernels/cpu/zinterleave.h"
#include "microkernels/zinterleaved_trsm.h"

enum {
    /* A larger matrix is halved: its entries outgrow the first-level cache, and gemm is faster (measured on Zen 3). */
    PK_Z_CPU_LEAF_ORDER = 48,
};

/** The last group repeats its last matrix. Such lanes compute the same values, and write them to the same place. */
typedef struct {
    int64_t item[PK_Z_LANES];
} pk_z_group;

PK_INLINE pk_z_group pk_z_group_at(int64_t index, int64_t count)
{
    pk_z_group group;
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        group.item[lane] = pk_min(index * PK_Z_LANES + lane, count - 1);
    return group;
}

/** The memory of the next group, which a kernel prefetches in shares between its steps. All at once would hold it up.
 */
typedef struct {
    const char *next;
    int64_t left, share; /* in bytes */
} pk_z_prefetcher;

/** It prefetches nothing past the end, or among matrices that are mostly padding. */
PK_INLINE pk_z_prefetcher pk_z_prefetch_next_group(const pk_z_group *group, pk_z_matrix x, int64_t shares)
{
    const int64_t first = group->item[0] + PK_Z_LANES;
    if (first + PK_Z_LANES >= x.count || x.batch_stride > 2 * x.rows * x.cols)
        return (pk_z_prefetcher){NULL, 0, 0};
    const int64_t bytes = PK_Z_LANES * x.batch_stride * (int64_t)sizeof(pk_z_t);
    return (pk_z_prefetcher){(const char *)(x.data + first * x.batch_stride), bytes,
                             pk_round_up(bytes / shares, PK_CACHE_LINE)};
}

PK_INLINE void pk_z_prefetch_share(pk_z_prefetcher *ahead)
{
    const int64_t bytes = ahead ? pk_min(ahead->share, ahead->left) : 0;
    if (bytes > 0) {
        pk_prefetch(ahead->next, bytes);
        ahead->next += bytes;
        ahead->left -= bytes;
    }
}

/** Of a scratch matrix's columns. An odd one spreads a row over the sets of the cache. */
PK_INLINE int64_t pk_z_pitch(int64_t rows) { return rows | 1; }

PK_INLINE void pk_z_swap_each_lane(pk_z_scratch_matrix x, int64_t columns, int64_t one, const pk_z_index *others)
{
    for (int64_t j = 0; j < columns; j++) {
        PK_UNROLL
        for (int lane = 0; lane < PK_Z_LANES; lane++)
            pk_z_swap_rows(pk_z_column_of(x, j), 1, lane, one, others[lane]);
    }
}

PK_INLINE void pk_z_move_squares(pk_z_direction direction, pk_z_t *const *matrices, int64_t start,
                                 pk_z_scratch_matrix entries)
{
    PK_UNROLL
    for (int lane = 0; lane < PK_Z_LANES; lane += PK_Z_SIDE) {
        void *runs[PK_Z_SIDE];
        PK_UNROLL
        for (int i = 0; i < PK_Z_SIDE; i++)
            runs[i] = matrices[(lane + i) % PK_Z_LANES] + start;
        pk_z_interleave_square(direction, runs, &entries.origin->plane[0][lane], PK_Z_LANES,
                               entries.row_stride * PK_Z_PARTS * PK_Z_LANES);
    }
}

PK_INLINE void pk_z_move_run(pk_z_direction direction, pk_z_t *const *matrices, int64_t start, pk_span run,
                             pk_z_scratch_matrix entries)
{
    for (; PK_Z_IN_A_SQUARE > 0 && run.begin + PK_Z_IN_A_SQUARE <= run.end; run.begin += PK_Z_IN_A_SQUARE)
        pk_z_move_squares(direction, matrices, start + run.begin,
                          pk_z_scratch_view(pk_z_at(entries, run.begin, 0), entries.row_stride, 0));
    for (int64_t i = run.begin; i < run.end; i++) {
        pk_z_interleaved *const entry = pk_z_at(entries, i, 0);
        pk_z_scalar_t values[PK_Z_LANES]; /* with all loads before the stores, the compiler may join either */
        PK_UNROLL
        for (int lane = 0; lane < PK_Z_LANES; lane++)
            values[lane] = direction == PK_Z_GATHER ? pk_z_widen(matrices[lane][start + i]) : pk_z_get(entry, lane);
        PK_UNROLL
        for (int lane = 0; lane < PK_Z_LANES; lane++)
            if (direction == PK_Z_GATHER)
                pk_z_put(entry, lane, values[lane]);
            else
                matrices[lane][start + i] = pk_z_narrow(values[lane]);
    }
}

/** Moves the used part of a group's matrices, in the order of their memory. `ahead` may be NULL. */
PK_INLINE void pk_z_move(pk_z_direction direction, const pk_z_group *group, pk_z_matrix view,
                         pk_z_scratch_matrix entries, pk_z_prefetcher *ahead)
{
    const pk_z_matrix x = pk_z_oriented(view, view);
    const pk_z_scratch_matrix runs =
        pk_z_is_col_major(view) ? entries : pk_z_scratch_view(entries.origin, entries.col_stride, entries.row_stride);
    pk_z_t *matrices[PK_Z_LANES];
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        matrices[lane] = x.data + group->item[lane] * x.batch_stride;

    for (int64_t j = 0; j < x.cols; j++) {
        pk_z_prefetch_share(ahead);
        pk_z_move_run(direction, matrices, j * x.col_stride, pk_z_rows_in_column(&x, j), pk_z_column_of(runs, j));
    }
}

/** Works through some of a problem's groups. */
typedef void pk_z_group_kernel(const void *problem, pk_span groups, pk_z_interleaved *scratch);

typedef struct {
    pk_z_group_kernel *const *kernels; /* by instruction set, up to AVX2; or */
    bool has_avx512;
    const void *problem;
    int64_t count;
    int64_t entries;   /* of scratch */
    double operations; /* for each matrix */
} pk_z_group_work;

typedef struct {
    pk_z_group_kernel *kernel;
    const void *problem;
    int64_t groups;
    char *scratch;
    int64_t bytes; /* of it, for each thread */
} pk_z_group_team;

static inline void pk_z_run_part_of_groups(const void *job, int part, int parts)
{
    const pk_z_group_team *const t = job;
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
    t->kernel(t->problem, pk_part_of(t->groups, part, parts), (void *)(t->scratch + part * t->bytes));
}

static inline pk_status pk_z_run_groups(pk_context *ctx, pk_z_group_work work)
{
    pk_z_group_team team = {.kernel = work.kernels[pk_min(ctx->isa, work.has_avx512 ? PK_ISA_AVX512 : PK_ISA_AVX2)],
                            .problem = work.problem,
                            .groups = pk_divide_up(work.count, PK_Z_LANES),
                            .bytes = pk_round_up(work.entries * (int64_t)sizeof(pk_z_interleaved), PK_CACHE_LINE)};
    const double nanoseconds = (double)team.groups * (work.operations + 8 * (double)work.entries) * PK_Z_PARTS / 2;
    const int threads = (int)pk_min(pk_threads_for_time(ctx, nanoseconds), team.groups);
    PK_TAKE_WORKSPACE({&team.scratch, threads, team.bytes});
    pk_run_batch_parts(ctx, PK_Z_HAS_CBLAS, threads, pk_z_run_part_of_groups, &team);
    return PK_SUCCESS;
}

/** What pk_z_run_groups needs for so many entries, and a batch of this size. */
static inline pk_need pk_z_groups_need(const pk_context *ctx, int64_t entries, int64_t count)
{
    const int64_t threads = pk_min(pk_most_threads(ctx), count / PK_Z_LANES + 1);
    return pk_need_bytes(threads * pk_round_up(entries * (int64_t)sizeof(pk_z_interleaved), PK_CACHE_LINE));
}

/** A recursion takes a batch in chunks that stay in the caches. This gives their size, and chooses their threads. */
static inline int64_t pk_z_choose_chunk(pk_context *ctx, int64_t elements_each, int64_t count)
{
    enum { CACHED_BYTES = 256 << 10 }; /* for each thread: half of Zen 3's second-level cache */
    if (PK_CAN_USE_CBLAS(0) && count > PK_Z_LANES)
        pk_keep_to_own_kernels(ctx, true);
    else if (PK_CAN_USE_CBLAS(0)) /* the leaves of a single group take one thread anyway */
        pk_keep_to_pool(ctx, PK_BLAS_POOL);
    const int64_t groups = pk_max(1, (int64_t)(CACHED_BYTES / sizeof(pk_z_t) / PK_Z_LANES) / elements_each);
    int64_t chunk = pk_most_threads(ctx) * groups * PK_Z_LANES;
    while (count > chunk && count % chunk == 1) /* a lone matrix would take other kernels, and so get other bits */
        chunk += PK_Z_LANES;
    return chunk;
}

#endif
