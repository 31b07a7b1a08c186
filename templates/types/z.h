//% set prefix = "z"
//% set description = "double-precision complex"
//% set epsilon = 2.0 ** -52
//% set complex = true
//% set fits_double = true
//% set builtin = true
//% set doubles = 1
//% set cblas = "z"
//% set gpu_blas = "z"
//% set real = "d"
//% set lower = "c"
//% set higher = "zz"

typedef double pk_z_real_t;
typedef PK_COMPLEX(double) pk_z_t;

//% include "common/complex.h"
