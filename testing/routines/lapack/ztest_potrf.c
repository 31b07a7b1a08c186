/* Cholesky's method: potrf and potrs, single and batched, and posv. All are judged by their residuals. */
#include "routines/ztester.h"

#include "harness/random.h"
#include "routines/lapack/solve_case.h"

#include <stdlib.h>

enum { POTRF, POSV };

static void fill_definite(test_case *t, const dense *a)
{
    const double scale = data_scale(t);
    fill_one_matrix(t, a, scale * 0.35 / sqrt(1 + (double)a->rows));
    for (int64_t i = 0; i < a->rows; i++) { /* the routine must ignore the diagonal's imaginary parts */
        const pk_wide drawn = random_element(t, a->storage, dense_offset(a, i, i), 0.375);
        set_element(t, a, i, i, scale * (1.625 + drawn.re.hi), t->timing ? 0 : drawn.im.hi);
    }
}

/* exp(-|x - y|^2 / (2 length^2)) for random points in the unit cube. The nugget keeps it definite once rounded. */
static void fill_gaussian_kernel(test_case *t, const dense *a)
{
    const double length = 0.2;
    const double nugget = sqrt(fmax(t->type->epsilon, 0x1p-52));
    PARALLEL_IF_LARGE(a->rows * a->rows)
    for (int64_t j = 0; j < a->rows; j++) {
        for (int64_t i = j; i < a->rows; i++) {
            double squares = 0;
            for (int axis = 0; axis < 3; axis++)
                squares += pow(random_fraction(axis, i) - random_fraction(axis, j), 2);
            set_element(t, a, i, j, exp(-squares / (2 * length * length)) + (i == j ? nugget : 0), 0);
        }
    }
}

/* Resolves --info, and makes that pivot zero or NaN. The last pivot fails too, and must not be the one reported. */
static int64_t plant_failure(test_case *t, const dense *a)
{
    const int64_t n = a->rows;
    const int64_t drawn = t->timing || n == 0 ? 0 : draw_below(t, OPT_INFO, 3 * n) + 1;
    const int64_t info = resolve(t, OPT_INFO, drawn > n ? 0 : drawn);
    if (info == 0 || info > n)
        return 0;
    set_element(t, a, n - 1, n - 1, -1, 0);
    set_element(t, a, info - 1, info - 1, draw_below(t, OPT_DAMAGE, 2) ? 0 : NAN, 0);
    return info;
}

/* A named matrix gives its lower triangle. Unless --info is given too, the reference must tell where it fails. */
static void fill_single(test_case *t)
{
    dense_call *const c = &t->call;
    if (named_matrix(t)) {
        fill_from_matrix(t, &c->a, 1);
        c->expected_info = t->given.of[OPT_INFO].is_set ? t->given.of[OPT_INFO].number : -1;
    } else if (t->given.of[OPT_DATA].number == KERNEL) {
        if (has_room(t))
            fill_gaussian_kernel(t, &c->a);
    } else {
        fill_definite(t, &c->a);
        c->expected_info = plant_failure(t, &c->a);
        spoil_imaginary_diagonal(t, &c->a);
    }
}

static bool is_indefinite(const test_case *t, int64_t index)
{
    return t->call.n > 0 && kind_of_matrix(t, index) != REGULAR && kind_of_matrix(t, index) != TIED;
}

static void fill_batch(test_case *t)
{
    for (int64_t index = 0; index < t->call.batch.on_host; index++) {
        const dense a = matrix_in_batch(&t->call.a, index);
        const matrix_kind kind = kind_of_matrix(t, index);
        const int64_t j = failing_column(t, index, a.rows);
        fill_definite(t, &a);
        if (is_indefinite(t, index))
            set_element(t, &a, j, j, kind == FAILING ? -1 : kind == WITH_NAN ? NAN : 0, 0);
    }
}

