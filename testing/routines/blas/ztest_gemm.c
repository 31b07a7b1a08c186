/* gemm and gemm_mixed, single and batched. */
#include "routines/ztester.h"

#include "harness/random.h"
#include "matrices/factors.h"
#include "routines/blas/ztriple_loop.h"

/* A variant is a set of these. */
enum { C_IN_SCALARS = 1, POINTER_LISTS = 2, VARIED_SIZES = 4 };

typedef struct {
    void **pointers; /* the list of A's addresses, followed by those of B and C */
    int64_t *sizes;  /* the lists of m, n, k, lda, ldb and ldc, likewise */
    cuda_routine cublas;
} state;

static bool has(const test_case *t, int feature) { return t->tester->variant & feature; }

/* In a batch of varied sizes, each matrix takes a corner of its place. Some are empty, and some fill it. */
static int64_t own_size(const test_case *t, int64_t index, option which, int64_t most)
{
    const int64_t drawn = random_below(t->draws + which, index, t->timing ? pk_max(most, 1) : most + 1 + most / 4);
    return pk_min(drawn + t->timing, most);
}

static dense own_view(const test_case *t, const dense *x, int64_t index, option rows, option cols)
{
    dense one = matrix_in_batch(x, index);
    if (has(t, VARIED_SIZES)) {
        const int64_t padding = one.ld - run_length(&one);
        one.rows = own_size(t, index, rows, one.rows);
        one.cols = own_size(t, index, cols, one.cols);
        one.ld = run_length(&one) + padding;
    }
    return one;
}

static dense own_a(const test_case *t, int64_t index) { return own_view(t, &t->call.a, index, OPT_M, OPT_K); }
static dense own_b(const test_case *t, int64_t index) { return own_view(t, &t->call.b, index, OPT_K, OPT_N); }
static dense own_c(const test_case *t, int64_t index) { return own_view(t, &t->call.c, index, OPT_M, OPT_N); }

/* pk-test lists the matrices backwards, so that a kernel cannot get by with a stride. */
static int64_t place_in_list(const test_case *t, int64_t index)
{
    return t->timing ? index : t->call.batch.count - 1 - index;
}

static void **list_pointers(test_case *t)
{
    const dense *const operands[] = {&t->call.a, &t->call.b, &t->call.c};
    const int64_t count = t->call.batch.count;
    const array *const list = add_integers(t, "the pointers", INPUT, 3 * count, sizeof(void *));
    for (int x = 0; x < 3; x++)
        for (int64_t i = 0; i < count; i++)
            ((void **)list->before)[x * count + place_in_list(t, i)] = matrix_address(operands[x], i);
    return list->data;
}

static int64_t *list_sizes(test_case *t)
{
    const int64_t count = t->call.batch.count;
    const array *const list = add_integers(t, "the sizes", INPUT, 6 * count, sizeof(int64_t));
    int64_t *const sizes = (int64_t *)list->before;
    for (int64_t i = 0; i < count; i++) {
        const int64_t index = i % t->call.batch.on_host;
        const dense a = own_a(t, index);
        const dense b = own_b(t, index);
        const int64_t own[] = {a.rows, b.cols, a.cols, a.ld, b.ld, own_c(t, index).ld};
        for (int x = 0; x < COUNT_OF(own); x++)
            sizes[x * count + place_in_list(t, i)] = own[x];
    }
    if (choose_damaged_matrix(t, PK_INVALID_SIZE)) {
        int64_t *const damaged = sizes + t->call.damaged;
        if (t->given.of[OPT_DAMAGE].number == LOW_INDEX)
            damaged[draw_below(t, OPT_LD, 6) * count] = -1;
        else /* its m, n and k exceed every leading dimension */
            damaged[0] = damaged[count] = damaged[2 * count] = INT32_MAX;
    }
    return list->data;
}

