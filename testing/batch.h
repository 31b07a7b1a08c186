/* Batches of dense operands. */
#ifndef PK_TESTING_BATCH_H
#define PK_TESTING_BATCH_H

#include "dense.h"
#include "reference.h"

/** Unless a benchmark is given its count, the host holds only some members, and the back end many copies of them. */
typedef struct {
    int64_t count, held;
} batch_size;

typedef struct {
    dense first;
    int64_t stride;
    batch_size size;
} batch;

/** For members whose largest operand has so many elements. */
batch_size settle_count(trial *t, int64_t elements);

/** As add_dense. An input's stride may be drawn as 0. */
batch add_batch(trial *t, const char *name, array_role role, int64_t rows, int64_t cols, pk_layout layout,
                pk_trans trans, option ld, option stride, batch_size size);

/** `length` integers for each member. */
array *add_batch_integers(trial *t, const char *name, array_role role, int64_t length, int64_t stride, batch_size size);

static inline dense member_of(const batch *x, int64_t member)
{
    dense one = x->first;
    one.offset = member * x->stride;
    return one;
}

void fill_batch(trial *t, const batch *x, double scale);

/** Triangles that are well conditioned, unless --data asks for worse; and right-hand sides to match. */
void fill_triangles(trial *t, const batch *a, const batch *b);

/** With --data tiny, a scale whose inverse overflows; else 1. */
double data_scale(const trial *t);

/** The members that fit a budget of terms, evenly spaced, from the first to the last. Gives -1 past their end. */
int64_t checked_member(const trial *t, const batch *x, int64_t terms_each, int64_t index);

/** Outside the members, the output is as it was. Inside it is not NaN, unless `may_be_nan` says so of a member.
 *  `shrink`, if any, gives a member its own sizes. */
typedef struct {
    bool (*may_be_nan)(const trial *t, int64_t member);
    dense (*shrink)(const trial *t, int64_t member);
} coverage;
void check_coverage(trial *t, const batch *x, coverage how);

/** Gives the member at which --damage does its harm, and expects this status; or -1. */
int64_t damaged_member(trial *t, batch_size size, pk_status status);

/** The message names that member, and the CPU, which looks first, has left the output alone. */
void check_damage(trial *t, const batch *output, int64_t member);

#endif
