/* The CUDA or HIP back end: devices, streams, memory, and faults that kernels found. */
#include "gpu/blas.cuh"
#include "gpu/structure.cuh"

#include <stdlib.h>

namespace pk_gpu {

pk_status failed(pk_context *ctx, error code, const char *doing)
{
    (void)PK_GPU(GetLastError)(); /* reported here; the next call must not find it again */
    return pk_fail(ctx, code == OUT_OF_MEMORY ? PK_OUT_OF_MEMORY : PK_DEVICE_ERROR, "%s: %s", doing,
                   PK_GPU(GetErrorString)(code));
}

pk_status order_streams(pk_context *ctx, stream earlier, stream later)
{
    PK_ON_DEVICE();
    PK_TRY(check(ctx, PK_GPU(EventRecord)(state_of(ctx).handover, earlier), "marking the end of a stream"));
    return check(ctx, PK_GPU(StreamWaitEvent)(later, state_of(ctx).handover, 0), "ordering two streams");
}

pk_status clear(pk_context *ctx, void *memory, size_t bytes)
{
    PK_ON_DEVICE();
    return check(ctx, PK_GPU(MemsetAsync)(memory, 0, bytes, stream_of(ctx)), "clearing");
}

pk_status fetch(pk_context *ctx, int64_t *host, const void *number)
{
    int64_t found = 0;
    PK_TRY(ctx->ops->copy(ctx, &found, number, sizeof found));
    PK_TRY(ctx->ops->sync(ctx));
    *host = found;
    return PK_SUCCESS;
}

namespace {

/* Whether the GPU has code for it tells whether it has any. */
__global__ void probe() {}

int device_count(const char **why_none)
{
    int count = 0;
    const error code = PK_GPU(GetDeviceCount)(&count);
    (void)PK_GPU(GetLastError)();
    *why_none = code == PK_GPU(ErrorInsufficientDriver)
                    ? "there is no GPU driver, or it is older than this build's runtime"
                    : "no GPU was found";
    return code == SUCCESS ? count : 0;
}

pk_status copy(pk_context *ctx, void *dst, const void *src, size_t bytes)
{
    PK_ON_DEVICE();
    return check(ctx, PK_GPU(MemcpyAsync)(dst, src, bytes, PK_GPU(MemcpyDefault), stream_of(ctx)), "copying");
}

pk_status wait(pk_context *ctx)
{
    PK_ON_DEVICE();
    return check(ctx, PK_GPU(StreamSynchronize)(stream_of(ctx)), "waiting for the stream");
}

pk_status clear_faults(pk_context *ctx)
{
    static const scratch clean = {0, PK_NO_FAULT, 0};
    PK_TRY(copy(ctx, state_of(ctx).device_scratch, &clean, sizeof clean));
    PK_TRY(wait(ctx));
    *state_of(ctx).faulted = 0;
    return PK_SUCCESS;
}

pk_status sync(pk_context *ctx)
{
    PK_TRY(wait(ctx));
    if (!*state_of(ctx).faulted)
        return PK_SUCCESS;
    scratch found;
    PK_TRY(copy(ctx, &found, state_of(ctx).device_scratch, sizeof found));
    PK_TRY(clear_faults(ctx));
    ctx->routine = reinterpret_cast<const char *>(found.routine); // NOLINT(performance-no-int-to-ptr)
    return pk_report_fault(ctx, found.fault);
}

pk_status allocate(pk_context *ctx, void **ptr, size_t bytes)
{
    PK_ON_DEVICE();
    const error code = PK_GPU(Malloc)(ptr, bytes);
    if (code != OUT_OF_MEMORY)
        return check(ctx, code, "allocating");
    (void)PK_GPU(GetLastError)();
    return pk_fail(ctx, PK_OUT_OF_MEMORY, "cannot allocate %zu bytes of device memory", bytes);
}

/* Both runtimes wait for the device before they free. */
pk_status release(pk_context *ctx, void *ptr)
{
    if (!ptr)
        return PK_SUCCESS;
    PK_ON_DEVICE();
    return check(ctx, PK_GPU(Free)(ptr), "freeing");
}

pk_status open(pk_context *ctx)
{
    ctx->gpu = calloc(1, sizeof(state));
    PK_REQUIRE(ctx->gpu, PK_OUT_OF_MEMORY, "no host memory for a context");
    state &gpu = state_of(ctx);
    const char *why_none = nullptr;
    gpu.is_only_device = device_count(&why_none) == 1;
    PK_ON_DEVICE();
    PK_TRY(allocate(ctx, reinterpret_cast<void **>(&gpu.device_scratch), sizeof(scratch)));

    PK_GPU(FuncAttributes) attributes;
    const error code = PK_GPU(FuncGetAttributes)(&attributes, reinterpret_cast<const void *>(probe));
    if (code != SUCCESS) {
        failed(ctx, code,
               "this build has no code for the GPU; configure it --with-" PK_CUDA_OR_HIP("cuda", "hip") "-arch");
        return PK_BACKEND_UNAVAILABLE;
    }

    void *faulted = nullptr;
    PK_TRY(check(ctx, allocate_mapped(&faulted, sizeof(int)), "allocating"));
    gpu.faulted = static_cast<int *>(faulted);
    PK_TRY(check(ctx, PK_GPU(HostGetDevicePointer)(reinterpret_cast<void **>(&gpu.faulted_on_device), faulted, 0),
                 "mapping memory"));
    PK_TRY(check(ctx, count_multiprocessors(&gpu.multiprocessors, ctx->device), "querying the device"));
    PK_TRY(check(ctx, PK_GPU(EventCreateWithFlags)(&gpu.handover, PK_GPU(EventDisableTiming)), "making an event"));
    PK_TRY(check(ctx, PK_GPU(StreamCreateWithFlags)(&gpu.side_stream, PK_GPU(StreamNonBlocking)), "making a stream"));
    return clear_faults(ctx);
}

/* The stream is left alone: the caller may have destroyed it already. Freeing waits for its work. */
pk_status close(pk_context *ctx)
{
    if (!ctx->gpu)
        return PK_SUCCESS;
    const on_device device(ctx->device, false);
    state &gpu = state_of(ctx);
    const pk_status status = release(ctx, gpu.device_scratch);
    blas::close(ctx);
    if (gpu.faulted)
        (void)free_mapped(const_cast<int *>(gpu.faulted));
    if (gpu.handover)
        (void)PK_GPU(EventDestroy)(gpu.handover);
    if (gpu.side_stream)
        (void)PK_GPU(StreamDestroy)(gpu.side_stream);
    free(ctx->gpu);
    return status;
}

pk_status set_stream(pk_context *ctx, void *next)
{
    PK_TRY(order_streams(ctx, stream_of(ctx), static_cast<stream>(next)));
    ctx->stream = next;
    return PK_SUCCESS;
}

} // namespace
} // namespace pk_gpu

const pk_backend_ops *PK_CUDA_OR_HIP(pk_backend_cuda, pk_backend_hip)(void)
{
    static const pk_backend_ops ops = {pk_gpu::device_count,    pk_gpu::open,           pk_gpu::close,
                                       pk_gpu::blas::open_both, pk_gpu::set_stream,     pk_gpu::sync,
                                       pk_gpu::allocate,        pk_gpu::release,        pk_gpu::copy,
                                       pk_gpu::clear,           pk_gpu::structure_ops()};
    return &ops;
}
