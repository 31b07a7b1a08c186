/* csr_read, on a named file or on one written at random. The formats' corners are in test_reader.c. */
#include "routines/ztester.h"

#include "files.h"
#include "scipy.h"

typedef struct {
    matrix_file file;
    any_csr result;
    scipy_process scipy;
} state;

static void prepare(trial *t)
{
    state *const s = t->state;
    s->result = (any_csr){.index = settle_choice(t, OPT_OUT_INDEX), .base = (int)settle_choice(t, OPT_OUT_BASE)};
    open_matrix_file(t, &s->file);
}

static pk_status run(trial *t)
{
    state *const s = t->state;
    const pk_status freed = t->type->free(t->ctx, &s->result);
    return freed != PK_SUCCESS ? freed : t->type->read(t->ctx, s->file.path, &s->result);
}

static void check(trial *t)
{
    const state *const s = t->state;
    EXPECT(s->result.index == t->settled.of[OPT_OUT_INDEX].number &&
           s->result.base == t->settled.of[OPT_OUT_BASE].number);
    check_against_file(t, &s->file, &s->result);
}

static double time_scipy(trial *t, int calls) { return scipy_time(&((state *)t->state)->scipy, calls); }

static void add_peers(trial *t)
{
    state *const s = t->state;
    if (scipy_start_mmread(&s->scipy, s->file.path))
        add_contender(t, (contender){"SciPy", PEER, .time = time_scipy});
}

static void clean_up(trial *t)
{
    state *const s = t->state;
    t->type->free(t->ctx, &s->result);
    close_matrix_file(&s->file);
    scipy_stop(&s->scipy);
}

static const sweep sweeps[] = {
    {"--n 0:3,17,65 --flags all --out-index all --out-base all", 1, false},
    {"--flags all", 3, false},
    {"--rows 900 --cols 800 --nnz 20000 --flags 0 --threads 3", 1, false}, /* shared out */
    {0},
};

const routine_tester pk_zcsr_read_tester = {
    sweeps,   "--matrix stencil:49", "--matrix stencil:49", sizeof(state), prepare, run, check, add_peers,
    clean_up, .waits = true};
