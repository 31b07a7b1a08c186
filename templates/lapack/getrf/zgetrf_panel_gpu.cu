/* A panel on a GPU, by leaves of a few columns. One kernel factors a leaf: for each column, its blocks exchange their
 * best rows through the mailboxes, and all choose the same one. A second swaps the rows of the panel's other columns
 * and solves for those of U, and gemm updates the rest. */
//% set serves_narrow_types = false
#include "microkernels/gpu/zpanel_rows.cuh"

#include "lapack/getrf/zgetrf.h"
#include "lapack/getrf/zpivot.cuh"

namespace {

/* A candidate as integers, which compare without a branch: the bits of its size, and its row. NaN is the largest. */
struct key {
    int high, low, row;

    static __device__ key none() { return {-1, 0, INT32_MAX}; }

    static __device__ key of(pk_z_scalar_t value, int row)
    {
        const auto size = (double)pk_z_magnitude(value);
        return {__double2hiint(size) & INT32_MAX, __double2loint(size) ^ INT32_MIN, row};
    }

    /* LAPACK takes the first of the largest. */
    __device__ bool beats(key other) const
    {
        return (int)(high > other.high) |
               ((int)(high == other.high) &
                ((int)(low > other.low) | ((int)(low == other.low) & (int)(row < other.row))));
    }

    __device__ key or_else(bool keeps, key other) const
    {
        return {keeps ? high : other.high, keeps ? low : other.low, keeps ? row : other.row};
    }

