/* What a batch has beyond its first matrix. For a single call, these treat it as a batch of one. */
#ifndef PK_TESTING_BATCH_H
#define PK_TESTING_BATCH_H

#include "matrices/dense.h"

/** Resolves t->call.batch, for operands of up to this many elements. It comes before the operands are added. */
void resolve_count(test_case *t, int64_t elements);

/** An input's stride may be drawn as 0. */
int64_t resolve_stride(test_case *t, const dense *x, array_role role, option stride);

/** For the next array that is added, which has `extent` elements for each matrix. Returns its length on the host, and
 *  sets the number of copies that the back end gets. */
int64_t plan_batch_array(test_case *t, int64_t extent, int64_t stride);

/** An array of `length` 32-bit integers for each matrix. */
array *add_batch_integers(test_case *t, const char *name, array_role role, int64_t length, int64_t stride);

/** Sets t->call.info: to the host's if the routine waits, and else to an array. info_of reads it after the call. */
void add_info(test_case *t);
int32_t info_of(const test_case *t, int64_t index);

/** How many different matrices of this operand the host holds. */
static inline int64_t distinct_matrices(const test_case *t, const dense *x)
{
    return x->stride > 0 ? t->call.batch.on_host : pk_min(t->call.batch.on_host, 1);
}

/** Sets the work that pk-bench reports: the flops of a single call, or for a batch the bytes that each matrix moves. */
void set_work(test_case *t, double flops, double bytes_each);

/** If --damage is given, chooses t->call.damaged, expects this status from the call, and returns true. */
bool choose_damaged_matrix(test_case *t, pk_status status);

/** A batch for a factorisation mixes these kinds. FAILING is singular or indefinite at some column, and ZERO_FIRST at
 *  its first. In TIED, the candidates for each pivot are equally large. */
typedef enum { REGULAR, FAILING, ZERO_FIRST, WITH_NAN, TIED } matrix_kind;
matrix_kind kind_of_matrix(const test_case *t, int64_t index);

/** The column, from 0, at which the factorisation of such a matrix must fail. */
int64_t failing_column(const test_case *t, int64_t index, int64_t order);

#endif
