/* The solves with LU's factors, single and batched. */
#include "routines/ztester.h"

#include "routines/lapack/solve_case.h"

static void prepare(test_case *t)
{
    dense_call *const c = &t->call;
    prepare_solve(t, PK_FULL);
    c->transa = resolve_choice(t, OPT_TRANS);
    const int64_t n = c->m;
    add_random_pivots(t, n);
    int32_t *const pivots = (int32_t *)c->pivots->before;
    if (n > 0 && c->n > 0 && choose_damaged_matrix(t, PK_INVALID_VALUE)) {
        c->damaged = c->stride_ipiv == 0 ? 0 : c->damaged;
        pivots[c->damaged * c->stride_ipiv + n / 2] = t->given.of[OPT_DAMAGE].number == LOW_INDEX ? 0 : (int32_t)n + 1;
    }
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    if (!is_batch(t))
        return pk_zgetrs(t->ctx, c->layout, c->transa, c->m, c->n, MATRIX(a), c->pivots->data, MATRIX(b));
    return pk_zgetrs_batch_strided(t->ctx, c->layout, c->transa, c->m, c->n, STRIDED(a), c->pivots->data,
                                   c->stride_ipiv, STRIDED(b), c->batch.count);
}

static void check(test_case *t)
{
    const dense_call *const c = &t->call;
    dense (*const op)(dense) = c->transa == PK_CONJ_TRANS ? adjoint_of : transpose_of;
    if (t->expected != PK_SUCCESS)
        check_damage(t, &c->b);
    else if (c->transa == PK_NO_TRANS)
        check_solve(t, unit_lower_of(c->a), upper_of(c->a), false);
    else
        check_solve(t, op(upper_of(c->a)), op(unit_lower_of(c->a)), true);
}

static void call_lapack(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, TRANS(c->transa), INT(c->m), INT(c->n), FORTRAN_MATRIX(a),
                 (int32_t *)c->pivots->data + index * c->stride_ipiv, FORTRAN_MATRIX(b), INT(0));
}

static bool call_nvidia(const cuda_routine *f, const dense_call *c)
{
    if (!f->a_list)
        return CALL_CUDA(f, CUDA_TRANS(c->transa), c->m, c->n, MATRIX(a), c->pivots->data, MATRIX(b), f->info);
    int info = 0; /* this one is on the host */
    return CALL_CUDA(f, CUDA_TRANS(c->transa), c->m, c->n, f->a_list, c->a.ld, c->pivots->data, f->b_list, c->b.ld,
                     &info, c->batch.count);
}

static void add_peers(test_case *t)
{
    add_blas_and_mkl_peers(t, "getrs", call_lapack);
    if (!is_batch(t))
        add_cuda_peer(t, "cusolverDn%cgetrs", call_nvidia);
    else if (t->call.stride_ipiv == t->call.m)
        add_cuda_list_peer(t, "cublas%cgetrsBatched", call_nvidia);
}

static const sweep batch_sweeps[] = {
    {"--n 0:5,8,17,32,33 --layout all --trans all", 1, false},
    {"--n 49,70,130 --count 3 --layout all --trans all", 1, false},
    {"--n 2 --nrhs 1 --count 70001", 1, false},
    {"--n 5,70 --nrhs 2 --count 9 --damage low-index,high-index", 3, false},
    {0},
};

static const sweep sweeps[] = {
    {"--n 0:2,9,40 --layout all --trans all", 1, false},
    {"--n 300 --nrhs 1,9 --trans all", 1, false},
    {"--n 5,70 --nrhs 2 --damage low-index,high-index", 1, false},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .prepare = prepare, .run = run, .check = check, .add_peers = add_peers, IN_FIELDS(PK_Z_HAS_SOLVES),            \
        __VA_ARGS__                                                                                                    \
    }

const routine_tester pk_zgetrs_tester =
    TESTER(.sweeps = sweeps, .workload = "--n 2048", .gpu_workload = "--n 4096", .takes_no_matrix = true);
const routine_tester pk_zgetrs_batch_strided_tester = TESTER(BATCH_DEFAULTS, .sweeps = batch_sweeps);
