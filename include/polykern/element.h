/* What type files are written with. */
#ifndef PK_ELEMENT_H
#define PK_ELEMENT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* PK_GPU_SOURCE is set by the GPU layer, for files that hold kernels. */
#ifdef PK_GPU_SOURCE
#define PK_INLINE static inline __host__ __device__
#elif defined(__GNUC__)
#define PK_INLINE static inline __attribute__((always_inline, unused))
#else
#define PK_INLINE static inline
#endif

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
#include <complex>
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

/** The number hi + lo, where hi is the double nearest to it. */
typedef struct {
    double hi, lo;
} pk_wide_real;

/** The form through which values enter and leave a type. A real type ignores im. */
typedef struct {
    pk_wide_real re, im;
} pk_wide;

PK_INLINE pk_wide pk_wide_make(double re, double im)
{
    pk_wide x = {{re, 0}, {im, 0}};
    return x;
}

PK_INLINE pk_wide_real pk_wide_negated(pk_wide_real x)
{
    pk_wide_real negated = {-x.hi, -x.lo};
    return negated;
}

/** A double whose conversion to a floating type of this many bytes rounds as x itself would. For a narrower type
 *  that is x rounded to odd, which never lands on a tie that x only comes near. */
PK_INLINE double pk_wide_round(pk_wide_real x, size_t bytes)
{
    uint64_t bits;
    memcpy(&bits, &x.hi, sizeof bits);
    if (bytes < sizeof(double) && x.lo != 0 && bits % 2 == 0)
        bits = (x.lo > 0) == (x.hi > 0) ? bits + 1 : bits - 1;
    memcpy(&x.hi, &bits, sizeof bits);
    return x.hi;
}

#endif
