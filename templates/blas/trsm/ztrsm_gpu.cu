/* One solve on a GPU: a recursion onto a leaf that substitutes with a small triangle. A team of 32 lanes holds a few of
 * B's vectors, a row in each lane, and passes each finished element around. The triangle goes through shared memory in
 * panels of 32 columns. */
#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"
#include "gpu/tracks.cuh"

#include "blas/trsm/ztrsm_gpu.cuh"
#include "core/zvendor.h"
#include "microkernels/zinterleaved.h"

#include <type_traits>

using namespace pk_gpu;

namespace {

constexpr int TEAM = 32;
constexpr int TEAMS = THREADS / TEAM;
constexpr int ORDER = sizeof(pk_z_scalar_t) <= 8 ? 128 : sizeof(pk_z_scalar_t) <= 16 ? 64 : 32; /* of a leaf */
constexpr int ROWS = ORDER / TEAM;                                                              /* of a lane */
constexpr int SHARE = ORDER * TEAM / THREADS;                                    /* of a panel, for a thread to fetch */
constexpr int MOST_VECTORS = PK_Z_IS_BUILTIN + PK_Z_CAN_BE_EMULATED > 0 ? 4 : 1; /* of a team */
constexpr int TIDY_STEPS = 8;

/* T X = alpha B with a lower T. */
struct equations {
    int order;
    int64_t vectors;
    bool unit;
    pk_z_scalar_t alpha;
    pk_z_matrix t, b;

