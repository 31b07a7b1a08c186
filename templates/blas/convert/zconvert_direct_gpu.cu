/* A thread fetches a few packets before it writes any. A packet fills the widest access in the larger of the two types;
 * where the arrays are not aligned for that, and in the last rows, it is one element. */
#include "gpu/launch.cuh"

#include "blas/convert/zconvert_direct.h"
#include "gpu/packet.cuh"

using namespace pk_gpu;

namespace {

constexpr int PACKETS = 2, ELEMENTS = 8; /* for a thread; measured on the H200 */

template <int N> [[maybe_unused]] constexpr int PER_THREAD = N == 1 ? ELEMENTS : PACKETS;

/* Its rows and leading dimensions count packets of N elements. */
template <int N> struct plan {
    pk_zconvert_direct_problem p;
    column_tiling<PER_THREAD<N>> t;
};

template <pk_format FORMAT, typename Source, int N>
__global__ void convert(const PK_GRID_CONSTANT plan<N> job, int64_t first_tile)
{
    const int64_t tile = first_tile + blockIdx.x;
    const tile_index corner = job.p.n == 1 ? tile_index{tile << job.t.row_bits, 0} : job.t.corner(tile);
    const auto *const a = static_cast<const packet<Source, N> *>(job.p.a) + corner.fast + corner.slow * job.p.lda;
    pk_z_t *const b = job.p.b + (corner.fast + corner.slow * job.p.ldb) * N;
    const int rows = (int)pk_min(job.p.m - corner.fast, job.t.ELEMENTS);
    const int cols = (int)pk_min(job.p.n - corner.slow, job.t.ELEMENTS);

    packet<Source, N> held[PER_THREAD<N>] = {};
#pragma unroll
    for (int e = 0; e < PER_THREAD<N>; e++) {
        const tile_index at = job.t.place({0, 0}, e);
        if ((int)at.fast < rows && (int)at.slow < cols)
            held[e] = load<true>(a + at.fast + at.slow * job.p.lda);
    }
#pragma unroll
    for (int e = 0; e < PER_THREAD<N>; e++) {
        const tile_index at = job.t.place({0, 0}, e);
        packet<pk_z_t, N> converted;
#pragma unroll
        for (int r = 0; r < N; r++)
            converted.element[r] = pk_z_converted(FORMAT, held[e].element, r);
        pk_z_t *const to = b + (at.fast + at.slow * job.p.ldb) * N;
        if ((int)at.fast >= rows || (int)at.slow >= cols)
            continue;
        if constexpr (N == 1)
            *to = converted.element[0];
        else
            *reinterpret_cast<packet<pk_z_t, N> *>(to) = converted;
    }
}

template <pk_format FORMAT, typename Source, int N>
pk_status start(pk_context *ctx, pk_zconvert_direct_problem p, pk_span rows)
{
    p.a = static_cast<const Source *>(p.a) + rows.begin;
    p.b += rows.begin;
    p.m = (rows.end - rows.begin) / N;
    p.lda /= N;
    p.ldb /= N;
    if constexpr (PK_Z_CONVERTS_DIRECTLY) {
        if (p.m > 0) {
            const plan<N> job = {p, {p.m, p.n, THREADS * PER_THREAD<N>}};
            return launch_each(ctx, convert<FORMAT, Source, N>, {job.t.tiles, THREADS, 0}, job);
        }
    }
    return PK_SUCCESS;
}

template <pk_format FORMAT, typename Source>
pk_status convert_from(pk_context *ctx, const pk_zconvert_direct_problem &p)
{
    constexpr int N =
        sizeof(Source) > sizeof(pk_z_t) && packet<pk_z_t>::COUNT > 1 ? packet<Source>::COUNT : packet<pk_z_t>::COUNT;
    const bool aligned = is_aligned(p.a, N * sizeof(Source)) && is_aligned(p.b, N * sizeof(pk_z_t)) &&
                         (p.n == 1 || (p.lda | p.ldb) % N == 0);
    const int64_t in_packets = aligned ? p.m / N * N : 0;
    PK_TRY((start<FORMAT, Source, N>(ctx, p, {0, in_packets})));
    return start<FORMAT, Source, 1>(ctx, p, {in_packets, p.m});
}

} // namespace

pk_status pk_zconvert_direct_gpu(pk_context *ctx, const pk_zconvert_direct_problem *p)
{
    return p->format == PK_BFLOAT16 ? convert_from<PK_BFLOAT16, uint16_t>(ctx, *p)
           : p->format == PK_HALF   ? convert_from<PK_HALF, uint16_t>(ctx, *p)
           : p->format == PK_FLOAT  ? convert_from<PK_FLOAT, float>(ctx, *p)
                                    : convert_from<PK_DOUBLE, double>(ctx, *p);
}
