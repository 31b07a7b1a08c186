/* The peers of a row-major case. Most peers take only column-major matrices, so they get a case of their own. */
#ifndef PK_TESTING_TWIN_H
#define PK_TESTING_TWIN_H

#include "harness/case.h"

/** Adds the peers of a case that has been prepared, in either layout. */
void add_peers_in_any_layout(test_case *t, const char *routine);

bool has_peer(const test_case *t);

#endif
