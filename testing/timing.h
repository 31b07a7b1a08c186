/* Timing a routine beside its peers and its ceiling: warm, interleaved, by the median. */
#ifndef PK_TESTING_TIMING_H
#define PK_TESTING_TIMING_H

#include "trial.h"

typedef struct {
    double seconds;                 /* of one call */
    double others[MOST_CONTENDERS]; /* of the trial's contenders; 0 for one that cannot run */
} timings;

/** For a trial that has run and passed. A memory-bound one gets the back end's copy as its ceiling. */
timings time_trial(trial *t);

/** Frees the arrays that the copy rate is measured on. */
void end_timing(pk_context *ctx);

/** Prints the rows of the table of crossovers for this back end. */
void measure_crossovers(pk_context *ctx, const options *o, bool on_gpu);

#endif
