/* The testers' own GPU code, for the back ends that this build has. */
#include "config.h"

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

const char *vendor_name(const trial *t) { return t->backend == PK_BACKEND_CPU ? "CBLAS" : "cuBLAS"; }
