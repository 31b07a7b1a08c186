/* An algorithm is submitted in steps. A rank receives a tile once in a step and drops it afterwards, and submission
 * runs only so far ahead of the workers. Ranks block between steps alone, so the oldest unfinished step has been
 * submitted everywhere, and can finish. */
#ifndef PK_SRC_TILE_STEPS_H
#define PK_SRC_TILE_STEPS_H

#include <polykern/tile_context.h>

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pk_tile_context *ctx;
    int64_t pending;      /* tasks and messages */
    int64_t tasks, bytes; /* submitted, and in copies of tiles */
} pk_tile_step;

enum { PK_TILE_MOST_STEPS = 64 };

typedef struct {
    pk_tile_step ring[PK_TILE_MOST_STEPS];
    int64_t current, oldest;        /* the one being submitted, and the first that may be unfinished */
    int64_t first;                  /* since the last wait; it and `current` are the same on all ranks */
    bool is_open;                   /* the current one has found room */
    int64_t most_tasks, most_bytes; /* in unfinished steps, if there are more than two */
    pthread_cond_t progressed;
} pk_tile_steps;

/** How long a task can wait. The first three of a step go before the bulk of the step before. */
typedef enum {
    PK_TILE_DIAGONAL = 0,
    PK_TILE_PANEL = 1,
    PK_TILE_NEXT_PANEL = 2,
    PK_TILE_PANEL_AFTER = 6,
    PK_TILE_BULK = 7
} pk_tile_slack;

/** For the update of a panel so many steps before its turn. */
static inline pk_tile_slack pk_tile_slack_at(int64_t distance)
{
    return distance == 1 ? PK_TILE_NEXT_PANEL : distance == 2 ? PK_TILE_PANEL_AFTER : PK_TILE_BULK;
}

/** Keeps the current step unfinished until pk_tile_release, which any thread may call with the result. The first hold
 *  of a step waits until there is room for the step. */
pk_tile_step *pk_tile_hold(pk_tile_context *ctx, int64_t tasks, int64_t bytes);
void pk_tile_release(void *step);

void pk_tile_next_step(pk_tile_context *ctx);

/** Between steps: waits for all of this rank's. The other ranks need not do the same. */
void pk_tile_drain(pk_tile_context *ctx);

#endif
