/* LU with partial pivoting: getrf and gesv, single and batched. Both are judged by their residuals. */
#include "routines/ztester.h"

#include "cpu/thread_pools.h"
#include "matrices/sparse.h"
#include "routines/lapack/solve_case.h"

#include <stdlib.h>

enum { GETRF, GESV };

/* A batch mixes all kinds. One matrix has the kind that --data or --info gives it, or else one from the seed. The
 * solutions of a tied matrix outgrow a narrow type. */
static matrix_kind kind_of(const test_case *t, int64_t index)
{
    const setting *const given = t->given.of;
    if (!is_batch(t) && (given[OPT_INFO].is_set || given[OPT_DATA].is_set || given[OPT_MATRIX].is_set))
        return given[OPT_DATA].number == HOLDING_NAN && t->type->has_nan ? WITH_NAN
               : given[OPT_INFO].number > 0                              ? FAILING
                                                                         : REGULAR;
    const matrix_kind kind = kind_of_matrix(t, is_batch(t) ? index : draw_below(t, OPT_INFO, 7));
    return kind == TIED && t->tester->variant == GESV ? REGULAR : kind;
}

static bool has_nan(const test_case *t, int64_t index) { return kind_of(t, index) == WITH_NAN; }

/* The column, from 1, that is made zero; or 0. */
static int64_t zero_column(const test_case *t, int64_t index)
{
    const matrix_kind kind = kind_of(t, index);
    if (t->call.k == 0 || (kind != FAILING && kind != ZERO_FIRST))
        return 0;
    if (t->given.of[OPT_INFO].is_set && !is_batch(t))
        return pk_min(t->given.of[OPT_INFO].number, t->call.k);
    return kind == ZERO_FIRST ? 1 : failing_column(t, index, t->call.k) + 1;
}

/* Every pivot but the first is tied with all below it. The first is in the last row, and is the largest only by
 * LAPACK's measure, |re| + |im|. It sends row 0 to the end, where that must win no tie. */
static void fill_tied(const test_case *t, const dense *a)
{
    for (int64_t j = 0; j < a->cols; j++) {
        for (int64_t i = 0; i < a->rows; i++) {
            const int64_t row = i == 0 ? a->rows - 1 : i == a->rows - 1 ? 0 : i;
            set_element(t, a, row, j, i < j ? 0 : j == 0 ? -1.25 : i == j ? 1 : -1, 0);
        }
    }
    set_element(t, a, a->rows - 1, 0, t->type->is_complex ? 0.75 : 1.5, t->type->is_complex ? 0.75 : 0);
}

static void fill(test_case *t, int64_t index)
{
    const dense a = matrix_in_batch(&t->call.a, index);
    if (is_batch(t))
        fill_one_matrix(t, &a, data_scale(t));
    else
        fill_general(t, &a);
    if (kind_of(t, index) == TIED)
        fill_tied(t, &a);
    if (has_nan(t, index))
        set_element(t, &a, a.rows / 2, failing_column(t, index, t->call.k), NAN, 0);
    for (int64_t i = 0; zero_column(t, index) > 0 && i < a.rows; i++) { /* info must name the first zero column */
        set_element(t, &a, i, zero_column(t, index) - 1, 0, 0);
        set_element(t, &a, i, t->call.k - 1, 0, 0);
    }
}

