/* The CPU back end: calls finish before they return, and its memory is the host's. */
#include "cpu/bfloat16.h"
#include "cpu/isa.h"
#include "runtime/panels.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static int device_count(const char **why_none)
{
    (void)why_none;
    return 1;
}

static bool can_use(int device) { return device == 0; }

static pk_isa best_isa(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return PK_ISA_PORTABLE;
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return avx512 ? PK_ISA_AVX512 : PK_ISA_AVX2;
#else
    return PK_ISA_PORTABLE;
#endif
}

static pk_status open_cpu(pk_context *ctx)
{
    static const char *const words[] = {"portable", "avx2", "avx512", "avx512bf16", "amx", NULL};
    int most = PK_ISA_AVX512 + PK_BFLOAT16_AMX;
    PK_TRY(pk_choice_from_environment(ctx, "PK_ISA", words, &most));
    ctx->isa = (pk_isa)pk_min(most, best_isa());
#if PK_HAVE_BFLOAT16_ISA
    if (ctx->isa == PK_ISA_AVX512)
        ctx->bfloat16_isa = (pk_bfloat16_isa)pk_min(most - PK_ISA_AVX512, pk_best_bfloat16_isa());
#endif
    return PK_SUCCESS;
}

static pk_status nothing_to_do(pk_context *ctx)
{
    (void)ctx;
    return PK_SUCCESS;
}

static pk_status open_vendor(pk_context *ctx, int handles)
{
    (void)handles;
    return nothing_to_do(ctx);
}

static pk_status set_stream(pk_context *ctx, void *stream)
{
    ctx->stream = stream;
    return PK_SUCCESS;
}

static pk_status allocate(pk_context *ctx, void **ptr, size_t bytes)
{
    const bool huge = bytes >= 2 * (size_t)HUGE_PAGE;
    PK_REQUIRE(bytes <= PTRDIFF_MAX / 2 && posix_memalign(ptr, huge ? HUGE_PAGE : PK_CACHE_LINE, bytes) == 0,
               PK_OUT_OF_MEMORY, "cannot allocate %zu bytes of host memory", bytes);
#ifdef MADV_HUGEPAGE
    if (huge)
        madvise(*ptr, bytes, MADV_HUGEPAGE); /* a hint: walking across columns would miss the TLB at every step */
#endif
    return PK_SUCCESS;
}

static pk_status release(pk_context *ctx, void *ptr)
{
    (void)ctx;
    free(ptr);
    return PK_SUCCESS;
}

static pk_status copy(pk_context *ctx, void *dst, const void *src, size_t bytes)
{
    (void)ctx;
    memmove(dst, src, bytes);
    return PK_SUCCESS;
}

static pk_status clear(pk_context *ctx, void *memory, size_t bytes)
{
    (void)ctx;
    memset(memory, 0, bytes);
    return PK_SUCCESS;
}

const pk_backend_ops *pk_backend_cpu(void)
{
    static const pk_backend_ops ops = {
        .device_count = device_count,
        .can_use = can_use,
        .open = open_cpu,
        .close = nothing_to_do,
        .open_vendor = open_vendor,
        .set_stream = set_stream,
        .sync = nothing_to_do,
        .look_ahead = pk_look_ahead_cpu,
        .allocate = allocate,
        .release = release,
        .copy = copy,
        .clear = clear,
    };
    return &ops;
}
