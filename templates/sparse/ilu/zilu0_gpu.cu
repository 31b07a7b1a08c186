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
constexpr int ROWS_AHEAD = sizeof(pk_z_t) <= 16 ? 2 : 1;     /* of U, that are read at once */
constexpr int RESIDENT_BLOCKS = sizeof(pk_z_t) <= 8 ? 4 : 2; /* measured in d on an H100 */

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

struct row_cache {
    pk_z_t values[SHORT_ROW];
    int32_t columns[SHORT_ROW]; /* INT32_MAX past the row's end */
};

/* The row that a warp factors. Its columns and values start at `entries.begin`. */
template <bool IS_CACHED> struct working_row {
    pk_span entries;
    const int32_t *columns;
    pk_z_t *values;

    /* -1 if the row lacks the column. */
    __device__ int place_of(int32_t column) const
    {
        const int32_t *found = columns;
        for (int left = IS_CACHED ? SHORT_ROW : (int)(entries.end - entries.begin); left > 1; left -= left / 2)
            found += found[left / 2] <= column ? left / 2 : 0;
        return *found == column ? (int)(found - columns) : -1;
    }
};

/* Eliminates the row's entry `at` with the entries of U `above`. Each lane has read one of the first of those. */
template <typename Row>
__device__ void eliminate(const pk_sparse &a, const Row &row, int at, pk_z_t pivot, pk_span above, int place,
                          pk_z_t value)
{
    const pk_z_scalar_t multiplier = pk_z_quotient(row.values[at], pivot);
    sync_lanes();
    if (this_lane() == 0)
        row.values[at] = multiplier;
    if (place >= 0)
        row.values[place] = pk_z_multiply_add(row.values[place], pk_z_neg(multiplier), value);
    if (above.end - above.begin > LANES)
        pk_z_eliminate_by_search(&a, multiplier, {above.begin + LANES, above.end},
                                 {row.entries.begin + at + 1, row.entries.end}, row.values, row.entries.begin,
                                 {this_lane(), LANES});
    sync_lanes();
}

/* With the entries from `first` on, of which each lane looks after one. */
template <typename Row>
__device__ void eliminate_some(const plan &job, const pk_sparse &a, const Row &row, int first, int count)
{
    const int64_t other = row.columns[first + min(this_lane(), count - 1)];
    const pk_span my_above = {job.p.diagonals[other] + 1, pk_offset(&a, other + 1)};
    for (int done = 0; done < count;) {
        const bool is_awaited = this_lane() >= done && !static_cast<volatile int *>(job.finished)[other];
        const lane_mask awaited = lanes_where(is_awaited && this_lane() < count);
        const int ready = awaited ? first_lane(awaited) : count;
        if (ready == done)
            continue;
        __threadfence();
        const pk_z_t my_pivot = this_lane() < ready ? pk_z_values(&a)[my_above.begin - 1] : pk_z_one();
        while (done < ready) {
            pk_span above[ROWS_AHEAD];
            int32_t columns[ROWS_AHEAD];
            pk_z_t values[ROWS_AHEAD];
#pragma unroll
            for (int i = 0; i < ROWS_AHEAD; i++) {
                above[i] = from_lane(my_above, min(done + i, ready - 1));
                const int64_t entry = pk_min(above[i].begin + this_lane(), above[i].end - 1);
                columns[i] = above[i].begin + this_lane() < above[i].end ? (int32_t)pk_position(&a, entry) : -1;
                values[i] = pk_z_values(&a)[entry];
            }
#pragma unroll
            for (int i = 0; i < ROWS_AHEAD; i++) {
                if (done < ready) {
                    eliminate(a, row, first + done, from_lane(my_pivot, done), above[i], row.place_of(columns[i]),
                              values[i]);
                    done++;
                }
            }
        }
    }
}

template <typename Row> __device__ void factor_row(const plan &job, const pk_sparse &a, int64_t number, const Row &row)
{
    const pk_zilu0_problem &p = job.p;
    const int diagonal = (int)(p.diagonals[number] - row.entries.begin);
    pk_z_t *const pivot = row.values + diagonal;
    sync_lanes();
    const pk_z_scalar_t given = pk_z_times(p.boost, *pivot);
    sync_lanes();
    if (this_lane() == 0)
        *pivot = given;
    sync_lanes();

    for (int first = 0; first < diagonal; first += LANES)
        eliminate_some(job, a, row, first, min(LANES, diagonal - first));
    if (this_lane() == 0 && !pk_z_is_usable_pivot(&p, *pivot, given)) {
        *pivot = pk_z_spare_pivot(given);
        note_failure(p, number);
    }
    sync_lanes();
}

__device__ void factor_and_publish(const plan &job, int64_t number, row_cache &cache)
{
    pk_sparse a = job.p.a;
    a.indices.wide = false;
    a.base = 0;
    const pk_span entries = pk_trusted_span(&a, number);
    const int length = (int)(entries.end - entries.begin);
    const working_row<false> home = {entries, static_cast<const int32_t *>(a.indices.data) + entries.begin,
                                     pk_z_values(&a) + entries.begin};
    if (length <= SHORT_ROW) {
        for (int i = this_lane(); i < SHORT_ROW; i += LANES) {
            cache.columns[i] = i < length ? home.columns[i] : INT32_MAX;
            if (i < length)
                cache.values[i] = home.values[i];
        }
        factor_row(job, a, number, working_row<true>{entries, cache.columns, cache.values});
        for (int i = this_lane(); i < length; i += LANES)
            home.values[i] = cache.values[i];
    } else {
        factor_row(job, a, number, home);
    }
    __threadfence();
    sync_lanes();
    if (this_lane() == 0)
        static_cast<volatile int *>(job.finished)[number] = 1;
}

__global__ void PK_LAUNCH_BOUNDS(RESIDENT_BLOCKS)
    factor_rows(const PK_GRID_CONSTANT plan job, int64_t /* first_block */)
{
    __shared__ row_cache caches[WARPS];
    __shared__ unsigned ticket;
    if (threadIdx.x == 0)
        ticket = atomicAdd(&job.tickets->value, 1);
    __syncthreads();
    const int64_t position = (int64_t)ticket * WARPS + this_warp();
    if (position < job.p.a.lines)
        factor_and_publish(job, pk_row_at(&job.p.schedule, position), caches[this_warp()]);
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
