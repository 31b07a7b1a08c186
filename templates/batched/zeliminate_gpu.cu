/* Gaussian elimination with partial pivoting. */
#include "gpu/blas.cuh"
#include "gpu/lanes.cuh"

#include "batched/zhalving.h"
#include "batched/zstaging.cuh"

namespace {

/* LAPACK takes the first of the largest. A row that is no candidate has a negative size. */
struct candidate {
    pk_z_size size;
    int row;

    __device__ bool beats(candidate other) const
    {
        return size > other.size || (size == other.size && row < other.row);
    }

    /* NaN would compare as neither better nor worse, and the threads could disagree. */
    static __device__ candidate of(pk_z_scalar_t value, int row)
    {
        const pk_z_size size = pk_z_magnitude(value);
        return {size >= 0 ? size : (pk_z_size)INFINITY, row};
    }
};

struct better {
    __device__ candidate operator()(candidate a, candidate b) const { return a.beats(b) ? a : b; }
};

/* A small matrix stays in the registers of TEAM lanes, a row in each. Rows never move: a lane keeps the place that its
 * row has by now, and the pivot's lane publishes its row through shared memory. A taller matrix takes a whole
 * block, where each warp publishes its best row, so that one barrier serves both to choose and to hand over. */

constexpr int SMALL_THREADS = 128;

__host__ __device__ constexpr int threads_for(int team) { return team == THREADS ? THREADS : SMALL_THREADS; }

struct small_plan {
    pk_zeliminate_problem p;
    bool is_staged; /* rows that are contiguous would be read a sector for each element */
    staging a;
};

template <int TEAM> __device__ __noinline__ int break_tie(candidate mine)
{
    return join_lanes(mine, TEAM, better()).row;
}

/* The leading bits of the sizes nearly always decide. */
template <int TEAM> __device__ bool holds_pivot(candidate mine)
{
    const int key = __float_as_int((float)mine.size);
    const bool leads = key == greatest_in_team<TEAM>(key);
    if (count_lanes(lanes_where(leads)) == LANES / TEAM)
        return leads;
    return break_tie<TEAM>(mine) == mine.row;
}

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

    __device__ void eliminate(pk_z_scalar_t (&row)[COLS], int j) const
    {
        const pk_z_scalar_t factor = pk_z_neg(row[j]);
#pragma unroll
        for (int c = (j + 1) / piece::COUNT * piece::COUNT; c < COLS; c += piece::COUNT) {
            const piece some = pieces[c / piece::COUNT];
#pragma unroll
            for (int e = 0; e < piece::COUNT; e++)
                if (c + e > j)
                    row[c + e] = pk_z_multiply_add(row[c + e], factor, some.element[e]);
        }
    }

    __device__ pk_z_scalar_t at(int j) const { return pieces[j / piece::COUNT].element[j % piece::COUNT]; }
};

/* Lane j learns pivot j. */
struct outcome {
    int place, pivot, failed;
};

template <int COLS> __device__ const published<COLS> &best_of_warps(const published<COLS> *boards)
{
    __syncthreads();
    int best = 0;
#pragma unroll 1
    for (int warp = 1; warp < (int)blockDim.x / LANES; warp++)
        best = boards[warp].owner.beats(boards[best].owner) ? warp : best;
    return boards[best];
}

template <int TEAM, int COLS> __device__ outcome factor_rows(pk_z_scalar_t (&row)[COLS], int m, int n)
{
    constexpr int RIVALS = TEAM == THREADS ? LANES : TEAM;
    __shared__ published<COLS> boards[2][threads_for(TEAM) / RIVALS];
    const int rank = (int)threadIdx.x % TEAM;
    outcome mine = {rank, 0, 0};
#pragma unroll
    for (int j = 0; j < COLS; j++) {
        if (j >= m || j >= n)
            break;
        published<COLS> &own = boards[j % 2][threadIdx.x / RIVALS];
        const candidate bid =
            mine.place >= j && rank < m ? candidate::of(row[j], mine.place) : candidate{-1, mine.place};
        if (holds_pivot<RIVALS>(bid)) {
            own.write(row, j);
            own.owner = bid;
        }
        sync_lanes();
        const published<COLS> &board = TEAM == THREADS ? best_of_warps(boards[j % 2]) : own;
        const int from = board.owner.row;
        const pk_z_scalar_t pivot = board.at(j);
        mine.pivot = rank == j ? from : mine.pivot;
        mine.place = mine.place == from ? j : mine.place == j ? from : mine.place;
        if (pk_z_is_stored_as_zero(pivot))
            mine.failed = mine.failed ? mine.failed : j + 1;
        if (!pk_z_is_zero(pivot) && mine.place > j && rank < m) { /* below a zero pivot, all is zero */
            row[j] = pk_z_quotient(row[j], pivot);
            board.eliminate(row, j);
        }
    }
    return mine;
}

