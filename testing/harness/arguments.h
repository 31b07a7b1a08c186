/* Small valid operands for the tests of bad arguments, which the generator writes from each signature. */
#ifndef PK_TESTING_ARGUMENTS_H
#define PK_TESTING_ARGUMENTS_H

#include "harness/case.h"

enum { FIXTURE_ORDER = 2, FIXTURE_COUNT = FIXTURE_ORDER, FIXTURE_STRIDE = FIXTURE_ORDER * FIXTURE_ORDER };

typedef struct {
    _Alignas(64) int64_t result[32]; /* large enough for any value that goes to the host */
    test_case *t;
    const char *routine;
    array *counting;          /* 0, 1, 2: the offsets and the indices of a diagonal matrix */
    array *wide_counting;     /* the same in 64 bits */
    array *values, *diagonal; /* the second is that diagonal matrix in dense form */
    array *output, *other_output, *real_output, *output_offsets, *output_indices;
    array *definite; /* matrices that every factorisation can take */
    array *lists;    /* for a batch: its sizes, the addresses of its inputs, and those of its outputs */
    void *plan, *made;
    pk_solver_options identity; /* they multiply by it */
    char path[PATH_BYTES];      /* of a Matrix Market file, which the test removes */
} argument_fixture;

enum { BAD_OPTIONS = 8 };
extern const struct bad_solver_options {
    pk_solver_options options;
    pk_status status;
    const char *named;
} bad_options[BAD_OPTIONS];

argument_fixture make_argument_fixture(test_case *t, const char *routine);

/** The call gave this status, its message names the routine and holds `named`, and the outputs are untouched. */
void expect_refusal(argument_fixture *s, pk_status found, pk_status expected, const char *named);

/** The call or the next wait found the structure broken. The outputs are then restored. */
void expect_broken_structure(argument_fixture *s, pk_status found);

#endif
