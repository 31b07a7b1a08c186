/* QR: geqrf and ungqr, single and batched, and unmqr. Q must be orthonormal, and Q R must be A to within each column's
 * norm. Whatever step is not under test is made on the host. */
#include "routines/ztester.h"

#include "routines/lapack/solve_case.h"

#include <stdlib.h>

typedef struct {
    dense tau;
    dense unfactored; /* of each matrix, side by side */
} state;

static dense add_tau(test_case *t, array_role role, int64_t length)
{
    dense tau = {.rows = length, .cols = 1, .ld = length, .by_columns = true};
    tau.stride = is_batch(t) ? resolve_ld(t, OPT_STRIDE_TAU, length) : 0;
    tau.storage = add_elements(t, "tau", role, plan_batch_array(t, length, tau.stride));
    allow_panels_of(t, &tau);
    return tau;
}

/* The first columns of the Q that these reflectors make up. End it with end_on_host. */
static dense q_of(test_case *t, dense v, dense tau, int64_t cols)
{
    const dense q = begin_on_host(t, v.rows, cols);
    const dense reflectors = block_of(q, 0, 0, v.rows, tau.rows);
    const pk_z_t *const factors =
        (const pk_z_t *)(tau.is_result ? tau.storage->after : tau.storage->before) + tau.offset;
    copy_dense(t, &v, &reflectors);
    ON_HOST(pk_zungqr(cpu, t->call.layout, q.rows, cols, tau.rows, BEFORE(q), q.ld, factors));
    return q;
}

static void check_q_and_r(test_case *t, dense q, dense r, dense a)
{
    enum { LONG_COLUMN = 100000, FEW = 4 };
    double *const norms = column_norms(t, &a, normwise_slack(t));
    check_product(t, (product){.alpha.re.hi = -1,
                               .a = block_of(result_of(q), 0, 0, q.rows, r.rows),
                               .b = r,
                               .beta.re.hi = 1,
                               .c = a,
                               .col_norms = norms});
    check_orthogonality(t, q.rows > LONG_COLUMN && q.cols > FEW ? block_of(q, 0, q.cols - FEW, q.rows, FEW) : q);
    free(norms);
}

static bool has_nan(const test_case *t, int64_t index)
{
    return is_batch(t) ? kind_of_matrix(t, index) == WITH_NAN : t->given.of[OPT_DATA].number == HOLDING_NAN;
}

/* geqrf */

/* In a batch, some matrices have a column that is zero or NaN, and some are triangles already. */
static void fill_to_factor(test_case *t, int64_t index)
{
    const dense a = matrix_in_batch(&t->call.a, index);
    const matrix_kind kind = is_batch(t) ? kind_of_matrix(t, index) : REGULAR;
    fill_general(t, &a);
    for (int64_t j = 0; j < a.cols && kind != REGULAR; j++)
        for (int64_t i = 0; i < a.rows; i++)
            if (kind == TIED ? i > j : j == failing_column(t, index, a.cols))
                set_element(t, &a, i, j, kind == WITH_NAN ? NAN : 0, 0);
}

static void prepare_geqrf(test_case *t)
{
    dense_call *const c = begin_call(t);
    resolve_from_matrix(t, OPT_M, OPT_N);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);
    c->k = pk_min(c->m, c->n);
    resolve_count(t, c->m * c->n);
    c->a = add_dense(t, "A", UPDATE, c->m, c->n, PK_NO_TRANS, OPT_LDA);
    for (int64_t index = 0; index < c->batch.on_host; index++)
        fill_to_factor(t, index);
    c->c = add_tau(t, OUTPUT, c->k);
    set_work(t, product_flops(t, c->k, c->k, 3 * pk_max(c->m, c->n) - c->k) / 3, 2 * stored_bytes(&c->a));
    t->calls_per_restore = 1;
    allow_panels_of(t, &c->a);
}

static pk_status run_geqrf(test_case *t)
{
    const dense_call *const c = &t->call;
    return is_batch(t) ? pk_zgeqrf_batch_strided(t->ctx, c->layout, c->m, c->n, STRIDED(a), c->c.storage->data,
                                                 c->c.stride, c->batch.count)
                       : pk_zgeqrf(t->ctx, c->layout, c->m, c->n, MATRIX(a), c->c.storage->data);
}

