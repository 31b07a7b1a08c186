/* `pk-bench survey`: random cases of every routine that has a peer. */
#ifndef PK_TESTING_SURVEY_H
#define PK_TESTING_SURVEY_H

#include "harness/case.h"

#include <glob.h>

/** What cases are drawn from. */
typedef struct {
    const options *given; /* an option that has values here takes one of them */
    pk_backend backend;
    double most_bytes; /* of a case's operands */
    glob_t files;      /* of real matrices */
} population;

/** False if nothing that the options allow fits the memory. */
bool draw_case(const population *from, const element_type *type, const char *routine, uint64_t seed, settings *s);

void survey(pk_context *ctx, const options *o);

#endif
