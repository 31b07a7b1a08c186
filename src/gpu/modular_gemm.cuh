/* Exact products of 8-bit integers: C = A^T B modulo a number of its own in each plane, and in one more plane whole. */
#ifndef PK_SRC_GPU_MODULAR_GEMM_CUH
#define PK_SRC_GPU_MODULAR_GEMM_CUH

#include "gpu/launch.cuh"

namespace pk_gpu::modular {

constexpr int MOST_PLANES = 128;
constexpr int SLICE = 128;           /* of steps along k, to which the factors are padded with zeros */
constexpr int64_t DEEPEST = 1 << 16; /* so that a sum is at most 2^30 */
constexpr int GROUP = 64;            /* of lines; arrays have room for whole groups, and blocks start at one */

/** From 5 to 256. Its remainders are the least ones, from -128 to 127. */
class modulus {
    int value, shift, inverse, short_inverse;

    __host__ __device__ static constexpr int log2_below(int x) { return x <= 2 ? 0 : 1 + log2_below((x + 1) / 2); }
    __host__ __device__ static constexpr int divided(int bits, int x)
    {
        return (int)((((int64_t)1 << bits) + x / 2) / x);
    }

public:
    modulus() = default;
    __host__ __device__ constexpr modulus(int m)
        : value(m), shift(log2_below(m) - 1), inverse(divided(32 + shift, m)), short_inverse(divided(32, m))
    {
    }

    /** For a number up to 2^30. */
    __device__ int remainder(int x) const { return x - value * ((__mulhi(x, inverse) + (1 << (shift - 1))) >> shift); }

    /** For one below 2^23, in fewer instructions. */
    __device__ int short_remainder(int x) const
    {
        return x - value * (int)(((int64_t)x * short_inverse + ((int64_t)1 << 31)) >> 32);
    }
};

/** The columns, or lines, of A or of B. */
struct factor {
    int8_t *data;
    int64_t line_stride, slice_stride, plane_stride;
    int swizzle; /* a mask of the line's bits that exchange the 16-byte pieces of a slice */

    __device__ int8_t *at(int64_t line, int64_t step) const
    {
        return data + line * line_stride + step / SLICE * slice_stride + (step % SLICE ^ (line & swizzle) * 16);
    }
};

/** Column-major matrices. */
struct sums {
    int8_t *residues;
    int32_t *whole;   /* the last plane */
    int32_t *scratch; /* for the vendor's products of all planes */
    int64_t ld, plane_stride;

    /** Within a group, residues are in the order in which a warp's matrix instruction leaves them. */
    __device__ static unsigned place_of(unsigned at) { return (at & ~62U) | (at & 6) << 3 | (at & 56) >> 2; }
};

struct problem {
    int64_t m, n, k;
    factor a, b;
    sums c;
    bool adds;  /* to C */
    int planes; /* without the last */
    modulus moduli[MOST_PLANES];
};

/** Whether there is a kernel, Polykern's own or the vendor's. */
bool is_available(const pk_context *ctx);

/** How that kernel wants a factor of these sizes, which are whole groups and slices. It has no data yet. */
factor layout_of(const pk_context *ctx, int64_t lines, int64_t depth);

/** The integers of scratch for each element of C. */
int scratch_for(const pk_context *ctx, int planes);

/** May return blas::DECLINED. */
pk_status multiply(pk_context *ctx, const problem &p);

/* Polykern's own kernel, if the build has it for the context's GPU. A new context counts how many of its clusters fit
 * the current device at once; without the kernel, the count is left at 0. */
pk_status count_clusters(pk_context *ctx, int *count);
inline bool has_hopper_kernel(const pk_context *ctx) { return state_of(ctx).clusters > 0; }
pk_status multiply_on_hopper(pk_context *ctx, const problem &p);

} // namespace pk_gpu::modular

#endif