static void check_geqrf(test_case *t)
{
    const dense_call *const c = &t->call;
    check_batch_output(t, &c->a, NULL, has_nan);
    check_batch_output(t, &c->c, NULL, has_nan);
    const int64_t terms = 8 * c->m * c->n * c->k;
    for (int64_t step = 0, index = 0; terms > 0 && (index = sampled_matrix(t, terms, step)) >= 0; step++) {
        const dense a = matrix_in_batch(&c->a, index);
        const dense r = upper_of(result_of(a));
        if (has_nan(t, index)) { /* it must not get lost */
            EXPECT(isnan(
                dense_value(t, &r, c->k - 1, is_batch(t) ? pk_max(failing_column(t, index, c->n), c->k - 1) : c->n - 1)
                    .re.hi));
            continue;
        }
        const dense q = q_of(t, result_of(a), result_of(matrix_in_batch(&c->c, index)), c->k);
        check_q_and_r(t, q, r, a);
        end_on_host(q);
        for (int64_t j = 0; j < c->k; j++)
            EXPECT(dense_value(t, &r, j, j).im.hi == 0);
    }
}

#define WORK(vectors) lapack_work(((vectors) + 65) * 64 * (int64_t)sizeof(pk_z_t)), INT(((vectors) + 65) * 64)
#define CUSOLVER_WORK f->workspace, f->workspace_elements, f->info

static void call_geqrf(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, INT(c->m), INT(c->n), FORTRAN_MATRIX(a), matrix_address(&c->c, index), WORK(c->n), INT(0));
}

static bool query_geqrf(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, c->m, c->n, MATRIX(a), &f->workspace_elements);
}

static bool call_nvidia_geqrf(const cuda_routine *f, const dense_call *c)
{
    int info = 0; /* this one is on the host */
    return f->a_list ? CALL_CUDA(f, c->m, c->n, f->a_list, c->a.ld, f->c_list, &info, c->batch.count)
                     : CALL_CUDA(f, c->m, c->n, MATRIX(a), c->c.storage->data, CUSOLVER_WORK);
}

static void add_geqrf_peers(test_case *t)
{
    add_blas_and_mkl_peers(t, "geqrf", call_geqrf);
    if (is_batch(t))
        add_cuda_list_peer(t, "cublas%cgeqrfBatched", call_nvidia_geqrf);
    else
        add_cusolver_peer(t, "cusolverDn%cgeqrf", query_geqrf, call_nvidia_geqrf);
}

/* ungqr and unmqr */

/* Factors the first k columns of each matrix of A. */
static void add_reflectors(test_case *t)
{
    state *const s = t->state;
    const dense_call *const c = &t->call;
    s->tau = add_tau(t, INPUT, c->k);
    s->unfactored = begin_on_host(t, c->a.rows, c->k * c->batch.on_host);
    fill_random(t, &c->a, 1);
    for (int64_t index = 0; index < c->batch.on_host && c->k > 0; index++) {
        const dense a = matrix_in_batch(&c->a, index);
        const dense copy = block_of(s->unfactored, 0, index * c->k, a.rows, c->k);
        copy_dense(t, &a, &copy);
    }
    ON_HOST(pk_zgeqrf_batch_strided(cpu, c->layout, c->a.rows, c->k, BEFORE(c->a), c->a.ld, c->a.stride, BEFORE(s->tau),
                                    s->tau.stride, c->batch.on_host));
    allow_panels_of(t, &c->a);
    t->workspace_allowance += 128 * (double)c->a.rows * (double)t->type->scalars->bytes;
}

static void clean_up(test_case *t)
{
    const state *const s = t->state;
    if (s->unfactored.storage)
        end_on_host(s->unfactored);
}

/* So that a sweep of sizes makes only legal calls. */
static int64_t resolve_up_to(test_case *t, option which, int64_t limit)
{
    resolve_size(t, which);
    return t->resolved.of[which].number = pk_min(t->resolved.of[which].number, limit);
}

