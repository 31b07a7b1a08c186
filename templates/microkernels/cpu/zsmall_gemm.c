/* There is a kernel for each width of vector, and each tile of so many vectors by so many columns that the registers
 * hold. Where rows do not fill the last vector, it moves back and overlaps the one before; AVX-512 masks a lone one. A
 * complex column counts as two, its real and its imaginary parts, whose sums are joined at the end. */
#include "microkernels/cpu/zsmall_gemm.h"

//% if type.builtin
#if PK_Z_IS_BUILTIN
#include "cpu/intrinsics.h"

PK_INLINE void prefetch_and_stream(round_of_items *r, int64_t item, int64_t tile)
{
    const int64_t line = tile * r->lines;
    const char *at[OPERANDS];
    PK_UNROLL
    for (int x = A; x < OPERANDS; x++)
        at[x] = r->next[x][item] + line * r->prefetch_step[x];
    for (int64_t left = r->lines; left > 0; left--) {
        PK_UNROLL
        for (int x = A; x < OPERANDS; x++) {
            __builtin_prefetch(at[x], 0, 3);
            at[x] += r->prefetch_step[x];
        }
    }
    pk_trickle_lines(&r->earlier_c, r->lines);
}

enum { W4 = 4, W8 = 8, W16 = 16, W32 = 32, W64 = 64 };
enum { V1 = 1, V2, V3, V4 };
enum { C1 = 1, C2, C3, C4, C5, C6, C7, C8 };

/* A narrow vector serves only columns of less than two of its kind. */
#define IS_NEEDED(registers, widest, width, vectors, columns)                                                          \
    ((width) >= sizeof(scalar) && (width) <= (int)(widest) &&                                                          \
     (vectors) <= ((width) == (int)(widest) ? MOST_VECTORS : 2) && (vectors) * (columns)*PARTS <= (registers)*3 / 4 && \
     (vectors) <= 2 + (registers) / 16)

//% set widths = {"portable": ["w4", "w8", "w16"], "avx2": ["w4", "w8", "w16", "w32"], "avx512": ["w64"]}
//% for isa in instruction_sets
//% call each(avx2=[isa])
//% call each(w32=widths[isa])
typedef part vector_avx2_w32 __attribute__((vector_size(W32 < sizeof(scalar) ? sizeof(scalar) : W32)));
typedef vector_avx2_w32 loose_avx2_w32 __attribute__((aligned(1), may_alias));

/* x + i y, or x - i y, of vectors of complex numbers. */
PK_INLINE PK_TARGET_AVX2 vector_avx2_w32 join_avx2_w32(vector_avx2_w32 x, vector_avx2_w32 y, part sign)
{
    vector_avx2_w32 turned = y;
    vector_avx2_w32 signs = y;
    PK_UNROLL
    for (size_t i = 0; i < sizeof y / sizeof sign; i++) {
        turned[i] = y[i ^ (PARTS - 1)];
        signs[i] = i % 2 ? 1 : -1;
    }
    return x + turned * (signs * sign);
}

PK_INLINE PK_TARGET_AVX2 vector_avx2_w32 times_avx2_w32(const scalar *factor, vector_avx2_w32 x)
{
    const part *const parts = (const part *)factor;
    return PARTS == 1 ? x * parts[0] : join_avx2_w32(x * parts[0], x * parts[PARTS - 1], 1);
}

