/* The scale of each line of an emulated product, from its norms. The order of their sums depends on the sizes alone. */
//% set needs_residues = true
#include "blas/emulation/zemulation.cuh"

using namespace pk_gpu;

namespace {

constexpr int LINES = 32;             /* of a block */
constexpr int TEAM = THREADS / LINES; /* of threads that share a line */
constexpr int64_t MOST_SUMS = 32768;  /* long lines are cut into slices, until there are so many */
constexpr int64_t MOST_SLICES = 256;
constexpr int64_t SHORTEST_SLICE = 64;
constexpr double SHIFT = 0x1p600, SHIFTED_FROM = 0x1p400;

/* The magnitudes reach so many times their mean. Greater ones are cut off, and are still lower bounds. */
constexpr double REACH = 4;

__device__ pk_z_line_sums operator+(const pk_z_line_sums &a, const pk_z_line_sums &b)
{
    return {a.sizes + b.sizes, a.nonzeros + b.nonzeros, a.squares + b.squares, a.squares_of_tiny + b.squares_of_tiny,
            a.squares_of_huge + b.squares_of_huge};
}

__device__ void add_element(const expansion &x, pk_z_line_sums &sums)
{
    bool is_zero = true;
    for (const auto &part : x.terms) {
        double size = 0;
        for (const double term : part)
            size += fabs(term);
        is_zero &= size == 0;
        sums.sizes += size;
        sums.squares += size * size;
        sums.squares_of_tiny += size * SHIFT * (size * SHIFT);
        sums.squares_of_huge += size / SHIFT * (size / SHIFT);
    }
    sums.nonzeros += is_zero ? 0 : 1;
}

__global__ void add_slices(const PK_GRID_CONSTANT pk_z_matrix x, int64_t slice, pk_z_line_sums *of_slices)
{
    __shared__ pk_z_line_sums of_thread[TEAM][LINES];
    const unsigned groups = pk_divide_up(x.rows, LINES);
    const unsigned own_line = x.row_stride == 1 ? threadIdx.x % LINES : threadIdx.x / TEAM;
    const unsigned rank = x.row_stride == 1 ? threadIdx.x / LINES : threadIdx.x % TEAM;
    const int64_t line = blockIdx.x % groups * LINES + own_line;
    const int64_t index = blockIdx.x / groups;
    const int64_t end = line < x.rows ? pk_min((index + 1) * slice, x.cols) : 0;

    pk_z_line_sums sums = {};
#pragma unroll 8
    for (int64_t l = index * slice + rank; l < end; l += TEAM)
        add_element(expansion(x, line, l), sums);
    of_thread[rank][own_line] = sums;
    __syncthreads();
    if (rank == 0 && line < x.rows) {
        for (int other = 1; other < TEAM; other++)
            sums = sums + of_thread[other][own_line];
        of_slices[index * x.rows + line] = sums;
    }
}

__device__ pk_z_line line_of(const pk_z_line_sums &sums, int64_t k)
{
    const int most_levels = (int)fmin(127.0, sqrt(INT32_MAX / (double)k)); /* their products' sum fits */
    if (sums.sizes == 0)
        return {1, 1, 0, 1, most_levels, false};
    const double length = sums.sizes > SHIFTED_FROM       ? sqrt(sums.squares_of_huge) * SHIFT
                          : sums.sizes < 1 / SHIFTED_FROM ? sqrt(sums.squares_of_tiny) / SHIFT
                                                          : sqrt(sums.squares);
    if (!(sums.sizes < 0x1p1022 && length > RADIUS * 0x1p-1022) || most_levels == 0) /* also NaN, or all subnormal */
        return {0, 1, NAN, 1, 0, true};
    const double scale = ldexp(1.0, ilogb(RADIUS / length));
    const double sizes = sums.sizes * scale;
    return {scale,       1 / scale, sizes + PARTS * sums.nonzeros, REACH * sizes / sums.nonzeros / most_levels,
            most_levels, false};
}

__global__ void finish_lines(const pk_z_line_sums *of_slices, int64_t slices, int64_t count, int64_t k,
                             pk_z_line *lines)
{
    for (int64_t line = this_thread(); line < count; line += all_threads()) {
        pk_z_line_sums sums = {};
#pragma unroll 4
        for (int64_t index = 0; index < slices; index++)
            sums = sums + of_slices[index * count + line];
        lines[line] = line_of(sums, k);
    }
}

} // namespace

int64_t pk_gpu::pk_z_line_sums_count(int64_t lines) { return pk_clamp(MOST_SUMS, lines, lines * MOST_SLICES); }

pk_status pk_gpu::pk_z_scale_rows(pk_context *ctx, const pk_z_matrix &x, pk_z_line_sums *scratch, pk_z_line *rows)
{
    const int64_t slice = pk_round_up(pk_divide_up(x.cols, pk_z_line_sums_count(x.rows) / x.rows), SHORTEST_SLICE);
    const int64_t slices = pk_divide_up(x.cols, slice);
    PK_TRY(launch(ctx, add_slices, launch_shape{pk_divide_up(x.rows, LINES) * slices, THREADS, 0}, x, slice, scratch));
    return launch(ctx, finish_lines, blocks_for(x.rows), scratch, slices, x.rows, x.cols, rows);
}
