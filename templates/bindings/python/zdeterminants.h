/* Determinants from LU factors. */
#ifndef PK_Z_DETERMINANTS_H
#define PK_Z_DETERMINANTS_H

#include "core/zkernel.h"
#include "python/element_type.h"

/** Whether partial products can be kept in range, and logarithms taken. */
#define PK_Z_HAS_EXPONENTS (PK_Z_HAS_NORM && PK_Z_HAS_MAGNITUDE && PK_Z_HAS_DIV && !PK_Z_IS_NARROW && !PK_Z_IS_EXACT)

PK_KERNEL(pk_zdeterminants, pk_determinants);

#endif
