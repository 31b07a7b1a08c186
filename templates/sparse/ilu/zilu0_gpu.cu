/* ILU(0) on a GPU, in one kernel. Blocks take rows in the order of their levels, a warp for each. It eliminates with
 * the rows above as they are finished, so that only the last of them delays it. A short row is kept in shared memory.
 */
//% set serves_narrow_types = false
#include "gpu/exchange.cuh"
#include "gpu/lanes.cuh"

#include "sparse/ilu/zilu0.h"

using namespace pk_gpu;

namespace {

constexpr int SHORT_ROW = sizeof(pk_z_t) <= 16 ? 128 : 64;

struct plan {
    pk_zilu0_problem p;
    counter *tickets;
    int *finished; /* for each row */
};

__device__ void note_failure(const pk_zilu0_problem &p, int64_t row)
{
    atomicMax(reinterpret_cast<unsigned long long *>(p.first_failure), (unsigned long long)(p.a.lines - row));
}

__global__ void find_diagonals(const PK_GRID_CONSTANT pk_zilu0_problem p)
{
    for (int64_t row = this_thread(); row < p.a.lines; row += all_threads())
        if ((p.diagonals[row] = pk_find_entry(&p.a, pk_trusted_span(&p.a, row), row)) < 0)
            note_failure(p, row);
}

/* With the entries from `first` on, of which each lane looks after one. The row's values start at `values`. */
__device__ void eliminate_some(const plan &job, const pk_sparse &a, pk_span entries, int64_t first, int count,
                               pk_z_t *values)
{
    const int64_t other = pk_position(&a, first + min(this_lane(), count - 1));
    const pk_span my_above = {job.p.diagonals[other] + 1, pk_offset(&a, other + 1)};
    for (int done = 0; done < count;) {
        const bool is_awaited = this_lane() >= done && !static_cast<volatile int *>(job.finished)[other];
        const lane_mask awaited = lanes_where(is_awaited && this_lane() < count);
        const int ready = awaited ? first_lane(awaited) : count;
        if (ready == done)
            continue;
        __threadfence();
        const pk_z_t my_pivot = this_lane() < ready ? pk_z_values(&a)[my_above.begin - 1] : pk_z_one();
        for (; done < ready; done++) {
            const int64_t at = first + done;
            const pk_z_scalar_t multiplier = pk_z_quotient(values[at - entries.begin], from_lane(my_pivot, done));
            sync_lanes();
            if (this_lane() == 0)
                values[at - entries.begin] = multiplier;
            pk_z_eliminate_by_search(&a, multiplier, from_lane(my_above, done), {at + 1, entries.end}, values,
                                     entries.begin, {this_lane(), LANES});
            sync_lanes();
        }
    }
}

__device__ void factor_row(const plan &job, int64_t row, pk_z_t *cache)
{
    const pk_zilu0_problem &p = job.p;
    pk_sparse a = p.a;
    a.indices.wide = false;
    a.base = 0;
    const pk_span entries = pk_trusted_span(&a, row);
    const int64_t length = entries.end - entries.begin;
    const int64_t diagonal = p.diagonals[row];
    pk_z_t *const home = pk_z_values(&a) + entries.begin;
    pk_z_t *const values = length <= SHORT_ROW ? cache : home;
    pk_z_t *const pivot = values + (diagonal - entries.begin);
    for (int i = this_lane(); values != home && i < length; i += LANES)
        values[i] = home[i];
    sync_lanes();
    const pk_z_scalar_t given = pk_z_times(p.boost, *pivot);
    sync_lanes();
    if (this_lane() == 0)
        *pivot = given;
    sync_lanes();

    for (int64_t first = entries.begin; first < diagonal; first += LANES)
        eliminate_some(job, a, entries, first, (int)pk_min(LANES, diagonal - first), values);
    if (this_lane() == 0 && !pk_z_is_usable_pivot(&p, *pivot, given)) {
        *pivot = pk_z_spare_pivot(given);
        note_failure(p, row);
    }
    sync_lanes();
    for (int i = this_lane(); values != home && i < length; i += LANES)
        home[i] = values[i];
    __threadfence();
    sync_lanes();
    if (this_lane() == 0)
        static_cast<volatile int *>(job.finished)[row] = 1;
}

__global__ void factor_rows(const PK_GRID_CONSTANT plan job, int64_t /* first_block */)
{
    __shared__ pk_z_t caches[WARPS][SHORT_ROW];
    __shared__ unsigned ticket;
    if (threadIdx.x == 0)
        ticket = atomicAdd(&job.tickets->value, 1);
    __syncthreads();
    const int64_t position = (int64_t)ticket * WARPS + this_warp();
    if (position < job.p.a.lines)
        factor_row(job, pk_row_at(&job.p.schedule, position), caches[this_warp()]);
}

} // namespace

pk_status pk_zfind_diagonals_gpu(pk_context *ctx, const pk_zilu0_problem *p)
{
    return launch(ctx, find_diagonals, blocks_for(p->a.lines), *p);
}

pk_status pk_zilu0_gpu(pk_context *ctx, const pk_zilu0_problem *p)
{
    const size_t bytes = sizeof(counter) + p->a.lines * sizeof(int);
    plan job = {*p, nullptr, nullptr};
    PK_TAKE_WORKSPACE({&job.tickets, 1, bytes});
    job.finished = reinterpret_cast<int *>(job.tickets + 1);
    PK_TRY(clear(ctx, job.tickets, bytes));
    return launch_each(ctx, factor_rows, {blocks_for(p->a.lines * state_of(ctx).lanes), THREADS, 0}, job);
}