static void prepare_ungqr(test_case *t)
{
    dense_call *const c = begin_call(t);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_up_to(t, OPT_N, c->m);
    c->k = resolve_up_to(t, OPT_K, c->n);
    resolve_count(t, c->m * c->n);
    c->a = add_dense(t, "A", UPDATE, c->m, c->n, PK_NO_TRANS, OPT_LDA);
    add_reflectors(t);
    c->c = ((state *)t->state)->tau;
    set_work(t, 2 * product_flops(t, c->m, c->n, c->k) - product_flops(t, 3 * (c->m + c->n) - 2 * c->k, c->k, c->k) / 3,
             2 * stored_bytes(&c->a));
    t->calls_per_restore = 1;
}

static pk_status run_ungqr(test_case *t)
{
    const dense_call *const c = &t->call;
    return is_batch(t) ? pk_zungqr_batch_strided(t->ctx, c->layout, c->m, c->n, c->k, STRIDED(a), c->c.storage->data,
                                                 c->c.stride, c->batch.count)
                       : pk_zungqr(t->ctx, c->layout, c->m, c->n, c->k, MATRIX(a), c->c.storage->data);
}

static void check_ungqr(test_case *t)
{
    const state *const s = t->state;
    const dense_call *const c = &t->call;
    check_output(t, &c->a);
    for (int64_t step = 0, index = 0; c->n > 0 && (index = sampled_matrix(t, c->m * c->n * c->n, step)) >= 0; step++) {
        const dense a = matrix_in_batch(&c->a, index);
        check_q_and_r(t, a, upper_of(block_of(a, 0, 0, c->k, c->k)),
                      block_of(s->unfactored, 0, index * c->k, c->m, c->k));
    }
}

static void call_ungqr(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, INT(c->m), INT(c->n), INT(c->k), FORTRAN_MATRIX(a), matrix_address(&c->c, index), WORK(c->n),
                 INT(0));
}

#define UNGQR_ARGUMENTS c->m, c->n, c->k, MATRIX(a), c->c.storage->data
static bool query_ungqr(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, UNGQR_ARGUMENTS, &f->workspace_elements);
}
static bool call_cusolver_ungqr(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, UNGQR_ARGUMENTS, CUSOLVER_WORK);
}

static void add_ungqr_peers(test_case *t)
{
    add_blas_peers(t, PK_Z_IS_COMPLEX ? "ungqr" : "orgqr", call_ungqr);
    if (!is_batch(t))
        add_cusolver_peer(t, PK_Z_IS_COMPLEX ? "cusolverDn%cungqr" : "cusolverDn%corgqr", query_ungqr,
                          call_cusolver_ungqr);
}

static void prepare_unmqr(test_case *t)
{
    dense_call *const c = begin_call(t);
    c->side = resolve_choice(t, OPT_SIDE);
    c->transa = resolve_choice(t, OPT_TRANS);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);
    const int64_t order = c->side == PK_LEFT ? c->m : c->n;
    c->k = resolve_up_to(t, OPT_K, order);
    c->a = add_dense(t, "A", INPUT, order, c->k, PK_NO_TRANS, OPT_LDA);
    add_reflectors(t);
    c->b = ((state *)t->state)->tau;
    c->c = add_dense(t, "C", UPDATE, c->m, c->n, PK_NO_TRANS, OPT_LDC);
    fill_random(t, &c->c, 1);
    set_work(t, product_flops(t, 2 * order - c->k, c->m + c->n - order, c->k), 0);
    const dense vectors = c->side == PK_LEFT ? c->c : transpose_of(c->c);
    allow_panels_of(t, &vectors);
}

static pk_status run_unmqr(test_case *t)
{
    const dense_call *const c = &t->call;
    return pk_zunmqr(t->ctx, c->layout, c->side, c->transa, c->m, c->n, c->k, MATRIX(a), c->b.storage->data, MATRIX(c));
}

static pk_z_t *before(dense x, int64_t i, int64_t j) { return (pk_z_t *)x.storage->before + dense_offset(&x, i, j); }

