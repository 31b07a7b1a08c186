/* What an algorithm does with its matrices. The rank that holds a tile computes it, and is sent the tiles that it
 * reads. Within a step, a tile that has been read and then written must not be read again. */
#ifndef PK_SRC_TILE_OPERANDS_H
#define PK_SRC_TILE_OPERANDS_H

#include "tile/grid.h"

/** Checks the matrices a, b and c, or the first of them, which must be alike in their tile size. The last is written.
 */
pk_status pk_tile_begin(pk_tile_context *ctx, const char *names, pk_tile_grid *const matrices[]);

#define PK_REQUIRE_EQUAL(what, x, other, y)                                                                            \
    PK_REQUIRE((x) == (y), PK_INVALID_SIZE, what " are %" PRId64 ", but " other " are %" PRId64, x, y)
#define PK_REQUIRE_SQUARE(name, a)                                                                                     \
    PK_REQUIRE_EQUAL("the rows of " name, (a)->row_axis.size, "its columns", (a)->col_axis.size)

/** Submits the messages for a task that reads all these tiles and writes the last. True on the rank that runs it. */
bool pk_tile_gather_operands(pk_tile_context *ctx, pk_tile_slack slack, const pk_tile tiles[], int count);

/** The algorithm has no more use for this tile: a GPU may send it home, and give its place to another. */
void pk_tile_retire(pk_tile_context *ctx, pk_tile x);

/** Gives memory to a tile of a narrow matrix's copy. The next task on it must only write it. */
void pk_tile_allocate_copy(pk_tile_context *ctx, pk_tile x);

/** Takes that memory back after the step's tasks. False if that had been asked already. */
bool pk_tile_drop_after_step(pk_tile x);

void pk_tile_end_step(pk_tile_context *ctx);

/** Higher for what should run sooner, and within the range of StarPU's scheduler. */
int pk_tile_priority(const pk_tile_context *ctx, pk_tile_slack slack);

#endif
