/* Whether any matrix of a batch has failed, without bringing all of its info to the host. */
#ifndef PK_SRC_PYTHON_SEARCH_H
#define PK_SRC_PYTHON_SEARCH_H

#include <polykern/base.h>

PK_BEGIN_C

/** These set *found to 1 if a byte is not 0. Both are in a GPU's memory. */
pk_status pk_find_nonzero_cuda(pk_context *ctx, const void *bytes, int64_t size, int32_t *found);
pk_status pk_find_nonzero_hip(pk_context *ctx, const void *bytes, int64_t size, int32_t *found);

PK_END_C

#endif
