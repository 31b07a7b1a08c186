#include "blas/gemm/zgemm_cpu.h"
#include "core/zvendor.h"

//% if type.cblas
#ifdef PK_USES_CBLAS
static void by_cblas(const pk_zgemm_problem *p, pk_z_blas_operand a, pk_z_blas_operand b)
{
    cblas_zgemm(CblasColMajor, (int)a.trans, (int)b.trans, (int)p->m, (int)p->n, (int)p->k, PK_CBLAS_SCALAR(p->alpha),
                PK_CBLAS_MATRIX(a), PK_CBLAS_MATRIX(b), PK_CBLAS_SCALAR(p->beta), p->c.data, (int)p->c.col_stride);
}
#endif
//% endif

/* By their quarters of cycles on Zen 5, roughly. */
bool pk_z_skinny_beats_small(const pk_context *ctx, const pk_zgemm_problem *p)
{
    enum { PARTS = PK_Z_IS_COMPLEX ? 2 : 1, START = 400, LATENCY = 16, FOLDING = 14 };
#define VECTORS(count) ((((count) * (int64_t)sizeof(pk_z_scalar_t) - 1) >> (4 + ctx->isa)) + 1)
    const int64_t outputs = p->m * p->n;
    const int64_t a_copy = p->a.row_stride != 1 && p->m > 1 ? 5 : p->a.conjugate ? 3 : PK_Z_IS_NARROW;
    if (p->count > 1 && a_copy == 0 && p->m >= p->n && p->m * sizeof(pk_z_t) >= 32)
        return false; /* a batch is then bound by memory, and the small kernels prefetch the next matrices */
    const int64_t b_copy = !PK_Z_IS_NARROW ? 0 : p->b.row_stride == 1 ? 1 : 8;
    const int64_t small =
        p->k * (pk_max(2 * PARTS * VECTORS(p->m) * p->n + p->n, LATENCY) + a_copy * p->m + b_copy * p->n) +
        8 * VECTORS(p->m) * p->n;

    const bool is_wide = p->m < p->n;
    const int64_t many = pk_max(p->m, p->n);
    const int64_t few = pk_min(p->m, p->n);
    const bool by_rows = is_wide ? p->b.row_stride == 1 : p->a.col_stride == 1;
    const bool gathers_b = (is_wide ? p->a.col_stride : p->b.row_stride) != 1 && (by_rows || PK_Z_IS_NARROW);
    const int64_t products =
        by_rows ? outputs * PARTS * (3 * VECTORS(p->k) + FOLDING) : 3 * PARTS * VECTORS(many) * few * p->k;
    return START + products + 4 * gathers_b * few * p->k + (is_wide && few > 1 ? 4 : 1) * outputs < small;
#undef VECTORS
}

/* With AVX-512, OpenBLAS has kernels for real products of this size that pack nothing either. */
static bool suits_small_kernels_of_blas(const pk_context *ctx, const pk_zgemm_problem *p)
{
    if (p->a.row_stride != 1 && p->b.row_stride == 1 && pk_max(p->m, p->n) >= 4) /* but for rows times columns */
        return false;
    return !PK_Z_IS_COMPLEX && ctx->isa == PK_ISA_AVX512 && pk_min(p->m, p->n) > 1 &&
           (double)p->m * (double)p->n * (double)p->k <= 1e6;
}

static bool is_left_to_blas(pk_context *ctx, const pk_zgemm_problem *p)
{
    const bool needs_its_threads =
        ctx->pool == PK_BLAS_POOL && pk_is_work_for_team(pk_z_unpacked_nanoseconds(p), ctx->threads);
    return PK_CAN_USE_CBLAS(0) && (needs_its_threads || suits_small_kernels_of_blas(ctx, p));
}

/* Against the blocked and the short products; measured on two Zen 5 cores. */
static bool is_skinny(pk_context *ctx, const pk_zgemm_problem *p)
{
    const int64_t few = pk_min(p->m, p->n);
    if (few > PK_Z_MOST_SKINNY_COLS || p->k == 0)
        return false;
    if (!PK_Z_IS_BUILTIN)
        return few == 1 || pk_z_wastes_tiles(ctx, p->m, p->n);
    const int64_t least_k = p->m < p->n ? PK_Z_MOST_SHORT_K + 1 : PK_Z_IS_COMPLEX ? 8 * few : few + 1;
    return !is_left_to_blas(ctx, p) && (few == 1 || p->k >= pk_min(least_k, PK_Z_MOST_SHORT_K + 1));
}

pk_status pk_z_multiply_blocked(pk_context *ctx, const pk_zgemm_problem *p, void *scratch)
{
    if (is_skinny(ctx, p))
        return pk_z_multiply_skinny(ctx, p, scratch);
    if (PK_Z_IS_BUILTIN && p->k > 0 && p->k <= PK_Z_MOST_SHORT_K && !is_left_to_blas(ctx, p))
        return pk_z_multiply_short(ctx, p, scratch);
    const pk_z_blas_operand a = pk_z_for_blas(p->a);
    const pk_z_blas_operand b = pk_z_for_blas(p->b);
    if (p->k > 0 && a.exists && b.exists)
        PK_TRY_CBLAS(by_cblas(p, a, b), p->m | p->n | p->k | a.ld | b.ld | p->c.col_stride);
    if (!scratch)
        return pk_zgemm_native_cpu(ctx, p);
    pk_z_multiply_alone(ctx, p, scratch);
    return PK_SUCCESS;
}

pk_status pk_zgemm_cpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    if (PK_Z_IS_BUILTIN && pk_z_is_small(ctx, PK_CPU_SINGLE, p))
        return pk_z_multiply_one_small(ctx, p);
    return pk_z_multiply_blocked(ctx, p, NULL);
}

int64_t pk_z_blocked_scratch_bytes(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    const int64_t unpacked = pk_max(pk_z_skinny_scratch_bytes(), PK_Z_IS_BUILTIN ? PK_Z_MOST_SHORT_SCRATCH : 0);
    return pk_max(unpacked, (int64_t)pk_z_native_scratch_bytes(ctx, m, n, k));
}

int64_t pk_z_gemm_scratch_bytes(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    return pk_max(PK_Z_IS_BUILTIN ? PK_Z_MOST_SMALL_SCRATCH : 0, pk_z_blocked_scratch_bytes(ctx, m, n, k));
}

pk_need pk_zgemm_need_cpu(const pk_context *ctx, int64_t size)
{
    return pk_need_bytes(pk_most_threads(ctx) * pk_z_gemm_scratch_bytes(ctx, size, size, size));
}

bool pk_zgemm_is_emulated_cpu(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    (void)ctx, (void)m, (void)n, (void)k;
    return false;
}
