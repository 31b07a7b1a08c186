//% set prefix = "b"
//% set description = "bfloat16, computed in float"
//% set epsilon = 2.0 ** -7
//% set fits_double = true
//% set builtin = true
//% set scalar_type = "s"
//% set gpu_blas = "b"
//% set higher = "s"

/** The upper half of a float. */
typedef struct {
    uint16_t bits;
} pk_z_t;

PK_INLINE float pk_z_widen(pk_z_t x) { return pk_float_of_bits((uint32_t)x.bits << 16); }

PK_INLINE pk_z_t pk_z_narrow(float x)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    pk_z_t rounded = {0};
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(rounded.bits) : "f"(x));
#else
    const uint32_t bits = pk_bits_of_float(x);
    const bool is_nan = (int32_t)(bits & 0x7FFFFFFF) > 255 << 23; /* rounding could carry it into an infinity */
    const pk_z_t rounded = {
        (uint16_t)(pk_choose_bits(is_nan, bits | 1U << 22, bits + 0x7FFF + (bits >> 16 & 1)) >> 16)};
#endif
    return rounded;
}

//% include "common/in_float.h"
