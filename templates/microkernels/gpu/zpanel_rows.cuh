/* A tall panel of a few columns in the registers of one or more blocks, for the leaves of LU and QR. A thread has whole
 * rows. After each step they rotate by one place, so the current column is always in place 0, and the loop over the
 * steps need not be written out. Finished columns gather at the end. */
#ifndef PK_Z_PANEL_ROWS_CUH
#define PK_Z_PANEL_ROWS_CUH

#include "gpu/lanes.cuh"
#include "gpu/mailbox.cuh"
#include "gpu/packet.cuh"

#include "core/zkernel.h"

namespace { /* each type has its own */

using namespace pk_gpu;

/* They take at most half of a thread's registers. Costly arithmetic is spread over more blocks. */
constexpr int PANEL_COLS = PK_Z_IS_BUILTIN && sizeof(pk_z_scalar_t) <= 8 ? 32 : sizeof(pk_z_scalar_t) <= 16 ? 16 : 8;
constexpr int THREAD_ROWS = PK_Z_IS_BUILTIN ? 2 : 1;
constexpr int BLOCK_ROWS = THREADS * THREAD_ROWS;

/** One value for each place, in shared memory. */
struct alignas(WIDEST_ACCESS) shared_row {
    pk_z_scalar_t at[PANEL_COLS];
};

/** Elements outside the matrix are zero. */
__device__ inline void load_row(const pk_z_matrix &a, int row, pk_z_scalar_t (&values)[PANEL_COLS])
{
    const int cols = row < a.rows ? (int)a.cols : 0;
    const pk_z_t *element = pk_z_element(&a, row, 0);
#pragma unroll
    for (int c = 0; c < PANEL_COLS; c++, element += a.col_stride) {
        values[c] = pk_z_zero();
        if (c < cols)
            values[c] = pk_z_widen(*element);
    }
}

struct panel_rows {
    pk_z_scalar_t values[THREAD_ROWS][PANEL_COLS];

    /** A thread's rows lie a block's threads apart. */
    __device__ void load(const pk_z_matrix &a, int first_row)
    {
#pragma unroll
        for (int r = 0; r < THREAD_ROWS; r++)
            load_row(a, first_row + r * (int)blockDim.x, values[r]);
    }

    /** Stores one of them as this row, once all columns are finished. */
    __device__ void store_as(const pk_z_matrix &a, int r, int row) const
    {
        const int cols = row < a.rows ? (int)a.cols : 0;
        pk_z_t *element = pk_z_element(&a, row, a.cols - 1);
#pragma unroll
        for (int c = 0; c < PANEL_COLS; c++, element -= a.col_stride)
            if (c < cols)
                *element = pk_z_narrow(values[r][PANEL_COLS - 1 - c]);
    }

    __device__ void publish(int r, shared_row &to) const
    {
#pragma unroll
        for (int c = 0; c < PANEL_COLS; c++)
            to.at[c] = values[r][c];
    }

    __device__ void rotate(int r, pk_z_scalar_t last)
    {
#pragma unroll
        for (int c = 1; c < PANEL_COLS; c++)
            values[r][c - 1] = values[r][c];
        values[r][PANEL_COLS - 1] = last;
    }

    /** Subtracts factors[r] times a row that is zero in the finished places, and rotates; last[r] comes in at the end.
     */
    __device__ void update_and_rotate(const pk_z_scalar_t (&factors)[THREAD_ROWS], const shared_row &row,
                                      const pk_z_scalar_t (&last)[THREAD_ROWS])
    {
#pragma unroll
        for (int c = 1; c < PANEL_COLS; c++) {
#pragma unroll
            for (int r = 0; r < THREAD_ROWS; r++)
                values[r][c - 1] = pk_z_multiply_add(values[r][c], pk_z_neg(factors[r]), row.at[c]);
        }
#pragma unroll
        for (int r = 0; r < THREAD_ROWS; r++)
            values[r][PANEL_COLS - 1] = last[r];
    }
};

/** For one block with so many rows: whole warps, of either width. */
inline int threads_for_rows(int64_t rows) { return (int)pk_round_up(pk_divide_up(rows, THREAD_ROWS), 64); }

} // namespace

#endif
