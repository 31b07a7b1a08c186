/* A block takes a few rows and vectors, and the threads of each row share out its columns. */
//% set serves_narrow_types = false
#include "gpu/launch.cuh"

#include "lapack/refine/zresidual.h"

using namespace pk_gpu;

constexpr int ROWS = 16;
constexpr int SHARES = THREADS / ROWS;
constexpr int VECTORS = 2; /* one right-hand side and the probe */

static __global__ void find_residuals(const PK_GRID_CONSTANT pk_zresidual_problem p, int64_t strips, int64_t pieces)
{
    __shared__ FINE(scalar_t) parts[VECTORS][SHARES][ROWS];
    const int own_row = (int)threadIdx.x % ROWS;
    const int share = (int)threadIdx.x / ROWS;
    for (int64_t piece = blockIdx.x; piece < pieces; piece += gridDim.x) {
        const int64_t i = pk_min(piece % strips * ROWS + own_row, p.a.rows - 1);
        const int64_t first_vector = piece / strips * VECTORS;
        FINE(acc_t) sums[VECTORS];
        for (FINE(acc_t) & sum : sums)
            sum = FINE(acc_zero)();
        for (int64_t first = share; first < p.a.cols; first += SHARES * TERMS_BETWEEN_TIDYING) {
#pragma unroll 4
            for (int64_t j = first; j < pk_min(first + SHARES * TERMS_BETWEEN_TIDYING, p.a.cols); j += SHARES) {
                const FINE(scalar_t) a = to_fine(whole_element(&p.a, i, j));
                for (int v = 0; v < VECTORS; v++)
                    sums[v] = FINE(accumulate)(sums[v], a, unknowns_of(&p, pk_min(first_vector + v, p.r.cols - 1))[j]);
            }
            for (FINE(acc_t) & sum : sums)
                sum = FINE(tidy)(sum);
        }
        for (int v = 0; v < VECTORS; v++)
            parts[v][share][own_row] = FINE(finish)(sums[v]);
        __syncthreads();
        if (const int64_t v = first_vector + share; share < VECTORS && v < p.r.cols) {
            FINE(scalar_t) total = parts[share][0][own_row];
            for (int other = 1; other < SHARES; other++)
                total = FINE(add)(total, parts[share][other][own_row]);
            *pk_z_element(&p.r, i, v) = residual_of(*pk_z_element(&p.b, i, v), total);
        }
        __syncthreads();
    }
}

pk_status pk_zresidual_gpu(pk_context *ctx, const pk_zresidual_problem *p)
{
    const int64_t strips = pk_divide_up(p->a.rows, ROWS);
    const int64_t pieces = strips * pk_divide_up(p->r.cols, VECTORS);
    return launch(ctx, find_residuals, pieces, *p, strips, pieces);
}
