/* Cholesky's method in the registers of one block. Its 16 x 16 threads hold every sixteenth row and column of the lower
 * triangle. Each column is subtracted from the rest before its root is taken, so that no step waits for one. */
#include "dense/zleaves.cuh"

using namespace pk_gpu;

namespace {

constexpr int SIDE = 16;
constexpr int EDGE = PK_Z_LEAF_ORDER / SIDE;
static_assert(SIDE * SIDE == THREADS, "a thread for each place of a square");

/* A thread's element of each square, from the diagonal on which the work stands. Only those with c <= r exist. */
struct holding {
    int row, col;
    pk_z_scalar_t at[EDGE][EDGE];
};

/* Subtracts column k of the first squares from all that lies to its right, in `rows` rows. Gives its pivot. */
__device__ pk_z_scalar_t eliminate(holding &h, int k, int rows)
{
    __shared__ pk_z_cell columns[2][PK_Z_LEAF_ORDER]; /* in turns, which spares a barrier */
    pk_z_cell *const column = columns[k % 2];
#pragma unroll
    for (int r = 0; r < EDGE && h.col == k; r++)
        pk_z_put(&column[r * SIDE + h.row], 0, h.at[r][0]);
    __syncthreads();

    const pk_z_scalar_t pivot = pk_z_real_part(pk_z_get(&column[k], 0));
    const pk_z_scalar_t inverse = pk_z_quotient(pk_z_one(), pivot);
    pk_z_scalar_t factors[EDGE];
#pragma unroll
    for (int c = 0; c < EDGE; c++)
        factors[c] = pk_z_mul(pk_z_get(&column[c * SIDE + h.col], 0), inverse);
#pragma unroll
    for (int c = 0; c < EDGE && !pk_z_has_safe_inverse(pivot); c++)
        factors[c] = pk_z_quotient(pk_z_get(&column[c * SIDE + h.col], 0), pivot);
#pragma unroll
    for (int r = 0; r < EDGE && r * SIDE < rows; r++) {
        const pk_z_scalar_t element = pk_z_neg(pk_z_get(&column[r * SIDE + h.row], 0));
#pragma unroll
        for (int c = 0; c <= r; c++)
            if (c > 0 || h.col > k)
                h.at[r][c] = pk_z_multiply_add(h.at[r][c], element, pk_z_conj(factors[c]));
    }
    return pivot;
}

/* Stores the first column of squares, and moves the rest up the diagonal. */
__device__ void retire(holding &h, pk_z_scalar_t root, pk_z_t *corner, const pk_z_matrices &a, int rows)
{
    const pk_z_scalar_t inverse = pk_z_quotient(pk_z_one(), root); /* a root is never tiny */
#pragma unroll
    for (int r = 0; r < EDGE; r++) {
        const int row = r * SIDE + h.row;
        if (row >= h.col && row < rows)
            store(corner + row * a.down + h.col * a.across,
                  pk_z_narrow(row == h.col ? root : pk_z_mul(h.at[r][0], inverse)));
#pragma unroll
        for (int c = 1; c <= r; c++)
            h.at[r - 1][c - 1] = h.at[r][c];
    }
}

__global__ void PK_LAUNCH_BOUNDS(1) factor(const PK_GRID_CONSTANT pk_zcholesky_problem p)
{
    __shared__ int first_failure;
    const int order = (int)p.order;
    const int fast = (int)threadIdx.x % SIDE;
    const int slow = (int)threadIdx.x / SIDE;
    holding h = {p.a.down == 1 ? fast : slow, p.a.down == 1 ? slow : fast, {}};
#pragma unroll
    for (int r = 0; r < EDGE; r++)
#pragma unroll
        for (int c = 0; c <= r; c++)
            if (const int row = r * SIDE + h.row, col = c * SIDE + h.col; row < order && col <= row)
                h.at[r][c] = pk_z_widen(p.a.first[row * p.a.down + col * p.a.across]);
    if (threadIdx.x == 0)
        first_failure = order;

    for (int first = 0; first < order; first += SIDE) {
        pk_z_scalar_t own_pivot = pk_z_one();
        for (int k = 0; k < min(SIDE, order - first); k++) {
            const pk_z_scalar_t pivot = eliminate(h, k, order - first);
            own_pivot = k == h.col ? pivot : own_pivot;
        }
        const pk_z_scalar_t root = pk_z_root(own_pivot);
        if (!(pk_z_magnitude(root) > 0))
            atomicMin(&first_failure, first + h.col);
        retire(h, root, p.a.first + first * (p.a.down + p.a.across), p.a, order - first);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        pk_record_info(p.info, p.subtracted, first_failure < order ? first_failure + 1 : 0);
}

} // namespace

pk_status pk_gpu::pk_zpotrf_leaf(pk_context *ctx, const pk_zcholesky_problem *p) { return launch(ctx, factor, 1, *p); }
