/* What type files are written with. */
#ifndef PK_ELEMENT_H
#define PK_ELEMENT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* PK_GPU_SOURCE is set by <polykern/gpu.h>, for files that hold kernels. */
#ifdef PK_GPU_SOURCE
#define PK_INLINE static inline __host__ __device__
#elif defined(__GNUC__)
#define PK_INLINE static inline __attribute__((always_inline, unused))
#else
#define PK_INLINE static inline
#endif

/* For the functions that read and write text, which never run on a GPU. */
#define PK_HOST_INLINE static inline

#ifdef __cplusplus
#define PK_STATIC_ASSERT static_assert
#else
#define PK_STATIC_ASSERT __extension__ _Static_assert
#endif

/** The greatest of 8, 4, 2 and 1 that divides some sizes; pass them joined by |. */
#define PK_COMMON_SIZE(sizes) ((sizes) % 8 == 0 ? 8 : (sizes) % 4 == 0 ? 4 : (sizes) % 2 == 0 ? 2 : 1)

/* A complex number is the language's own, except in kernels, where it is a struct of the same layout. */
#ifdef PK_GPU_SOURCE
template <typename Real> struct pk_kernel_complex {
    Real re, im;
};
#define PK_COMPLEX(real) pk_kernel_complex<real>
#define PK_COMPLEX_MAKE(type, re, im) (type{re, im})
#define PK_COMPLEX_RE(x) ((x).re)
#define PK_COMPLEX_IM(x) ((x).im)
#elif defined(__cplusplus)
extern "C++" {
#include <complex>
}
#define PK_COMPLEX(real) std::complex<real>
#define PK_COMPLEX_MAKE(type, re, im) type(re, im)
#define PK_COMPLEX_RE(x) ((x).real())
#define PK_COMPLEX_IM(x) ((x).imag())
#else
#define PK_COMPLEX(real) real _Complex
#define PK_COMPLEX_MAKE(type, re, im) __builtin_complex(re, im)
#define PK_COMPLEX_RE(x) (__real__(x))
#define PK_COMPLEX_IM(x) (__imag__(x))
#endif

PK_INLINE uint32_t pk_bits_of_float(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

PK_INLINE float pk_float_of_bits(uint32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Choices without a branch. Compilers will not vectorise ?: where one side does floating-point arithmetic. */

PK_INLINE uint32_t pk_choose_bits(bool condition, uint32_t yes, uint32_t no)
{
    const uint32_t mask = 0 - (uint32_t)condition;
    return (yes & mask) | (no & ~mask);
}

/** The value of an IEEE half. The exponents' biases differ by 112, and the least normal half is 2^-14. */
PK_INLINE float pk_float_of_half(uint16_t bits)
{
#ifdef __CUDA_ARCH__
    float wide = 0;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
    return wide;
#else
    const uint32_t shifted = (uint32_t)(bits & 0x7FFF) << 13;
    const uint32_t subnormal = pk_bits_of_float(pk_float_of_bits(shifted + (113U << 23)) - 1.0F / 16384);
    const uint32_t normal = shifted + pk_choose_bits((int32_t)shifted >= 31 << 23, 224U << 23, 112U << 23);
    return pk_float_of_bits((uint32_t)(bits & 0x8000) << 16 |
                            pk_choose_bits((int32_t)shifted < 1 << 23, subnormal, normal));
#endif
}

/** The nearest half. It chooses with masks, so that loops over it vectorise on every processor. */
PK_INLINE uint16_t pk_round_to_half(float x)
{
#ifdef __CUDA_ARCH__
    uint16_t rounded = 0;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(rounded) : "f"(x));
#else
    const uint32_t size = pk_bits_of_float(x) & 0x7FFFFFFF;
    /* Adding one half leaves the float's last bit worth 2^-24, as a subnormal half's is. */
    const uint32_t subnormal = pk_bits_of_float(pk_float_of_bits(size) + 0.5F) - pk_bits_of_float(0.5F);
    const uint32_t normal = (size - (112U << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
    const uint32_t finite = pk_choose_bits((int32_t)size < 113 << 23, subnormal, normal);
    const uint32_t special = pk_choose_bits((int32_t)size > 255 << 23, 0x7E00, 0x7C00);
    const uint16_t rounded =
        (uint16_t)((pk_bits_of_float(x) >> 16 & 0x8000) | pk_choose_bits((int32_t)size < 143 << 23, finite, special));
#endif
    return rounded;
}

/** `value` if `test` is finite, else 0. */
PK_INLINE double pk_if_finite(double test, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= test - test == 0 ? ~(uint64_t)0 : 0; // NOLINT(misc-redundant-expression)
    memcpy(&value, &bits, sizeof bits);
    return value;
}

#endif
