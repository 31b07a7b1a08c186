/* Substitution with one small triangle. A team of 32 lanes holds a few of B's vectors, a row in each lane, and passes
 * each finished element around. The triangle goes through shared memory in panels of 32 columns. */
#include "gpu/lanes.cuh"

#include "dense/zleaves.cuh"

using namespace pk_gpu;

namespace {

constexpr int TEAM = 32;
constexpr int TEAMS = THREADS / TEAM;
constexpr int ORDER = PK_Z_LEAF_ORDER;
constexpr int ROWS = ORDER / TEAM;            /* of a lane */
constexpr int SHARE = ORDER * TEAM / THREADS; /* of a panel, for a thread to fetch */
constexpr int MOST_VECTORS = PK_Z_IS_BUILTIN ? 4 : 1;

/* T X = alpha B with a lower T. An upper one is read backwards, by negative steps. */
struct equations {
    int order;
    int64_t vectors;
    bool unit;
    pk_z_scalar_t alpha;
    pk_z_matrices t, b;

    __device__ pk_z_scalar_t value_of(pk_z_t element) const
    {
        return t.conjugate ? pk_z_conj(pk_z_widen(element)) : pk_z_widen(element);
    }
};

using panel = pk_z_cell[TEAM][ORDER + 1]; /* by columns, from the diagonal down */

struct place {
    int row, col;
};

/* Neighbouring threads fetch neighbours in memory. */
__device__ place place_of(const equations &s, int e)
{
    const int index = e * THREADS + (int)threadIdx.x;
    return s.t.down == 1 || s.t.down == -1 ? place{index % ORDER, index / ORDER} : place{index / TEAM, index % TEAM};
}

__device__ void fetch_panel(const equations &s, int first, pk_z_t (&share)[SHARE])
{
#pragma unroll
    for (int e = 0; e < SHARE; e++) {
        const place at = place_of(s, e);
        if (first + at.row < s.order && at.row >= at.col + s.unit)
            share[e] = s.t.first[(first + at.row) * s.t.down + (first + at.col) * s.t.across];
    }
}

/* Finishes x[0], the rows of the panel's own triangle, and subtracts their products from the `rows` - TEAM below. */
template <int VECTORS>
__device__ void substitute(const equations &s, const panel &t, int rows, pk_z_scalar_t (&x)[ROWS][VECTORS])
{
    const int rank = (int)threadIdx.x % TEAM;
    const pk_z_scalar_t diagonal = s.unit || rank >= rows ? pk_z_one() : pk_z_get(&t[rank][rank], 0);
    const bool divides = !s.unit && lanes_where(!pk_z_has_safe_inverse(diagonal)) != 0;
    const pk_z_scalar_t inverse = pk_z_quotient(pk_z_one(), diagonal);
    for (int k = 0; k < min(rows, TEAM); k++) {
        pk_z_scalar_t column[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (r * TEAM < rows)
                column[r] = pk_z_neg(pk_z_get(&t[k][r * TEAM + rank], 0));
        pk_z_scalar_t found[VECTORS];
#pragma unroll
        for (int v = 0; v < VECTORS; v++)
            found[v] = s.unit ? x[0][v] : pk_z_mul(x[0][v], inverse);
#pragma unroll
        for (int v = 0; v < VECTORS && divides; v++)
            found[v] = pk_z_quotient(x[0][v], diagonal);
#pragma unroll
        for (int v = 0; v < VECTORS; v++) {
            found[v] = from_lane(found[v], this_lane() - rank + k);
            if (rank >= k)
                x[0][v] = rank == k ? found[v] : pk_z_multiply_add(x[0][v], column[0], found[v]);
        }
#pragma unroll
        for (int r = 1; r < ROWS; r++)
#pragma unroll
            for (int v = 0; v < VECTORS && r * TEAM < rows; v++)
                x[r][v] = pk_z_multiply_add(x[r][v], column[r], found[v]);
    }
}

template <int VECTORS>
__global__ void PK_LAUNCH_BOUNDS(2) solve(const PK_GRID_CONSTANT equations s, int64_t first_block)
{
    __shared__ panel t;
    const int rank = (int)threadIdx.x % TEAM;
    const int64_t first_vector = ((first_block + blockIdx.x) * TEAMS + threadIdx.x / TEAM) * VECTORS;
    const auto is_inside = [&](int row, int v) { return row < s.order && first_vector + v < s.vectors; };
    const auto b = [&](int row, int v) { return s.b.first + row * s.b.down + (first_vector + v) * s.b.across; };

    pk_z_t share[SHARE] = {};
    fetch_panel(s, 0, share);
    pk_z_scalar_t x[ROWS][VECTORS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
#pragma unroll
        for (int v = 0; v < VECTORS; v++)
            x[r][v] =
                is_inside(r * TEAM + rank, v) ? pk_z_times(s.alpha, pk_z_widen(*b(r * TEAM + rank, v))) : pk_z_zero();

    for (int first = 0; first < s.order; first += TEAM) {
        __syncthreads();
#pragma unroll
        for (int e = 0; e < SHARE; e++)
            pk_z_put(&t[place_of(s, e).col][place_of(s, e).row], 0, s.value_of(share[e]));
        __syncthreads();
        fetch_panel(s, first + TEAM, share);
        substitute(s, t, s.order - first, x);
#pragma unroll
        for (int v = 0; v < VECTORS; v++) {
            if (is_inside(first + rank, v))
                store(b(first + rank, v), pk_z_narrow(x[0][v]));
#pragma unroll
            for (int r = 1; r < ROWS; r++) /* so that every index of a register is a constant */
                x[r - 1][v] = x[r][v];
        }
    }
}

pk_z_matrices backwards(pk_z_matrices x, int64_t last_row, int64_t last_col)
{
    x = pk_z_block(x, last_row, last_col);
    x.down = -x.down;
    x.across = last_col > 0 ? -x.across : x.across;
    return x;
}

} // namespace

pk_status pk_gpu::pk_ztrsm_leaf(pk_context *ctx, const pk_ztrsm_problem *p)
{
    const pk_zsubstitute_problem terms = pk_z_substitution(p, false, 0, 0, 1);
    const pk_z_triangle triangle = terms.triangles[0];
    equations s = {(int)terms.order,
                   terms.columns,
                   triangle.unit,
                   p->alpha,
                   triangle.transposed ? pk_z_transposed(terms.a) : terms.a,
                   terms.b};
    s.t.conjugate = triangle.conjugate;
    if (triangle.upper) {
        s.t = backwards(s.t, s.order - 1, s.order - 1);
        s.b = backwards(s.b, s.order - 1, 0);
    }
    const bool is_wide = s.vectors > 2 * TEAMS * state_of(ctx).multiprocessors;
    const int64_t blocks = pk_divide_up(s.vectors, TEAMS * (is_wide ? MOST_VECTORS : 1));
    return launch_each(ctx, is_wide ? solve<MOST_VECTORS> : solve<1>, {blocks, THREADS, 0}, s);
}
