/* The SpMV plan: plan_create, plan_mv and plan_update. The first and the last are judged by a product after them. */
#include "routines/ztester.h"

#include "harness/arguments.h"
#include "routines/sparse/spmv_case.h"

typedef struct {
    sparse_product p;
    pk_zplan *plan;
    array *old_values; /* that a plan has before its update */
} state;

static pk_status make_plan(test_case *t)
{
    state *const s = t->state;
    pk_zcsr a = pk_zcsr_of(&s->p.a.view);
    a.values = s->old_values ? s->old_values->data : a.values;
    return s->plan ? PK_SUCCESS : pk_zplan_create(t->ctx, t->call.transa, &a, &s->plan);
}

static pk_status run_plan(test_case *t)
{
    const state *const s = t->state;
    const dense_call *const c = &t->call;
    const pk_status status = make_plan(t);
    return status != PK_SUCCESS ? status
                                : pk_zplan_mv(t->ctx, ALPHA, s->plan, c->b.storage->data, BETA, c->c.storage->data);
}

static void prepare_plan(test_case *t)
{
    prepare_sparse_product(t, CSR, true);
    t->bits_vary = BY_NOTHING;
}

static void check_plan(test_case *t)
{
    const state *const s = t->state;
    check_sparse_product(t);
    EXPECT((s->plan != NULL) == (t->expected == PK_SUCCESS));
    const char *text = "";
    if (!s->plan || pk_zplan_describe(t->ctx, s->plan, &text) != PK_SUCCESS)
        return;
    snprintf(t->note, sizeof t->note, "%s", text);
    const bool is_transpose = t->call.transa != PK_NO_TRANS && s->p.a.view.nnz > 0;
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

static pk_status run_create(test_case *t)
{
    state *const s = t->state;
    EXPECT_OK(pk_zplan_destroy(t->ctx, s->plan));
    s->plan = NULL;
    return t->timing ? make_plan(t) : run_plan(t);
}

static void prepare_update(test_case *t)
{
    state *const s = t->state;
    prepare_plan(t);
    s->old_values = add_elements(t, "the old values", INPUT, s->p.a.view.nnz);
    t->bytes = 2 * (double)s->old_values->bytes;
}

static pk_status run_update(test_case *t)
{
    const state *const s = t->state;
    pk_status status = make_plan(t);
    status = status != PK_SUCCESS ? status : pk_zplan_update(t->ctx, s->plan, s->p.a.view.values);
    return status != PK_SUCCESS || t->timing ? status : run_plan(t);
}

static void check_by_product(test_case *t)
{
    if (t->timing && t->expected == PK_SUCCESS)
        case_collect(t, run_plan(t));
    check_plan(t);
}

static bool run_one_product(test_case *t)
{
    return run_plan(t) == PK_SUCCESS && (!t->tester->waits || pk_sync(t->ctx) == PK_SUCCESS);
}
static void add_product(test_case *t)
{
    add_competitor(t, (competitor){.name = "one product", .role = ASIDE, .run = run_one_product});
}

static const sweep short_sweeps[] = {
    {"--n 0:2,17,65 --trans all", 1, false},
    {"--rows 37 --cols 41 --nnz 300 --damage " OFFSET_DAMAGE, 1, false},
    {"--matrix stencil:17 --matrix rmat:12 --trans n,t --alpha 1", 1, false},
    {"--matrix rmat:18 --trans n --alpha 1", 1, false},
    {0},
};

static void add_peers(test_case *t) { add_product_peers(t, true); }

static void clean_up(test_case *t)
{
    pk_zplan_destroy(t->ctx, ((state *)t->state)->plan);
    free_sparse_product(t);
}

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .workload = GRAPHS, .state_bytes = sizeof(state), .clean_up = clean_up, __VA_ARGS__                            \
    }
#define SETUP_TESTER(...)                                                                                              \
    TESTER(.sweeps = short_sweeps, .check = check_by_product, .add_peers = add_product, __VA_ARGS__)

const routine_tester pk_zplan_mv_tester = TESTER(.sweeps = spmv_sweeps, .prepare = prepare_plan, .run = run_plan,
                                                 .check = check_plan, .add_peers = add_peers);
const routine_tester pk_zplan_create_tester = SETUP_TESTER(.prepare = prepare_plan, .run = run_create, .waits = true);
const routine_tester pk_zplan_update_tester = SETUP_TESTER(.prepare = prepare_update, .run = run_update);

/* A plan outlives the arrays and the context that it was made with, and is refused by another back end. */
static void test_independence(test_case *t)
{
    pk_context *maker = NULL;
    pk_context *host = NULL;
    int device = 0;
    pk_context_get_device(t->ctx, &device);
    EXPECT_OK(pk_context_create(&maker, t->backend, device));
    EXPECT_OK(pk_context_create(&host, PK_BACKEND_CPU, 0));
    argument_fixture s = make_argument_fixture(t, "");
    pk_zcsr diagonal = {.rows = FIXTURE_ORDER, .cols = FIXTURE_ORDER, .nnz = FIXTURE_ORDER, .values = s.values->data};
    diagonal.row_ptr = diagonal.col_ind = s.counting->data;
    pk_zplan *plan = NULL;
    EXPECT_OK(pk_zplan_create(maker, PK_NO_TRANS, &diagonal, &plan));
    EXPECT_OK(pk_context_destroy(maker));
    EXPECT_OK(pk_upload(t->ctx, s.counting->data, s.output_offsets->before, s.counting->bytes));
    EXPECT_OK(pk_upload(t->ctx, s.values->data, s.output->before, s.values->bytes));
    EXPECT_OK(pk_zplan_mv(t->ctx, pk_z_one(), plan, s.diagonal->data, pk_z_zero(), s.output->data));
    expect_elements(t, s.output->data, s.values->before, 1);
    EXPECT_STATUS(pk_zplan_destroy(host, plan), t->backend == PK_BACKEND_CPU ? PK_SUCCESS : PK_INVALID_VALUE);
    if (t->backend != PK_BACKEND_CPU)
        EXPECT_OK(pk_zplan_destroy(t->ctx, plan));
    pk_context_destroy(host);
    remove(s.path);
}

PK_Z_RUNTIME_TEST("a plan's independence", test_independence)
