/* From elements to their residues, and back from the residues' sums by the Chinese remainder theorem. */
//% set needs_residues = true
#include "blas/emulation/zemulation.cuh"

using namespace pk_gpu;

namespace {

__constant__ residue_system SYSTEM = RESIDUE_SYSTEM;
using plane = residue_system::plane;

/* --- To residues */

constexpr int RUN = 4; /* of elements of a line, whose residues a thread stores at once */
constexpr int RUNS = modular::SLICE / RUN;
constexpr int LINES = THREADS / RUNS; /* of a block */

/* The sum, plus the dot product of two vectors of four signed bytes. */
__device__ int add_dot_of_bytes(int sum, int a, int b)
{
#ifdef __NVCC__
    return __dp4a(a, b, sum);
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += (int8_t)(a >> shift) * (int8_t)(b >> shift);
    return sum;
#endif
}

/* To a multiple of a power of two, for a number below 2^51 times that. */
__device__ double rounded_to(double unit, double x) { return x + 0x1.8p52 * unit - 0x1.8p52 * unit; }

/* The nearest integer to the scaled sum of the terms, in base 256 with signed digits. */
__device__ void to_digits(const double (&terms)[TERMS], const pk_z_line &line, int *digits, bool &is_rounded)
{
    double words[WORDS] = {};
    for (const double term : terms) {
        double rest = term * line.scale;
        is_rounded |= rint(rest) * line.unit != term;
        double unit = 1;
        for (int w = 1; w < WORDS; w++)
            unit *= 0x1p32;
#pragma unroll
        for (int w = WORDS - 1; w > 0; w--, unit /= 0x1p32) {
            const double piece = rounded_to(unit, rest);
            words[w] += piece / unit;
            rest -= piece;
        }
        words[0] += rest;
    }
    constexpr uint32_t BIAS = 0x80808080; /* makes each digit an unsigned byte */
    int64_t carry = 0;
#pragma unroll
    for (int w = 0; w < WORDS; w++) {
        carry += __double2ll_rn(words[w]) + BIAS;
        digits[w] = (int)((uint32_t)carry ^ BIAS);
        carry >>= 32;
    }
}

/* Its modulus in levels, rounded down by more than the errors of floats. */
__device__ int magnitude_of(const expansion &x, double levels_per_unit, int most_levels)
{
    float squares = 0;
    for (const auto &part : x.terms) {
        double value = 0;
        for (const double term : part)
            value += term;
        const float levels = (float)(value * levels_per_unit);
        squares = PARTS == 1 ? fabsf(levels) : squares + levels * levels;
    }
    return (int)fminf((PARTS == 1 ? squares : sqrtf(squares)) * (1 - 0x1p-16F), (float)most_levels);
}

__global__ void take_residues(const PK_GRID_CONSTANT pk_z_matrix x, pk_z_line *lines, modular::factor residues)
{
    /* Neighbouring blocks read neighbouring memory. */
    const unsigned groups = pk_divide_up(x.rows, LINES);
    const unsigned slices = pk_divide_up(x.cols, modular::SLICE);
    const int64_t i = (x.row_stride == 1 ? blockIdx.x % groups : blockIdx.x / slices) * LINES + threadIdx.x / RUNS;
    const int64_t first =
        ((x.row_stride == 1 ? blockIdx.x / groups : blockIdx.x % slices) * RUNS + threadIdx.x % RUNS) * RUN;
    if (i >= x.rows)
        return;
    const pk_z_line line = lines[i];
    const double levels_per_unit = line.scale / line.level;

    int digits[RUN][PARTS * WORDS];
    uint32_t magnitudes = 0;
    bool is_rounded = false;
#pragma unroll
    for (int e = 0; e < RUN; e++) {
        expansion element(x, i, pk_min(first + e, x.cols - 1));
        if (first + e >= x.cols || line.scale == 0)
            element = {};
#pragma unroll
        for (int part = 0; part < PARTS; part++)
            to_digits(element.terms[part], line, digits[e] + part * WORDS, is_rounded);
        magnitudes |= magnitude_of(element, levels_per_unit, line.most_levels) << 8 * e;
    }
    if (is_rounded && !line.is_rounded)
        lines[i].is_rounded = true;

    int8_t *place = residues.at(i, first);
#pragma unroll
    for (const plane &p : SYSTEM.planes) {
        uint32_t run = 0;
#pragma unroll
        for (int e = 0; e < RUN; e++) {
            int sum = 0;
#pragma unroll
            for (int w = 0; w < PARTS * WORDS; w++)
                sum = add_dot_of_bytes(sum, digits[e][w], p.powers[w]);
            run = __byte_perm(run, p.modulus.short_remainder(sum), 0x4321); /* shifts the new byte in from the top */
        }
        *reinterpret_cast<uint32_t *>(place) = run;
        place += residues.plane_stride;
    }
    *reinterpret_cast<uint32_t *>(place) = magnitudes;
}

/* --- Back from residues */

/* The limbs add up to the wanted integer, and a multiple of the moduli's product. */
__device__ void to_terms(const double (&limbs)[LIMBS], double unit, double *terms)
{
    double estimate = 0;
    for (const double limb : limbs)
        estimate += limb;
    const double multiple = rint(estimate * (1 / PRODUCT_OF_MODULI));
    double sums[TERMS + 1] = {}; /* each takes the rounding errors of the one before */
#pragma unroll
    for (int l = LIMBS - 1; l >= 0; l--) {
        double rest = fma(-multiple, SYSTEM.product_limbs[l], limbs[l]);
#pragma unroll
        for (int t = 0; t < TERMS; t++) {
            const double sum = sums[t] + rest;
            const double taken = sum - sums[t];
            rest = (sums[t] - (sum - taken)) + (rest - taken);
            sums[t] = sum;
        }
        sums[TERMS] += rest;
    }
    sums[TERMS - 1] += sums[TERMS];
#pragma unroll
    for (int t = 0; t < TERMS; t++)
        terms[t] = sums[t] * unit;
}

__global__ void reconstruct(const PK_GRID_CONSTANT pk_z_emulated_block block)
{
    const pk_zgemm_problem &p = block.whole;
    const unsigned at = blockIdx.x * THREADS + threadIdx.x;
    const int64_t i = block.i.begin + at % (unsigned)block.sums.ld;
    const int64_t j = block.j.begin + at / (unsigned)block.sums.ld;
    if (i >= block.i.end || j >= block.j.end || pk_z_is_implied(&p.c, i, j) || block.falls_back.at(i, j))
        return;

    double limbs[PARTS][LIMBS] = {};
    const int8_t *sum = block.sums.residues + modular::sums::place_of(at);
#pragma unroll
    for (const plane &each : SYSTEM.planes) {
        const double residue = *sum;
#pragma unroll
        for (int e = 0; e < PARTS * LIMBS; e++)
            limbs[e / LIMBS][e % LIMBS] = fma(residue, each.weights[e / LIMBS][e % LIMBS], limbs[e / LIMBS][e % LIMBS]);
        sum += block.sums.plane_stride;
    }
    double terms[PARTS * TERMS];
#pragma unroll
    for (int part = 0; part < PARTS; part++)
        to_terms(limbs[part], block.rows[i].unit * block.cols[j].unit, terms + part * TERMS);
    pk_z_t *const c = pk_z_element(&p.c, i, j);
    *c = pk_z_updated(c, p.alpha, pk_z_from_doubles(terms), p.beta);
}

} // namespace

pk_status pk_gpu::pk_z_take_residues(pk_context *ctx, const pk_z_matrix &x, pk_z_line *rows, modular::factor residues)
{
    const int64_t blocks = pk_divide_up(x.rows, LINES) * pk_divide_up(x.cols, modular::SLICE);
    return launch(ctx, take_residues, launch_shape{blocks, THREADS, 0}, x, rows, residues);
}

pk_status pk_gpu::pk_z_reconstruct(pk_context *ctx, const pk_z_emulated_block &block)
{
    return launch(ctx, reconstruct, launch_shape{blocks_for(block.sums.plane_stride), THREADS, 0}, block);
}
