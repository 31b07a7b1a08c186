/* trmm and trsm, single and batched, and trmv and trsv, whose x is B. A solve is judged by its residual. */
#include "routines/ztester.h"

#include "matrices/vectors.h"

enum { TRMM, TRSM, TRMV, TRSV };

static bool is_solve(const test_case *t) { return t->tester->variant == TRSM || t->tester->variant == TRSV; }
static bool is_vector(const test_case *t) { return t->tester->variant >= TRMV; }

/* pk-bench applies A to its own results. With signs on the diagonal and small elements elsewhere, they stay in range.
 */
static void fill_triangle(test_case *t, const dense *a)
{
    fill_from_matrix(t, a, t->timing ? 1 / sqrt((double)a->rows) : 1);
    const bool keeps_range = t->timing && !t->given.of[OPT_MATRIX].is_set;
    for (int64_t i = 0; keeps_range && !a->unit && i < a->rows; i++)
        set_element(t, a, i, i, i % 3 ? 1 : -1, 0);
    t->calls_per_restore = keeps_range && !t->given.of[OPT_ALPHA].is_set ? (t->type->bytes > 2 ? 256 : 16) : 1;
}

/* Only the last rows and columns are changed, because the errors of more would overflow. */
static void make_ill_conditioned(test_case *t, const dense *a)
{
    const int64_t first = pk_max(0, a->rows - 60);
    dense corner = *a;
    corner.rows = corner.cols = a->rows - first;
    corner.offset = dense_offset(a, first, first);
    fill_one_matrix(t, &corner, 4);
}

/* The triangles are well conditioned, unless --data asks for worse ones. */
static void fill_systems(test_case *t, const dense *a, const dense *b)
{
    const bool is_ill = t->given.of[OPT_DATA].number == SPREAD && greatest_power(t->type) > 1e30;
    const double scale = a->unit ? 1 : data_scale(t);
    fill_random(t, a, scale / sqrt(1 + (double)a->rows));
    fill_random(t, b, scale);
    for (int64_t index = 0; index < distinct_matrices(t, a); index++) {
        const dense one = matrix_in_batch(a, index);
        if (is_ill)
            make_ill_conditioned(t, &one);
        for (int64_t i = 0; !one.unit && i < one.rows; i++) {
            pk_wide value = random_element(t, one.storage, dense_offset(&one, i, i), scale / 2);
            *(i % 4 == 3 && t->type->is_complex ? &value.im.hi : &value.re.hi) += i % 3 ? scale : -scale;
            t->type->set(one.storage->before, dense_offset(&one, i, i), value);
        }
    }
}

/* With a random B, the solution of an ill-conditioned system is huge, and even a product with A's inverse leaves a
 * small residual. So B becomes op(A) X or X op(A), for a solution X of ordinary size. */
static void make_b_from_solution(test_case *t, const dense_call *c)
{
    const bool left = c->side == PK_LEFT;
    const dense a = left ? c->a : transpose_of(c->a);
    const dense b = left ? c->b : transpose_of(c->b);
    for (int64_t j = 0; j < b.cols; j++) {
        for (int64_t step = 0; step < b.rows; step++) {
            const int64_t i = a.triangle > 0 ? step : b.rows - 1 - step; /* no later row needs this row of X */
            double re = 0;
            double im = 0;
            for (int64_t l = 0; l < b.rows; l++) {
                const pk_wide x = dense_value(t, &a, i, l);
                const pk_wide y = dense_value(t, &b, l, j);
                re += x.re.hi * y.re.hi + t->type->unit_square * x.im.hi * y.im.hi;
                im += x.re.hi * y.im.hi + x.im.hi * y.re.hi;
            }
            set_element(t, &b, i, j, re, im);
        }
    }
}

