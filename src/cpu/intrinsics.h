/* The processor's own instructions, and masked loads and stores. Their header takes longer to compile than most sources
 * do, so include this only where it is needed. */
#ifndef PK_SRC_CPU_INTRINSICS_H
#define PK_SRC_CPU_INTRINSICS_H

#include "cpu/lanes.h"

/* `loose` is the vector's type without its alignment. */
#define PK_LOAD_LANES_PORTABLE(loose, from, mask) ((void)(mask), *(const loose *)(from))
#define PK_STORE_LANES_PORTABLE(loose, to, mask, value) ((void)(mask), *(loose *)(to) = (value))
#define PK_LOAD_LANES_AVX2 PK_LOAD_LANES_PORTABLE
#define PK_STORE_LANES_AVX2 PK_STORE_LANES_PORTABLE

#ifdef __x86_64__
#include <immintrin.h>

#define PK_LOAD_LANES_AVX512(loose, from, mask) ((loose)_mm512_maskz_loadu_ps(mask, from))
#define PK_STORE_LANES_AVX512(loose, to, mask, value) _mm512_mask_storeu_ps(to, mask, (__m512)(value))
#else
#define PK_LOAD_LANES_AVX512 PK_LOAD_LANES_PORTABLE
#define PK_STORE_LANES_AVX512 PK_STORE_LANES_PORTABLE
#endif

/* pk_pad fills up to a vector's bytes with the first `bytes` of `from`, which are whole elements, and then with zeros.
 * pk_copy_some copies the first `bytes` of a vector, a multiple of 4. Neither touches the memory beyond those. */

PK_INLINE void pk_pad_portable(void *to, size_t size, const void *from, size_t bytes, size_t element)
{
    memset(to, 0, size);
    for (size_t at = 0; at < bytes; at += element)
        memcpy((char *)to + at, (const char *)from + at, element);
}

PK_INLINE void pk_copy_some_portable(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }

#ifdef __x86_64__
PK_INLINE PK_TARGET_AVX2 __m256i pk_first_lanes(size_t bytes)
{
    return _mm256_cmpgt_epi32(_mm256_set1_epi32((int)bytes), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
}

PK_INLINE PK_TARGET_AVX2 void pk_pad_avx2(void *to, size_t size, const void *from, size_t bytes, size_t element)
{
    if (size == sizeof(__m256))
        _mm256_storeu_ps(to, _mm256_maskload_ps(from, pk_first_lanes(bytes)));
    else if (bytes == size)
        memcpy(to, from, size);
    else
        pk_pad_portable(to, size, from, bytes, element);
}

PK_INLINE PK_TARGET_AVX2 void pk_copy_some_avx2(void *to, const void *from, size_t bytes)
{
    _mm256_maskstore_ps(to, pk_first_lanes(bytes), _mm256_loadu_ps(from));
}

PK_INLINE PK_TARGET_AVX512 void pk_pad_avx512(void *to, size_t size, const void *from, size_t bytes, size_t element)
{
    if (size == sizeof(__m512))
        _mm512_storeu_ps(to, _mm512_maskz_loadu_ps(pk_mask_of((int64_t)bytes), from));
    else if (size == sizeof(__m256i) && element % 2 == 0)
        _mm256_storeu_si256(to, _mm256_maskz_loadu_epi16(pk_mask_of(2 * (int64_t)bytes), from));
    else
        pk_pad_portable(to, size, from, bytes, element);
}

PK_INLINE PK_TARGET_AVX512 void pk_copy_some_avx512(void *to, const void *from, size_t bytes)
{
    _mm512_mask_storeu_ps(to, pk_mask_of((int64_t)bytes), _mm512_loadu_ps(from));
}
#else
#define pk_pad_avx2 pk_pad_portable
#define pk_pad_avx512 pk_pad_portable
#define pk_copy_some_avx2 pk_copy_some_portable
#define pk_copy_some_avx512 pk_copy_some_portable
#endif

#endif
