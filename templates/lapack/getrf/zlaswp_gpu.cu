/* Row interchanges on a GPU. In a large batch, each thread takes a column through them. A few matrices have too few
 * columns to hide that wait: there, each thread traces where two rows come from, and a block moves them all at once. */
#include "gpu/launch.cuh"

#include "lapack/getrf/zgetrf.h"

using namespace pk_gpu;

namespace {

__global__ void swap_in_turn(const PK_GRID_CONSTANT pk_zlaswp_problem p, fault_log log)
{
    pk_fault fault = PK_NO_FAULT;
    for (int64_t column = this_thread(); column < p.b.count * p.b.cols; column += all_threads())
        pk_z_laswp_columns(&p, column / p.b.cols, {column % p.b.cols, column % p.b.cols + 1}, &fault);
    log.report(fault);
}

constexpr int COLS = sizeof(pk_z_t) <= 8 ? 8 : 4; /* that a thread holds at once */

/* Rows to[0] and to[1] receive rows from[0] and from[1]. Threads that share a target bring it the same values. */
__device__ void move_rows(const pk_z_matrix &b, int64_t first_col, const int (&to)[2], const int (&from)[2])
{
    pk_z_t held[2][COLS];
#pragma unroll
    for (int e = 0; e < 2 * COLS; e++)
        if (to[e / COLS] != from[e / COLS] && first_col + e % COLS < b.cols)
            held[e / COLS][e % COLS] = *pk_z_element(&b, from[e / COLS], first_col + e % COLS);
    __syncthreads();
#pragma unroll
    for (int e = 0; e < 2 * COLS; e++)
        if (to[e / COLS] != from[e / COLS] && first_col + e % COLS < b.cols)
            *pk_z_element(&b, to[e / COLS], first_col + e % COLS) = held[e / COLS][e % COLS];
}

__global__ void swap_at_once(const PK_GRID_CONSTANT pk_zlaswp_problem p, int blocks_each, fault_log log)
{
    __shared__ int2 swaps[THREADS];
    const int me = (int)threadIdx.x;
    const int item = (int)blockIdx.x / blocks_each;
    const pk_z_matrix b = pk_z_matrix_of_batch(p.b, item);
    pk_fault fault = PK_NO_FAULT;
    for (int64_t done = 0; done < p.rows.end - p.rows.begin; done += THREADS) {
        const int count = (int)pk_min(THREADS, p.rows.end - p.rows.begin - done);
        const int row = me >= count ? 0 : (int)(p.backwards ? p.rows.end - 1 - done - me : p.rows.begin + done + me);
        const int to[2] = {row, me >= count ? 0 : (int)pk_pivot_of(p.pivots, item, row, p.b.rows, &fault)};
        swaps[me] = make_int2(to[0], to[1]);
        __syncthreads();
        int from[2] = {to[0], to[1]};
#pragma unroll 8
        for (int step = me < count ? count - 1 : -1; step >= 0; step--) {
            from[0] = pk_swapped(from[0], swaps[step].x, swaps[step].y);
            from[1] = pk_swapped(from[1], swaps[step].x, swaps[step].y);
        }
        for (int64_t col = (int64_t)blockIdx.x % blocks_each * COLS; col < b.cols; col += (int64_t)blocks_each * COLS)
            move_rows(b, col, to, from);
    }
    log.report(fault);
}

} // namespace

pk_status pk_zlaswp_gpu(pk_context *ctx, const pk_zlaswp_problem *p)
{
    constexpr int64_t RESIDENT = 4;
    constexpr int64_t LARGE_BATCH = 2048;
    if (p->b.count > LARGE_BATCH)
        return launch(ctx, swap_in_turn, blocks_for(p->b.count * p->b.cols), *p, fault_log_of(ctx));
    const int64_t blocks_each =
        pk_min(pk_divide_up(p->b.cols, COLS), pk_divide_up(RESIDENT * state_of(ctx).multiprocessors, p->b.count));
    return launch(ctx, swap_at_once, blocks_each * p->b.count, *p, (int)blocks_each, fault_log_of(ctx));
}
