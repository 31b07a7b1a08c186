/* csr2dense and csc2dense. The variant is the input's format. CSC takes the rows of a named matrix as its columns. */
#include "routines/ztester.h"

#include <stdlib.h>

/* The call's C has a row for each row of CSR, or for each column of CSC. */
static void prepare(test_case *t)
{
    sparse_input *const a = t->state;
    t->call.layout = resolve_choice(t, OPT_LAYOUT);
    add_sparse_input(t, a, t->tester->variant, INPUT);
    const double dense_bytes = (double)a->view.rows * (double)a->view.cols * sizeof(pk_z_t);
    if (dense_bytes > (t->timing ? physical_memory() / 3 : 0x1p28))
        t->skipped = "its dense form is too large";
    else
        t->call.c = add_dense(t, "the dense matrix", OUTPUT, a->view.rows, a->view.cols,
                              a->format == CSC ? PK_TRANS : PK_NO_TRANS, OPT_LD);
    t->bytes = sparse_bytes(a) + dense_bytes;
}

static pk_status run(test_case *t)
{
    const sparse_input *const a = t->state;
    const dense_call *const c = &t->call;
    if (a->format == CSC)
        return pk_zcsc2dense(t->ctx, VIEW(pk_zcsc_of, &a->view), c->layout, MATRIX(c));
    return pk_zcsr2dense(t->ctx, VIEW(pk_zcsr_of, &a->view), c->layout, MATRIX(c));
}

/* A single entry must keep its bits, and duplicates must be within the bound of their sum. Each element is cleared on
 * the host once it has been checked. */
static double check_row(test_case *t, const sparse_input *a, const dense *x, int64_t row)
{
    const size_t size = t->type->bytes;
    const int64_t count = a->matrix->offsets[row + 1] - a->matrix->offsets[row];
    int64_t *const entries = allocate(count, sizeof *entries);
    pk_wide *const terms = allocate(count, sizeof *terms);
    sort_row(a->matrix, row, entries);

    double worst = 0;
    for (int64_t i = 0; i < count;) {
        const int64_t head = entries[i];
        const int64_t position = a->matrix->indices[head];
        expression sum = {.x = terms, .alpha = pk_wide_make(1, 0)};
        while (i < count && a->matrix->indices[entries[i]] == position)
            terms[sum.count++] = t->type->get(a->values->before, entries[i++]);
        const int64_t at = dense_offset(x, row, position);
        const double ratio = sum.count > 1 ? error_ratio(t->type, &sum, t->type->get(x->storage->after, at))
                             : memcmp(x->storage->after + at * size, a->values->before + head * size, size) == 0
                                 ? 0
                                 : INFINITY;
        if (ratio > 1)
            case_fail(t, "position %" PRId64 " of row %" PRId64 " is wrong", position, row);
        worst = fmax(worst, ratio);
        t->type->set(x->storage->after, at, pk_wide_make(0, 0));
    }
    free(entries);
    free(terms);
    return worst;
}

static void check(test_case *t)
{
    const sparse_input *const a = t->state;
    const dense *const x = &t->call.c;
    check_padding(t, x);
    if (t->unspecified || x->rows == 0 || x->cols == 0)
        return;
    double worst = 0;
    PARALLEL_IF_LARGE(a->view.nnz, reduction(max : worst))
    for (int64_t row = 0; row < x->rows; row++)
        worst = fmax(worst, check_row(t, a, x, row));
    t->error = worst;

    PARALLEL_IF_LARGE(x->rows * x->cols)
    for (int64_t run = 0; run < run_count(x); run++)
        if (!holds_zeros(t, x->storage->after + run * x->ld * t->type->bytes, run_length(x)))
            case_fail(t, "an element without an entry is not zero, in run %" PRId64 " of the output", run);
}

static void add_peers(test_case *t)
{
    const sparse_input *const a = t->state;
    sparse_call call = {.operation = SPARSE_TO_DENSE, .format = a->format, .a = a->view, .layout = t->call.layout};
    call.y = t->call.c.storage->data;
    call.ldy = t->call.c.ld;
    if (t->backend == PK_BACKEND_CPU)
        add_scipy_toarray(t, a);
    else
        add_sparse_peer(t, "cuSPARSE", PEER, &call);
}

static void clean_up(test_case *t) { free_sparse_input(t->state); }

#define DAMAGE "--damage " OFFSET_DAMAGE "," INDEX_DAMAGE ",wrong-flag"

static const sweep sweeps[] = {
    {"--n 0:3,8,17,33,65 --layout all --index all --base all --flags all", 1, false},
    {"--layout all --flags all", 10, false},
    {"--rows 37 --cols 41 --nnz 300 --layout all --flags all " DAMAGE, 4, false},
    {"--rows 2090 --cols 2101 --nnz 400000 --layout all --flags all", 1, false}, /* the CPU uses streaming stores */
    {"--rows 2090 --cols 2101 --nnz 400000 --layout all --flags 1 --damage last-offset,high-index,wrong-flag", 1,
     false},
    /* a GPU clears and scatters */
    {"--rows 2090 --cols 2101 --nnz 3000 --layout all --flags 1 --damage none,last-offset,high-index", 2, true},
    {"--rows 5 --cols 0 --nnz 0 --damage first-offset", 2, false}, /* the offsets are checked even without elements */
    {"--rows 0 --cols 5 --nnz 0 --damage first-offset", 2, false},
    {"--rows 3 --cols 600000 --nnz 70000 --layout all --flags all", 1, false},
    {"--rows 600000 --cols 3 --nnz 70000 --layout all --flags all", 1, false},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .sweeps = sweeps, .workload = "--matrix uniform:1 --matrix uniform:10 --layout all",                           \
        .state_bytes = sizeof(sparse_input), .prepare = prepare, .run = run, .check = check, .add_peers = add_peers,   \
        .clean_up = clean_up, __VA_ARGS__                                                                              \
    }

const routine_tester pk_zcsr2dense_tester = TESTER(.variant = CSR);
const routine_tester pk_zcsc2dense_tester = TESTER(.variant = CSC);
