/* The tester's own view of the ranks, by plain MPI. A build without MPI has one rank. */
#ifndef PK_TESTING_TILE_WORLD_H
#define PK_TESTING_TILE_WORLD_H

#include <polykern/tile_context.h>

#include <stdbool.h>

typedef struct {
    pk_tile_context *ctx;
    int rank, ranks;
} rank_group;

extern rank_group world;

/** Exits with an error if the context cannot be created. */
void start_world(void);
void enter_world(pk_status created); /* likewise, after the caller has created world.ctx */

/** A count of threads from a library's getter; 1 if that library is not loaded. */
int loaded_count(const char *getter);

/** Over all ranks. These also wait for them. */
double max_over_ranks(double x);
double sum_over_ranks(double x);
static inline bool ranks_agree(double x) { return max_over_ranks(x) == -max_over_ranks(-x); }

/** Exits with an error, with the context's message, unless the status is success. */
void require_success(pk_status status);

#endif
