/* csr2dense and csc2dense. The latter takes a named matrix's rows as its columns, so it expands the transpose. */
#include "routines/ztester.h"

#include "scipy.h"

typedef struct {
    sparse_input a;
    bool by_columns;
    pk_layout layout;
    dense out; /* with the lines as its rows */
    scipy_process scipy;
} state;

static void prepare(trial *t, bool by_columns)
{
    state *const s = t->state;
    s->by_columns = by_columns;
    s->layout = settle_choice(t, OPT_LAYOUT);
    add_sparse_input(t, &s->a, by_columns ? CSC : CSR, INPUT);
    const any_csr *const a = &s->a.view;
    if ((double)a->rows * (double)a->cols * sizeof(pk_z_t) > (t->timing ? physical_memory() / 3 : 0x1p28))
        t->skipped = "its dense form is too large";
    else
        s->out = add_dense(t, "the dense matrix", OUTPUT, a->rows, a->cols, s->layout,
                           by_columns ? PK_TRANS : PK_NO_TRANS, OPT_LD);
    t->bytes = sparse_bytes(&s->a) + (double)a->rows * (double)a->cols * sizeof(pk_z_t);
}

static void prepare_csr(trial *t) { prepare(t, false); }
static void prepare_csc(trial *t) { prepare(t, true); }

static pk_status run(trial *t)
{
    const state *const s = t->state;
    return s->by_columns
               ? pk_zcsc2dense(t->ctx, VIEW(pk_zcsc_of, &s->a.view), s->layout, s->out.storage->data, s->out.ld)
               : pk_zcsr2dense(t->ctx, VIEW(pk_zcsr_of, &s->a.view), s->layout, s->out.storage->data, s->out.ld);
}

static void check(trial *t)
{
    const state *const s = t->state;
    check_expansion(t, &s->a, &s->out);
}

static double time_scipy(trial *t, int calls) { return scipy_time(&((state *)t->state)->scipy, calls); }

static void add_peers(trial *t)
{
    state *const s = t->state;
    if (t->backend == PK_BACKEND_CPU) {
        if (scipy_start_toarray(&s->scipy, t, &s->a, s->by_columns, s->layout))
            add_contender(t, (contender){"SciPy", PEER, .time = time_scipy});
        return;
    }
    add_sparse_peer(t, "cuSPARSE", PEER,
                    &(sparse_call){EXPANDING, s->a.format, s->a.view, .layout = s->layout, .y = s->out.storage->data,
                                   .ldy = s->out.ld});
}

static void clean_up(trial *t)
{
    state *const s = t->state;
    free_sparse_input(&s->a);
    scipy_stop(&s->scipy);
}

#define DAMAGE "--damage " OFFSET_DAMAGE "," INDEX_DAMAGE ",false-mark"

static const sweep sweeps[] = {
    {"--n 0:3,8,17,33,65 --layout all --index all --base all --flags all", 1, false},
    {"--layout all --flags all", 10, false},
    {"--rows 37 --cols 41 --nnz 300 --layout all --flags all " DAMAGE, 4, false},
    {"--rows 2090 --cols 2101 --nnz 400000 --layout all --flags all", 1, false}, /* streamed on the CPU */
    {"--rows 2090 --cols 2101 --nnz 400000 --layout all --flags 1 --damage last-offset,high-index,false-mark", 1,
     false},
    {"--rows 2090 --cols 2101 --nnz 3000 --layout all --flags 1 --damage none,last-offset,high-index", 2,
     true},                                                        /* scattered on a GPU */
    {"--rows 5 --cols 0 --nnz 0 --damage first-offset", 2, false}, /* offsets without elements */
    {"--rows 0 --cols 5 --nnz 0 --damage first-offset", 2, false},
    {"--rows 3 --cols 600000 --nnz 70000 --layout all --flags all", 1, false},
    {"--rows 600000 --cols 3 --nnz 70000 --layout all --flags all", 1, false},
    {0},
};

#define WORKLOAD "--matrix uniform:1 --matrix uniform:10 --layout all"

const routine_tester pk_zcsr2dense_tester = {sweeps, WORKLOAD,  WORKLOAD, sizeof(state), prepare_csr, run,
                                             check,  add_peers, clean_up, false,         false};
const routine_tester pk_zcsc2dense_tester = {sweeps, WORKLOAD,  WORKLOAD, sizeof(state), prepare_csc, run,
                                             check,  add_peers, clean_up, false,         false};
