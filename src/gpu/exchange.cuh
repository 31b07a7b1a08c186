/* Memory through which a call's blocks, or its kernels, pass a little data. Each track has its own, from the context's
 * start, so a routine that uses it needs no workspace. Nothing in it outlasts the routine. */
#ifndef PK_SRC_GPU_EXCHANGE_CUH
#define PK_SRC_GPU_EXCHANGE_CUH

#include "gpu/launch.cuh"

namespace pk_gpu {

/** A cache line each, so that waiting for one does not slow the others. */
struct alignas(128) counter {
    int value;
};

struct exchange {
    static constexpr int64_t BYTES = 2 << 20;
    counter arrivals; /* 0 between kernels */
    alignas(counter) char bytes[BYTES];

    template <typename T> static constexpr int64_t CAPACITY = BYTES / (int64_t)sizeof(T);
};

inline exchange *exchange_of(const pk_context *ctx) { return state_of(ctx).exchanges + state_of(ctx).track; }

template <typename T> T *exchanged(const pk_context *ctx) { return reinterpret_cast<T *>(exchange_of(ctx)->bytes); }

/** Every block of a kernel asks once. The last to ask sees all that the others have written. */
__device__ inline bool is_last_block(exchange *between)
{
    __syncthreads();
    bool is_last = false;
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicAdd(&between->arrivals.value, 1) == (int)gridDim.x - 1;
        if (is_last) {
            between->arrivals.value = 0;
            __threadfence();
        }
    }
    return __syncthreads_or(is_last);
}

} // namespace pk_gpu

#endif
