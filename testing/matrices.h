/* Sparse matrices on the host: the named workloads, files, and random ones. */
#ifndef PK_TESTING_MATRICES_H
#define PK_TESTING_MATRICES_H

#include "trial.h"

typedef struct {
    int64_t rows, cols;
    int64_t *offsets; /* from zero */
    int32_t *indices;
    pk_wide *values; /* NULL: random ones */
} host_matrix;

/** The matrix that --matrix names, in canonical form, or NULL. It lasts until another is asked for. A real type gets
 *  the real part of a complex file. */
const host_matrix *named_matrix(const trial *t);
void forget_named_matrix(void);

/** Whether --matrix names a file rather than a workload. */
bool is_file_name(const char *name);

/** Settles --nnz. For tests, it has empty rows and long ones; unless canonical, also duplicates and no
 *  order. No row is longer than `longest` if that can be helped. */
host_matrix random_matrix(trial *t, int64_t rows, int64_t cols, bool canonical, int64_t longest);
void free_matrix(host_matrix *matrix);

/** Each row is sorted, with duplicates in their order. *sources gets, for each entry, the one that it comes from. */
host_matrix transposed_pattern(const host_matrix *m, int64_t **sources);

double largest_value(const host_matrix *matrix);
pk_wide matrix_value(const trial *t, const host_matrix *matrix, const array *values, int64_t entry);

#endif
