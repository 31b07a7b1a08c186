//% set prefix = "recoded"
//% set description = "bfloat16 whose codes for 0 and 1 have changed places, so that blank memory is not zero"
//% set epsilon = 2.0 ** -7
//% set fits_double = true
//% set builtin = true
//% set scalar_type = "s"

typedef struct {
    uint16_t code;
} pk_z_t;

PK_INLINE uint32_t pk_z_recode(uint32_t bits) { return bits == 0 || bits == 0x3F80 ? bits ^ 0x3F80 : bits; }
PK_INLINE float pk_z_widen(pk_z_t x) { return pk_float_of_bits(pk_z_recode(x.code) << 16); }

PK_INLINE pk_z_t pk_z_narrow(float x)
{
    const uint32_t bits = pk_bits_of_float(x);
    const pk_z_t rounded = {(uint16_t)pk_z_recode((x != x ? bits | 1U << 22 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16)};
    return rounded;
}

//% include "common/in_float.h"
