/* The untyped part of the testers of the routines on vectors. */
#ifndef PK_TESTING_VECTORS_H
#define PK_TESTING_VECTORS_H

#include "dense.h"

typedef struct {
    array *storage;
    int64_t n, inc;
} vector;

/** Settles the increment. What lies between the elements is poison, and so is all of an OUTPUT. */
vector add_vector(trial *t, const char *name, array_role role, int64_t n, option inc);

/** As a matrix of one column. */
dense column_of(const vector *x);

/** Applies --data: huge or tiny values, whose squares the type cannot hold. */
void make_extreme(trial *t, const vector *x);

void check_gaps(trial *t, const vector *y);

/** y after the call against alpha x, or with `adds` y + alpha x. A copy must keep its bits. */
void check_map(trial *t, pk_wide alpha, const vector *x, bool adds, const vector *y);

void check_dot(trial *t, const vector *x, bool conjugate, const vector *y, pk_wide found);
void check_norm(trial *t, const vector *x, pk_wide found);

#endif
