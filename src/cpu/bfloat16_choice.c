/* Which of the instructions for bfloat16 a product may use. */
#include "cpu/bfloat16.h"

#include "cpu/isa.h"
#include "cpu/threads.h"

#if PK_HAVE_BFLOAT16_ISA
#include <cpuid.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

static pk_bfloat16_isa best;
static bool may_use_amx;

static void ask_processor(void)
{
    enum { FEATURES = 7, AVX512_BF16 = 1 << 5, AMX_BF16_AND_TILE = 1 << 22 | 1 << 24 };
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    if (!__get_cpuid_count(FEATURES, 0, &eax, &ebx, &ecx, &edx) || eax < 1)
        return;
    const bool has_amx = (edx & AMX_BF16_AND_TILE) == AMX_BF16_AND_TILE;
    if (__get_cpuid_count(FEATURES, 1, &eax, &ebx, &ecx, &edx) && eax & AVX512_BF16)
        best = has_amx ? PK_BFLOAT16_AMX : PK_BFLOAT16_AVX512;
}

static void ask_system(void)
{
#ifdef SYS_arch_prctl
    enum { REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 }; /* Linux's ARCH_REQ_XCOMP_PERM and XFEATURE_XTILEDATA */
    may_use_amx = syscall(SYS_arch_prctl, (long)REQUEST_PERMISSION, (long)TILE_DATA) == 0;
#endif
}

pk_bfloat16_isa pk_best_bfloat16_isa(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_processor);
    return best;
}

enum { FRACTION_BITS = 7, BIAS = 127, SIZE_BITS = 0x7FFF };

/* The least biased exponent in a part of a factor, zeros apart: taking 1 from their bits makes them the greatest. */
PK_TARGET_AVX512 static int least_exponent(pk_bfloat16_factor x, int part, int parts)
{
    const bool by_steps = x.row_stride == 1;
    const int64_t length = by_steps ? x.rows : x.steps;
    const int64_t apart = by_steps ? x.step_stride : x.row_stride;
    const pk_span runs = pk_part_of(by_steps ? x.steps : x.rows, part, parts);
    uint16_t least = UINT16_MAX;
    for (int64_t run = runs.begin; run < runs.end; run++) {
        const uint16_t *const bits = x.data + run * apart;
        for (int64_t i = 0; i < length; i++) {
            const uint16_t below = (bits[i] & SIZE_BITS) - 1;
            least = below < least ? below : least;
        }
    }
    return (least + 1) >> FRACTION_BITS;
}

/* If the last bit of every term is worth at least the least normal float, so is that of every sum, even rounded.
 * The whole product is judged at once, so that its bits do not depend on how threads share it. */
static bool stays_normal(int threads, pk_bfloat16_factor a, pk_bfloat16_factor b)
{
    int in_a = threads == 1 ? least_exponent(a, 0, 1) : INT32_MAX;
    int in_b = threads == 1 ? least_exponent(b, 0, 1) : INT32_MAX;
    if (threads > 1) {
        PK_PARALLEL_FOR(threads, reduction(min : in_a, in_b))
        for (int part = 0; part < threads; part++) {
            in_a = (int)pk_min(in_a, least_exponent(a, part, threads));
            in_b = (int)pk_min(in_b, least_exponent(b, part, threads));
        }
    }
    return in_a > 0 && in_b > 0 && in_a + in_b - 2 * (BIAS + FRACTION_BITS) >= 1 - BIAS;
}

/* vdpbf16ps has twice the rate of multiply-adds in float on Zen 5. On a Xeon it reached only 73 GFLOP/s. */
static pk_bfloat16_isa fastest_up_to(pk_bfloat16_isa most)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (most == PK_BFLOAT16_AMX) {
        pthread_once(&once, ask_system);
        if (may_use_amx)
            return PK_BFLOAT16_AMX;
    }
    return most != PK_BFLOAT16_NONE && __builtin_cpu_is("amd") ? PK_BFLOAT16_AVX512 : PK_BFLOAT16_NONE;
}

pk_bfloat16_isa pk_bfloat16_isa_for(const pk_context *ctx, int threads, pk_bfloat16_factor a, pk_bfloat16_factor b)
{
    const pk_bfloat16_isa isa = fastest_up_to(ctx->bfloat16_isa);
    return isa != PK_BFLOAT16_NONE && stays_normal(threads, a, b) ? isa : PK_BFLOAT16_NONE;
}
#endif
