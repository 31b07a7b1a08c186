/* A tile of the library's own product on a GPU, for any element type.
 *
 * A block of 16 x 16 threads takes a square tile of C, and each thread a square of EDGE x EDGE sums in registers.
 * Slices of both factors pass through shared memory; the next slice is fetched while this one is multiplied. */
#ifndef PK_Z_PRODUCT_TILE_CUH
#define PK_Z_PRODUCT_TILE_CUH

#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "dense/zproduct.h"

namespace { /* each type has its own */

using namespace pk_gpu;

constexpr int SIDE = 16;
static_assert(SIDE * SIDE == THREADS, "a block is a square of threads");

template <int EDGE, int DEPTH> struct slice {
    static constexpr int TILE = SIDE * EDGE;
    /* A thread's rows come in runs that one wide load fetches, interleaved with its neighbours' to spare the banks. */
    static constexpr int RUN = EDGE < packet<pk_z_scalar_t>::COUNT ? EDGE : packet<pk_z_scalar_t>::COUNT;
    using run = packet<pk_z_scalar_t, RUN>;

    run runs[DEPTH][TILE / RUN + 1];

    static __device__ int position(int thread, int e) { return (e / RUN * SIDE + thread) * RUN + e % RUN; }

    __device__ pk_z_scalar_t &at(int i, int l) { return runs[l][i / RUN].element[i % RUN]; }

    __device__ void read(int l, int thread, pk_z_scalar_t (&values)[EDGE]) const
    {
#pragma unroll
        for (int e = 0; e < EDGE; e += RUN) {
            const run loaded = runs[l][e / RUN * SIDE + thread];
#pragma unroll
            for (int r = 0; r < RUN; r++)
                values[e + r] = loaded.element[r];
        }
    }
};

/* One thread's share in bringing a factor's slices from memory. Neighbouring threads read neighbouring elements. */
template <int EDGE, int DEPTH> class fetcher {
    static constexpr int TILE = SIDE * EDGE;
    static constexpr int SHARE = TILE * DEPTH / THREADS;
    static_assert(SHARE * THREADS == TILE * DEPTH, "every thread fetches as much");

    const pk_z_factor &x;
    const int64_t first, size;
    const bool along_i;
    const int i, l; /* of the first element within the slice */
    pk_z_t held[SHARE];

    __device__ int i_of(int e) const { return along_i ? i : i + e * (THREADS / DEPTH); }
    __device__ int l_of(int e) const { return along_i ? l + e * (THREADS / TILE) : l; }

public:
    __device__ fetcher(const pk_z_factor &x, int64_t first, int64_t size)
        : x(x), first(first), size(size), along_i(x.stride_i == 1),
          i(along_i ? threadIdx.x % TILE : threadIdx.x / DEPTH), l(along_i ? threadIdx.x / TILE : threadIdx.x % DEPTH)
    {
    }

    __device__ void fetch(int64_t step, int64_t end)
    {
        const pk_z_t *const source = x.data + (first + i) * x.stride_i + (step + l) * x.stride_l;
        const int64_t apart = along_i ? THREADS / TILE * x.stride_l : THREADS / DEPTH * x.stride_i;
        const bool meets_diagonal = x.triangle && step < first + TILE && first < step + DEPTH;
        if (first + TILE <= size && step + DEPTH <= end && !meets_diagonal) {
#pragma unroll
            for (int e = 0; e < SHARE; e++)
                held[e] = source[e * apart];
            return;
        }
#pragma unroll
        for (int e = 0; e < SHARE; e++) {
            const int64_t row = first + i_of(e);
            const int64_t at = step + l_of(e);
            const bool inside = row < size && at < end;
            held[e] = pk_z_narrow(inside && row == at ? pk_z_one() : pk_z_zero());
            if (inside && !pk_z_is_implied(&x, row, at))
                held[e] = source[e * apart];
        }
    }

    __device__ void deliver(slice<EDGE, DEPTH> &to) const
    {
#pragma unroll
        for (int e = 0; e < SHARE; e++)
            to.at(i_of(e), l_of(e)) = x.conjugate ? pk_z_conj(pk_z_widen(held[e])) : pk_z_widen(held[e]);
    }
};

template <int EDGE, int DEPTH>
__device__ void accumulate(const slice<EDGE, DEPTH> &a, const slice<EDGE, DEPTH> &b, pk_z_acc_t (&sums)[EDGE][EDGE])
{
#pragma unroll
    for (int l = 0; l < DEPTH; l++) {
        pk_z_scalar_t left[EDGE];
        pk_z_scalar_t right[EDGE];
        a.read(l, threadIdx.x % SIDE, left);
        b.read(l, threadIdx.x / SIDE, right);
#pragma unroll
        for (int e = 0; e < EDGE * EDGE; e++)
            sums[e / EDGE][e % EDGE] = pk_z_accumulate(sums[e / EDGE][e % EDGE], left[e % EDGE], right[e / EDGE]);
    }
#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++)
        sums[e / EDGE][e % EDGE] = pk_z_tidy(sums[e / EDGE][e % EDGE]);
}

template <int EDGE, int DEPTH> __device__ void multiply_tile(const pk_z_product &p, int64_t row, int64_t col)
{
    using shape = slice<EDGE, DEPTH>;
    __shared__ shape a[2];
    __shared__ shape b[2];
    fetcher<EDGE, DEPTH> from_a(p.a, row, p.m);
    fetcher<EDGE, DEPTH> from_b(p.b, col, p.n);
    const pk_span steps = pk_z_reach(&p.a, row, row + shape::TILE, pk_z_reach(&p.b, col, col + shape::TILE, {0, p.k}));

    pk_z_acc_t sums[EDGE][EDGE];
#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++)
        sums[e / EDGE][e % EDGE] = pk_z_acc_zero();

    from_a.fetch(steps.begin, steps.end);
    from_b.fetch(steps.begin, steps.end);
    int side = 0;
    for (int64_t step = steps.begin; step < steps.end; step += DEPTH, side ^= 1) {
        from_a.deliver(a[side]);
        from_b.deliver(b[side]);
        __syncthreads();
        if (step + DEPTH < steps.end) {
            from_a.fetch(step + DEPTH, steps.end);
            from_b.fetch(step + DEPTH, steps.end);
        }
        accumulate(a[side], b[side], sums);
    }

#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++) {
        const int64_t i = row + shape::position(threadIdx.x % SIDE, e % EDGE);
        const int64_t j = col + shape::position(threadIdx.x / SIDE, e / EDGE);
        if (i < p.m && j < p.n)
            p.c[i + j * p.ldc] =
                pk_z_narrow(pk_z_updated(p.c + i + j * p.ldc, p.alpha, pk_z_finish(sums[e / EDGE][e % EDGE]), p.beta));
    }
}

/* The largest tiles and slices that registers and 48 KiB of shared memory hold, and small ones for small products. */
constexpr size_t BYTES = sizeof(pk_z_scalar_t);
static_assert(BYTES <= 32, "a GPU type's scalars have at most 32 bytes");
constexpr int LARGE_EDGE = BYTES <= 8 ? 8 : BYTES <= 16 ? 4 : 2;
constexpr int LARGE_DEPTH = 8;
constexpr int SMALL_EDGE = BYTES <= 16 ? 2 : 1;
constexpr int SMALL_DEPTH = BYTES <= 8 ? 32 : 16;

} // namespace

#endif
