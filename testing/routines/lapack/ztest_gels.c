/* Least squares: gels, single and batched, and gelsy. The first columns of op(A) are well-conditioned, and the others
 * repeat them with either sign. So X must meet the normal equations, and has the least norm if it repeats likewise. The
 * elements have so few bits that A^H A is exact in a double. */
#include "routines/ztester.h"

#include "routines/lapack/solve_case.h"

#include <stdlib.h>

enum { GELS, GELSY };

typedef struct {
    dense op; /* op(A) */
    int64_t found_rank;
    int shift; /* of A and B */
} state;

static bool is_deficient(const test_case *t, int64_t index)
{
    return t->call.k > 0 &&
           (is_batch(t) ? kind_of_matrix(t, index) == FAILING : t->given.of[OPT_DATA].number == DEFICIENT);
}

static bool has_nan(const test_case *t, int64_t index)
{
    return t->call.k > 0 &&
           (is_batch(t) ? kind_of_matrix(t, index) == WITH_NAN : t->given.of[OPT_DATA].number == HOLDING_NAN);
}

static bool has_no_solution(const test_case *t, int64_t index)
{
    return has_nan(t, index) || (is_deficient(t, index) && t->tester->variant == GELS);
}

static int64_t rank_of(const test_case *t, int64_t index)
{
    return !is_deficient(t, index)      ? t->call.k
           : t->tester->variant == GELS ? t->call.k - 1
                                        : draw_below(t, OPT_INFO, t->call.k);
}

static int sign_of(int64_t j, int64_t rank) { return j / rank % 2 ? -1 : 1; }

/* With spread data, the columns of a tall op(A) differ by most of the range. */
static int shift_of_column(const test_case *t, int64_t j)
{
    const state *const s = t->state;
    const bool is_spread = t->given.of[OPT_DATA].number == SPREAD && s->op.rows > s->op.cols;
    return is_spread ? (int)(j % 3 - 1) * ilogb(greatest_power(t->type)) * 2 / 3 : 0;
}

static void fill_matrix(test_case *t, int64_t index)
{
    const state *const s = t->state;
    const dense a = matrix_in_batch(&s->op, index);
    const int64_t rank = rank_of(t, index);
    const double unit = ldexp(1, -4 - pk_log2_up(a.rows + 1) / 2);
    PARALLEL_IF_LARGE(a.rows * a.cols)
    for (int64_t j = 0; j < a.cols; j++) {
        for (int64_t i = 0; i < a.rows; i++) {
            const int64_t original = rank > 0 ? j % rank : 0;
            const pk_wide drawn = random_element(t, a.storage, dense_offset(&a, i, original), 8);
            const double sign = rank > 0 ? sign_of(j, rank) : 0;
            const pk_wide value = pk_wide_make(sign * (i == rank - 1 - original ? 2 : rint(drawn.re.hi) * unit),
                                               sign * rint(drawn.im.hi) * unit);
            t->type->set(a.storage->before, dense_offset(&a, i, j), scaled(value, s->shift + shift_of_column(t, j)));
        }
    }
    if (has_nan(t, index))
        set_element(t, &a, a.rows / 2, a.cols / 2, NAN, 0);
}

static void prepare(test_case *t)
{
    state *const s = t->state;
    dense_call *const c = begin_call(t);
    c->transa = t->tester->variant == GELS ? resolve_choice(t, OPT_TRANS) : PK_NO_TRANS;
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);
    c->k = pk_min(c->m, c->n);
    const int64_t nrhs = resolve(
        t, OPT_NRHS, t->timing ? 1 : draw_below(t, OPT_NRHS, 4) * draw_below(t, OPT_K, 4) + draw_below(t, OPT_LDC, 2));
    resolve_count(t, c->m * c->n);
    c->a = add_dense(t, "A", UPDATE, c->m, c->n, PK_NO_TRANS, OPT_LDA);
    c->b = add_dense(t, "B", UPDATE, pk_max(c->m, c->n), nrhs, PK_NO_TRANS, OPT_LDB);
    s->op = c->transa == PK_NO_TRANS ? c->a : c->transa == PK_TRANS ? transpose_of(c->a) : adjoint_of(c->a);
    s->shift = data_shift(t, t->given.of[OPT_DATA].number == HUGE_VALUES ? 1 : 12);
    for (int64_t index = 0; index < c->batch.on_host; index++)
        fill_matrix(t, index);
    fill_random(t, &c->b, ldexp(1, s->shift));
    if (t->tester->variant == GELSY)
        c->pivots = add_batch_integers(t, "jpvt", OUTPUT, c->n, 0);
    else
        add_info(t);
    c->alpha.value = parse_scalar(t->given.of[OPT_RCOND].is_set ? t->given.of[OPT_RCOND].text : "-1");
    if (!is_batch(t) && has_no_solution(t, 0))
        t->expected = t->tester->variant == GELS ? PK_SINGULAR : PK_INVALID_VALUE;
    set_work(t, product_flops(t, c->k, c->k, 3 * pk_max(c->m, c->n) - c->k) / 3,
             2 * stored_bytes(&c->a) + 2 * stored_bytes(&c->b));
    t->calls_per_restore = 1;
    allow_panels_of(t, &c->a);
    allow_panels_of(t, &c->b);
}

