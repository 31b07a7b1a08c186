/* Which tiles of an emulated product are accurate enough. */
//% set needs_residues = true
#include "blas/emulation/zemulation.cuh"

using namespace pk_gpu;

namespace {

constexpr int TILE = pk_z_tile_mask::ORDER;
constexpr double ROUNDING =
    (PK_Z_IS_COMPLEX ? 0.7072 : 0.5) * (1 + 0x1p-10); /* with room for that of the bound itself */
constexpr double LAST_ROUNDING = TERMS * TERMS;       /* times eps, bounds that of the exact integer to the type */

/* With the rounded lines a + da and b + db, the error is da (b + db) + a db. All of this is in scaled numbers. */
__device__ bool meets_bound(const pk_z_line &a, const pk_z_line &b, int32_t magnitudes, double tolerance)
{
    const double error = (a.is_rounded ? ROUNDING : 0) * b.norm + (b.is_rounded ? ROUNDING : 0) * a.norm;
    const double unit = a.unit * b.unit;
    return error <= tolerance * a.level * b.level * magnitudes && unit >= 0x1p-1022 &&
           unit < 0x1p1023 / PRODUCT_OF_MODULI;
}

__global__ void judge(const PK_GRID_CONSTANT pk_z_emulated_block block, double tolerance, int64_t *counts)
{
    const unsigned row_tiles = pk_divide_up(block.i.end - block.i.begin, TILE);
    const int64_t i = block.i.begin + blockIdx.x % row_tiles * TILE + threadIdx.x % TILE;
    const int64_t first_col = block.j.begin + blockIdx.x / row_tiles * TILE;
    const int32_t *const magnitudes = block.sums.whole;
    bool is_written = false;
    bool fails = !magnitudes;
    if (i < block.i.end) {
        const pk_z_line row = block.rows[i];
#pragma unroll 4
        for (int64_t j = first_col + threadIdx.x / TILE; j < pk_min(first_col + TILE, block.j.end);
             j += THREADS / TILE) {
            const int64_t at = (i - block.i.begin) + (j - block.j.begin) * block.sums.ld;
            const bool counts_here = !pk_z_is_implied(&block.whole.c, i, j);
            is_written |= counts_here;
            fails |= magnitudes && !meets_bound(row, block.cols[j], magnitudes[at], tolerance) && counts_here;
        }
    }
    is_written = __syncthreads_or(is_written);
    fails = __syncthreads_or(fails);
    if (threadIdx.x == 0 && is_written) {
        block.falls_back.at(i, first_col) = fails;
        atomicAdd(reinterpret_cast<unsigned long long *>(counts + fails), 1ULL);
    }
}

} // namespace

pk_status pk_gpu::pk_z_guard(pk_context *ctx, const pk_z_emulated_block &block)
{
    const int64_t tiles =
        pk_divide_up(block.i.end - block.i.begin, TILE) * pk_divide_up(block.j.end - block.j.begin, TILE);
    const double tolerance = (sqrt((double)block.whole.k) - LAST_ROUNDING) * PK_Z_EPSILON;
    return launch(ctx, judge, launch_shape{tiles, THREADS, 0}, block, tolerance, ctx->block_counts);
}
