/* What a GPU's products share. */
#ifndef PK_Z_GEMM_GPU_CUH
#define PK_Z_GEMM_GPU_CUH

#include "gpu/layer.cuh"

#include "blas/gemm/zgemm.h"
#include "core/zvendor.h"

namespace pk_gpu {

/** Of one product or a batch; blas::DECLINED if the vendor cannot take it. */
pk_status pk_z_gemm_by_vendor(pk_context *ctx, const pk_zgemm_problem &p);
pk_status pk_z_gemm_batch_native(pk_context *ctx, const pk_zgemm_problem &p);

/** Of one product or a batch, whose C may have any strides. A factor may be a triangle, and so may C. */
pk_status pk_z_gemm_skinny(pk_context *ctx, const pk_zgemm_problem &given);

/** Whether that is faster than the native tiles. */
bool pk_z_is_skinny(const pk_context *ctx, int64_t m, int64_t n, int64_t k, int64_t count);
constexpr int64_t PK_Z_SKINNY_COLUMNS = sizeof(pk_z_scalar_t) <= 16 ? 16 : 8;

inline bool pk_z_is_skinny(const pk_context *ctx, const pk_zgemm_problem &p)
{
    if (p.a.uplo != PK_FULL || p.b.uplo != PK_FULL)
        return p.k > 0 && (p.a.uplo != PK_FULL ? p.n : p.m) <= PK_Z_SKINNY_COLUMNS;
    return pk_z_is_skinny(ctx, p.m, p.n, p.k, p.count);
}

/** Whether the native kernels are faster than the vendor's: they start sooner, and split a long sum more finely. */
inline bool pk_z_native_wins(const pk_context *ctx, const pk_zgemm_problem &p)
{
    constexpr int64_t SHALLOW = 96; /* for a tile that has all of k */
    const pk_vendor_limits limits = blas::limits_of(PK_Z_GPU_BLAS);
    const double elements = (double)p.m * (double)p.n * (double)p.count;
    return elements < (double)limits.gemm_elements_from ||
           (elements * (double)p.k < (double)limits.gemm_terms_from && (p.k <= SHALLOW || pk_z_is_skinny(ctx, p)));
}

/** A flag for each tile of C. */
struct pk_z_tile_mask {
    static constexpr int ORDER = sizeof(pk_z_scalar_t) <= 8 ? 128 : sizeof(pk_z_scalar_t) <= 16 ? 64 : 32;
    bool *flags;
    int64_t row_tiles;

    __device__ bool &at(int64_t i, int64_t j) const { return flags[i / ORDER + j / ORDER * row_tiles]; }
};

/** The native product, in the tiles that are flagged; without flags, in all. C may be a triangle. */
pk_status pk_z_gemm_in_tiles(pk_context *ctx, const pk_zgemm_problem &p, pk_z_tile_mask wanted);

/* Products on the integer units; see blas/emulation/zemulation.cuh. C may be a triangle, and a strided batch. */
#if PK_Z_CAN_BE_EMULATED
bool pk_z_emulates(const pk_context *ctx, int64_t m, int64_t n, int64_t k, int64_t count = 1);
pk_need pk_z_emulation_need(const pk_context *ctx, int64_t size);
pk_status pk_z_gemm_emulated(pk_context *ctx, const pk_zgemm_problem &p);
#else
inline bool pk_z_emulates(const pk_context *, int64_t, int64_t, int64_t, int64_t = 1) { return false; }
inline pk_need pk_z_emulation_need(const pk_context *, int64_t) { return PK_NO_NEED; }
inline pk_status pk_z_gemm_emulated(pk_context *, const pk_zgemm_problem &) { return blas::DECLINED; }
#endif

} // namespace pk_gpu

#endif
