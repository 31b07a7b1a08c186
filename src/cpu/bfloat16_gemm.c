/* Packing and micro-kernels for bfloat16. A factor is packed as [panel][square], and a square has 32 rows and 16 pairs
 * of steps. Those of A are [pair][row] and those of B [row][pair], which suits both instruction sets. */
#include "cpu/bfloat16.h"

#include "cpu/intrinsics.h"

#if PK_HAVE_BFLOAT16_ISA
#define TARGET_BFLOAT16 __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,avx512bf16")))
#define TARGET_AMX __attribute__((target("amx-tile,amx-bf16")))

enum {
    SIDE = PK_BFLOAT16_SIDE,
    PAIRS = SIDE / 2,
    LANES = 16,
};

typedef struct {
    _Alignas(PK_CACHE_LINE) uint32_t pairs[SIDE * PAIRS];
} square;

/* A square's place in memory: `count` lines of `length` contiguous numbers. The rest of it is zero. */
typedef struct {
    const uint16_t *first;
    int64_t apart, count, length;
} lines;

PK_TARGET_AVX512 PK_INLINE __m512i line_at(lines x, int64_t index)
{
    if (index >= x.count)
        return _mm512_setzero_si512();
    const uint16_t *const line = x.first + index * x.apart;
    __builtin_prefetch(line + SIDE * x.apart, 0, 2); /* the lines are too many for the processor to prefetch */
    return _mm512_maskz_loadu_epi16(x.length >= SIDE ? ~0U : (1U << x.length) - 1, line);
}

/* From lines that are rows, to [row][pair]. */
PK_TARGET_AVX512 PK_INLINE void copy_rows(lines x, square *out)
{
    for (int64_t row = 0; row < SIDE; row++)
        _mm512_store_si512(out->pairs + row * PAIRS, line_at(x, row));
}

/* From lines that are steps, to [pair][row]. */
PK_TARGET_AVX512 PK_INLINE void interleave_steps(lines x, square *out)
{
    const __m512i order = _mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7); /* unpacking keeps within 16 bytes */
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        const __m512i even = _mm512_permutexvar_epi64(order, line_at(x, 2 * pair));
        const __m512i odd = _mm512_permutexvar_epi64(order, line_at(x, 2 * pair + 1));
        _mm512_store_si512(out->pairs + pair * SIDE, _mm512_unpacklo_epi16(even, odd));
        _mm512_store_si512(out->pairs + pair * SIDE + LANES, _mm512_unpackhi_epi16(even, odd));
    }
}

/* From [outer][inner] to [inner][outer]. */
PK_INLINE void transpose(square *from, int64_t outer, int64_t inner, square *to)
{
    for (int64_t i = 0; i < outer; i += 4)
        for (int64_t j = 0; j < inner; j += 4) {
            uint32_t *const in = from->pairs + i * inner + j;
            uint32_t *const out = to->pairs + j * outer + i;
            pk_transpose_square((void *[]){out, out + outer, out + 2 * outer, out + 3 * outer},
                                (void *[]){in, in + inner, in + 2 * inner, in + 3 * inner}, 4);
        }
}

/* Reads memory in its own order. */
PK_TARGET_AVX512 static void pack(pk_bfloat16_factor x, bool is_a, square *out)
{
    const bool by_steps = x.row_stride == 1;
    const int64_t apart = by_steps ? x.step_stride : x.row_stride;
    const int64_t count = by_steps ? x.steps : x.rows;
    const int64_t length = by_steps ? x.rows : x.steps;
    const int64_t in_panel = pk_divide_up(x.steps, SIDE);
    for (int64_t line = 0; line < count; line += SIDE)
        for (int64_t at = 0; at < length; at += SIDE) {
            const lines from = {
                .first = x.data + line * apart + at, .apart = apart, .count = count - line, .length = length - at};
            square *const to = out + (by_steps ? at * in_panel + line : line * in_panel + at) / SIDE;
            square other_order;
            if (by_steps)
                interleave_steps(from, is_a ? to : &other_order);
            else
                copy_rows(from, is_a ? &other_order : to);
            if (by_steps && !is_a)
                transpose(&other_order, PAIRS, SIDE, to);
            if (!by_steps && is_a)
                transpose(&other_order, SIDE, PAIRS, to);
        }
}

/* A tile of sums, or at least so many of its columns, becomes the old one plus the product of two panels. */
typedef void micro_kernel(int64_t squares, int64_t cols, const square *a, const square *b, const float *old,
                          float *sums);

