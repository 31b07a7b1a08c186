/* What a back end does apart from its kernels, which each routine's header declares. */
#ifndef PK_SRC_RUNTIME_BACKEND_H
#define PK_SRC_RUNTIME_BACKEND_H

#include "runtime/fault.h"

#include <polykern/base.h>

PK_BEGIN_C

enum { PK_MOST_VENDOR_HANDLES = 2 }; /* one for each stream that a call may use */

struct pk_panel_loop;

/* A function that fails has set the context's message. */
typedef struct {
    int (*device_count)(const char **why_none); /* those that are present */
    bool (*can_use)(int device);                /* whether the build has code for it */
    pk_status (*open)(pk_context *ctx);
    pk_status (*close)(pk_context *ctx); /* returns a pending fault; also called after a failed open */
    pk_status (*open_vendor)(pk_context *ctx, int handles); /* does now what the first product would set up */
    pk_status (*set_stream)(pk_context *ctx, void *stream);
    pk_status (*sync)(pk_context *ctx);
    pk_status (*allocate)(pk_context *ctx, void **ptr, size_t bytes);
    pk_status (*release)(pk_context *ctx, void *ptr);
    pk_status (*copy)(pk_context *ctx, void *dst, const void *src, size_t bytes); /* queued; either may be the host's */
    pk_status (*clear)(pk_context *ctx, void *memory, size_t bytes);              /* queued */
    pk_status (*look_ahead)(pk_context *ctx, const struct pk_panel_loop *loop);
} pk_backend_ops;

const pk_backend_ops *pk_backend_cpu(void);
const pk_backend_ops *pk_backend_cuda(void);
const pk_backend_ops *pk_backend_hip(void);

PK_END_C

#endif
