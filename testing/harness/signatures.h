/* What a routine's signature says of its cases. routines/signatures.c.j2 fills this in. */
#ifndef PK_TESTING_SIGNATURES_H
#define PK_TESTING_SIGNATURES_H

#include "harness/options.h"

typedef struct {
    const char *name;
    bool takes[OPTION_COUNT]; /* its sizes, increments and choices */
    bool is_blas, is_sparse;
    double (*dense_elements)(
        const settings *s); /* of its operands, with their padding; NULL if arrays hold the sizes */
} signature;

/** Ends with a zero. */
extern const signature signatures[];

static inline const signature *find_signature(const char *name)
{
    const signature *found = signatures;
    while (found->name && strcmp(found->name, name) != 0)
        found++;
    return found;
}

#endif
