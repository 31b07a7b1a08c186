/* Cholesky's method on a GPU, with a block for each matrix and a thread for each row.
 *
 * The block takes one panel at a time into its registers, subtracts the products of all earlier columns, and factors
 * it. The threads on the panel's diagonal pass their elements to the others; they lie in one warp. */
#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "lapack/potrf/zpotrf_gpu.cuh"

using namespace pk_gpu;

namespace {

constexpr size_t BYTES = sizeof(pk_z_scalar_t);
constexpr int COLS = (BYTES <= 8 ? 16 : BYTES <= 16 ? 8 : 4) * (PK_Z_IS_BUILTIN ? 2 : 1); /* of a panel */
constexpr int TOGETHER = BYTES <= 8 ? 8 : 4; /* earlier columns, between two barriers */

struct alignas(WIDEST_ACCESS) board {
    pk_z_scalar_t adjoint[COLS]; /* of a column, in the panel's rows */
};

class own_row {
    const pk_z_matrix &a;
    const int i;
    pk_z_t *const row; /* rows past the last repeat it */
    pk_z_scalar_t panel[COLS];

    __device__ void subtract(pk_z_scalar_t own, const board &others, int from)
    {
#pragma unroll
        for (int c = from; c < COLS; c++)
            panel[c] = pk_z_multiply_add(panel[c], pk_z_neg(own), others.adjoint[c]);
    }

    __device__ bool has(int j) const { return j <= i && i < a.rows; }
    __device__ pk_z_scalar_t element(int j) const { return has(j) ? pk_z_widen(row[j * a.col_stride]) : pk_z_zero(); }

public:
    __device__ own_row(const pk_z_matrix &a, int64_t item)
        : a(a), i((int)threadIdx.x), row(pk_z_element(&a, pk_min(i, a.rows - 1), 0) + item * a.batch_stride)
    {
    }

    __device__ void read(int first)
    {
#pragma unroll
        for (int c = 0; c < COLS; c++)
            panel[c] = element(first + c);
    }

    __device__ void subtract_earlier_columns(int first)
    {
        __shared__ board boards[2][TOGETHER];
        int side = 0;
#pragma unroll 1
        for (int j = 0; j < first; j += TOGETHER, side ^= 1) {
            pk_z_scalar_t own[TOGETHER];
#pragma unroll
            for (int e = 0; e < TOGETHER; e++)
                own[e] = i >= first ? element(j + e) : pk_z_zero();
#pragma unroll
            for (int e = 0; e < TOGETHER; e++)
                if (first <= i && i < first + COLS)
                    boards[side][e].adjoint[i - first] = pk_z_conj(own[e]);
            __syncthreads();
#pragma unroll
            for (int e = 0; e < TOGETHER; e++)
                if (i >= first)
                    subtract(own[e], boards[side][e], 0);
        }
    }

    /* In place of the diagonal, a board has its inverse. Returns this row's pivot, if that lies in the panel. */
    __device__ pk_z_scalar_t factor_panel(int first)
    {
        __shared__ board boards[2];
        pk_z_scalar_t own_pivot = pk_z_one();
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            if (first + c >= a.rows)
                break;
            own_pivot = i == first + c ? pk_z_real_part(panel[c]) : own_pivot;
            if (this_warp() == first / LANES) {
                const pk_z_scalar_t inverse = pk_z_inverse_of_root(from_lane(panel[c], (first + c) % LANES));
                if (first <= i && i < first + COLS)
                    boards[c % 2].adjoint[i - first] =
                        i == first + c ? inverse : pk_z_conj(pk_z_scaled(panel[c], inverse));
            }
            __syncthreads();
            if (i > first + c) {
                panel[c] = pk_z_scaled(panel[c], boards[c % 2].adjoint[c]);
                subtract(panel[c], boards[c % 2], c + 1);
            }
        }
        return own_pivot;
    }

    __device__ void write(int first, pk_z_scalar_t root) const
    {
#pragma unroll
        for (int c = 0; c < COLS; c++)
            if (has(first + c))
                store(row + (first + c) * a.col_stride, pk_z_narrow(i == first + c ? root : panel[c]));
    }
};

__global__ void PK_LAUNCH_BOUNDS(PK_Z_IS_BUILTIN &&COLS *BYTES <= 128 ? 3 : 2)
    factor(const PK_GRID_CONSTANT pk_zpotrf_problem p, int64_t first_item)
{
    static_assert(COLS % TOGETHER == 0 && 32 % COLS == 0, "a panel has whole steps, and its diagonal lies in one warp");
    __shared__ int failed;
    const int n = (int)p.a.rows;
    own_row row(p.a, first_item + blockIdx.x);
    if (threadIdx.x == 0)
        failed = n;
#pragma unroll 1
    for (int first = 0; first < n; first += COLS) {
        row.read(first);
        row.subtract_earlier_columns(first);
        const pk_z_scalar_t root = pk_z_root(row.factor_panel(first));
        if (!(pk_z_magnitude(root) > 0))
            atomicMin(&failed, (int)threadIdx.x);
        row.write(first, root);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        p.info[first_item + blockIdx.x] = failed < n ? failed + 1 : 0;
}

} // namespace

pk_status pk_gpu::pk_z_potrf_left_looking(pk_context *ctx, const pk_zpotrf_problem &p)
{
    return launch_each(ctx, factor, {p.a.count, (int)pk_round_up(p.a.rows, state_of(ctx).lanes), 0}, p);
}
