/* The competitors of --time: the tile layer, and its peers. */
#ifndef PK_TESTING_TILE_COMPETITORS_H
#define PK_TESTING_TILE_COMPETITORS_H

#include "tile/local_array.h"

/** One run. The arrays have been laid out, and unless the library is to own the storage, filled. */
typedef struct {
    dense_call call;
    const tile_type *type;
    tile_operation routine;
    local_array arrays[3]; /* of A, B and C; one that the routine lacks has no values */
    char note[128];
} timed_run;

/** Each returns the seconds of the slowest rank, or a negative number if it cannot do the work. */
double time_library_peer(timed_run *h); /* pk-bench's first peer; on a GPU, with the copies there and back */
double time_scalapack(timed_run *h);

/** The back end of StarPU's GPU workers, or the CPU if it has none. */
pk_backend gpu_of_workers(void);

/** Lets a GPU copy at full speed. */
void pin_memory(void *memory, size_t bytes, bool on);

/** Waits for all ranks. */
static inline double start_clock(void)
{
    max_over_ranks(0);
    return seconds_now();
}

static inline double stop_clock(double start) { return max_over_ranks(seconds_now() - start); }

/** The tile layer keeps OpenBLAS to one thread. This gives a peer as many as OpenMP has, or takes them back. */
void free_blas_threads(bool on);

#endif
