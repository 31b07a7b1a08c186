/* cuSOLVER's routines for eigenvalues and singular values, as peers. Each has a query for its workspace, which takes
 * the same first arguments. */
#include "peers/peers.h"

#include <stdlib.h>

enum {
    JACOBI_ORDER = 32,  /* the largest of the batched Jacobi routines */
    SLOW_ORDER = 1024,  /* beyond which gesvd with vectors, and gesvdj, lose by far and take seconds */
    LOOP_MATRICES = 16, /* that stand for a whole batch */
};

typedef struct solver solver;

/** With `queries`, it sets one of the solver's sizes instead. */
typedef bool solver_call(solver *s, const cuda_routine *f, bool queries, int64_t index);

struct solver {
    test_case *t;
    const dense_call *c;
    cuda_routine f;
    solver_call *call;
    void *parameters;
    int64_t calls;
    int type, real_type; /* as CUDA numbers them */
    int elements;
    size_t bytes, host_bytes;
    void *workspace, *host_workspace;
};

#define A(index) matrix_address(&s->c->a, index), s->c->a.ld
#define HAS_VECTORS (s->c->jobu != PK_NO_VECTORS)
#define IS_THIN (s->c->jobu != PK_ALL_VECTORS)
#define WORK s->workspace, s->elements
#define GENERIC_SIZES &s->bytes, &s->host_bytes
#define GENERIC_WORK s->workspace, s->bytes, s->host_workspace, s->host_bytes, s->f.info

static bool call_heevd(solver *s, const cuda_routine *f, bool queries, int64_t index)
{
#define HEEV HAS_VECTORS, CUDA_UPLO(s->c->uplo), s->c->n, A(index), values_address(s->c, index)
    return queries ? CALL_CUDA(f, HEEV, &s->elements) : CALL_CUDA(f, HEEV, WORK, s->f.info);
}

static bool call_heevj_batched(solver *s, const cuda_routine *f, bool queries, int64_t index)
{
    return queries ? CALL_CUDA(f, HEEV, &s->elements, s->parameters, s->c->batch.count)
                   : CALL_CUDA(f, HEEV, WORK, s->c->info, s->parameters, s->c->batch.count);
}

static bool call_generic_heev(solver *s, const cuda_routine *f, bool queries, int64_t index)
{
#define GENERIC_HEEV                                                                                                   \
    s->parameters, HAS_VECTORS, CUDA_UPLO(s->c->uplo), s->c->n, s->type, A(index), s->real_type,                       \
        values_address(s->c, index), s->type
    s->f.info = is_batch(s->t) ? s->c->info : s->f.info;
    return queries ? CALL_CUDA(f, GENERIC_HEEV, GENERIC_SIZES, s->c->batch.count)
                   : CALL_CUDA(f, GENERIC_HEEV, GENERIC_WORK, s->c->batch.count);
}

/* Most of them write V rather than VT, which fits the same memory. */
#define U(index) matrix_address(&s->c->b, index), pk_max(s->c->b.ld, s->c->m)
#define V(index) matrix_address(&s->c->c, index), s->c->n
#define GESVD s->c->m, s->c->n, A(index), values_address(s->c, index), U(index), V(index)

static bool call_gesvd(solver *s, const cuda_routine *f, bool queries, int64_t index)
{
    const char job = "SNA"[s->c->jobu - PK_VECTORS];
    return queries ? CALL_CUDA(f, s->c->m, s->c->n, &s->elements)
                   : CALL_CUDA(f, job, job, GESVD, WORK, NULL, s->f.info);
}

static bool call_gesvdj(solver *s, const cuda_routine *f, bool queries, int64_t index)
{
    return queries ? CALL_CUDA(f, HAS_VECTORS, IS_THIN, GESVD, &s->elements, s->parameters)
                   : CALL_CUDA(f, HAS_VECTORS, IS_THIN, GESVD, WORK, s->f.info, s->parameters);
}

static bool call_gesvdj_batched(solver *s, const cuda_routine *f, bool queries, int64_t index)
{
    return queries ? CALL_CUDA(f, HAS_VECTORS, GESVD, &s->elements, s->parameters, s->c->batch.count)
                   : CALL_CUDA(f, HAS_VECTORS, GESVD, WORK, s->c->info, s->parameters, s->c->batch.count);
}

static bool call_gesvdp(solver *s, const cuda_routine *f, bool queries, int64_t index)
{
#define GESVDP                                                                                                         \
    s->parameters, HAS_VECTORS, IS_THIN, s->c->m, s->c->n, s->type, A(index), s->real_type,                            \
        values_address(s->c, index), s->type, U(index), s->type, V(index), s->type
    double perturbation = 0;
    return queries ? CALL_CUDA(f, GESVDP, GENERIC_SIZES) : CALL_CUDA(f, GESVDP, GENERIC_WORK, &perturbation);
}

static bool run(void *job)
{
    solver *const s = job;
    bool ran = true;
    for (int64_t index = 0; index < s->calls; index++)
        ran &= s->call(s, &s->f, false, index);
    return ran;
}

