/* Gaussian elimination with partial pivoting. A system stays in the registers of ORDER lanes, a row in each, and rows
 * never move. */
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "python/zsmall_systems.h"

#if PK_Z_HAS_SMALL_SYSTEMS
#include "lapack/getrf/zpivot.cuh"

namespace {

constexpr int BLOCK = 128;

template <int ORDER> struct alignas(WIDEST_ACCESS) board {
    pk_z_t row[ORDER], side;
};

template <int ORDER>
__global__ void __launch_bounds__(BLOCK) solve(const PK_GRID_CONSTANT pk_small_systems p, int64_t first_block)
{
    __shared__ board<ORDER> boards[BLOCK / ORDER];
    board<ORDER> &shared = boards[threadIdx.x / ORDER];
    const int rank = (int)threadIdx.x % ORDER;
    const int64_t item = (first_block + blockIdx.x) * (BLOCK / ORDER) + threadIdx.x / ORDER;
    const bool has_row = item < p.count && rank < p.n;
    const pk_z_t *const a = static_cast<const pk_z_t *>(p.a) + item * p.batch_stride + rank * p.row_stride;
    pk_z_t row[ORDER];
#pragma unroll
    for (int c = 0; c < ORDER; c++)
        row[c] = has_row && c < p.n ? a[c * p.col_stride] : pk_z_zero();
    pk_z_t side = has_row ? static_cast<const pk_z_t *>(p.b)[item * p.n + rank] : pk_z_zero();

    int own_step = ORDER;
#pragma unroll
    for (int j = 0; j < ORDER; j++) {
        if (j >= p.n)
            continue;
        const bool is_candidate = own_step == ORDER && has_row;
        if (holds_pivot<ORDER>(is_candidate ? candidate::of(row[j], rank) : candidate{(pk_z_size)(-1 - rank), rank})) {
#pragma unroll
            for (int c = j; c < ORDER; c++)
                shared.row[c] = row[c];
            shared.side = side;
            own_step = j;
            if (has_row && pk_z_is_zero(row[j]))
                *p.is_singular = 1;
        }
        sync_lanes();
        if (own_step == ORDER && has_row) {
            const pk_z_t factor = pk_z_neg(multiplier(row[j], shared.row[j]));
#pragma unroll
            for (int c = j + 1; c < ORDER; c++)
                row[c] = pk_z_multiply_add(row[c], factor, shared.row[c]);
            side = pk_z_multiply_add(side, factor, shared.side);
        }
        sync_lanes();
    }

#pragma unroll
    for (int j = ORDER - 1; j >= 0; j--) {
        if (own_step == j && has_row)
            shared.row[j] = multiplier(side, row[j]);
        sync_lanes();
        if (own_step < j && j < p.n)
            side = pk_z_multiply_add(side, pk_z_neg(row[j]), shared.row[j]);
    }
    if (has_row)
        static_cast<pk_z_t *>(p.x)[item * p.n + rank] = shared.row[rank];
}

template <int ORDER> pk_status start(pk_context *ctx, const pk_small_systems &p)
{
    return launch_each(ctx, solve<ORDER>, {pk_divide_up(p.count, BLOCK / ORDER), BLOCK, 0}, p);
}

} // namespace

pk_status pk_zsmall_systems_gpu(pk_context *ctx, const pk_small_systems *p)
{
    return p->n <= 4 ? start<4>(ctx, *p) : p->n <= 8 ? start<8>(ctx, *p) : start<PK_LARGEST_SMALL_SYSTEM>(ctx, *p);
}
#endif
