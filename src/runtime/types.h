/* The element types that a process has: those of this build, and those of the add-ons that it has loaded. */
#ifndef PK_SRC_RUNTIME_TYPES_H
#define PK_SRC_RUNTIME_TYPES_H

#include "runtime/convert.h"

typedef struct pk_type_list {
    const pk_convertible *const *types; /* ends with NULL */
    const struct pk_type_list *next;
} pk_type_list;

/** An add-on calls this when it is loaded, and is never unloaded. Other threads may be converting meanwhile. */
void pk_register_types(pk_type_list *list);

#endif