static void prepare(test_case *t)
{
    dense_call *const c = begin_call(t);
    resolve_from_matrix(t, OPT_N, OPT_N);
    c->uplo = resolve_choice(t, OPT_UPLO);
    const int64_t n = c->m = c->n = c->k = resolve_size(t, OPT_N);
    resolve_count(t, n * n);

    /* The view is always of a lower triangle: the adjoint of the upper one is the lower one, and that of U is L. */
    c->a = add_dense(t, "A", UPDATE, n, n, c->uplo == PK_LOWER ? PK_NO_TRANS : PK_CONJ_TRANS, OPT_LDA);
    c->a.triangle = -1;
    c->a.mirror = HERMITIAN;
    (is_batch(t) ? fill_batch : fill_single)(t);
    set_work(t, product_flops(t, n, n, n) / 6, 2 * stored_bytes(&c->a));
    if (t->tester->variant == POSV) {
        c->n = t->timing ? resolve(t, OPT_NRHS, 1) : resolve_size(t, OPT_NRHS);
        c->b = add_dense(t, "B", UPDATE, n, c->n, PK_NO_TRANS, OPT_LDB);
        fill_random(t, &c->b, 1);
        t->flops += product_flops(t, n, n, c->n);
    }
    add_info(t);
    t->calls_per_restore = 1;
    allow_bits_to_vary_with_threads(t);
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    if (is_batch(t))
        return pk_zpotrf_batch_strided(t->ctx, c->layout, c->uplo, c->n, STRIDED(a), c->info, c->batch.count);
    if (!t->tester->waits)
        return pk_zpotrf_device(t->ctx, c->layout, c->uplo, c->n, MATRIX(a), c->info);
    const pk_status status = t->tester->variant == POTRF
                                 ? pk_zpotrf(t->ctx, c->layout, c->uplo, c->n, MATRIX(a), c->info)
                                 : pk_zposv(t->ctx, c->layout, c->uplo, c->m, c->n, MATRIX(a), MATRIX(b), c->info);
    t->expected = *c->info > 0 ? PK_NOT_POSITIVE_DEFINITE : PK_SUCCESS; /* the check then judges info */
    return status;
}

/* Checks the columns before the one that failed, and returns them as L. */
static dense check_factor(test_case *t, dense a, int64_t info)
{
    a.rows = a.cols = info > 0 ? info - 1 : a.rows;
    dense l = result_of(a);
    l.mirror = UNMIRRORED;
    check_residual(t, l, adjoint_of(l), a, NULL);
    for (int64_t i = 0; i < l.rows; i++)
        EXPECT(dense_value(t, &l, i, i).re.hi > 0 && (!PK_Z_IS_COMPLEX || dense_value(t, &l, i, i).im.hi == 0));
    return l;
}

/* |L| |L^H| |x|, which bounds what rounding does to A x. Free it with free. */
static double *sizes_of(const test_case *t, const dense *l, const pk_wide *x)
{
    const int64_t n = l->rows;
    double *const sizes = memset(allocate(2 * n, sizeof *sizes), 0, 2 * n * sizeof *sizes);
    PARALLEL_IF_LARGE(n * n)
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            sizes[n + j] += wide_magnitude(dense_value(t, l, i, j)) * wide_magnitude(x[i]);
    PARALLEL_IF_LARGE(n * n)
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j <= i; j++)
            sizes[i] += wide_magnitude(dense_value(t, l, i, j)) * sizes[n + j];
    return sizes;
}

/* Every row of A x - b is checked, so that every element of the factor counts. The bound allows for the rounding of
 * the factorisation and of both solves. */
static void check_solution(test_case *t, const dense *l, int64_t column)
{
    const dense_call *const c = &t->call;
    const int64_t n = l->rows;
    pk_wide *const x = allocate(3 * n, sizeof *x);
    for (int64_t i = 0; i < n; i++)
        x[i] = t->type->get(c->b.storage->after, dense_offset(&c->b, i, column));
    double *const sizes = sizes_of(t, l, x);
    pk_wide *const row = x + n;
    pk_wide *const terms = x + 2 * n;
    for (int64_t i = 0; i < n; i++) {
        expression e = residual_of_row(t, 0, row, terms, dense_value(t, &c->b, i, column));
        e.hidden_size = 2 * sizes[i];
        for (int64_t j = 0; j < n; j++) {
            row[e.count] = dense_value(t, &c->a, i, j);
            terms[e.count] = x[j];
            e.count += !wide_is_zero(row[e.count]);
        }
        record_error(t, &c->b, i, column, error_ratio(t->type, &e, pk_wide_make(0, 0)));
    }
    free(sizes);
    free(x);
}

