/* The sparse products, with a plan and without. A plan's create and update are judged by a product after them. */
#include "routines/ztester.h"

#include "arguments.h"
#include "sparse_products.h"

typedef struct {
    sparse_product p;
    _Alignas(16) pk_z_scalar_t alpha, beta; /* cuSPARSE reads its complex scalars as vectors */
    pk_zplan *plan;
    array *old_values; /* that a plan has before its update */
} state;

static void prepare(trial *t, sparse_format format, bool is_vector)
{
    state *const s = t->state;
    s->alpha = pk_z_settle_scalar(t, OPT_ALPHA, "1");
    s->beta = pk_z_settle_scalar(t, OPT_BETA, "0");
    s->p = (sparse_product){
        .alpha = pk_z_value(s->alpha), .beta = pk_z_value(s->beta), .typed_alpha = &s->alpha, .typed_beta = &s->beta};
    prepare_sparse_product(t, &s->p, format, is_vector);
}

static void check(trial *t) { check_sparse_product(t, &((const state *)t->state)->p); }
static void add_peers(trial *t) { add_product_peers(t, &((const state *)t->state)->p, true, false); }
static void add_matrix_peers(trial *t) { add_product_peers(t, &((const state *)t->state)->p, false, true); }
static void add_plan_peers(trial *t) { add_product_peers(t, &((const state *)t->state)->p, true, true); }

static void clean_up(trial *t)
{
    state *const s = t->state;
    pk_zplan_destroy(t->ctx, s->plan);
    free_sparse_product(t, &s->p);
}

#define GRAPHS "--matrix stencil --matrix rmat"

static const sweep sweeps[] = {
    {"--n 0:3,17,65 --trans all --index all --flags all", 1, false},
    {"--trans all --flags all", 4, false},
    {"--rows 37 --cols 41 --nnz 300 --alpha 1 --damage " INDEX_DAMAGE, 4, false},
    {"--rows 9 --cols 90000 --nnz 80000 --lengths lone --trans n,c --flags all --alpha 0.75-1.25i", 1, false},
    {"--rows 90000 --cols 9 --nnz 80000 --trans n,t --flags all --alpha 1", 1, false},
    {"--rows 60000 --cols 70000 --nnz 40000 --trans n,t --flags 0 --threads 7 --alpha 1", 1,
     false}, /* parts are joined */
    {"--rows 300000 --cols 200000 --nnz 40 --trans n,t --alpha -1", 1, false},
    {"--matrix stencil:17 --matrix rmat:12 --trans n,c --alpha 0.75-1.25i --deterministic all", 1, false},
    {"--rows 301 --cols 90000 --nnz 6000 --lengths even --trans n,t --alpha 1", 2, false}, /* slices that reach far */
    {"--matrix rmat:18 --trans n,c --alpha 0.75-1.25i", 1, true}, /* a plan ranks its columns */
    {"--rows 4300000 --cols 4200000 --nnz 90000 --trans t --alpha 1", 1, true},
    {0},
};

static void prepare_csr(trial *t) { prepare(t, CSR, true); }
static void prepare_csc(trial *t) { prepare(t, CSC, true); }
static void prepare_coo(trial *t) { prepare(t, COO, true); }
static void prepare_ell(trial *t) { prepare(t, ELL, true); }

static pk_status run(trial *t)
{
    const state *const s = t->state;
    const sparse_product *const p = &s->p;
    const any_csr *const a = &p->a.view;
    const pk_z_t *const x = p->x.storage->data;
    pk_z_t *const y = p->y.storage->data;
    return p->a.format == CSR   ? pk_zcsrmv(p->ctx, p->trans, s->alpha, VIEW(pk_zcsr_of, a), x, s->beta, y)
           : p->a.format == CSC ? pk_zcscmv(p->ctx, p->trans, s->alpha, VIEW(pk_zcsc_of, a), x, s->beta, y)
           : p->a.format == COO ? pk_zcoomv(p->ctx, p->trans, s->alpha, VIEW(pk_zcoo_of, a), x, s->beta, y)
                                : pk_zellmv(p->ctx, p->trans, s->alpha, VIEW(pk_zell_of, a), x, s->beta, y);
}

