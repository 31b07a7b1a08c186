/* The inverses: getri and potri from factors, and geinv of a batch. All are judged by their residuals. */
#include "routines/ztester.h"

#include "routines/lapack/solve_case.h"

enum { GETRI, POTRI };

static void prepare(test_case *t)
{
    dense_call *const c = begin_call(t);
    c->uplo = t->tester->variant == POTRI ? resolve_choice(t, OPT_UPLO) : PK_FULL;
    const int64_t n = c->m = c->n = c->k = resolve_size(t, OPT_N);
    c->a = add_dense(t, "A", UPDATE, n, n, PK_NO_TRANS, OPT_LDA);
    c->a.triangle = triangle_of(c->uplo);
    fill_factors(t, &c->a, c->uplo != PK_FULL);
    c->expected_info = pk_min(resolve(t, OPT_INFO, 0), n);
    if (c->expected_info > 0) {
        set_element(t, &c->a, n - 1, n - 1, 0, 0);
        set_element(t, &c->a, c->expected_info - 1, c->expected_info - 1, 0, 0);
        t->expected = PK_SINGULAR;
    }
    if (c->uplo == PK_FULL)
        add_random_pivots(t, n);
    add_info(t);
    set_work(t, product_flops(t, n, n, n) * (c->uplo == PK_FULL ? 2 : 1) / 3, 0);
    t->calls_per_restore = 1;
    allow_panels_of(t, &c->a);
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    return c->pivots ? pk_zgetri(t->ctx, c->layout, c->n, MATRIX(a), c->pivots->data, c->info)
                     : pk_zpotri(t->ctx, c->layout, c->uplo, c->n, MATRIX(a), c->info);
}

/* As if the identity had been solved for. LAPACK's method makes X A - I small, so that is the transposed system. */
static void check(test_case *t)
{
    dense_call *const c = &t->call;
    expect_info(t, 0, c->expected_info);
    if (c->expected_info > 0) {
        check_unchanged(t, c->a.storage);
        return;
    }
    check_output(t, &c->a);
    dense inverse = result_of(c->a);
    inverse.mirror = c->pivots ? UNMIRRORED : HERMITIAN;
    const dense x = begin_on_host(t, c->n, c->n);
    const dense identity = begin_on_host(t, c->n, c->n);
    copy_dense(t, &inverse, &x);
    for (int64_t i = 0; i < c->n; i++)
        set_element(t, &identity, i, i, 1, 0);
    identity.storage->after = x.storage->before;
    c->b = c->pivots ? transpose_of(identity) : identity;
    const dense l = c->uplo == PK_LOWER ? c->a : adjoint_of(c->a);
    if (c->pivots)
        check_solve(t, transpose_of(upper_of(c->a)), transpose_of(unit_lower_of(c->a)), true);
    else
        check_solve(t, l, adjoint_of(l), false);
    c->b = (dense){0};
    end_on_host(x);
    end_on_host(identity);
}

static void call_lapack(void *function, const dense_call *c, int64_t index)
{
    const int64_t elements = 64 * c->n;
    if (c->pivots)
        CALL_FORTRAN(function, INT(c->n), FORTRAN_MATRIX(a), c->pivots->data,
                     lapack_work(elements * (int64_t)sizeof(pk_z_t)), INT(elements), INT(0));
    else
        CALL_FORTRAN(function, UPLO(c->uplo), INT(c->n), FORTRAN_MATRIX(a), INT(0));
}

static bool query_cusolver(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, CUDA_UPLO(c->uplo), c->n, MATRIX(a), &f->workspace_elements);
}

static bool call_cusolver(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, CUDA_UPLO(c->uplo), c->n, MATRIX(a), f->workspace, f->workspace_elements, f->info);
}

static void add_peers(test_case *t)
{
    add_blas_peers(t, t->call.pivots ? "getri" : "potri", call_lapack);
    if (!t->call.pivots)
        add_cusolver_peer(t, "cusolverDn%cpotri", query_cusolver, call_cusolver);
}

static const sweep sweeps[] = {
    {"--n 0:2,9,33,70 --layout all --vendor all", 1, false},
    {"--n 210 --layout all", 1, false},
    {"--n 40 --info 1,17", 1, false},
    {"--n 600 --layout all --vendor all", 1, true},
    {0},
};

#define TESTER(kind)                                                                                                   \
    {                                                                                                                  \
        .variant = (kind), .sweeps = sweeps, .workload = "--n 256,1024", .gpu_workload = "--n 2048",                   \
        .prepare = prepare, .run = run, .check = check, .add_peers = add_peers, .gpu_workspace_mib = 128,              \
        IN_FIELDS(PK_Z_HAS_LU), .waits = true, .takes_no_matrix = true                                                 \
    }

const routine_tester pk_zgetri_tester = TESTER(GETRI);
const routine_tester pk_zpotri_tester = TESTER(POTRI);

/* geinv */

static bool is_singular(const test_case *t, int64_t index)
{
    return t->call.n > 0 && (kind_of_matrix(t, index) == FAILING || kind_of_matrix(t, index) == ZERO_FIRST);
}

static bool has_no_inverse(const test_case *t, int64_t index)
{
    return is_singular(t, index) || kind_of_matrix(t, index) == WITH_NAN;
}