static void prepare(test_case *t)
{
    dense_call *const c = begin_call(t);
    const bool solves = t->tester->variant == GESV;
    resolve_from_matrix(t, solves ? OPT_N : OPT_M, OPT_N);
    c->m = resolve_size(t, solves ? OPT_N : OPT_M);
    c->n = resolve_size(t, OPT_N);
    c->k = pk_min(c->m, c->n);
    resolve_count(t, c->m * c->n);
    c->a = add_dense(t, "A", UPDATE, c->m, c->n, PK_NO_TRANS, OPT_LDA);
    for (int64_t index = 0; index < c->batch.on_host && c->k > 0; index++)
        fill(t, index);
    c->stride_ipiv = is_batch(t) ? resolve_ld(t, OPT_STRIDE_IPIV, c->k) : 0;
    c->pivots = add_batch_integers(t, "ipiv", OUTPUT, c->k, c->stride_ipiv);
    add_info(t);
    if (solves) {
        const int64_t nrhs = t->timing || draw_below(t, OPT_K, 2) ? resolve(t, OPT_NRHS, 1) : resolve_size(t, OPT_NRHS);
        c->b = add_dense(t, "B", UPDATE, c->n, nrhs, PK_NO_TRANS, OPT_LDB);
        fill_random(t, &c->b, named_matrix(t) && !is_batch(t) ? largest_of(t, &c->a) * 0x1p-12 : 0x1p-4);
    }
    set_work(t, product_flops(t, c->k, c->k, 3 * pk_max(c->m, c->n) - c->k + 6 * c->b.cols) / 6,
             2 * stored_bytes(&c->a) + (solves ? 2 * stored_bytes(&c->b) : 0));
    t->calls_per_restore = 1;
    if (solves || !is_batch(t))
        allow_panels_of(t, &c->a);
    if (solves)
        allow_panels_of(t, &c->b);
}

#define BATCH_PIVOTS c->pivots->data, c->stride_ipiv

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    const bool solves = t->tester->variant == GESV;
    if (is_batch(t))
        return solves ? pk_zgesv_batch_strided(t->ctx, c->layout, c->n, c->b.cols, STRIDED(a), BATCH_PIVOTS, STRIDED(b),
                                               c->info, c->batch.count)
                      : pk_zgetrf_batch_strided(t->ctx, c->layout, c->m, c->n, STRIDED(a), BATCH_PIVOTS, c->info,
                                                c->batch.count);
    const pk_status status =
        solves ? pk_zgesv(t->ctx, c->layout, c->n, c->b.cols, MATRIX(a), c->pivots->data, MATRIX(b), c->info)
               : pk_zgetrf(t->ctx, c->layout, c->m, c->n, MATRIX(a), c->pivots->data, c->info);
    t->expected = *c->info > 0 ? PK_SINGULAR : PK_SUCCESS; /* the check then judges info */
    return status;
}

static const int32_t *pivots_of(const dense_call *c, int64_t index)
{
    return (const int32_t *)c->pivots->after + index * c->stride_ipiv;
}

static void check_pivots(test_case *t, int64_t index)
{
    const dense_call *const c = &t->call;
    const int32_t *const pivots = pivots_of(c, index);
    const bool is_tied = kind_of(t, index) == TIED;
    for (int64_t j = 0; j < c->k; j++)
        if (pivots[j] <= j || pivots[j] > c->m || (is_tied && pivots[j] != (j == 0 ? c->m : j + 1)))
            case_fail(t, "ipiv[%" PRId64 "] of matrix %" PRId64 " is %d", j, index, pivots[j]);
    if (c->k > 0 && index + 1 < c->batch.on_host)
        EXPECT(is_poison(c->pivots, (const char *)(pivots + c->k), (c->stride_ipiv - c->k) * sizeof *pivots));
}

static void check_info(test_case *t, int64_t index)
{
    const int64_t steps = t->call.k;
    const dense u = result_of(matrix_in_batch(&t->call.a, index));
    int64_t first_zero = 0;
    while (first_zero < steps && !wide_is_zero(dense_value(t, &u, first_zero, first_zero)))
        first_zero++;
    if (!PK_Z_IS_NARROW || t->tester->variant == GETRF) /* gesv goes by the pivots before their rounding */
        expect_info(t, index, first_zero < steps ? first_zero + 1 : 0);
    /* In a type of low precision or a finite field, a random matrix can be singular by chance. The residual still
     * judges it. */
    const bool is_random = !t->timing && (is_batch(t) || !named_matrix(t));
    if (is_random && ((t->type->is_floating && t->type->epsilon < 1e-5) || zero_column(t, index) == 1))
        expect_info(t, index, zero_column(t, index));
}