constexpr int small_resident(size_t row_bytes)
{
    return !PK_Z_IS_BUILTIN || row_bytes > 384 ? 2 : row_bytes > 256 ? 3 : row_bytes > 128 ? 5 : 8;
}

template <int TEAM, int COLS>
__global__ void __launch_bounds__(threads_for(TEAM),
                                  small_resident(COLS * sizeof(pk_z_scalar_t)) * SMALL_THREADS / threads_for(TEAM))
    eliminate_small(const PK_GRID_CONSTANT small_plan s, int64_t first_group)
{
    const pk_zeliminate_problem &p = s.p;
    const int teams = TEAM == THREADS ? 1 : (int)blockDim.x / TEAM;
    const bool is_staged = TEAM < THREADS && s.is_staged;
    const int64_t down = TEAM < THREADS ? 1 : p.a.down;
    const int64_t first = (first_group + blockIdx.x) * teams;
    const group g = {first, (int)pk_min(teams, p.count - first)};
    const int team = (int)threadIdx.x / TEAM;
    const int rank = (int)threadIdx.x % TEAM;
    const bool has_row = team < g.members && rank < p.m;
    pk_z_t *const matrix = p.a.first + (first + team) * p.a.stride;
    const pk_z_grid staged = s.a.grid(shared_room(), team);

    pk_z_scalar_t row[COLS];
    if (is_staged) {
        fetch_group<true>(s.a, g, shared_room());
        await_groups();
#pragma unroll
        for (int j = 0; j < COLS; j++)
            row[j] = has_row && j < p.n ? pk_z_get(pk_z_at(staged, rank, 0) + j, 0) : pk_z_zero();
    } else {
#pragma unroll
        for (int j = 0; j < COLS; j++)
            row[j] = has_row && j < p.n ? pk_z_widen(matrix[rank * down + j * p.a.across]) : pk_z_zero();
    }
    const outcome mine = factor_rows<TEAM>(row, (int)p.m, (int)p.n);
    if (has_row && rank < p.n)
        p.pivots.first[(first + team) * p.pivots.stride + p.done + rank] = (int32_t)p.done + mine.pivot + 1;
    if (has_row && rank == 0)
        pk_record_info(p.info + first + team, p.done, mine.failed);
    if (is_staged) {
#pragma unroll
        for (int j = 0; j < COLS; j++)
            if (has_row && j < p.n)
                pk_z_put(pk_z_at(staged, mine.place, 0) + j, 0, row[j]);
        store_group<true>(s.a, g, shared_room());
    } else {
#pragma unroll
        for (int j = 0; j < COLS; j++)
            if (has_row && j < p.n)
                store(matrix + mine.place * down + j * p.a.across, pk_z_narrow(row[j]));
    }
}

struct small_kernel {
    int rows, cols;
    void (*kernel)(small_plan, int64_t);
};

/* Written out, a type with costly arithmetic would be too long beyond the first sizes. */
template <int TEAM, int COLS> constexpr small_kernel small_of()
{
    if constexpr (PK_Z_IS_BUILTIN || COLS * sizeof(pk_z_scalar_t) <= 128)
        return {TEAM, COLS, eliminate_small<TEAM, COLS>};
    return {0, 0, nullptr};
}

const small_kernel SMALL_KERNELS[] = {small_of<4, 4>(),        small_of<8, 8>(),       small_of<16, 12>(),
                                      small_of<16, 16>(),      small_of<32, 24>(),     small_of<32, 32>(),
                                      small_of<THREADS, 16>(), small_of<THREADS, 32>()};

pk_status launch_small(pk_context *ctx, const pk_zeliminate_problem &p, small_kernel small)
{
    if (small.rows == THREADS) /* whole warps, of either width */
        return launch_each(ctx, small.kernel, {p.count, (int)pk_round_up(p.m, 64), 0}, {p, false, {}});
    const small_plan s = {p, p.a.down != 1, stage(p.a, p.m, p.n, pk_z_everything(), {small.rows, true})};
    const bool fits = !s.is_staged || s.a.end(SMALL_THREADS / small.rows) <= MOST_CELLS * 3 / 4;
    const int threads = fits ? SMALL_THREADS : SMALL_THREADS / 2;
    const int teams = threads / small.rows;
    return launch_each(ctx, small.kernel,
                       {pk_divide_up(p.count, teams), threads, s.is_staged ? s.a.end(teams) * sizeof(pk_z_cell) : 0},
                       s);
}

