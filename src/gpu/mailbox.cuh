/* How the blocks of one kernel exchange a few values, in rounds. Each word in memory carries its round's number beside
 * its data, so a reader needs no flag and no fence, and nothing is ever cleared. Rounds use two sets of words in turn:
 * every block posts in every round, and so none can be two ahead of another. */
#ifndef PK_SRC_GPU_MAILBOX_CUH
#define PK_SRC_GPU_MAILBOX_CUH

#include "gpu/launch.cuh"

namespace pk_gpu {

class mailbox {
    mailboxes *all;
    unsigned round;

    template <typename T> static constexpr int WORDS = (sizeof(T) + sizeof(unsigned) - 1) / sizeof(unsigned);

public:
    /** Where the value after `count` of these starts. */
    template <typename T> static constexpr __host__ __device__ int after(int count) { return count * WORDS<T>; }

    /** With NULL, the blocks work alone. */
    __device__ explicit mailbox(mailboxes *all) : all(all), round(all ? all->rounds : 0) {}

    __device__ bool is_open() const { return all != nullptr; }
    __device__ void begin_round() { round++; }

    /** After at least one round, which shows that all blocks have read the old number. */
    __device__ void close() const
    {
        if (all && blockIdx.x == 0 && threadIdx.x == 0)
            all->rounds = round;
    }

    template <typename T> __device__ void post(int place, T value) const
    {
        volatile unsigned long long *const words = all->words[round % 2][blockIdx.x] + place;
        unsigned data[WORDS<T>] = {};
        memcpy(static_cast<void *>(data), &value, sizeof value);
#pragma unroll
        for (int w = 0; w < WORDS<T>; w++)
            words[w] = (unsigned long long)round << 32 | data[w];
    }

    /** Whether the value has arrived. Several of these can be under way at once. */
    template <typename T> __device__ bool poll(int block, int place, T &value) const
    {
        const volatile unsigned long long *const words = all->words[round % 2][block] + place;
        unsigned data[WORDS<T>];
        unsigned differences = 0;
#pragma unroll
        for (int w = 0; w < WORDS<T>; w++) {
            const unsigned long long word = words[w];
            differences |= (unsigned)(word >> 32) ^ round;
            data[w] = (unsigned)word;
        }
        memcpy(static_cast<void *>(&value), data, sizeof value);
        return differences == 0;
    }
};

/** The most blocks that can exchange values: each needs a multiprocessor. */
inline int64_t most_blocks_together(const pk_context *ctx)
{
    return pk_min(state_of(ctx).multiprocessors, mailboxes::BLOCKS);
}

/** Queues a kernel whose blocks all run at once, and gives it the mailboxes. */
template <typename Plan>
pk_status launch_together(pk_context *ctx, void (*kernel)(Plan, mailboxes *), int64_t blocks, Plan plan)
{
    PK_ON_DEVICE();
    void *addresses[] = {&plan, &state_of(ctx).mail};
    const error code = PK_GPU(LaunchCooperativeKernel)(reinterpret_cast<const void *>(kernel), dim3((unsigned)blocks),
                                                       dim3(THREADS), addresses, 0, stream_of(ctx));
    return after_starting(ctx, check(ctx, code, "starting a kernel"));
}

} // namespace pk_gpu

#endif
