/* Timing a routine beside its peers and its ceiling: warm, interleaved, by the median. */
#ifndef PK_TESTING_TIMING_H
#define PK_TESTING_TIMING_H

#include "harness/case.h"

typedef struct {
    double seconds;                  /* of one call */
    double others[MOST_COMPETITORS]; /* of the test case's competitors; 0 for one that cannot run */
    const char *peer;                /* the fastest, or "" */
    double peer_seconds;
} timings;

/** For a test case that has run and passed. Its ceiling is gemm, or a copy if it counts bytes. */
timings time_case(test_case *t, const char *routine);

/** Times it beside the peers that it has been given, and nothing else, for at least so many seconds. */
timings time_beside_peers(test_case *t, double seconds);

/** Frees the arrays that the copy rate is measured on. */
void end_timing(pk_context *ctx);

/** Prints the rows of the table of crossovers for this back end. */
void measure_crossovers(pk_context *ctx, const options *o, bool on_gpu);

#endif
