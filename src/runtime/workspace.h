/* The context's workspace is a stack. A function takes arrays from its top, and they are released when its scope ends.
 *
 * A routine that writes its output in several steps must not run out of memory between them. It therefore reserves
 * its need first, which it composes from its own arrays and from the needs of the routines that it calls. */
#ifndef PK_SRC_RUNTIME_WORKSPACE_H
#define PK_SRC_RUNTIME_WORKSPACE_H

#include "runtime/integers.h"

#include <polykern/base.h>

PK_BEGIN_C

enum { PK_WORKSPACE_ALIGNMENT = 256 };

typedef struct {
    char *base;
    size_t bytes, top;
    size_t most_wished;                 /* the largest size that it has tried to reach for speed alone */
    struct pk_outgrown_block *outgrown; /* earlier blocks whose arrays are in use; freed when the stack is empty */
    bool is_borrowed;                   /* it is one thread's part of another context's stack, and cannot grow */
} pk_workspace;

#define PK_THREAD_NEED_MESSAGE "a thread needed more workspace than was reserved for it, which is a bug in Polykern"

/** What a routine takes at most: bytes above the top of the stack, and handles of the GPU vendor's BLAS. */
typedef struct {
    size_t bytes;
    int vendor_handles;
} pk_need;

static inline pk_need pk_need_bytes(int64_t bytes)
{
    const pk_need need = {(size_t)pk_round_up(bytes, PK_WORKSPACE_ALIGNMENT), 0};
    return need;
}

/** The need of two routines that run one after the other. */
static inline pk_need pk_need_either(pk_need a, pk_need b)
{
    const pk_need need = {a.bytes > b.bytes ? a.bytes : b.bytes, (int)pk_max(a.vendor_handles, b.vendor_handles)};
    return need;
}

/** The need of a routine that holds an array of so many bytes while it calls another. */
static inline pk_need pk_need_above(int64_t bytes, pk_need callee)
{
    callee.bytes += pk_need_bytes(bytes).bytes;
    return callee;
}

/** An array of `count` things of `size` bytes. `pointer` is the address of the pointer that is to point to it. */
typedef struct {
    void *pointer;
    int64_t count;
    size_t size;
} pk_workspace_array;

/** Pushes arrays, and reserves what the callees need above them. An empty array is NULL. */
pk_status pk_push_workspace(pk_context *ctx, const pk_workspace_array *arrays, size_t count, pk_need callees);
void pk_release_workspace(pk_context *ctx, size_t top);

static inline pk_status pk_reserve(pk_context *ctx, pk_need need) { return pk_push_workspace(ctx, NULL, 0, need); }

/** For a result that a GPU's kernel computes for the host: points *result at pushed workspace instead. */
pk_status pk_stage_result(pk_context *ctx, bool to_host, void **result, size_t bytes);

/** If the result was staged, waits for it and copies it to the caller's memory. */
pk_status pk_fetch_result(pk_context *ctx, void *callers, const void *staged, size_t bytes);

PK_END_C

/* PK_MARK_WORKSPACE() releases, at the end of its scope, whatever has been pushed since. */
#ifdef __cplusplus
struct pk_workspace_mark {
    pk_context *ctx;
    size_t top;
    ~pk_workspace_mark() { pk_release_workspace(ctx, top); }
};
#define PK_MARK_WORKSPACE() const pk_workspace_mark pk_mark = {ctx, ctx->workspace.top}
#else
typedef struct {
    pk_context *ctx;
    size_t top;
} pk_workspace_mark;
static inline void pk_release_to_mark(const pk_workspace_mark *mark) { pk_release_workspace(mark->ctx, mark->top); }
#define PK_MARK_WORKSPACE()                                                                                            \
    __attribute__((cleanup(pk_release_to_mark), unused)) const pk_workspace_mark pk_mark = {ctx, ctx->workspace.top}
#endif

/* These take a list of {&pointer, count, size}, and return from the calling function if memory runs out. */

/** For a function whose caller has set the mark. */
#define PK_PUSH_WORKSPACE(callees, ...)                                                                                \
    do {                                                                                                               \
        const pk_workspace_array pk_arrays[] = {__VA_ARGS__};                                                          \
        PK_TRY(pk_push_workspace(ctx, pk_arrays, sizeof pk_arrays / sizeof *pk_arrays, callees));                      \
    } while (0)

#define PK_TAKE_AND_RESERVE(callees, ...)                                                                              \
    PK_MARK_WORKSPACE();                                                                                               \
    PK_PUSH_WORKSPACE(callees, __VA_ARGS__)

#define PK_NO_NEED pk_need_bytes(0)
#define PK_TAKE_WORKSPACE(...) PK_TAKE_AND_RESERVE(PK_NO_NEED, __VA_ARGS__)

#endif
