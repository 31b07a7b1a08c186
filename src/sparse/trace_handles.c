/* Plans and solvers in a trace. A command gets what they were made from. */
#include "runtime/trace.h"
#include "sparse/solver.h"

static void trace_given(pk_trace_line *line, const pk_sparse *a)
{
    pk_trace_view(line, "a", "nnz", PK_TRACED_INPUT,
                  (pk_traced_view){a->lines, a->length, a->nnz, pk_index_width_of(a), a->base, a->canonical});
}

void pk_trace_plan(pk_trace_line *line, const char *name, const void *handle)
{
    const pk_spmv_plan *const plan = handle;
    pk_trace_pointer(line, name, handle);
    if (!handle || !line->as_command)
        return;
    pk_trace_word(line, "trans", &pk_trans_words, plan->trans);
    trace_given(line, &plan->given);
}

void pk_trace_sptrsv(pk_trace_line *line, const char *name, const void *handle)
{
    const pk_sptrsv_plan *const plan = handle;
    pk_trace_pointer(line, name, handle);
    if (!handle || !line->as_command)
        return;
    pk_trace_word(line, "uplo", &pk_uplo_words, plan->uplo);
    pk_trace_word(line, "trans", &pk_trans_words, plan->trans);
    pk_trace_word(line, "diag", &pk_diag_words, plan->diag);
    trace_given(line, &plan->given);
}

static void trace_choices(pk_trace_line *line, const pk_solver_options *options)
{
    pk_trace_word(line, "method", &pk_method_words, options->method);
    pk_trace_word(line, "preconditioner", &pk_preconditioner_words, options->preconditioner);
    pk_trace_word(line, "ordering", &pk_ordering_words, options->ordering);
    pk_trace_integer(line, "block-size", options->block_size);
    line->has_solver_choices = true;
}

void pk_trace_solver(pk_trace_line *line, const char *name, const void *handle)
{
    const pk_sparse_solver *const solver = handle;
    pk_trace_pointer(line, name, handle);
    if (!handle || !line->as_command)
        return;
    trace_given(line, &solver->given);
    trace_choices(line, &solver->options);
}

void pk_trace_solver_options(pk_trace_line *line, const char *name, const pk_solver_options *options)
{
    if (!options) {
        pk_trace_pointer(line, name, NULL);
        return;
    }
    if (!line->has_solver_choices)
        trace_choices(line, options);
    pk_trace_scalar(line, "tolerance", pk_wide_make(options->tolerance, 0));
    pk_trace_integer(line, "max-steps", options->max_steps);
    pk_trace_integer(line, "restart", options->restart);
}
