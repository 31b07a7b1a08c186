/* Instruction sets. A kernel is compiled for each, inside `each(avx2=instruction_sets)`, and chosen at run time.
 * It takes and gives scalars by address: by value, GCC misaligns a type that needs more than 16 bytes. */
#ifndef PK_SRC_CPU_ISA_H
#define PK_SRC_CPU_ISA_H

#include "runtime/context.h"

enum {
    PK_CACHE_LINE = 64,
    PK_VECTOR_BYTES_PORTABLE = 16,
    PK_VECTOR_BYTES_AVX2 = 32,
    PK_VECTOR_BYTES_AVX512 = 64,
    PK_REGISTERS_PORTABLE = 16,
    PK_REGISTERS_AVX2 = 16,
    PK_REGISTERS_AVX512 = 32,
};

/* A short loop of constant length: written out in full, or as one vector operation. Clang finds the vector in the
 * written-out form; GCC needs the loop kept whole until it has vectorised it. */
#ifdef __clang__
#if __has_feature(undefined_behavior_sanitizer) /* written out with their checks, such loops take minutes to compile   \
                                                 */
#define PK_UNROLL
#else
#pragma clang diagnostic ignored "-Wpass-failed" /* a length may be constant in only some of a function's uses */
#define PK_UNROLL _Pragma("clang loop unroll(full)")
#endif
#define PK_VECTORIZE PK_UNROLL
#else
#define PK_UNROLL _Pragma("GCC unroll 32")
#define PK_VECTORIZE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

/* A loop of any length, none of whose steps reads what another writes. */
#ifdef __clang__
#define PK_INDEPENDENT
#else
#define PK_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* For a function that vectorises a type's operations, whose own short loops must first be written out. */
#ifdef __clang__
#define PK_UNROLLS_LOOPS
#else
#define PK_UNROLLS_LOOPS __attribute__((optimize("O3")))
#endif

#define PK_TARGET_PORTABLE

#ifdef __x86_64__
#define PK_TARGET_AVX2 __attribute__((target("avx2,fma,f16c")))
#ifdef __clang__
#define PK_TARGET_AVX512 __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,fma,f16c"), min_vector_width(512)))
#else
#define PK_TARGET_AVX512 __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,fma,f16c,prefer-vector-width=512")))
#endif
#define PK_FOR_ISA(ctx, name)                                                                                          \
    ((ctx)->isa == PK_ISA_AVX512 ? name##_avx512 : (ctx)->isa == PK_ISA_AVX2 ? name##_avx2 : name##_portable)
#else
#define PK_TARGET_AVX2 __attribute__((unused))
#define PK_TARGET_AVX512 __attribute__((unused))
#define PK_FOR_ISA(ctx, name) name##_portable
#endif

#endif
