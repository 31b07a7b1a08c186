/* Kernels that are written once for every back end, for work that is too slight to tune twice. Such a kernel has
 * independent items, each of which a team takes: some threads of a GPU, or one of the CPU. They stand in files named
 * *_teams.c, which are compiled as C and as GPU sources, and include this header first. */
#ifndef PK_Z_TEAM_H
#define PK_Z_TEAM_H

#ifdef __cplusplus
#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"
#endif

#include "core/zkernel.h"
#include "microkernels/zinterleaved.h"

/** The greatest of some sizes, and the first place that has it. */
typedef struct {
    pk_z_size size;
    int64_t place;
} pk_z_greatest;

/** A NaN counts as infinite, so that the order of joining does not matter. */
PK_INLINE pk_z_greatest pk_z_with_size(pk_z_greatest greatest, pk_z_size size, int64_t place)
{
    const pk_z_greatest other = {size >= 0 ? size : (pk_z_size)INFINITY, place};
    return other.size > greatest.size || (other.size == greatest.size && place < greatest.place) ? other : greatest;
}

PK_INLINE pk_z_greatest pk_z_no_size(void)
{
    const pk_z_greatest none = {0, INT64_MAX};
    return none;
}

/* PK_TEAM_KERNEL defines the back end's function for a PK_KERNEL, which calls body(p, item) for each item. The count of
 * items and the elements that each touches are expressions of p. A team's threads all make the same calls of the
 * pk_z_team_ functions, which are barriers too. The body of a PK_LOOP_KERNEL makes none. With
 * PK_Z_ALONE(elements), each team is one thread.
 *
 * The team shares out a loop by PK_EACH_IN_TEAM; by PK_EACH_INDEPENDENT, if its steps are long and none reads what
 * another writes; or by PK_EACH_PLACE, over the spans of a small tile. */
#ifdef PK_GPU_SOURCE
#define PK_TEAM_INLINE static inline __device__
#define PK_EACH_IN_TEAM(i, begin, end)                                                                                 \
    PK_UNROLL_A_LITTLE for (int64_t i = (begin) + threadIdx.x; i < (end); i += blockDim.x)
#define PK_EACH_INDEPENDENT(i, begin, end)                                                                             \
    PK_KEEP_ROLLED for (int64_t i = (begin) + threadIdx.x; i < (end); i += blockDim.x)
#define PK_EACH_PLACE(i, j, rows, cols)                                                                                \
    for (int place = (int)threadIdx.x, height = (int)((rows).end - (rows).begin);                                      \
         place < height * (int)((cols).end - (cols).begin); place += (int)blockDim.x)                                  \
        if (const int64_t i = (rows).begin + place % height, j = (cols).begin + place / height; true)
#define PK_TEAM_SHARED __shared__
#define PK_Z_ALONE(elements) 1

/** A team that joins values is a whole block, or for short items a single thread. */
static inline pk_gpu::launch_shape pk_z_shape_of_teams(int64_t items, int64_t elements, bool joins)
{
    enum { SHORT = 32, LEAST_BLOCK = 64 };
    const int wanted = 1 << pk_log2_up(pk_clamp(elements, 1, pk_gpu::THREADS));
    const int size = !joins ? wanted : elements <= SHORT && items > 1 ? 1 : (int)pk_max(wanted, LEAST_BLOCK);
    const int teams = joins && size > 1 ? 1 : pk_gpu::THREADS / size;
    return {pk_min(pk_divide_up(items, teams), pk_gpu::MOST_BLOCKS), size, 0, teams};
}