static void check_info(test_case *t, int32_t info)
{
    const dense_call *const c = &t->call;
    if (c->expected_info >= 0 && info != c->expected_info)
        case_fail(t, "info is %d, not %" PRId64, info, c->expected_info);
    if (c->expected_info < 0) {
        const pk_span columns = possible_cholesky_failures(t, &c->a);
        if (info == 0 ? columns.end <= c->m : info < columns.begin || info > pk_min(columns.end, c->m))
            case_fail(
                t, "info is %d, but the reference fails at column %" PRId64 " to %" PRId64 " (success is %" PRId64 ")",
                info, columns.begin, columns.end, c->m + 1);
    }
    char named[64];
    snprintf(named, sizeof named, "column %d ", info);
    if (info > 0 && t->tester->waits)
        expect_message(t, t->ctx, named);
}

static void check_single(test_case *t)
{
    const dense_call *const c = &t->call;
    const int32_t info = info_of(t, 0);
    check_info(t, info);
    if (!case_is_alive(t))
        return;
    t->unspecified = info > 0;
    check_output(t, &c->a);
    const dense l = check_factor(t, c->a, info);
    if (t->tester->variant == POSV && info != 0) {
        check_unchanged(t, c->b.storage);
    } else if (t->tester->variant == POSV) {
        check_output(t, &c->b);
        for (int64_t j = 0; j < c->n; j += pk_max(1, c->n - 1))
            check_solution(t, &l, j);
    }
}

static int64_t info_in_batch(const test_case *t, int64_t index)
{
    return is_indefinite(t, index) ? failing_column(t, index, t->call.n) + 1 : 0;
}

static void check_batch(test_case *t)
{
    const dense_call *const c = &t->call;
    check_batch_output(t, &c->a, NULL, is_indefinite);
    for (int64_t index = 0; index < c->batch.on_host; index++)
        expect_info(t, index, info_in_batch(t, index));
    for (int64_t step = 0, index = 0; (index = sampled_matrix(t, c->n * c->n * c->n, step)) >= 0; step++)
        check_factor(t, matrix_in_batch(&c->a, index), info_in_batch(t, index));
}

static void call_lapack(void *function, const dense_call *c, int64_t index)
{
    if (c->b.storage) /* posv and potrs */
        CALL_FORTRAN(function, UPLO(c->uplo), INT(c->m), INT(c->n), FORTRAN_MATRIX(a), FORTRAN_MATRIX(b), INT(0));
    else
        CALL_FORTRAN(function, UPLO(c->uplo), INT(c->n), FORTRAN_MATRIX(a), c->info + index);
}

static bool call_cusolver(const cuda_routine *f, const dense_call *c)
{
    if (f->a_list)
        return CALL_CUDA(f, CUDA_UPLO(c->uplo), c->n, f->a_list, c->a.ld, c->info, c->batch.count);
    return CALL_CUDA(f, CUDA_UPLO(c->uplo), c->n, MATRIX(a), f->workspace, f->workspace_elements, f->info);
}

static bool query_cusolver(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, CUDA_UPLO(c->uplo), c->n, MATRIX(a), &f->workspace_elements);
}

static void add_potrf_peers(test_case *t)
{
    (is_batch(t) ? add_blas_and_mkl_peers : add_blas_peers)(t, "potrf", call_lapack);
    if (is_batch(t))
        add_cuda_list_peer(t, "cusolverDn%cpotrfBatched", call_cusolver);
    else
        add_cusolver_peer(t, "cusolverDn%cpotrf", query_cusolver, call_cusolver);
}

static void add_posv_peers(test_case *t) { add_blas_peers(t, "posv", call_lapack); }

static const sweep sweeps[] = {
    {"--n 0:3,16,17,33,65,130 --layout all --uplo all", 2, false},
    {"--n 70 --info 1,16,17,33,70 --uplo all", 1, false},
    {"--n 7:9,15,31,32,47,95:97 --vendor 0 --uplo all --info 0", 1, false}, /* the edges of the CPU's register tiles */
    {"--vendor all", 4, false},
    {"--n 9,70 --data tiny --info 0 --vendor 0", 1, false}, /* the pivots' inverses overflow */
    {"--n 63:65,1300 --vendor 1 --uplo all --info 0,64,1111", 1, true},
    {"--n 4200 --vendor 1 --layout col --uplo all --info 0", 1, true}, /* the recursion has a panel and a base case */
    {"--n 4130 --vendor 0 --info 700,4100", 1, true},
    {"--n 2500 --vendor 1 --info 0,1400 --layout all", 1, true}, /* a wide type's products are emulated */
    {"--n 2500 --vendor 1 --data kernel", 1, true},              /* and many fall back */
    {0},
};

