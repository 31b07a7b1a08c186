//% set prefix = "s"
//% set description = "single precision"
//% set epsilon = 2.0 ** -23
//% set fits_double = true
//% set builtin = true
//% set doubles = 1
//% set cblas = "s"
//% set gpu_blas = "s"
//% set lower = "h"
//% set higher = "d"

typedef float pk_z_t;

//% include "common/real.h"
