/* Between IEEE halves and floats, and from bfloat16, by the processor's own instructions. The count fills whole vectors
 * of floats. */
#ifndef PK_SRC_CPU_HALVES_H
#define PK_SRC_CPU_HALVES_H

#include "cpu/intrinsics.h"

typedef struct {
    void (*widen)(const uint16_t *from, float *to, int count);
    void (*narrow)(const float *from, uint16_t *to, int count);
    void (*widen_bfloat16)(const uint16_t *from, float *to, int count);
} pk_half_instructions;

#define PK_HALVES_PORTABLE ((pk_half_instructions){NULL, NULL, NULL})

#ifdef __x86_64__
PK_TARGET_AVX2 static inline void pk_widen_halves_avx2(const uint16_t *from, float *to, int count)
{
    PK_UNROLL
    for (int i = 0; i < count; i += 8)
        _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(from + i))));
}

PK_TARGET_AVX2 static inline void pk_narrow_halves_avx2(const float *from, uint16_t *to, int count)
{
    PK_UNROLL
    for (int i = 0; i < count; i += 8)
        _mm_storeu_si128((__m128i *)(to + i), _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
}

PK_TARGET_AVX512 static inline void pk_widen_halves_avx512(const uint16_t *from, float *to, int count)
{
    PK_UNROLL
    for (int i = 0; i < count; i += 16)
        _mm512_storeu_ps(to + i, _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)(from + i))));
}

PK_TARGET_AVX512 static inline void pk_narrow_halves_avx512(const float *from, uint16_t *to, int count)
{
    PK_UNROLL
    for (int i = 0; i < count; i += 16)
        _mm256_storeu_si256((__m256i *)(to + i), _mm512_cvtps_ph(_mm512_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
}

PK_TARGET_AVX2 static inline void pk_widen_bfloat16_avx2(const uint16_t *from, float *to, int count)
{
    for (int i = 0; i < count; i += 8)
        _mm256_storeu_si256((__m256i *)(to + i),
                            _mm256_slli_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(from + i))), 16));
}

PK_TARGET_AVX512 static inline void pk_widen_bfloat16_avx512(const uint16_t *from, float *to, int count)
{
    for (int i = 0; i < count; i += 16)
        _mm512_storeu_si512(
            to + i, _mm512_slli_epi32(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)(from + i))), 16));
}

#define PK_HALVES_AVX2 ((pk_half_instructions){pk_widen_halves_avx2, pk_narrow_halves_avx2, pk_widen_bfloat16_avx2})
#define PK_HALVES_AVX512                                                                                               \
    ((pk_half_instructions){pk_widen_halves_avx512, pk_narrow_halves_avx512, pk_widen_bfloat16_avx512})
#else
#define PK_HALVES_AVX2 PK_HALVES_PORTABLE
#define PK_HALVES_AVX512 PK_HALVES_PORTABLE
#endif

#endif