/* Reflector i takes y(i, j) times its own vector from vector j of C. */
static void find_multiples(const dense_call *c, bool conjugates, int64_t j, dense y)
{
    const bool on_left = c->side == PK_LEFT;
    pk_z_scalar_t *const x = allocate(c->a.rows, sizeof *x);
    for (int64_t row = 0; row < c->a.rows; row++)
        x[row] = pk_z_widen(on_left ? *before(c->c, row, j) : *before(c->c, j, row));
    for (int64_t done = 0; done < c->k; done++) {
        const int64_t i = on_left == (c->transa != PK_NO_TRANS) ? done : c->k - 1 - done;
        pk_z_scalar_t sum = x[i];
        for (int64_t row = i + 1; row < c->a.rows; row++)
            sum = pk_z_multiply_add(sum, pk_z_entry_of(*before(c->a, row, i), !conjugates), x[row]);
        sum = pk_z_mul(pk_z_entry_of(*before(c->b, i, 0), c->transa == PK_CONJ_TRANS), sum);
        x[i] = pk_z_sub(x[i], sum);
        for (int64_t row = i + 1; row < c->a.rows; row++)
            x[row] = pk_z_multiply_add(x[row], pk_z_entry_of(*before(c->a, row, i), conjugates), pk_z_neg(sum));
        *before(y, i, j) = pk_z_narrow(sum);
    }
    free(x);
}

/* Without Q, whose size is the square of a vector's: the result is C - V Y, or on the right C - (V Y)^T. */
static void check_by_reflectors(test_case *t, double norm)
{
    const dense_call *const c = &t->call;
    const bool on_left = c->side == PK_LEFT;
    const bool conjugates = on_left == (c->transa == PK_TRANS);
    const dense v = conjugates ? adjoint_of(transpose_of(unit_lower_of(c->a))) : unit_lower_of(c->a);
    const dense y = begin_on_host(t, c->k, on_left ? c->n : c->m);
    PARALLEL_IF_LARGE(c->m * c->n * c->k)
    for (int64_t j = 0; j < y.cols; j++)
        find_multiples(c, conjugates, j, y);
    check_result(t, (product){.alpha.re.hi = -1,
                              .a = on_left ? v : transpose_of(y),
                              .b = on_left ? y : transpose_of(v),
                              .beta.re.hi = 1,
                              .c = c->c,
                              .norm = norm});
    end_on_host(y);
}

static void check_unmqr(test_case *t)
{
    enum { LARGEST_Q = 2048 };
    const dense_call *const c = &t->call;
    const double norm = normwise_slack(t) * sqrt((double)c->a.rows) *
                        (PK_Z_IS_NARROW ? t->type->epsilon / t->type->scalar_epsilon / 16 : 1);
    if (c->a.rows > LARGEST_Q) {
        check_by_reflectors(t, norm);
        return;
    }
    const dense q = q_of(t, c->a, c->b, c->a.rows);
    const dense op = c->transa == PK_NO_TRANS ? q : c->transa == PK_TRANS ? transpose_of(q) : adjoint_of(q);
    const bool on_left = c->side == PK_LEFT;
    check_result(
        t, (product){.alpha.re.hi = 1, .a = on_left ? op : c->c, .b = on_left ? c->c : op, .c = c->c, .norm = norm});
    end_on_host(q);
}

static void call_unmqr(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, SIDE(c->side), TRANS(c->transa), INT(c->m), INT(c->n), INT(c->k), FORTRAN_MATRIX(a),
                 c->b.storage->data, FORTRAN_MATRIX(c), WORK(c->m + c->n), INT(0));
}

#define UNMQR_ARGUMENTS                                                                                                \
    CUDA_SIDE(c->side), CUDA_TRANS(c->transa), c->m, c->n, c->k, MATRIX(a), c->b.storage->data, MATRIX(c)
static bool query_unmqr(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, UNMQR_ARGUMENTS, &f->workspace_elements);
}
static bool call_cusolver_unmqr(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, UNMQR_ARGUMENTS, CUSOLVER_WORK);
}

