/* Products that fit shared memory. A block stages a group of them. Each thread keeps a tile of sums in registers, whose
 * rows and columns interleave with its neighbours'. */
#include "blas/gemm/zgemm_gpu.cuh"
#include "microkernels/gpu/zstaging.cuh"
#include "vendor/crossovers.h"

namespace {

struct plan {
    int m, n, k;
    int64_t count;
    pk_z_scalar_t alpha, beta;
    teams team;
    int row_threads, col_threads; /* threads */
    divider by_row_threads;
    staging a, b, c; /* unless it is read, C takes the place of the others */
    int entries;
};

__device__ void conjugate_group(const staging &s, int items, pk_z_interleaved *scratch)
{
    if (!s.x.conjugate)
        return;
    for (int e = (int)threadIdx.x; e < items * s.batch_stride; e += (int)blockDim.x)
        pk_z_conjugate(scratch + s.start + e);
    __syncthreads();
}

/* Past the edge, a thread repeats the last row or column. */
template <int ROWS, int COLS>
__device__ void accumulate(const plan &p, pk_z_scratch_matrix a, pk_z_scratch_matrix b, int row, int col,
                           pk_z_acc_t (&sums)[COLS][ROWS])
{
    const pk_z_interleaved *rows[ROWS];
    const pk_z_interleaved *cols[COLS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        rows[r] = pk_z_at(a, min(row + r * p.row_threads, p.m - 1), 0);
#pragma unroll
    for (int c = 0; c < COLS; c++)
        cols[c] = pk_z_at(b, 0, min(col + c * p.col_threads, p.n - 1));
    constexpr int UNROLLED = PK_Z_IS_BUILTIN ? 4 : 1;
#pragma unroll UNROLLED
    for (int l = 0; l < p.k; l++) {
        pk_z_scalar_t left[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            left[r] = pk_z_get(rows[r] + l * a.col_stride, 0);
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            const pk_z_scalar_t right = pk_z_get(cols[c] + l * b.row_stride, 0);
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                sums[c][r] = pk_z_accumulate(sums[c][r], left[r], right);
                if (l % 32 == 31)
                    sums[c][r] = pk_z_tidy(sums[c][r]);
            }
        }
    }
}

template <int ROWS, int COLS>
__device__ void update(const plan &p, pk_z_scratch_matrix c, int row, int col, const pk_z_acc_t (&sums)[COLS][ROWS])
{
    const bool scales = !pk_z_is_one(p.alpha);
    const bool adds = !pk_z_is_zero(p.beta);
#pragma unroll
    for (int e = 0; e < ROWS * COLS; e++) {
        const int i = row + e % ROWS * p.row_threads;
        const int j = col + e / ROWS * p.col_threads;
        if (i >= p.m || j >= p.n)
            continue;
        pk_z_scalar_t value = pk_z_finish(sums[e / ROWS][e % ROWS]);
        if (scales)
            value = pk_z_mul(p.alpha, value);
        if (adds)
            value = pk_z_add(value, pk_z_times(p.beta, pk_z_get(pk_z_at(c, i, j), 0)));
        pk_z_put(pk_z_at(c, i, j), 0, value);
    }
}

constexpr int blocks_resident(size_t sums_bytes) { return sums_bytes <= 64 ? 4 : sums_bytes <= 256 ? 2 : 1; }

template <int ROWS, int COLS>
__global__ void PK_LAUNCH_BOUNDS(blocks_resident(sizeof(pk_z_acc_t) * ROWS * COLS * (PK_Z_IS_BUILTIN ? 1 : 4)))
    multiply(const PK_GRID_CONSTANT plan p, int64_t first_group)
{
    pk_z_interleaved *const scratch = shared_scratch();
    const group g = p.team.group_at(first_group + blockIdx.x, p.count);
    fetch_group<true>(p.a, g, scratch);
    fetch_group<true>(p.b, g, scratch);
    if (!pk_z_is_zero(p.beta))
        fetch_group<true>(p.c, g, scratch);
    await_groups();
    if (PK_Z_IS_COMPLEX) {
        conjugate_group(p.a, g.items, scratch);
        conjugate_group(p.b, g.items, scratch);
    }

    const int item = p.team.item();
    const int col = p.by_row_threads(p.team.rank());
    const int row = p.team.rank() - col * p.row_threads;
    pk_z_acc_t sums[COLS][ROWS];
#pragma unroll
    for (int e = 0; e < ROWS * COLS; e++)
        sums[e / ROWS][e % ROWS] = pk_z_acc_zero();
    if (item < g.items)
        accumulate(p, p.a.view(scratch, item), p.b.view(scratch, item), row, col, sums);
    __syncthreads();
    if (item < g.items)
        update(p, p.c.view(scratch, item), row, col, sums);
    store_group<true>(p.c, g, scratch);
}

struct tile {
    int rows, cols;
    void (*kernel)(plan, int64_t);
};

template <int ROWS, int COLS> constexpr tile tile_of()
{
    /* A type with costly arithmetic gains nothing from larger ones, and only floats leave registers for the largest. */
    if constexpr (ROWS * COLS <= (!PK_Z_IS_BUILTIN ? 4 : sizeof(pk_z_acc_t) > sizeof(float) ? 16 : 25))
        return {ROWS, COLS, multiply<ROWS, COLS>};
    return {2, 2, multiply<2, 2>};
}

const tile TILES[] = {tile_of<2, 2>(), tile_of<3, 3>(), tile_of<4, 2>(), tile_of<4, 4>(), tile_of<5, 5>()};

/* The threads of a matrix, down and across. */
struct layout_of_threads {
    int row_threads, col_threads;

