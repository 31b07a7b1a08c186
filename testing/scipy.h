/* SciPy as a peer: a Python process that times its own calls when asked. $PK_PYTHON names the interpreter. */
#ifndef PK_TESTING_SCIPY_H
#define PK_TESTING_SCIPY_H

#include "sparse_input.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 if none was started */
    int socket;
} scipy_process;

/** False if Python, SciPy or the type is missing. */
bool scipy_start_toarray(scipy_process *p, const trial *t, const sparse_input *a, bool by_columns, pk_layout layout);
bool scipy_start_regrouping(scipy_process *p, const trial *t, const sparse_input *a); /* to CSC, or COO to CSR */
bool scipy_start_mmread(scipy_process *p, const char *path);

/** The seconds that this many calls took; negative on failure. */
double scipy_time(scipy_process *p, int calls);

void scipy_stop(scipy_process *p);

#endif