static void end(void *job)
{
    solver *const s = job;
    pk_free(s->t->ctx, s->workspace);
    free(s->host_workspace);
    free(s);
}

/* One of each kind is made, and kept. */
typedef struct {
    const char *creator;
    void *made;
} parameters;

static parameters generic = {"cusolverDnCreateParams", NULL};
static parameters of_heevj = {"cusolverDnCreateSyevjInfo", NULL};
static parameters of_gesvdj = {"cusolverDnCreateGesvdjInfo", NULL};

static void add_solver(test_case *t, const char *name, const char *symbol, solver_call *call, parameters *p, bool loops)
{
    enum { INFO_BYTES = 256 };
    const bool is_single = strchr("sc", t->type->blas_letter);
    solver s = {.t = t,
                .c = &t->call,
                .call = call,
                .calls = loops ? pk_min(t->call.batch.count, LOOP_MATRICES) : 1,
                .type = 4 * t->type->is_complex + !is_single,
                .real_type = !is_single};
    cuda_routine helper = {0};
    char query[64];
    snprintf(query, sizeof query, "%s_bufferSize", symbol);
    if (!p->made && find_cuda_routine(t, p->creator, &helper))
        ((int (*)(void **))helper.function)(&p->made);
    s.parameters = p->made;
    if (!find_cuda_routine(t, symbol, &s.f) || !find_cuda_routine(t, query, &helper) || !call(&s, &helper, true, 0))
        return;
    const size_t bytes = pk_round_up((int64_t)(s.bytes + s.elements * t->type->bytes), INFO_BYTES);
    if (pk_malloc(t->ctx, &s.workspace, bytes + INFO_BYTES) != PK_SUCCESS)
        return;
    s.f.info = (int *)((char *)s.workspace + bytes);
    s.host_workspace = allocate((int64_t)s.host_bytes, 1);
    add_competitor(t, (competitor){.name = name,
                                   .share = loops ? (double)s.calls / (double)t->call.batch.count : 1,
                                   .job = memcpy(allocate(1, sizeof s), &s, sizeof s),
                                   .run_job = run,
                                   .end_job = end});
    size_t ours = 0;
    if (is_batch(t) && call == call_generic_heev && pk_context_get_workspace(t->ctx, &ours) == PK_SUCCESS)
        append(t->note, sizeof t->note, "workspace so far %zu, %s's %zu bytes", ours, name, bytes);
}

static bool suits_cusolver(const test_case *t)
{
    return t->backend != PK_BACKEND_CPU && is_blas_type(t->type) && suits_peers(t) && pk_fit_int(t->call.batch.count);
}

static bool is_packed(const dense *x) { return x->stride == x->ld * x->cols; }

void add_cusolver_heev_peers(test_case *t)
{
    const dense_call *const c = &t->call;
    const bool is_complex = t->type->is_complex;
    if (!suits_cusolver(t))
        return;
    if (!is_batch(t) || c->batch.count <= LOOP_MATRICES)
        add_solver(t, "syevd", is_complex ? "cusolverDn%cheevd" : "cusolverDn%csyevd", call_heevd, &generic, true);
    if (!is_batch(t))
        add_solver(t, "Xsyevd", "cusolverDnXsyevd", call_generic_heev, &generic, false);
    if (!is_batch(t) || !is_packed(&c->a) || c->stride_values != c->n)
        return;
    add_solver(t, "XsyevBatched", "cusolverDnXsyevBatched", call_generic_heev, &generic, false);
    if (c->n <= JACOBI_ORDER)
        add_solver(t, "syevjBatched", is_complex ? "cusolverDn%cheevjBatched" : "cusolverDn%csyevjBatched",
                   call_heevj_batched, &of_heevj, false);
}

void add_cusolver_gesvd_peers(test_case *t)
{
    const dense_call *const c = &t->call;
    if (!suits_cusolver(t) || c->jobu != c->jobvt)
        return;
    const bool has_squares = c->jobu == PK_ALL_VECTORS || (c->jobu == PK_VECTORS && c->m == c->n);
    if (is_batch(t) && pk_max(c->m, c->n) <= JACOBI_ORDER) {
        if (has_squares && is_packed(&c->a) && is_packed(&c->b) && c->stride_values == c->k)
            add_solver(t, "gesvdjBatched", "cusolverDn%cgesvdjBatched", call_gesvdj_batched, &of_gesvdj, false);
        return;
    }
    if (c->m >= c->n && (c->k <= SLOW_ORDER || c->jobu == PK_NO_VECTORS))
        add_solver(t, "gesvd", "cusolverDn%cgesvd", call_gesvd, &generic, true);
    if (c->jobu == PK_NO_VECTORS) /* the others want room for the vectors even then */
        return;
    add_solver(t, "gesvdp", "cusolverDnXgesvdp", call_gesvdp, &generic, true);
    if (c->k <= SLOW_ORDER)
        add_solver(t, "gesvdj", "cusolverDn%cgesvdj", call_gesvdj, &of_gesvdj, true);
}
