/* A sparse input in the back end's memory, in any format. */
#ifndef PK_TESTING_SPARSE_INPUT_H
#define PK_TESTING_SPARSE_INPUT_H

#include "matrices/sparse.h"

typedef enum { CSR, CSC, COO, ELL } sparse_format;

typedef struct {
    sparse_format format;
    const host_matrix *matrix; /* for CSC, this is the transpose */
    host_matrix own;
    int64_t *places; /* where each entry is in the arrays, or NULL if they are in order */
    array *offsets;  /* or COO's row indices */
    array *indices, *values;
    any_csr view;    /* has the rows of `matrix`. For ELL, nnz is the width. */
    int64_t longest; /* row */
} sparse_input;

/** Resolves the matrix, its index width, base and flags, and any --damage, which sets what the test case expects.
 * Without the flag, COO is shuffled, and ELL has its padding anywhere. That padding's value is poison. If the matrix is
 * already the input's own, it is kept. */
void add_sparse_input(test_case *t, sparse_input *a, sparse_format format, array_role role);
void free_sparse_input(sparse_input *a);

/** Resolves only the matrix. */
void choose_matrix(test_case *t, sparse_input *a, bool canonical);

static inline int64_t place_of(const sparse_input *a, int64_t entry) { return a->places ? a->places[entry] : entry; }
static inline int64_t entries_in(const host_matrix *m) { return m->offsets[m->rows]; }

static inline size_t index_bytes(pk_index_width width) { return width == PK_INDEX_64 ? 8 : 4; }
static inline size_t offset_bytes(pk_index_width width) { return width == PK_INDEX_32 ? 4 : 8; }

static inline int64_t get_integer(const void *integers, size_t bytes, int64_t i)
{
    return bytes == 8 ? ((const int64_t *)integers)[i] : ((const int32_t *)integers)[i];
}

static inline void set_integer(void *integers, size_t bytes, int64_t i, int64_t value)
{
    if (bytes == 8)
        ((int64_t *)integers)[i] = value;
    else
        ((int32_t *)integers)[i] = (int32_t)value;
}

double sparse_bytes(const sparse_input *a);

/** Whether the matrix's rows are sorted and free of duplicates. */
bool is_canonical(const host_matrix *m);

#define OFFSET_DAMAGE "first-offset,falling-offset,huge-offset,last-offset"
#define INDEX_DAMAGE "low-index,high-index"

#endif
