/* The reduction of each row or column of a matrix to one value on a GPU, for lange. Either is called a line.
 *
 * A block takes a piece of several lines, with neighbouring threads on neighbouring elements whichever way the lines
 * run. Lines are cut into pieces only if they are too few to fill the GPU. A second kernel joins the pieces in order.
 */
#ifndef PK_Z_ROW_REDUCTION_CUH
#define PK_Z_ROW_REDUCTION_CUH

#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"

#include "blas/level1/zlevel1_element.h"

namespace { /* each type has its own */

using namespace pk_gpu;

constexpr int64_t MOST_PARTIALS = 1 << 18;
constexpr int64_t ENOUGH_BLOCKS = 1024;
constexpr int LEAST_FOR_A_THREAD = 8;
constexpr int TOGETHER = sizeof(pk_z_t) <= 4 ? 8 : sizeof(pk_z_t) <= 8 ? 4 : sizeof(pk_z_t) <= 16 ? 2 : 1;
constexpr int RESIDENT = PK_Z_IS_BUILTIN ? 4 : 2; /* unless told, nvcc saves registers by fetching one at a time */

/* Some lines, and how blocks share them. */
struct division {
    int64_t first, lines, length;
    bool lines_are_adjacent;
    int lines_each; /* of a block; a power of two */
    int64_t pieces;
    pk_z_partial *partials; /* [piece][line] */

    __host__ __device__ int threads_each() const { return THREADS / lines_each; }
    __host__ __device__ int64_t groups() const { return pk_divide_up(lines, lines_each); }
};

division divide(int64_t first, int64_t lines, int64_t length, bool lines_are_adjacent, pk_z_partial *partials)
{
    const int64_t wanted = 1 << pk_log2_up(pk_clamp(length / LEAST_FOR_A_THREAD, 1, THREADS));
    const int64_t lines_each =
        lines_are_adjacent ? pk_min(1 << pk_log2_up(lines), pk_max(64, THREADS / wanted)) : THREADS / wanted;
    division d = {first, lines, length, lines_are_adjacent, (int)lines_each, 1, partials};
    const int64_t most = pk_min(length / (LEAST_FOR_A_THREAD * d.threads_each()), MOST_PARTIALS / lines);
    d.pieces = pk_max(1, pk_min(ENOUGH_BLOCKS / d.groups(), most));
    return d;
}

/* Calls use(fetch(i)) for every step-th i of a span, in order, with several fetches under way at once. */
template <typename Fetch, typename Use> __device__ void for_each(pk_span span, int step, Fetch fetch, Use use)
{
    int64_t i = span.begin;
    for (; TOGETHER > 1 && i + (int64_t)(TOGETHER - 1) * step < span.end; i += (int64_t)TOGETHER * step) {
        decltype(fetch(i)) held[TOGETHER];
#pragma unroll
        for (int e = 0; e < TOGETHER; e++)
            held[e] = fetch(i + (int64_t)e * step);
#pragma unroll
        for (const auto &fetched : held)
            use(fetched);
    }
#pragma unroll 1
    for (; i < span.end; i += step)
        use(fetch(i));
}

template <typename Reduction>
__global__ void PK_LAUNCH_BOUNDS(RESIDENT) reduce_pieces(const PK_GRID_CONSTANT Reduction reduce, division d)
{
    __shared__ pk_z_partial held[THREADS];
    const int me = (int)threadIdx.x;
    const int own_line = d.lines_are_adjacent ? me % d.lines_each : me / d.threads_each();
    const int rank = d.lines_are_adjacent ? me / d.lines_each : me % d.threads_each();
    const int next_rank = d.lines_are_adjacent ? d.lines_each : 1;
    for (int64_t index = blockIdx.x; index < d.groups() * d.pieces; index += gridDim.x) {
        const int64_t line = index % d.groups() * d.lines_each + own_line;
        const int64_t piece = index / d.groups();
        const pk_span span = pk_part_of(d.length, piece, d.pieces);
        held[me] = reduce.take(d.first + line, {span.begin + rank, line < d.lines ? span.end : 0}, d.threads_each());
        for (int half = d.threads_each() / 2; half > 0; half /= 2) {
            __syncthreads();
            if (rank < half)
                held[me] = reduce.join(held[me], held[me + half * next_rank]);
        }
        if (rank == 0 && line < d.lines)
            d.partials[piece * d.lines + line] = held[me];
        __syncthreads();
    }
}

template <typename Reduction>
__device__ pk_z_partial join_pieces(const Reduction &reduce, const division &d, int64_t line)
{
    pk_z_partial total = d.partials[line];
    for (int64_t piece = 1; piece < d.pieces; piece++)
        total = reduce.join(total, d.partials[piece * d.lines + line]);
    return total;
}

/* Calls finish(division, a spare partial) after each round of lines. */
template <typename Reduction, typename Finish>
pk_status reduce_lines(pk_context *ctx, Reduction reduce, int64_t lines, int64_t length, bool lines_are_adjacent,
                       Finish finish)
{
    pk_z_partial *partials = nullptr;
    PK_TAKE_WORKSPACE({&partials, MOST_PARTIALS + 1, sizeof *partials});
    for (int64_t first = 0; first < lines; first += MOST_PARTIALS) {
        const division d = divide(first, pk_min(MOST_PARTIALS, lines - first), length, lines_are_adjacent, partials);
        PK_TRY(launch(ctx, reduce_pieces<Reduction>, d.groups() * d.pieces, reduce, d));
        PK_TRY(finish(d, partials + MOST_PARTIALS));
    }
    return PK_SUCCESS;
}

} // namespace

#endif
