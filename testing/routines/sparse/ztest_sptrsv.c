/* sptrsv_create, which is judged by a solve after it; sptrsv_solve; and csr_ilu0. */
#include "routines/ztester.h"

#include "routines/sparse/triangle_case.h"

static pk_status make_plan(test_case *t)
{
    triangle_case *const s = t->state;
    const dense_call *const c = &t->call;
    pk_zsptrsv *plan = s->plan;
    const pk_status status =
        plan ? PK_SUCCESS : pk_zsptrsv_create(t->ctx, c->uplo, c->transa, c->diag, VIEW(pk_zcsr_of, &s->a.view), &plan);
    s->plan = plan;
    return status;
}

static pk_status run_solve(test_case *t)
{
    const dense_call *const c = &t->call;
    const pk_status status = make_plan(t);
    return status != PK_SUCCESS
               ? status
               : pk_zsptrsv_solve(t->ctx, ((triangle_case *)t->state)->plan, c->layout, c->n, MATRIX(b));
}

static pk_status run_create(test_case *t)
{
    triangle_case *const s = t->state;
    EXPECT_OK(pk_zsptrsv_destroy(t->ctx, s->plan));
    s->plan = NULL;
    return t->timing ? make_plan(t) : run_solve(t);
}

static void check_by_solve(test_case *t)
{
    if (t->timing)
        case_collect(t, run_solve(t));
    check_sparse_solve(t);
}

/* In a finite field, some pivot of a random matrix may well be zero. */
static pk_status run_ilu0(test_case *t)
{
    triangle_case *const s = t->state;
    pk_zcsr out = pk_zcsr_of(&s->factors.blank);
    const pk_status status = pk_zcsr_ilu0(t->ctx, VIEW(pk_zcsr_of, &s->a.view), &out);
    s->factors.view.nnz = out.nnz;
    s->factors.view.flags = out.flags;
    if (status != PK_SINGULAR || t->type->is_floating)
        return status;
    t->skipped = "a pivot is zero in this field";
    return PK_SUCCESS;
}

static void clean_up(test_case *t)
{
    triangle_case *const s = t->state;
    if (s->plan)
        pk_zsptrsv_destroy(t->ctx, s->plan);
    free_sparse_input(&s->a);
}

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .workload = "--matrix stencil:64 --matrix stencil:128", .state_bytes = sizeof(triangle_case),                  \
        .gpu_workspace_mib = 32, .clean_up = clean_up, __VA_ARGS__                                                     \
    }
#define SOLVE_TESTER(...) TESTER(.prepare = prepare_sparse_solve, IN_FIELDS(PK_Z_HAS_SOLVES), __VA_ARGS__)

static const sweep short_sweeps[] = {{"--n 0,1,17 --trans all", 1, false}, {0}};

const routine_tester pk_zsptrsv_solve_tester =
    SOLVE_TESTER(.sweeps = sparse_solve_sweeps, .run = run_solve, .check = check_sparse_solve,
                 .add_peers = add_sparse_solve_peers);
const routine_tester pk_zsptrsv_create_tester =
    SOLVE_TESTER(.sweeps = short_sweeps, .run = run_create, .check = check_by_solve, .add_peers = add_analysis_peers,
                 .waits = true, .takes_no_matrix = true);
const routine_tester pk_zcsr_ilu0_tester =
    TESTER(.sweeps = ilu0_sweeps, .prepare = prepare_ilu0, .run = run_ilu0, .check = check_ilu0,
           .add_peers = add_ilu0_peers, .waits = true,
           IN_FIELDS(/*{ type.has("scalar_type") | int ~ " &&" }*/ PK_Z_HAS_SOLVES));
