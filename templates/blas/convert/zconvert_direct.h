/* Conversion in one pass, from one of the few formats that processors have built in. Only a real type whose values
 * fit a double has these kernels; any other spends its time on arithmetic, and gains nothing by them. */
#ifndef PK_Z_CONVERT_DIRECT_H
#define PK_Z_CONVERT_DIRECT_H

#include "core/zkernel.h"
#include "runtime/formats.h"

#define PK_Z_FORMAT PK_FORMAT_OF(PK_Z_GPU_BLAS)
#define PK_Z_CONVERTS_DIRECTLY (PK_Z_FITS_DOUBLE + !PK_Z_IS_COMPLEX + PK_Z_HAS_FROM_WIDE == 3)

/** B = A, where both are m x n and column-major. They may be the same array. */
typedef struct {
    int64_t m, n;
    pk_format format; /* of A */
    const void *a;
    int64_t lda;
    pk_z_t *b;
    int64_t ldb;
} pk_zconvert_direct_problem;

PK_KERNEL(pk_zconvert_direct, pk_zconvert_direct_problem);

/** Element i of an array, rounded once. */
PK_INLINE pk_z_t pk_z_converted(pk_format format, const void *array, int64_t i)
{
    //% if type.builtin and not type.complex
    if (format != PK_DOUBLE || PK_Z_FORMAT == PK_HALF || PK_Z_FORMAT == PK_BFLOAT16)
        return pk_z_narrow(pk_float_at(format, array, i));
    //% endif
    //% if "from_wide" in type.defined
    if (PK_Z_HAS_FROM_WIDE)
        return pk_z_from_wide(
            pk_wide_make(format == PK_DOUBLE ? ((const double *)array)[i] : pk_float_at(format, array, i), 0));
    //% endif
    (void)format, (void)array, (void)i;
    return pk_z_narrow(pk_z_zero());
}

#endif
