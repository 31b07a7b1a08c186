/* Modular products on Hopper's tensor cores. Unlike the vendor's kernel, this one reduces its sums to bytes before it
 * stores them, which is most of the time of a shallow product.
 *
 * A block takes tiles of 256 x 128. One warp has the copy engine bring slices of both factors into a ring of stages in
 * shared memory, and each of two warpgroups multiplies half of the columns. The two blocks of a cluster have the same
 * rows, so each fetches half of A's slice for both. A factor's layout is that of a stage, so a copy is one piece. */
#include "gpu/modular_gemm.cuh"

namespace pk_gpu::modular {

#if !defined(PK_GPU_HIP) && __CUDACC_VER_MAJOR__ >= 12
namespace {

constexpr int ROWS = 256, COLS = 128;
constexpr int CLUSTER = 2;
constexpr int STAGES = 4;
constexpr int WARP = 32;
constexpr int MULTIPLYING_WARPS = 8;
constexpr int ALL_THREADS = (MULTIPLYING_WARPS + 1) * WARP;
constexpr int SWIZZLE_BYTES = 8 * SLICE; /* the pattern's period, at which the stages must be aligned */

struct stage {
    int8_t a[ROWS][SLICE], b[COLS][SLICE];
};

constexpr size_t SHARED_BYTES = STAGES * sizeof(stage) + SWIZZLE_BYTES;

/* The clusters work in waves, each of which takes so many rounds of neighbouring tiles. */
struct schedule {
    int row_tiles, col_tiles, tiles; /* of a cluster */
    int wave, rounds;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

constexpr int SUMS = ROWS * COLS / (MULTIPLYING_WARPS * WARP); /* of a thread */

/* --- The instructions. Addresses are in the block's shared memory. */

__device__ uint32_t address_of(const void *shared) { return (uint32_t)__cvta_generic_to_shared(shared); }

__device__ void sync_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

struct barrier {
    uint64_t word;

    __device__ void start(int arrivals)
    {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address_of(this)), "r"(arrivals));
    }

    __device__ void arrive_and_expect(int bytes)
    {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address_of(this)), "r"(bytes)
                     : "memory");
    }

    __device__ void arrive_in_block(int rank)
    {
        asm volatile("{ .reg .b32 theirs; mapa.shared::cluster.u32 theirs, %0, %1;"
                     "mbarrier.arrive.shared::cluster.b64 _, [theirs]; }" ::"r"(address_of(this)),
                     "r"(rank)
                     : "memory");
    }

    __device__ void wait(unsigned phase)
    {
        asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
                     "@!done bra again; }" ::"r"(address_of(this)),
                     "r"(phase % 2)
                     : "memory");
    }
};

__device__ void copy(void *to, const void *from, int bytes, barrier &done)
{
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(address_of(to)),
        "l"(from), "r"(bytes), "r"(address_of(&done))
        : "memory");
}

__device__ void copy_to_cluster(void *to, const void *from, int bytes, barrier &done)
{
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                 " [%0], [%1], %2, [%3], %4;" ::"r"(address_of(to)),
                 "l"(from), "r"(bytes), "r"(address_of(&done)), "h"((uint16_t)((1 << CLUSTER) - 1))
                 : "memory");
}

/* Of lines that are a slice apart, in swizzled sets of eight. */
__device__ uint64_t descriptor_of(const int8_t *first)
{
    return (address_of(first) & 0x3FFFF) / 16 | 1ULL << 16 | (uint64_t)(SWIZZLE_BYTES / 16) << 32 | 1ULL << 62;
}

#define SUMS_4(e) "+r"(c[e]), "+r"(c[(e) + 1]), "+r"(c[(e) + 2]), "+r"(c[(e) + 3])
#define SUMS_16(e) SUMS_4(e), SUMS_4((e) + 4), SUMS_4((e) + 8), SUMS_4((e) + 12)
#define SUMS_64(e) SUMS_16(e), SUMS_16((e) + 16), SUMS_16((e) + 32), SUMS_16((e) + 48)

/* Starts 32 steps for 64 of B's lines and all of A's. Lane l of the warpgroup's warp w has, in c[4 g + 2 h + e], the
 * sum of row 8 g + 2 (l % 4) + e and column 16 w + 8 h + l / 4. */
__device__ void start_product(int (&c)[SUMS], uint64_t b, uint64_t a, bool adds)
{
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %130, 0; wgmma.mma_async.sync.aligned.m64n256k32.s32.s8.s8 {"
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, "
                 "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, "
                 "%42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, "
                 "%62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, "
                 "%82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, "
                 "%101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, "
                 "%117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127 "
                 "}, %128, %129, adds; }"
                 : SUMS_64(0), SUMS_64(64)
                 : "l"(b), "l"(a), "r"((int)adds));
}

/* --- The kernel */

