/* A compressed matrix times a vector on a GPU. A block reads its tile's entries in the order of memory, and leaves
 * their products in shared memory. Then a group of lanes adds up each line; a line too long for its group waits for a
 * warp. */
#include "gpu/exchange.cuh"
#include "sparse/spmv/zmerge_path.cuh"

#include <type_traits>

namespace {

constexpr int STEPS = PK_Z_GPU_TILE_STEPS;
constexpr int PER_THREAD = STEPS / THREADS;
constexpr int MOST_TURNS = 16; /* of a group over a line */

/* Measured on an H100. A ranked x is worth more room in the first-level cache, at the price of fewer blocks. */
constexpr int MANY_BLOCKS = sizeof(pk_z_t) <= 16 ? 6 : 3;
constexpr int FEW_BLOCKS = sizeof(pk_z_t) <= 16 ? 4 : 2;
constexpr int SHARED_PERCENT = 25;

struct memory {
    pk_z_scalar_t products[STEPS];
    int long_count;
    uint16_t long_lines[STEPS / MOST_TURNS];
};

/* PLAIN: the indices have 32 bits, and the arrays are aligned for whole elements. Threads past the tile's end repeat
 * its last entry, which is cheaper than leaving loads out. */
template <bool PLAIN> __device__ void multiply_entries(const pk_zsparse_product &p, const tile &mine, memory &shared)
{
    const pk_integers indices = {pk_integer_address(p.a.indices, mine.first.entry), !PLAIN && p.a.indices.wide};
    const pk_z_t *const values = pk_z_values(&p.a) + mine.first.entry;
    const pk_z_t *const x = p.x - p.a.base;
    const auto entry = [&](int i) { return min(i * THREADS + (int)threadIdx.x, mine.entries - 1); };
    std::conditional_t<PLAIN, int32_t, int64_t> positions[PER_THREAD];
    pk_z_t factors[2][PER_THREAD];
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        positions[i] =
            PLAIN ? load<true, ONCE>(static_cast<const int32_t *>(indices.data) + entry(i)) : pk_get(indices, entry(i));
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        factors[0][i] = load<PLAIN, ONCE>(values + entry(i));
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        factors[1][i] = load<PLAIN>(x + positions[i]);
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        shared.products[i * THREADS + threadIdx.x] = pk_z_term(factors[0][i], p.conjugate, factors[1][i]);
}

__device__ pk_z_scalar_t add_up(const memory &shared, stretch line, int group)
{
    pk_z_scalar_t sum = pk_z_zero();
#pragma unroll 4
    for (int entry = line.begin + ((int)threadIdx.x & (group - 1)); entry < line.end; entry += group)
        sum = pk_z_add(sum, shared.products[entry]);
    return sum_of_lanes(sum, group);
}

__device__ void deliver(const pk_zsparse_product &p, const tiling &t, const tile &mine, int i, pk_z_scalar_t sum)
{
    pk_z_scalar_t *const kept = mine.kept_sums(p, t, i);
    if (kept)
        *kept = sum;
    else
        pk_z_conclude(&p, p.y + mine.first.line + i, sum);
}

template <bool PLAIN>
__device__ void multiply_tile(const pk_zsparse_product &p, const tiling &t, const tile &mine, memory &shared)
{
    /* The largest groups of which every line gets one. */
    const int group_bits = min(max(__clz(mine.ended_lines) - __clz(THREADS - 1), 0), 5);
    const int group = 1 << group_bits;
    const bool leads = (threadIdx.x & (group - 1)) == 0;
    int i = (int)threadIdx.x >> group_bits;
    if (threadIdx.x == 0)
        shared.long_count = 0;
    mine.prefetch_line(p.a, i);
    if (mine.entries > 0)
        multiply_entries<PLAIN>(p, mine, shared);
    stretch line = mine.line(p.a, i);
    __syncthreads();

    bool defers = false;
    for (int done = 0; done <= mine.ended_lines; done += THREADS >> group_bits) {
        const stretch next = mine.line(p.a, i + (THREADS >> group_bits));
        const bool is_long = line.end - line.begin > MOST_TURNS * group && group < LANES;
        const pk_z_scalar_t sum = add_up(shared, is_long ? stretch{} : line, group);
        if (leads && is_long)
            shared.long_lines[atomicAdd(&shared.long_count, 1)] = (uint16_t)i;
        else if (leads && i <= mine.ended_lines)
            deliver(p, t, mine, i, sum);
        defers |= is_long;
        i += THREADS >> group_bits;
        line = next;
    }
    if (!__syncthreads_or(defers))
        return;
    for (int turn = this_warp(); turn < shared.long_count; turn += WARPS) {
        line = mine.line(p.a, shared.long_lines[turn]);
        const pk_z_scalar_t sum = add_up(shared, line, LANES);
        if (this_lane() == 0)
            deliver(p, t, mine, shared.long_lines[turn], sum);
    }
    __syncthreads();
}

template <bool PLAIN, int BLOCKS>
__global__ void PK_LAUNCH_BOUNDS(BLOCKS) multiply(const PK_GRID_CONSTANT pk_zsparse_product p, tiling t)
{
    __shared__ memory shared;
    for (int64_t index = blockIdx.x; index < t.count; index += gridDim.x)
        multiply_tile<PLAIN>(p, t, tile(index, t.cuts + index), shared);
}

/* As join_tiles, by one block. */
__device__ void join_few_tiles(const pk_zsparse_product &p, const tiling &t, memory &shared)
{
    for (int index = (int)threadIdx.x; index < t.count; index += THREADS)
        shared.products[index] = t.tails[index];
    __syncthreads();
    for (int index = (int)threadIdx.x; index < t.count; index += THREADS) {
        const pk_span before = pk_tiles_before(&p.a, t.cuts, index, STEPS);
        if (before.begin == before.end)
            continue;
        pk_z_scalar_t sum = t.heads[index];
        for (int earlier = (int)before.begin; earlier < index; earlier++)
            sum = pk_z_add(sum, shared.products[earlier]);
        pk_z_conclude(&p, p.y + t.cuts[index].line, sum);
    }
}

/* The whole of a small product. Unless it has a plan's cuts, it writes its own to `found`. */
__global__ void PK_LAUNCH_BOUNDS(FEW_BLOCKS)
    multiply_small(const PK_GRID_CONSTANT pk_zsparse_product p, const PK_GRID_CONSTANT pk_sparse given, tiling t,
                   pk_cut *found, exchange *between, fault_log log)
{
    __shared__ memory shared;
    const tile mine = found ? find_tile(p.a, given, blockIdx.x, STEPS, log) : tile(blockIdx.x, t.cuts + blockIdx.x);
    if (found)
        mine.record(t, found);
    multiply_tile<true>(p, t, mine, shared);
    if (t.count > 1 && is_last_block(between))
        join_few_tiles(p, t, shared);
}

__global__ void reorder(pk_ranking ranking, const pk_z_t *x, pk_z_t *ranked)
{
    for (int64_t rank = this_thread(); rank < ranking.count; rank += all_threads())
        ranked[rank] = x[ranking.positions[rank]];
}

} // namespace

