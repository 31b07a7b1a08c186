/* Runs of a narrow type's elements to and from scalars, by the processor's own instructions where it has any. */
#ifndef PK_Z_WIDEN_H
#define PK_Z_WIDEN_H

#include "core/zscalar.h"
#include "cpu/isa.h"

//% if type.builtin and type.gpu_blas in ["h", "b"]
#include "cpu/halves.h"
//% endif

//% call each(avx2=instruction_sets)
/** Of as many scalars as fill a vector. */
PK_INLINE PK_TARGET_AVX2 void pk_z_widen_vector_avx2(const pk_z_t *restrict from, pk_z_scalar_t *restrict to)
{
    enum { COUNT = (PK_VECTOR_BYTES_AVX2 + sizeof *to - 1) / sizeof *to };
    //% if type.builtin and type.gpu_blas in ["h", "b"]
#if PK_Z_IS_NARROW
    if (PK_HALVES_AVX2.widen) {
        (PK_Z_GPU_BLAS == 'h' ? PK_HALVES_AVX2.widen : PK_HALVES_AVX2.widen_bfloat16)((const uint16_t *)from, to,
                                                                                      COUNT);
        return;
    }
#endif
    //% endif
    PK_VECTORIZE
    for (int i = 0; i < COUNT; i++)
        to[i] = pk_z_widen(from[i]);
}

PK_INLINE PK_TARGET_AVX2 void pk_z_narrow_vector_avx2(const pk_z_scalar_t *restrict from, pk_z_t *restrict to)
{
    enum { COUNT = (PK_VECTOR_BYTES_AVX2 + sizeof *from - 1) / sizeof *from };
    //% if type.builtin and type.gpu_blas == "h"
#if PK_Z_IS_NARROW
    if (PK_HALVES_AVX2.narrow) {
        PK_HALVES_AVX2.narrow(from, (uint16_t *)to, COUNT);
        return;
    }
#endif
    //% endif
    PK_VECTORIZE
    for (int i = 0; i < COUNT; i++)
        to[i] = pk_z_narrow(from[i]);
}

/* In a run of any length, the last vector moves back. */

PK_INLINE PK_TARGET_AVX2 void pk_z_widen_run_avx2(const pk_z_t *from, pk_z_scalar_t *to, int64_t count)
{
    const int64_t lanes = pk_divide_up(PK_VECTOR_BYTES_AVX2, sizeof *to);
    for (int64_t i = 0; count >= lanes && i < count; i += lanes)
        pk_z_widen_vector_avx2(from + pk_min(i, count - lanes), to + pk_min(i, count - lanes));
    for (int64_t i = 0; count < lanes && i < count; i++)
        to[i] = pk_z_widen(from[i]);
}

PK_INLINE PK_TARGET_AVX2 void pk_z_narrow_run_avx2(const pk_z_scalar_t *from, pk_z_t *to, int64_t count)
{
    const int64_t lanes = pk_divide_up(PK_VECTOR_BYTES_AVX2, sizeof *from);
    for (int64_t i = 0; count >= lanes && i < count; i += lanes)
        pk_z_narrow_vector_avx2(from + pk_min(i, count - lanes), to + pk_min(i, count - lanes));
    for (int64_t i = 0; count < lanes && i < count; i++)
        to[i] = pk_z_narrow(from[i]);
}

//% endcall
#endif
