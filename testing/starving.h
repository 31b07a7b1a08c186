/* Allocators that count, and fail when told. In a copy of the library's objects, each name in starving.txt is replaced
 * by its starving_ form, so that these see the library's own allocations and no others. */
#ifndef PK_TESTING_STARVING_H
#define PK_TESTING_STARVING_H

#include <stdbool.h>
#include <stdint.h>

/** Lets so many allocations succeed, and then fails one. */
void starve_after(int64_t allocations);

/** Calls that off, and tells whether one has failed. */
bool stop_starving(void);

/** While this is on, CUDA finds no memory for any kernel's code. */
void refuse_kernels(bool refuses);

/** Those that have not been freed. */
int64_t live_allocations(void);

#endif
