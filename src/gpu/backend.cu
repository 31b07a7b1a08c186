/* The CUDA or HIP back end: devices, streams, memory, and faults that kernels found. */
#include "gpu/exchange.cuh"
#include "gpu/lanes.cuh"
#include "gpu/modular_gemm.cuh"
#include "vendor/gpu_blas.cuh"
#include "vendor/gpu_solver.cuh"

#include <initializer_list>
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

static __global__ void store_factor(float *place, float value) { *place = value; }

pk_status place_factor(pk_context *ctx, float value, const void **address)
{
    scratch *const record = state_of(ctx).device_scratch;
    float *const place = record->factor + state_of(ctx).track;
    *address = value == 1 ? &record->one : value == -1 ? &record->minus_one : place;
    return *address == place ? launch(ctx, store_factor, launch_shape{1, 1, 0}, place, value) : PK_SUCCESS;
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

/* Whether the GPU has code for it tells whether it has any. Its bound tells the host that code's LANES. */
__global__ void __launch_bounds__(LANES) probe() {}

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

/* Why the build's kernels cannot run on a device, which is current; or NULL. */
const char *why_unusable(int device)
{
    PK_GPU(FuncAttributes) compiled;
    int lanes = 0;
    if (PK_GPU(FuncGetAttributes)(&compiled, reinterpret_cast<const void *>(probe)) != SUCCESS ||
        count_device_lanes(&lanes, device) != SUCCESS)
        return "this build has no code for the GPU; configure it --with-" PK_CUDA_OR_HIP("cuda", "hip") "-arch";
    return compiled.maxThreadsPerBlock == lanes
               ? nullptr
               : "this build's kernels have another warp size than the GPU; compile them without -mwavefrontsize64";
}

/* Asking CUDA about a kernel sets up the GPU for this process, which takes its memory, and in exclusive mode all of it.
 * A count must not do that to every GPU, so it goes by compute capability where it can. Whether the driver can compile
 * the build's PTX is left for device 0 to show. */
bool has_code_for_capability([[maybe_unused]] int device)
{
#ifdef __CUDA_ARCH_LIST__
    int major = 0;
    int minor = 0;
    (void)cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    (void)cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
    bool newer_than_all = true;
    for (const int arch : {__CUDA_ARCH_LIST__}) {
        if (arch > 100 * major + 10 * minor)
            newer_than_all = false;
        else if (arch / 100 == major)
            return true;
    }
    return newer_than_all && device > 0;
#else
    return false;
#endif
}

bool can_use(int device)
{
    if (has_code_for_capability(device))
        return true;
    const on_device current(device, false);
    const bool usable = current.result == SUCCESS && !why_unusable(device);
    if (!usable)
        (void)PK_GPU(GetLastError)();
    return usable;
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
    static const scratch clean = {0, PK_NO_FAULT, 0, 1, -1, {}};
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

    if (const char *const why = why_unusable(ctx->device)) {
        (void)PK_GPU(GetLastError)();
        return pk_fail(ctx, PK_BACKEND_UNAVAILABLE, "%s", why);
    }

    void *faulted = nullptr;
    PK_TRY(check(ctx, allocate_mapped(&faulted, sizeof(int)), "allocating"));
    gpu.faulted = static_cast<int *>(faulted);
    *gpu.faulted = 0;
    PK_TRY(check(ctx, PK_GPU(HostGetDevicePointer)(reinterpret_cast<void **>(&gpu.faulted_on_device), faulted, 0),
                 "mapping memory"));
    PK_TRY(check(ctx, count_multiprocessors(&gpu.multiprocessors, ctx->device), "querying the device"));
    PK_TRY(check(ctx, count_device_lanes(&gpu.lanes, ctx->device), "querying the device"));
    PK_TRY(modular::count_clusters(ctx, &gpu.clusters));
    PK_TRY(check(ctx, PK_GPU(EventCreateWithFlags)(&gpu.handover, PK_GPU(EventDisableTiming)), "making an event"));
    PK_TRY(check(ctx, PK_GPU(StreamCreateWithFlags)(&gpu.side_stream, PK_GPU(StreamNonBlocking)), "making a stream"));
    int least = 0;
    int greatest = 0;
    PK_TRY(check(ctx, PK_GPU(DeviceGetStreamPriorityRange)(&least, &greatest), "querying the device"));
    PK_TRY(check(ctx, PK_GPU(StreamCreateWithPriority)(&gpu.urgent_stream, PK_GPU(StreamNonBlocking), greatest),
                 "making a stream"));
    PK_TRY(allocate(ctx, reinterpret_cast<void **>(&gpu.mail), sizeof *gpu.mail));
    PK_TRY(clear(ctx, gpu.mail, sizeof *gpu.mail));
    PK_TRY(allocate(ctx, reinterpret_cast<void **>(&gpu.exchanges), TRACKS * sizeof *gpu.exchanges));
    PK_TRY(clear(ctx, gpu.exchanges, TRACKS * sizeof *gpu.exchanges));
    PK_TRY(allocate(ctx, reinterpret_cast<void **>(&ctx->block_counts), 2 * sizeof *ctx->block_counts));
    PK_TRY(clear(ctx, ctx->block_counts, 2 * sizeof *ctx->block_counts));
    return clear_faults(ctx);
}

/* As sync, but without the caller's stream, which may have been destroyed already. */
pk_status sync_device(pk_context *ctx)
{
    PK_ON_DEVICE();
    PK_TRY(check(ctx, PK_GPU(DeviceSynchronize)(), "waiting for the device"));
    ctx->stream = state_of(ctx).side_stream;
    return sync(ctx);
}

pk_status close(pk_context *ctx)
{
    if (!ctx->gpu)
        return PK_SUCCESS;
    const on_device device(ctx->device, false);
    state &gpu = state_of(ctx);
    const pk_status synced = gpu.faulted ? sync_device(ctx) : PK_SUCCESS;
    pk_context quiet = *ctx; /* a second failure must not replace the message */
    const pk_status released = release(synced == PK_SUCCESS ? ctx : &quiet, gpu.device_scratch);
    (void)release(&quiet, gpu.mail);
    (void)release(&quiet, gpu.exchanges);
    (void)release(&quiet, ctx->block_counts);
    solver::close(&quiet);
    blas::close(&quiet);
    if (gpu.faulted)
        (void)free_mapped(const_cast<int *>(gpu.faulted));
    if (gpu.handover)
        (void)PK_GPU(EventDestroy)(gpu.handover);
    for (const stream own : {gpu.side_stream, gpu.urgent_stream})
        if (own)
            (void)PK_GPU(StreamDestroy)(own);
    free(ctx->gpu);
    return synced != PK_SUCCESS ? synced : released;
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
    static const pk_backend_ops ops = {pk_gpu::device_count, pk_gpu::can_use,    pk_gpu::open,  pk_gpu::close,
                                       pk_gpu::blas::open,   pk_gpu::set_stream, pk_gpu::sync,  pk_gpu::allocate,
                                       pk_gpu::release,      pk_gpu::copy,       pk_gpu::clear, pk_gpu::look_ahead};
    return &ops;
}