    __device__ key best_in_warp() const
    {
        const int best_high = greatest_in_team<LANES>(high);
        const int best_low = greatest_in_team<LANES>(high == best_high ? low : INT32_MIN);
        return {best_high, best_low,
                -greatest_in_team<LANES>((int)(high == best_high) & (int)(low == best_low) ? -row : -INT32_MAX)};
    }
};

/* Gives every thread the best of the warps' keys, and the first warp that has it. */
__device__ key best_of_warps(key of_warp, key *shared, int *warp)
{
    shared[this_warp()] = of_warp;
    __syncthreads();
    const key theirs = this_lane() < (int)blockDim.x / LANES ? shared[this_lane()] : key::none();
    const key best = theirs.best_in_warp();
    *warp = __ffs((int)lanes_where(theirs.row == best.row)) - 1;
    return best;
}

constexpr int OWNER = mailbox::after<pk_z_scalar_t>(PANEL_COLS); /* a block posts its best row, and then its key */
static_assert(OWNER + mailbox::after<key>(1) <= mailboxes::WORDS, "both fit a mailbox");

/* Each warp reads some blocks' whole rows, since a second trip for the winner's would take as long as the first. */
__device__ key read_best_row(const mailbox &mail, shared_row &row)
{
    const int c = this_lane() % PANEL_COLS;
    const int place = mailbox::after<pk_z_scalar_t>(c);
    key best = key::none();
    pk_z_scalar_t element = pk_z_zero();
    for (int block = this_warp(); block < (int)gridDim.x; block += 2 * WARPS) {
        const int second = block + WARPS < (int)gridDim.x ? block + WARPS : block;
        key keys[2];
        pk_z_scalar_t elements[2];
        while (!((int)mail.poll(block, place, elements[0]) & (int)mail.poll(block, OWNER, keys[0]) &
                 (int)mail.poll(second, place, elements[1]) & (int)mail.poll(second, OWNER, keys[1]))) {
        }
#pragma unroll
        for (int e = 0; e < 2; e++) {
            element = keys[e].beats(best) ? elements[e] : element;
            best = keys[e].or_else(keys[e].beats(best), best);
        }
    }
    row.at[c] = element;
    return best;
}

struct pivot_row {
    int index;
    const shared_row &values;
};

/* The row has zeros in its last `finished` places. publish(index, to) writes a row, if it is the thread's own. */
template <typename Publish> __device__ pivot_row choose_pivot(key mine, int finished, mailbox &mail, Publish publish)
{
    __shared__ key keys[2][WARPS];
    __shared__ shared_row rows[WARPS + 1]; /* one array, so that the compiler knows the result to be in shared memory */
    shared_row &of_block = rows[WARPS];
    const int lane = this_lane();
    int warp = 0;
    key best = best_of_warps(mine.best_in_warp(), keys[0], &warp);
    mail.begin_round();
    if (this_warp() == warp) {
        publish(best.row, of_block);
        sync_lanes();
        const pk_z_scalar_t value = lane < PANEL_COLS - finished ? of_block.at[lane] : pk_z_zero();
        if (lane < PANEL_COLS && mail.is_open())
            mail.post(mailbox::after<pk_z_scalar_t>(lane), value);
        else if (lane < PANEL_COLS)
            of_block.at[lane] = value;
    }
    if (mail.is_open()) {
        if ((int)threadIdx.x == (warp + 1) % WARPS * LANES)
            mail.post(OWNER, best);
        sync_lanes();
        best = best_of_warps(read_best_row(mail, rows[this_warp()]), keys[1], &warp);
    } else {
        __syncthreads();
        warp = WARPS;
    }
    return {best.row, rows[warp]};
}

/* Thread j has pivot j. */
__device__ void record_pivots(const pk_zgetrf_problem &p, int row)
{
    if (blockIdx.x == 0 && threadIdx.x < p.a.cols)
        p.pivots.first[p.offset + threadIdx.x] = (int32_t)p.offset + row + 1;
}

/* Below a zero pivot, all is zero. */
__device__ void find_multipliers(const panel_rows &rows, pk_z_scalar_t pivot, pk_z_scalar_t (&factors)[THREAD_ROWS])
{
    if (pk_z_has_safe_inverse(pivot)) {
        const pk_z_scalar_t inverse = multiplier(pk_z_one(), pivot);
#pragma unroll
        for (int r = 0; r < THREAD_ROWS; r++)
            factors[r] = pk_z_mul(rows.values[r][0], inverse);
    } else {
#pragma unroll
        for (int r = 0; r < THREAD_ROWS; r++)
            factors[r] = pk_z_is_zero(pivot) ? rows.values[r][0] : careful_quotient(rows.values[r][0], pivot);
    }
}

/* Rows never move: a thread keeps the places that its rows have by now. */
__global__ void PK_LAUNCH_BOUNDS(1) factor_in_registers(const PK_GRID_CONSTANT pk_zgetrf_problem p, mailboxes *all)
{
    mailbox mail(all);
    const int m = (int)p.a.rows;
    const int first_row = (int)(blockIdx.x * BLOCK_ROWS + threadIdx.x);
    panel_rows rows;
    rows.load(p.a, first_row);
    int own_pivot = 0;
    int places[THREAD_ROWS];
#pragma unroll
    for (int r = 0; r < THREAD_ROWS; r++)
        places[r] = first_row + r * (int)blockDim.x;

#pragma unroll 1
    for (int j = 0; j < (int)p.a.cols; j++) {
        key mine = key::none();
#pragma unroll
        for (int r = 0; r < THREAD_ROWS; r++) {
            const key next = key::of(rows.values[r][0], places[r]);
            mine = next.or_else((int)(places[r] >= j) & (int)(places[r] < m) & (int)next.beats(mine), mine);
        }
        const pivot_row pivot = choose_pivot(mine, j, mail, [&](int row, shared_row &to) {
#pragma unroll
            for (int r = 0; r < THREAD_ROWS; r++)
                if (places[r] == row)
                    rows.publish(r, to);
        });
        pk_z_scalar_t factors[THREAD_ROWS];
        pk_z_scalar_t finished[THREAD_ROWS];
        find_multipliers(rows, pivot.values.at[0], factors);
#pragma unroll
        for (int r = 0; r < THREAD_ROWS; r++) {
            places[r] = pk_swapped(places[r], j, pivot.index);
            finished[r] = places[r] > j ? factors[r] : rows.values[r][0];
            factors[r] = places[r] > j ? factors[r] : pk_z_zero();
        }
        own_pivot = (int)threadIdx.x == j ? pivot.index : own_pivot;
        rows.update_and_rotate(factors, pivot.values, finished);
    }
#pragma unroll
    for (int r = 0; r < THREAD_ROWS; r++)
        rows.store_as(p.a, r, places[r]);
    record_pivots(p, own_pivot);
    mail.close();
}

/* For a leaf with more rows than the GPU's registers hold. The thread of the pivot's row does the whole interchange. */
__global__ void PK_LAUNCH_BOUNDS(1) factor_in_memory(const PK_GRID_CONSTANT pk_zgetrf_problem p, mailboxes *all)
{
    mailbox mail(all);
    const pk_z_matrix &a = p.a;
    const int n = (int)a.cols;
    int own_pivot = 0;
    key mine = key::none();
    const auto consider = [&](pk_z_scalar_t value, int64_t i) {
        mine = key::of(value, (int)i).or_else(key::of(value, (int)i).beats(mine), mine);
    };
    for (int64_t i = this_thread(); i < a.rows; i += all_threads())
        consider(pk_z_widen(*pk_z_element(&a, i, 0)), i);
    for (int j = 0; j < n; j++) {
        __threadfence();
        const pivot_row pivot = choose_pivot(mine, PANEL_COLS - n, mail, [&](int row, shared_row &to) {
            for (int c = 0; c < n && mine.row == row; c++)
                to.at[c] = pk_z_widen(*pk_z_element(&a, mine.row, c));
        });
        __threadfence();
        own_pivot = (int)threadIdx.x == j ? pivot.index : own_pivot;
        for (int c = 0; c < n && pivot.index % all_threads() == this_thread(); c++) {
            *pk_z_element(&a, pivot.index, c) = *pk_z_element(&a, j, c);
            *pk_z_element(&a, j, c) = pk_z_narrow(pivot.values.at[c]);
        }
        mine = key::none();
        for (int64_t i = this_thread() + (this_thread() > j ? 0 : all_threads()); i < a.rows; i += all_threads()) {
            pk_z_scalar_t factor = pk_z_widen(*pk_z_element(&a, i, j));
            factor = pk_z_is_zero(pivot.values.at[j]) ? factor : multiplier(factor, pivot.values.at[j]);
            *pk_z_element(&a, i, j) = pk_z_narrow(factor);
            for (int c = j + 1; c < n; c++) {
                pk_z_t *const element = pk_z_element(&a, i, c);
                const pk_z_scalar_t value =
                    pk_z_multiply_add(pk_z_widen(*element), pk_z_neg(factor), pivot.values.at[c]);
                *element = pk_z_narrow(value);
                if (c == j + 1)
                    consider(value, i);
            }
        }
    }
    record_pivots(p, own_pivot);
    mail.close();
}

/* A warp takes one of the panel's columns outside the leaf, and a lane one of the leaf's interchanges. */
__global__ void swap_and_solve(const PK_GRID_CONSTANT pk_zgetrf_problem leaf, int left, int right)
{
    const pk_z_matrix &a = leaf.a;
    const int n = (int)a.cols;
    const int lane = this_lane();
    const int index = (int)blockIdx.x * WARPS + this_warp();
    if (index >= left + right)
        return;
    const int col = index < left ? index - left : index - left + n;
    const int other = lane < n ? leaf.pivots.first[leaf.offset + lane] - 1 - (int)leaf.offset : lane;
    pk_z_scalar_t l[PANEL_COLS];
    load_row(pk_z_block(a, 0, 0, n, col > 0 ? min(lane, n) : 0), lane, l);
    int from[2] = {lane, other};
#pragma unroll
    for (int step = PANEL_COLS - 1; step >= 0; step--) {
        const int partner = from_lane(other, step);
        from[0] = pk_swapped(from[0], step, partner);
        from[1] = pk_swapped(from[1], step, partner);
    }
    const bool sends_down = lane < n && other >= n;
    pk_z_scalar_t x = lane < n ? pk_z_widen(*pk_z_element(&a, from[0], col)) : pk_z_zero();
    const pk_z_t sent = sends_down ? *pk_z_element(&a, from[1], col) : pk_z_t{};
    sync_lanes();
    if (sends_down)
        *pk_z_element(&a, other, col) = sent;
#pragma unroll
    for (int k = 0; k < PANEL_COLS - 1; k++) {
        const pk_z_scalar_t found = from_lane(x, k);
        x = col > 0 && k < lane ? pk_z_multiply_add(x, pk_z_neg(l[k]), found) : x;
    }
    if (lane < n)
        *pk_z_element(&a, lane, col) = pk_z_narrow(x);
}

pk_status factor_leaf(pk_context *ctx, const pk_zgetrf_problem &p)
{
    const int64_t blocks = pk_divide_up(p.a.rows, BLOCK_ROWS);
    if (blocks == 1)
        return launch(ctx, factor_in_registers, launch_shape{1, threads_for_rows(p.a.rows), 0}, p, nullptr);
    return blocks <= most_blocks_together(ctx) ? launch_together(ctx, factor_in_registers, blocks, p)
                                               : launch_together(ctx, factor_in_memory, most_blocks_together(ctx), p);
}

pk_status factor_by_leaves(pk_context *ctx, const pk_zgetrf_problem *p)
{
    constexpr int COLS_IN_MEMORY = 8; /* each step reads and writes them */
    const pk_z_matrix a = p->a;
    const int64_t width = a.rows <= most_blocks_together(ctx) * BLOCK_ROWS ? PANEL_COLS : COLS_IN_MEMORY;
    for (int64_t first = 0; first < a.cols; first += width) {
        const pk_z_matrix below = pk_z_rows(a, first, a.rows);
        const pk_zgetrf_problem leaf = {pk_z_cols(below, first, width), p->pivots, nullptr, p->offset + first};
        const int64_t n = leaf.a.cols;
        const pk_z_matrix right = pk_z_cols(below, first + n, a.cols);
        PK_TRY(factor_leaf(ctx, leaf));
        PK_TRY(launch(ctx, swap_and_solve, pk_divide_up(a.cols - n, THREADS / state_of(ctx).lanes), leaf, (int)first,
                      (int)right.cols));
        PK_TRY(pk_z_gemm(ctx, pk_z_minus_one(), pk_z_rows(leaf.a, n, a.rows), pk_z_rows(right, 0, n), pk_z_one(),
                         pk_z_rows(right, n, a.rows)));
    }
    return PK_SUCCESS;
}

/* Where deep products pay, a panel is first halved down to this width, which was measured on an H200. */
bool is_narrow_panel(int64_t /* rows */, int64_t cols) { return cols <= 128; }
constexpr pk_z_getrf_blocking HALVED = {factor_by_leaves, is_narrow_panel};

} // namespace

pk_need pk_zgetrf_panel_need_gpu(const pk_context *ctx, int64_t rows) { return pk_z_gemm_need(ctx, rows); }

pk_status pk_zgetrf_panel_gpu(pk_context *ctx, const pk_zgetrf_problem *p)
{
    const int64_t half = p->a.cols / 2;
    return pk_z_wants_deep_products(ctx, p->a.rows, half, half) ? pk_z_getrf_recursively(ctx, p, &HALVED, PK_NO_NEED, 1)
                                                                : factor_by_leaves(ctx, p);
}
