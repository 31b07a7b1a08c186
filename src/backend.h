/* What a back end does apart from its kernels, which are listed in templates/zkernels.h. */
#ifndef PK_SRC_BACKEND_H
#define PK_SRC_BACKEND_H

#include "sparse.h"

#include <polykern/base.h>

PK_BEGIN_C

/* A function that fails has set the context's message. */
typedef struct {
    int (*device_count)(const char **why_none);
    pk_status (*open)(pk_context *ctx);
    pk_status (*close)(pk_context *ctx);   /* also after a failed open */
    pk_status (*prepare)(pk_context *ctx); /* does now what the first product would set up */
    pk_status (*set_stream)(pk_context *ctx, void *stream);
    pk_status (*sync)(pk_context *ctx);
    pk_status (*allocate)(pk_context *ctx, void **ptr, size_t bytes);
    pk_status (*release)(pk_context *ctx, void *ptr);
    pk_status (*copy)(pk_context *ctx, void *dst, const void *src, size_t bytes); /* queued; either may be the host's */
    pk_status (*longest_line)(pk_context *ctx, const pk_compressed *a, int64_t *longest); /* checks the offsets */
} pk_backend_ops;

const pk_backend_ops *pk_backend_cpu(void);
const pk_backend_ops *pk_backend_cuda(void);
const pk_backend_ops *pk_backend_hip(void);

PK_END_C

#endif
