/* geam, lacpy and laset. The output of each is the call's C. */
#include "routines/ztester.h"

enum { GEAM, LACPY, LASET };

static dense add_input(test_case *t, const char *name, pk_trans trans, option ld, const any_scalar *factor)
{
    dense x = add_dense(t, name, INPUT, t->call.m, t->call.n, trans, ld);
    x.triangle = triangle_of(t->call.uplo);
    if (!factor || !wide_is_zero(factor->value)) {
        fill_random(t, &x, 1);
        t->bytes += stored_bytes(&x);
    }
    return x;
}

static void prepare(test_case *t)
{
    const int routine = t->tester->variant;
    dense_call *const c = begin_call(t);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);
    c->uplo = routine == GEAM ? PK_FULL : resolve_choice(t, OPT_PART);
    if (routine == LACPY) {
        c->a = add_input(t, "A", PK_NO_TRANS, OPT_LDA, NULL);
    } else {
        c->alpha = resolve_scalar(t, OPT_ALPHA, "1");
        c->beta = resolve_scalar(t, OPT_BETA, routine == GEAM ? "1" : "2");
    }
    if (routine == GEAM) {
        c->transa = resolve_choice(t, OPT_TRANSA);
        c->transb = resolve_choice(t, OPT_TRANSB);
        c->a = add_input(t, "A", c->transa, OPT_LDA, &c->alpha);
        c->b = add_input(t, "B", c->transb, OPT_LDB, &c->beta);
    }

    const bool may_work_in_place = routine == GEAM && c->transa == PK_NO_TRANS && !t->given.of[OPT_LDC].is_set;
    if (may_work_in_place && !t->timing && draw_below(t, OPT_LD, 2)) {
        c->c = c->a;
        c->c.storage->role = UPDATE;
    } else {
        const option ld = routine == GEAM ? OPT_LDC : routine == LACPY ? OPT_LDB : OPT_LDA;
        c->c = add_dense(t, "the result", OUTPUT, c->m, c->n, PK_NO_TRANS, ld);
        c->c.triangle = triangle_of(c->uplo);
    }
    t->bytes += stored_bytes(&c->c);
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    if (t->tester->variant == LACPY)
        return pk_zlacpy(t->ctx, c->layout, c->uplo, c->m, c->n, MATRIX(a), MATRIX(c));
    if (t->tester->variant == LASET)
        return pk_zlaset(t->ctx, c->layout, c->uplo, c->m, c->n, ALPHA, BETA, MATRIX(c));
    return pk_zgeam(t->ctx, c->layout, c->transa, c->transb, c->m, c->n, ALPHA, MATRIX(a), BETA, MATRIX(b), MATRIX(c));
}

/* lacpy and laset must be exact. */
static double error_ratio_at(const test_case *t, int64_t i, int64_t j)
{
    const dense_call *const c = &t->call;
    const size_t size = t->type->bytes;
    const char *const element = c->c.storage->after + dense_offset(&c->c, i, j) * size;
    const pk_wide found = t->type->get(element, 0);
    if (t->tester->variant == LACPY)
        return memcmp(element, c->a.storage->before + dense_offset(&c->a, i, j) * size, size) == 0 ? 0 : INFINITY;
    if (t->tester->variant == LASET) {
        const pk_wide expected = i == j ? c->beta.value : c->alpha.value;
        if (!t->type->is_floating)
            return error_ratio(t->type, &(expression){.beta.re.hi = 1, .c = expected}, found);
        return found.re.hi == expected.re.hi && found.im.hi == expected.im.hi ? 0 : INFINITY;
    }
    const pk_wide a = wide_is_zero(c->alpha.value) ? pk_wide_make(0, 0) : dense_value(t, &c->a, i, j);
    const pk_wide b = wide_is_zero(c->beta.value) ? pk_wide_make(0, 0) : dense_value(t, &c->b, i, j);
    const expression sum = {.count = 1, .alpha = c->alpha.value, .x = &a, .beta = c->beta.value, .c = b};
    return error_ratio(t->type, &sum, found);
}

static void check(test_case *t)
{
    const dense *const c = &t->call.c;
    const int64_t elements = c->rows * c->cols;
    check_output(t, c);
    for (int64_t at = 0; at < elements; at += elements / (needs_mpfr(t->type) ? 1 << 12 : 1 << 16) | 1)
        if (is_stored(c, at % c->rows, at / c->rows))
            record_error(t, c, at % c->rows, at / c->rows, error_ratio_at(t, at % c->rows, at / c->rows));
}

static void call_lacpy(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, UPLO(c->uplo), INT(c->m), INT(c->n), FORTRAN_MATRIX(a), FORTRAN_MATRIX(c));
}

static void call_laset(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, UPLO(c->uplo), INT(c->m), INT(c->n), c->alpha.bytes, c->beta.bytes, FORTRAN_MATRIX(c));
}

static bool call_cublas(const cuda_routine *f, const dense_call *c)
{
    return CALL_CUDA(f, CUDA_TRANS(c->transa), CUDA_TRANS(c->transb), c->m, c->n, c->alpha.bytes, MATRIX(a),
                     c->beta.bytes, MATRIX(b), MATRIX(c));
}

static void add_peers(test_case *t)
{
    if (t->tester->variant == LACPY)
        add_blas_peers(t, "lacpy", call_lacpy);
    else if (t->tester->variant == LASET)
        add_blas_peers(t, "laset", call_laset);
    else
        add_cuda_peer(t, "cublas%cgeam", call_cublas);
}

static const sweep geam_sweeps[] = {
    {"--n 0:2,9,33,70 --layout all --transa all --transb all", 1, false},
    {"--n 5 --alpha 0,1,-2.5 --beta 0,1,-2.5", 2, false},
    /* the CPU cuts C into four blocks */
    {"--m 4200 --n 70 --layout col --transa n,c --transb t --alpha 0.75-1.25i --beta -1", 1, false},
    {"--m 3 --n 4200 --layout all --transa n,c --transb n,t --alpha 0.75-1.25i --beta -1", 1, false}, /* by rows */
    {0},
};

static const sweep part_sweeps[] = {
    {"--n 0:2,9,33,70 --layout all --part all", 2, false},
    {"--m 4200 --n 70 --layout all --part all", 1, false},
    {"--m 3 --n 300 --layout all --part all", 1, false},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        MEMORY_BOUND_DEFAULTS, .prepare = prepare, .run = run, .check = check, .add_peers = add_peers, __VA_ARGS__     \
    }

const routine_tester pk_zgeam_tester = TESTER(.variant = GEAM, .sweeps = geam_sweeps);
const routine_tester pk_zlacpy_tester = TESTER(.variant = LACPY, .sweeps = part_sweeps);
const routine_tester pk_zlaset_tester = TESTER(.variant = LASET, .sweeps = part_sweeps);
