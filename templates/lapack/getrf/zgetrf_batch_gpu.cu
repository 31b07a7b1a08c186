/* The batched LU factorisation on a GPU. */
#include "gpu/lanes.cuh"

#include "lapack/getrf/zgetrf_rows.cuh"
#include "microkernels/gpu/zstaging.cuh"

namespace {

/* A small matrix stays in the registers of TEAM lanes. */

constexpr int SMALL_THREADS = 128;

struct small_plan {
    pk_zgetrf_problem p;
    bool is_staged; /* rows that are contiguous would be read a sector for each element */
    staging a;
};

constexpr int small_resident(size_t row_bytes)
{
    return !PK_Z_IS_BUILTIN ? 2 : row_bytes > 256 ? 3 : row_bytes > 128 ? 5 : 8;
}

template <int TEAM, int COLS>
__global__ void __launch_bounds__(SMALL_THREADS, small_resident(COLS * sizeof(pk_z_scalar_t)))
    factor_small(const PK_GRID_CONSTANT small_plan s, int64_t first_group)
{
    __shared__ published<COLS> boards[2 * SMALL_THREADS / TEAM];
    const pk_zgetrf_problem &p = s.p;
    const int teams = (int)blockDim.x / TEAM;
    const int64_t first = (first_group + blockIdx.x) * teams;
    const group g = {first, (int)pk_min(teams, p.a.count - first)};
    const int team = (int)threadIdx.x / TEAM;
    const int rank = (int)threadIdx.x % TEAM;
    const bool has_row = team < g.items && rank < p.a.rows;
    pk_z_t *const matrix = p.a.data + (first + team) * p.a.batch_stride;
    const pk_z_scratch_matrix staged = s.a.view(shared_scratch(), team);

    pk_z_scalar_t row[COLS];
    if (s.is_staged) {
        fetch_group<true>(s.a, g, shared_scratch());
        await_groups();
#pragma unroll
        for (int j = 0; j < COLS; j++)
            row[j] = has_row && j < p.a.cols ? pk_z_get(pk_z_at(staged, rank, 0) + j, 0) : pk_z_zero();
    } else {
#pragma unroll
        for (int j = 0; j < COLS; j++)
            row[j] = has_row && j < p.a.cols ? pk_z_widen(matrix[rank + j * p.a.col_stride]) : pk_z_zero();
    }
    outcome mine = {rank, 0, 0};
    factor_rows<TEAM>(row, (int)p.a.rows, 0, (int)pk_min(p.a.rows, p.a.cols), boards, mine);
    if (team < g.items)
        record(p, first + team, rank, mine);
    if (s.is_staged) {
#pragma unroll
        for (int j = 0; j < COLS; j++)
            if (has_row && j < p.a.cols)
                pk_z_put(pk_z_at(staged, mine.place, 0) + j, 0, row[j]);
        store_group<true>(s.a, g, shared_scratch());
    } else {
#pragma unroll
        for (int j = 0; j < COLS; j++)
            if (has_row && j < p.a.cols)
                store(matrix + mine.place + j * p.a.col_stride, pk_z_narrow(row[j]));
    }
}

struct small_kernel {
    int rows, cols;
    void (*kernel)(small_plan, int64_t);
};

/* Written out, a type with costly arithmetic would be too long beyond the first sizes. Longer rows than these leave
 * room for too few threads. */
template <int TEAM, int COLS> constexpr small_kernel small_of()
{
    if constexpr (COLS * sizeof(pk_z_scalar_t) <= (PK_Z_IS_BUILTIN ? 384 : 128))
        return {TEAM, COLS, factor_small<TEAM, COLS>};
    return {0, 0, nullptr};
}

const small_kernel SMALL_KERNELS[] = {small_of<4, 4>(),   small_of<8, 8>(),   small_of<16, 12>(),
                                      small_of<16, 16>(), small_of<32, 24>(), small_of<32, 32>()};

pk_status launch_small(pk_context *ctx, const pk_zgetrf_problem &p, small_kernel small)
{
    const small_plan s = {p, p.a.row_stride != 1, stage(p.a, {small.rows, true})};
    const bool fits = !s.is_staged || s.a.end(SMALL_THREADS / small.rows) <= MOST_ENTRIES * 3 / 4;
    const int threads = fits ? SMALL_THREADS : SMALL_THREADS / 2;
    const int teams = threads / small.rows;
    return launch_each(
        ctx, small.kernel,
        {pk_divide_up(p.a.count, teams), threads, s.is_staged ? s.a.end(teams) * sizeof(pk_z_interleaved) : 0}, s);
}

/* Any other matrix takes a block, which works in its scratch. */

struct plan {
    pk_zgetrf_problem p;
    staging a;
    spill where;
};

__device__ int find_pivot(pk_z_scratch_matrix a, int m, int j)
{
    candidate best = {-1, m};
    for (int i = j + (int)threadIdx.x; i < m; i += THREADS)
        best = better()(best, candidate::of(pk_z_get(pk_z_at(a, i, j), 0), i));
    return join_threads(best, better()).row;
}

/* Neighbouring threads take neighbouring rows; those left over share out the columns. */
__device__ void update_trailing_matrix(pk_z_scratch_matrix a, int m, int n, int j)
{
    const pk_z_interleaved pivot = *pk_z_at(a, j, j);
    for (int i = j + 1 + (int)threadIdx.x; i < m; i += THREADS)
        pk_z_divide_by(pk_z_at(a, i, j), &pivot);
    __syncthreads();
    const int row_threads = min(max(m - j - 1, 1), THREADS);
    const int col_threads = THREADS / row_threads;
    const int first_column = (int)threadIdx.x / row_threads;
    for (int i = j + 1 + (int)threadIdx.x % row_threads; i < m && first_column < col_threads; i += row_threads) {
        const pk_z_interleaved factor = *pk_z_at(a, i, j);
        for (int c = j + 1 + first_column; c < n; c += col_threads)
            pk_z_join(pk_z_at(a, i, c), PK_Z_SUBTRACTED, pk_z_at(a, j, c), &factor);
    }
}

__global__ void PK_LAUNCH_BOUNDS(PK_Z_IS_BUILTIN ? 4 : 2) factor(const PK_GRID_CONSTANT plan s)
{
    const pk_zgetrf_problem &p = s.p;
    pk_z_interleaved *const scratch = s.where.scratch<true>();
    const pk_z_scratch_matrix a = s.a.view(scratch, 0);
    const int m = (int)p.a.rows;
    const int n = (int)p.a.cols;
    for (int64_t item = blockIdx.x; item < p.a.count; item += gridDim.x) {
        fetch_group<false>(s.a, {item, 1}, scratch);
        int failed = 0;
        for (int j = 0; j < min(m, n); j++) {
            __syncthreads();
            const int row = find_pivot(a, m, j);
            for (int c = (int)threadIdx.x; c < n; c += THREADS)
                pk_z_swap_rows(pk_z_scratch_view(pk_z_at(a, 0, c), a.row_stride, 0), 1, 0, j, row);
            if (threadIdx.x == 0)
                p.pivots.first[item * p.pivots.stride + p.offset + j] = (int32_t)p.offset + row + 1;
            __syncthreads();
            const pk_z_scalar_t pivot = pk_z_get(pk_z_at(a, j, j), 0);
            if (pk_z_is_stored_as_zero(pivot))
                failed = failed ? failed : j + 1;
            if (!pk_z_is_zero(pivot))
                update_trailing_matrix(a, m, n, j);
        }
        if (threadIdx.x == 0)
            pk_record_info(p.info + item, p.offset, failed);
        store_group<false>(s.a, {item, 1}, scratch);
    }
}

int64_t entries_of(int64_t m, int64_t n) { return (m + 1) * (n + 1) + WIDE; }

const small_kernel *small_kernel_for(int64_t m, int64_t n)
{
    for (const small_kernel &small : SMALL_KERNELS)
        if (m <= small.rows && n <= small.cols)
            return &small;
    return nullptr;
}

bool is_leaf(int64_t m, int64_t n)
{
    return small_kernel_for(m, n) || pk_z_suits_left_looking(m, n) || n <= PK_Z_BATCH_MULTIPLE || PK_Z_IS_NARROW;
}

pk_status leaf(pk_context *ctx, const pk_zgetrf_problem *p)
{
    if (const small_kernel *const small = small_kernel_for(p->a.rows, p->a.cols))
        return launch_small(ctx, *p, *small);
    if (pk_z_suits_left_looking(p->a.rows, p->a.cols))
        return pk_z_getrf_left_looking(ctx, *p);
    PK_TRY(check_scratch(ctx, p->a.rows, p->a.cols));
    plan s = {*p, stage(p->a, {1, true}), {}};
    launch_shape shape = {p->a.count, THREADS, 0};
    PK_MARK_WORKSPACE();
    PK_TRY(find_scratch(ctx, s.a.end(1), &shape, &s.where));
    return launch(ctx, factor, shape, s);
}

} // namespace

pk_status pk_zgetrf_batch_gpu(pk_context *ctx, const pk_zgetrf_problem *p)
{
    static constexpr pk_z_getrf_blocking BLOCKING = {leaf, is_leaf};
    if (is_leaf(p->a.rows, p->a.cols))
        return leaf(ctx, p);
    PK_TRY(check_scratch(ctx, p->a.rows, PK_Z_BATCH_MULTIPLE));
    return pk_z_getrf_recursively(ctx, p, &BLOCKING, spill_need(entries_of(p->a.rows, PK_Z_BATCH_MULTIPLE), p->a.count),
                                  p->a.count);
}
