/* The choice of a kernel for modular products, and the way through the vendor's product of integers. */
#include "gpu/modular_gemm.cuh"

#include "vendor/gpu_blas.cuh"

namespace pk_gpu::modular {
namespace {

__global__ void reduce(const PK_GRID_CONSTANT problem p)
{
    const sums &c = p.c;
    for (int64_t at = this_thread(); at < c.plane_stride; at += all_threads()) {
        int8_t *const residues = c.residues + sums::place_of(at);
#pragma unroll 8
        for (int plane = 0; plane < p.planes; plane++) {
            const int64_t start = plane * c.plane_stride;
            residues[start] = (int8_t)p.moduli[plane].remainder(c.scratch[start + at] + (p.adds ? residues[start] : 0));
        }
        c.whole[at] = (int32_t)((uint32_t)c.scratch[p.planes * c.plane_stride + at] + (p.adds ? c.whole[at] : 0));
    }
}

blas::matrices for_vendor(const factor &x) { return {{x.data, x.line_stride}, x.plane_stride, nullptr}; }
int64_t padded(int64_t size) { return pk_round_up(size, blas::INTEGER_ALIGNMENT); }

} // namespace

bool is_available(const pk_context *ctx) { return has_hopper_kernel(ctx) || blas::has_integer_gemm(ctx); }

factor layout_of(const pk_context *ctx, int64_t lines, int64_t depth)
{
    return has_hopper_kernel(ctx) ? factor{nullptr, SLICE, lines * SLICE, lines * depth, 7}
                                  : factor{nullptr, depth, SLICE, lines * depth, 0};
}

int scratch_for(const pk_context *ctx, int planes) { return has_hopper_kernel(ctx) ? 0 : planes + 1; }

pk_status multiply(pk_context *ctx, const problem &p)
{
    if (has_hopper_kernel(ctx))
        return multiply_on_hopper(ctx, p);
    PK_TRY(blas::integer_gemm(ctx, padded(p.m), padded(p.n), padded(p.k), for_vendor(p.a), for_vendor(p.b),
                              {{p.c.scratch, p.c.ld}, p.c.plane_stride, nullptr}, p.planes + 1));
    return launch(ctx, reduce, blocks_for(p.c.plane_stride), p);
}

} // namespace pk_gpu::modular
