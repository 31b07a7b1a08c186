#include "routines/ztester.h"

#include "conversions.h"

typedef struct {
    const element_type *source;
    pk_layout layout;
    dense a, b;
} state;

static void prepare(trial *t)
{
    state *const s = t->state;
    s->source = settle_source(t);
    s->layout = settle_choice(t, OPT_LAYOUT);
    settle_from_matrix(t, OPT_M, OPT_N);
    const int64_t m = settle_size(t, OPT_M);
    const int64_t n = settle_size(t, OPT_N);
    s->a = add_source(t, s->source, m, n, s->layout);
    s->b = add_dense(t, "B", OUTPUT, m, n, s->layout, PK_NO_TRANS, OPT_LDB);
    t->bytes = (double)m * (double)n * (double)(s->source->bytes + sizeof(pk_z_t));
}

static pk_status run(trial *t)
{
    const state *const s = t->state;
    return pk_zconvert(t->ctx, s->layout, s->a.rows, s->a.cols, s->source->prefix, s->a.storage->data, s->a.ld,
                       s->b.storage->data, s->b.ld);
}

static void check(trial *t)
{
    const state *const s = t->state;
    check_conversion(t, s->source, &s->a, &s->b);
}

static const sweep sweeps[] = {
    {"--n 0,1,40 --layout all --from all", 1, false},
    {"--m 700 --n 390 --layout all", 1, false}, /* several pieces */
    {"--m 1 --n 9000 --layout col", 2, false},  /* a vector with a stride */
    {0},
};

const routine_tester pk_zconvert_tester = {sweeps, "--n 4096", "--n 8192", sizeof(state), prepare, run, .check = check};
