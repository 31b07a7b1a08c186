/* Starting kernels, and what kernels share. */
#ifndef PK_SRC_GPU_LAUNCH_CUH
#define PK_SRC_GPU_LAUNCH_CUH

#include "gpu/state.cuh"

namespace pk_gpu {

/** Within every GPU's limit. A kernel goes from blockIdx.x through its work in steps of gridDim.x. */
constexpr int64_t MOST_BLOCKS = 65535;
constexpr int64_t MOST_SHAPED_BLOCKS = 1 << 21; /* AMD counts threads in 32 bits, and a block may have 1024 */

template <typename T> struct exactly {
    using type = T;
};

/** What every GPU gives a block unasked, less a little for a kernel's own variables. */
constexpr int64_t MOST_SHARED_BYTES = (48 << 10) - 512;

/** For a kernel that chooses its number of threads, up to THREADS, and its shared memory. */
struct launch_shape {
    int64_t blocks;
    int threads;
    size_t shared_bytes;
    int teams = 1; /* of so many threads each, along the block's second axis */
};

__device__ inline void *dynamic_shared_memory()
{
    extern __shared__ uint4 memory[];
    return memory;
}

/** Queues a kernel on the context's stream, with a block for each piece of work as far as the grid allows. */
template <typename... Parameters>
pk_status launch(pk_context *ctx, void (*kernel)(Parameters...), launch_shape shape,
                 typename exactly<Parameters>::type... arguments)
{
    if (shape.blocks == 0)
        return PK_SUCCESS;
    PK_ON_DEVICE();
    void *addresses[] = {&arguments...};
    const dim3 grid(static_cast<unsigned>(pk_min(shape.blocks, MOST_SHAPED_BLOCKS)));
    const error code =
        PK_GPU(LaunchKernel)(reinterpret_cast<const void *>(kernel), grid, dim3(shape.threads, shape.teams), addresses,
                             shape.shared_bytes, stream_of(ctx));
    return after_starting(ctx, check(ctx, code, "starting a kernel"));
}

template <typename... Parameters>
pk_status launch(pk_context *ctx, void (*kernel)(Parameters...), int64_t pieces,
                 typename exactly<Parameters>::type... arguments)
{
    return launch(ctx, kernel, launch_shape{pk_min(pieces, MOST_BLOCKS), THREADS, 0}, arguments...);
}

/** For a kernel whose blocks take one piece each. It is started as often as it takes, and told its first piece. */
template <typename Plan>
pk_status launch_each(pk_context *ctx, void (*kernel)(Plan, int64_t), launch_shape shape, const Plan &plan)
{
    for (int64_t first = 0; first < shape.blocks; first += MOST_SHAPED_BLOCKS)
        PK_TRY(launch(ctx, kernel, launch_shape{shape.blocks - first, shape.threads, shape.shared_bytes}, plan, first));
    return PK_SUCCESS;
}

/** Divides by one multiplication. It is exact if the number times the divisor is below 2^31, or the quotient is 0 and
 * the number at most THREADS. */
class divider {
    uint32_t inverse = 0;

public:
    divider() = default;
    explicit divider(int divisor) : inverse(divisor > 0 ? (uint32_t)(INT32_MAX / divisor) + 1 : 0) {}

    __device__ int operator()(int number) const { return (int)__umulhi(2 * number, inverse); }
};

/** Asks that a kernel's shared memory take only this much of what it splits with the first-level cache, where it does.
 */
template <typename Kernel>
pk_status limit_shared_memory([[maybe_unused]] pk_context *ctx, [[maybe_unused]] Kernel kernel,
                              [[maybe_unused]] int percent)
{
#ifdef __NVCC__
    PK_ON_DEVICE();
    if (cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent) != cudaSuccess)
        (void)cudaGetLastError(); /* it is only a wish */
#endif
    return PK_SUCCESS;
}

/* For a kernel with a thread for each of `count` things: from this_thread(), in steps of all_threads(). */
inline int64_t blocks_for(int64_t count) { return pk_divide_up(count, THREADS); }
__device__ inline int64_t this_thread() { return (int64_t)blockIdx.x * THREADS + threadIdx.x; }
__device__ inline int64_t all_threads() { return (int64_t)gridDim.x * THREADS; }

/** Where a kernel leaves a fault for the next wait to return. */
struct fault_log {
    scratch *record; /* NULL if nothing is to be reported */
    int *faulted;
    unsigned long long routine;

    __device__ void report(pk_fault fault) const
    {
        if (fault == PK_NO_FAULT || !record)
            return;
        const unsigned long long first = atomicCAS(&record->routine, 0ULL, routine);
        if (first == 0)
            *faulted = 1;
        if (first == 0 || first == routine)
            atomicMin(&record->fault, fault);
    }
};

inline fault_log fault_log_of(const pk_context *ctx)
{
    return {state_of(ctx).device_scratch, state_of(ctx).faulted_on_device, reinterpret_cast<uintptr_t>(ctx->routine)};
}

/** A place in a matrix whose contiguous dimension is `fast`. */
struct tile_index {
    int64_t fast, slow;
};

/** This thread's e-th place in a tile that is 2^fast_bits long; its neighbours have the next ones in memory. */
__device__ inline tile_index tile_index_of(int e, int fast_bits, int64_t first_fast, int64_t first_slow)
{
    const int index = e * THREADS + static_cast<int>(threadIdx.x);
    return {first_fast + (index & ((1 << fast_bits) - 1)), first_slow + (index >> fast_bits)};
}

/** A column-major matrix in tiles of 2^row_bits rows, with so many elements for each thread of a block. */
template <int PER_THREAD> struct column_tiling {
    static constexpr int ELEMENTS = THREADS * PER_THREAD;
    int row_bits;
    int64_t row_tiles, tiles;

    /** A tile is as tall as the matrix, up to `most_rows`. */
    column_tiling(int64_t rows, int64_t cols, int most_rows)
        : row_bits(pk_log2_up(pk_min(rows, most_rows))), row_tiles(pk_divide_up(rows, 1 << row_bits)),
          tiles(row_tiles * pk_divide_up(cols, ELEMENTS >> row_bits))
    {
    }

    __device__ tile_index corner(int64_t tile) const
    {
        return {tile % row_tiles << row_bits, tile / row_tiles * (ELEMENTS >> row_bits)};
    }

    __device__ tile_index place(tile_index corner, int e) const
    {
        return tile_index_of(e, row_bits, corner.fast, corner.slow);
    }
};

} // namespace pk_gpu

#endif
