/* The conversions that give CSR, CSC or COO, their queries, and sorting and summing in place. */
#include "routines/ztester.h"

#include "regrouping.h"

static void prepare_csr2csc(trial *t) { prepare_regrouping(t, CSR, CSC, false); }
static void prepare_csc2csr(trial *t) { prepare_regrouping(t, CSC, CSR, false); }
static void prepare_csr2coo(trial *t) { prepare_regrouping(t, CSR, COO, false); }
static void prepare_coo2csr(trial *t) { prepare_regrouping(t, COO, CSR, false); }
static void prepare_ell2csr(trial *t) { prepare_regrouping(t, ELL, CSR, false); }
static void prepare_ell2csr_count(trial *t) { prepare_regrouping(t, ELL, CSR, true); }
static void prepare_dense2csr(trial *t) { prepare_from_dense(t, false); }
static void prepare_dense2csr_count(trial *t) { prepare_from_dense(t, true); }

/* Makes the call with `out` as a view of this format, and keeps what the call sets. */
#define RUN_INTO(format, call)                                                                                         \
    regrouping *const s = t->state;                                                                                    \
    __typeof__(format(&s->blank)) out = format(&s->blank);                                                             \
    const pk_status status = (call);                                                                                   \
    s->out = s->blank;                                                                                                 \
    s->out.nnz = out.nnz;                                                                                              \
    s->out.flags = out.flags;                                                                                          \
    return status

static pk_status run_csr2csc(trial *t)
{
    RUN_INTO(pk_zcsc_of, pk_zcsr2csc(t->ctx, VIEW(pk_zcsr_of, &s->a.view), &out));
}
static pk_status run_csc2csr(trial *t)
{
    RUN_INTO(pk_zcsr_of, pk_zcsc2csr(t->ctx, VIEW(pk_zcsc_of, &s->a.view), &out));
}
static pk_status run_csr2coo(trial *t)
{
    RUN_INTO(pk_zcoo_of, pk_zcsr2coo(t->ctx, VIEW(pk_zcsr_of, &s->a.view), &out));
}
static pk_status run_coo2csr(trial *t)
{
    RUN_INTO(pk_zcsr_of, pk_zcoo2csr(t->ctx, VIEW(pk_zcoo_of, &s->a.view), &out));
}
static pk_status run_csr_sort(trial *t) { RUN_INTO(pk_zcsr_of, pk_zcsr_sort(t->ctx, &out)); }
static pk_status run_csr_sum_duplicates(trial *t) { RUN_INTO(pk_zcsr_of, pk_zcsr_sum_duplicates(t->ctx, &out)); }

static pk_status run_ell2csr_count(trial *t)
{
    RUN_INTO(pk_zcsr_of, pk_zell2csr_count(t->ctx, VIEW(pk_zell_of, &s->a.view), &out));
}

static pk_status run_ell2csr(trial *t)
{
    if (t->timing)
        EXPECT_OK(run_ell2csr_count(t));
    RUN_INTO(pk_zcsr_of, pk_zell2csr(t->ctx, VIEW(pk_zell_of, &s->a.view), &out));
}

static pk_status run_dense2csr_count(trial *t)
{
    RUN_INTO(pk_zcsr_of, pk_zdense2csr_count(t->ctx, s->layout, s->full.storage->data, s->full.ld, &out));
}

static pk_status run_dense2csr(trial *t)
{
    if (t->timing)
        EXPECT_OK(run_dense2csr_count(t));
    RUN_INTO(pk_zcsr_of, pk_zdense2csr(t->ctx, s->layout, s->full.storage->data, s->full.ld, &out));
}

#define SMALL "--rows 37 --cols 41 --nnz 300 --index all "

