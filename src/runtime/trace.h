/* PK_TRACE: one line on standard error for each call, or the pk-bench command that replays it. */
#ifndef PK_SRC_RUNTIME_TRACE_H
#define PK_SRC_RUNTIME_TRACE_H

#include "runtime/context.h"
#include "runtime/words.h"

#include <polykern/wide.h>

/** Starts the calls that have no type, with their arguments as for printf. */
#define PK_ENTER_RUNTIME(...)                                                                                          \
    do {                                                                                                               \
        if (!ctx)                                                                                                      \
            return PK_INVALID_CONTEXT;                                                                                 \
        ctx->routine = __func__;                                                                                       \
        pk_trace_runtime(ctx, __VA_ARGS__);                                                                            \
    } while (0)

__attribute__((format(printf, 2, 3))) void pk_trace_runtime(const pk_context *ctx, const char *format, ...);

/** A line is gathered first and written once, so that threads do not mix theirs. */
typedef struct {
    bool as_command;
    bool has_arguments;
    bool has_input, has_solver_choices; /* a command takes these once */
    const char *view;                   /* the view whose fields are being added */
    size_t used;
    char text[8192];
} pk_trace_line;

void pk_trace_begin(pk_trace_line *line, const pk_context *ctx, const char *routine, const char *prefix);
void pk_trace_integer(pk_trace_line *line, const char *name, int64_t value);
void pk_trace_word(pk_trace_line *line, const char *name, const pk_words *words, int value);
void pk_trace_scalar(pk_trace_line *line, const char *name, pk_wide value);
void pk_trace_pointer(pk_trace_line *line, const char *name, const void *pointer);
void pk_trace_text(pk_trace_line *line, const char *name, const char *text);
void pk_trace_bytes(pk_trace_line *line, const char *name, const void *value,
                    size_t size); /* no command can replay it */
void pk_trace_end(pk_trace_line *line);

/** The fields that all sparse views share; `count` is nnz, or an ELL matrix's width. */
typedef struct {
    int64_t rows, cols, count;
    pk_index_width index;
    int base;
    unsigned flags;
} pk_traced_view;

/** An output's flags are not read: they may be anything on entry. A SHAPING one also gives the call its sizes. */
typedef enum { PK_TRACED_INPUT, PK_TRACED_OUTPUT, PK_TRACED_SHAPING } pk_traced_role;

void pk_trace_view(pk_trace_line *line, const char *name, const char *count_name, pk_traced_role role,
                   pk_traced_view view);

/* A handle starts with a pk_spmv_plan, a pk_sptrsv_plan or a pk_sparse_solver, or is NULL. */
void pk_trace_plan(pk_trace_line *line, const char *name, const void *handle);
void pk_trace_sptrsv(pk_trace_line *line, const char *name, const void *handle);
void pk_trace_solver(pk_trace_line *line, const char *name, const void *handle);
void pk_trace_solver_options(pk_trace_line *line, const char *name, const pk_solver_options *options);

#endif