static pk_status run(test_case *t)
{
    state *const s = t->state;
    const dense_call *const c = &t->call;
    if (c->pivots)
        return pk_zgelsy(t->ctx, c->layout, c->m, c->n, c->b.cols, MATRIX(a), MATRIX(b), c->pivots->data,
                         c->alpha.value.re.hi, &s->found_rank);
    return is_batch(t) ? pk_zgels_batch_strided(t->ctx, c->layout, c->transa, c->m, c->n, c->b.cols, STRIDED(a),
                                                STRIDED(b), c->info, c->batch.count)
                       : pk_zgels(t->ctx, c->layout, c->transa, c->m, c->n, c->b.cols, MATRIX(a), MATRIX(b), c->info);
}

/* Row j of A^H A x - A^H b, without the scaling. `terms` has x and then b, and `row` room for their factors. */
static void check_normal_equation(test_case *t, const dense *a, int64_t j, pk_wide *row, const pk_wide *terms,
                                  double size)
{
    const state *const s = t->state;
    const dense adjoint = adjoint_of(*a);
    for (int64_t i = 0; i < a->rows; i++) {
        const pk_wide value = scaled(dense_value(t, &adjoint, j, i), -s->shift - shift_of_column(t, j));
        row[a->cols + i] = pk_wide_make(pk_wide_to_double(value.re), pk_wide_to_double(value.im));
    }
    PARALLEL_IF_LARGE(a->rows * a->cols)
    for (int64_t k = 0; k < a->cols; k++) {
        const int shift = -s->shift - shift_of_column(t, k);
        row[k] = pk_wide_make(0, 0);
        for (int64_t i = 0; i < a->rows; i++) {
            const pk_wide y = scaled(dense_value(t, a, i, k), shift);
            const pk_wide x = row[a->cols + i];
            row[k].re.hi += x.re.hi * pk_wide_to_double(y.re) - x.im.hi * pk_wide_to_double(y.im);
            row[k].im.hi += x.re.hi * pk_wide_to_double(y.im) + x.im.hi * pk_wide_to_double(y.re);
        }
    }
    const expression e = {.count = a->cols + a->rows,
                          .x = row,
                          .y = terms,
                          .alpha.re.hi = 1,
                          .second_count = a->rows,
                          .second_alpha.re.hi = -1,
                          .early_roundings = 1,
                          .hidden_size = size,
                          .is_random = has_random_errors(t)};
    record_error(t, &t->call.b, j, 0, error_ratio(t->type, &e, pk_wide_make(0, 0)));
}

static void check_column(test_case *t, int64_t index, int64_t column)
{
    enum { MOST_CHECKED = 4 };
    const state *const s = t->state;
    const dense a = matrix_in_batch(&s->op, index);
    const dense b = matrix_in_batch(&t->call.b, index);
    const dense x = result_of(b);
    const int64_t rank = rank_of(t, index);
    pk_wide *const terms = allocate(2 * (a.cols + a.rows), sizeof *terms);
    double size = 0;
    for (int64_t i = 0; i < a.cols + a.rows; i++) {
        terms[i] = i < a.cols ? scaled(dense_value(t, &x, i, column), shift_of_column(t, i))
                              : scaled(dense_value(t, &b, i - a.cols, column), -s->shift);
        size = hypot(size, wide_magnitude(terms[i]));
    }
    for (int64_t j = a.cols - 1; j >= 0; j -= 1 + a.cols / MOST_CHECKED)
        check_normal_equation(t, &a, j, terms + a.cols + a.rows, terms, 4 * size);
    for (int64_t j = rank; j < a.cols; j++) {
        const expression repeated = {.count = rank > 0,
                                     .x = terms + (rank > 0 ? j % rank : 0),
                                     .alpha.re.hi = rank > 0 ? sign_of(j, rank) : 0,
                                     .early_roundings = 1,
                                     .hidden_size = size * sqrt((double)a.cols)};
        record_error(t, &b, j, column, error_ratio(t->type, &repeated, terms[j]));
    }
    free(terms);
}

/* The columns that are named first repeat none of each other. */
static void check_pivots(test_case *t, int64_t rank)
{
    const int32_t *const jpvt = (const int32_t *)t->call.pivots->after;
    for (int64_t j = 0; j < t->call.n; j++) {
        EXPECT(jpvt[j] >= 1 && jpvt[j] <= t->call.n);
        for (int64_t k = 0; k < j; k++)
            EXPECT(j < rank ? (jpvt[j] - jpvt[k]) % rank != 0 : jpvt[j] != jpvt[k]);
    }
}