#define REGROUPING_SWEEPS                                                                                              \
    {"--n 0:3,17,65 --index all --flags all --out-index all", 2, false}, {"--flags all", 10, false},                   \
        {SMALL "--flags all --damage " INDEX_DAMAGE ",false-mark", 4, false},                                          \
        {"--rows 3000 --cols 70000 --nnz 9000 --flags all --damage none," INDEX_DAMAGE, 2, false},                     \
        {"--rows 70000 --cols 3000 --nnz 9000 --flags all --lengths mixed,lone", 2, false},                            \
        {"--rows 90000 --cols 80000 --nnz 400000 --flags all", 1, false},   /* through buckets on the CPU */           \
        {"--rows 4300000 --cols 4200000 --nnz 90000 --flags all", 2, true}, /* three passes */                         \
        {"--matrix stencil:20 --matrix rmat:13 --flags all", 1, false}, {SMALL "--damage " OFFSET_DAMAGE, 2, false},   \
        {"--rows 30000 --cols 40000 --nnz 50000 --damage " OFFSET_DAMAGE, 2, true},                                    \
    {                                                                                                                  \
        "--rows 5 --cols 0 --nnz 0 --damage first-offset", 4, false                                                    \
    }

static const sweep transposing_sweeps[] = {REGROUPING_SWEEPS, {0}};

/* For those whose output has nothing for each column. */
static const sweep row_sweeps[] = {
    REGROUPING_SWEEPS,
    {"--rows 4096,8192 --cols 1000000000 --nnz 9000 --flags 0 --index 32 --out-index 32 --lengths mixed,lone", 1,
     false},
    {0},
};

static const sweep ell_sweeps[] = {
    {"--n 0:3,17,65 --index all --flags all --out-index all", 1, false},
    {"--flags all", 5, false},
    {SMALL "--damage " INDEX_DAMAGE ",wrong-count", 4, false},
    {"--matrix stencil:20 --flags all", 1, false},
    {0},
};

static const sweep dense_sweeps[] = {
    {"--n 0:3,17,33,65 --layout all --out-index all --out-base all", 1, false},
    {"--layout all", 6, false},
    {"--rows 37 --cols 41 --nnz 300 --layout all --damage wrong-count", 4, false},
    {"--rows 1100 --cols 700 --nnz 70000 --layout all", 1, false},
    {"--rows 3 --cols 70000 --nnz 7000 --layout all", 1, false},
    {"--rows 1100000 --cols 2 --nnz 7000 --layout all", 1, true}, /* past a grid */
    {0},
};

#define GRAPHS "--matrix stencil --matrix rmat"
#define SHUFFLED GRAPHS " --flags 0"
#define UNSORTED "--rows 1000000 --cols 1000000 --nnz 16000000"
#define FULL "--matrix uniform:1 --matrix uniform:10 --layout all"

#define TESTER(sweeps, workload, prepare, run, check, waits)                                                           \
    {                                                                                                                  \
        sweeps, workload, workload, sizeof(regrouping), prepare, run, check, (waits) ? NULL : add_regrouping_peers,    \
            clean_up_regrouping, waits, false                                                                          \
    }

const routine_tester pk_zcsr2csc_tester =
    TESTER(transposing_sweeps, GRAPHS, prepare_csr2csc, run_csr2csc, check_regrouping, false);
const routine_tester pk_zcsc2csr_tester =
    TESTER(transposing_sweeps, GRAPHS, prepare_csc2csr, run_csc2csr, check_regrouping, false);
const routine_tester pk_zcsr2coo_tester =
    TESTER(row_sweeps, GRAPHS, prepare_csr2coo, run_csr2coo, check_regrouping, false);
const routine_tester pk_zcoo2csr_tester =
    TESTER(row_sweeps, SHUFFLED, prepare_coo2csr, run_coo2csr, check_regrouping, false);
const routine_tester pk_zell2csr_tester =
    TESTER(ell_sweeps, "--matrix stencil", prepare_ell2csr, run_ell2csr, check_regrouping, false);
const routine_tester pk_zell2csr_count_tester =
    TESTER(ell_sweeps, "--matrix stencil", prepare_ell2csr_count, run_ell2csr_count, check_regrouping, true);
const routine_tester pk_zdense2csr_tester =
    TESTER(dense_sweeps, FULL, prepare_dense2csr, run_dense2csr, check_regrouping, false);
const routine_tester pk_zdense2csr_count_tester =
    TESTER(dense_sweeps, FULL, prepare_dense2csr_count, run_dense2csr_count, check_regrouping, true);
const routine_tester pk_zcsr_sort_tester =
    TESTER(row_sweeps, UNSORTED, prepare_sorting, run_csr_sort, check_sorting, true);
const routine_tester pk_zcsr_sum_duplicates_tester =
    TESTER(row_sweeps, UNSORTED, prepare_sorting, run_csr_sum_duplicates, check_summing, true);
