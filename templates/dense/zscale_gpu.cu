#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "zkernels.h"

using namespace pk_gpu;

/* A block takes 2^row_bits rows of as many columns as give each thread this many elements. */
enum { PER_THREAD = 4, TILE = THREADS * PER_THREAD };

static __global__ void scale(pk_zscale_problem p, int row_bits, int64_t tiles_down, int64_t tiles)
{
    for (int64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const int64_t first_row = tile % tiles_down << row_bits;
        const int64_t first_col = tile / tiles_down * (TILE >> row_bits);
        pk_z_t values[PER_THREAD];
#pragma unroll
        for (int e = 0; e < PER_THREAD; e++) {
            const cell at = cell_of(e, row_bits, first_row, first_col);
            const bool reads = at.fast < p.m && at.slow < p.n && !pk_z_is_zero(p.factor);
            values[e] = reads ? p.a[at.fast + at.slow * p.lda] : pk_z_narrow(pk_z_zero());
        }
#pragma unroll
        for (int e = 0; e < PER_THREAD; e++) {
            const cell at = cell_of(e, row_bits, first_row, first_col);
            if (!pk_z_is_zero(p.factor) && !pk_z_is_one(p.factor))
                values[e] = pk_z_narrow(pk_z_mul(p.factor, pk_z_widen(values[e])));
            if (at.fast < p.m && at.slow < p.n)
                store(p.b + at.fast + at.slow * p.ldb, values[e]);
        }
    }
}

pk_status pk_zscale_gpu(pk_context *ctx, const pk_zscale_problem *problem)
{
    pk_zscale_problem p = *problem;
    if (p.lda == p.m && p.ldb == p.m) {
        p.m *= p.n;
        p.n = 1;
    }
    if (p.n == 1 && pk_z_is_zero(p.factor) && pk_z_zero_is_blank())
        return clear(ctx, p.b, p.m * sizeof *p.b);
    const int row_bits = pk_log2_up(pk_min(p.m, TILE));
    const int64_t tiles_down = pk_divide_up(p.m, 1 << row_bits);
    const int64_t tiles = tiles_down * pk_divide_up(p.n, TILE >> row_bits);
    return launch(ctx, scale, tiles, p, row_bits, tiles_down, tiles);
}
