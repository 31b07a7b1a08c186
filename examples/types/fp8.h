/* The Open Compute Project's E4M3: a sign, 4 bits of exponent with the bias 7, and 3 of fraction. It has no infinity,
 * and a result beyond 448 becomes NaN. It is narrow: routines compute in floats, and round once. */
//% set prefix = "fp8"
//% set description = "8-bit floating point, E4M3"
//% set epsilon = 2.0 ** -3
//% set infinity = false
//% set range = (-448, 448)
//% set fits_double = true
//% set builtin = true
//% set scalar_type = "s"

typedef struct {
    uint8_t bits;
} pk_z_t;

/* Both directions choose with masks, so that loops over them vectorise. The exponents' biases differ by 120. */

PK_INLINE float pk_z_widen(pk_z_t x)
{
    const uint32_t size = x.bits & 0x7FU;
    const uint32_t subnormal = pk_bits_of_float((float)(int32_t)size / 512);
    const uint32_t normal = pk_choose_bits(size == 0x7F, 0x7FC00000, (size << 20) + (120U << 23));
    return pk_float_of_bits((x.bits & 0x80U) << 24 | pk_choose_bits(size < 8, subnormal, normal));
}

PK_INLINE pk_z_t pk_z_narrow(float x)
{
    const uint32_t size = pk_bits_of_float(x) & 0x7FFFFFFF;
    /* Adding 2^14 leaves the float's last bit worth 2^-9, as a subnormal's is. */
    const uint32_t subnormal = pk_bits_of_float(pk_float_of_bits(size) + 16384) - pk_bits_of_float(16384);
    const uint32_t normal = (size - (120U << 23) + 0x7FFFF + (size >> 20 & 1)) >> 20;
    const uint32_t rounded = pk_choose_bits((int32_t)size < 121 << 23, subnormal, normal);
    const pk_z_t element = {(uint8_t)((pk_bits_of_float(x) >> 24 & 0x80) | (rounded < 0x7F ? rounded : 0x7F))};
    return element;
}

//% include "common/in_float.h"
