/* Contexts, their settings, errors and memory. */
#ifndef PK_CONTEXT_H
#define PK_CONTEXT_H

#include <polykern/base.h>

PK_BEGIN_C

/** How many devices a back end can use here: 1 for the CPU, and 0 if the build, the driver or the GPU is missing.
 *  The count ends at the first GPU that the build has no code for. */
PK_API pk_status pk_device_count(pk_backend backend, int *count);

/** PK_BACKEND_AUTO takes $PK_BACKEND, else a GPU that the build has code for, else the CPU. The CPU is device 0.
 *  On failure *ctx is NULL. */
PK_API pk_status pk_context_create(pk_context **ctx, pk_backend backend, int device);

/** Waits for the context's work and always frees it. Returns deferred errors as pk_sync does, with their message in
 *  pk_context_error(NULL). The context's stream need no longer exist. NULL is allowed. */
PK_API pk_status pk_context_destroy(pk_context *ctx);

/** The back end is never PK_BACKEND_AUTO. */
PK_API pk_status pk_context_get_backend(const pk_context *ctx, pk_backend *backend);
PK_API pk_status pk_context_get_device(const pk_context *ctx, int *device);

/** The most threads that Polykern's own CPU kernels use; 0 restores OpenMP's default. The BLAS keeps its own count. */
PK_API pk_status pk_context_set_threads(pk_context *ctx, int threads);
PK_API pk_status pk_context_get_threads(const pk_context *ctx, int *threads);

/** A cudaStream_t or hipStream_t; at first NULL, the default stream. Later work is ordered after the old stream's,
 *  so the old one must still exist. The CPU ignores it. */
PK_API pk_status pk_context_set_stream(pk_context *ctx, void *stream);
PK_API pk_status pk_context_get_stream(const pk_context *ctx, void **stream);

/** On by default: the same call gives the same bits. */
PK_API pk_status pk_context_set_deterministic(pk_context *ctx, int on);
PK_API pk_status pk_context_get_deterministic(const pk_context *ctx, int *on);

/** On unless PK_VENDOR=0: products go to the BLAS, cuBLAS or rocBLAS. Off forces Polykern's own kernels. */
PK_API pk_status pk_context_set_vendor(pk_context *ctx, int on);
PK_API pk_status pk_context_get_vendor(const pk_context *ctx, int *on);

/** Which types' products a GPU emulates with 8-bit integers; at first, what $PK_EMULATE says. */
PK_API pk_status pk_context_set_emulation(pk_context *ctx, pk_emulation emulation);
PK_API pk_status pk_context_get_emulation(const pk_context *ctx, pk_emulation *emulation);

/** Waits, and tells how many blocks of emulated products have met their bound since the context was created, and how
 *  many fell back on the type's own arithmetic. */
PK_API pk_status pk_count_emulated_blocks(pk_context *ctx, int64_t *emulated, int64_t *fallen_back);

/** The most workspace that emulated products add for speed; at first 4 GiB. Their bits do not depend on it. */
PK_API pk_status pk_context_set_workspace_limit(pk_context *ctx, size_t bytes);
PK_API pk_status pk_context_get_workspace_limit(const pk_context *ctx, size_t *bytes);

/** Grows the workspace to at least this size and opens the vendor's library, so that later calls need not. */
PK_API pk_status pk_context_reserve(pk_context *ctx, size_t workspace_bytes);
PK_API pk_status pk_context_get_workspace(const pk_context *ctx, size_t *bytes);

/** The routine and cause of the context's latest failure, or "". Given NULL, those of this thread's latest failure to
 *  create or destroy a context. */
PK_API const char *pk_context_error(const pk_context *ctx);
PK_API const char *pk_status_string(pk_status status);

/** Waits for the context's work, and returns the first error that a kernel has found since the last wait. */
PK_API pk_status pk_sync(pk_context *ctx);

/** Memory of the back end. Zero bytes give NULL, which pk_free accepts. The caller's own allocations work too. */
PK_API pk_status pk_malloc(pk_context *ctx, void **ptr, size_t bytes);
PK_API pk_status pk_free(pk_context *ctx, void *ptr);

/** These copy after the context's earlier work, wait, and return deferred errors as pk_sync does. */
PK_API pk_status pk_upload(pk_context *ctx, void *dst, const void *host, size_t bytes);
PK_API pk_status pk_download(pk_context *ctx, void *host, const void *src, size_t bytes);

/** Reads a Matrix Market file as far as its sizes. What it takes from a pipe is gone. */
PK_API pk_status pk_read_file_header(pk_context *ctx, const char *path, pk_file_header *header);

PK_END_C

#endif
