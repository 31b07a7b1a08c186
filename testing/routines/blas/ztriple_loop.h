#ifndef PK_Z_TRIPLE_LOOP_H
#define PK_Z_TRIPLE_LOOP_H

#include "routines/ztester.h"

/** Adds plain loops over the type's operations as peers of C = A B on the CPU, unless a library has the type. */
void pk_z_add_triple_loop(test_case *t);

#endif