static void add_unmqr_peers(test_case *t)
{
    if (t->call.transa == (PK_Z_IS_COMPLEX ? PK_TRANS : PK_CONJ_TRANS)) /* which they refuse */
        return;
    add_blas_peers(t, PK_Z_IS_COMPLEX ? "unmqr" : "ormqr", call_unmqr);
    add_cusolver_peer(t, PK_Z_IS_COMPLEX ? "cusolverDn%cunmqr" : "cusolverDn%cormqr", query_unmqr, call_cusolver_unmqr);
}

static const sweep geqrf_sweeps[] = {
    {"--n 0:3,8,9,33,70 --layout all", 3, false},
    {"--m 150,37 --n 40,130 --vendor all --threads 1,3", 1, false},
    {"--m 290 --n 270,310 --threads 3", 1, false}, /* a team of threads looks ahead */
    {"--m 40 --n 3000 --threads 3", 1, false},     /* its blocks beyond the panels are wider than those */
    {"--m 70,1100 --n 45 --data spread,huge,tiny,deficient,nan", 1, false},
    {"--m 1100 --n 3,37 --layout all", 1, false},                    /* several blocks of a GPU share a leaf */
    {"--m 16421 --n 5,37 --data uniform,spread,deficient", 1, true}, /* it is compressed, and its last slice is short */
    {"--m 2100 --n 2060 --vendor 1", 1, true},
    {0},
};

static const sweep batch_sweeps[] = {
    {"--n 0:5,8,16,17,33 --layout all", 1, false},
    {"--m 70 --n 3,50,75 --count 7 --vendor all", 1, false},
    {"--m 9,60 --n 7 --count 9 --data spread,huge,tiny", 1, false},
    {"--m 600 --n 35 --count 5", 1, false},
    {"--m 2 --n 2 --k 2 --count 70001", 1, false},
    {0},
};

static const sweep ungqr_sweeps[] = {
    {"--n 0:2,9,40 --layout all", 3, false},
    {"--m 150 --n 130 --k 0,70,130 --vendor all", 1, false},
    {"--m 90 --n 1,5 --k 1,4 --layout all", 1, false}, /* long columns, without blocks */
    {"--m 700 --n 600 --k 530", 1, true},
    {0},
};

static const sweep unmqr_sweeps[] = {
    {"--m 2100 --n 2 --k 3 --side left --trans all", 1, false}, /* the reference does not form Q */
    {"--m 2 --n 2100 --k 3 --side right --trans all", 1, false},
    {"--n 0,1,9,70 --side all --trans all --layout all", 1, false},
    {"--m 3,90 --n 4,300 --k 3 --side left --trans all --layout all", 1, false}, /* without blocks */
    {"--m 4 --n 90 --k 3 --side right --trans all --layout all", 1, false},
    {"--m 600 --n 550 --k 300 --side all --trans n,c", 1, true},
    {0},
};

#define TESTER(name, ...)                                                                                              \
    {                                                                                                                  \
        .state_bytes = sizeof(state), .prepare = prepare_##name, .run = run_##name, .check = check_##name,             \
        .add_peers = add_##name##_peers, .clean_up = clean_up, IN_FLOATING_POINT(PK_Z_HAS_QR), __VA_ARGS__             \
    }
#define SINGLE(name, ...) TESTER(name, LEVEL3_DEFAULTS, .sweeps = name##_sweeps, .gpu_workspace_mib = 80, __VA_ARGS__)
#define BATCH(name)                                                                                                    \
    TESTER(name, .workload = "--n 8,16,32,64", .sweeps = batch_sweeps, .gpu_workspace_mib = 640, .is_batched = true,   \
           .takes_no_matrix = true)

const routine_tester pk_zgeqrf_tester = SINGLE(geqrf, .takes_no_matrix = false);
const routine_tester pk_zungqr_tester = SINGLE(ungqr, .takes_no_matrix = true);
const routine_tester pk_zunmqr_tester = SINGLE(unmqr, .takes_no_matrix = true);
const routine_tester pk_zgeqrf_batch_strided_tester = BATCH(geqrf);
const routine_tester pk_zungqr_batch_strided_tester = BATCH(ungqr);
