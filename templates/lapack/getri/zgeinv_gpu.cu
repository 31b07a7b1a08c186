/* Small inverses on a GPU, by Gauss-Jordan elimination with partial pivoting. A matrix stays in the registers of ORDER
 * lanes, a row in each. Rows never move, and are divided by their pivots only at the end. Each step rotates them by one
 * place, and brings in a column of the inverse at their end. */
//% set serves_narrow_types = false
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "lapack/getrf/zpivot.cuh"
#include "lapack/getri/zgetri.h"

namespace {

constexpr int BLOCK = 128;

/* The padding lets neighbouring teams read different banks. */
template <int ORDER> struct alignas(WIDEST_ACCESS) board {
    pk_z_scalar_t row[ORDER];
    unsigned char pivots[ORDER];
};

template <int TEAM, int ORDER>
__global__ void __launch_bounds__(BLOCK) invert(const PK_GRID_CONSTANT pk_zgeinv_problem p, int64_t first_block)
{
    __shared__ board<ORDER> boards[BLOCK / TEAM];
    board<ORDER> &shared = boards[threadIdx.x / TEAM];
    const int n = (int)p.a.rows;
    const int rank = (int)threadIdx.x % TEAM;
    const int64_t item = (first_block + blockIdx.x) * (BLOCK / TEAM) + threadIdx.x / TEAM;
    const bool has_row = item < p.a.count && rank < n;
    pk_z_t *const matrix = p.a.data + item * p.a.batch_stride;
    pk_z_scalar_t row[ORDER];
#pragma unroll
    for (int c = 0; c < ORDER; c++)
        row[c] = has_row && c < n ? pk_z_widen(matrix[rank + c * p.a.col_stride]) : pk_z_zero();

    int own_step = -1;
    int failed = 0;
    pk_z_scalar_t own_pivot = pk_z_one();
#pragma unroll 1
    for (int j = 0; j < n; j++) {
        const bool is_pivot = holds_pivot<TEAM>(own_step < 0 && has_row ? candidate::of(row[0], rank)
                                                                        : candidate{(pk_z_size)(-1 - rank), rank});
        if (is_pivot) {
#pragma unroll
            for (int c = 0; c < ORDER; c++)
                shared.row[c] = row[c];
            shared.pivots[j] = (unsigned char)rank;
            own_step = j;
            own_pivot = row[0];
        }
        sync_lanes();
        const bool is_zero = pk_z_is_zero(shared.row[0]);
        failed = failed == 0 && is_zero ? j + 1 : failed;
        const pk_z_scalar_t quotient = multiplier(row[0], is_zero ? pk_z_one() : shared.row[0]);
        const pk_z_scalar_t factor = is_pivot ? pk_z_zero() : pk_z_neg(quotient);
#pragma unroll
        for (int c = 1; c < ORDER; c++)
            row[c - 1] = pk_z_multiply_add(row[c], factor, shared.row[c]);
        row[ORDER - 1] = is_pivot ? pk_z_one() : factor;
        sync_lanes();
    }
    if (!has_row)
        return;
    const pk_z_scalar_t inverse =
        multiplier(pk_z_one(), own_pivot); /* if it overflows, so does an element of the result */
#pragma unroll
    for (int c = 0; c < ORDER; c++)
        if (const int step = c - (ORDER - n); step >= 0)
            store(matrix + own_step + shared.pivots[step] * p.a.col_stride, pk_z_narrow(pk_z_mul(row[c], inverse)));
    if (rank == 0)
        p.info[item] = failed;
}

/* Written out, a type with costly arithmetic would be too long beyond the first sizes. */
template <int TEAM, int ORDER> pk_status start(pk_context *ctx, const pk_zgeinv_problem &p)
{
    if constexpr (PK_Z_IS_BUILTIN || ORDER <= 8)
        return launch_each(ctx, invert<TEAM, ORDER>, {pk_divide_up(p.a.count, BLOCK / TEAM), BLOCK, 0}, p);
    else
        return pk_z_geinv_by_factors(ctx, p.a, p.info);
}

} // namespace

pk_status pk_zgeinv_gpu(pk_context *ctx, const pk_zgeinv_problem *p)
{
    const int64_t n = p->a.rows;
    return n <= 4    ? start<4, 4>(ctx, *p)
           : n <= 8  ? start<8, 8>(ctx, *p)
           : n <= 16 ? start<16, 16>(ctx, *p)
           : n <= 32 ? start<32, 32>(ctx, *p)
                     : pk_z_geinv_by_factors(ctx, p->a, p->info);
}