static const sweep short_sweeps[] = {
    {"--n 0:2,9,40 --layout all --uplo all", 2, false},
    {"--n 150 --vendor all --info 0", 1, false},
    {0},
};

static const sweep batch_sweeps[] = {
    {"--n 0:34 --layout all --uplo all", 1, false},
    {"--n 47:49,63:65,75,110,200 --count 7 --vendor all", 1, false},
    {"--n 70 --count 700", 1, true}, /* a GPU takes the tiles of several groups of matrices */
    {"--n 520 --count 3 --layout all", 1, true},
    {"--n 2 --count 70001", 1, false},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .prepare = prepare, .run = run, IN_FLOATING_POINT(PK_Z_HAS_CHOLESKY), __VA_ARGS__                              \
    }
#define SINGLE(...) TESTER(LEVEL3_DEFAULTS, .check = check_single, .gpu_workspace_mib = 65, __VA_ARGS__)

const routine_tester pk_zpotrf_tester = SINGLE(.sweeps = sweeps, .add_peers = add_potrf_peers, .waits = true);
const routine_tester pk_zpotrf_device_tester =
    SINGLE(.sweeps = short_sweeps, .add_peers = add_potrf_peers, .takes_no_matrix = true);
const routine_tester pk_zposv_tester = SINGLE(.variant = POSV, .sweeps = short_sweeps, .add_peers = add_posv_peers,
                                              .waits = true, .takes_no_matrix = true);
const routine_tester pk_zpotrf_batch_strided_tester =
    TESTER(BATCH_DEFAULTS, .sweeps = batch_sweeps, .check = check_batch, .add_peers = add_potrf_peers);

/* potrs */

static void prepare_potrs(test_case *t) { prepare_solve(t, resolve_choice(t, OPT_UPLO)); }

static pk_status run_potrs(test_case *t)
{
    const dense_call *const c = &t->call;
    if (is_batch(t))
        return pk_zpotrs_batch_strided(t->ctx, c->layout, c->uplo, c->m, c->n, STRIDED(a), STRIDED(b), c->batch.count);
    return pk_zpotrs(t->ctx, c->layout, c->uplo, c->m, c->n, MATRIX(a), MATRIX(b));
}

static void check_potrs(test_case *t)
{
    const dense l = t->call.uplo == PK_LOWER ? t->call.a : adjoint_of(t->call.a);
    check_solve(t, l, adjoint_of(l), false);
}

static bool call_cusolver_potrs(const cuda_routine *f, const dense_call *c)
{
    if (f->a_list)
        return CALL_CUDA(f, CUDA_UPLO(c->uplo), c->m, c->n, f->a_list, c->a.ld, f->b_list, c->b.ld, f->info,
                         c->batch.count);
    return CALL_CUDA(f, CUDA_UPLO(c->uplo), c->m, c->n, MATRIX(a), MATRIX(b), f->info);
}

static void add_potrs_peers(test_case *t)
{
    (is_batch(t) ? add_blas_and_mkl_peers : add_blas_peers)(t, "potrs", call_lapack);
    if (!is_batch(t))
        add_cuda_peer(t, "cusolverDn%cpotrs", call_cusolver_potrs);
    else if (t->call.n == 1) /* it takes only one right-hand side */
        add_cuda_list_peer(t, "cusolverDn%cpotrsBatched", call_cusolver_potrs);
}

static const sweep potrs_batch_sweeps[] = {
    {"--n 0:9,15:17,31:33 --layout all --uplo all", 1, false},
    {"--n 49,70,130 --count 3 --layout all --uplo all", 1, false},
    {0},
};

#define POTRS_TESTER(...)                                                                                              \
    {                                                                                                                  \
        .prepare = prepare_potrs, .run = run_potrs, .check = check_potrs, .add_peers = add_potrs_peers,                \
        IN_FIELDS(PK_Z_HAS_SOLVES), __VA_ARGS__                                                                        \
    }

const routine_tester pk_zpotrs_tester =
    POTRS_TESTER(.sweeps = short_sweeps, .workload = "--n 2048", .gpu_workload = "--n 8192", .takes_no_matrix = true);
const routine_tester pk_zpotrs_batch_strided_tester = POTRS_TESTER(BATCH_DEFAULTS, .sweeps = potrs_batch_sweeps);
