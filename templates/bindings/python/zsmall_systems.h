/* Small systems with one right-hand side each, which a GPU solves without writing their factors. Python must keep A, so
 * the library's gesv would cost it a copy, and two more passes over that. */
#ifndef PK_Z_SMALL_SYSTEMS_H
#define PK_Z_SMALL_SYSTEMS_H

#include "core/zkernel.h"
#include "python/element_type.h"

#define PK_Z_HAS_SMALL_SYSTEMS                                                                                         \
    (PK_Z_IS_BUILTIN && !PK_Z_IS_NARROW && PK_Z_HAS_GPU && PK_Z_HAS_DIV && PK_Z_HAS_MAGNITUDE)

PK_KERNEL(pk_zsmall_systems, pk_small_systems); /* for GPUs alone */

#endif