static void fill_batch(test_case *t)
{
    const dense_call *const c = &t->call;
    const bool reads_c = !wide_is_zero(c->beta.value);
    double bytes = 0;
    for (int64_t index = 0; index < c->batch.on_host; index++) {
        const dense operands[] = {own_a(t, index), own_b(t, index), own_c(t, index)};
        for (int x = 0; x < 3; x++)
            if (x < 2 ? !wide_is_zero(c->alpha.value) : reads_c)
                fill_one_matrix(t, &operands[x], 1);
        bytes += (c->a.stride > 0) * stored_bytes(&operands[0]) + (c->b.stride > 0) * stored_bytes(&operands[1]) +
                 (1 + reads_c) * stored_bytes(&operands[2]);
    }
    set_work(t, 0, bytes / (double)pk_max(c->batch.on_host, 1));
}

static void fill_single(test_case *t)
{
    const dense_call *const c = &t->call;
    if (!wide_is_zero(c->alpha.value)) {
        fill_from_matrix(t, &c->a, 1);
        fill_random(t, &c->b, 1);
        make_difficult(t, &c->a, &c->b);
    }
    if (!wide_is_zero(c->beta.value))
        fill_random(t, &c->c, 1);
    t->flops = product_flops(t, c->m, c->n, c->k);
}

static void prepare(test_case *t)
{
    state *const s = t->state;
    dense_call *const c = begin_call(t);
    resolve_from_matrix(t, OPT_M, OPT_K);
    c->transa = resolve_choice(t, OPT_TRANSA);
    c->transb = resolve_choice(t, OPT_TRANSB);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);
    c->k = resolve_size(t, OPT_K);
    c->alpha = resolve_scalar(t, OPT_ALPHA, "1");
    c->beta = resolve_scalar(t, OPT_BETA, "0");
    resolve_count(t, pk_max(c->m * c->n, c->k * pk_max(c->m, c->n)));

    const bool reads_c = !wide_is_zero(c->beta.value);
    c->a = add_dense(t, "A", INPUT, c->m, c->k, c->transa, OPT_LDA);
    c->b = add_dense(t, "B", INPUT, c->k, c->n, c->transb, OPT_LDB);
    t->next_holds_scalars = has(t, C_IN_SCALARS);
    c->c = add_dense(t, "C", reads_c ? UPDATE : OUTPUT, c->m, c->n, PK_NO_TRANS, OPT_LDC);
    t->calls_per_restore = reads_c && !wide_is_one(c->beta.value) ? 16 : 0;
    (is_batch(t) ? fill_batch : fill_single)(t);
    s->pointers = has(t, POINTER_LISTS) ? list_pointers(t) : NULL;
    s->sizes = has(t, VARIED_SIZES) ? list_sizes(t) : NULL;
}

#define NTH(list, n) ((list) ? (void *)((list) + (n)*c->batch.count) : NULL)
#define FIRST_ARGUMENTS t->ctx, c->layout, c->transa, c->transb, c->m, c->n, c->k, ALPHA

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    const state *const s = t->state;
    if (has(t, VARIED_SIZES))
        return pk_zgemm_batch_varied(t->ctx, c->layout, c->transa, c->transb, NTH(s->sizes, 0), NTH(s->sizes, 1),
                                     NTH(s->sizes, 2), ALPHA, NTH(s->pointers, 0), NTH(s->sizes, 3),
                                     NTH(s->pointers, 1), NTH(s->sizes, 4), BETA, NTH(s->pointers, 2), NTH(s->sizes, 5),
                                     c->batch.count);
    if (has(t, POINTER_LISTS))
        return pk_zgemm_batch(FIRST_ARGUMENTS, NTH(s->pointers, 0), c->a.ld, NTH(s->pointers, 1), c->b.ld, BETA,
                              NTH(s->pointers, 2), c->c.ld, c->batch.count);
    if (is_batch(t) && has(t, C_IN_SCALARS))
        return pk_zgemm_mixed_batch_strided(FIRST_ARGUMENTS, STRIDED(a), STRIDED(b), BETA, STRIDED(c), c->batch.count);
    if (is_batch(t))
        return pk_zgemm_batch_strided(FIRST_ARGUMENTS, STRIDED(a), STRIDED(b), BETA, STRIDED(c), c->batch.count);
    if (has(t, C_IN_SCALARS))
        return pk_zgemm_mixed(FIRST_ARGUMENTS, MATRIX(a), MATRIX(b), BETA, MATRIX(c));
    return pk_zgemm(FIRST_ARGUMENTS, MATRIX(a), MATRIX(b), BETA, MATRIX(c));
}

