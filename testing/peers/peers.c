#include "peers/peers.h"

#include "config.h"
#include "harness/device.h"

#include <ctype.h>
#include <stdlib.h>

bool suits_peers(const test_case *t)
{
    const dense_call *const c = &t->call;
    const bool is_empty = c->m * c->n * c->batch.count == 0 || (c->a.storage && c->a.ld == 0);
    return t->type->blas_letter && c->layout == PK_COL_MAJOR && !is_empty;
}

bool find_cuda_routine(const test_case *t, const char *symbol, cuda_routine *f)
{
    char name[64];
    snprintf(name, sizeof name, symbol, toupper(t->type->blas_letter));
    return t->type->blas_letter && OF_BACKEND(t->backend, find_symbol(name, f), ((void)f, false));
}

static bool run_cuda_routine(void *job)
{
    const cuda_routine *const f = job;
    return f->call(f, f->arguments);
}

competitor *add_cuda_peer(test_case *t, const char *symbol, cuda_call *call)
{
    cuda_routine f = {.arguments = &t->call, .call = call};
    if (!suits_peers(t) || !pk_fit_int(t->call.batch.count) || !find_cuda_routine(t, symbol, &f))
        return NULL;
    f.info = add_integers(t, "the peer's info", OUTPUT, 1, sizeof *f.info)->data;
    const char *const name = strstr(symbol, "cusolver") ? "cuSOLVER" : "cuBLAS";
    void *const job = memcpy(allocate(1, sizeof f), &f, sizeof f);
    add_competitor(t, (competitor){.name = name, .job = job, .run_job = run_cuda_routine, .end_job = free});
    return &t->competitors[t->competitor_count - 1];
}

void add_cusolver_peer(test_case *t, const char *symbol, cuda_call *query, cuda_call *call)
{
    const competitor *const peer = add_cuda_peer(t, symbol, call);
    cuda_routine sizer = {0};
    char name[64];
    snprintf(name, sizeof name, "%s_bufferSize", symbol);
    if (peer && find_cuda_routine(t, name, &sizer) && query(&sizer, &t->call)) {
        cuda_routine *const f = peer->job;
        f->workspace_elements = sizer.workspace_elements;
        f->workspace = add_elements(t, "cuSOLVER's workspace", OUTPUT, f->workspace_elements)->data;
    }
}

void add_second_function(test_case *t, const char *symbol)
{
    const competitor *const last = t->competitors + t->competitor_count - 1;
    cuda_routine second = {0};
    if (t->competitor_count > 0 && last->run_job == run_cuda_routine && find_cuda_routine(t, symbol, &second))
        ((cuda_routine *)last->job)->second_function = second.function;
}

static void *upload_addresses(test_case *t, const dense *x)
{
    array *const list = add_integers(t, "the peer's addresses", INPUT, t->call.batch.count, sizeof(void *));
    for (int64_t i = 0; i < t->call.batch.count; i++)
        ((void **)list->before)[i] = matrix_address(x, i);
    if (case_is_alive(t))
        upload_array(t, list);
    return list->data;
}

void add_cuda_list_peer(test_case *t, const char *symbol, cuda_call *call)
{
    const competitor *const peer = add_cuda_peer(t, symbol, call);
    if (!peer)
        return;
    cuda_routine *const f = peer->job;
    f->a_list = upload_addresses(t, &t->call.a);
    f->b_list = t->call.b.storage ? upload_addresses(t, &t->call.b) : NULL;
    f->c_list = t->call.c.storage ? upload_addresses(t, &t->call.c) : NULL;
}

#if PK_HAVE_EIGEN
static bool run_eigen(test_case *t)
{
    eigen_solve(&t->call, t->call.a.mirror == HERMITIAN);
    return true;
}

void add_eigen_peer(test_case *t)
{
    const dense_call *const c = &t->call;
    const bool is_plain = c->layout == PK_COL_MAJOR && c->a.triangle <= 0 && c->jobu != PK_ALL_VECTORS && c->k > 0;
    if (t->backend == PK_BACKEND_CPU && !is_batch(t) && is_plain && strcmp(t->type->prefix, "dd") == 0)
        add_competitor(t, (competitor){.name = "Eigen", .run = run_eigen});
}
#else
void add_eigen_peer(test_case *t) { (void)t; }
#endif

const sparse_peer *sparse_peer_of(const test_case *t) { return OF_BACKEND(t->backend, sparse_peer(), &mkl_peer); }

void add_sparse_peer(test_case *t, const char *name, competitor_role role, const sparse_call *call)
{
    const sparse_peer *const peer = sparse_peer_of(t);
    sparse_call whole = *call;
    whole.letter = t->type->blas_letter;
    whole.threads = threads_of(t);
    size_t theirs = 0;
    size_t ours = 0;
    void *const job = peer && whole.letter && call->a.nnz > 0 ? peer->begin(&whole, &theirs) : NULL;
    if (job)
        add_competitor(
            t, (competitor){.name = name, .role = role, .job = job, .run_job = peer->run, .end_job = peer->end});
    if (job && theirs > 0 && (call->operation == CSR_TO_CSC || call->operation == SPGEMM) &&
        pk_context_get_workspace(t->ctx, &ours) == PK_SUCCESS)
        append(t->note, sizeof t->note, "workspace so far %zu, the peer's %zu bytes", ours, theirs);
}
