/* The testers' own GPU code, for the back ends that this build has. */
#include "config.h"

#include "batch_peers.h"
#include "device.h"
#include "peers.h"
#include "trial.h"

#if PK_HAVE_CUDA
#define IF_CUDA(call) (backend == PK_BACKEND_CUDA ? (call) : NULL)
#else
#define IF_CUDA(call) NULL
#endif
#if PK_HAVE_HIP
#define IF_HIP(call) (call)
#else
#define IF_HIP(call) NULL
#endif

const device_tools *tools_of(pk_backend backend)
{
    if (backend == PK_BACKEND_HIP)
        return IF_HIP(hip_tools());
    return IF_CUDA(cuda_tools());
}

const gpu_peers *gpu_peers_of(pk_backend backend)
{
    if (backend == PK_BACKEND_HIP)
        return IF_HIP(hip_peers());
    return IF_CUDA(cuda_peers());
}

static const sparse_peer *sparse_peer_of(pk_backend backend)
{
    if (backend == PK_BACKEND_HIP)
        return IF_HIP(hip_sparse_peer());
    return backend == PK_BACKEND_CPU ? &mkl_peer : IF_CUDA(cuda_sparse_peer());
}

void add_sparse_peer(trial *t, const char *name, contender_role role, const sparse_call *call)
{
    const sparse_peer *const peer = sparse_peer_of(t->backend);
    sparse_call whole = *call;
    whole.letter = t->type->blas_letter;
    pk_context_get_threads(t->ctx, &whole.threads);
    size_t theirs = 0;
    size_t ours = 0;
    void *const job = peer && whole.letter && call->a.nnz > 0 ? peer->begin(&whole, &theirs) : NULL;
    if (job)
        add_contender(t, (contender){name, role, .job = job, .run_job = peer->run, .end_job = peer->end});
    if (job && call->work == TRANSPOSING && pk_context_get_workspace(t->ctx, &ours) == PK_SUCCESS)
        append(t->note, sizeof t->note, "workspace so far %zu, the peer's %zu bytes", ours, theirs);
}

static const batch_peer *batch_peers_of(pk_backend backend)
{
    if (backend == PK_BACKEND_HIP)
        return IF_HIP(hip_batch_peers());
    return backend == PK_BACKEND_CPU ? cpu_batch_peers : IF_CUDA(cuda_batch_peers());
}

void add_batch_peers(trial *t)
{
    batch_call call = *(const batch_call *)t->state;
    call.letter = t->type->blas_letter;
    call.bytes = t->type->bytes;
    pk_context_get_threads(t->ctx, &call.threads);
    if (!call.letter || call.layout != PK_COL_MAJOR || call.m * call.n * call.count == 0 || call.a.ld == 0)
        return;
    for (const batch_peer *peer = batch_peers_of(t->backend); peer && peer->name; peer++) {
        void *const job = peer->begin(&call);
        if (job)
            add_contender(t,
                          (contender){peer->name, peer->role, .job = job, .run_job = peer->run, .end_job = peer->end});
    }
}

const char *vendor_name(const trial *t) { return t->backend == PK_BACKEND_CPU ? "CBLAS" : "cuBLAS"; }
