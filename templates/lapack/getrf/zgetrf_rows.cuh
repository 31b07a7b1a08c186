/* LU in a GPU's registers, with a row in each thread of a team. Rows never move: a thread keeps the place that its row
 * has by now, and the pivot's thread publishes its row through shared memory. In a team of several warps, each warp
 * publishes its best row, so that one barrier serves both to choose and to hand over. */
#ifndef PK_Z_GETRF_ROWS_CUH
#define PK_Z_GETRF_ROWS_CUH

#include "gpu/lanes.cuh"
#include "gpu/packet.cuh"

#include "lapack/getrf/zgetrf.h"
#include "lapack/getrf/zpivot.cuh"

namespace pk_gpu {

/** With a block for each matrix of a batch, if it takes these sizes. */
pk_status pk_z_getrf_left_looking(pk_context *ctx, const pk_zgetrf_problem &p);
bool pk_z_suits_left_looking(int64_t m, int64_t n);

} // namespace pk_gpu

namespace { /* each type has its own */

constexpr int WHOLE_BLOCK = 0; /* as the size of a team */

template <int COLS> struct published {
    static constexpr int WIDEST_PIECE = packet<pk_z_scalar_t>::COUNT;
    using piece = packet<pk_z_scalar_t, (WIDEST_PIECE < 4 ? WIDEST_PIECE : 4)>;
    static_assert(COLS % piece::COUNT == 0, "a row is whole pieces");
    piece pieces[COLS / piece::COUNT];
    candidate owner;

    __device__ void write(const pk_z_scalar_t (&row)[COLS], int from)
    {
#pragma unroll
        for (int c = from / piece::COUNT * piece::COUNT; c < COLS; c += piece::COUNT) {
            piece some;
#pragma unroll
            for (int e = 0; e < piece::COUNT; e++)
                some.element[e] = row[c + e];
            pieces[c / piece::COUNT] = some;
        }
    }

    __device__ void subtract_from(pk_z_scalar_t (&row)[COLS], pk_z_scalar_t times, int from) const
    {
        const pk_z_scalar_t factor = pk_z_neg(times);
#pragma unroll
        for (int c = from / piece::COUNT * piece::COUNT; c < COLS; c += piece::COUNT) {
            const piece some = pieces[c / piece::COUNT];
#pragma unroll
            for (int e = 0; e < piece::COUNT; e++)
                if (c + e >= from)
                    row[c + e] = pk_z_multiply_add(row[c + e], factor, some.element[e]);
        }
    }

    __device__ pk_z_scalar_t at(int j) const { return pieces[j / piece::COUNT].element[j % piece::COUNT]; }
};

/* Thread j learns pivot j. */
struct outcome {
    int place, pivot, failed;
};

/* Rows that are no candidates differ, as a tie takes long to break. */
__device__ inline candidate no_candidate(int row) { return {(pk_z_size)(-1 - this_lane()), row}; }

template <int COLS> __device__ const published<COLS> &best_of_warps(const published<COLS> *boards)
{
    __syncthreads();
    const bool exists = this_lane() < (int)blockDim.x / LANES;
    return boards[last_lane(lanes_where(holds_pivot<LANES>(exists ? boards[this_lane()].owner : no_candidate(-1))))];
}

/* The rows hold columns from `first` on, and `steps` of them get pivots. There are two boards for each team, or for
 * each warp of a whole block. */
template <int TEAM, int COLS>
__device__ void factor_rows(pk_z_scalar_t (&row)[COLS], int m, int first, int steps, published<COLS> *boards,
                            outcome &mine)
{
    constexpr int RIVALS = TEAM == WHOLE_BLOCK ? LANES : TEAM;
    const int rank = (int)(TEAM == WHOLE_BLOCK ? threadIdx.x : threadIdx.x % RIVALS);
#pragma unroll
    for (int c = 0; c < COLS; c++) {
        if (c >= steps)
            break;
        const int j = first + c;
        published<COLS> *const turn = boards + c % 2 * (blockDim.x / RIVALS);
        published<COLS> &own = turn[threadIdx.x / RIVALS];
        const candidate bid =
            mine.place >= j && rank < m ? candidate::of(row[c], mine.place) : no_candidate(mine.place);
        if (holds_pivot<RIVALS>(bid)) {
            own.write(row, c);
            own.owner = bid;
        }
        sync_lanes();
        const published<COLS> &board = TEAM == WHOLE_BLOCK ? best_of_warps(turn) : own;
        const int from = board.owner.row;
        const pk_z_scalar_t pivot = board.at(c);
        mine.pivot = rank == j ? from : mine.pivot;
        mine.place = pk_swapped(mine.place, from, j);
        if (pk_z_is_stored_as_zero(pivot))
            mine.failed = mine.failed ? mine.failed : j + 1;
        if (!pk_z_is_zero(pivot) && mine.place > j && rank < m) { /* below a zero pivot, all is zero */
            row[c] = multiplier(row[c], pivot);
            board.subtract_from(row, row[c], c + 1);
        }
    }
}

__device__ inline void record(const pk_zgetrf_problem &p, int64_t item, int rank, outcome mine)
{
    if (rank < p.a.rows && rank < p.a.cols)
        p.pivots.first[item * p.pivots.stride + p.offset + rank] = (int32_t)p.offset + mine.pivot + 1;
    if (rank == 0)
        pk_record_info(p.info + item, p.offset, mine.failed);
}

} // namespace

#endif
