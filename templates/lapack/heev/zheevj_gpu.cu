/* Jacobi's method for small matrices. A team of lanes has A in shared memory, and each lane a row of V in its
 * registers. A round rotates pairs of neighbours and exchanges them, so the registers need no varying index. The pairs
 * start at even and odd places in turn, and a sweep of n rounds, in which all meet, reverses the order. */
//% set serves_narrow_types = false
#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "lapack/heev/zheev.h"
#include "lapack/heev/zrotation.h"

using namespace pk_gpu;

namespace {

using scalar = pk_z_scalar_t;
using shears = packet<scalar, 2>; /* s and tau */

constexpr int BLOCK_THREADS = 64;

/* Of a team's matrix, whose columns have half an entry of padding to spare the banks. Its rotations follow it. */
__host__ __device__ constexpr int entries_of(int team) { return team * team + team; }

/* The team has ORDER lanes, unless the type is not built in; such a type keeps V in local memory. */
template <int ORDER> class solver {
    static constexpr int UNROLLED = PK_Z_IS_BUILTIN ? ORDER : 1;
    int given_team, rank;
    int order; /* even; a last row and column of zeros never rotate */
    scalar *a;
    shears *rotations;
    scalar v[ORDER];

    __device__ int team() const { return PK_Z_IS_BUILTIN ? ORDER : given_team; }
    __device__ scalar &at(int i, int j) const { return a[j * team() + (j >> 1) + i]; }

    /* In an odd round the two ends are a pair too, which neither rotates nor changes places. */
    struct pair {
        int p, q, p_after, q_after;
    };

    template <int ODD> __device__ pair pair_at(int k) const
    {
        const int p = 2 * k + ODD;
        return ODD && p + 1 == order ? pair{p, 0, p, 0} : pair{p, p + 1, p + 1, p};
    }

    template <int ODD> __device__ void rotate_vectors()
    {
#pragma unroll UNROLLED
        for (int p = ODD; p + 1 < ORDER; p += 2) {
            if (p + 1 < order) {
                const shears r = rotations[p / 2];
                scalar x = v[p];
                scalar y = v[p + 1];
                pk_z_rotate(&x, &y, r.element[0], r.element[1]);
                v[p] = y;
                v[p + 1] = x;
            }
        }
    }

public:
    __device__ solver(int team_size, int n)
        : given_team(team_size), rank((int)threadIdx.x & (team() - 1)), order(n + n % 2)
    {
        const int index = (int)threadIdx.x / team();
        scalar *const memory = static_cast<scalar *>(dynamic_shared_memory());
        a = memory + index * entries_of(team());
        rotations = reinterpret_cast<shears *>(memory + blockDim.x / team() * entries_of(team()) + index * team());
    }

    __device__ void load(const pk_z_t *h, int n)
    {
#pragma unroll UNROLLED
        for (int j = 0; j < ORDER; j++) {
            if (j < order)
                at(rank, j) = rank < n && j < n ? pk_z_widen(h[rank + j * n]) : pk_z_zero();
            v[j] = j == rank ? pk_z_one() : pk_z_zero();
        }
        sync_lanes();
    }

    __device__ bool has_row_to_rotate() const
    {
        bool found = false;
        for (int j = 0; j < order && rank < order; j++)
            found |=
                j != rank && pk_z_needs_rotation(at(rank, rank), at(j, j), at(rank, j), pk_z_hermitian_threshold());
        return found;
    }

    /* Two lanes share a pair of columns, and take its 2 x 2 blocks through both sides' rotations. */
    template <int ODD> __device__ void round(bool has_vectors)
    {
        const int k = rank & (team() / 2 - 1);
        const bool has_pair = 2 * k < order;
        const pair cols = pair_at<ODD>(has_pair ? k : 0);
        const scalar first = at(cols.p, cols.p);
        const scalar second = at(cols.q, cols.q);
        const scalar g = at(cols.p, cols.q);
        const bool is_needed = cols.q > 0 && pk_z_needs_rotation(first, second, g, pk_z_hermitian_threshold());
        const pk_z_rotation r =
            pk_z_rotation_of(is_needed ? pk_z_sub(second, first) : pk_z_one(), is_needed ? g : pk_z_zero());
        if (rank == k)
            rotations[k] = shears{{r.s, r.tau}};
        sync_lanes();
        const int first_row = rank == k ? 0 : team() / 4;
#pragma unroll UNROLLED
        for (int step = 0; step < team() / 4; step++) {
            const int l = first_row + step;
            if (!has_pair || 2 * l >= order)
                continue;
            const pair rows = pair_at<ODD>(l);
            const shears of_rows = rotations[l];
            scalar x[2][2] = {{at(rows.p, cols.p), at(rows.p, cols.q)}, {at(rows.q, cols.p), at(rows.q, cols.q)}};
            pk_z_rotate(&x[0][0], &x[0][1], r.s, r.tau);
            pk_z_rotate(&x[1][0], &x[1][1], r.s, r.tau);
            pk_z_rotate(&x[0][0], &x[1][0], pk_z_conj(of_rows.element[0]), pk_z_conj(of_rows.element[1]));
            pk_z_rotate(&x[0][1], &x[1][1], pk_z_conj(of_rows.element[0]), pk_z_conj(of_rows.element[1]));
            at(rows.p_after, cols.p_after) = x[0][0];
            at(rows.p_after, cols.q_after) = x[0][1];
            at(rows.q_after, cols.p_after) = x[1][0];
            at(rows.q_after, cols.q_after) = x[1][1];
        }
        if (has_pair && is_needed && k >= first_row && k < first_row + team() / 4) {
            at(cols.p_after, cols.p_after) = pk_z_sub(first, r.shift);
            at(cols.q_after, cols.q_after) = pk_z_add(second, r.shift);
            at(cols.p, cols.q) = pk_z_zero();
            at(cols.q, cols.p) = pk_z_zero();
        }
        if (has_vectors)
            rotate_vectors<ODD>();
        sync_lanes();
    }

    /* In the original order, so that no result depends on the sweeps that other teams of the warp took. */
    __device__ void store(pk_z_real_t *values, pk_z_t *vectors, int n, bool is_reversed) const
    {
        if (rank >= n)
            return;
        const int place = is_reversed ? order - 1 - rank : rank;
        values[rank] = pk_z_re(at(place, place));
#pragma unroll UNROLLED
        for (int j = 0; j < ORDER; j++) {
            const int original = is_reversed ? order - 1 - j : j;
            if (vectors && j < order && original < n)
                vectors[rank + original * n] = pk_z_narrow(v[j]);
        }
    }
};

struct plan {
    pk_zeigenproblem p;
    int team;
};

template <int ORDER>
__global__ void __launch_bounds__(BLOCK_THREADS) solve(const PK_GRID_CONSTANT plan s, int64_t first_block)
{
    const int n = (int)s.p.h.rows;
    const int64_t item = (first_block + blockIdx.x) * (blockDim.x / s.team) + threadIdx.x / s.team;
    const bool exists = item < s.p.h.count;
    pk_z_t *const h = s.p.h.data + (exists ? item : 0) * n * n;
    solver<ORDER> mine(s.team, n);
    mine.load(h, exists ? n : 0);
    int sweeps = 0;
    bool is_unfinished = mine.has_row_to_rotate();
    for (; lanes_where(is_unfinished) && sweeps < PK_Z_MOST_SWEEPS; sweeps++) {
#pragma unroll 1
        for (int rounds = 0; rounds < n; rounds += 2) {
            mine.template round<0>(s.p.has_vectors);
            mine.template round<1>(s.p.has_vectors);
        }
        is_unfinished = mine.has_row_to_rotate();
    }
    if (exists)
        mine.store(s.p.found.values + item * n, s.p.has_vectors ? h : nullptr, n, sweeps % 2);
    if (is_unfinished)
        s.p.found.outcomes[item].has_stalled = true;
}

template <int ORDER> pk_status launch_for(pk_context *ctx, const pk_zeigenproblem &p, int team)
{
    if constexpr (PK_Z_IS_BUILTIN && ORDER > 4)
        if (team < ORDER)
            return launch_for<ORDER / 2>(ctx, p, team);
    const int64_t bytes = (entries_of(team) + team) * (int64_t)sizeof(scalar);
    const int teams = BLOCK_THREADS / team / (BLOCK_THREADS / team * bytes > MOST_SHARED_BYTES ? 2 : 1);
    return launch_each(ctx, solve<ORDER>, {pk_divide_up(p.h.count, teams), teams * team, (size_t)(teams * bytes)},
                       plan{p, team});
}

} // namespace

pk_status pk_zheevj_gpu(pk_context *ctx, const pk_zeigenproblem *p)
{
    return launch_for<PK_Z_JACOBI_ORDER>(ctx, *p, 1 << pk_log2_up(pk_max(p->h.rows, 4)));
}
