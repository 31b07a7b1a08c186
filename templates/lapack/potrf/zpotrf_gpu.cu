/* Large matrices on a GPU: a recursion onto a leaf that factors a panel of thousands of columns in one kernel.
 *
 * A block takes a tile, and subtracts from it the products of the columns to its left as soon as they are finished.
 * Then it finishes its own, a subpanel at a time. It announces them in stages, so that the blocks which need them
 * follow close behind. */
#include "gpu/lanes.cuh"
#include "gpu/wavefront.cuh"

#include "lapack/potrf/zpotrf_gpu.cuh"
#include "microkernels/gpu/zgemm_tile.cuh"

namespace {

/* In a definite matrix, the sizes of an element's terms add up to no more than the largest number. */
constexpr bool GUARDED = false;

constexpr int EDGE = BYTES <= 16 ? 4 : 2;
constexpr int DEPTH = BYTES <= 4 ? 32 : BYTES <= 8 ? 16 : 8;
using shape = slice<EDGE, DEPTH>;
constexpr int TILE = shape::TILE;
constexpr int SUBPANEL = UNIT_DEPTH; /* the columns that are finished together */
constexpr int STAGE = 16;            /* and those that are announced together */

/* The blocks of a multiprocessor. Complex doubles need all of its registers. */
constexpr int RESIDENT = PK_Z_IS_BUILTIN && BYTES > 8 ? 1 : 2;

struct panel : wavefront {
    pk_zpotrf_problem p;
};

__device__ int64_t row_of(tile t, int e) { return (int64_t)t.row * TILE + shape::position(own_place().row, e); }
__device__ int col_of(tile t, int e) { return t.col * TILE + shape::position(own_place().col, e); }

/* A thread's part of a tile of L L^H - A, as far as L is known. */
using excess = pk_z_acc_t[EDGE][EDGE];

/* --- The tiles to the left */

__device__ pk_z_t *element_of(const panel &job, int item, int64_t row, int col)
{
    return job.p.a.data + item * job.p.a.batch_stride + row * job.p.a.row_stride + col * job.p.a.col_stride;
}

/* Past its edges, the matrix goes on as the identity. */
__device__ pk_z_scalar_t value_of(const panel &job, int item, int64_t row, int col)
{
    if (row >= job.p.a.rows || col > row)
        return row == col ? pk_z_one() : pk_z_zero();
    const pk_z_scalar_t value = pk_z_widen(*element_of(job, item, row, col));
    return row == col ? pk_z_real_part(value) : value;
}

/* A thread's way along a row of tiles, with one element in every few columns. It needs none of the tests that a
 * product's fetcher makes, as slices are whole, and rows past the last repeat it. */
template <int COLUMNS, bool CONJUGATES> class walker {
    static constexpr int APART = COLUMNS < THREADS / TILE ? COLUMNS : THREADS / TILE;
    const panel &job;
    pk_z_t held[COLUMNS / APART];

public:
    const unsigned i, l;
    pk_z_t *next;

    /* From a column of the panel. */
    __device__ walker(const panel &job, int item, int row, int col)
        : job(job), i((job.p.a.row_stride == 1 ? threadIdx.x : threadIdx.x / APART) % TILE),
          l((job.p.a.row_stride == 1 ? threadIdx.x / TILE : threadIdx.x) % APART),
          next(element_of(job, item, pk_min((int64_t)row * TILE + i, job.p.a.rows - 1), col + l))
    {
    }

    __device__ pk_z_t *advance()
    {
        pk_z_t *const element = next;
        next += APART * job.p.a.col_stride;
        return element;
    }

    __device__ void fetch(int64_t /* step */ = 0, int64_t /* end */ = 0)
    {
#pragma unroll
        for (pk_z_t &element : held)
            element = *advance();
    }

    __device__ void deliver(slice<EDGE, COLUMNS> &to) const
    {
#pragma unroll
        for (int e = 0; e < COLUMNS / APART; e++)
            to.at(i, l + e * APART) = CONJUGATES ? pk_z_conj(pk_z_widen(held[e])) : pk_z_widen(held[e]);
    }
};

__device__ void add_earlier_tiles(const panel &job, tile t, slices<EDGE, DEPTH> &scratch, excess &sums)
{
#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++)
        sums[e / EDGE][e % EDGE] = pk_z_accumulate(
            pk_z_acc_zero(), pk_z_neg(value_of(job, t.item, row_of(t, e % EDGE), col_of(t, e / EDGE))), pk_z_one());
    for (int done = 0; done < t.col * TILE;) {
        const int ready = min(await(job, t, done + DEPTH), t.col * TILE) / DEPTH * DEPTH;
        add_products<GUARDED>(walker<DEPTH, false>(job, t.item, t.row, done),
                              walker<DEPTH, true>(job, t.item, t.col, done), {0, ready - done}, scratch, sums);
        done = ready;
    }
}

/* --- The tile's own columns */

using subpanel = slice<EDGE, SUBPANEL>;

using subpanel_rows = pk_z_scalar_t[TILE][SUBPANEL + 1];

struct subpanels {
    subpanel_rows unfinished;
    subpanel finished;
    subpanel adjoint[2]; /* of the diagonal's tile, in turns */
};

/* Where a subpanel meets the diagonal. */
struct triangle {
    pk_z_scalar_t adjoint[SUBPANEL][SUBPANEL]; /* [column of L][row of L] */
    pk_z_scalar_t scale[SUBPANEL];             /* the inverses of its diagonal; a root is never too small to have one */
};

/* One wide store would want neighbours in registers other than those that the matrix unit wants. */
__device__ void store_in_parts(pk_z_scalar_t *to, pk_z_scalar_t value)
{
    double parts[4];
    memcpy(parts, &value, sizeof value);
#pragma unroll
    for (int part = 0; part < 1 + PK_Z_IS_COMPLEX; part++)
        reinterpret_cast<volatile double *>(to)[part] = parts[part];
}

__device__ void hand_over(const excess &sums, int k, subpanel_rows &unfinished)
{
#pragma unroll
    for (int e = 0; e < EDGE * EDGE; e++) {
        const unsigned l = shape::position(own_place().col, e / EDGE) - k;
        if (l >= SUBPANEL)
            continue;
        pk_z_scalar_t *const to = &unfinished[shape::position(own_place().row, e % EDGE)][l];
        if (USES_UNIT)
            store_in_parts(to, pk_z_finish(sums[e / EDGE][e % EDGE]));
        else
            *to = pk_z_finish(sums[e / EDGE][e % EDGE]);
    }
}

__device__ void read_row(const subpanel_rows &unfinished, int i, pk_z_scalar_t (&row)[SUBPANEL])
{
#pragma unroll
    for (int l = 0; l < SUBPANEL; l++)
        row[l] = pk_z_neg(unfinished[i][l]);
}

/* Finishes the first elements of a row. */
__device__ void solve_row(const triangle &s, int count, pk_z_scalar_t (&row)[SUBPANEL])
{
#pragma unroll
    for (int l = 0; l < count; l++) {
        row[l] = pk_z_scaled(row[l], s.scale[l]);
#pragma unroll
        for (int j = l + 1; j < SUBPANEL; j++)
            if (j < count)
                row[j] = pk_z_multiply_add(row[j], pk_z_neg(row[l]), s.adjoint[l][j]);
    }
}

/* Every thread factors the subpanel's triangle for itself, which takes less time than passing it round. */
__device__ void factor_triangle(const subpanel_rows &unfinished, int k, triangle &s, pk_z_scalar_t *pivots)
{
    pk_z_scalar_t rows[SUBPANEL][SUBPANEL];
#pragma unroll
    for (int i = 0; i < SUBPANEL; i++)
        read_row(unfinished, k + i, rows[i]);
#pragma unroll
    for (int i = 0; i < SUBPANEL; i++) {
        solve_row(s, i, rows[i]);
#pragma unroll
        for (int l = 0; l < i; l++) {
            s.adjoint[l][i] = pk_z_conj(rows[i][l]);
            rows[i][i] = pk_z_multiply_add(rows[i][i], pk_z_neg(rows[i][l]), s.adjoint[l][i]);
        }
        s.scale[i] = pk_z_inverse_of_root(rows[i][i]);
    }
#pragma unroll
    for (int i = 0; i < SUBPANEL; i++)
        if (threadIdx.x == 0)
            pivots[k + i] = pk_z_real_part(rows[i][i]);
}

__device__ void read_triangle(subpanel &adjoint, int k, triangle &s, const pk_z_scalar_t *inverses)
{
#pragma unroll
    for (int l = 0; l < SUBPANEL; l++) {
        s.scale[l] = inverses[k + l];
#pragma unroll
        for (int i = l + 1; i < SUBPANEL; i++)
            s.adjoint[l][i] = adjoint.at(k + i, l);
    }
}

/* On the diagonal, `diagonal` gets the pivots; below it, it holds the inverses of their roots. */
__device__ void finish_own_row(bool is_below, int k, subpanels &scratch, subpanel &adjoint, pk_z_scalar_t *diagonal)
{
    pk_z_scalar_t row[SUBPANEL];
    triangle s;
    read_row(scratch.unfinished, threadIdx.x, row);
    is_below ? read_triangle(adjoint, k, s, diagonal) : factor_triangle(scratch.unfinished, k, s, diagonal);
    solve_row(s, SUBPANEL, row);
#pragma unroll
    for (int l = 0; l < SUBPANEL; l++) {
        scratch.finished.at(threadIdx.x, l) = row[l];
        if (!is_below)
            adjoint.at(threadIdx.x, l) = pk_z_conj(row[l]);
    }
}

/* Threads that have no row to finish take the roots of a subpanel's pivots, and leave them in their place. */
__device__ void store_roots(const panel &job, tile t, int k, pk_z_scalar_t *pivots)
{
    const int i = k + (int)threadIdx.x - TILE;
    const int col = t.col * TILE + i;
    if (k <= i && i < k + SUBPANEL && col < job.p.a.cols) {
        pivots[i] = pk_z_root(pivots[i]);
        *element_of(job, t.item, col, col) = pk_z_narrow(pivots[i]);
    }
}

/* A subpanel's product goes to the whole tile: what it adds to finished columns, or above the diagonal, is never used.
 */
__device__ void finish_columns(const panel &job, tile t, subpanels &scratch, excess &sums, pk_z_scalar_t *diagonal)
{
    const int first = t.col * TILE;
    const int columns = min(TILE, (int)job.p.a.cols - first);
    const bool is_below = t.row > t.col;
    walker<SUBPANEL, true> from_diagonal(job, t.item, t.col, first);
    walker<SUBPANEL, false> result(job, t.item, t.row, first);
    const bool stores = (int64_t)t.row * TILE + result.i < job.p.a.rows && threadIdx.x < TILE * SUBPANEL;
    const int stored_columns = !stores ? 0 : is_below ? TILE : (int)result.i - (int)result.l;
    int ready = 0; /* the columns of the diagonal's tile that one below it can use */

#pragma unroll 1
    for (int k = 0, side = 0; k < columns; k += SUBPANEL, side ^= 1) {
        if (is_below && k == ready) {
            ready = await(job, {t.item, t.col, t.col}, first + k + SUBPANEL) - first;
            from_diagonal.fetch();
            if (const int i = k + (int)threadIdx.x; i < ready)
                diagonal[i] = pk_z_inverse_of_real(pk_z_widen(*element_of(job, t.item, first + i, first + i)));
        }
        hand_over(sums, k, scratch.unfinished);
        if (is_below)
            from_diagonal.deliver(scratch.adjoint[side]);
        if (k + SUBPANEL < ready)
            from_diagonal.fetch();
        __syncthreads();
        if (threadIdx.x < TILE)
            finish_own_row(is_below, k, scratch, scratch.adjoint[side], diagonal);
        else if (!is_below && k > 0)
            store_roots(job, t, k - SUBPANEL, diagonal);
        const int stored = is_below ? k : k - SUBPANEL; /* roots come a subpanel late */
        if (stored > 0 && stored % STAGE == 0)
            announce(job, t, first + stored);
        __syncthreads();
        accumulate<GUARDED>(scratch.finished, scratch.adjoint[side], sums, k + SUBPANEL);
        if (k < stored_columns)
            *result.advance() = pk_z_narrow(scratch.finished.at(result.i, result.l));
    }
    if (!is_below)
        store_roots(job, t, (columns - 1) / SUBPANEL * SUBPANEL, diagonal);
    __syncthreads();
}

/* The tiles of the diagonal finish in order, so the first failure is recorded first. */
__device__ void record_failure(const panel &job, tile t, const pk_z_scalar_t *roots)
{
    const int i = (int)threadIdx.x;
    int failure = i >= TILE || t.col * TILE + i >= job.p.a.cols || pk_z_magnitude(roots[i]) > 0 ? TILE : i;
    if (__syncthreads_or(failure < TILE))
        failure = join_threads(failure, [](int a, int b) { return min(a, b); });
    if (threadIdx.x == THREADS - 1)
        pk_record_info(job.p.info + t.item, job.p.offset + (int64_t)t.col * TILE, failure < TILE ? failure + 1 : 0);
}

__global__ void PK_LAUNCH_BOUNDS(RESIDENT) factor(const PK_GRID_CONSTANT panel job)
{
    __shared__ union {
        slices<EDGE, DEPTH> earlier;
        subpanels own;
    } scratch;
    __shared__ pk_z_scalar_t diagonal[TILE];
    for (tile t = take_tile(job); t.item < job.count; t = take_tile(job)) {
        excess sums;
        add_earlier_tiles(job, t, scratch.earlier, sums);
        __syncthreads();
        finish_columns(job, t, scratch.own, sums, diagonal);
        if (t.row == t.col)
            record_failure(job, t, diagonal);
        announce(job, t, (t.col + 1) * TILE);
    }
}

pk_status leaf(pk_context *ctx, const pk_zpotrf_problem *p)
{
    /* A square takes as long as the chain down its diagonal, which a neighbour would slow; unless products are dear. */
    const int resident = p->a.rows > p->a.cols || p->a.count > 1 || !PK_Z_IS_BUILTIN ? RESIDENT : 1;
    const int blocks = resident * state_of(ctx).multiprocessors;
    panel job = {{}, *p};
    PK_TRY(
        begin_wavefront(ctx, pk_divide_up(p->a.rows, TILE), pk_divide_up(p->a.cols, TILE), p->a.count, blocks, &job));
    return launch(ctx, factor, pk_min(job.count * job.tiles_each(), blocks), job);
}

/* Measured on an H100. The leaf is slower than the vendor's gemm, but not than our own. */
constexpr int64_t SMALL_ORDER = 32;
constexpr int64_t LEAF_ORDER = PK_Z_GPU_BLAS ? 4096 : 8192;
constexpr int64_t PANEL_WIDTH = sizeof(pk_z_scalar_t) <= 8 ? 1024 : 512;
constexpr pk_z_potrf_blocking BLOCKING = {leaf, LEAF_ORDER, PANEL_WIDTH, PANEL_WIDTH, false, false};
constexpr pk_z_potrf_blocking EMULATED = {leaf, 2048, 512, 512, false, true}; /* where gemm is ten times faster */

const pk_z_potrf_blocking &blocking_for(const pk_context *ctx, int64_t order)
{
    return pk_z_wants_deep_products(ctx, order / 2, order / 4, order / 2) ? EMULATED : BLOCKING;
}

} // namespace

pk_need pk_zpotrf_need_gpu(const pk_context *ctx, int64_t order)
{
    return order <= blocking_for(ctx, order).leaf_order ? PK_NO_NEED : pk_z_herk_need(ctx, order);
}

pk_status pk_zpotrf_gpu(pk_context *ctx, const pk_zpotrf_problem *p)
{
    if (p->a.rows <= SMALL_ORDER)
        return pk_z_potrf_left_looking(ctx, *p);
    PK_TRY(pk_reserve(ctx, pk_zpotrf_need_gpu(ctx, p->a.rows)));
    const pk_z_potrf_blocking &how = blocking_for(ctx, p->a.rows);
    return pk_z_potrf_recursively(ctx, p, &how,
                                  p->a.rows > how.leaf_order ? 1 : most_wavefronts(pk_divide_up(p->a.rows, TILE)));
}
