/* Dense to CSR on a GPU. A warp goes along a row, and its lanes vote on which of them hold entries. Where rows run
 * across memory, a block first transposes a tile of them in shared memory. Short rows get a thread each. */
#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"
#include "sparse/convert/zdense2csr.h"

using namespace pk_gpu;

namespace {

/* Measured on an H100. */
constexpr int IN_FLIGHT = sizeof(pk_z_t) <= 8 ? 16 : sizeof(pk_z_t) <= 16 ? 8 : 4;
constexpr int TILE_ROWS = 16;
constexpr int TILE_COLS = THREADS * IN_FLIGHT / TILE_ROWS;
constexpr int SHORT_ROW = 32; /* by rows, a quarter of it */

/* One row's progress, which all lanes of its warp know, unless a thread has it alone. */
template <bool FILLS, bool ALONE = false> class row_writer {
    int64_t row;
    pk_span span = {0, 0};
    pk_fault fault = PK_NO_FAULT;

public:
    __device__ void begin(const pk_zdense2csr_problem &p, int64_t index)
    {
        row = index;
        if (FILLS && row < p.out.lines)
            fault = pk_output_span(&p.out, row, &span);
    }

    __device__ void take(const pk_zdense2csr_problem &p, int64_t col, pk_z_t value)
    {
        const bool is_entry = !pk_z_is_zero(pk_z_widen(value));
        const lane_mask entries = ALONE ? is_entry : lanes_where(is_entry);
        const int64_t place = span.begin + (ALONE ? 0 : count_earlier_lanes(entries));
        if (FILLS && is_entry && place < span.end) {
            pk_set(p.out.indices, place, col + p.out.base);
            pk_z_values(&p.out)[place] = value;
        }
        span.begin += count_lanes(entries);
    }

    __device__ void end(const pk_zdense2csr_problem &p, const fault_log &log) const
    {
        if ((!ALONE && this_lane() > 0) || row >= p.out.lines)
            return;
        if (FILLS)
            log.report(pk_least_fault(fault, pk_check_output_span(&p.out, row, span)));
        else
            p.counts[row] = span.begin;
    }
};

template <bool FILLS>
__global__ void dense2csr_short_rows(const PK_GRID_CONSTANT pk_zdense2csr_problem p, fault_log log)
{
    for (int64_t row = this_thread(); row < p.out.lines; row += all_threads()) {
        row_writer<FILLS, true> writer;
        writer.begin(p, row);
#pragma unroll 4
        for (int col = 0; col < (int)p.out.length; col++)
            writer.take(p, col, p.dense[p.col_major ? col * p.ld + row : row * p.ld + col]);
        writer.end(p, log);
    }
}

template <bool FILLS> __global__ void dense2csr_row_major(const PK_GRID_CONSTANT pk_zdense2csr_problem p, fault_log log)
{
    for (int64_t row = this_thread() / LANES; row < p.out.lines; row += all_threads() / LANES) {
        row_writer<FILLS> writer;
        writer.begin(p, row);
        for (int64_t first = 0; first < p.out.length; first += IN_FLIGHT * LANES) {
            const int64_t col = first + this_lane();
            const int left = (int)pk_min(p.out.length - col, IN_FLIGHT * LANES);
            pk_z_t values[IN_FLIGHT];
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                values[i] = i * LANES < left ? p.dense[row * p.ld + col + i * LANES] : pk_z_narrow(pk_z_zero());
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                writer.take(p, col + i * LANES, values[i]);
        }
        writer.end(p, log);
    }
}

template <bool FILLS> __global__ void dense2csr_col_major(const PK_GRID_CONSTANT pk_zdense2csr_problem p, fault_log log)
{
    constexpr int COLS_AT_ONCE = THREADS / TILE_ROWS;
    constexpr int ROWS_OF_WARP = TILE_ROWS / WARPS;
    __shared__ pk_z_t tile[TILE_ROWS][TILE_COLS + 1];
    const int my_row = threadIdx.x % TILE_ROWS;
    const int my_col = threadIdx.x / TILE_ROWS;
    for (int64_t top = (int64_t)blockIdx.x * TILE_ROWS; top < p.out.lines; top += (int64_t)gridDim.x * TILE_ROWS) {
        row_writer<FILLS> writers[ROWS_OF_WARP];
#pragma unroll
        for (int r = 0; r < ROWS_OF_WARP; r++)
            writers[r].begin(p, top + this_warp() * ROWS_OF_WARP + r);
        for (int64_t first = 0; first < p.out.length; first += TILE_COLS) {
            const int left = top + my_row < p.out.lines ? (int)pk_min(p.out.length - first - my_col, TILE_COLS) : 0;
            pk_z_t values[IN_FLIGHT];
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                values[i] = i * COLS_AT_ONCE < left ? p.dense[(first + my_col + i * COLS_AT_ONCE) * p.ld + top + my_row]
                                                    : pk_z_narrow(pk_z_zero());
            __syncthreads();
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                tile[my_row][my_col + i * COLS_AT_ONCE] = values[i];
            __syncthreads();
#pragma unroll
            for (int r = 0; r < ROWS_OF_WARP; r++) {
#pragma unroll
                for (int col = 0; col < TILE_COLS; col += LANES)
                    writers[r].take(p, first + col + this_lane(),
                                    tile[this_warp() * ROWS_OF_WARP + r][col + this_lane()]);
            }
        }
#pragma unroll
        for (int r = 0; r < ROWS_OF_WARP; r++)
            writers[r].end(p, log);
    }
}

} // namespace

pk_status pk_zdense2csr_gpu(pk_context *ctx, const pk_zdense2csr_problem *p)
{
    if (p->out.length <= (p->col_major ? SHORT_ROW : SHORT_ROW / 4))
        return launch(ctx, p->counts ? dense2csr_short_rows<false> : dense2csr_short_rows<true>,
                      blocks_for(p->out.lines), *p, fault_log_of(ctx));
    if (p->col_major)
        return launch(ctx, p->counts ? dense2csr_col_major<false> : dense2csr_col_major<true>,
                      pk_divide_up(p->out.lines, TILE_ROWS), *p, fault_log_of(ctx));
    return launch(ctx, p->counts ? dense2csr_row_major<false> : dense2csr_row_major<true>,
                  blocks_for(32 * p->out.lines), *p, fault_log_of(ctx));
}
