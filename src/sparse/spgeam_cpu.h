/* What the CPU's passes over a sparse sum share. */
#ifndef PK_SRC_SPARSE_SPGEAM_CPU_H
#define PK_SRC_SPARSE_SPGEAM_CPU_H

#include "cpu/threads.h"
#include "sparse/combination.h"

static inline int pk_threads_for_sum(const pk_context *ctx, const pk_combination *c)
{
    return pk_threads_for_time(ctx, (double)(c->a.nnz + c->b.nnz + c->a.lines));
}

/** Threads take the rows in so many bands. */
static inline int64_t pk_bands_for_sum(const pk_combination *c, int threads)
{
    enum { BANDS_PER_THREAD = 16 };
    return threads == 1 ? 1 : pk_min(c->a.lines, (int64_t)threads * BANDS_PER_THREAD);
}

#endif
