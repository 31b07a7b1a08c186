/* Arithmetic on the elements of strided arrays; for the host and the device. */
#ifndef PK_Z_ELEMENTWISE_H
#define PK_Z_ELEMENTWISE_H

#include "lapack/lange/zlange.h"
#include "python/element_type.h"

PK_PER_BACKEND(pk_zelementwise, pk_status, pk_context *ctx, pk_operation operation, const pk_strided *p);

/** For a triangle, axis 0 goes along a row of the matrix and axis 1 down a column. */
PK_INLINE void pk_z_operate(pk_operation operation, pk_strided_place place)
{
    const pk_z_t *const first = (const pk_z_t *)place.data[PK_FIRST_INPUT];
    const pk_z_scalar_t a = pk_z_widen(*first);
    const pk_z_scalar_t b = pk_z_widen(*(const pk_z_t *)place.data[PK_SECOND_INPUT]);
    pk_z_t *const result = (pk_z_t *)place.data[PK_OUTPUT];
    bool *const answer = (bool *)place.data[PK_OUTPUT];
    switch (operation) {
    case PK_ADD:
        *result = pk_z_narrow(pk_z_add(a, b));
        break;
    case PK_SUBTRACT:
        *result = pk_z_narrow(pk_z_sub(a, b));
        break;
    case PK_MULTIPLY:
        *result = pk_z_narrow(pk_z_mul(a, b));
        break;
    case PK_DIVIDE:
        *result = pk_z_narrow(pk_z_quotient(a, b));
        break;
    case PK_NEGATE:
        *result = pk_z_narrow(pk_z_neg(a));
        break;
    case PK_CONJUGATE:
        *result = pk_z_narrow(pk_z_conj(a));
        break;
    case PK_SQRT:
        *result = pk_z_narrow(pk_z_root(a));
        break;
    case PK_ABS:
        *result = pk_z_narrow(pk_z_is_zero(a) ? pk_z_zero() : pk_z_modulus(first));
        break;
    case PK_EQUAL:
        *answer = pk_z_equal(a, b);
        break;
    case PK_LESS:
        *answer = pk_z_leading(pk_z_sub(a, b)) < 0;
        break;
    case PK_IS_ZERO:
        *answer = pk_z_is_zero(a);
        break;
    case PK_FLAG_NONFINITE:
        if (!pk_z_is_finite(a))
            *answer = true;
        break;
    case PK_TRIL:
        *result = place.index[0] <= place.index[1] ? *first : pk_z_narrow(pk_z_zero());
        break;
    case PK_TRIU:
        *result = place.index[0] >= place.index[1] ? *first : pk_z_narrow(pk_z_zero());
        break;
    }
}

#endif
