/* What pk-solve was asked to do, and what its types share. */
#ifndef PK_SOLVE_COMMAND_H
#define PK_SOLVE_COMMAND_H

#include <polykern/context.h>

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *matrix, *right_hand_sides, *output; /* the last two may be NULL */
    const char *type;
    pk_backend backend;
    pk_solver_options options;
    bool may_use_lu;
    FILE *log;
} command;

/** Exits after --help, or with a message after a mistake. */
command parse_command(int count, char **arguments);

/** A file's header, if it can be read again afterwards. A pipe is taken to hold one real column. */
pk_file_header peek_at(pk_context *ctx, const char *path);

typedef struct {
    const char *prefix;
    bool (*solve)(pk_context *ctx, const command *c); /* it reports its own failure */
} solver_of_type;

/** Ends with a zero. */
extern const solver_of_type solvers[];

/** What the progress callback has shown. It starts as zeros, but for the log. */
typedef struct {
    FILE *log;
    pk_solver_report last;
} display;

int show_progress(const pk_solver_report *so_far, void *shown);

const char *cause_of_failure(const pk_context *ctx);

/** Prints the context's message, and is false. */
bool complain(const char *cause);

/** Whether there may be room for dense LU with refinement. A GPU that lacks it refuses the allocation. */
bool lu_may_fit(const pk_context *ctx, int64_t n, size_t element_bytes);

/** About as many as take the time of dense LU. */
int64_t steps_worth_lu(int64_t n, int64_t nnz);

#endif
