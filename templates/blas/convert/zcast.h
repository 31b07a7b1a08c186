/* Between a narrow type's elements and their copy in scalars; for the host and the device. */
#ifndef PK_Z_CAST_H
#define PK_Z_CAST_H

#include "core/zkernel.h"

/** The matrices have one layout. Without `widens`, each element becomes its scalar plus beta times
 *  itself, rounded once; with `hermitian`, beta and a triangle's diagonal are then real. */
typedef struct {
    bool widens, hermitian;
    pk_z_scalar_t beta;
    pk_z_matrix elements, scalars;
} pk_zcast_problem;

PK_KERNEL(pk_zcast, pk_zcast_problem);

static inline pk_status pk_z_cast(pk_context *ctx, bool widens, bool hermitian, pk_z_scalar_t beta,
                                  pk_z_matrix elements, pk_z_matrix scalars)
{
    const pk_zcast_problem p = {widens, hermitian, beta, pk_z_oriented(elements, elements),
                                pk_z_oriented(scalars, elements)};
    return pk_z_is_empty(elements) ? PK_SUCCESS : PK_Z_ON_BACKEND(pk_zcast)(ctx, &p);
}

static inline pk_status pk_z_widen_matrix(pk_context *ctx, pk_z_matrix elements, pk_z_matrix scalars)
{
    return pk_z_cast(ctx, true, false, pk_z_zero(), elements, scalars);
}

static inline pk_status pk_z_round_matrix(pk_context *ctx, pk_z_matrix scalars, pk_z_matrix elements)
{
    return pk_z_cast(ctx, false, false, pk_z_zero(), elements, scalars);
}

PK_INLINE pk_z_t pk_z_narrowed(const pk_zcast_problem *p, bool on_diagonal, pk_z_scalar_t scalar, const pk_z_t *element)
{
    const bool hermitian = PK_Z_IS_COMPLEX && p->hermitian;
    if (!pk_z_is_zero(p->beta))
        scalar = pk_z_add(scalar, hermitian ? pk_z_times_real(p->beta, pk_z_widen(*element))
                                            : pk_z_times(p->beta, pk_z_widen(*element)));
    return pk_z_narrow(hermitian && on_diagonal && p->elements.uplo != PK_FULL ? pk_z_real_part(scalar) : scalar);
}

#endif