/* What emulation promises if no block fell back; else 0. Sums of small integers are exact. */
static double promised_roundings(test_case *t)
{
    enum { STEADY_DEPTH = 1000 }; /* from which |A| |B| of random data is much the same everywhere */
    const dense_call *const c = &t->call;
    const int64_t kind = t->given.of[OPT_DATA].number;
    const bool is_even = kind == UNIFORM || kind == CANCELLING || kind == GRADED || kind == DEFICIENT;
    if (kind == INTEGERS || (is_even && c->k >= STEADY_DEPTH && !t->given.of[OPT_MATRIX].is_set))
        EXPECT(t->blocks.fallen_back == 0);
    if (t->blocks.emulated == 0 || t->blocks.fallen_back > 0)
        return 0;
    if (!wide_is_one(c->alpha.value) || !wide_is_zero(c->beta.value))
        return sqrt((double)c->k) + 4;
    return kind == INTEGERS ? 0x1p-60 : sqrt((double)c->k);
}

static void check(test_case *t)
{
    const dense_call *const c = &t->call;
    if (t->expected != PK_SUCCESS) {
        check_damage(t, &c->c);
        return;
    }
    if (is_batch(t))
        check_batch_output(t, &c->c, own_c, NULL);
    else
        check_output(t, &c->c);
    for (int64_t step = 0, i = 0; (i = sampled_matrix(t, c->m * c->n * (c->k + 1), step)) >= 0; step++)
        check_product(t, (product){.alpha = c->alpha.value,
                                   .a = own_a(t, i),
                                   .b = own_b(t, i),
                                   .beta = c->beta.value,
                                   .c = own_c(t, i),
                                   .roundings = promised_roundings(t)});
}

/* cuBLAS's "Ex" routines multiply a narrow type in float, and are told the type of each operand. */
#define CUBLAS_SIZES CUDA_TRANS(c->transa), CUDA_TRANS(c->transb), c->m, c->n, c->k, c->alpha.bytes
#define TYPED(x) c->x.storage->data, CUDA_TYPE(c->x.storage->type == &pk_z_type ? PK_Z_GPU_BLAS : 's'), c->x.ld

static bool call_cublas(const cuda_routine *f, const dense_call *c)
{
    if (PK_Z_IS_NARROW)
        return CALL_CUDA(f, CUBLAS_SIZES, TYPED(a), TYPED(b), c->beta.bytes, TYPED(c), CUDA_COMPUTE_IN_FLOAT,
                         CUDA_DEFAULT_ALGORITHM);
    return CALL_CUDA(f, CUBLAS_SIZES, MATRIX(a), MATRIX(b), c->beta.bytes, MATRIX(c));
}

static bool call_cublas_strided(const cuda_routine *f, const dense_call *c)
{
    if (PK_Z_IS_NARROW)
        return CALL_CUDA(f, CUBLAS_SIZES, TYPED(a), c->a.stride, TYPED(b), c->b.stride, c->beta.bytes, TYPED(c),
                         c->c.stride, c->batch.count, CUDA_COMPUTE_IN_FLOAT, CUDA_DEFAULT_ALGORITHM);
    return CALL_CUDA(f, CUBLAS_SIZES, STRIDED(a), STRIDED(b), c->beta.bytes, STRIDED(c), c->batch.count);
}

