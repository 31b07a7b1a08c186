/* LU of a batch on a GPU, with a block for each matrix and a thread for each row.
 *
 * The block takes one panel at a time into its registers, applies all earlier eliminations to it, and factors it. A
 * thread reads only what it has written itself, until the rows go to their places at the end. */
#include "gpu/launch.cuh"

#include "lapack/getrf/zgetrf_rows.cuh"

namespace {

constexpr size_t BYTES = sizeof(pk_z_scalar_t);

/* A panel's row takes half of a thread's registers, of which it has 128 in a block of 512. */
constexpr int WIDE_PANEL = BYTES <= 8 && PK_Z_IS_BUILTIN   ? 32
                           : BYTES <= 8 || PK_Z_IS_BUILTIN ? 16
                           : BYTES <= 16                   ? 8
                                                           : 4;
constexpr int THIN_PANEL = PK_Z_IS_BUILTIN ? WIDE_PANEL / 2 : WIDE_PANEL;
constexpr int most_rows(int cols) { return PK_Z_IS_BUILTIN && cols * BYTES <= 128 ? 1024 : 512; }
constexpr int64_t MOST_COLS = 128; /* above which a recursion onto gemm is faster; measured on an H100 */

template <int COLS> class own_row {
    const pk_z_matrix &a;
    pk_z_t *const matrix;
    const bool exists;

    __device__ pk_z_t *at(int i, int j) const { return matrix + i * a.row_stride + j * a.col_stride; }

public:
    pk_z_scalar_t panel[COLS];

    __device__ own_row(const pk_z_matrix &a, int64_t item)
        : a(a), matrix(a.data + item * a.batch_stride), exists(threadIdx.x < a.rows)
    {
    }

    __device__ pk_z_scalar_t element(int j, int end) const
    {
        return exists && j < end ? pk_z_widen(*at(threadIdx.x, j)) : pk_z_zero();
    }

    __device__ void read(int first)
    {
#pragma unroll
        for (int c = 0; c < COLS; c++)
            panel[c] = element(first + c, (int)a.cols);
    }

    __device__ void write(int first, int place) const
    {
#pragma unroll
        for (int c = 0; c < COLS; c++)
            if (exists && first + c < a.cols)
                store(at(place, first + c), pk_z_narrow(panel[c]));
    }
};

/* Each multiplier is fetched some steps before it is needed. */
template <int COLS> __device__ void eliminate_again(own_row<COLS> &row, int steps, int place, published<COLS> *boards)
{
    constexpr int AHEAD = BYTES <= 8 ? 4 : 2;
    pk_z_scalar_t multipliers[AHEAD];
#pragma unroll
    for (int e = 0; e < AHEAD; e++)
        multipliers[e] = row.element(e, min(steps, place));
#pragma unroll 1
    for (int first = 0; first < steps; first += AHEAD) {
#pragma unroll
        for (int e = 0; e < AHEAD; e++) {
            if (place == first + e)
                boards[e % 2].write(row.panel, 0);
            __syncthreads();
            if (place > first + e && first + e < steps)
                boards[e % 2].subtract_from(row.panel, multipliers[e], 0);
            multipliers[e] = row.element(first + e + AHEAD, min(steps, place));
        }
    }
    __syncthreads();
}

template <int COLS>
__global__ void __launch_bounds__(most_rows(COLS))
    factor(const PK_GRID_CONSTANT pk_zgetrf_problem p, int64_t first_item)
{
    auto *const boards = static_cast<published<COLS> *>(dynamic_shared_memory());
    const int m = (int)p.a.rows;
    const int n = (int)p.a.cols;
    own_row<COLS> row(p.a, first_item + blockIdx.x);
    outcome mine = {(int)threadIdx.x, 0, 0};
    int first = 0;
#pragma unroll 1
    for (;; first += COLS) {
        row.read(first);
        if (first > 0)
            eliminate_again(row, min(first, m), mine.place, boards);
        factor_rows<WHOLE_BLOCK>(row.panel, m, first, min(m, n) - first, boards, mine);
        __syncthreads();
        if (first + COLS >= n)
            break;
        row.write(first, (int)threadIdx.x);
    }
    record(p, first_item + blockIdx.x, (int)threadIdx.x, mine);
    row.write(first, mine.place);
#pragma unroll 1
    for (first -= COLS; first >= 0; first -= COLS) {
        row.read(first);
        __syncthreads();
        row.write(first, mine.place);
    }
}

template <int COLS> pk_status start(pk_context *ctx, const pk_zgetrf_problem &p)
{
    const int warps = (int)pk_divide_up(p.a.rows, state_of(ctx).lanes);
    return launch_each(ctx, factor<COLS>, {p.a.count, warps * state_of(ctx).lanes, 2 * warps * sizeof(published<COLS>)},
                       p);
}

} // namespace

/* A narrow type's multipliers would be rounded between panels. */
bool pk_gpu::pk_z_suits_left_looking(int64_t m, int64_t n)
{
    const int64_t most_cols = !PK_Z_IS_NARROW             ? pk_min(2 * m + 32, MOST_COLS)
                              : m > most_rows(WIDE_PANEL) ? THIN_PANEL
                                                          : WIDE_PANEL;
    return m <= most_rows(THIN_PANEL) && n <= most_cols;
}

pk_status pk_gpu::pk_z_getrf_left_looking(pk_context *ctx, const pk_zgetrf_problem &p)
{
    const bool is_thin =
        p.a.rows > most_rows(WIDE_PANEL) || p.a.cols <= (PK_Z_IS_NARROW || BYTES > 8 ? THIN_PANEL : 3 * THIN_PANEL);
    return is_thin ? start<THIN_PANEL>(ctx, p) : start<WIDE_PANEL>(ctx, p);
}
