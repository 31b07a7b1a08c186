/* The testers' own GPU code, for the back ends that this build has. */
#include "config.h"

#include "blas_peers.h"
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

bool gpu_vendor_gemm(const trial *t, const gemm_call *call)
{
    __attribute__((unused)) const pk_backend backend = t->backend;
    vendor_gemm *const gemm = backend == PK_BACKEND_HIP ? IF_HIP(hip_vendor_gemm) : IF_CUDA(cuda_vendor_gemm);
    return gemm && gemm(t->type->blas_letter, call);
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

static void add_blas_peers(trial *t, const blas_peer *peers)
{
    blas_call call = *(const blas_call *)t->state;
    call.letter = t->type->blas_letter;
    call.bytes = t->type->bytes;
    pk_context_get_threads(t->ctx, &call.threads);
    if (!call.letter || call.layout != PK_COL_MAJOR || call.m * call.n * call.count == 0 || call.a.ld == 0)
        return;
    for (const blas_peer *peer = peers; peer && peer->name; peer++) {
        void *const job = peer->begin(&call);
        if (job)
            add_contender(t,
                          (contender){peer->name, peer->role, .job = job, .run_job = peer->run, .end_job = peer->end});
    }
}

#define PEERS_OF(kind)                                                                                                 \
    (backend == PK_BACKEND_CPU   ? cpu_##kind##_peers                                                                  \
     : backend == PK_BACKEND_HIP ? IF_HIP(hip_##kind##_peers())                                                        \
                                 : IF_CUDA(cuda_##kind##_peers()))

static const blas_peer *batch_peers_of(pk_backend backend) { return PEERS_OF(batch); }
static const blas_peer *single_peers_of(pk_backend backend) { return PEERS_OF(single); }

void add_batch_peers(trial *t) { add_blas_peers(t, batch_peers_of(t->backend)); }
void add_single_peers(trial *t) { add_blas_peers(t, single_peers_of(t->backend)); }

const char *vendor_name(const trial *t) { return t->backend == PK_BACKEND_CPU ? "CBLAS" : "cuBLAS"; }