static bool call_cublas_lists(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, CUBLAS_SIZES, f->a_list, c->a.ld, f->b_list, c->b.ld, c->beta.bytes, f->c_list, c->c.ld,
                     c->batch.count);
}

static bool run_cublas(test_case *t)
{
    const cuda_routine *const f = &((const state *)t->state)->cublas;
    if (t->call.layout == PK_COL_MAJOR)
        return f->function && call_cublas(f, &t->call);
    dense_call swapped = t->call; /* a row-major C is the column-major op(B)^T op(A)^T */
    swapped.transa = t->call.transb;
    swapped.transb = t->call.transa;
    swapped.m = t->call.n;
    swapped.n = t->call.m;
    swapped.a = t->call.b;
    swapped.b = t->call.a;
    return f->function && call_cublas(f, &swapped);
}

static bool run_cblas(test_case *t)
{
    __attribute__((unused)) const dense_call *const c = &t->call;
    //% if type.cblas
#ifdef HAS_CBLAS_PEER
    cblas_zgemm((int)c->layout, (int)c->transa, (int)c->transb, (int)c->m, (int)c->n, (int)c->k,
                FOR_CBLAS(*(const pk_z_t *)c->alpha.bytes), MATRIX(a), MATRIX(b),
                FOR_CBLAS(*(const pk_z_t *)c->beta.bytes), MATRIX(c));
    return true;
#endif
    //% endif
    return false;
}

/* The vendor's gemm comes first, even if it cannot run. It is also the ceiling, of gemm and of other routines. */
static void add_peers(test_case *t)
{
    if (t->backend == PK_BACKEND_CPU) {
        add_competitor(t, (competitor){.name = "CBLAS", .run = run_cblas, .work = t->flops});
        add_cpu_gemm_peers(t);
        pk_z_add_triple_loop(t);
    } else {
        find_cuda_routine(t, PK_Z_IS_NARROW ? "cublasGemmEx" : "cublas%cgemm_v2", &((state *)t->state)->cublas);
        add_competitor(t, (competitor){.name = "cuBLAS", .run = run_cublas, .work = t->flops});
    }
}

static void call_blas(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, TRANS(c->transa), TRANS(c->transb), INT(c->m), INT(c->n), INT(c->k), c->alpha.bytes,
                 FORTRAN_MATRIX(a), FORTRAN_MATRIX(b), c->beta.bytes, FORTRAN_MATRIX(c));
}

static void add_batch_peers(test_case *t)
{
    add_blas_peers(t, "gemm", call_blas);
    if (t->backend == PK_BACKEND_CPU)
        add_cpu_gemm_peers(t);
    else if (!has(t, POINTER_LISTS))
        add_cuda_peer(t, PK_Z_IS_NARROW ? "cublasGemmStridedBatchedEx" : "cublas%cgemmStridedBatched",
                      call_cublas_strided);
    else if (!PK_Z_IS_NARROW)
        add_cuda_list_peer(t, "cublas%cgemmBatched", call_cublas_lists);
}

