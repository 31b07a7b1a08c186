/* What a GPU context holds, and how the runtime's errors become ours. */
#ifndef PK_SRC_GPU_STATE_CUH
#define PK_SRC_GPU_STATE_CUH

#include "gpu/layer.cuh"

#include "runtime/context.h"

namespace pk_gpu {

constexpr int TRACKS = 2;

/** In device memory. */
struct scratch {
    unsigned long long routine; /* the name of the first to find a fault since the last wait, as a host address */
    pk_fault fault;
    unsigned long long reduction;
    float one, minus_one, factor[TRACKS]; /* for a vendor that is to read alpha and beta on the device */
};

/** In device memory too; see gpu/mailbox.cuh. */
struct mailboxes {
    static constexpr int BLOCKS = 128;
    static constexpr int WORDS = 272; /* of each block; a word carries four bytes */
    unsigned long long words[2][BLOCKS][WORDS];
    unsigned rounds;
};

struct exchange; /* in device memory too; see gpu/exchange.cuh */

/** A vendor's handle serves one stream at a time, since its workspace does. */
struct blas_state {
    void *handle;
    void *workspace;
    void *stream;
    bool configured;
    char letter; /* these two are what its modes were last set for */
    bool factors_on_device;
};

struct state {
    bool is_only_device;
    int multiprocessors, lanes;
    event handover; /* orders one stream after another */
    scratch *device_scratch;
    mailboxes *mail;
    exchange *exchanges;   /* one for each track */
    volatile int *faulted; /* mapped host memory, so that a wait copies nothing unless there is a fault */
    int *faulted_on_device;

    stream side_stream, urgent_stream;
    int track; /* 1 while one of those is in the caller's place */
    struct {
        bool is_open;
        size_t top, second_top; /* of the workspace: where each track's half starts */
    } fork;
    blas_state blas[TRACKS];
    void *solver; /* the handle of the vendor's eigensolver */
    int clusters; /* of the modular products' own kernel, that fit the GPU at once */
    bool vendor_was_asked;
    unsigned vendor_formats; /* a bit for each that it serves on this device */
};

inline state &state_of(const pk_context *ctx) { return *static_cast<state *>(ctx->gpu); }
inline stream stream_of(const pk_context *ctx) { return static_cast<stream>(ctx->stream); }

/** The status for a failed runtime call, with its message set. */
pk_status failed(pk_context *ctx, error code, const char *doing);

/** For starting a kernel, whose code the driver loads on first use. PK_OUT_OF_MEMORY would tell the caller that the
 *  output is untouched, but an earlier kernel may have run. */
inline pk_status after_starting(pk_context *ctx, pk_status status)
{
    PK_REQUIRE(status != PK_OUT_OF_MEMORY, PK_DEVICE_ERROR, "no device memory is left to start a kernel");
    return status;
}

inline pk_status check(pk_context *ctx, error code, const char *doing)
{
    return code == SUCCESS ? PK_SUCCESS : failed(ctx, code, doing);
}

/** Makes the context's device current until the end of the scope, or returns from the function. */
#define PK_ON_DEVICE()                                                                                                 \
    const pk_gpu::on_device pk_device(ctx->device, pk_gpu::state_of(ctx).is_only_device);                              \
    PK_TRY(pk_gpu::check(ctx, pk_device.result, "selecting the device"))

/** Queues the writing of zero bytes. */
pk_status clear(pk_context *ctx, void *memory, size_t bytes);

/** Waits for a 64-bit number in device memory. After an error, deferred ones too, *host is as it was. */
pk_status fetch(pk_context *ctx, int64_t *host, const void *number);

/** Where later work on the stream finds this number, until the next call. */
pk_status place_factor(pk_context *ctx, float value, const void **address);

/** Later work on `later` waits for what `earlier` holds now. */
pk_status order_streams(pk_context *ctx, stream earlier, stream later);

pk_status look_ahead(pk_context *ctx, const pk_panel_loop *loop);

} // namespace pk_gpu

#endif