struct tile {
    int plane, row, col;
};

constexpr int BAND = 8; /* of a cluster's tiles, so that a wave is about square */

/* Tiles go down bands of columns, so that a wave's lines stay in the cache. The plane is -1 past the block's last. */
__device__ tile tile_of(const schedule &s, int round)
{
    const int cluster = (int)blockIdx.x / CLUSTER;
    const int index = (cluster / s.wave * s.rounds + round) * s.wave + cluster % s.wave;
    const int in_plane = index % (s.row_tiles * s.col_tiles);
    const int first = in_plane / (s.row_tiles * BAND) * BAND;
    const int in_band = in_plane - first * s.row_tiles;
    const int width = min(BAND, s.col_tiles - first);
    return {round < s.rounds && index < s.tiles ? index / (s.row_tiles * s.col_tiles) : -1, in_band / width * ROWS,
            ((first + in_band % width) * CLUSTER + (int)blockIdx.x % CLUSTER) * COLS};
}

struct ring {
    stage *stages;
    barrier *filled, *emptied;
};

/* Lines past the matrix are not fetched; their sums are dropped. */
__device__ void fetch_slices(const problem &p, const schedule &s, const ring &r)
{
    constexpr int SHARE = ROWS / CLUSTER;
    const int first = (int)blockIdx.x % CLUSTER * SHARE;
    unsigned turn = 0;
    tile t = {};
    for (int round = 0; (t = tile_of(s, round)).plane >= 0; round++) {
        const int rows = (int)pk_min(p.m - t.row, ROWS);
        const int own_rows = (int)pk_clamp(rows - first, 0, SHARE);
        const int cols = (int)pk_clamp(p.n - t.col, 0, COLS);
        const int8_t *a = p.a.at(t.row + first, 0) + t.plane * p.a.plane_stride;
        const int8_t *b = p.b.at(t.col, 0) + t.plane * p.b.plane_stride;
        for (int step = 0; step < p.k; step += SLICE, turn++, a += p.a.slice_stride, b += p.b.slice_stride) {
            const unsigned slot = turn % STAGES;
            r.emptied[slot].wait(turn / STAGES + 1);
            r.filled[slot].arrive_and_expect((rows + cols) * SLICE);
            if (own_rows > 0)
                copy_to_cluster(r.stages[slot].a[first], a, own_rows * SLICE, r.filled[slot]);
            if (cols > 0)
                copy(r.stages[slot].b, b, cols * SLICE, r.filled[slot]);
        }
    }
}

__device__ void release(const ring &r, unsigned turn)
{
    if (threadIdx.x % WARP < CLUSTER)
        r.emptied[turn % STAGES].arrive_in_block((int)threadIdx.x % WARP);
}

/* A stage is released once the next one's products have been started. */
__device__ void multiply_slices(int k, const ring &r, unsigned &turn, int (&c)[SUMS])
{
    const int own_lines = (int)threadIdx.x / (4 * WARP) * 64;
    for (int step = 0; step < k; step += SLICE, turn++) {
        const stage &now = r.stages[turn % STAGES];
        r.filled[turn % STAGES].wait(turn / STAGES);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int l = 0; l < SLICE; l += 32)
            start_product(c, descriptor_of(now.b[own_lines]) + l / 16, descriptor_of(now.a[0]) + l / 16, step + l > 0);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (step > 0)
            release(r, turn - 1);
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64)::"memory");
    release(r, turn - 1);
}

/* Those of one group of rows, in one column: c[0], c[1], c[4], c[5] and so on. */
constexpr int RUN = GROUP / 4;
__device__ constexpr int in_run(int e) { return e / 2 * 4 + e % 2; }

template <bool ADDS> __device__ void store_residues(const int *c, modulus m, int8_t *place)
{
    uint32_t words[RUN / 4] = {};
    if (ADDS)
        *reinterpret_cast<uint4 *>(words) = *reinterpret_cast<const uint4 *>(place);
#pragma unroll
    for (int e = 0; e < RUN; e++) /* each byte moves out at the bottom, and in again at the top */
        words[e / 4] = __byte_perm(words[e / 4], m.remainder(c[in_run(e)] + (ADDS ? (int8_t)words[e / 4] : 0)), 0x4321);
    *reinterpret_cast<uint4 *>(place) = {words[0], words[1], words[2], words[3]};
}

template <bool ADDS> __device__ void store_whole(const int *c, int32_t *place)
{
#pragma unroll
    for (int e = 0; e < RUN; e += 2) {
        int2 &pair = *reinterpret_cast<int2 *>(place + 4 * e);
        pair = {c[in_run(e)] + (ADDS ? pair.x : 0), c[in_run(e + 1)] + (ADDS ? pair.y : 0)};
    }
}

