//% set prefix = "d"
//% set description = "double precision"
//% set epsilon = 2.0 ** -52
//% set fits_double = true
//% set builtin = true
//% set doubles = 1
//% set cblas = "d"
//% set gpu_blas = "d"
//% set lower = "s"
//% set higher = "dd"

typedef double pk_z_t;

//% include "common/real.h"
