/* A thread has some elements of one row of a tile, and starts all its loads before it writes. */
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "blas/ger/zger.h"

using namespace pk_gpu;

constexpr int PER_THREAD = sizeof(pk_z_t) <= 4 ? 16 : sizeof(pk_z_t) <= 8 ? 8 : 4;
using tiling = column_tiling<PER_THREAD>;

static __global__ void update(const PK_GRID_CONSTANT pk_zrank1_problem p, tiling t)
{
    const int apart = THREADS >> t.row_bits;
    for (int64_t tile = blockIdx.x; tile < t.tiles; tile += gridDim.x) {
        const tile_index at = t.place(t.corner(tile), 0);
        const int cols = at.fast < p.a.rows ? (int)pk_clamp(p.a.cols - at.slow, 0, tiling::ELEMENTS) : 0;
        pk_z_t *const first = p.a.data + at.fast + at.slow * p.a.col_stride;
        const int64_t step = apart * p.a.col_stride;
        const pk_z_scalar_t x = cols > 0 ? pk_z_times(p.alpha, pk_z_ger_element(p.x, at.fast)) : pk_z_zero();
        pk_z_t a[PER_THREAD];
        pk_z_t y[PER_THREAD];
#pragma unroll
        for (int e = 0; e < PER_THREAD; e++) {
            if (e * apart < cols) {
                a[e] = first[e * step];
                y[e] = p.y.data[(at.slow + e * apart) * p.y.inc];
            }
        }
#pragma unroll
        for (int e = 0; e < PER_THREAD; e++)
            if (e * apart < cols)
                store(first + e * step, pk_z_narrow(pk_z_multiply_add(pk_z_widen(a[e]), x,
                                                                      pk_z_ger_element({&y[e], 0, p.y.conjugate}, 0))));
    }
}

pk_status pk_zrank1_gpu(pk_context *ctx, const pk_zrank1_problem *p)
{
    const tiling t(p->a.rows, p->a.cols, THREADS);
    return launch(ctx, update, launch_shape{t.tiles, THREADS, 0}, *p, t);
}
