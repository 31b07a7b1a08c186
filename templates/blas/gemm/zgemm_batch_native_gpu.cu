/* Batches of larger products, and of products of varied sizes, by the tiles of the library's own gemm. */
#include "blas/gemm/zgemm_gpu.cuh"
#include "blas/gemm/zgemm_varied.h"
#include "gpu/scan.cuh"
#include "microkernels/gpu/zgemm_tile.cuh"

namespace {

/* A thread of a block has EDGE x EDGE sums. */
constexpr int EDGE = sizeof(pk_z_scalar_t) <= 8 ? 4 : SMALL_EDGE;
constexpr int DEPTH = sizeof(pk_z_scalar_t) <= 8 ? 16 : SMALL_DEPTH;
constexpr int TILE = SIDE * EDGE;

__host__ __device__ int64_t tiles_of(int64_t m, int64_t n) { return pk_divide_up(m, TILE) * pk_divide_up(n, TILE); }

/* The product lies in shared memory, which leaves the registers to the sums. */
__device__ void multiply_one_tile(const pk_zgemm_problem &p, int64_t tile)
{
    __syncthreads();
    const int64_t row_tiles = pk_max(pk_divide_up(p.m, TILE), 1);
    multiply_tile<EDGE, DEPTH>(p, tile % row_tiles * TILE, tile / row_tiles * TILE);
    __syncthreads();
}

__global__ void PK_LAUNCH_BOUNDS(2) multiply_alike(const PK_GRID_CONSTANT pk_zgemm_problem p, int64_t tiles_each)
{
    __shared__ pk_zgemm_problem product;
    for (int64_t tile = blockIdx.x; tile < tiles_each * p.count; tile += gridDim.x) {
        if (threadIdx.x == 0)
            product = pk_z_product_of_batch(&p, tile / tiles_each);
        multiply_one_tile(product, tile % tiles_each);
    }
}

/* A small matrix of a varied batch takes a team of TEAM_SIDE^2 threads, which reads it through the caches. */
constexpr int TEAM_SIDE = 4;
constexpr int TEAM_EDGE = 2;
constexpr int64_t TEAM_ELEMENTS = 1024; /* of C, at most */
constexpr int64_t TEAM_TERMS = 64 * TEAM_ELEMENTS;

__device__ pk_z_scalar_t element_of(const pk_z_matrix &x, int64_t i, int64_t j)
{
    const pk_z_scalar_t value = pk_z_widen(x.data[i * x.row_stride + j * x.col_stride]);
    return x.conjugate ? pk_z_conj(value) : value;
}

__device__ void multiply_by_thread(const pk_zgemm_problem &p, int row, int col)
{
    pk_z_acc_t sums[TEAM_EDGE * TEAM_EDGE];
#pragma unroll
    for (pk_z_acc_t &sum : sums)
        sum = pk_z_acc_zero();
    constexpr int UNROLLED = PK_Z_IS_BUILTIN ? 2 : 1;
#pragma unroll UNROLLED
    for (int l = 0; l < p.k; l++) {
#pragma unroll
        for (int e = 0; e < TEAM_EDGE * TEAM_EDGE; e++)
            sums[e] =
                pk_z_tidy(pk_z_accumulate(sums[e], element_of(p.a, pk_min(row + e % TEAM_EDGE * TEAM_SIDE, p.m - 1), l),
                                          element_of(p.b, l, pk_min(col + e / TEAM_EDGE * TEAM_SIDE, p.n - 1))));
    }
#pragma unroll
    for (int e = 0; e < TEAM_EDGE * TEAM_EDGE; e++) {
        const int i = row + e % TEAM_EDGE * TEAM_SIDE;
        const int j = col + e / TEAM_EDGE * TEAM_SIDE;
        if (i < p.m && j < p.n) {
            pk_z_t *const c = p.c.data + i + j * p.c.col_stride;
            *c = pk_z_narrow(pk_z_updated(c, p.alpha, pk_z_finish(sums[e]), p.beta));
        }
    }
}

/* Checks the matrices, multiplies the small ones, and counts the others' tiles. */
__global__ void PK_LAUNCH_BOUNDS(PK_Z_IS_BUILTIN ? 3 : 1)
    multiply_small_items(const PK_GRID_CONSTANT pk_zgemm_varied_problem p, pk_span items, int64_t *tiles, fault_log log)
{
    constexpr int TEAM = TEAM_SIDE * TEAM_SIDE;
    const int rank = (int)threadIdx.x % TEAM;
    for (int64_t i = items.begin + this_thread() / TEAM; i < items.end; i += all_threads() / TEAM) {
        pk_zgemm_problem item;
        const bool is_right = pk_z_varied_product(&p, i, &item);
        const bool has_work = is_right && pk_z_has_work(&item);
        const bool is_small = (item.m | item.n | item.k) < TEAM_TERMS && item.m * item.n <= TEAM_ELEMENTS &&
                              item.m * item.n * item.k <= TEAM_TERMS;
        if (rank == 0) {
            log.report(is_right ? PK_NO_FAULT : pk_batch_fault(PK_FAULT_SIZES, i));
            tiles[i - items.begin] = has_work && !is_small ? tiles_of(item.m, item.n) : 0;
        }
        for (int col = rank / TEAM_SIDE; has_work && is_small && col < item.n; col += TEAM_SIDE * TEAM_EDGE)
            for (int row = rank % TEAM_SIDE; row < item.m; row += TEAM_SIDE * TEAM_EDGE)
                multiply_by_thread(item, row, col);
    }
}

/* `starts` has the number of each matrix's first tile, and then that of all tiles. */
__global__ void PK_LAUNCH_BOUNDS(2)
    multiply_large_items(const PK_GRID_CONSTANT pk_zgemm_varied_problem p, pk_span items, const int64_t *starts)
{
    __shared__ pk_zgemm_problem product;
    __shared__ int64_t own_tile;
    const int64_t count = items.end - items.begin;
    for (int64_t tile = blockIdx.x; tile < starts[count]; tile += gridDim.x) {
        if (threadIdx.x == 0) {
            pk_span holders = {0, count};
            while (holders.end - holders.begin > 1) {
                const int64_t middle = (holders.begin + holders.end) / 2;
                (starts[middle] <= tile ? holders.begin : holders.end) = middle;
            }
            pk_z_varied_product(&p, items.begin + holders.begin, &product);
            own_tile = tile - starts[holders.begin];
        }
        __syncthreads();
        multiply_one_tile(product, own_tile);
    }
}

} // namespace

