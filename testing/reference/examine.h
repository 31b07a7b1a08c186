/* What the testers find out about a type by trying it, since its file need not say. */
#ifndef PK_TESTING_EXAMINE_H
#define PK_TESTING_EXAMINE_H

#include "harness/registry.h"

/** Completes the type, and that of its scalars, which has only its sizes, get and set. */
void examine_type(element_type *type, element_type *scalars, bool has_floating_parts);

/** Zeroes the bytes of some elements that are no part of their values, and that a routine may fill with anything. */
void clear_padding(const element_type *type, void *elements, size_t bytes);

/** Whether two elements are the same by the type's own equal, or both NaN. */
bool are_same_elements(const element_type *type, const void *a, const void *b);

#endif
