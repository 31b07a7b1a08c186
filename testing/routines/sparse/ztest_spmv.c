/* csrmv, cscmv, coomv, ellmv and csrmm. The variant is the format. */
#include "routines/ztester.h"

#include "routines/sparse/spmv_case.h"

static void prepare(test_case *t) { prepare_sparse_product(t, t->tester->variant, true); }
static void prepare_csrmm(test_case *t) { prepare_sparse_product(t, CSR, false); }
static void add_peers(test_case *t) { add_product_peers(t, false); }
static void add_csrmm_peers(test_case *t) { add_product_peers(t, true); }

static pk_status run(test_case *t)
{
    const sparse_product *const s = t->state;
    const dense_call *const c = &t->call;
    const any_csr *const a = &s->a.view;
    const pk_z_t *const x = c->b.storage->data;
    pk_z_t *const y = c->c.storage->data;
    if (!s->is_vector)
        return pk_zcsrmm(s->ctx, c->layout, c->transa, c->n, ALPHA, VIEW(pk_zcsr_of, a), MATRIX(b), BETA, MATRIX(c));
    return s->a.format == CSR   ? pk_zcsrmv(s->ctx, c->transa, ALPHA, VIEW(pk_zcsr_of, a), x, BETA, y)
           : s->a.format == CSC ? pk_zcscmv(s->ctx, c->transa, ALPHA, VIEW(pk_zcsc_of, a), x, BETA, y)
           : s->a.format == COO ? pk_zcoomv(s->ctx, c->transa, ALPHA, VIEW(pk_zcoo_of, a), x, BETA, y)
                                : pk_zellmv(s->ctx, c->transa, ALPHA, VIEW(pk_zell_of, a), x, BETA, y);
}

static const sweep csrmm_sweeps[] = {
    {"--n 0:3,8,17,33,65 --layout all --trans all --index 32,64", 1, false},
    {"--rows 150 --cols 170 --layout all --trans all", 2, false},
    {"--rows 37 --cols 41 --nnz 300 --n 3 --alpha 1 --damage " INDEX_DAMAGE "," OFFSET_DAMAGE, 1, false},
    {"--rows 9 --cols 40000 --nnz 40000 --n 1,5 --lengths lone --trans n --layout all --alpha 0.75-1.25i", 1, false},
    {"--rows 40000 --cols 9 --nnz 40 --n 3 --trans n,t --alpha 1", 1, false},
    {"--rows 3000 --cols 2000 --nnz 70000 --n 1,3 --trans c --layout all", 1, false}, /* the CPU scatters in parts */
    /* few rows of Y get terms, some of them several */
    {"--rows 30 --cols 900 --nnz 100 --n 1,3,21 --trans c --layout all --flags all", 1, false},
    /* tiles of several bands, with panels of every width */
    {"--rows 2500 --cols 90 --nnz 6000 --n 31 --trans n --layout all --alpha 1,0.75-1.25i --beta 0", 1, false},
    /* X takes several passes */
    {"--rows 40 --cols 900 --nnz 17000 --n 270 --trans n --layout all --alpha 1", 1, false},
    {"--matrix stencil:9 --matrix rmat:10 --n 8,32 --layout row --ldb 32 --shift 0 --trans n --alpha 1", 1, false},
    {"--matrix rmat:12 --n 1,2,4,7,16,64 --layout all --trans n,c --alpha 0.75-1.25i", 1, true},
    {"--rows 3,70 --cols 20 --nnz 50 --n 5000 --layout all --trans n,t", 1, true}, /* one launch has many panels */
    {"--rows 900 --cols 9000 --nnz 30000 --n 130 --layout all --trans n,t", 1,
     true}, /* X is packed, in several launches */
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .state_bytes = sizeof(sparse_product), .run = run, .check = check_sparse_product,                              \
        .clean_up = free_sparse_product, __VA_ARGS__                                                                   \
    }
#define SPMV_TESTER(...) TESTER(.sweeps = spmv_sweeps, .prepare = prepare, __VA_ARGS__)

const routine_tester pk_zcsrmv_tester = SPMV_TESTER(.variant = CSR, .workload = GRAPHS, .add_peers = add_peers);
const routine_tester pk_zcscmv_tester = SPMV_TESTER(.variant = CSC, .workload = GRAPHS, .add_peers = add_peers);
const routine_tester pk_zcoomv_tester = SPMV_TESTER(.variant = COO, .workload = GRAPHS, .add_peers = add_peers);
const routine_tester pk_zellmv_tester = SPMV_TESTER(.variant = ELL, .workload = "--matrix stencil");
const routine_tester pk_zcsrmm_tester = TESTER(.sweeps = csrmm_sweeps, .workload = GRAPHS " --n 8,32 --layout row",
                                               .prepare = prepare_csrmm, .add_peers = add_csrmm_peers);