/* Partial pivoting keeps the multipliers within 1, or complex ones within the root of 2. */
static void check_multipliers(test_case *t, const dense *l)
{
    const double most =
        (t->type->is_complex ? sqrt(2) : 1) * (1 + 4 * t->type->epsilon + (data_scale(t) < 1 ? 1e-3 : 0));
    for (int64_t j = 0; j < l->cols; j++)
        for (int64_t i = j + 1; i < l->rows; i++)
            EXPECT(hypot(dense_value(t, l, i, j).re.hi, t->type->is_complex ? dense_value(t, l, i, j).im.hi : 0) <=
                   most);
}

/* Among thousands of matrices of a few bits, one is nearly singular. Without an infinity, its solution overflows to
 * NaN. */
static bool outgrows_type(const test_case *t, int64_t index)
{
    if (!PK_Z_IS_NARROW || !t->type->is_floating || t->type->has_infinity || !is_batch(t))
        return false;
    const dense a = matrix_in_batch(&t->call.a, index);
    const dense b = matrix_in_batch(&t->call.b, index);
    return largest_of_solution(t, &a, &b) > greatest_power(t->type);
}

static bool has_no_solution(const test_case *t, int64_t index)
{
    return has_nan(t, index) || info_of(t, index) != 0 || outgrows_type(t, index);
}

static void check_values(test_case *t, int64_t index)
{
    const dense_call *const c = &t->call;
    const dense a = matrix_in_batch(&c->a, index);
    const dense l = unit_lower_of(result_of(a));
    const dense u = upper_of(result_of(a));
    int64_t *const rows = rows_after(pivots_of(c, index), c->k, c->m);
    check_residual(t, l, u, a, rows);
    if (!t->timing && t->type->is_floating)
        check_multipliers(t, &l);
    free(rows);
    if (c->b.storage && !has_no_solution(t, index))
        check_normwise(t, a, result_of(matrix_in_batch(&c->b, index)), matrix_in_batch(&c->b, index),
                       largest_of(t, &u));
}

static void check(test_case *t)
{
    const dense_call *const c = &t->call;
    check_batch_output(t, &c->a, NULL, has_nan);
    for (int64_t index = 0; index < c->batch.on_host; index++) {
        check_pivots(t, index);
        if (!has_nan(t, index))
            check_info(t, index);
    }
    if (c->b.storage)
        check_batch_output(t, &c->b, NULL, has_no_solution);
    if (c->b.storage && t->expected == PK_SINGULAR)
        check_unchanged(t, c->b.storage);
    const int64_t terms = c->m * c->n * c->k;
    for (int64_t step = 0, index = 0; terms > 0 && (index = sampled_matrix(t, terms, step)) >= 0; step++)
        if (!has_nan(t, index) && case_is_alive(t))
            check_values(t, index);
}

#define PIVOTS ((int32_t *)c->pivots->data + index * c->stride_ipiv)

static void call_lapack(void *function, const dense_call *c, int64_t index)
{
    if (c->b.storage)
        CALL_FORTRAN(function, INT(c->n), INT(c->b.cols), FORTRAN_MATRIX(a), PIVOTS, FORTRAN_MATRIX(b),
                     c->info + index);
    else
        CALL_FORTRAN(function, INT(c->m), INT(c->n), FORTRAN_MATRIX(a), PIVOTS, c->info + index);
}

static bool query_cusolver(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, c->m, c->n, MATRIX(a), &f->workspace_elements);
}

/* NVIDIA's libraries solve in a second call. */
static bool call_nvidia(const cuda_routine *f, const dense_call *c)
{
    int info = 0; /* this one is on the host */
    const cuda_routine solve = {.function = f->second_function, .handle = f->handle};
    if (f->a_list)
        return CALL_CUDA(f, c->n, f->a_list, c->a.ld, c->pivots->data, c->info, c->batch.count) &&
               (!c->b.storage || CALL_CUDA(&solve, 0, c->n, c->b.cols, f->a_list, c->a.ld, c->pivots->data, f->b_list,
                                           c->b.ld, &info, c->batch.count));
    return CALL_CUDA(f, c->m, c->n, MATRIX(a), f->workspace, c->pivots->data, f->info) &&
           (!c->b.storage || CALL_CUDA(&solve, 0, c->n, c->b.cols, MATRIX(a), c->pivots->data, MATRIX(b), f->info));
}

