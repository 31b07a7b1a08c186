//% set prefix = "c"
//% set description = "single-precision complex"
//% set epsilon = 2.0 ** -23
//% set complex = true
//% set fits_double = true
//% set builtin = true
//% set doubles = 1
//% set cblas = "c"
//% set gpu_blas = "c"
//% set real = "s"
//% set higher = "z"

typedef float pk_z_real_t;
typedef PK_COMPLEX(float) pk_z_t;

//% include "common/complex.h"
