/* csr2ell and its width query. Neither SciPy nor cuSPARSE has ELL, so the copy rate is the only measure. */
#include "routines/ztester.h"

typedef struct {
    sparse_input a;
    array *indices, *values;
    pk_zell out;
    int64_t width;
} state;

static void prepare(trial *t)
{
    state *const s = t->state;
    add_sparse_input(t, &s->a, CSR, INPUT);
    const any_csr *const a = &s->a.view;
    const int64_t spare = t->timing ? 0 : draw_below(t, OPT_OUT_WIDTH, 4) / 2 * 3;
    const int64_t width =
        settle(t, OPT_OUT_WIDTH,
               t->given.of[OPT_DAMAGE].number == NARROW_WIDTH ? pk_max(s->a.longest - 1, 0) : s->a.longest + spare);
    if (width < s->a.longest && t->expected == PK_SUCCESS) {
        t->expected = PK_INVALID_SIZE;
        t->unspecified = true;
    }
    if ((double)a->rows * (double)width * (sizeof(pk_z_t) + 8) > physical_memory() / 3) {
        t->skipped = "its ELL form is too large";
        return;
    }

    const pk_index_width index = settle_choice(t, OPT_OUT_INDEX);
    s->indices = add_integers(t, "the ELL indices", OUTPUT, a->rows * width, index_bytes(index));
    s->values = add_elements(t, "the ELL values", OUTPUT, a->rows * width);
    s->out = (pk_zell){a->rows, a->cols,          width,          index, (int)settle_choice(t, OPT_OUT_BASE),
                       ~0U,     s->indices->data, s->values->data};
    t->bytes = sparse_bytes(&s->a) + (double)(s->indices->bytes + s->values->bytes);
}

static pk_status run(trial *t)
{
    state *const s = t->state;
    const pk_zcsr a = pk_zcsr_of(&s->a.view);
    return pk_zcsr2ell(t->ctx, &a, &s->out);
}

static void check(trial *t)
{
    const state *const s = t->state;
    if (t->unspecified)
        return;
    EXPECT(s->out.flags == s->a.view.flags);
    check_ell(t, &s->a, s->out.width, s->indices, index_bytes(s->out.index), s->out.base, s->values);
}

static void prepare_width(trial *t)
{
    state *const s = t->state;
    add_sparse_input(t, &s->a, CSR, INPUT);
    s->width = -1;
    t->bytes = (double)s->a.offsets->bytes;
}

static pk_status run_width(trial *t)
{
    state *const s = t->state;
    const pk_zcsr a = pk_zcsr_of(&s->a.view);
    return pk_zcsr2ell_width(t->ctx, &a, &s->width);
}

static void check_width(trial *t)
{
    const state *const s = t->state;
    EXPECT(s->width == (t->expected == PK_SUCCESS ? s->a.longest : -1));
}

static void clean_up(trial *t) { free_sparse_input(&((state *)t->state)->a); }

static const sweep sweeps[] = {
    {"--n 0:3,17,33,65 --index all --base all --flags all --out-index all --out-base all", 1, false},
    {"--flags all", 20, false},
    {"--rows 37 --cols 41 --nnz 300 --index all --damage " OFFSET_DAMAGE "," INDEX_DAMAGE ",narrow-width", 4, false},
    {"--rows 9 --cols 9 --nnz 5 --out-width 0", 1, false},
    {"--matrix stencil:45 --index 32,64", 1, false}, /* streamed on the CPU */
    {"--rows 3 --cols 90000 --nnz 70000", 2, false},
    {0},
};

static const sweep width_sweeps[] = {
    {"--n 0:3,17,65 --index all --base all", 1, false},
    {"--rows 37 --cols 41 --nnz 300 --index all --damage " OFFSET_DAMAGE, 4, false},
    {"--rows 300000 --cols 90 --nnz 400000", 2, false},
    {0},
};

const routine_tester pk_zcsr2ell_tester = {sweeps, "--matrix stencil",  "--matrix stencil", sizeof(state), prepare, run,
                                           check,  .clean_up = clean_up};
const routine_tester pk_zcsr2ell_width_tester = {width_sweeps,  "--matrix stencil",   "--matrix stencil",
                                                 sizeof(state), prepare_width,        run_width,
                                                 check_width,   .clean_up = clean_up, .waits = true};