pk_status pk_zspmv_merge_path_gpu(pk_context *ctx, const pk_zsparse_product *problem)
{
    pk_zsparse_product p = *problem;
    tiling t = {pk_count_tiles(&p.a, STEPS), p.cuts, nullptr, nullptr};
    pk_cut *cuts = nullptr;
    pk_z_t *ranked = nullptr;
    PK_TAKE_WORKSPACE({&cuts, p.cuts ? 0 : t.count + 1, sizeof *cuts}, {&t.heads, t.count, sizeof *t.heads},
                      {&t.tails, t.count, sizeof *t.tails}, {&ranked, p.ranking.count, sizeof *ranked});
    t.cuts = cuts ? cuts : p.cuts;
    const bool plain = !p.a.indices.wide && is_aligned(p.a.values, sizeof(pk_z_t)) && is_aligned(p.x, sizeof(pk_z_t));
    if (plain && !ranked && t.count <= pk_min(FEW_BLOCKS * state_of(ctx).multiprocessors, STEPS))
        return launch(ctx, multiply_small, t.count, p, *p.given, t, cuts, exchange_of(ctx), fault_log_of(ctx));
    if (cuts)
        PK_TRY(cut(ctx, &p.a, *p.given, STEPS, cuts));
    auto kernel = plain ? multiply<true, MANY_BLOCKS> : multiply<false, FEW_BLOCKS>;
    if (ranked) {
        kernel = multiply<true, FEW_BLOCKS>;
        PK_TRY(limit_shared_memory(ctx, kernel, SHARED_PERCENT));
        PK_TRY(launch(ctx, reorder, blocks_for(p.ranking.count), p.ranking, p.x, ranked));
        p.x = ranked;
    }
    PK_TRY(launch(ctx, kernel, t.count, p, t));
    return finish_tiles<16>(ctx, p, t, STEPS);
}
