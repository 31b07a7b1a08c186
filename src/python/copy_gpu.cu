#include "gpu/launch.cuh"

#include "python/strided.h"

namespace pk_gpu {
namespace {

template <typename Word> __global__ void copy_words(const PK_GRID_CONSTANT pk_strided p)
{
    for (int64_t position = this_thread(); position < p.size; position += all_threads()) {
        const pk_strided_place place = pk_strided_place_of(&p, position);
        *reinterpret_cast<Word *>(place.data[PK_OUTPUT]) = *reinterpret_cast<const Word *>(place.data[PK_FIRST_INPUT]);
    }
}

} // namespace
} // namespace pk_gpu

pk_status PK_CUDA_OR_HIP(pk_copy_words_cuda, pk_copy_words_hip)(pk_context *ctx, const pk_strided *p, int word)
{
    using pk_gpu::copy_words;
    void (*const kernels[])(pk_strided) = {copy_words<uint8_t>, copy_words<uint16_t>, copy_words<uint32_t>,
                                           copy_words<uint64_t>, copy_words<uint4>};
    return pk_gpu::launch(ctx, kernels[pk_log2_up(word)], pk_gpu::blocks_for(p->size), *p);
}