static void prepare(test_case *t)
{
    const bool solves = is_solve(t);
    dense_call *const c = begin_call(t);
    if (!is_vector(t))
        resolve_from_matrix(t, OPT_M, OPT_N);
    c->side = is_vector(t) ? PK_LEFT : resolve_choice(t, OPT_SIDE);
    c->uplo = resolve_choice(t, OPT_UPLO);
    c->transa = resolve_choice(t, OPT_TRANS);
    c->diag = resolve_choice(t, OPT_DIAG);
    c->m = resolve_size(t, is_vector(t) ? OPT_N : OPT_M);
    c->n = is_vector(t) ? 1 : resolve_size(t, OPT_N);
    c->k = c->side == PK_LEFT ? c->m : c->n;
    c->alpha = is_vector(t) ? t->type->scalar(pk_wide_make(1, 0), false) : resolve_scalar(t, OPT_ALPHA, "1");
    resolve_count(t, pk_max(c->k * c->k, c->m * c->n));

    c->a = add_dense(t, "A", INPUT, c->k, c->k, c->transa, OPT_LDA);
    c->a.triangle = c->transa == PK_NO_TRANS ? triangle_of(c->uplo) : -triangle_of(c->uplo);
    c->a.unit = c->diag == PK_UNIT;
    c->b = is_vector(t) ? add_vector(t, "x", UPDATE, c->m, OPT_INCX)
                        : add_dense(t, "B", UPDATE, c->m, c->n, PK_NO_TRANS, OPT_LDB);
    if (t->tester->variant == TRMM && !is_batch(t) && t->timing && t->backend != PK_BACKEND_CPU)
        c->c = (dense){.storage = add_elements(t, "cuBLAS's result", OUTPUT, dense_extent(&c->b)), .ld = c->b.ld};
    if (is_vector(t))
        t->bytes += stored_bytes(&c->a);
    else
        set_work(t, product_flops(t, c->m, c->n, c->k) / 2,
                 (c->a.stride > 0) * stored_bytes(&c->a) + 2 * stored_bytes(&c->b));
    if (solves || is_batch(t))
        allow_bits_to_vary_with_threads(t);
    if (wide_is_zero(c->alpha.value))
        return;

    if (is_batch(t)) {
        fill_systems(t, &c->a, &c->b);
        t->calls_per_restore = t->type->bytes > 2 ? 16 : 4;
    } else if (!solves || t->timing) {
        fill_triangle(t, &c->a);
        fill_random(t, &c->b, 1);
    } else {
        fill_systems(t, &c->a, &c->b);
        if (t->given.of[OPT_DATA].number == SPREAD)
            make_b_from_solution(t, c);
    }
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    const bool solves = is_solve(t);
    if (is_vector(t))
        return (solves ? pk_ztrsv : pk_ztrmv)(t->ctx, c->layout, c->uplo, c->transa, c->diag, c->m, MATRIX(a),
                                              MATRIX(b));
    if (is_batch(t))
        return (solves ? pk_ztrsm_batch_strided : pk_ztrmm_batch_strided)(t->ctx, c->layout, c->side, c->uplo,
                                                                          c->transa, c->diag, c->m, c->n, ALPHA,
                                                                          STRIDED(a), STRIDED(b), c->batch.count);
    return (solves ? pk_ztrsm : pk_ztrmm)(t->ctx, c->layout, c->side, c->uplo, c->transa, c->diag, c->m, c->n, ALPHA,
                                          MATRIX(a), MATRIX(b));
}

static void check(test_case *t)
{
    const dense_call *const c = &t->call;
    const bool is_left = c->side == PK_LEFT;
    const bool solves = is_solve(t) && !wide_is_zero(c->alpha.value);
    const dense x = solves ? result_of(c->b) : c->b;
    product expected = {.alpha = c->alpha.value, .a = is_left ? c->a : x, .b = is_left ? x : c->a, .c = c->b};
    if (solves) { /* the residual is alpha B - op(A) X */
        expected.alpha = pk_wide_make(-1, 0);
        expected.beta = c->alpha.value;
    }
    if (!is_vector(t)) {
        check_result(t, expected);
        return;
    }
    check_gaps(t, &c->b);
    check_written(t, &c->b);
    check_product(t, expected);
}

static void call_blas(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, SIDE(c->side), UPLO(c->uplo), TRANS(c->transa), DIAG(c->diag), INT(c->m), INT(c->n),
                 c->alpha.bytes, FORTRAN_MATRIX(a), FORTRAN_MATRIX(b));
}

#define CALL_CUBLAS(...)                                                                                               \
    CALL_CUDA(f, CUDA_SIDE(c->side), CUDA_UPLO(c->uplo), CUDA_TRANS(c->transa), CUDA_DIAG(c->diag), c->m, c->n,        \
              c->alpha.bytes, __VA_ARGS__)

static bool call_cublas_trsm(const cuda_routine *f, const dense_call *c) { return CALL_CUBLAS(MATRIX(a), MATRIX(b)); }

static bool call_cublas_trsm_lists(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUBLAS(f->a_list, c->a.ld, f->b_list, c->b.ld, c->batch.count);
}

static bool call_cublas_trmm(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUBLAS(MATRIX(a), MATRIX(b), MATRIX(b));
}

static bool call_cublas_out_of_place(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUBLAS(MATRIX(a), MATRIX(b), MATRIX(c));
}

