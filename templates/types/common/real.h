/* The operations of a pk_z_t that is float or double. */

typedef pk_z_t pk_z_scalar_t;

PK_INLINE pk_z_t pk_z_make(pk_z_t x) { return x; }
PK_INLINE pk_z_scalar_t pk_z_widen(pk_z_t x) { return x; }
PK_INLINE pk_z_t pk_z_narrow(pk_z_scalar_t x) { return x; }
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x) { return PK_WIDE_TO(pk_z_t, x.re); }
PK_INLINE void pk_z_to_doubles(pk_z_t x, double *terms) { terms[0] = x; }
PK_INLINE pk_z_t pk_z_from_doubles(const double *terms) { return (pk_z_t)terms[0]; }

//% include "arithmetic.h"