template <bool ADDS> __device__ void store(const problem &p, tile t, const int (&c)[SUMS])
{
    const int lane = (int)threadIdx.x % WARP;
    const modulus m = p.moduli[t.plane];
#pragma unroll
    for (int half = 0; half < 2; half++) {
#pragma unroll
        for (int row = 0; row < ROWS; row += GROUP) {
            const int col = t.col + (int)threadIdx.x / WARP * 16 + 8 * half + lane / 4;
            const int64_t at = t.row + row + col * p.c.ld;
            const int *const run = c + row / 2 + 2 * half;
            if (col >= p.n || t.row + row >= p.m)
                continue;
            if (t.plane < p.planes)
                store_residues<ADDS>(run, m, p.c.residues + t.plane * p.c.plane_stride + at + lane % 4 * RUN);
            else
                store_whole<ADDS>(run, p.c.whole + at + lane % 4 * 2);
        }
    }
}

__global__ void __launch_bounds__(ALL_THREADS, 1) multiply_tiles(const PK_GRID_CONSTANT problem p, const schedule s)
{
    __shared__ barrier filled[STAGES], emptied[STAGES];
    char *const memory = static_cast<char *>(dynamic_shared_memory());
    const ring r = {reinterpret_cast<stage *>(memory + (0 - address_of(memory)) % SWIZZLE_BYTES), filled, emptied};
    if (threadIdx.x < STAGES) {
        filled[threadIdx.x].start(1);
        emptied[threadIdx.x].start(CLUSTER * MULTIPLYING_WARPS);
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
    sync_cluster();
    if (threadIdx.x < MULTIPLYING_WARPS * WARP) {
        int c[SUMS] = {};
        unsigned turn = 0;
        tile t = {};
        for (int round = 0; (t = tile_of(s, round)).plane >= 0; round++) {
            multiply_slices((int)p.k, r, turn, c);
            p.adds ? store<true>(p, t, c) : store<false>(p, t, c);
        }
    } else if (threadIdx.x % WARP == 0) {
        fetch_slices(p, s, r);
    }
    sync_cluster(); /* the other block may still arrive at our barriers */
}

#else

/* Its bound tells the host that the GPU's code is not sm_90a. */
__global__ void __launch_bounds__(WARP) multiply_tiles(const problem, const schedule) {}

#endif

cudaLaunchConfig_t configuration(const pk_context *ctx, int clusters, cudaLaunchAttribute &attribute)
{
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {CLUSTER, 1, 1};
    return {dim3(clusters * CLUSTER), dim3(ALL_THREADS), SHARED_BYTES, stream_of(ctx), &attribute, 1};
}

} // namespace

pk_status count_clusters(pk_context *ctx, int *count)
{
    const char *const doing = "preparing a kernel";
    cudaFuncAttributes compiled;
    PK_TRY(check(ctx, cudaFuncGetAttributes(&compiled, multiply_tiles), doing));
    if (compiled.maxThreadsPerBlock != ALL_THREADS)
        return PK_SUCCESS;
    PK_TRY(check(ctx, cudaFuncSetAttribute(multiply_tiles, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES),
                 doing));
    cudaLaunchAttribute attribute;
    const cudaLaunchConfig_t one = configuration(ctx, 1, attribute);
    return check(ctx, cudaOccupancyMaxActiveClusters(count, multiply_tiles, &one), doing);
}

/* Beside another track, blocks end after a while, so that its kernels get their turn. */
pk_status multiply_on_hopper(pk_context *ctx, const problem &p)
{
    constexpr int64_t STEPS_IN_A_TURN = 8192; /* measured on an H200 */
    schedule s = {};
    s.row_tiles = (int)pk_divide_up(p.m, ROWS);
    s.col_tiles = (int)pk_divide_up(p.n, CLUSTER * COLS);
    s.tiles = s.row_tiles * s.col_tiles * (p.planes + 1);
    s.wave = (int)pk_min(state_of(ctx).clusters, s.tiles);
    s.rounds = (int)pk_divide_up(s.tiles, s.wave);
    if (state_of(ctx).fork.is_open)
        s.rounds = (int)pk_clamp(STEPS_IN_A_TURN / p.k, 1, s.rounds);
    PK_ON_DEVICE();
    cudaLaunchAttribute attribute;
    const cudaLaunchConfig_t shape =
        configuration(ctx, (int)pk_divide_up(s.tiles, s.wave * s.rounds) * s.wave, attribute);
    return after_starting(ctx, check(ctx, cudaLaunchKernelEx(&shape, multiply_tiles, p, s), "starting a kernel"));
}

#else

pk_status count_clusters(pk_context * /* ctx */, int * /* count */) { return PK_SUCCESS; }
pk_status multiply_on_hopper(pk_context * /* ctx */, const problem & /* p */) { return PK_UNSUPPORTED; }

#endif

} // namespace pk_gpu::modular
