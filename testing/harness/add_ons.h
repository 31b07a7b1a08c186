/* The testers of the types that pk-add-type has built. */
#ifndef PK_TESTING_ADD_ONS_H
#define PK_TESTING_ADD_ONS_H

#include "harness/registry.h"

enum { MOST_ADD_ONS = 64 };

/** Appends the add-on with this prefix to the registry, unless that has such a type. Exits with an error if it cannot
 *  be loaded. */
void load_add_on(const char *prefix);

#endif