static void check(test_case *t)
{
    const state *const s = t->state;
    const dense_call *const c = &t->call;
    check_batch_output(t, &c->a, NULL, has_nan);
    check_batch_output(t, &c->b, NULL, has_no_solution);
    if (t->expected != PK_SUCCESS)
        check_unchanged(t, c->b.storage);
    for (int64_t index = 0; index < c->batch.on_host && !c->pivots; index++)
        EXPECT(has_no_solution(t, index) ? info_of(t, index) > 0 && info_of(t, index) <= c->k : info_of(t, index) == 0);
    if (c->pivots && t->expected == PK_SUCCESS) {
        EXPECT(s->found_rank == rank_of(t, 0));
        check_pivots(t, rank_of(t, 0));
    }
    for (int64_t step = 0, index = 0; (index = sampled_matrix(t, 8 * c->m * c->n, step)) >= 0; step++)
        for (int64_t j = 0; j < c->b.cols && !has_no_solution(t, index); j += pk_max(1, c->b.cols - 1))
            check_column(t, index, j);
}

static void call_lapack(void *function, const dense_call *c, int64_t index)
{
    const int64_t elements = 64 * (2 * c->k + c->n + c->b.cols + 70);
    pk_z_t *const work = lapack_work((elements + 2 * c->n) * (int64_t)sizeof *work);
    if (!c->pivots) {
        CALL_FORTRAN(function, TRANS(c->transa), INT(c->m), INT(c->n), INT(c->b.cols), FORTRAN_MATRIX(a),
                     FORTRAN_MATRIX(b), work, INT(elements), INT(0));
        return;
    }
    const pk_z_scalar_t rcond = pk_z_number(PK_Z_EPSILON * 16);
    memset(c->pivots->data, 0, c->n * sizeof(int32_t));
    CALL_FORTRAN(function, INT(c->m), INT(c->n), INT(c->b.cols), FORTRAN_MATRIX(a), FORTRAN_MATRIX(b), c->pivots->data,
                 &rcond, INT(0), work, INT(elements), work + elements, INT(0));
}

static bool call_cublas(const cuda_routine *f, const dense_call *c)
{
    int info = 0; /* this one is on the host */
    return CALL_CUDA(f, 0, c->m, c->n, c->b.cols, f->a_list, c->a.ld, f->b_list, c->b.ld, &info, c->info,
                     c->batch.count);
}

static void add_peers(test_case *t)
{
    const dense_call *const c = &t->call;
    if (c->transa != (PK_Z_IS_COMPLEX ? PK_TRANS : PK_CONJ_TRANS)) /* which LAPACK refuses */
        add_blas_peers(t, c->pivots ? "gelsy" : "gels", call_lapack);
    if (is_batch(t) && c->m >= c->n && c->transa == PK_NO_TRANS)
        add_cuda_list_peer(t, "cublas%cgelsBatched", call_cublas);
}

static const sweep gels_sweeps[] = {
    {"--m 0,1,7,70 --n 0,1,7,45 --trans all", 1, false},
    {"--m 60,6 --n 6,60 --nrhs 2 --data spread,huge,tiny,deficient,nan --trans n,c", 1, false},
    {"--m 700,150 --n 140 --nrhs 1,40 --trans n,t", 1, false},
    {"--m 17000 --n 40 --nrhs 1 --trans n --data uniform,deficient", 1, true},
    {0},
};

static const sweep gelsy_sweeps[] = {
    {"--m 0,1,7,70 --n 0,1,7,45 --data uniform,deficient --layout all", 1, false},
    {"--m 30,6 --n 6,30 --nrhs 2 --data huge,tiny,nan", 1, false},
    {"--m 300,90 --n 140 --nrhs 3 --data deficient", 1, false},
    {0},
};

static const sweep batch_sweeps[] = {
    {"--m 0,1,7,20 --n 0,1,7,16 --trans all", 1, false},
    {"--m 70 --n 50,75 --count 7 --nrhs 2 --trans n,c", 1, false},
    {"--m 9 --n 7 --count 9 --nrhs 2 --data spread,huge,tiny", 1, false},
    {"--m 20 --n 40 --count 300 --nrhs 0 --threads 2", 1, false}, /* an empty B takes no workspace */
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .state_bytes = sizeof(state), .prepare = prepare, .run = run, .check = check, .add_peers = add_peers,          \
        IN_FLOATING_POINT(PK_Z_HAS_QR), .takes_no_matrix = true, __VA_ARGS__                                           \
    }
#define SINGLE(...) TESTER(.workload = "--m 4096 --n 512", .gpu_workspace_mib = 80, .waits = true, __VA_ARGS__)

const routine_tester pk_zgels_tester = SINGLE(.sweeps = gels_sweeps);
const routine_tester pk_zgelsy_tester = SINGLE(.variant = GELSY, .sweeps = gelsy_sweeps);
const routine_tester pk_zgels_batch_strided_tester =
    TESTER(.workload = "--m 32 --n 4,16", .sweeps = batch_sweeps, .gpu_workspace_mib = 640, .is_batched = true);
