/* The kernels on vectors, on a GPU. Contiguous, aligned vectors move as packets. A reduction has a block for each
 * share, and then one block that joins the shares in order. */
#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "blas/level1/zlevel1_element.h"

using namespace pk_gpu;

namespace {

using piece = packet<pk_z_t>;
constexpr int PER_THREAD = 4; /* packets in flight */
constexpr int TILE = THREADS * PER_THREAD * piece::COUNT;
constexpr int MOST_SHARES = 1024;

bool has_packets(const pk_z_t *x, int64_t incx, const pk_z_t *y, int64_t incy)
{
    return incx == 1 && incy == 1 && is_aligned(x, sizeof(piece)) && is_aligned(y, sizeof(piece));
}

/* Where this thread's i-th packet of a tile starts. */
__device__ int64_t start_of(int64_t tile, int i) { return tile + (i * THREADS + threadIdx.x) * piece::COUNT; }

/* Past the end, there are zeros. */
__device__ piece gather(const pk_z_t *x, int64_t inc, int64_t first, int64_t end, bool whole)
{
    if (whole)
        return *reinterpret_cast<const piece *>(x + first);
    piece some = piece::filled(pk_z_narrow(pk_z_zero()));
#pragma unroll
    for (int e = 0; e < piece::COUNT; e++)
        if (first + e < end)
            some.element[e] = x[(first + e) * inc];
    return some;
}

__device__ void axpy_tile(const pk_zaxpy_problem &p, int64_t tile, bool whole)
{
    piece x[PER_THREAD] = {};
    piece y[PER_THREAD] = {};
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        if (!pk_z_is_zero(p.alpha))
            x[i] = gather(p.x, p.incx, start_of(tile, i), p.n, whole);
        if (p.adds)
            y[i] = gather(p.y, p.incy, start_of(tile, i), p.n, whole);
    }
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
#pragma unroll
        for (int e = 0; e < piece::COUNT; e++) {
            y[i].element[e] = pk_z_axpy_element(&p, &x[i].element[e], &y[i].element[e]);
            if (!whole && start_of(tile, i) + e < p.n)
                p.y[(start_of(tile, i) + e) * p.incy] = y[i].element[e];
        }
        if (whole)
            store(p.y + start_of(tile, i), y[i]);
    }
}

__global__ void axpy(const PK_GRID_CONSTANT pk_zaxpy_problem p, bool packets)
{
    for (int64_t tile = (int64_t)blockIdx.x * TILE; tile < p.n; tile += (int64_t)gridDim.x * TILE) {
        if (packets && tile + TILE <= p.n) /* the same call twice, each compiled for its case */
            axpy_tile(p, tile, true);
        else
            axpy_tile(p, tile, false);
    }
}

__device__ pk_z_acc_t add_tile(const pk_zreduce_problem &p, pk_z_acc_t sum, int64_t tile, bool whole)
{
    piece x[PER_THREAD];
    piece y[PER_THREAD];
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        x[i] = gather(p.x, p.incx, start_of(tile, i), p.n, whole);
        y[i] = gather(p.y, p.incy, start_of(tile, i), p.n, whole);
    }
#pragma unroll
    for (int i = 0; i < PER_THREAD * piece::COUNT; i++)
        sum = pk_z_add_term(sum, x[i / piece::COUNT].element[i % piece::COUNT], p.conjugate,
                            y[i / piece::COUNT].element[i % piece::COUNT]);
    return sum;
}

__device__ pk_z_partial join_block(pk_z_partial mine)
{
    return join_threads(mine, [](pk_z_partial a, pk_z_partial b) { return pk_z_join_partials(a, b); });
}

/* A lone block stores the result itself. */
__global__ void reduce_shares(const PK_GRID_CONSTANT pk_zreduce_problem p, bool packets, pk_z_partial *partials)
{
    const pk_span tiles = pk_part_of(pk_divide_up(p.n, TILE), blockIdx.x, gridDim.x);
    const pk_span share = {tiles.begin * TILE, pk_min(tiles.end * TILE, p.n)};
    pk_z_acc_t sum = pk_z_acc_zero();
    for (int64_t tile = share.begin; tile < share.end; tile += TILE)
        sum = packets && tile + TILE <= p.n ? add_tile(p, sum, tile, true) : add_tile(p, sum, tile, false);
    pk_z_partial total = {
        join_threads(pk_z_finish(sum), [](pk_z_scalar_t a, pk_z_scalar_t b) { return pk_z_add(a, b); }), 0};
    if (pk_z_needs_rescaling(&p, total.sum)) /* alike in all threads */
        total = join_block(pk_z_rescaled(&p, {share.begin + threadIdx.x, share.end}, THREADS));
    if (threadIdx.x == 0 && gridDim.x > 1)
        partials[blockIdx.x] = total;
    else if (threadIdx.x == 0)
        pk_z_store_reduction(&p, total);
}

__global__ void join_shares(const PK_GRID_CONSTANT pk_zreduce_problem p, const pk_z_partial *partials, int shares)
{
    pk_z_partial total = {pk_z_zero(), 0};
    for (int share = threadIdx.x; share < shares; share += THREADS)
        total = pk_z_join_partials(total, partials[share]);
    total = join_block(total);
    if (threadIdx.x == 0)
        pk_z_store_reduction(&p, total);
}

} // namespace

pk_status pk_zaxpy_gpu(pk_context *ctx, const pk_zaxpy_problem *p)
{
    return launch(ctx, axpy, pk_divide_up(p->n, TILE), *p, has_packets(p->x, p->incx, p->y, p->incy));
}

pk_status pk_zreduce_gpu(pk_context *ctx, const pk_zreduce_problem *p)
{
    const int shares = (int)pk_clamp(p->n / TILE / 2, 1, MOST_SHARES);
    pk_z_partial *partials = nullptr;
    PK_TAKE_WORKSPACE({&partials, MOST_SHARES, sizeof *partials});
    PK_TRY(launch(ctx, reduce_shares, shares, *p, has_packets(p->x, p->incx, p->y, p->incy), partials));
    return launch(ctx, join_shares, shares > 1, *p, partials, shares);
}