TARGET_BFLOAT16 static void micro_kernel_avx512(int64_t squares, int64_t cols, const square *a, const square *b,
                                                const float *old, float *sums)
{
    enum { WIDTH = 8, VECTORS = SIDE / LANES, HELD = WIDTH * VECTORS };
    for (int64_t col = 0; col < cols; col += WIDTH) {
        __m512 held[HELD];
        PK_UNROLL
        for (int v = 0; v < HELD; v++)
            held[v] = _mm512_load_ps(old + col * SIDE + v * LANES);
        for (int64_t s = 0; s < squares; s++)
            for (int64_t pair = 0; pair < PAIRS; pair++) {
                PK_UNROLL
                for (int v = 0; v < HELD; v++) {
                    const __m512i left = _mm512_load_si512(a[s].pairs + pair * SIDE + v % VECTORS * LANES);
                    const __m512i right = _mm512_set1_epi32((int)b[s].pairs[(col + v / VECTORS) * PAIRS + pair]);
                    held[v] = _mm512_dpbf16_ps(held[v], (__m512bh)left, (__m512bh)right);
                }
            }
        PK_UNROLL
        for (int v = 0; v < HELD; v++)
            _mm512_store_ps(sums + col * SIDE + v * LANES, held[v]);
    }
}

/* AMX's registers 0 to 3 hold the tile's quarters, 4 and 5 the halves of B's square, and 6 and 7 those of A's. */
TARGET_AMX static void micro_kernel_amx(int64_t squares, int64_t cols, const square *a, const square *b,
                                        const float *old, float *sums)
{
    enum { LONG_LINE = SIDE * sizeof(float), SHORT_LINE = PAIRS * sizeof(uint32_t), LATER = LANES * SIDE };
    (void)cols;
    _tile_loadd(0, old, LONG_LINE);
    _tile_loadd(1, old + LANES, LONG_LINE);
    _tile_loadd(2, old + LATER, LONG_LINE);
    _tile_loadd(3, old + LATER + LANES, LONG_LINE);
    for (int64_t s = 0; s < squares; s++) {
        _tile_loadd(4, b[s].pairs, SHORT_LINE);
        _tile_stream_loadd(6, a[s].pairs, LONG_LINE); /* B's panel stays in the first-level cache */
        _tile_dpbf16ps(0, 4, 6);
        _tile_stream_loadd(7, a[s].pairs + LANES, LONG_LINE);
        _tile_dpbf16ps(1, 4, 7);
        _tile_loadd(5, b[s].pairs + LANES * PAIRS, SHORT_LINE);
        _tile_dpbf16ps(2, 5, 6);
        _tile_dpbf16ps(3, 5, 7);
    }
    _tile_stored(0, sums, LONG_LINE);
    _tile_stored(1, sums + LANES, LONG_LINE);
    _tile_stored(2, sums + LATER, LONG_LINE);
    _tile_stored(3, sums + LATER + LANES, LONG_LINE);
}

/* GCC does not know which memory AMX's instructions touch, so this and release_amx are barriers to it. */
TARGET_AMX static void configure_amx(void)
{
    static const _Alignas(PK_CACHE_LINE) struct {
        uint8_t palette, reserved[15];
        uint16_t line_bytes[16];
        uint8_t lines[16];
    } full_registers = {
        .palette = 1, .line_bytes = {64, 64, 64, 64, 64, 64, 64, 64}, .lines = {16, 16, 16, 16, 16, 16, 16, 16}};
    _tile_loadconfig(&full_registers);
    __asm__ volatile("" : : "r"(&full_registers) : "memory");
}

TARGET_AMX static void release_amx(void)
{
    _tile_release();
    __asm__ volatile("" : : : "memory");
}

void pk_bfloat16_multiply(pk_bfloat16_isa isa, bool is_first, pk_bfloat16_factor a, pk_bfloat16_factor b,
                          void *a_scratch, void *b_scratch, float *sums)
{
    static const _Alignas(PK_CACHE_LINE) float zeros[SIDE * SIDE];
    micro_kernel *const kernel = isa == PK_BFLOAT16_AMX ? micro_kernel_amx : micro_kernel_avx512;
    const int64_t squares = pk_divide_up(a.steps, SIDE);
    pack(a, true, a_scratch);
    pack(b, false, b_scratch);
    if (isa == PK_BFLOAT16_AMX)
        configure_amx();
    for (int64_t j = 0; j < b.rows; j += SIDE)
        for (int64_t i = 0; i < a.rows; i += SIDE, sums += SIDE * SIDE)
            kernel(squares, pk_min(SIDE, b.rows - j), (square *)a_scratch + i / SIDE * squares,
                   (square *)b_scratch + j / SIDE * squares, is_first ? zeros : sums, sums);
    if (isa == PK_BFLOAT16_AMX)
        release_amx();
}
#endif
