//% set prefix = "uppertest"
//% set description = "the upper half of a float, whose solves run in the library's s"
//% set epsilon = 2.0 ** -7
//% set fits_double = true
//% set scalar_type = "s"

typedef struct {
    uint16_t upper;
} pk_z_t;

PK_INLINE float pk_z_widen(pk_z_t x) { return pk_float_of_bits((uint32_t)x.upper << 16); }

PK_INLINE pk_z_t pk_z_narrow(float x)
{
    const uint32_t bits = pk_bits_of_float(x);
    const pk_z_t rounded = {(uint16_t)((isnan(x) ? bits | 1U << 22 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16)};
    return rounded;
}

//% include "common/in_float.h"
