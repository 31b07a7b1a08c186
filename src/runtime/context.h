/* The inside of a context. */
#ifndef PK_SRC_RUNTIME_CONTEXT_H
#define PK_SRC_RUNTIME_CONTEXT_H

#include "config.h"
#include "runtime/backend.h"
#include "runtime/require.h"
#include "runtime/workspace.h"

#include <polykern/context.h>

#include <stdbool.h>

PK_BEGIN_C

enum { PK_MESSAGE_BYTES = 1024 };

typedef enum { PK_TRACE_OFF, PK_TRACE_CALLS, PK_TRACE_BENCH } pk_trace_mode;
typedef enum { PK_ISA_PORTABLE, PK_ISA_AVX2, PK_ISA_AVX512 } pk_isa;
typedef enum { PK_BFLOAT16_NONE, PK_BFLOAT16_AVX512, PK_BFLOAT16_AMX } pk_bfloat16_isa; /* beyond PK_ISA_AVX512 */
typedef enum { PK_ANY_POOL, PK_OPENMP_POOL, PK_BLAS_POOL, PK_BORROWED_POOL } pk_pool;

struct pk_context {
    pk_backend backend;
    int device;
    const pk_backend_ops *ops;
    void *gpu; /* the CUDA or HIP back end's own state */

    int threads;
    pk_isa isa;
    pk_bfloat16_isa bfloat16_isa;
    bool deterministic;
    bool vendor;
    pk_emulation emulation;
    size_t workspace_limit;
    int64_t *block_counts; /* in a GPU's memory: the blocks that were emulated, and those that fell back */
    bool checks;           /* products validate their matrices */
    pk_trace_mode trace;
    void *stream;

    pk_workspace workspace;

    const char *routine; /* the public call in progress */
    pk_pool pool;        /* the threads that it keeps to; see cpu/thread_pools.h */
    char message[PK_MESSAGE_BYTES];
};

/** Sets the context's message to the routine's name and this text, and returns `status`. */
__attribute__((cold, format(printf, 3, 4))) pk_status pk_fail(pk_context *ctx, pk_status status, const char *format,
                                                              ...);

/** Reads an environment variable that holds one of `words`, a list that ends with NULL. Leaves *choice if unset. */
pk_status pk_choice_from_environment(pk_context *ctx, const char *variable, const char *const *words, int *choice);

PK_END_C

#endif
