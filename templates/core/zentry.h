/* What a public entry needs. */
#ifndef PK_Z_ENTRY_H
#define PK_Z_ENTRY_H

#include "core/zkernel.h"
#include "entries/zprologues.h"
#include "runtime/checks.h"
#include "runtime/overlap.h"

/** Starts every routine. The generator writes its prologue from its signature: the trace, the refusal of a type that
 *  lacks what it needs, and the checks of its constants, sizes, strides and sparse views. */
#define PK_ENTER(name)                                                                                                 \
    do {                                                                                                               \
        if (!ctx)                                                                                                      \
            return PK_INVALID_CONTEXT;                                                                                 \
        ctx->routine = __func__;                                                                                       \
        ctx->pool = PK_ANY_POOL;                                                                                       \
        PK_PROLOGUE_##name;                                                                                            \
    } while (0)

/** The memory of a view without pointers. */
PK_INLINE pk_operand pk_z_memory_of(pk_z_matrix view)
{
    const pk_z_matrix x = pk_z_oriented(view, view);
    return (pk_operand){.first = (uintptr_t)x.data,
                        .bytes = pk_z_element_bytes(x.holds_scalars),
                        .m = x.rows,
                        .n = x.cols,
                        .ld = x.col_stride,
                        .part = x.uplo,
                        .unit = x.unit,
                        .stride = x.batch_stride,
                        .count = x.count};
}

/** That of `count` vectors of n real numbers. */
PK_INLINE pk_operand pk_z_memory_of_reals(const pk_z_real_t *x, int64_t n, int64_t stride, int64_t count)
{
    pk_operand vectors = PK_MATRIX(x, true, n, 1, n);
    vectors.stride = stride;
    vectors.count = count;
    return vectors;
}

/* An entry checks an array only once it knows that the call will use it. The view has the parameter's name. */

#define PK_REQUIRE_DATA(x) PK_REQUIRE((x).data || (x).pointers, PK_INVALID_POINTER, #x " is NULL")

/** Lists of pointers may lie on a GPU, so only the lists themselves can be compared. */
#define PK_REQUIRE_INPUT_OF(output, x)                                                                                 \
    do {                                                                                                               \
        PK_REQUIRE_DATA(x);                                                                                            \
        PK_REQUIRE((x).pointers ? (x).pointers != (output).pointers                                                    \
                                : !pk_overlap(pk_z_memory_of(output), pk_z_memory_of(x)),                              \
                   PK_INVALID_VALUE, PK_OVERLAP_MESSAGE, #output, #x);                                                 \
    } while (0)

/** The arrays of A X = B, where X overwrites B. Either may be empty. */
PK_INLINE pk_status pk_z_check_system(pk_context *ctx, pk_z_matrix a, pk_z_matrix b)
{
    if (!pk_z_is_empty(b))
        PK_REQUIRE_DATA(b);
    if (!pk_z_is_empty(b) && !pk_z_is_empty(a))
        PK_REQUIRE_INPUT_OF(b, a);
    return PK_SUCCESS;
}

/** The `info` of a batch of empty matrices. */
PK_INLINE pk_status pk_z_clear_info(pk_context *ctx, int32_t *info, int64_t count)
{
    return count == 0 ? PK_SUCCESS : ctx->ops->clear(ctx, info, count * sizeof *info);
}

#endif