    __device__ pk_z_scalar_t value_of(pk_z_t element) const
    {
        return t.conjugate ? pk_z_conj(pk_z_widen(element)) : pk_z_widen(element);
    }
};

using panel = pk_z_interleaved[TEAM][ORDER + 1]; /* by columns, from the diagonal down */

/* A thread's elements of a panel. Neighbouring threads have neighbours in memory. */
struct places {
    int row, col, row_step, col_step;
};

__device__ places places_of(const equations &s)
{
    const int me = (int)threadIdx.x;
    return s.t.row_stride == 1 || s.t.row_stride == -1 ? places{me % ORDER, me / ORDER, 0, THREADS / ORDER}
                                                       : places{me / TEAM, me % TEAM, TEAMS, 0};
}

__device__ void fetch_panel(const equations &s, int first, pk_z_t (&share)[SHARE])
{
    const places at = places_of(s);
    const int64_t offset = (first + at.row) * s.t.row_stride + (first + at.col) * s.t.col_stride;
    const int64_t step = at.row_step * s.t.row_stride + at.col_step * s.t.col_stride;
#pragma unroll
    for (int e = 0; e < SHARE; e++) {
        const int row = at.row + e * at.row_step;
        const bool exists = first + row < s.order && row >= at.col + e * at.col_step + s.unit;
        share[e] = exists ? s.t.data[offset + e * step] : pk_z_t{};
    }
}

__device__ void publish_panel(const equations &s, const pk_z_t (&share)[SHARE], panel &t)
{
    const places at = places_of(s);
    __syncthreads();
#pragma unroll
    for (int e = 0; e < SHARE; e++)
        pk_z_put(&t[at.col + e * at.col_step][at.row + e * at.row_step], 0, s.value_of(share[e]));
    __syncthreads();
}

/* Where a scalar is a sum as it stands, no product with one spoils an infinity or the sign of a zero. */
template <typename Sum = pk_z_acc_t> __device__ Sum as_sum(pk_z_scalar_t x)
{
    constexpr bool HAS_OWN_SUMS = /*{ "true ||" if "acc_t" in type.defined and not type.doubles else "" }*/ false;
    if constexpr (!HAS_OWN_SUMS && std::is_same_v<Sum, pk_z_scalar_t>)
        return x;
    else
        return pk_z_accumulate(pk_z_acc_zero(), pk_z_one(), x);
}

/* Finishes x[0], the rows of the panel's own triangle, and subtracts their products from those below. Rows past the
 * matrix's end take part, as skipping them would cost more. */
template <int VECTORS, typename Divide>
__device__ void solve_panel(const panel &t, int steps, pk_z_acc_t (&x)[ROWS][VECTORS], pk_z_scalar_t (&solved)[VECTORS],
                            Divide by_diagonal)
{
    const int rank = (int)threadIdx.x % TEAM;
#pragma unroll 2
    for (int k = 0; k < steps; k++) {
        pk_z_scalar_t column[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            column[r] = pk_z_neg(pk_z_get(&t[k][r * TEAM + rank], 0));
#pragma unroll
        for (int v = 0; v < VECTORS; v++) {
            const pk_z_scalar_t found = from_lane(by_diagonal(pk_z_finish(x[0][v])), this_lane() - rank + k);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (r > 0 || rank > k)
                    x[r][v] = pk_z_accumulate(k % TIDY_STEPS == 0 ? pk_z_tidy(x[r][v]) : x[r][v], column[r], found);
        }
    }
#pragma unroll
    for (int v = 0; v < VECTORS; v++)
        solved[v] = by_diagonal(pk_z_finish(x[0][v]));
}

template <int VECTORS>
__device__ void solve_panel(const panel &t, bool unit, int steps, pk_z_acc_t (&x)[ROWS][VECTORS],
                            pk_z_scalar_t (&solved)[VECTORS])
{
    const int rank = (int)threadIdx.x % TEAM;
    const pk_z_scalar_t diagonal = unit || rank >= steps ? pk_z_one() : pk_z_get(&t[rank][rank], 0);
    const pk_z_scalar_t inverse = pk_z_quotient(pk_z_one(), diagonal);
    if (unit)
        solve_panel(t, steps, x, solved, [](pk_z_scalar_t y) { return y; });
    else if (lanes_where(!pk_z_can_invert_diagonal(diagonal)) == 0)
        solve_panel(t, steps, x, solved, [=](pk_z_scalar_t y) { return pk_z_mul(y, inverse); });
    else
        solve_panel(t, steps, x, solved, [=](pk_z_scalar_t y) { return pk_z_quotient(y, diagonal); });
}

template <int VECTORS>
__global__ void PK_LAUNCH_BOUNDS(2) solve(const PK_GRID_CONSTANT equations s, int64_t first_block)
{
    __shared__ panel t;
    const int rank = (int)threadIdx.x % TEAM;
    const int64_t first_vector = ((first_block + blockIdx.x) * TEAMS + threadIdx.x / TEAM) * VECTORS;
    const auto is_inside = [&](int row, int v) { return row < s.order && first_vector + v < s.vectors; };
    const auto b = [&](int row, int v) {
        return s.b.data + row * s.b.row_stride + (first_vector + v) * s.b.col_stride;
    };

    pk_z_t share[SHARE];
    fetch_panel(s, 0, share);
    pk_z_acc_t x[ROWS][VECTORS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
#pragma unroll
        for (int v = 0; v < VECTORS; v++)
            x[r][v] = as_sum(is_inside(r * TEAM + rank, v) ? pk_z_times(s.alpha, pk_z_widen(*b(r * TEAM + rank, v)))
                                                           : pk_z_zero());

    for (int first = 0; first < s.order; first += TEAM) {
        publish_panel(s, share, t);
        fetch_panel(s, first + TEAM, share);
        pk_z_scalar_t solved[VECTORS];
        solve_panel(t, s.unit, min(TEAM, s.order - first), x, solved);
#pragma unroll
        for (int v = 0; v < VECTORS; v++) {
            if (is_inside(first + rank, v))
                store(b(first + rank, v), pk_z_narrow(solved[v]));
#pragma unroll
            for (int r = 1; r < ROWS; r++) /* so that every index of a register is a constant */
                x[r - 1][v] = x[r][v];
        }
    }
}

/* Teams take more vectors only once every multiprocessor has a block. */
template <int VECTORS> pk_status start(pk_context *ctx, const equations &s)
{
    const int64_t blocks = pk_divide_up(s.vectors, (int64_t)TEAMS * VECTORS);
    if constexpr (VECTORS < MOST_VECTORS)
        if (blocks > state_of(ctx).multiprocessors)
            return start<2 * VECTORS>(ctx, s);
    return launch_each(ctx, solve<VECTORS>, {blocks, THREADS, 0}, s);
}

pk_status leaf(pk_context *ctx, const pk_ztrsm_problem *p)
{
    const pk_ztrsm_problem lower = pk_z_with_lower_triangle(*p);
    return start<1>(ctx, {(int)p->a.rows, p->b.cols, p->a.unit, p->alpha, lower.a, lower.b});
}

constexpr pk_z_triangle_blocking BLOCKING = {leaf, ORDER, ORDER / 2, false};
constexpr int64_t PAIRED_SIZE = 4096;  /* from which the halves of B are solved side by side; measured on an H100 */
constexpr int64_t MANY_VECTORS = 8192; /* for which teams would waste too many lanes on a tiny triangle */

} // namespace

pk_need pk_ztrsm_need_gpu(const pk_context *ctx, int64_t size)
{
    return size >= PAIRED_SIZE ? on_both_tracks(pk_z_gemm_need(ctx, size)) : pk_z_gemm_need(ctx, size);
}

pk_status pk_ztrsm_gpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    if (p->a.rows <= PK_Z_GPU_TINY_ORDER && p->b.cols >= MANY_VECTORS)
        return pk_z_run_as_batch(ctx, false, p);
    if (p->a.rows <= ORDER)
        return leaf(ctx, p);
    const pk_z_triangle_blocking skinny = {pk_z_trsm_skinny, pk_z_trsm_skinny_order(p->b), ORDER / 2, false};
    if (p->a.rows <= skinny.leaf_order)
        return pk_z_trsm_skinny(ctx, p);
    if (PK_Z_IS_NARROW)
        return pk_z_trsm_narrow(ctx, p->alpha, &p->a, 1, p->b);
    const pk_need need = pk_z_gemm_need(ctx, pk_max(p->b.rows, p->b.cols));
    if (pk_min(p->b.rows, p->b.cols) >= PAIRED_SIZE)
        return side_by_side(ctx, need, [&](int track) {
            return pk_z_trsm_recursively(ctx, pk_z_half_of_columns(*p, track), &BLOCKING);
        });
    PK_TRY(pk_reserve(ctx, need));
    return pk_z_trsm_recursively(ctx, *p, skinny.leaf_order > 0 ? &skinny : &BLOCKING);
}
