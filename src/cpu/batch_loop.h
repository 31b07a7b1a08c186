/* A batch as a loop over the routine for one matrix, with a matrix for each thread. */
#ifndef PK_SRC_CPU_BATCH_LOOP_H
#define PK_SRC_CPU_BATCH_LOOP_H

#include "runtime/context.h"

typedef pk_status pk_batch_step(pk_context *ctx, const void *job, int64_t index);

/** Of one matrix. With more than one thread, it may leave out what a step reserves before it writes anything. */
typedef pk_need pk_batch_need(const pk_context *ctx, const void *job);

typedef struct {
    int64_t count;
    double nanoseconds; /* of one matrix on one thread */
    bool has_blas;      /* the type does */
    pk_batch_step *run;
    pk_batch_need *need;
    const void *job;
} pk_batch_loop;

/** Every matrix is treated alike, so equal matrices get equal bits. */
pk_status pk_run_batch_loop(pk_context *ctx, const pk_batch_loop *loop);

#endif
