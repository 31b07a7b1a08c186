/* A block takes a tile that is as tall as the matrix allows, and each thread fetches its elements before it writes. */
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "blas/ger/zger.h"

using namespace pk_gpu;

constexpr int PER_THREAD = sizeof(pk_z_t) <= 8 ? 8 : 4;
using tiling = column_tiling<PER_THREAD>;

static __global__ void update(const PK_GRID_CONSTANT pk_zrank1_problem p, tiling t)
{
    for (int64_t tile = blockIdx.x; tile < t.tiles; tile += gridDim.x) {
        const tile_index corner = t.corner(tile);
        pk_z_t a[PER_THREAD];
        pk_z_scalar_t x[PER_THREAD];
        pk_z_scalar_t y[PER_THREAD];
#pragma unroll
        for (int e = 0; e < PER_THREAD; e++) { /* without a branch, all these loads are under way at once */
            const int64_t i = pk_min(t.place(corner, e).fast, p.a.rows - 1);
            const int64_t j = pk_min(t.place(corner, e).slow, p.a.cols - 1);
            a[e] = p.a.data[i + j * p.a.col_stride];
            x[e] = pk_z_ger_element(p.x, i);
            y[e] = pk_z_ger_element(p.y, j);
        }
#pragma unroll
        for (int e = 0; e < PER_THREAD; e++) {
            const tile_index at = t.place(corner, e);
            if (at.fast < p.a.rows && at.slow < p.a.cols)
                store(p.a.data + at.fast + at.slow * p.a.col_stride,
                      pk_z_narrow(pk_z_multiply_add(pk_z_widen(a[e]), x[e], pk_z_times(p.alpha, y[e]))));
        }
    }
}

pk_status pk_zrank1_gpu(pk_context *ctx, const pk_zrank1_problem *p)
{
    const tiling t(p->a.rows, p->a.cols, p->a.cols < PER_THREAD ? tiling::ELEMENTS : THREADS);
    return launch(ctx, update, t.tiles, *p, t);
}
