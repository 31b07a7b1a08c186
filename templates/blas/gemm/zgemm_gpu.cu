/* One product on a GPU: emulated, the vendor's, or else Polykern's own, with tiles as large as still fill the GPU. */
#include "blas/gemm/zgemm_gpu.cuh"
#include "microkernels/gpu/zgemm_tile.cuh"

namespace {

/* Two blocks fit a multiprocessor if the sums leave half of a thread's 128 registers free. */
constexpr int blocks_resident(int edge) { return edge * edge * sizeof(pk_z_acc_t) <= 256 ? 2 : 1; }

template <int EDGE, int DEPTH>
__global__ void PK_LAUNCH_BOUNDS(blocks_resident(EDGE))
    multiply(const PK_GRID_CONSTANT pk_zgemm_problem p, int64_t row_tiles, int64_t col_tiles, pk_z_tile_mask wanted)
{
    constexpr int TILE = SIDE * EDGE;
    static_assert(pk_z_tile_mask::ORDER % TILE == 0, "a tile has one flag");
    for (int64_t tile = blockIdx.x; tile < row_tiles * col_tiles; tile += gridDim.x) {
        /* A triangle's tiles differ in depth: the deepest start first. */
        int64_t i = p.a.uplo != PK_FULL ? tile / col_tiles : tile % row_tiles;
        int64_t j = p.a.uplo != PK_FULL ? tile % col_tiles : tile / row_tiles;
        i = p.a.uplo == PK_LOWER ? row_tiles - 1 - i : i;
        j = p.b.uplo == PK_UPPER ? col_tiles - 1 - j : j;
        if (pk_z_is_implied(&p.c, i, j) || (wanted.flags != nullptr && !wanted.at(i * TILE, j * TILE)))
            continue;
        multiply_tile<EDGE, DEPTH>(p, i * TILE, j * TILE);
        __syncthreads();
    }
}

template <int EDGE, int DEPTH> pk_status launch_tiles(pk_context *ctx, const pk_zgemm_problem &p, pk_z_tile_mask wanted)
{
    const int64_t row_tiles = pk_divide_up(p.m, SIDE * EDGE);
    const int64_t col_tiles = pk_divide_up(p.n, SIDE * EDGE);
    return launch(ctx, multiply<EDGE, DEPTH>, row_tiles * col_tiles, p, row_tiles, col_tiles, wanted);
}

blas::matrices for_vendor(const pk_z_matrix &x, int64_t ld)
{
    return {{x.data, ld, x.holds_scalars}, x.batch_stride, x.pointers};
}

} // namespace

pk_status pk_gpu::pk_z_gemm_in_tiles(pk_context *ctx, const pk_zgemm_problem &p, pk_z_tile_mask wanted)
{
    const int64_t large_tiles = pk_divide_up(p.m, SIDE * LARGE_EDGE) * pk_divide_up(p.n, SIDE * LARGE_EDGE);
    const bool fills_the_gpu =
        (p.a.uplo != PK_FULL || p.b.uplo != PK_FULL ? 1 : 2) * large_tiles >= state_of(ctx).multiprocessors &&
        pk_min(p.m, p.n) > SIDE * SMALL_EDGE;
    const bool is_long = PK_Z_IS_COARSE && p.k > PK_Z_LONGEST_SUM;
    return fills_the_gpu && !is_long ? launch_tiles<LARGE_EDGE, LARGE_DEPTH>(ctx, p, wanted)
                                     : launch_tiles<SMALL_EDGE, SMALL_DEPTH>(ctx, p, wanted);
}

pk_status pk_zgemm_native_gpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    return pk_z_is_skinny(ctx, *p) ? pk_z_gemm_skinny(ctx, *p) : pk_z_gemm_in_tiles(ctx, *p, {});
}

pk_status pk_gpu::pk_z_gemm_by_vendor(pk_context *ctx, const pk_zgemm_problem &p)
{
    const pk_z_blas_operand a = pk_z_for_blas(p.a);
    const pk_z_blas_operand b = pk_z_for_blas(p.b);
    if (p.k == 0 || !a.exists || !b.exists)
        return blas::DECLINED;
    return blas::gemm_batch(ctx, PK_Z_GPU_BLAS, a.trans, b.trans, p.m, p.n, p.k, p.alpha, for_vendor(p.a, a.ld),
                            for_vendor(p.b, b.ld), p.beta, for_vendor(p.c, p.c.col_stride), p.count);
}

pk_status pk_zgemm_gpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    if (pk_z_emulates(ctx, p->m, p->n, p->k))
        return pk_z_gemm_emulated(ctx, *p);
    const pk_status status = pk_z_native_wins(ctx, *p) ? blas::DECLINED : pk_z_gemm_by_vendor(ctx, *p);
    return status == blas::DECLINED ? pk_zgemm_native_gpu(ctx, p) : status;
}

pk_need pk_zgemm_need_gpu(const pk_context *ctx, int64_t size)
{
    return pk_need_either(pk_z_vendor_need(), pk_z_emulation_need(ctx, size));
}

bool pk_zgemm_is_emulated_gpu(const pk_context *ctx, int64_t m, int64_t n, int64_t k)
{
    return pk_z_emulates(ctx, m, n, k);
}
