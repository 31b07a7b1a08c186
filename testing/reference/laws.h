/* The data on which a type that is not floating point obeys the laws of a semiring. */
#ifndef PK_TESTING_LAWS_H
#define PK_TESTING_LAWS_H

#include "harness/registry.h"

/** Sets the type's `data`, `is_field` and `broken_law`; or `untestable`, if there are no such data. */
void examine_laws(element_type *type);

#endif
