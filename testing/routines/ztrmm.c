#include "routines/ztester.h"

#include <math.h>

typedef struct {
    trmm_call call;
    pk_z_scalar_t alpha;
    dense a, b;
    void *full, *spare; /* for the peers: A without poison, and room for a result out of place */
} state;

/* A benchmark applies A to its own results. With signs on the diagonal and a small rest, they stay in range. */
static void fill_triangle(trial *t, const dense *a)
{
    fill_from_matrix(t, a, t->timing ? 1 / sqrt((double)a->rows) : 1);
    const bool tame = t->timing && !t->given.of[OPT_MATRIX].is_set;
    for (int64_t i = 0; tame && !a->unit && i < a->rows; i++)
        t->type->set(a->storage->before, dense_offset(a, i, i), pk_wide_make(i % 3 ? 1 : -1, 0));
    t->calls_per_restore = tame && !t->given.of[OPT_ALPHA].is_set ? (sizeof(pk_z_t) > 2 ? 256 : 16) : 1;
}

static void prepare(trial *t)
{
    state *const s = t->state;
    settle_vendor(t);
    settle_from_matrix(t, OPT_M, OPT_N);
    const pk_layout layout = settle_choice(t, OPT_LAYOUT);
    const pk_side side = settle_choice(t, OPT_SIDE);
    const pk_uplo uplo = settle_choice(t, OPT_UPLO);
    const pk_trans trans = settle_choice(t, OPT_TRANS);
    const pk_diag diag = settle_choice(t, OPT_DIAG);
    const int64_t m = settle_size(t, OPT_M);
    const int64_t n = settle_size(t, OPT_N);
    const int64_t order = side == PK_LEFT ? m : n;
    s->alpha = pk_z_settle_scalar(t, OPT_ALPHA, "1");

    s->a = add_dense(t, "A", INPUT, order, order, layout, trans, OPT_LDA);
    s->a.triangle = (uplo == PK_UPPER) == (trans == PK_NO_TRANS) ? 1 : -1;
    s->a.unit = diag == PK_UNIT;
    s->b = add_dense(t, "B", UPDATE, m, n, layout, PK_NO_TRANS, OPT_LDB);
    if (!pk_z_is_zero(s->alpha)) {
        fill_triangle(t, &s->a);
        fill_random(t, &s->b, 1);
    }

    s->call = (trmm_call){
        layout, side, uplo, trans, diag, m, n, &s->alpha, s->a.storage->data, s->a.ld, s->b.storage->data, s->b.ld};
    t->flops = product_flops(t, m, n, order) / 2;
}

static pk_status run(trial *t)
{
    const state *const s = t->state;
    const trmm_call *const c = &s->call;
    return pk_ztrmm(t->ctx, c->layout, c->side, c->uplo, c->trans, c->diag, c->m, c->n, s->alpha, c->a, c->lda, c->b,
                    c->ldb);
}

static void check(trial *t)
{
    const state *const s = t->state;
    const bool left = s->call.side == PK_LEFT;
    check_product(t, pk_z_value(s->alpha), left ? &s->a : &s->b, left ? &s->b : &s->a, pk_wide_make(0, 0), &s->b);
}

static bool run_vendor(trial *t)
{
    const state *const s = t->state;
    const trmm_call *const c = &s->call;
    //% if type.cblas
#ifdef HAS_CBLAS_PEER
    if (t->backend == PK_BACKEND_CPU) {
        cblas_ztrmm((int)c->layout, (int)c->side, (int)c->uplo, (int)c->trans, (int)c->diag, (int)c->m, (int)c->n,
                    FOR_CBLAS(s->alpha), c->a, (int)c->lda, c->b, (int)c->ldb);
        return true;
    }
#endif
    //% endif
    return t->backend != PK_BACKEND_CPU && gpu_peers_of(t->backend)->trmm(PK_Z_GPU_BLAS, c, c->b);
}

static bool run_out_of_place(trial *t)
{
    const state *const s = t->state;
    return gpu_peers_of(t->backend)->trmm(PK_Z_GPU_BLAS, &s->call, s->spare);
}

/* The product of the same sizes with a full A, by the vendor if it has this type. */
static bool run_gemm(trial *t)
{
    const state *const s = t->state;
    const trmm_call *const c = &s->call;
    const bool left = c->side == PK_LEFT;
    const pk_z_scalar_t zero = pk_z_zero();
    const gemm_call g = {c->layout,
                         PK_NO_TRANS,
                         PK_NO_TRANS,
                         c->m,
                         c->n,
                         s->a.rows,
                         &s->alpha,
                         left ? s->full : c->b,
                         left ? c->lda : c->ldb,
                         left ? c->b : s->full,
                         left ? c->ldb : c->lda,
                         &zero,
                         s->spare,
                         c->ldb};
    return pk_z_vendor_gemm(t, &g) || pk_zgemm(t->ctx, g.layout, g.transa, g.transb, g.m, g.n, g.k, s->alpha, g.a,
                                               g.lda, g.b, g.ldb, zero, g.c, g.ldc) == PK_SUCCESS;
}

static void add_peers(trial *t)
{
    state *const s = t->state;
    const dense full = add_dense(t, "a full A", INPUT, s->a.rows, s->a.rows, PK_COL_MAJOR, PK_NO_TRANS, OPT_LDA);
    fill_random(t, &full, 1);
    EXPECT_OK(pk_upload(t->ctx, full.storage->data, full.storage->before, full.storage->bytes));
    s->full = full.storage->data;
    s->spare = add_elements(t, "a spare B", OUTPUT, (int64_t)(s->b.storage->bytes / sizeof(pk_z_t)))->data;

    add_contender(t, (contender){vendor_name(t), PEER, .run = run_vendor});
    if (t->backend != PK_BACKEND_CPU)
        add_contender(t, (contender){"out of place", ASIDE, .run = run_out_of_place});
    add_contender(t, (contender){"gemm", CEILING, .run = run_gemm, .work = 2 * t->flops});
}

static const sweep sweeps[] = {
    {"--n 0:3,8,17,33,65 --vendor all --layout all --side all --uplo all --trans all --diag all", 1, false},
    {"--vendor all", 25, false},
    {"--m 500 --n 13 --side left --layout all --vendor 0 --uplo all --trans n,c --alpha -1", 1,
     false}, /* halved twice */
    {"--m 2300 --n 21 --side left --vendor all --uplo all --trans n,c --alpha 0.75-1.25i", 1,
     true}, /* halved on a GPU */
    {"--m 21 --n 2300 --side right --vendor all --uplo all --trans n,c --alpha 0.75-1.25i", 1, true},
    {"--m 1100 --n 1150 --vendor 0 --layout col --side all --uplo all --alpha 1", 1, true}, /* a GPU's large tiles */
    {"--m 2100 --n 2150 --vendor 1 --layout col --side all --uplo all --trans n --alpha -1", 1,
     true},                                                                               /* on two streams */
    {"--m 3 --n 1100000 --layout col --side left --ldb 3 --vendor 0 --alpha 1", 1, true}, /* several panels */
    {0},
};

const routine_tester pk_ztrmm_tester = {sweeps, "--n 256,1024,2048",   "--n 512,2048,8192", sizeof(state), prepare, run,
                                        check,  .add_peers = add_peers};
