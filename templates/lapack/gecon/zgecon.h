/* Estimates of the condition number in the 1-norm, from a matrix's factors. */
#ifndef PK_Z_GECON_H
#define PK_Z_GECON_H

#include "blas/trsm/ztrsm.h"

/** What x is set to, after it has been measured. */
typedef enum { PK_Z_TO_CONSTANT, PK_Z_TO_SIGNS, PK_Z_TO_UNIT_VECTOR, PK_Z_TO_ALTERNATING } pk_z_next_vector;

typedef struct {
    pk_z_scalar_t norm;
    int64_t largest; /* the place of the largest element, which is that of the unit vector too */
} pk_z_vector_measure;

/** The new x is multiplied by `scale`. With a NULL `measure`, the old one is not read. */
typedef struct {
    pk_z_matrix x;
    pk_z_next_vector next;
    pk_z_scalar_t scale;
    pk_z_vector_measure *measure;
} pk_zlacn2_problem;

PK_KERNEL(pk_zlacn2, pk_zlacn2_problem);

PK_BEGIN_C

/** 1 / (norm ||second^-1 first^-1||), where both are triangles, and the norm is positive. */
pk_status pk_z_estimate_rcond(pk_context *ctx, pk_z_matrix first, pk_z_matrix second, pk_z_scalar_t norm,
                              pk_z_scalar_t *rcond);

PK_END_C

#endif
