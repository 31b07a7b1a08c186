/* A tile of the library's own product on a GPU, for any element type.
 *
 * A block of 16 x 16 threads takes a square tile of C, and each thread a square of EDGE x EDGE sums in registers.
 * Slices of both factors pass through shared memory; the next slice is fetched while this one is multiplied. */
#ifndef PK_Z_GEMM_TILE_CUH
#define PK_Z_GEMM_TILE_CUH

#include "gpu/launch.cuh"
#include "gpu/matrix_unit.cuh"
#include "gpu/packet.cuh"

#include "core/zgemm_problem.h"
#include "microkernels/gpu/zupdate.cuh"

#include <type_traits>

namespace { /* each type has its own */

using namespace pk_gpu;

constexpr int SIDE = 16;
static_assert(SIDE * SIDE == THREADS, "a block is a square of threads");

constexpr bool USES_UNIT = PK_Z_IS_BUILTIN && HAS_MATRIX_UNIT<pk_z_acc_t> && std::is_same_v<pk_z_acc_t, pk_z_scalar_t>;

/* A thread's place in the square. The matrix unit wants each warp to be a grid of its own shape. */
struct place {
    unsigned row, col;
};

__device__ place own_place()
{
    if (!USES_UNIT)
        return {threadIdx.x % SIDE, threadIdx.x / SIDE};
    constexpr int ROW_WARPS = SIDE / UNIT_ROWS;
    const unsigned warp = threadIdx.x / (UNIT_ROWS * UNIT_COLS);
    return {warp % ROW_WARPS * UNIT_ROWS + threadIdx.x / UNIT_COLS % UNIT_ROWS,
            warp / ROW_WARPS * UNIT_COLS + threadIdx.x % UNIT_COLS};
}

template <int EDGE, int DEPTH> struct slice {
    static constexpr int TILE = SIDE * EDGE;
    /* A thread's rows come in runs that one wide load fetches, interleaved with its neighbours' to spare the banks. */
    static constexpr int RUN = EDGE < packet<pk_z_scalar_t>::COUNT ? EDGE : packet<pk_z_scalar_t>::COUNT;
    using run = packet<pk_z_scalar_t, RUN>;

    /* Eight steps start in eight banks. So do the pairs of runs that the matrix unit reads from four steps at once. */
    run runs[DEPTH][TILE / RUN + (USES_UNIT ? 2 : 1)];

    static __device__ int start_of(unsigned l) { return USES_UNIT ? l / UNIT_DEPTH % 2 : 0; }

    static __device__ int position(int thread, unsigned e) { return (e / RUN * SIDE + thread) * RUN + e % RUN; }

    __device__ pk_z_scalar_t &at(int i, int l) { return reinterpret_cast<pk_z_scalar_t *>(runs[l] + start_of(l))[i]; }

    __device__ void read(int l, int thread, pk_z_scalar_t (&values)[EDGE]) const
    {
#pragma unroll
        for (int e = 0; e < EDGE; e += RUN) {
            const run loaded = runs[l][start_of(l) + e / RUN * SIDE + thread];
#pragma unroll
            for (int r = 0; r < RUN; r++)
                values[e + r] = loaded.element[r];
        }
    }
};

/* One thread's share in bringing a factor's slices from memory. Neighbouring threads read neighbouring elements.
 * Element (i, l) lies in row i of the left factor, or in column i of the right one. */
template <int EDGE, int DEPTH, bool IS_RIGHT> class fetcher {
    static constexpr int TILE = SIDE * EDGE;
    static constexpr int SHARE = TILE * DEPTH / THREADS;
    static_assert(SHARE * THREADS == TILE * DEPTH, "every thread fetches as much");

    const pk_z_matrix &x;
    const int64_t first, size;
    const bool along_i;
    const int i, l; /* of the first element within the slice */
    pk_z_t held[SHARE];

    __device__ int64_t stride_i() const { return IS_RIGHT ? x.col_stride : x.row_stride; }
    __device__ int64_t stride_l() const { return IS_RIGHT ? x.row_stride : x.col_stride; }
    __device__ int i_of(int e) const { return along_i ? i : i + e * (THREADS / DEPTH); }
    __device__ int l_of(int e) const { return along_i ? l + e * (THREADS / TILE) : l; }

public:
    __device__ fetcher(const pk_z_matrix &x, int64_t first, int64_t size)
        : x(x), first(first), size(size), along_i(stride_i() == 1),
          i(along_i ? threadIdx.x % TILE : threadIdx.x / DEPTH), l(along_i ? threadIdx.x / TILE : threadIdx.x % DEPTH)
    {
    }

    __device__ void fetch(int64_t step, int64_t end)
    {
        const pk_z_t *const source = x.data + (first + i) * stride_i() + (step + l) * stride_l();
        const int64_t apart = along_i ? THREADS / TILE * stride_l() : THREADS / DEPTH * stride_i();
        const bool meets_diagonal = x.uplo != PK_FULL && step < first + TILE && first < step + DEPTH;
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
            if (inside && !pk_z_is_implied(&x, IS_RIGHT ? at : row, IS_RIGHT ? row : at))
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

/* A lane fetches factors for its neighbours too, and ends with the same sums as it would alone. */
template <typename Slice, typename Sum, int EDGE>
__device__ void add_steps_in_unit(Slice &a, Slice &b, int first, Sum (&sums)[EDGE][EDGE], int wanted_from)
{
    const place me = own_place();
    const int l = first + me.col % UNIT_COLS;
    const int fetched_thread = me.col - me.col % UNIT_COLS + me.row % UNIT_ROWS / 2;
    Sum left[EDGE];
    a.read(l, me.row, left);
#pragma unroll
    for (int c = 0; c < EDGE; c += 2) {
        if (Slice::position(SIDE - 1, c + 1) < wanted_from)
            continue;
        const Sum right = b.at(Slice::position(fetched_thread, c + me.row % 2), l);
#pragma unroll
        for (int r = 0; r < EDGE; r += 2)
            multiply_in_unit(sums[c][r], sums[c + 1][r], sums[c][r + 1], sums[c + 1][r + 1], left[r], left[r + 1],
                             right);
    }
}

template <bool GUARDED, typename Slice, int EDGE>
__device__ void add_step(const Slice &a, const Slice &b, int l, pk_z_acc_t (&sums)[EDGE][EDGE])
{
    pk_z_scalar_t left[EDGE];
    pk_z_scalar_t right[EDGE];
    a.read(l, own_place().row, left);
    b.read(l, own_place().col, right);
#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++)
        sums[e / EDGE][e % EDGE] =
            pk_z_accumulate_step(GUARDED, sums[e / EDGE][e % EDGE], left[e % EDGE], right[e / EDGE]);
}

/* Columns of the tile before `wanted_from` may be left out. */
template <bool GUARDED = true, int EDGE, int DEPTH>
__device__ void accumulate(slice<EDGE, DEPTH> &a, slice<EDGE, DEPTH> &b, pk_z_acc_t (&sums)[EDGE][EDGE],
                           int wanted_from = 0)
{
#pragma unroll
    for (int l = 0; l < DEPTH; l += USES_UNIT ? UNIT_DEPTH : 1)
        if constexpr (USES_UNIT)
            add_steps_in_unit(a, b, l, sums, wanted_from);
        else
            add_step<GUARDED>(a, b, l, sums);
#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++)
        sums[e / EDGE][e % EDGE] = pk_z_tidy(sums[e / EDGE][e % EDGE]);
}

/* Two of each factor, which are filled in turns. */
template <int EDGE, int DEPTH> struct slices {
    slice<EDGE, DEPTH> a[2], b[2];
};

template <bool GUARDED = true, typename Left, typename Right, int EDGE, int DEPTH>
__device__ void add_products(Left from_a, Right from_b, pk_span steps, slices<EDGE, DEPTH> &scratch,
                             pk_z_acc_t (&sums)[EDGE][EDGE])
{
    from_a.fetch(steps.begin, steps.end);
    from_b.fetch(steps.begin, steps.end);
    int side = 0;
    for (int64_t step = steps.begin; step < steps.end; step += DEPTH, side ^= 1) {
        from_a.deliver(scratch.a[side]);
        from_b.deliver(scratch.b[side]);
        __syncthreads();
        if (step + DEPTH < steps.end) {
            from_a.fetch(step + DEPTH, steps.end);
            from_b.fetch(step + DEPTH, steps.end);
        }
        accumulate<GUARDED>(scratch.a[side], scratch.b[side], sums);
    }
}

template <int EDGE> __device__ void clear_sums(pk_z_acc_t (&sums)[EDGE][EDGE])
{
#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++)
        sums[e / EDGE][e % EDGE] = pk_z_acc_zero();
}

template <int EDGE> __device__ bool needs_guards(const pk_z_acc_t (&sums)[EDGE][EDGE])
{
    bool any = false;
#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++)
        any |= pk_z_needs_guards(reinterpret_cast<const pk_z_part_t *>(&sums[e / EDGE][e % EDGE]),
                                 sizeof(pk_z_acc_t) / sizeof(pk_z_part_t));
    return any;
}

/* A long sum goes in pieces, which needs a second set of registers. The largest tiles have none to spare. */
template <int EDGE> constexpr bool SPLITS_LONG_SUMS = PK_Z_IS_COARSE &&EDGE <= 4;

template <int EDGE, int DEPTH> __device__ void multiply_tile(const pk_zgemm_problem &p, int64_t row, int64_t col)
{
    using shape = slice<EDGE, DEPTH>;
    __shared__ slices<EDGE, DEPTH> scratch;
    const pk_span steps = pk_z_nonzero_steps(&p, row, shape::TILE, col, shape::TILE, {0, p.k});

    const fetcher<EDGE, DEPTH, false> from_a(p.a, row, p.m);
    const fetcher<EDGE, DEPTH, true> from_b(p.b, col, p.n);

    pk_z_acc_t sums[EDGE][EDGE];
    clear_sums(sums);
    pk_span piece = {steps.begin,
                     SPLITS_LONG_SUMS<EDGE> ? pk_min(steps.begin + PK_Z_LONGEST_SUM, steps.end) : steps.end};
    add_products<!PK_Z_HAS_GUARDS>(from_a, from_b, piece, scratch, sums);
    if (PK_Z_HAS_GUARDS && __syncthreads_or(needs_guards(sums))) {
        clear_sums(sums);
        add_products(from_a, from_b, piece, scratch, sums);
    }
    while (SPLITS_LONG_SUMS<EDGE> && piece.end < steps.end) {
        piece = {piece.end, pk_min(piece.end + PK_Z_LONGEST_SUM, steps.end)};
        pk_z_acc_t more[EDGE][EDGE];
        clear_sums(more);
        __syncthreads();
        add_products(from_a, from_b, piece, scratch, more);
#pragma unroll
        for (int e = 0; e < EDGE * EDGE; e++)
            sums[e / EDGE][e % EDGE] = pk_z_add_sum(sums[e / EDGE][e % EDGE], more[e / EDGE][e % EDGE]);
    }

#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++) {
        const int64_t i = row + shape::position(own_place().row, e % EDGE);
        const int64_t j = col + shape::position(own_place().col, e / EDGE);
        if (i < p.m && j < p.n && !pk_z_is_implied(&p.c, i, j))
            pk_z_update_element(p, p.c.data, i + j * p.c.col_stride, pk_z_finish(sums[e / EDGE][e % EDGE]));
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
