/* A block takes a square tile of C. An input whose rows are contiguous is read along them, and turned in shared memory.
 */
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "dense/zgeam.h"

using namespace pk_gpu;

namespace {

/* A thread that moved less than 32 bytes would spend longer on finding them. */
constexpr int SIDE = sizeof(pk_z_t) <= 4 ? 64 : 32;
constexpr int APART = THREADS / SIDE; /* a thread's elements */
constexpr int PER_THREAD = SIDE / APART;

struct plan {
    pk_zgeam_problem p;
    int64_t down, across; /* in tiles */
};

struct tile {
    int64_t member, row, col;
};

__device__ int own_line() { return (int)threadIdx.x % SIDE; }
__device__ int own_place(int e) { return (int)threadIdx.x / SIDE + e * APART; }

/* Calls visit(e, address) for this thread's elements in the region. They lie in a row, or in a column if it `turns`. */
template <typename Visit>
__device__ void walk(const pk_zgeam_problem &p, const pk_z_matrices &x, tile at, bool turns, Visit visit)
{
    const int64_t i = at.row + (turns ? own_place(0) : own_line());
    const int64_t j = at.col + (turns ? own_line() : own_place(0));
    if (i >= p.m || j >= p.n)
        return;
    const int diagonal = own_line() - own_place(0);
    const bool has_earlier = at.row != at.col || (turns ? p.region.above : p.region.below);
    const bool has_later = at.row != at.col || (turns ? p.region.below : p.region.above);
    const int begin = has_earlier ? 0 : diagonal;
    const int end = (int)pk_min(turns ? p.m - i : p.n - j, has_later ? SIDE : diagonal + 1);
    pk_z_t *address = x.first + at.member * x.stride + i * x.down + j * x.across;
#pragma unroll
    for (int e = 0; e < PER_THREAD; e++, address += APART * (turns ? x.down : x.across))
        if (begin <= e * APART && e * APART < end)
            visit(e, address);
}

__device__ void fetch(const pk_zgeam_problem &p, const pk_z_matrices &x, tile at, pk_z_t (&values)[PER_THREAD])
{
    __shared__ pk_z_t turning[SIDE][SIDE + 1];
    const bool turns = x.down != 1;
    walk(p, x, at, turns, [&](int e, const pk_z_t *address) { values[e] = *address; });
    if (!turns)
        return;
    __syncthreads();
#pragma unroll
    for (int e = 0; e < PER_THREAD; e++)
        turning[own_place(e)][own_line()] = values[e];
    __syncthreads();
#pragma unroll
    for (int e = 0; e < PER_THREAD; e++)
        values[e] = turning[own_line()][own_place(e)];
}

__global__ void combine(const PK_GRID_CONSTANT plan job, int64_t first_tile)
{
    const pk_zgeam_problem &p = job.p;
    const int64_t index = first_tile + blockIdx.x;
    const tile at = {index / job.down / job.across, index % job.down * SIDE, index / job.down % job.across * SIDE};
    if ((at.row < at.col && !p.region.above) || (at.row > at.col && !p.region.below))
        return;
    pk_z_t a[PER_THREAD] = {};
    pk_z_t b[PER_THREAD] = {};
    if (pk_z_reads(&p, p.alpha))
        fetch(p, p.a, at, a);
    if (pk_z_reads(&p, p.beta))
        fetch(p, p.b, at, b);
    walk(p, p.c, at, false, [&](int e, pk_z_t *address) {
        store(address, pk_z_combined(&p, at.row == at.col && own_line() == own_place(e), &a[e], &b[e]));
    });
}

} // namespace

pk_status pk_zgeam_gpu(pk_context *ctx, const pk_zgeam_problem *p)
{
    const plan job = {*p, pk_divide_up(p->m, SIDE), pk_divide_up(p->n, SIDE)};
    return launch_each(ctx, combine, {p->count * job.down * job.across, THREADS, 0}, job);
}