#define PK_KERNEL_OF_TEAMS(name, problem, body, items, elements, joins)                                                \
    static __global__ void PK_LAUNCH_BOUNDS(PK_Z_IS_BUILTIN ? 2 : 1)                                                   \
        body##_kernel(const PK_GRID_CONSTANT problem p, int64_t count)                                                 \
    {                                                                                                                  \
        for (int64_t item = blockIdx.x * blockDim.y + threadIdx.y; item < count; item += gridDim.x * blockDim.y)       \
            body(&p, item);                                                                                            \
    }                                                                                                                  \
    pk_status name##_gpu(pk_context *ctx, const problem *p)                                                            \
    {                                                                                                                  \
        return pk_gpu::launch(ctx, body##_kernel, pk_z_shape_of_teams(items, elements, joins), *p, items);             \
    }
#define PK_TEAM_KERNEL(name, problem, body, items, elements)                                                           \
    PK_KERNEL_OF_TEAMS(name, problem, body, items, elements, true)
#define PK_LOOP_KERNEL(name, problem, body, items, elements)                                                           \
    PK_KERNEL_OF_TEAMS(name, problem, body, items, elements, false)

PK_TEAM_INLINE bool pk_z_leads_team(void) { return threadIdx.x == 0; }

PK_TEAM_INLINE void pk_z_team_barrier(void)
{
    if (blockDim.x > 1)
        __syncthreads();
}

/** Raises a number that all teams share, unless it is as great already. */
PK_TEAM_INLINE void pk_z_raise(int64_t *shared, int64_t number)
{
    if (*(volatile int64_t *)shared < number)
        atomicMax((unsigned long long *)shared, (unsigned long long)number);
}

template <typename T, typename Join> PK_TEAM_INLINE T pk_z_team_join(T mine, Join join)
{
    return blockDim.x > 1 ? pk_gpu::join_threads(mine, join) : mine;
}

PK_TEAM_INLINE pk_z_scalar_t pk_z_team_sum(pk_z_scalar_t mine)
{
    return pk_z_team_join(mine, [](pk_z_scalar_t a, pk_z_scalar_t b) { return pk_z_add(a, b); });
}

PK_TEAM_INLINE pk_z_greatest pk_z_team_greatest(pk_z_greatest mine)
{
    return pk_z_team_join(mine, [](pk_z_greatest a, pk_z_greatest b) { return pk_z_with_size(a, b.size, b.place); });
}

#else
#include "cpu/thread_pools.h"

#define PK_TEAM_INLINE PK_INLINE
#define PK_EACH_IN_TEAM(i, begin, end) for (int64_t i = (begin); i < (end); i++)
#define PK_EACH_INDEPENDENT(i, begin, end) PK_INDEPENDENT for (int64_t i = (begin); i < (end); i++)
#define PK_EACH_PLACE(i, j, rows, cols)                                                                                \
    for (int64_t j = (cols).begin; j < (cols).end; j++)                                                                \
        for (int64_t i = (rows).begin; i < (rows).end; i++)
#define PK_TEAM_SHARED
#define PK_Z_ALONE(elements) (elements)
#define PK_TEAM_PART(target, name, problem, body, items)                                                               \
    target static void name(const void *job, int part, int parts)                                                      \
    {                                                                                                                  \
        const problem copy = *(const problem *)job; /* which no store can change */                                    \
        const problem *const p = &copy;                                                                                \
        const pk_span mine = pk_part_of(items, part, parts);                                                           \
        for (int64_t item = mine.begin; item < mine.end; item++)                                                       \
            body(p, item);                                                                                             \
    }
#define PK_TEAM_KERNEL(name, problem, body, items, elements)                                                           \
    PK_TEAM_PART(PK_TARGET_PORTABLE, body##_portable, problem, body, items)                                            \
    PK_TEAM_PART(PK_TARGET_AVX2, body##_avx2, problem, body, items)                                                    \
    pk_status name##_cpu(pk_context *ctx, const problem *p)                                                            \
    {                                                                                                                  \
        const double bytes = (double)(items) * (double)(elements) * sizeof(pk_z_t);                                    \
        pk_run_parts(ctx, PK_Z_HAS_CBLAS, (items) > 1 ? pk_threads_for_bytes(ctx, bytes) : 1,                          \
                     ctx->isa >= PK_ISA_AVX2 ? body##_avx2 : body##_portable, p);                                      \
        return PK_SUCCESS;                                                                                             \
    }
#define PK_LOOP_KERNEL PK_TEAM_KERNEL

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written by the builtin */
PK_INLINE void pk_z_raise(int64_t *shared, int64_t number)
{
    int64_t seen = __atomic_load_n(shared, __ATOMIC_RELAXED);
    while (seen < number &&
           !__atomic_compare_exchange_n(shared, &seen, number, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ;
}

PK_INLINE bool pk_z_leads_team(void) { return true; }
PK_INLINE void pk_z_team_barrier(void) {}
PK_INLINE pk_z_scalar_t pk_z_team_sum(pk_z_scalar_t mine) { return mine; }
PK_INLINE pk_z_greatest pk_z_team_greatest(pk_z_greatest mine) { return mine; }
#endif

PK_TEAM_INLINE bool pk_z_team_any(bool mine)
{
    const pk_z_greatest vote = {(pk_z_size)mine, 0};
    return pk_z_team_greatest(vote).size > 0;
}

/** The sum of conj(x) y over some rows of two columns of one matrix. */
PK_TEAM_INLINE pk_z_scalar_t pk_z_team_dot(const pk_z_t *x, const pk_z_t *y, int64_t row_stride, int64_t begin,
                                           int64_t end)
{
    pk_z_scalar_t sum = pk_z_zero();
#ifndef PK_GPU_SOURCE
    pk_z_interleaved sums;
    PK_LANEWISE(&sums, pk_z_zero());
    for (; row_stride == 1 && begin + PK_Z_LANES <= end; begin += PK_Z_LANES)
        PK_LANEWISE(&sums, pk_z_multiply_add(pk_z_get(&sums, lane), pk_z_conj(pk_z_widen(x[begin + lane])),
                                             pk_z_widen(y[begin + lane])));
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        sum = pk_z_add(sum, pk_z_get(&sums, lane));
#endif
    PK_EACH_IN_TEAM (i, begin, end)
        sum = pk_z_multiply_add(sum, pk_z_conj(pk_z_widen(x[i * row_stride])), pk_z_widen(y[i * row_stride]));
    return pk_z_team_sum(sum);
}

/** The greatest magnitude in some rows of a column. A NaN counts as infinite. */
PK_TEAM_INLINE pk_z_size pk_z_team_largest(const pk_z_t *x, int64_t row_stride, int64_t begin, int64_t end)
{
    pk_z_greatest mine = {0, 0};
    bool has_nan = false;
    PK_EACH_IN_TEAM (i, begin, end) {
        const pk_z_size size = pk_z_magnitude(pk_z_widen(x[i * row_stride]));
        mine.size = size > mine.size ? size : mine.size;
        has_nan |= !(size >= 0);
    }
    mine.size = has_nan ? (pk_z_size)INFINITY : mine.size;
    return pk_z_team_greatest(mine).size;
}

#endif