PK_INLINE PK_TARGET_AVX2 void tile_avx2_w32(const round_of_items *r, const char *a, const char *b, char *c,
                                            int64_t last_vector, int vectors, int columns)
{
    typedef vector_avx2_w32 vector;
#define AT(column, v) ((column) + ((v) == vectors - 1 ? last_vector : (v) * (int64_t)sizeof(vector)))
#define LOAD(column, v)                                                                                                \
    (vectors == 1 ? PK_LOAD_LANES_AVX2(loose_avx2_w32, column, mask) : *(const loose_avx2_w32 *)AT(column, v))
    const uint16_t mask = r->mask;
    vector sums[MOST_COLUMNS * PARTS][MOST_VECTORS];
    PK_UNROLL
    for (int e = 0; e < columns * PARTS * vectors; e++)
        sums[e / vectors][e % vectors] = (vector){0};
    for (int64_t l = r->k; l > 0; l--, a += r->lda, b += r->b_row_stride) {
        vector left[MOST_VECTORS];
        PK_UNROLL
        for (int v = 0; v < vectors; v++)
            left[v] = LOAD(a, v);
        PK_UNROLL
        for (int j = 0; j < columns * PARTS; j++) {
            PK_UNROLL
            for (int v = 0; v < vectors; v++)
                sums[j][v] += left[v] * ((const part *)(b + j / PARTS * r->b_col_stride))[j % PARTS];
        }
    }
    PK_UNROLL
    for (int e = 0; e < columns * vectors; e++) {
        const int j = e / vectors * PARTS;
        const int v = e % vectors;
        sums[e / vectors][v] = PARTS == 1 ? sums[j][v] : join_avx2_w32(sums[j][v], sums[j + PARTS - 1][v], r->b_sign);
    }
    const int64_t ldc = r->ldc;
    if (__builtin_expect(!r->is_plain, false)) {
        if (!pk_z_is_one(r->alpha)) {
            PK_UNROLL
            for (int e = 0; e < columns * vectors; e++)
                sums[e / vectors][e % vectors] = times_avx2_w32(&r->alpha, sums[e / vectors][e % vectors]);
        }
        if (!pk_z_is_zero(r->beta)) {
            PK_UNROLL
            for (int e = 0; e < columns * vectors; e++) {
                const vector old = LOAD(c + e / vectors * ldc, e % vectors);
                sums[e / vectors][e % vectors] +=
                    PARTS > 1 && pk_z_is_one(r->beta) ? old : times_avx2_w32(&r->beta, old);
            }
        }
    }
    PK_UNROLL
    for (int e = 0; e < columns * vectors; e++) {
        if (vectors == 1)
            PK_STORE_LANES_AVX2(loose_avx2_w32, c + e * ldc, mask, sums[e][0]);
        else
            *(loose_avx2_w32 *)AT(c + e / vectors * ldc, e % vectors) = sums[e / vectors][e % vectors];
    }
#undef LOAD
#undef AT
}

/* Matrices of a single tile, with a square B. Keeping count would be most of their work, so nothing is read again. */
PK_INLINE PK_TARGET_AVX2 void multiply_tiny_avx2_w32(round_of_items *r, int order)
{
    const round_of_items fixed = {order,  r->lda,          r->b_row_stride,  r->b_col_stride,
                                  r->ldc, .mask = r->mask, .is_plain = true, .b_sign = r->b_sign};
    char *const *const matrices[] = {r->matrices[A], r->matrices[B], r->matrices[C]};
    for (int64_t item = 0; item < r->items;) {
        if (r->lines > 0)
            prefetch_and_stream(r, item, 0);
        for (const int64_t end = pk_min(item + r->prefetch_items, r->items); item < end; item++)
            tile_avx2_w32(&fixed, matrices[A][item], matrices[B][item], matrices[C][item], 0, 1, order);
    }
}

//% call each(v2=["v1", "v2", "v3", "v4"])
//% call each(c3=["c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8"])
__attribute__((unused)) PK_TARGET_AVX2 static void multiply_avx2_w32_v2_c3(round_of_items *r, const row_panel *s)
{
    if (V2 == 1 && (int)C3 <= MOST_TINY && s->is_whole && r->is_plain && r->k == C3) {
        multiply_tiny_avx2_w32(r, C3);
        return;
    }
    for (int64_t item = 0; item < r->items; item++) {
        const char *const a = r->matrices[A][item] + s->start[A];
        const char *b = r->matrices[B][item] + s->start[B];
        char *c = r->matrices[C][item] + s->start[C];
        for (int64_t tile = 0;; b += C3 * r->b_col_stride, c += C3 * r->ldc) {
            if (r->lines > 0 && (item & (r->prefetch_items - 1)) == 0)
                prefetch_and_stream(r, item, s->earlier_tiles + tile);
            tile_avx2_w32(r, a, b, c, V2 == 1 ? 0 : s->last_vector, V2, C3);
            if (++tile == s->tiles)
                break;
        }
    }
}

//% endcall
//% endcall
//% endcall
//% endcall
//% endfor
kernels_by_shape pk_z_small_gemm_kernels[][5] = {
    //% for isa in instruction_sets
    //% call each(avx2=[isa])
    //% call each(w32=widths[isa])
    //% call each(v2=["v1", "v2", "v3", "v4"])
    //% call each(c3=["c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8"])
    [PK_ISA_AVX2][(W32 > 4) + (W32 > 8) + (W32 > 16) + (W32 > 32)][V2 - 1][C3 - 1] =
        IS_NEEDED(PK_REGISTERS_AVX2, PK_VECTOR_BYTES_AVX2, W32, V2, C3) ? multiply_avx2_w32_v2_c3 : NULL,
    //% endcall
    //% endcall
    //% endcall
    //% endcall
    //% endfor
};
#endif
//% endif