pk_status pk_gpu::pk_z_gemm_batch_native(pk_context *ctx, const pk_zgemm_problem &p)
{
    if (pk_z_is_skinny(ctx, p))
        return pk_z_gemm_skinny(ctx, p);
    const int64_t tiles_each = tiles_of(p.m, p.n);
    if (p.c.pointers || (p.count > 1 && tiles_each < 16 * state_of(ctx).multiprocessors))
        return launch(ctx, multiply_alike, tiles_each * p.count, p, tiles_each);
    for (int64_t item = 0; item < p.count; item++) { /* each fills the GPU with tiles of its own size */
        const pk_zgemm_problem product = pk_z_product_of_batch(&p, item);
        PK_TRY(pk_zgemm_native_gpu(ctx, &product));
    }
    return PK_SUCCESS;
}

/* The host never learns the sizes, so the second kernel has a fixed number of blocks, which may find nothing to do. */
pk_status pk_zgemm_batch_varied_gpu(pk_context *ctx, const pk_zgemm_varied_problem *p)
{
    constexpr int64_t ITEMS_AT_ONCE = 1 << 22;
    int64_t *tiles = nullptr;
    int64_t *scratch = nullptr;
    PK_TAKE_WORKSPACE({&tiles, pk_min(p->count, ITEMS_AT_ONCE) + 1, sizeof *tiles},
                      {&scratch, SCAN_BLOCKS, sizeof *scratch});
    for (int64_t first = 0; first < p->count; first += ITEMS_AT_ONCE) {
        const int64_t count = pk_min(ITEMS_AT_ONCE, p->count - first);
        const pk_span items = {first, first + count};
        PK_TRY(launch(ctx, multiply_small_items, blocks_for(count * TEAM_SIDE * TEAM_SIDE), *p, items, tiles,
                      fault_log_of(ctx)));
        PK_TRY(scan(ctx, {tiles, true}, count, 0, scratch));
        PK_TRY(launch(ctx, multiply_large_items, 16 * state_of(ctx).multiprocessors, *p, items, tiles));
    }
    return PK_SUCCESS;
}
