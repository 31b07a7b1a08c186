/* A product on a GPU's 8-bit integer units, by the method of Ozaki, Uchino and Imamura (arXiv 2504.08009), with a
 * guard.
 *
 * Each row of A and column of B, a line, is scaled by a power of two to a length just below RADIUS, and rounded to
 * integers. Their product is found exactly, from the products of their residues. So only that rounding can lose
 * accuracy. One more product, of magnitudes rounded down, bounds |A||B| from below, and the guard passes a tile of C if
 * every error is within sqrt(k) eps times that bound. The other tiles fall back on the native kernel.
 *
 * Scales belong to whole lines, tiles have fixed places, and integer sums are exact: no bit depends on the blocking. */
//% set needs_residues = true
#ifndef PK_Z_EMULATION_CUH
#define PK_Z_EMULATION_CUH

#include "gpu/modular_gemm.cuh"

#include "blas/emulation/zmoduli.cuh"
#include "blas/gemm/zgemm_gpu.cuh"

namespace pk_gpu {

struct pk_z_line {
    double scale, unit; /* a power of two and its inverse. The scale is 0 if the line cannot be scaled. */
    double norm;        /* at least the 1-norm of the scaled line, before and after its rounding; or NaN, likewise */
    double level;       /* what 1 stands for among its magnitudes, once scaled */
    int most_levels;
    bool is_rounded; /* unless all of its scaled elements are integers */
};

/** The sums that a line's scale comes from. Squares are also taken of scaled elements, so that one sum is in range. */
struct pk_z_line_sums {
    double sizes, nonzeros;
    double squares, squares_of_tiny, squares_of_huge;
};

/** A block of a product, whose integer sums are complete. */
struct pk_z_emulated_block {
    pk_zgemm_problem whole;
    const pk_z_line *rows, *cols; /* of the whole */
    pk_z_tile_mask falls_back;    /* likewise */
    pk_span i, j;                 /* the block's place; it starts at a tile's corner */
    modular::sums sums;           /* the whole ones are the magnitudes', or NULL if the vendor declined */
};

/** For so many lines, `scratch` has pk_z_line_sums_count(lines) elements. */
pk_status pk_z_scale_rows(pk_context *ctx, const pk_z_matrix &x, pk_z_line_sums *scratch, pk_z_line *rows);
int64_t pk_z_line_sums_count(int64_t lines);

/** Each row of X becomes a line of the planes, whose last has the magnitudes. Those that are rounded are marked. */
pk_status pk_z_take_residues(pk_context *ctx, const pk_z_matrix &x, pk_z_line *rows, modular::factor residues);

/** Sets the block's part of the mask, and counts its tiles. */
pk_status pk_z_guard(pk_context *ctx, const pk_z_emulated_block &block);

/** Updates C in the tiles that have passed the guard. */
pk_status pk_z_reconstruct(pk_context *ctx, const pk_z_emulated_block &block);

} // namespace pk_gpu

namespace {

/* An element as the sum of doubles. */
struct expansion {
    double terms[PARTS][TERMS];

    expansion() = default;

    __device__ expansion(const pk_z_matrix &x, int64_t i, int64_t j)
    {
        const pk_z_t element = *pk_z_element(&x, i, j);
        pk_z_to_doubles(x.conjugate ? pk_z_conj(element) : element, &terms[0][0]);
    }
};

} // namespace

#endif
