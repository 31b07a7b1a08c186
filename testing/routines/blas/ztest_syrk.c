/* The rank-k and rank-2k updates: syrk, herk, syr2k and her2k. */
#include "routines/ztester.h"

enum { SYRK, HERK, SYR2K, HER2K };

static bool is_hermitian(const test_case *t) { return t->tester->variant == HERK || t->tester->variant == HER2K; }
static bool has_b(const test_case *t) { return t->tester->variant == SYR2K || t->tester->variant == HER2K; }

static void prepare(test_case *t)
{
    dense_call *const c = begin_call(t);
    resolve_from_matrix(t, OPT_N, OPT_K);
    c->uplo = resolve_choice(t, OPT_UPLO);
    c->transa = resolve_choice(t, OPT_TRANS);
    if (t->type->is_complex && c->transa != PK_NO_TRANS) /* both t and c stand for the one that the routine allows */
        c->transa = is_hermitian(t) ? PK_CONJ_TRANS : PK_TRANS;
    c->m = c->n = resolve_size(t, OPT_N);
    c->k = resolve_size(t, OPT_K);
    c->alpha = t->type->scalar(resolve_scalar(t, OPT_ALPHA, "1").value, t->tester->variant == HERK);
    c->beta = t->type->scalar(resolve_scalar(t, OPT_BETA, "0").value, is_hermitian(t));

    c->a = add_dense(t, "A", INPUT, c->n, c->k, c->transa, OPT_LDA);
    if (has_b(t))
        c->b = add_dense(t, "B", INPUT, c->n, c->k, c->transa, OPT_LDB);
    if (!wide_is_zero(c->alpha.value))
        fill_from_matrix(t, &c->a, 1);
    if (!wide_is_zero(c->alpha.value) && has_b(t))
        fill_random(t, &c->b, 1);
    add_result(t, c->uplo);
    c->c.mirror = is_hermitian(t) ? HERMITIAN : SYMMETRIC;
    if (!wide_is_zero(c->beta.value))
        spoil_imaginary_diagonal(t, &c->c);
    t->flops = product_flops(t, c->n, c->n, c->k) / (has_b(t) ? 1 : 2);
}

#define FIRST_ARGUMENTS t->ctx, c->layout, c->uplo, c->transa, c->n, c->k

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    //% if type.complex
    if (t->tester->variant == HERK)
        return pk_zherk(FIRST_ARGUMENTS, pk_z_re(ALPHA), MATRIX(a), pk_z_re(BETA), MATRIX(c));
    if (t->tester->variant == HER2K)
        return pk_zher2k(FIRST_ARGUMENTS, ALPHA, MATRIX(a), MATRIX(b), pk_z_re(BETA), MATRIX(c));
    //% endif
    if (t->tester->variant == SYR2K)
        return pk_zsyr2k(FIRST_ARGUMENTS, ALPHA, MATRIX(a), MATRIX(b), BETA, MATRIX(c));
    return pk_zsyrk(FIRST_ARGUMENTS, ALPHA, MATRIX(a), BETA, MATRIX(c));
}

static void check(test_case *t)
{
    const dense_call *const c = &t->call;
    if (wide_is_one(c->beta.value) && (wide_is_zero(c->alpha.value) || c->k == 0)) {
        check_unchanged(t, c->c.storage);
        return;
    }
    dense (*const mirrored)(dense) = is_hermitian(t) ? adjoint_of : transpose_of;
    product x = {.alpha = c->alpha.value, .a = c->a, .b = mirrored(c->a), .beta = c->beta.value, .c = c->c};
    if (has_b(t)) {
        x.b = mirrored(c->b);
        x.second_alpha = (pk_wide){x.alpha.re, is_hermitian(t) ? pk_wide_negated(x.alpha.im) : x.alpha.im};
        x.a2 = c->b;
        x.b2 = mirrored(c->a);
    }
    check_result(t, x);
    for (int64_t i = 0; is_hermitian(t) && i < c->n; i++)
        EXPECT(t->type->get(c->c.storage->after, dense_offset(&c->c, i, i)).im.hi == 0);
}

static void call_blas(void *function, const dense_call *c, int64_t index)
{
    if (c->b.storage)
        CALL_FORTRAN(function, UPLO(c->uplo), TRANS(c->transa), INT(c->n), INT(c->k), c->alpha.bytes, FORTRAN_MATRIX(a),
                     FORTRAN_MATRIX(b), c->beta.bytes, FORTRAN_MATRIX(c));
    else
        CALL_FORTRAN(function, UPLO(c->uplo), TRANS(c->transa), INT(c->n), INT(c->k), c->alpha.bytes, FORTRAN_MATRIX(a),
                     c->beta.bytes, FORTRAN_MATRIX(c));
}

static bool call_cublas(const cuda_routine *f, const dense_call *c)
{
    if (c->b.storage)
        return CALL_CUDA(f, CUDA_UPLO(c->uplo), CUDA_TRANS(c->transa), c->n, c->k, c->alpha.bytes, MATRIX(a), MATRIX(b),
                         c->beta.bytes, MATRIX(c));
    return CALL_CUDA(f, CUDA_UPLO(c->uplo), CUDA_TRANS(c->transa), c->n, c->k, c->alpha.bytes, MATRIX(a), c->beta.bytes,
                     MATRIX(c));
}

static void add_peers(test_case *t)
{
    static const char *const names[] = {"syrk", "herk", "syr2k", "her2k"};
    static const char *const symbols[] = {"cublas%csyrk_v2", "cublas%cherk_v2", "cublas%csyr2k_v2", "cublas%cher2k_v2"};
    add_blas_peers(t, names[t->tester->variant], call_blas);
    add_cuda_peer(t, symbols[t->tester->variant], call_cublas);
}

static const sweep sweeps[] = {
    {"--n 0:2,17,65 --vendor all --layout all --uplo all --trans n,c", 1, false},
    {"--n 5 --k 0,3 --vendor all --alpha 0,0.75-1.25i --beta 0,1,-2.5", 1, false},
    {"--vendor all", 5, false},
    /* several levels of recursion, and more diagonal blocks than the workspace holds */
    {"--n 512,1500 --k 3 --vendor 0 --uplo all --alpha 0.75-1.25i", 1, false},
    /* a narrow type takes several panels */
    {"--n 1600 --k 2 --vendor 0 --layout col --uplo all --alpha 1 --beta -2.5", 1, false},
    {"--n 208 --k 208 --lda 208 --ldb 208 --ldc 215 --shift 0 --vendor 1 --alpha 0.75-1.25i --beta 1", 2, true},
    {"--n 2100 --k 70 --vendor 1 --uplo all --alpha 0.75-1.25i", 1, true},
    {"--n 1,40 --k 1030 --vendor 1 --layout all --trans n,c --alpha 1 --beta -1 --emulate never", 1,
     true}, /* gemm splits k */
    {"--emulate always --vendor 1 --n 1,290,1100 --k 300 --uplo all --trans n,c", 1, true},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        LEVEL3_DEFAULTS, .sweeps = sweeps, .gpu_workspace_mib = 64, .prepare = prepare, .run = run, .check = check,    \
                         .add_peers = add_peers, __VA_ARGS__                                                           \
    }

const routine_tester pk_zsyrk_tester = TESTER(.variant = SYRK);
const routine_tester pk_zsyr2k_tester = TESTER(.variant = SYR2K, .takes_no_matrix = true);
//% if type.complex
const routine_tester pk_zherk_tester = TESTER(.variant = HERK);
const routine_tester pk_zher2k_tester = TESTER(.variant = HER2K, .takes_no_matrix = true);
//% endif
