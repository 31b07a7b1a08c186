/* Matrix Market files for csr_read's tester, and a plain second reader to compare with. */
#ifndef PK_TESTING_FILES_H
#define PK_TESTING_FILES_H

#include "trial.h"

typedef struct {
    char path[PATH_BYTES];
    bool temporary;
} matrix_file;

/** The file that --matrix names, or one written from the case's matrix. */
void open_matrix_file(trial *t, matrix_file *file);
void close_matrix_file(const matrix_file *file);

/** Downloads a matrix that was read, checks that it is canonical, and calls `visit` for each entry, counted from 0. */
typedef void entry_visitor(trial *t, int64_t row, int64_t col, pk_wide value, void *data);
void visit_entries(trial *t, const any_csr *a, entry_visitor *visit, void *data);

void check_against_file(trial *t, const matrix_file *file, const any_csr *a);

#endif