#define TESTER(sweeps, workload, prepare, run, check, add_peers, waits)                                                \
    {                                                                                                                  \
        sweeps, workload, workload, sizeof(state), prepare, run, check, add_peers, clean_up, waits, false              \
    }

const routine_tester pk_zcsrmv_tester = TESTER(sweeps, GRAPHS, prepare_csr, run, check, add_peers, false);
const routine_tester pk_zcscmv_tester = TESTER(sweeps, GRAPHS, prepare_csc, run, check, add_peers, false);
const routine_tester pk_zcoomv_tester = TESTER(sweeps, GRAPHS, prepare_coo, run, check, add_peers, false);
const routine_tester pk_zellmv_tester = TESTER(sweeps, "--matrix stencil", prepare_ell, run, check, NULL, false);

static void prepare_matrix(trial *t) { prepare(t, CSR, false); }

static pk_status run_matrix(trial *t)
{
    const state *const s = t->state;
    const sparse_product *const p = &s->p;
    return pk_zcsrmm(p->ctx, p->layout, p->trans, p->y.cols, s->alpha, VIEW(pk_zcsr_of, &p->a.view), p->x.storage->data,
                     p->x.ld, s->beta, p->y.storage->data, p->y.ld);
}

static const sweep matrix_sweeps[] = {
    {"--n 0:3,8,17,33,65 --layout all --trans all --index 32,64", 1, false},
    {"--rows 150 --cols 170 --layout all --trans all", 2, false},
    {"--rows 37 --cols 41 --nnz 300 --n 3 --alpha 1 --damage " INDEX_DAMAGE "," OFFSET_DAMAGE, 1, false},
    {"--rows 9 --cols 40000 --nnz 40000 --n 1,5 --lengths lone --trans n --layout all --alpha 0.75-1.25i", 1, false},
    {"--rows 40000 --cols 9 --nnz 40 --n 3 --trans n,t --alpha 1", 1, false},
    {"--rows 40 --cols 900 --nnz 17000 --n 270 --trans n --layout all --alpha 1", 1, false}, /* several passes */
    {"--matrix stencil:9 --matrix rmat:10 --n 8,32 --layout row --ldb 32 --shift 0 --trans n --alpha 1", 1, false},
    {"--matrix rmat:12 --n 1,2,4,7,16,64 --layout all --trans n,c --alpha 0.75-1.25i", 1, true},
    {0},
};

const routine_tester pk_zcsrmm_tester =
    TESTER(matrix_sweeps, GRAPHS " --n 8,32 --layout row", prepare_matrix, run_matrix, check, add_matrix_peers, false);

static pk_status make_plan(trial *t)
{
    state *const s = t->state;
    pk_zcsr a = pk_zcsr_of(&s->p.a.view);
    a.values = s->old_values ? s->old_values->data : a.values;
    return s->plan ? PK_SUCCESS : pk_zplan_create(t->ctx, s->p.trans, &a, &s->plan);
}

static pk_status run_plan(trial *t)
{
    const state *const s = t->state;
    const pk_status status = make_plan(t);
    return status != PK_SUCCESS
               ? status
               : pk_zplan_mv(t->ctx, s->alpha, s->plan, s->p.x.storage->data, s->beta, s->p.y.storage->data);
}

static void prepare_plan(trial *t)
{
    prepare_csr(t);
    t->bits_vary = BY_NOTHING;
}

static void check_plan(trial *t)
{
    const state *const s = t->state;
    check(t);
    EXPECT((s->plan != NULL) == (t->expected == PK_SUCCESS));
    const char *text = "";
    if (!s->plan || pk_zplan_describe(t->ctx, s->plan, &text) != PK_SUCCESS)
        return;
    snprintf(t->note, sizeof t->note, "%s", text);
    const bool is_transpose = s->p.trans != PK_NO_TRANS && s->p.a.view.nnz > 0;
    const char *const name = t->given.of[OPT_MATRIX].is_set ? t->given.of[OPT_MATRIX].text : "";
    const bool reaches_far = t->given.of[OPT_LENGTHS].number == EVEN && s->p.a.view.nnz == 6000 && !is_transpose;
    EXPECT((strstr(text, "stored transpose") != NULL) == is_transpose);
    EXPECT(strstr(text, strcmp(name, "stencil:17") == 0 ? "sliced ELL, 16-bit"
                        : strcmp(name, "rmat:12") == 0  ? "load-balanced CSR"
                        : strcmp(name, "rmat:18") == 0 && (t->backend != PK_BACKEND_CPU || sizeof(pk_z_t) >= 8)
                            ? "busiest columns first"
                        : reaches_far ? "sliced ELL, 32-bit"
                                      : " bytes"));
}

