/* Threads share out the matrices of a batch, unless a matrix is work enough for all of them. */
#include "blas/gemm/zgemm_cpu.h"
#include "blas/gemm/zgemm_varied.h"
#include "core/zvendor.h"
#include "cpu/isa.h"

enum {
    LARGE_NANOSECONDS = 1000000,
    ITEMS_AT_ONCE = 32, /* that a thread takes of a batch of varied sizes */
};

static double nanoseconds_each(const pk_zgemm_problem *p)
{
    const double m = (double)p->m;
    const double n = (double)p->n;
    const double k = (double)p->k;
    return 2 + pk_z_product_nanoseconds(m, n, k) + (m * k + k * n + m * n) * sizeof(pk_z_t) / 16;
}

static bool is_small(const pk_context *ctx, const pk_zgemm_problem *p) { return pk_z_is_small(ctx, PK_CPU_BATCH, p); }
static bool is_large(const pk_context *ctx, const pk_zgemm_problem *p)
{
    return !is_small(ctx, p) && nanoseconds_each(p) >= LARGE_NANOSECONDS;
}

static int64_t scratch_bytes(const pk_context *ctx, const pk_zgemm_problem *p)
{
    return PK_Z_IS_BUILTIN && is_small(ctx, p) ? pk_round_up((int64_t)pk_z_small_scratch(p), PK_CACHE_LINE)
                                               : pk_z_blocked_scratch_bytes(ctx, p->m, p->n, p->k);
}

static pk_status multiply_item(pk_context *ctx, const pk_zgemm_problem *p, int64_t item, void *scratch)
{
    const pk_zgemm_problem one = pk_z_product_of_batch(p, item);
    return pk_z_multiply_blocked(ctx, &one, scratch);
}

static void multiply_alone(pk_context *ctx, const pk_zgemm_problem *p, pk_span items, void *scratch)
{
    if (PK_Z_IS_BUILTIN && is_small(ctx, p))
        pk_z_multiply_small(ctx, p, items, scratch);
    else
        for (int64_t item = items.begin; item < items.end; item++)
            multiply_item(ctx, p, item, scratch);
}

static void *scratch_of(char *all_scratch, int thread, int64_t bytes)
{
    return all_scratch ? all_scratch + thread * bytes : NULL;
}

/* Whether whole matrices would leave threads idle for a fifth longer than parts of one matrix at a time. */
static bool is_too_few(const pk_context *ctx, const pk_zgemm_problem *p)
{
    return p->count < ctx->threads * INT64_C(5) && !is_small(ctx, p) &&
           6 * p->count < 5 * pk_divide_up(p->count, ctx->threads) * pk_threads_for_time(ctx, nanoseconds_each(p));
}

typedef struct {
    pk_context *ctx;
    const pk_zgemm_problem *p;
    char *scratch;
    int64_t bytes; /* of it, for each thread */
} team;

static void multiply_part(const void *job, int part, int parts)
{
    const team *const t = job;
    multiply_alone(t->ctx, t->p, pk_part_of(t->p->count, part, parts), scratch_of(t->scratch, part, t->bytes));
}

pk_status pk_zgemm_batch_cpu(pk_context *ctx, const pk_zgemm_problem *p)
{
    if ((PK_CAN_USE_CBLAS(0) && is_large(ctx, p)) || is_too_few(ctx, p)) {
        for (int64_t item = 0; item < p->count; item++)
            PK_TRY(multiply_item(ctx, p, item, NULL));
        return PK_SUCCESS;
    }
    const int threads = (int)pk_min(pk_threads_for_time(ctx, (double)p->count * nanoseconds_each(p)), p->count);
    team t = {.ctx = ctx, .p = p, .bytes = scratch_bytes(ctx, p)};
    PK_TAKE_WORKSPACE({&t.scratch, threads, t.bytes});
    pk_run_batch_parts(ctx, PK_Z_HAS_CBLAS, threads, multiply_part, &t);
    return PK_SUCCESS;
}

/* What a look at every matrix's sizes shows. */
typedef struct {
    pk_fault fault;
    int64_t m, n, k;    /* the greatest */
    double nanoseconds; /* of those that are not large */
    bool has_large;
} survey;

static survey survey_of(const pk_context *ctx, const pk_zgemm_varied_problem *p)
{
    pk_fault fault = PK_NO_FAULT;
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;
    double nanoseconds = 0;
    bool has_large = false;
    PK_PARALLEL_FOR(pk_threads_for_time(ctx, 5 * (double)p->count), reduction(min : fault) reduction(max : m, n, k, has_large) reduction(+ : nanoseconds))
    for (int64_t i = 0; i < p->count; i++) {
        pk_zgemm_problem item;
        if (!pk_z_varied_product(p, i, &item)) {
            fault = pk_least_fault(fault, pk_batch_fault(PK_FAULT_SIZES, i));
            continue;
        }
        m = pk_max(m, item.m);
        n = pk_max(n, item.n);
        k = pk_max(k, item.k);
        const double each = nanoseconds_each(&item);
        has_large |= each >= LARGE_NANOSECONDS;
        nanoseconds += each >= LARGE_NANOSECONDS ? 0 : 20 + each;
    }
    return (survey){fault, m, n, k, nanoseconds, has_large};
}

static pk_status multiply_all_but_large(pk_context *ctx, const pk_zgemm_varied_problem *p, int threads, int64_t bytes)
{
    char *all_scratch = NULL;
    PK_TAKE_WORKSPACE({&all_scratch, threads, bytes});
    const int64_t at_once = pk_clamp(p->count / threads / 8, 1, ITEMS_AT_ONCE);
    (void)at_once; /* without OpenMP */
    if (threads > 1)
        pk_keep_to_pool(ctx, PK_OPENMP_POOL);

    PK_PARALLEL_FOR(threads, schedule(dynamic, at_once))
    for (int64_t i = 0; i < p->count; i++) {
        pk_zgemm_problem item;
        if (pk_z_varied_product(p, i, &item) && pk_z_has_work(&item) && !is_large(ctx, &item))
            multiply_alone(ctx, &item, (pk_span){0, 1}, scratch_of(all_scratch, pk_thread_index(), bytes));
    }
    return PK_SUCCESS;
}

pk_status pk_zgemm_batch_varied_cpu(pk_context *ctx, const pk_zgemm_varied_problem *p)
{
    const survey all = survey_of(ctx, p);
    PK_TRY(pk_report_fault(ctx, all.fault));
    const int64_t bytes = pk_z_gemm_scratch_bytes(ctx, all.m, all.n, all.k);
    PK_TRY(pk_reserve(ctx, pk_need_bytes(pk_most_threads(ctx) * bytes)));
    PK_TRY(multiply_all_but_large(ctx, p, pk_threads_for_time(ctx, all.nanoseconds), bytes));
    for (int64_t i = 0; all.has_large && i < p->count; i++) {
        pk_zgemm_problem item;
        if (pk_z_varied_product(p, i, &item) && pk_z_has_work(&item) && is_large(ctx, &item))
            PK_TRY(multiply_item(ctx, &item, 0, NULL));
    }
    return PK_SUCCESS;
}
