/* Sparse matrices on the host: the named workloads, files, and random ones. */
#ifndef PK_TESTING_SPARSE_H
#define PK_TESTING_SPARSE_H

#include "harness/case.h"

typedef struct {
    int64_t rows, cols;
    int64_t *offsets; /* from zero */
    int32_t *indices;
    pk_wide *values; /* NULL if the values are random */
} host_matrix;

/** The matrix that --matrix names, in canonical form, or NULL. It lasts until another is asked for. A real type gets
 *  the real part of a complex file. */
const host_matrix *named_matrix(const test_case *t);
void forget_named_matrix(void);

/** Whether --matrix names a file rather than a workload. */
bool is_file_name(const char *name);

/** Resolves --nnz. For tests, it has empty rows and long ones; unless canonical, also duplicates and no
 *  order. No row is longer than `longest` if that can be helped. */
host_matrix random_matrix(test_case *t, int64_t rows, int64_t cols, bool canonical, int64_t longest);

/** A pattern whose offsets and indices are not yet set. The offsets have one spare place. */
host_matrix allocate_matrix(int64_t rows, int64_t cols, int64_t nnz);
void free_matrix(host_matrix *matrix);

/** The transpose's rows are sorted, and duplicates keep their order. (*sources)[i] is the origin of its entry i. */
host_matrix transposed_pattern(const host_matrix *m, int64_t **sources);

/** Lists a row's entries by column; duplicates keep their order. */
void sort_row(const host_matrix *m, int64_t row, int64_t *entries);

/** R-MAT has 2^scale rows and 16 draws for each, with the odds (0.57, 0.19, 0.19, 0.05). Duplicates are merged. */
host_matrix rmat(int scale);

double largest_value(const host_matrix *matrix);
pk_wide matrix_value(const test_case *t, const host_matrix *matrix, const array *values, int64_t entry);

#endif