static pk_status run_create(trial *t)
{
    state *const s = t->state;
    EXPECT_OK(pk_zplan_destroy(t->ctx, s->plan));
    s->plan = NULL;
    return t->timing ? make_plan(t) : run_plan(t);
}

static void prepare_update(trial *t)
{
    state *const s = t->state;
    prepare_plan(t);
    s->old_values = add_elements(t, "the old values", INPUT, s->p.a.view.nnz);
    t->bytes = 2 * (double)s->old_values->bytes;
}

static pk_status run_update(trial *t)
{
    const state *const s = t->state;
    pk_status status = make_plan(t);
    status = status != PK_SUCCESS ? status : pk_zplan_update(t->ctx, s->plan, s->p.a.view.values);
    return status != PK_SUCCESS || t->timing ? status : run_plan(t);
}

static void check_by_product(trial *t)
{
    if (t->timing && t->expected == PK_SUCCESS)
        trial_collect(t, run_plan(t));
    check_plan(t);
}

static bool run_one_product(trial *t)
{
    return run_plan(t) == PK_SUCCESS && (!t->tester->waits || pk_sync(t->ctx) == PK_SUCCESS);
}
static void add_product(trial *t) { add_contender(t, (contender){"one product", ASIDE, .run = run_one_product}); }

/* A plan outlives the arrays and the context that it was made with, and is refused by another back end. */
void pk_z_test_plan(trial *t)
{
    pk_context *maker = NULL;
    pk_context *host = NULL;
    int device = 0;
    pk_context_get_device(t->ctx, &device);
    EXPECT_OK(pk_context_create(&maker, t->backend, device));
    EXPECT_OK(pk_context_create(&host, PK_BACKEND_CPU, 0));
    specimen s = make_specimen(t, "");
    const pk_zcsr diagonal = {SPECIMEN_ORDER,   SPECIMEN_ORDER,   SPECIMEN_ORDER, 0, 0, 0,
                              s.counting->data, s.counting->data, s.values->data};
    pk_zplan *plan = NULL;
    EXPECT_OK(pk_zplan_create(maker, PK_NO_TRANS, &diagonal, &plan));
    EXPECT_OK(pk_context_destroy(maker));
    EXPECT_OK(pk_upload(t->ctx, s.counting->data, s.output_offsets->before, s.counting->bytes));
    EXPECT_OK(pk_upload(t->ctx, s.values->data, s.output->before, s.values->bytes));
    EXPECT_OK(pk_zplan_mv(t->ctx, pk_z_one(), plan, s.diagonal->data, pk_z_zero(), s.output->data));
    expect_on_device(t, s.output->data, s.values->before, sizeof(pk_z_t));
    EXPECT_STATUS(pk_zplan_destroy(host, plan), t->backend == PK_BACKEND_CPU ? PK_SUCCESS : PK_INVALID_VALUE);
    if (t->backend != PK_BACKEND_CPU)
        EXPECT_OK(pk_zplan_destroy(t->ctx, plan));
    pk_context_destroy(host);
    remove(s.path);
}

static const sweep short_sweeps[] = {
    {"--n 0:2,17,65 --trans all", 1, false},
    {"--rows 37 --cols 41 --nnz 300 --damage " OFFSET_DAMAGE, 1, false},
    {"--matrix stencil:17 --matrix rmat:12 --trans n,t --alpha 1", 1, false},
    {"--matrix rmat:18 --trans n --alpha 1", 1, false},
    {0},
};

const routine_tester pk_zplan_mv_tester =
    TESTER(sweeps, GRAPHS, prepare_plan, run_plan, check_plan, add_plan_peers, false);
const routine_tester pk_zplan_create_tester =
    TESTER(short_sweeps, GRAPHS, prepare_plan, run_create, check_by_product, add_product, true);
const routine_tester pk_zplan_update_tester =
    TESTER(short_sweeps, GRAPHS, prepare_update, run_update, check_by_product, add_product, false);