/* Any other matrix takes a block, which works in its room. */

struct plan {
    pk_zeliminate_problem p;
    staging a;
    spill where;
};

__device__ int find_pivot(pk_z_grid a, int m, int j)
{
    candidate best = {-1, m};
    for (int i = j + (int)threadIdx.x; i < m; i += THREADS)
        best = better()(best, candidate::of(pk_z_get(pk_z_at(a, i, j), 0), i));
    return join_threads(best, better()).row;
}

/* Neighbouring threads take neighbouring rows; those left over share out the columns. */
__device__ void eliminate_below(pk_z_grid a, int m, int n, int j)
{
    const pk_z_cell pivot = *pk_z_at(a, j, j);
    for (int i = j + 1 + (int)threadIdx.x; i < m; i += THREADS)
        pk_z_divide_by(pk_z_at(a, i, j), &pivot);
    __syncthreads();
    const int down = min(max(m - j - 1, 1), THREADS);
    const int across = THREADS / down;
    const int first_column = (int)threadIdx.x / down;
    for (int i = j + 1 + (int)threadIdx.x % down; i < m && first_column < across; i += down) {
        const pk_z_cell factor = *pk_z_at(a, i, j);
        for (int c = j + 1 + first_column; c < n; c += across)
            pk_z_join(pk_z_at(a, i, c), PK_Z_SUBTRACTED, pk_z_at(a, j, c), &factor);
    }
}

__global__ void PK_LAUNCH_BOUNDS(PK_Z_IS_BUILTIN ? 4 : 2) eliminate(const PK_GRID_CONSTANT plan s)
{
    const pk_zeliminate_problem &p = s.p;
    pk_z_cell *const room = s.where.room<true>();
    const pk_z_grid a = s.a.grid(room, 0);
    const int m = (int)p.m;
    const int n = (int)p.n;
    for (int64_t member = blockIdx.x; member < p.count; member += gridDim.x) {
        fetch_group<false>(s.a, {member, 1}, room);
        int failed = 0;
        for (int j = 0; j < min(m, n); j++) {
            __syncthreads();
            const int row = find_pivot(a, m, j);
            for (int c = (int)threadIdx.x; c < n; c += THREADS)
                pk_z_swap_rows(pk_z_grid_of(pk_z_at(a, 0, c), a.down, 0), 1, 0, j, row);
            if (threadIdx.x == 0)
                p.pivots.first[member * p.pivots.stride + p.done + j] = (int32_t)p.done + row + 1;
            __syncthreads();
            const pk_z_scalar_t pivot = pk_z_get(pk_z_at(a, j, j), 0);
            if (pk_z_is_stored_as_zero(pivot))
                failed = failed ? failed : j + 1;
            if (!pk_z_is_zero(pivot))
                eliminate_below(a, m, n, j);
        }
        if (threadIdx.x == 0)
            pk_record_info(p.info + member, p.done, failed);
        store_group<false>(s.a, {member, 1}, room);
    }
}

int64_t cells_of(int64_t m, int64_t n) { return (m + 1) * (n + 1) + WIDE; }

} // namespace

pk_status pk_zeliminate_gpu(pk_context *ctx, const pk_zeliminate_problem *p)
{
    for (const small_kernel &small : SMALL_KERNELS)
        if (p->m <= small.rows && p->n <= small.cols)
            return launch_small(ctx, *p, small);

    const bool halves_are_small = PK_Z_IS_BUILTIN && p->m <= THREADS;
    const bool is_halved =
        p->n > PK_Z_NARROWEST_HALF && (halves_are_small || cells_of(p->m, p->n) > MOST_CELLS) && !PK_Z_IS_NARROW;
    const int64_t widest = is_halved ? PK_Z_NARROWEST_HALF : p->n;
    PK_TRY(check_room(ctx, p->m, widest));
    if (is_halved) {
        PK_TRY(reserve_rooms(ctx, cells_of(p->m, widest), p->count));
        PK_TRY(PK_Z_GPU_BLAS ? blas::open(ctx) : PK_SUCCESS);
        return pk_zeliminate_by_halves(ctx, p, p->count);
    }
    plan s = {*p, stage(p->a, p->m, p->n, pk_z_everything(), {1, true}), {}};
    launch_shape shape = {p->count, THREADS, 0};
    PK_TRY(find_room(ctx, s.a.end(1), &shape, &s.where));
    return launch(ctx, eliminate, shape, s);
}
