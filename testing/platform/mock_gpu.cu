#include "gpu/state.cuh"

#include "platform/mock_gpu.h"

#if defined(PK_GPU_HIP) && defined(__NVCC__)
mock_runtime *hip_mock(void) { return nullptr; }
#elif !defined(__CUDA_ARCH__) /* device code has its own definitions of these names */

#ifdef PK_GPU_HIP
#include "vendor/rocblas.cuh"
#endif

#include <initializer_list>
#include <stdlib.h>

using namespace pk_gpu;

namespace {

constexpr error FAILURE = PK_GPU(ErrorInvalidValue);

mock_runtime mock;

template <typename Handle> error make(Handle *handle, size_t bytes = 1)
{
    *handle = static_cast<Handle>(malloc(bytes));
    mock.resources++;
    return SUCCESS;
}

error end(void *handle)
{
    free(handle);
    mock.resources--;
    return mock.has_crashed ? FAILURE : SUCCESS;
}

error use(stream queue) { return mock.has_crashed || (queue && queue == mock.destroyed_stream) ? FAILURE : SUCCESS; }

template <typename T> error answer(T *result, T value)
{
    *result = value;
    return SUCCESS;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the vendors differ
error PK_GPU(GetLastError)() { return SUCCESS; }
const char *PK_GPU(GetErrorString)(error) { return "mock failure"; }
error PK_GPU(GetDeviceCount)(int *count) { return answer(count, mock.count); }
error PK_GPU(GetDevice)(int *device) { return answer(device, mock.current); }
error PK_GPU(SetDevice)(int device) { return answer(&mock.current, device); }
error PK_GPU(Malloc)(void **ptr, size_t bytes) { return make(ptr, bytes); }
error PK_GPU(Free)(void *ptr) { return end(ptr); }
error PK_CUDA_OR_HIP(cudaHostAlloc, hipHostMalloc)(void **ptr, size_t bytes, unsigned) { return make(ptr, bytes); }
error PK_CUDA_OR_HIP(cudaFreeHost, hipHostFree)(void *ptr) { return end(ptr); }
error PK_GPU(HostGetDevicePointer)(void **ptr, void *host, unsigned) { return answer(ptr, host); }
error PK_GPU(EventCreateWithFlags)(event *made, unsigned) { return make(made); }
error PK_GPU(EventDestroy)(event made) { return end(made); }
error PK_GPU(EventRecord)(event, stream queue) { return use(queue); }
error PK_GPU(StreamCreateWithFlags)(stream *made, unsigned) { return make(made); }
error PK_GPU(StreamCreateWithPriority)(stream *made, unsigned, int) { return make(made); }
error PK_GPU(DeviceGetStreamPriorityRange)(int *least, int *greatest) { return answer(least, *greatest = 0); }
error PK_GPU(MemsetAsync)(void *, int, size_t, stream queue) { return use(queue); }
error PK_GPU(StreamDestroy)(stream made) { return end(made); }
error PK_GPU(StreamWaitEvent)(stream queue, event, unsigned) { return use(queue); }
error PK_GPU(StreamSynchronize)(stream queue) { return use(queue); }

error PK_GPU(MemcpyAsync)(void *dst, const void *src, size_t bytes, PK_GPU(MemcpyKind), stream queue)
{
    memcpy(dst, src, bytes);
    return use(queue);
}

error PK_GPU(DeviceSynchronize)()
{
    if (mock.will_fault) {
        const state &gpu = state_of(mock.will_fault);
        *gpu.device_scratch = {
            reinterpret_cast<uintptr_t>("pk_routine"), pk_batch_fault(PK_FAULT_PIVOT, 7), 0, 1, -1, {}};
        *gpu.faulted_on_device = 1;
        mock.will_fault = nullptr;
    }
    return use(nullptr);
}

error PK_GPU(FuncGetAttributes)(PK_GPU(FuncAttributes) * attributes, const void *)
{
    mock.kernel_queries++;
    attributes->maxThreadsPerBlock = mock.devices[mock.current] == OTHER_WARP_SIZE ? 64 : 32;
    return mock.devices[mock.current] == NO_CODE ? FAILURE : SUCCESS;
}

error PK_GPU(DeviceGetAttribute)(int *value, PK_CUDA_OR_HIP(cudaDeviceAttr, hipDeviceAttribute_t) attribute, int)
{
#ifndef PK_GPU_HIP
    if (attribute == cudaDevAttrComputeCapabilityMajor)
        return answer(value, mock.capability / 100);
    if (attribute == cudaDevAttrComputeCapabilityMinor)
        return answer(value, mock.capability / 10 % 10);
#endif
    return answer(value, attribute == PK_CUDA_OR_HIP(cudaDevAttrWarpSize, hipDeviceAttributeWarpSize) ? 32 : 0);
}

#ifdef PK_GPU_HIP
error hipGetDeviceProperties(hipDeviceProp_t *properties, int)
{
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", mock.target);
    return SUCCESS;
}

static const char *vendor_letters()
{
    static char letters[16];
    blas::vendor rocblas = {};
    char *next = letters;
    if (!rocblas.load())
        return "not loaded";
    for (const blas::format &f : blas::FORMATS)
        if (rocblas.serves(0, f.letter))
            *next++ = f.letter;
    return letters;
}
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

mock_runtime *PK_CUDA_OR_HIP(cuda_mock, hip_mock)(void)
{
    mock.vendor_letters = PK_CUDA_OR_HIP(nullptr, vendor_letters);
#ifdef __CUDA_ARCH_LIST__
    for (const int arch : {__CUDA_ARCH_LIST__})
        mock.newest_built = arch;
#endif
    return &mock;
}

#endif
