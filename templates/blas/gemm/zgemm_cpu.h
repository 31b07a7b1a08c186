/* What the CPU's products share: the small kernels, and the blocked ones on a single thread. */
#ifndef PK_Z_GEMM_CPU_H
#define PK_Z_GEMM_CPU_H

#include "blas/gemm/zgemm.h"
#include "cpu/thread_pools.h"
#include "microkernels/cpu/zskinny.h"
#include "vendor/crossovers.h"

/* The small kernels do not block for the caches, so A must fit the second. */
enum {
    PK_Z_SMALL_ELEMENTS = (256 << 10) / sizeof(pk_z_scalar_t),
    PK_Z_MOST_SMALL_SCRATCH = (6 * 256 + 1) << 10,
    PK_Z_MOST_SHORT_K = 32,
    PK_Z_MOST_SHORT_SCRATCH = 256 << 10,
};

/** What one thread takes for a skinny or a short product, roughly. */
PK_INLINE double pk_z_unpacked_nanoseconds(const pk_zgemm_problem *p)
{
    const double bytes = ((double)(p->m + p->n) * (double)p->k + (double)p->m * (double)p->n) * sizeof(pk_z_t);
    return bytes / 64 + pk_z_product_nanoseconds((double)p->m, (double)p->n, (double)p->k) / 2;
}

/** For a C with a side of at most PK_Z_MOST_SKINNY_COLS. The strides of a vector may be anything. With scratch it stays
 *  on the calling thread, and cannot fail. */
pk_status pk_z_multiply_skinny(pk_context *ctx, const pk_zgemm_problem *p, void *scratch);
int64_t pk_z_skinny_scratch_bytes(void);

/** Whether the skinny kernels beat the small ones, which may leave most lanes idle, or have to copy A. */
bool pk_z_skinny_beats_small(const pk_context *ctx, const pk_zgemm_problem *p);

/** Whether the small kernels can take such a product, and are not known to lose to the BLAS. Alone, it is work for
 *  several threads beyond order 64. */
PK_INLINE bool pk_z_is_small(const pk_context *ctx, pk_crossover_kind kind, const pk_zgemm_problem *p)
{
    enum { FEW = 8, LEAST_READ = 64, LEAST_COPIED = 256 };
    const int64_t m = p->m;
    const int64_t n = p->n;
    const int64_t k = p->k;
    /* With AVX-512, OpenBLAS multiplies a real A that is transposed without the copy that the small kernels need. */
    const bool suits_blas = PK_Z_HAS_CBLAS && !PK_Z_IS_COMPLEX && p->a.row_stride != 1 && ctx->isa == PK_ISA_AVX512 &&
                            (double)m * (double)k >= LEAST_COPIED && m > 1 &&
                            (kind == PK_CPU_SINGLE || pk_team_can_call_blas(1));
    return PK_Z_IS_BUILTIN && (m | n | k) <= PK_Z_SMALL_ELEMENTS && m * k + k * n + m * n <= 3 * PK_Z_SMALL_ELEMENTS &&
           (kind == PK_CPU_BATCH || m * n * k <= 64 * 64 * 64) &&
           !(pk_min(m, n) <= FEW && (m + n) * k >= LEAST_READ && pk_z_skinny_beats_small(ctx, p)) &&
           (!PK_HAVE_CBLAS || !pk_can_call_blas(ctx) ||
            (pk_small_kernel_wins(kind, PK_Z_GPU_BLAS, m, n, k) && !suits_blas));
}

/** In built-in types alone: the bytes of scratch for one thread, and the products of some matrices on that thread. */
size_t pk_z_small_scratch(const pk_zgemm_problem *p);
void pk_z_multiply_small(const pk_context *ctx, const pk_zgemm_problem *p, pk_span items, void *scratch);
pk_status pk_z_multiply_one_small(pk_context *ctx, const pk_zgemm_problem *p);

/** In built-in types alone, for 0 < k <= PK_Z_MOST_SHORT_K. With scratch it stays on the calling thread. */
pk_status pk_z_multiply_short(pk_context *ctx, const pk_zgemm_problem *p, void *scratch);

/** The skinny or the short product, the BLAS's, or else the native one. With scratch it stays on the calling thread,
 * and cannot fail. */
pk_status pk_z_multiply_blocked(pk_context *ctx, const pk_zgemm_problem *p, void *scratch);

/** Whether half of what the native product computes would be the padding of its tiles. */
bool pk_z_wastes_tiles(const pk_context *ctx, int64_t m, int64_t n);

size_t pk_z_native_scratch_bytes(const pk_context *ctx, int64_t m, int64_t n, int64_t k);
void pk_z_multiply_alone(const pk_context *ctx, const pk_zgemm_problem *p, void *scratch);

/** The scratch of pk_z_multiply_blocked, for any product up to these sizes. */
int64_t pk_z_blocked_scratch_bytes(const pk_context *ctx, int64_t m, int64_t n, int64_t k);

/** One thread's scratch for any product up to these sizes. */
int64_t pk_z_gemm_scratch_bytes(const pk_context *ctx, int64_t m, int64_t n, int64_t k);

#endif
