/* What the main programs of pk-test, pk-bench and pk-tile-test share. */
#ifndef PK_TESTING_DRIVER_H
#define PK_TESTING_DRIVER_H

#include "harness/case.h"

#include <glob.h>

/** Whether the command line names this back end, or none at all. */
bool backend_is_chosen(const options *o, pk_backend backend);

/** NULL if the back end is unavailable; pk_context_error(NULL) then says why. Exits with an error after any other
 * failure. */
pk_context *open_backend(const options *o, pk_backend backend);

/** Whether the command line gives a size or a matrix. */
bool has_sizes(const options *o);

/** The .mtx files in the folder $PK_TEST_MATRICES; none if that is not set. End them with globfree. */
void find_real_matrices(glob_t *files);

typedef struct {
    int64_t passed, failed, skipped;
    char last_skip[256]; /* its reason */
} case_counts;

extern case_counts counts;

void count_skip(const char *reason);

/** Counts a case and ends it. Unless `program` is NULL, a failure is printed with the command that repeats it. */
void conclude_case(test_case *t, const char *program, const char *routine);

/** Prints the closing line. */
void print_counts(void);

/** Frees what the cases have shared, and returns the exit status. If no case ran, it exits with the error "nothing was
 *  <done>". */
int finish_run(options *o, const char *done);

#endif
