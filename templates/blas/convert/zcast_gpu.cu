/* A block takes a tile that is as tall as the matrix allows, and each thread fetches its elements before it writes. */
#include "gpu/launch.cuh"

#include "blas/convert/zcast.h"

using namespace pk_gpu;

namespace {

constexpr int PER_THREAD = 8;
using tiling = column_tiling<PER_THREAD>;

struct plan {
    pk_zcast_problem p;
    tiling t;
};

template <typename Visit> __device__ void walk(const plan &job, int64_t tile, Visit visit)
{
    const int64_t item = job.p.elements.count > 1 ? tile / job.t.tiles : 0;
    pk_z_t *const elements = pk_z_data_of(&job.p.elements, item);
    pk_z_scalar_t *const scalars = reinterpret_cast<pk_z_scalar_t *>(pk_z_data_of(&job.p.scalars, item));
#pragma unroll
    for (int e = 0; e < PER_THREAD; e++) {
        const tile_index at = job.t.place(job.t.corner(tile - item * job.t.tiles), e);
        const pk_span rows = pk_z_rows_in_column(&job.p.elements, at.slow);
        if (at.slow < job.p.elements.cols && at.fast >= rows.begin && at.fast < rows.end)
            visit(e, at.fast == at.slow, elements[at.fast + at.slow * job.p.elements.col_stride],
                  scalars[at.fast + at.slow * job.p.scalars.col_stride]);
    }
}

template <bool WIDENS> __global__ void cast(const PK_GRID_CONSTANT plan job, int64_t first_tile)
{
    if constexpr (PK_Z_IS_NARROW) {
        pk_z_t held[PER_THREAD];
        walk(job, first_tile + blockIdx.x, [&](int e, bool on_diagonal, pk_z_t &element, pk_z_scalar_t &scalar) {
            held[e] = WIDENS ? element : pk_z_narrowed(&job.p, on_diagonal, scalar, &element);
        });
        walk(job, first_tile + blockIdx.x, [&](int e, bool /* on_diagonal */, pk_z_t &element, pk_z_scalar_t &scalar) {
            if (WIDENS)
                scalar = pk_z_widen(held[e]);
            else
                element = held[e];
        });
    }
}

} // namespace

pk_status pk_zcast_gpu(pk_context *ctx, const pk_zcast_problem *p)
{
    const tiling t(p->elements.rows, p->elements.cols, p->elements.cols < PER_THREAD ? tiling::ELEMENTS : THREADS);
    return launch_each(ctx, p->widens ? cast<true> : cast<false>, {t.tiles * p->elements.count, THREADS, 0},
                       plan{*p, t});
}
