/* What the threads of a warp, or of a block, do together. All of them must make each call. */
#ifndef PK_SRC_GPU_LANES_CUH
#define PK_SRC_GPU_LANES_CUH

#include "gpu/layer.cuh"

#include <stdint.h>
#include <string.h>

namespace pk_gpu {

/* LANES is for device code alone: one host may serve GPUs of both widths. */
#ifdef __NVCC__
constexpr int LANES = 32;
using lane_mask = uint32_t;
__device__ inline lane_mask lanes_where(bool vote) { return __ballot_sync(~0U, vote); }
__device__ inline int count_lanes(lane_mask lanes) { return __popc(lanes); }
__device__ inline int last_lane(lane_mask lanes) { return 31 - __clz((int)lanes); }
__device__ inline int word_from_lane(int word, int lane) { return __shfl_sync(~0U, word, lane); }
__device__ inline void sync_lanes() { __syncwarp(); }
__device__ inline void pause_lanes() { __nanosleep(256); }
#else
/* Newer compilers lack the macro. They offer the 32-lane ballot only to code of that width, whatever the target's usual
 * width is. */
#if defined(__AMDGCN_WAVEFRONT_SIZE)
constexpr int LANES = __AMDGCN_WAVEFRONT_SIZE;
#elif defined(__GFX8__) || defined(__GFX9__) || !__has_builtin(__builtin_amdgcn_ballot_w32)
constexpr int LANES = 64;
#else
constexpr int LANES = 32;
#endif
using lane_mask = uint64_t;
__device__ inline lane_mask lanes_where(bool vote) { return __ballot(vote); }
__device__ inline int count_lanes(lane_mask lanes) { return (int)__popcll(lanes); }
__device__ inline int last_lane(lane_mask lanes) { return 63 - __clzll((long long)lanes); }
__device__ inline int word_from_lane(int word, int lane) { return __shfl(word, lane); }

/* The lanes are in step already, if the compiler keeps them so. */
__device__ inline void sync_lanes()
{
    __threadfence_block();
    __builtin_amdgcn_wave_barrier();
    __threadfence_block();
}

__device__ inline void pause_lanes() { __builtin_amdgcn_s_sleep(8); }
#endif

constexpr int WARPS = THREADS / LANES;

__device__ inline int this_lane() { return (int)(threadIdx.x % LANES); }
__device__ inline int this_warp() { return (int)(threadIdx.x / LANES); }
__device__ inline int count_earlier_lanes(lane_mask lanes)
{
    return count_lanes(lanes & (((lane_mask)1 << this_lane()) - 1));
}

__device__ inline int first_lane(lane_mask lanes) { return count_lanes(~lanes & (lanes - 1)); }

/** -1 if there is none. */
__device__ inline int last_lane_up_to_this(lane_mask lanes)
{
    return last_lane(lanes & (((lane_mask)2 << this_lane()) - 1));
}

/** The lanes whose word has this bit as this lane's has it. */
__device__ inline lane_mask lanes_alike(int word, int bit)
{
#ifdef __NVCC__ /* the compiler takes seven instructions for the general form */
    lane_mask alike = 0;
    asm volatile("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
                 "vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
                 : "=&r"(alike)
                 : "r"(word), "r"(bit));
    return alike;
#else
    const lane_mask ayes = lanes_where(word & bit);
    return word & bit ? ayes : ~ayes;
#endif
}

template <typename T> __device__ inline T from_lane(T value, int lane)
{
    int words[(sizeof(T) + sizeof(int) - 1) / sizeof(int)] = {};
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (int &word : words)
        word = word_from_lane(word, lane);
    memcpy(static_cast<void *>(&value), words, sizeof value);
    return value;
}

/** Joins the values of each group of `size` neighbouring lanes, a power of two. Its first lane gets the result. */
template <typename T, typename Join> __device__ inline T join_lanes(T value, int size, Join join)
{
    for (int distance = size / 2; distance > 0; distance /= 2)
        value = join(value, from_lane(value, this_lane() ^ distance));
    return value;
}

/** Gives each group of SIZE neighbouring lanes the greatest of its numbers. */
template <int SIZE> __device__ inline int greatest_in_team(int number)
{
#if defined(__NVCC__) && __CUDA_ARCH__ >= 800
    if (SIZE == LANES)
        return __reduce_max_sync(~0U, number);
#endif
    return join_lanes(number, SIZE, [](int a, int b) { return a > b ? a : b; });
}

/** Joins the values of a block's threads, and gives all of them the result. */
template <typename T, typename Join> __device__ inline T join_threads(T value, Join join)
{
    __shared__ T of_warp[WARPS];
    value = join_lanes(value, LANES, join);
    __syncthreads();
    if (this_lane() == 0)
        of_warp[this_warp()] = value;
    __syncthreads();
    value = of_warp[0];
    for (int warp = 1; warp < WARPS && warp * LANES < (int)blockDim.x; warp++)
        value = join(value, of_warp[warp]);
    return value;
}

template <typename T> __device__ inline T sum_up_to_this_lane(T sum)
{
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) {
        const T earlier = from_lane(sum, (this_lane() - distance) & (LANES - 1));
        sum += this_lane() >= distance ? earlier : 0;
    }
    return sum;
}

/** The sum of the block's earlier threads' numbers; *total gets that of all. */
template <typename T> __device__ inline T sum_of_earlier(T number, T *total)
{
    __shared__ T of_warp[WARPS];
    T sum = sum_up_to_this_lane(number);
    __syncthreads();
    if (this_lane() == LANES - 1)
        of_warp[this_warp()] = sum;
    __syncthreads();
    *total = 0;
#pragma unroll
    for (int warp = 0; warp < WARPS; warp++) {
        sum += warp < this_warp() ? of_warp[warp] : 0;
        *total += of_warp[warp];
    }
    return sum - number;
}

} // namespace pk_gpu

#endif
