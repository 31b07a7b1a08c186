/* The entries of the solvers call their algorithms in the scalar type. For a narrow type that means copies of the
 * operands, so that each result is rounded once. For any other, the views stay as they are. */
#ifndef PK_Z_WIDENED_H
#define PK_Z_WIDENED_H

#include "blas/convert/zscalar_type.h"
#include "core/zentry.h"

//% call in_type(type.scalar_type or type.prefix)
#define IN_SCALARS(name) pk_z_##name
//% endcall

typedef enum { READ = 1, WRITTEN = 2, UPDATED = READ | WRITTEN } direction;

typedef struct {
    direction direction;
    pk_z_matrix given, copy;
} operand;

PK_INLINE pk_status widen_operands(pk_context *ctx, operand *operands, size_t count, scalar_matrix *views)
{
    if (PK_Z_IS_NARROW)
        keep_to_pool_of_casts(ctx);
    for (size_t i = 0; i < count; i++) {
        operand *const x = operands + i;
        if (PK_Z_IS_NARROW) {
            scalar *memory = NULL;
            const int64_t each = pk_z_elements_of_copy(x->given);
            PK_PUSH_WORKSPACE(PK_NO_NEED, {&memory, pk_max(each * x->given.count, 1), sizeof *memory});
            x->copy = pk_z_batch(pk_z_copy_like(x->given, memory, true), each, x->given.count);
            if (x->direction & READ)
                PK_TRY(pk_z_widen_matrix(ctx, x->given, x->copy));
        }
        views[i] = in_scalar_type(PK_Z_IS_NARROW ? x->copy : x->given);
    }
    return PK_SUCCESS;
}

/** Passes the algorithm's status on. A singular matrix has results too. */
PK_INLINE pk_status round_operands(pk_context *ctx, const operand *operands, size_t count, pk_status status)
{
    for (size_t i = 0; PK_Z_IS_NARROW && i < count && (status == PK_SUCCESS || status == PK_SINGULAR); i++)
        if (operands[i].direction & WRITTEN)
            PK_TRY(pk_z_round_matrix(ctx, operands[i].copy, operands[i].given));
    return status;
}

/** Takes a list of OPERAND(direction, view), and declares their views in the scalar type as wide[]. */
#define WIDEN(...)                                                                                                     \
    operand operands[] = {__VA_ARGS__};                                                                                \
    scalar_matrix wide[sizeof operands / sizeof *operands];                                                            \
    PK_MARK_WORKSPACE();                                                                                               \
    PK_TRY(widen_operands(ctx, operands, sizeof wide / sizeof *wide, wide))
#define OPERAND(how, view)                                                                                             \
    {                                                                                                                  \
        .direction = (how), .given = (view)                                                                            \
    }
#define ROUNDED(status) round_operands(ctx, operands, sizeof wide / sizeof *wide, status)

#endif