static void add_trmm_peers(test_case *t)
{
    add_blas_and_mkl_peers(t, "trmm", call_blas);
    if (!is_batch(t))
        add_cuda_peer(t, "cublas%ctrmm_v2", call_cublas_trmm);
    competitor *const aside = t->call.c.storage ? add_cuda_peer(t, "cublas%ctrmm_v2", call_cublas_out_of_place) : NULL;
    if (aside) {
        aside->name = "out of place";
        aside->role = ASIDE;
    }
}

static void add_trsm_peers(test_case *t)
{
    add_blas_and_mkl_peers(t, "trsm", call_blas);
    if (is_batch(t))
        add_cuda_list_peer(t, "cublas%ctrsmBatched", call_cublas_trsm_lists);
    else
        add_cuda_peer(t, "cublas%ctrsm_v2", call_cublas_trsm);
}

static void call_blas_on_vector(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, UPLO(c->uplo), TRANS(c->transa), DIAG(c->diag), INT(c->m), FORTRAN_MATRIX(a),
                 FORTRAN_MATRIX(b));
}

static bool call_cublas_on_vector(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, CUDA_UPLO(c->uplo), CUDA_TRANS(c->transa), CUDA_DIAG(c->diag), c->m, MATRIX(a), MATRIX(b));
}

static void add_vector_peers(test_case *t)
{
    add_blas_and_mkl_peers(t, is_solve(t) ? "trsv" : "trmv", call_blas_on_vector);
    add_cuda_peer(t, is_solve(t) ? "cublas%ctrsv_v2" : "cublas%ctrmv_v2", call_cublas_on_vector);
}

#define EVERY_TRIANGLE "--layout all --side all --uplo all --trans all --diag all"

static const sweep trmm_sweeps[] = {
    {"--n 0:3,8,17,33,65 --vendor all " EVERY_TRIANGLE, 1, false},
    {"--vendor all", 25, false},
    /* the recursion splits A twice */
    {"--m 500 --n 13 --side left --layout all --vendor 0 --uplo all --trans n,c --alpha -1", 1, false},
    /* a few columns take skinny products */
    {"--m 400 --n 3,4 --side left --layout all --uplo all --trans n,c --alpha 0.75-1.25i", 1, false},
    /* a narrow type takes several panels */
    {"--m 200 --n 1600 --side left --layout all --uplo all --vendor 0 --alpha 1", 1, false},
    /* a narrow type switches to the vendor's gemm here */
    {"--m 575,577 --n 40 --side left --layout all --uplo all --diag all --vendor 1 --alpha -1", 1, true},
    {"--m 600 --n 16500 --side left --layout all --vendor 1 --alpha 1", 1, true},
    /* a GPU's recursion splits A */
    {"--m 2300 --n 21 --side left --vendor all --uplo all --trans n,c --alpha 0.75-1.25i", 1, true},
    {"--m 21 --n 2300 --side right --vendor all --uplo all --trans n,c --alpha 0.75-1.25i", 1, true},
    /* a GPU uses its large tiles */
    {"--m 1100 --n 1150 --vendor 0 --layout col --side all --uplo all --alpha 1", 1, true},
    /* a GPU uses two streams */
    {"--emulate always --vendor 1 --m 600 --n 530 --side all --uplo all --alpha 0.75-1.25i", 1, true},
    {"--m 2100 --n 2150 --vendor 1 --layout col --side all --uplo all --trans n --alpha -1", 1, true},
    {"--m 3 --n 1100000 --layout col --side left --ldb 3 --vendor 0 --alpha 1", 1, true}, /* B takes several panels */
    {0},
};

