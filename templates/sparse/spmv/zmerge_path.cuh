/* What a GPU's products by tiles share. A block takes a tile of spmv_formats.h. A line that spans tiles leaves its sums
 * in the workspace, and a last kernel or block adds them in a fixed order. */
#ifndef PK_Z_MERGE_PATH_CUH
#define PK_Z_MERGE_PATH_CUH

#include "gpu/lanes.cuh"
#include "sparse/structure_gpu.cuh"

#include "sparse/spmv/zspmv.h"

using namespace pk_gpu;

/* Each type has its own. */
namespace {

/* For each tile, n sums of the line that it finds begun, and n of the one that it leaves open. */
struct tiling {
    int64_t count;
    const pk_cut *cuts;
    pk_z_scalar_t *heads, *tails;
};

/* A line's entries within a tile, counted from the tile's first. */
struct stretch {
    int begin, end;
};

struct tile {
    int64_t index;
    pk_cut first;
    int entries, ended_lines;

    /* From its own cut and the next. */
    __device__ tile(int64_t index, const pk_cut *edges)
        : index(index), first(edges[0]), entries((int)(edges[1].entry - first.entry)),
          ended_lines((int)(edges[1].line - first.line))
    {
    }

    /* For the joining of tiles that found their own cuts. */
    __device__ void record(const tiling &t, pk_cut *cuts) const
    {
        if (threadIdx.x == 0)
            cuts[index] = first;
        if (threadIdx.x == 0 && index == t.count - 1)
            cuts[t.count] = {first.line + ended_lines, first.entry + entries};
    }

    __device__ void prefetch_line(const pk_sparse &a, int i) const
    {
        prefetch(pk_integer_address(a.offsets, first.line + min(i, ended_lines)));
    }

    /* Line `ended_lines` is the open one, and later ones are empty. Only the first can start before the tile, so the
     * others' offsets matter only in their low halves, which come first. */
    __device__ stretch line(const pk_sparse &a, int i) const
    {
        const uint32_t *const offsets = static_cast<const uint32_t *>(pk_integer_address(a.offsets, first.line));
        const uint32_t origin = (uint32_t)first.entry + a.base;
        const int begin = (int)(offsets[min(i, ended_lines) << a.offsets.wide] - origin);
        const int end = (int)(offsets[min(i + 1, ended_lines) << a.offsets.wide] - origin);
        return {i == 0 ? 0 : i <= ended_lines ? begin : entries, i < ended_lines ? end : entries};
    }

    /* Where the sums of a line go; NULL if it is whole, and they go to Y. */
    __device__ pk_z_scalar_t *kept_sums(const pk_zsparse_product &p, const tiling &t, int i) const
    {
        if (i == ended_lines)
            return t.tails + index * p.n;
        return i == 0 && pk_offset(&p.a, first.line) < first.entry ? t.heads + index * p.n : nullptr;
    }
};

/* pk_cut_after, by a whole warp. */
__device__ inline pk_cut search_together(const pk_sparse &a, int64_t steps)
{
    pk_span lines = {0, a.lines};
    while (lines.begin < lines.end) {
        const int64_t apart = pk_divide_up(lines.end - lines.begin, LANES);
        const int64_t line = lines.begin + (this_lane() + 1) * apart;
        lines.begin += apart * count_lanes(lanes_where(line <= lines.end && line + pk_offset(&a, line) <= steps));
        lines.end = pk_min(lines.end, lines.begin + apart - 1);
    }
    return {lines.begin, lines.begin == a.lines ? pk_offset(&a, a.lines) : steps - lines.begin};
}

/* What `cut` would give, for a block that takes one tile. It spares a small product a kernel. */
__device__ inline tile find_tile(const pk_sparse &a, const pk_sparse &given, int64_t index, int steps, fault_log log)
{
    __shared__ pk_cut edges[2];
    if ((this_warp() == 1 || this_warp() == 2) &&
        pk_offset(&a, 0) == 0) { /* else the offsets may be shorter than said */
        const pk_cut edge = search_together(a, (index + this_warp() - 1) * steps);
        if (this_lane() == 0)
            edges[this_warp() - 1] = edge;
    }
    const pk_cut nothing[2] = {};
    return __syncthreads_or(threadIdx.x == 0 && !has_right_ends(given, log)) ? tile(index, nothing)
                                                                             : tile(index, edges);
}

__device__ inline pk_z_scalar_t sum_of_lanes(pk_z_scalar_t sum, int lanes)
{
    return join_lanes(sum, lanes, [](pk_z_scalar_t a, pk_z_scalar_t b) { return pk_z_add(a, b); });
}

/* A team of lanes takes one column of a tile's first line. */
template <int TEAM> __global__ void join_tiles(const PK_GRID_CONSTANT pk_zsparse_product p, tiling t, int steps)
{
    for (int64_t first = (int64_t)blockIdx.x * THREADS; first < t.count * p.n * TEAM; first += all_threads()) {
        const int64_t sums = (first + threadIdx.x) / TEAM;
        const int64_t index = sums / p.n;
        const int64_t col = sums % p.n;
        const pk_span before = index < t.count ? pk_tiles_before(&p.a, t.cuts, index, steps) : pk_span{0, 0};
        pk_z_scalar_t sum = pk_z_zero();
#pragma unroll 4
        for (int64_t earlier = before.begin + threadIdx.x % TEAM; earlier < before.end; earlier += TEAM)
            sum = pk_z_add(sum, t.tails[earlier * p.n + col]);
        sum = sum_of_lanes(sum, TEAM);
        if (threadIdx.x % TEAM == 0 && before.begin < before.end)
            pk_z_conclude(&p, p.y + t.cuts[index].line * p.y_strides.row + col * p.y_strides.col,
                          pk_z_add(sum, t.heads[sums]));
    }
}

template <int TEAM> pk_status finish_tiles(pk_context *ctx, const pk_zsparse_product &p, const tiling &t, int steps)
{
    return launch(ctx, join_tiles<TEAM>, t.count > 1 ? blocks_for(t.count * p.n * TEAM) : 0, p, t, steps);
}

} // namespace

#endif