static const sweep sweeps[] = {
    {"--n 0:5,8,15:17,33,64,65,97 --vendor all --layout all --transa all --transb all", 1, false},
    {"--vendor all", 25, false},
    /* many cache blocks */
    {"--m 400 --n 800 --k 9 --vendor 0 --layout col --transa n,c --transb n,c --alpha 1", 1, false},
    {"--m 9 --n 7 --k 3,64,1000 --vendor all --data cancelling,spread --alpha 1 --beta 0", 2, false},
    /* skinny products: down long and short columns, and along long and short rows, with and without staging */
    {"--m 1,3,13,150 --n 2,9 --k 29,1100 --layout col --transa n,c --transb n,c --alpha 0.75-1.25i", 1, false},
    {"--m 5000 --n 1,3 --k 21 --layout all --transa n,c --alpha 0.75-1.25i", 1, false},     /* several blocks of rows */
    {"--m 70 --n 2 --k 9000 --layout col --transa n,t --alpha -1", 1, false},               /* k is cut into shares */
    {"--m 110 --n 101 --k 120 --vendor 1 --layout all --transa all --transb all", 1, true}, /* it is the vendor's */
    /* a GPU uses its large tiles */
    {"--m 1100 --n 1190 --k 37 --vendor 0 --transa all --transb all --alpha 0.75-1.25i", 1, true},
    /* cuBLAS would round a narrow product before it adds it */
    {"--m 208 --n 208 --k 208 --lda 208 --ldb 208 --ldc 208 --shift 0 --vendor 1 --alpha 1,-1,0.75-1.25i --beta 1", 1,
     true},
    {"--m 5 --n 3 --k 70000 --vendor 0 --emulate never --transa n,t --alpha 1", 1, false}, /* k is split in two */
    {"--m 45 --n 50 --k 2100 --vendor all --emulate never --alpha 1", 2, false}, /* k spans many cache blocks */
    /* more blocks than a GPU's grid holds */
    {"--m 1 --n 2200000 --k 1 --layout col --ldb 1 --ldc 1 --transb n --vendor all --alpha 1", 1, true},
#if PK_Z_CAN_BE_EMULATED
    {"--emulate always --vendor 1 --m 131 --n 70 --k 32,129 --layout all --transa all --transb all", 1, true},
    {"--emulate always --vendor 1 --m 1,17,270 --n 1,260 --k 1001", 1, true},
    {"--emulate always --vendor 1 --m 140 --n 150 --k 40,1100 --alpha 1 --beta 0 --data "
     "cancelling,spread,graded,triangular,deficient,huge,tiny,huge-and-tiny,integers",
     1, true},
    /* one tile, which sometimes only just passes the guard */
    {"--emulate always --vendor 1 --m 5 --n 6 --k 50,700 --alpha 1 --beta 0 --data uneven,inner-graded,triangular", 20,
     true},
    /* sums past 32 bits */
    {"--emulate always --vendor 1 --m 2 --n 3 --k 300000 --alpha 1 --beta 0 --data uniform,integers", 1, true},
    {"--emulate always --vendor 1 --m 16500 --n 3 --k 40 --layout all --alpha -1 --beta 1", 1, true}, /* C is cut up */
#endif
    {0},
};

static const sweep strided_sweeps[] = {
    {"--n 0:34 --vendor all", 2, false},
    {"--n 3,12 --layout all --transa all --transb all", 1, false},
    /* every height of register tile */
    {"--m 1:26,31:33,47:49,65 --n 7 --k 5 --count 9 --vendor 0 --layout col --alpha 1", 1, false},
    /* every width of register tile */
    {"--m 2,3,5,9,17,24,50 --n 1:6,13 --k 3 --count 2 --vendor 0 --layout col --alpha -1", 1, false},
    {"--n 40,49,64,65,100,150 --count 3 --vendor all", 1, false},
    {"--m 70 --n 61 --k 90 --count 3 --vendor 1 --layout all --transa all --transb all", 1, true}, /* the vendor's */
    /* cuBLAS would round a narrow product before it adds it */
    {"--m 64 --n 64 --k 64 --lda 64 --ldb 64 --ldc 64 --stride_a 4096 --stride_b 4096 --stride_c 4096 --count 3 "
     "--shift 0 --vendor 1 --alpha 0.75-1.25i --beta 1",
     1, true},
    {"--m 3 --n 4 --k 2 --layout col --ldc 30 --stride_c 3 --count 10", 2, false}, /* the matrices of C interleave */
    {"--m 5 --n 3 --k 700,9000 --count 3 --vendor all --alpha 1", 1, false},
    {"--m 330 --n 320 --k 200 --count 2 --vendor all --alpha 1", 1, false}, /* threads share one matrix */
    {"--m 2 --n 2 --k 1 --count 70001 --vendor 0 --alpha 1", 1, false},
    {"--m 8 --n 8 --k 8 --lda 8 --ldb 8 --ldc 8 --stride_a 64 --stride_b 64 --stride_c 64 --count 301 --shift 0,1 "
     "--beta 0,2",
     2, false},
    {"--m 7 --n 7 --k 7 --lda 7 --ldb 7 --ldc 7 --stride_a 49 --stride_b 49 --stride_c 49 --count 301 --shift 0,1 "
     "--beta 0,2",
     2, false},
    /* the CPU uses streaming stores */
    {"--m 7 --n 7 --k 1 --layout col --ldc 7 --stride_c 49 --count 86001 --shift 1 --alpha 1 --beta 0 --vendor 0", 1,
     false},
    /* more blocks than a GPU's grid holds */
    {"--m 65 --n 1 --k 1 --layout col --count 70001 --vendor all --alpha 1", 1, true},
    {"--m 3000 --n 3000 --k 2 --count 2 --vendor 0 --alpha 1 --beta 0", 1, true}, /* one matrix fills a GPU */
    {"--emulate always --vendor 1 --n 70 --k 90 --count 3 --alpha -1", 2, true},
    {0},
};

