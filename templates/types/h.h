//% set prefix = "h"
//% set description = "IEEE half precision, computed in float"
//% set epsilon = 2.0 ** -10
//% set fits_double = true
//% set builtin = true
//% set scalar_type = "s"
//% set gpu_blas = "h"
//% set higher = "s"

typedef struct {
    uint16_t bits;
} pk_z_t;

PK_INLINE float pk_z_widen(pk_z_t x) { return pk_float_of_half(x.bits); }

/* It chooses with masks, so that loops over it vectorise on every processor. The exponents' biases differ by 112, and
 * the least normal half is 2^-14. NVIDIA's GPUs have an instruction for it. */
PK_INLINE pk_z_t pk_z_narrow(float x)
{
#ifdef __CUDA_ARCH__
    pk_z_t rounded = {0};
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(rounded.bits) : "f"(x));
#else
    const uint32_t size = pk_bits_of_float(x) & 0x7FFFFFFF;
    /* Adding one half leaves the float's last bit worth 2^-24, as a subnormal half's is. */
    const uint32_t subnormal = pk_bits_of_float(pk_float_of_bits(size) + 0.5F) - pk_bits_of_float(0.5F);
    const uint32_t normal = (size - (112U << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
    const uint32_t finite = pk_choose_bits((int32_t)size < 113 << 23, subnormal, normal);
    const uint32_t special = pk_choose_bits((int32_t)size > 255 << 23, 0x7E00, 0x7C00);
    const pk_z_t rounded = {
        (uint16_t)((pk_bits_of_float(x) >> 16 & 0x8000) | pk_choose_bits((int32_t)size < 143 << 23, finite, special))};
#endif
    return rounded;
}

//% include "common/in_float.h"