/* OpenBLAS's pthreads build overruns its buffers on a very wide matrix, such as 8 x 200000. */
static bool overruns_openblas(const dense_call *c)
{
    return c->n > 1 << 15 && c->m * c->n > 1 << 19 && c->m < c->n && !pk_team_can_call_blas(1);
}

static void add_peers(test_case *t)
{
    if (!overruns_openblas(&t->call))
        add_blas_and_mkl_peers(t, t->tester->variant == GESV ? "gesv" : "getrf", call_lapack);
    if (!is_batch(t))
        add_cusolver_peer(t, "cusolverDn%cgetrf", query_cusolver, call_nvidia);
    else if (t->call.m == t->call.n && t->call.stride_ipiv == t->call.m)
        add_cuda_list_peer(t, "cublas%cgetrfBatched", call_nvidia);
    add_second_function(t, is_batch(t) ? "cublas%cgetrsBatched" : "cusolverDn%cgetrs");
}

static const sweep sweeps[] = {
    {"--n 0:3,8,9,16,17,33,70 --layout all", 4, false},
    {"--m 150,37 --n 40,130 --vendor all --threads 1,3", 1, false},
    {"--m 330 --n 300,350 --threads 3 --info 0,200", 1, false}, /* a team of threads looks ahead */
    {"--m 90 --n 75 --data spread,huge,tiny,nan --vendor all", 1, false},
    {"--m 1100 --n 3,37 --layout all", 2, false}, /* several blocks of a GPU share a leaf */
    {"--m 70001 --n 11 --layout all", 2, true},   /* it outgrows the registers */
    {"--m 2100 --n 2060,2400 --vendor all --info 0,1500", 1, true},
    {"--m 1300 --n 1100,1400 --vendor 1 --emulate always --data uniform,spread", 1, true},
    {0},
};

static const sweep gesv_sweeps[] = {{"--n 0:2,9,40,130 --layout all", 3, false}, {0}};
static const sweep gesv_batch_sweeps[] = {{"--n 0:2,5,16,33,70 --layout all", 1, false},
                                          {"--n 4 --nrhs 1 --count 9001", 1, false},
                                          {"--n 9,60 --nrhs 130 --count 7 --threads 3", 1, false},
                                          {0}};

static const sweep batch_sweeps[] = {
    {"--n 0:34 --layout all", 2, false},
    {"--n 47:49,64,75,110,200 --count 7 --vendor all", 1, false},
    {"--m 33,64,65,130,256,257 --n 1,16,17,32 --count 3", 1, false}, /* each GPU thread has one row */
    {"--m 40,512,513,1024,1025 --n 70 --count 3", 1, true},          /* and takes it through several panels */
    {"--m 2000 --n 3,20 --count 5 --layout all", 1, false},          /* a panel outgrows shared memory */
    {"--m 3,20 --n 2000 --count 5 --layout all", 1, false},
    {"--n 3,9 --data tiny --count 7", 2, false},
    {"--n 6,34 --data tiny --count 130", 1, false}, /* in half precision, some pivots round to zero */
    {"--m 3 --n 4 --layout col --lda 30 --stride_a 3 --count 10", 1, false}, /* the matrices of A interleave */
    {"--m 2 --n 2 --count 70001", 1, false},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .prepare = prepare, .run = run, .check = check, .add_peers = add_peers, IN_FIELDS(PK_Z_HAS_LU), __VA_ARGS__    \
    }

const routine_tester pk_zgetrf_tester = TESTER(LEVEL3_DEFAULTS, .sweeps = sweeps, .waits = true);
const routine_tester pk_zgesv_tester =
    TESTER(LEVEL3_DEFAULTS, .variant = GESV, .sweeps = gesv_sweeps, .waits = true, .takes_no_matrix = true);
const routine_tester pk_zgetrf_batch_strided_tester = TESTER(BATCH_DEFAULTS, .sweeps = batch_sweeps);
const routine_tester pk_zgesv_batch_strided_tester =
    TESTER(BATCH_DEFAULTS, .variant = GESV, .sweeps = gesv_batch_sweeps);