static const sweep trsm_sweeps[] = {
    {"--n 2,35 --vendor 0 " EVERY_TRIANGLE, 1, false},
    {"--n 0:9,15:17,31:33,63:65,129 --vendor all", 2, false},
    {"--vendor all", 8, false},
    {"--m 24,60 --n 50 --side all --uplo all --vendor all --data spread --alpha 1", 1, false},
    /* the recursion splits the ill-conditioned part */
    {"--m 150,300 --n 70 --side left --uplo all --vendor 1 --data spread --alpha 1", 1, false},
    {"--m 9 --n 5,70 --side all --diag non-unit --vendor all --data tiny --alpha 1", 1, false},
    /* the recursion splits A twice */
    {"--m 530 --n 70 --side left --layout all --uplo all --vendor all --alpha 0.75-1.25i", 1, false},
    /* a few right-hand sides take skinny products */
    {"--m 16,79,200 --n 1,2 --side left --layout all --uplo all --trans n,c --alpha 0.75-1.25i", 1, false},
    {"--m 330 --n 3,12 --side left --layout all --uplo all --alpha 0.75-1.25i", 1, false},
    /* a GPU solves in one kernel; past the room for its messages, in a recursion onto that */
    {"--m 129,330 --n 1,3,9 --side left --uplo all --diag all --data uniform,spread,tiny --alpha -1", 1, true},
    {"--m 8300 --n 16 --side left --uplo all --alpha 0.75-1.25i", 1, true},
    {"--m 1,16 --n 9001 --side left --layout all --uplo all --alpha -1", 1, true}, /* a thread for each vector */
    {"--m 260 --n 2060 --side left --layout all --alpha -1", 1, false}, /* a narrow type takes several panels */
    {"--m 2100 --n 30 --side left --layout all --uplo all --trans n,c --vendor 1 --alpha 0.75-1.25i", 1, true},
    {"--m 1100 --n 1030 --layout col --side all --uplo all --vendor 1 --alpha 0.75-1.25i", 1, true},
    {"--m 4100 --n 4150 --layout col --side all --vendor 1 --alpha -1", 1, true}, /* a GPU uses two streams */
    /* more blocks than a GPU's grid holds */
    {"--m 3 --n 2200000 --layout col --side left --ldb 3 --vendor 0 --alpha 1", 1, true},
    {0},
};

static const sweep vector_sweeps[] = {
    {"--n 0:3,17,33,70 --layout all --uplo all --trans all --diag all", 1, false},
    {"--n 9,24,150 --diag non-unit --uplo all --data spread,tiny", 1, false},
    {"--n 600 --layout col --uplo all --trans n,c", 1, false},
    {"--n 2100 --layout all --uplo all --vendor all", 1, true},
    {0},
};

static const sweep batch_sweeps[] = {
    {"--n 0:18,23:25,31:33", 2, false},
    {"--n 6 --layout all --side all --uplo all --trans all --diag all --count 5", 1, false},
    /* the recursion splits A */
    {"--m 70 --n 67 --side all --uplo all --trans all --count 2 --alpha 0.75-1.25i", 1, false},
    {"--n 48,49,65,140 --count 3 --vendor all", 1, false},
    {"--m 120 --n 50 --side left --count 2,7 --threads 3 --vendor all", 1, false}, /* a thread takes whole matrices */
    {"--m 5 --n 41,131,701 --side left --count 3 --alpha -1", 1, false},           /* B is solved in several slices */
    {"--m 3 --n 4 --layout col --ldb 30 --stride_b 3 --count 10", 1, false},       /* the matrices of B interleave */
    {"--m 9 --n 9 --data spread,tiny --alpha 1", 3, false},
    {"--m 2 --n 1 --count 70001 --alpha 1", 1, false},
    {"--m 50,200 --n 1,5 --side left --layout all --uplo all --trans n,c --count 4", 1,
     true}, /* a GPU's skinny solve */
    {"--m 70 --n 2 --side left --count 1100 --alpha -1", 1, true},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .prepare = prepare, .run = run, .check = check, __VA_ARGS__                                                    \
    }
#define TRMM_TESTER(...) TESTER(.variant = TRMM, .add_peers = add_trmm_peers, __VA_ARGS__)
#define TRSM_TESTER(...) TESTER(.variant = TRSM, .add_peers = add_trsm_peers, IN_FIELDS(PK_Z_HAS_SOLVES), __VA_ARGS__)

const routine_tester pk_ztrmm_tester = TRMM_TESTER(LEVEL3_DEFAULTS, .sweeps = trmm_sweeps, .gpu_workspace_mib = 128);
const routine_tester pk_ztrsm_tester = TRSM_TESTER(LEVEL3_DEFAULTS, .sweeps = trsm_sweeps, .takes_no_matrix = true);
const routine_tester pk_ztrmm_batch_strided_tester = TRMM_TESTER(BATCH_DEFAULTS, .sweeps = batch_sweeps);
const routine_tester pk_ztrsm_batch_strided_tester = TRSM_TESTER(BATCH_DEFAULTS, .sweeps = batch_sweeps);

#define VECTOR_TESTER(...)                                                                                             \
    TESTER(MEMORY_BOUND_DEFAULTS, .sweeps = vector_sweeps, .add_peers = add_vector_peers, __VA_ARGS__)

const routine_tester pk_ztrmv_tester = VECTOR_TESTER(.variant = TRMV, .gpu_workspace_mib = 128);
const routine_tester pk_ztrsv_tester = VECTOR_TESTER(.variant = TRSV, IN_FIELDS(PK_Z_HAS_SOLVES));
