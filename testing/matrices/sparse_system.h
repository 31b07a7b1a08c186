/* Square sparse inputs that can be solved with. */
#ifndef PK_TESTING_SPARSE_SYSTEM_H
#define PK_TESTING_SPARSE_SYSTEM_H

#include "matrices/sparse_input.h"

typedef enum { GENERAL_SYSTEM, DEFINITE_SYSTEM, SYSTEM_AS_GIVEN } system_kind;

/** The pattern is the case's, with its diagonal, and mirrored if it is definite. The values make the diagonal dominant;
 *  the definite stencil has 26 and -1. Unless it is canonical, its rows are rotated, and the diagonal is in two parts.
 *  SYSTEM_AS_GIVEN is a file's own matrix. */
void add_sparse_system(test_case *t, sparse_input *a, system_kind kind);

/** Room for the two factors of each term in a sum. */
typedef struct {
    pk_wide *entries, *elements;
} row_terms;

row_terms begin_terms(int64_t most);
void end_terms(row_terms terms);

/** An output with room for so many entries. Its view has the case's --out-index and --out-base. */
typedef struct {
    array *offsets, *indices, *values;
    any_csr blank, view; /* before and after the call */
} sparse_output;

sparse_output add_sparse_output(test_case *t, int64_t rows, int64_t cols, int64_t nnz, array_role offsets,
                                array_role indices);

static inline int64_t offset_after(const sparse_output *out, int64_t row)
{
    return get_integer(out->offsets->after, offset_bytes(out->view.index), row) - out->view.base;
}

static inline int64_t index_after(const sparse_output *out, int64_t entry)
{
    return get_integer(out->indices->after, index_bytes(out->view.index), entry) - out->view.base;
}

/** The step between the rows that the reference has time for, if all of them have so many terms. */
int64_t step_between_checked_rows(const test_case *t, double terms);

/** Records the ratio of an error to its bound, and fails if that is above 1. */
void record_error_at(test_case *t, int64_t row, int64_t col, double ratio);

#endif