/* A large element in each row and column makes it well-conditioned, but only with pivoting. In a finite field,
 * where sizes mean nothing, it is a triangle with its rows in another order. */
static void fill_matrix(test_case *t, int64_t index)
{
    const dense a = matrix_in_batch(&t->call.a, index);
    const int64_t failing = failing_column(t, index, a.rows);
    fill_one_matrix(t, &a, 0.5 / sqrt((double)a.rows));
    for (int64_t j = 0; j < a.cols; j++) {
        set_element(t, &a, j, j, 0, 0);
        set_element(t, &a, (a.rows - 1 - j + index) % a.rows, j, 2, 1);
        for (int64_t later = j + 1; later < a.cols && !t->type->is_floating; later++)
            set_element(t, &a, (a.rows - 1 - later + index) % a.rows, j, 0, 0);
    }
    for (int64_t i = 0; i < a.rows && is_singular(t, index); i++)
        set_element(t, &a, i, failing, 0, 0);
    if (kind_of_matrix(t, index) == WITH_NAN)
        set_element(t, &a, 0, failing, NAN, 0);
}

static void prepare_batch(test_case *t)
{
    dense_call *const c = begin_call(t);
    allow_bits_to_vary_with_threads(t);
    c->m = c->n = c->k = resolve_size(t, OPT_N);
    resolve_count(t, c->n * c->n);
    c->a = add_dense(t, "A", UPDATE, c->n, c->n, PK_NO_TRANS, OPT_LDA);
    for (int64_t index = 0; index < c->batch.on_host && c->n > 0; index++)
        fill_matrix(t, index);
    add_info(t);
    set_work(t, 0, 2 * stored_bytes(&c->a));
    allow_panels_of(t, &c->a);
}

static pk_status run_batch(test_case *t)
{
    const dense_call *const c = &t->call;
    return pk_zgeinv_batch_strided(t->ctx, c->layout, c->n, STRIDED(a), c->info, c->batch.count);
}

static void check_batch(test_case *t)
{
    const dense_call *const c = &t->call;
    check_batch_output(t, &c->a, NULL, has_no_inverse);
    for (int64_t index = 0; index < c->batch.on_host; index++)
        if (kind_of_matrix(t, index) != WITH_NAN)
            EXPECT(is_singular(t, index) ? info_of(t, index) > 0 && info_of(t, index) <= c->n : info_of(t, index) == 0);
    for (int64_t step = 0, index = 0; (index = sampled_matrix(t, c->n * c->n * c->n, step)) >= 0; step++) {
        const dense a = matrix_in_batch(&c->a, index);
        if (!has_no_inverse(t, index))
            check_product(t, (product){.alpha.re.hi = -1,
                                       .a = a,
                                       .b = result_of(a),
                                       .beta.re.hi = 1,
                                       .c = a,
                                       .c_is_identity = true,
                                       .norm = 0.5});
    }
}

/* cuBLAS inverts out of place, and only up to order 32. */
static bool call_cublas(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, c->n, f->a_list, c->a.ld, f->c_list, c->c.ld, c->info, c->batch.count);
}

/* A solve for the identity, as NumPy inverts. */
static void call_gesv(void *function, const dense_call *c, int64_t index)
{
    pk_z_t *const x = lapack_work((c->n + 1) * c->n * (int64_t)sizeof *x);
    for (int64_t at = 0; at < c->n * c->n; at++)
        x[at] = pk_z_narrow(pk_z_zero());
    for (int64_t i = 0; i < c->n; i++)
        x[i * (c->n + 1)] = pk_z_narrow(pk_z_one());
    CALL_FORTRAN(function, INT(c->n), INT(c->n), FORTRAN_MATRIX(a), x + c->n * c->n, x, INT(c->n), c->info + index);
    for (int64_t j = 0; j < c->n; j++)
        memcpy((pk_z_t *)matrix_address(&c->a, index) + j * c->a.ld, x + j * c->n, c->n * sizeof *x);
}

static void add_batch_peers(test_case *t)
{
    add_blas_peers(t, "gesv", call_gesv);
    if (t->backend == PK_BACKEND_CPU || t->call.n > 32)
        return;
    t->call.c = add_dense(t, "the peer's inverses", OUTPUT, t->call.n, t->call.n, PK_NO_TRANS, OPT_LDC);
    add_cuda_list_peer(t, "cublas%cmatinvBatched", call_cublas);
}

static const sweep batch_sweeps[] = {
    {"--n 0:9,15:17,31:33 --layout all", 1, false},
    {"--n 70 --count 7 --vendor all", 1, false},
    {"--n 41 --count 1,2,30 --layout all --vendor all", 1, false}, /* a thread takes whole matrices */
    {"--n 2 --count 70001", 1, false},
    {0},
};

const routine_tester pk_zgeinv_batch_strided_tester = {.workload = "--n 3,8,16,32",
                                                       .sweeps = batch_sweeps,
                                                       .prepare = prepare_batch,
                                                       .run = run_batch,
                                                       .check = check_batch,
                                                       .add_peers = add_batch_peers,
                                                       .gpu_workspace_mib = 256,
                                                       .is_batched = true,
                                                       IN_FIELDS(PK_Z_HAS_LU),
                                                       .takes_no_matrix = true};
