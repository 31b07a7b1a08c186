/* One kernel's blocks work through the tiles on and below a diagonal, where each needs those to its left, and the row
 * of its column's diagonal tile. Tiles are handed out so that each needs only earlier ones, which running blocks hold:
 * no wait can last for ever, however few blocks run at once. The matrices of a batch go in groups, which take each tile
 * in turn. */
#ifndef PK_SRC_GPU_WAVEFRONT_CUH
#define PK_SRC_GPU_WAVEFRONT_CUH

#include "gpu/exchange.cuh"

namespace pk_gpu {

struct wavefront {
    int row_tiles, col_tiles;
    int count, group; /* of the matrices, and of those that are under way together */
    counter *tickets;
    counter *finished; /* the columns of each row of tiles, for each matrix */

    __host__ __device__ int tiles_each() const { return row_tiles * col_tiles - col_tiles * (col_tiles - 1) / 2; }
};

struct tile {
    int item, row, col;
};

/** Of one kernel. */
inline int64_t most_wavefronts(int64_t row_tiles) { return (exchange::CAPACITY<counter> - 1) / row_tiles; }

inline pk_status begin_wavefront(pk_context *ctx, int64_t row_tiles, int64_t col_tiles, int64_t count, int64_t group,
                                 wavefront *job)
{
    counter *const counters = exchanged<counter>(ctx);
    *job = {(int)row_tiles, (int)col_tiles, (int)count, (int)group, counters, counters + 1};
    return clear(ctx, counters, (1 + count * row_tiles) * sizeof *counters);
}

/** Column by column, except that a tile on the diagonal comes as soon as it can: after the one to its left. */
__device__ inline tile tile_number(const wavefront &job, int item, int number)
{
    int index = number - 1;
    int col = 0;
    for (; col < job.col_tiles - 1 && index >= job.row_tiles - col; col++)
        index -= job.row_tiles - col;
    if (index < 0)
        return {item, 0, 0};
    if (col == job.col_tiles - 1)
        return {item, col + 1 + index, col};
    return {item, col + max(index, 1), index == 1 ? col + 1 : col};
}

/** Past the last, the tile lies in a matrix that does not exist. */
__device__ inline tile take_tile(const wavefront &job)
{
    __shared__ tile taken;
    if (threadIdx.x == 0) {
        const int ticket = atomicAdd(&job.tickets->value, 1);
        const int first = ticket / job.tiles_each() / job.group * job.group;
        const int in_group = ticket - first * job.tiles_each();
        const int items = min(job.group, job.count - first);
        taken = ticket < job.count * job.tiles_each() ? tile_number(job, first + in_group % items, in_group / items)
                                                      : tile{job.count, 0, 0};
    }
    __syncthreads();
    return taken;
}

/** Gives the number of columns that are finished in both the tile's row and that of its column's diagonal tile, once
 * that is `wanted` or more. */
__device__ inline int await(const wavefront &job, tile t, int wanted)
{
    __shared__ int found;
    __syncthreads();
    if (threadIdx.x == 0) {
        const volatile counter *const finished = job.finished + t.item * job.row_tiles;
        int columns = 0;
        while (columns < wanted)
            columns = min(finished[t.row].value, finished[t.col].value);
        __threadfence();
        found = columns;
    }
    __syncthreads();
    return found;
}

/** Whoever awaits these columns will see all that the block wrote before its last barrier. Only the last thread is
 * delayed. */
__device__ inline void announce(const wavefront &job, tile t, int columns)
{
    if (threadIdx.x == THREADS - 1) {
        __threadfence();
        static_cast<volatile counter *>(job.finished)[t.item * job.row_tiles + t.row].value = columns;
    }
}

} // namespace pk_gpu

#endif