static const sweep pointer_sweeps[] = {
    {"--n 0:9,15:17,31:33 --vendor all", 2, false},
    {"--n 50,65,100 --count 3 --vendor all --shift 0,1", 1, false},
    {"--m 2 --n 1 --k 2 --count 70001 --alpha 1", 1, false},
    {0},
};

static const sweep varied_sweeps[] = {
    {"--n 0:5,8,17,33 --vendor all", 3, false},
    {"--n 6 --layout all --transa all --transb all --count 9", 1, false},
    {"--n 90 --count 11 --vendor all", 2, false},
    {"--m 400 --n 400 --k 400 --count 6 --alpha 1", 1, false},
    {"--m 2 --n 1 --k 2 --count 70001 --alpha 1", 1, false},
    /* a GPU takes the batch in two parts */
    {"--m 1 --n 1 --k 1 --lda 1 --ldb 1 --ldc 1 --stride_a 1 --stride_b 0 --stride_c 1 --count 4200000 --alpha 1", 1,
     true},
    {"--n 5,70 --count 9 --damage low-index,high-index", 4, false},
    {0},
};

/* Unless the type is narrow, a mixed product is an ordinary one, and needs only a few cases. */
static const sweep unmixed_sweeps[] = {{"--n 0:2,17,65 --vendor all", 4, false}, {0}};
static const sweep unmixed_batch_sweeps[] = {{"--n 0:2,17 --vendor all", 4, false}, {0}};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .state_bytes = sizeof(state), .prepare = prepare, .run = run, .check = check, __VA_ARGS__                      \
    }
#define SINGLE(...) TESTER(LEVEL3_DEFAULTS, .add_peers = add_peers, __VA_ARGS__)
#define BATCH(...) TESTER(BATCH_DEFAULTS, .add_peers = add_batch_peers, __VA_ARGS__)

const routine_tester pk_zgemm_tester = SINGLE(.sweeps = sweeps);
const routine_tester pk_zgemm_mixed_tester =
    SINGLE(.variant = C_IN_SCALARS, .sweeps = PK_Z_IS_NARROW ? sweeps : unmixed_sweeps);
const routine_tester pk_zgemm_batch_strided_tester = BATCH(.sweeps = strided_sweeps);
const routine_tester pk_zgemm_mixed_batch_strided_tester =
    BATCH(.variant = C_IN_SCALARS, .sweeps = PK_Z_IS_NARROW ? strided_sweeps : unmixed_batch_sweeps);
const routine_tester pk_zgemm_batch_tester = BATCH(.variant = POINTER_LISTS, .sweeps = pointer_sweeps);
const routine_tester pk_zgemm_batch_varied_tester =
    TESTER(BATCH_DEFAULTS, .variant = POINTER_LISTS | VARIED_SIZES, .sweeps = varied_sweeps);
