/* gemv, geam, lacpy, laset and lange, apart from the calls themselves. */
#ifndef PK_TESTING_MATRIX_TOOLS_H
#define PK_TESTING_MATRIX_TOOLS_H

#include "level3.h"
#include "vectors.h"

/** A trial's state. The routine and the scalars are settled before the rest is prepared. */
typedef struct {
    level3 base;
    vector y;
    pk_norm norm;
    int shift; /* the power of two in every element of a norm's matrix */
    bool holds_nan;
} matrix_tool;

void prepare_gemv(trial *t);
void check_gemv(trial *t);

/* Of geam, lacpy and laset. */
void prepare_combination(trial *t);
void check_combination(trial *t);

void prepare_lange(trial *t);
void check_lange(trial *t, pk_wide found);

extern const sweep gemv_sweeps[], geam_sweeps[], part_sweeps[], lange_sweeps[];

#endif
