/* gemv. The call's B is x, and its C is y. */
#include "routines/ztester.h"

#include "matrices/vectors.h"

static void prepare(test_case *t)
{
    dense_call *const c = begin_call(t);
    c->transa = resolve_choice(t, OPT_TRANS);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);
    c->alpha = resolve_scalar(t, OPT_ALPHA, "1");
    c->beta = resolve_scalar(t, OPT_BETA, "0");

    const bool is_plain = c->transa == PK_NO_TRANS;
    c->a = add_dense(t, "A", INPUT, is_plain ? c->m : c->n, is_plain ? c->n : c->m, c->transa, OPT_LDA);
    c->b = add_vector(t, "x", INPUT, c->a.cols, OPT_INCX);
    c->c = add_vector(t, "y", wide_is_zero(c->beta.value) ? OUTPUT : UPDATE, c->a.rows, OPT_INCY);
    if (wide_is_zero(c->alpha.value))
        fill_bytes(c->b.storage->before, c->b.storage->poison, c->b.storage->bytes);
    else
        fill_random(t, &c->a, 1);
    t->bytes += stored_bytes(&c->a);
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    return pk_zgemv(t->ctx, c->layout, c->transa, c->m, c->n, ALPHA, MATRIX(a), MATRIX(b), BETA, MATRIX(c));
}

static void check(test_case *t)
{
    const dense_call *const c = &t->call;
    check_gaps(t, &c->c);
    check_written(t, &c->c);
    check_product(t, (product){.alpha = c->alpha.value, .a = c->a, .b = c->b, .beta = c->beta.value, .c = c->c});
}

static void call_blas(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, TRANS(c->transa), INT(c->m), INT(c->n), c->alpha.bytes, FORTRAN_MATRIX(a), FORTRAN_MATRIX(b),
                 c->beta.bytes, FORTRAN_MATRIX(c));
}

static bool call_cublas(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, CUDA_TRANS(c->transa), c->m, c->n, c->alpha.bytes, MATRIX(a), MATRIX(b), c->beta.bytes,
                     MATRIX(c));
}

static void add_peers(test_case *t)
{
    add_blas_peers(t, "gemv", call_blas);
    add_cuda_peer(t, "cublas%cgemv_v2", call_cublas);
}

static const sweep sweeps[] = {
    {"--n 0:3,9,65 --vendor all --layout all --trans all", 1, false},
    {"--m 1,5 --n 1,5 --lda 5 --vendor 1 --layout all --trans all --alpha 0.75-1.25i", 1, false},
    {"--m 1 --n 1,5 --lda 1 --vendor 1 --layout col --trans all --alpha 0.75-1.25i", 1, false},
    {"--m 4200 --n 9 --vendor 0 --layout all --trans n,c --alpha 0.75-1.25i", 1, false}, /* long and short rows */
    {"--m 1100 --n 1000 --vendor 1 --layout all --trans all", 1, true},                  /* it is the vendor's */
    {"--m 300000 --n 2 --layout all --trans n,c --alpha 1", 1, true},
    {0},
};

const routine_tester pk_zgemv_tester = {MEMORY_BOUND_DEFAULTS, .sweeps = sweeps,      .prepare = prepare, .run = run,
                                        .check = check,        .add_peers = add_peers};
