/* What the main programs of pk-test and pk-bench share. */
#ifndef PK_TESTING_DRIVER_H
#define PK_TESTING_DRIVER_H

#include "trial.h"

/** Whether the command line names this back end, or none at all. */
bool backend_is_chosen(const options *o, pk_backend backend);

/** NULL if the back end is unavailable; pk_context_error(NULL) then says why. Gives up after any other failure. */
pk_context *open_backend(const options *o, pk_backend backend);

/** Whether the command line gives a size or a matrix. */
bool has_sizes(const options *o);

/** Prints the failure, and the command that repeats it. */
void print_failure(const trial *t, const char *program, const char *routine);

#endif
