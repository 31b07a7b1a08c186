/* A block takes a square tile of C. An input whose rows are contiguous is read along them, and turned in shared memory.
 */
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "dense/zgeam.h"

using namespace pk_gpu;

namespace {

constexpr int SIDE_BITS = 5;
constexpr int SIDE = 1 << SIDE_BITS;
constexpr int PER_THREAD = SIDE * SIDE / THREADS;

struct tile {
    int64_t member, row, col;
};

__device__ bool is_inside(const pk_zgeam_problem &p, int64_t i, int64_t j)
{
    const pk_span rows = pk_z_rows_in(&p, j);
    return j < p.n && i >= rows.begin && i < rows.end;
}

__device__ void fetch(const pk_zgeam_problem &p, const pk_z_matrices &x, tile at, pk_z_t (&values)[PER_THREAD])
{
    __shared__ pk_z_t turning[SIDE][SIDE + 1];
    const pk_z_t *const matrix = x.first + at.member * x.stride;
    const bool turns = x.down != 1;
#pragma unroll
    for (int e = 0; e < PER_THREAD; e++) {
        const cell place = cell_of(e, SIDE_BITS, 0, 0);
        const int64_t i = at.row + (turns ? place.slow : place.fast);
        const int64_t j = at.col + (turns ? place.fast : place.slow);
        if (is_inside(p, i, j))
            values[e] = matrix[i * x.down + j * x.across];
    }
    if (!turns)
        return;
    __syncthreads();
#pragma unroll
    for (int e = 0; e < PER_THREAD; e++)
        turning[cell_of(e, SIDE_BITS, 0, 0).slow][cell_of(e, SIDE_BITS, 0, 0).fast] = values[e];
    __syncthreads();
#pragma unroll
    for (int e = 0; e < PER_THREAD; e++)
        values[e] = turning[cell_of(e, SIDE_BITS, 0, 0).fast][cell_of(e, SIDE_BITS, 0, 0).slow];
}

__global__ void combine(const PK_GRID_CONSTANT pk_zgeam_problem p, int64_t down, int64_t across)
{
    for (int64_t index = blockIdx.x; index < p.count * down * across; index += gridDim.x) {
        const tile at = {index / down / across, index % down * SIDE, index / down % across * SIDE};
        if ((at.row < at.col && !p.region.above) || (at.row > at.col && !p.region.below))
            continue;
        pk_z_t a[PER_THREAD] = {};
        pk_z_t b[PER_THREAD] = {};
        if (pk_z_reads(&p, p.alpha))
            fetch(p, p.a, at, a);
        if (pk_z_reads(&p, p.beta))
            fetch(p, p.b, at, b);
#pragma unroll
        for (int e = 0; e < PER_THREAD; e++) {
            const cell place = cell_of(e, SIDE_BITS, at.row, at.col);
            if (is_inside(p, place.fast, place.slow))
                store(p.c.first + at.member * p.c.stride + place.fast + place.slow * p.c.across,
                      pk_z_combined(&p, place.fast == place.slow, &a[e], &b[e]));
        }
    }
}

} // namespace

pk_status pk_zgeam_gpu(pk_context *ctx, const pk_zgeam_problem *p)
{
    const int64_t down = pk_divide_up(p->m, SIDE);
    const int64_t across = pk_divide_up(p->n, SIDE);
    return launch(ctx, combine, p->count * down * across, *p, down, across);
}