    layout_of_threads(const pk_zgemm_problem &p, tile shape)
        : row_threads((int)pk_divide_up(p.m, shape.rows)), col_threads((int)pk_divide_up(p.n, shape.cols))
    {
    }

    int size() const { return row_threads * col_threads; }
};

/* The most entries that 32 neighbouring threads ask of one bank, if their rows and columns lie so far apart. */
int crowding(layout_of_threads threads, int stride, int row_step, int col_step)
{
    constexpr int BANKS = sizeof(pk_z_interleaved) < 128 ? 128 / sizeof(pk_z_interleaved) : 1;
    int asked[BANKS] = {};
    int most = 0;
    for (int thread = 0, item = 0; thread < 32; item++)
        for (int col = 0; col < threads.col_threads && thread < 32; col++)
            for (int row = 0; row < threads.row_threads && thread < 32; row++, thread++)
                if ((row == 0 || row_step > 0) && (col == 0 || col_step > 0))
                    most = (int)pk_max(most, ++asked[(item * stride + row * row_step + col * col_step) % BANKS]);
    return most;
}

/* Flat copies are the fastest, and are worth up to four times the least waiting for banks (measured on an H100). They
 * are worth more where the scratch is read only a few times. */
staging stage_operand(const pk_z_matrix &x, layout_of_threads threads, bool shares_rows, bool shares_cols)
{
    const bool is_c = shares_rows && shares_cols;
    const readers by = {is_c ? 1 : shares_rows ? threads.row_threads : threads.col_threads, !shares_cols};
    const staging flat = stage(x, by, FLAT);
    const staging padded = stage(x, by, PADDED_WIDE);
    const bool is_read_little = x.rows * x.cols <= 4 || (is_c && padded.piece < WIDE);
    const bool is_crowded = flat.is_flat && !is_read_little &&
                            crowding(threads, flat.batch_stride, shares_rows ? flat.row_stride : 0,
                                     shares_cols ? flat.col_stride : 0) >= (int)sizeof(pk_z_interleaved);
    return is_crowded ? padded : flat;
}

/* A flat group must end with a whole piece, which may take more threads. */
bool splits_a_piece(const pk_zgemm_problem &p, int items)
{
    return (items * p.m * p.k | items * p.k * p.n | items * p.m * p.n) % WIDE != 0;
}

teams form_product_teams(const pk_zgemm_problem &p, layout_of_threads threads, int64_t entries_each)
{
    const teams usual = form_teams(threads.size(), THREADS / 2, entries_each);
    const teams larger = form_teams(threads.size(), THREADS, entries_each);
    return splits_a_piece(p, usual.count) && !splits_a_piece(p, larger.count) ? larger : usual;
}

/* The instructions for one term of a matrix. The weights were fitted on an H100. */
double cost_of(const pk_zgemm_problem &p, tile shape)
{
    constexpr double LOAD = 3;
    constexpr double SPLIT_PIECES = 1.5;
    const layout_of_threads threads(p, shape);
    const int sums = shape.rows * shape.cols;
    if (threads.size() > THREADS || (sums > 16 && p.m * p.n <= 256)) /* too many threads, or too few to stage */
        return INFINITY;
    const teams team = form_product_teams(p, threads, pk_max((p.m + p.n) * p.k, p.m * p.n));
    const double fewer_blocks = sums * sizeof(pk_z_acc_t) > 144 ? 1.35 : sums > 16 ? 1.05 : 1;
    return (double)team.threads() / team.count * (sums + LOAD * (shape.rows + shape.cols)) *
           (splits_a_piece(p, team.count) ? SPLIT_PIECES : 1) * fewer_blocks;
}

tile choose_tile(const pk_zgemm_problem &p)
{
    tile best = TILES[0];
    double least = INFINITY;
    for (const tile &shape : TILES) {
        if (const double cost = cost_of(p, shape); cost < least) {
            least = cost;
            best = shape;
        }
    }
    return best;
}

plan make_plan(const pk_zgemm_problem &p, tile shape)
{
    const layout_of_threads threads(p, shape);
    const staging a = stage_operand(p.a, threads, true, false);
    staging b = stage_operand(p.b, threads, false, true);
    staging c = stage_operand(p.c, threads, true, true);
    const bool reads_c = !pk_z_is_zero(p.beta);
    const int entries_each = reads_c ? a.batch_stride + b.batch_stride + c.batch_stride
                                     : (int)pk_max(a.batch_stride + b.batch_stride, c.batch_stride);
    const teams team = form_product_teams(p, threads, entries_each);
    b.start = a.end(team.count);
    c.start = reads_c ? b.end(team.count) : 0;
    return {(int)p.m,
            (int)p.n,
            (int)p.k,
            p.count,
            p.alpha,
            p.beta,
            team,
            threads.row_threads,
            threads.col_threads,
            divider(threads.row_threads),
            a,
            b,
            c,
            (int)pk_max(b.end(team.count), c.end(team.count))};
}

pk_status multiply_small(pk_context *ctx, const pk_zgemm_problem &p)
{
    if (p.c.holds_scalars || (p.m | p.n | p.k) > 2 * MOST_ENTRIES || p.m * p.n > MOST_ENTRIES ||
        (p.m + p.n) * p.k > MOST_ENTRIES)
        return blas::DECLINED;
    const tile shape = choose_tile(p);
    const plan how = make_plan(p, shape);
    if (how.entries > MOST_ENTRIES || how.team.size > THREADS)
        return blas::DECLINED;
    return launch_each(
        ctx, shape.kernel,
        {pk_divide_up(p.count, how.team.count), how.team.threads(), how.entries * sizeof(pk_z_interleaved)}, how);
}

constexpr int64_t LONG_SUM = 64; /* estimated from a survey on an H100 */

} // namespace

/* A batch goes to the first of these that takes it: emulation, the small kernels, the vendor, the native tiles. */
pk_status pk_zgemm_batch_gpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    if (!p->c.pointers && pk_z_emulates(ctx, p->m, p->n, p->k, p->count))
        return pk_z_gemm_emulated(ctx, *p);
    const bool is_tiny =
        (p->m | p->n | p->k) < INT16_MAX && pk_small_kernel_wins(PK_GPU_BATCH, PK_Z_GPU_BLAS, p->m, p->n, p->k);
    const bool has_long_sums =
        p->k >= LONG_SUM && p->k >= p->m * p->n; /* the small kernels would have too few threads */
    if (is_tiny ? has_long_sums : pk_z_native_wins(ctx, *p))
        return pk_z_gemm_batch_native(ctx, *p);
    pk_status status = is_tiny ? multiply_small(ctx, *p) : blas::DECLINED;
    if (status == blas::DECLINED)
        status = pk_z_gemm_by_vendor(ctx, *p);
    if (status == blas::DECLINED && !is_tiny)
        status = multiply_small(ctx, *p);
    return status == blas::DECLINED ? pk_z_gemm_batch_native(ctx, *p) : status;
}
