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

PK_INLINE pk_z_t pk_z_narrow(float x)
{
    const pk_z_t rounded = {pk_round_to_half(x)};
    return rounded;
}

//% include "common/in_float.h"
