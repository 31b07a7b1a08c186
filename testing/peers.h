/* The vendors' routines, called directly for pk-bench to compare with. */
#ifndef PK_TESTING_PEERS_H
#define PK_TESTING_PEERS_H

#include "registry.h"

PK_BEGIN_C

typedef struct {
    pk_layout layout;
    pk_trans transa, transb;
    int64_t m, n, k;
    const void *alpha, *a;
    int64_t lda;
    const void *b;
    int64_t ldb;
    const void *beta;
    void *c;
    int64_t ldc;
} gemm_call;

typedef struct {
    pk_layout layout;
    pk_side side;
    pk_uplo uplo;
    pk_trans trans;
    pk_diag diag;
    int64_t m, n;
    const void *alpha, *a;
    int64_t lda;
    void *b;
    int64_t ldb;
} trmm_call;

/** cuBLAS and cuSPARSE, on the default stream. False or NULL if they are missing, or lack the type with this letter. */
typedef struct {
    bool (*gemm)(char letter, const gemm_call *call);
    bool (*trmm)(char letter, const trmm_call *call, void *result);
    void *(*begin_expand)(char letter, const any_csr *lines, bool by_columns, pk_layout layout, void *dense,
                          int64_t ld);
    bool (*expand)(void *begun);
    void (*end_expand)(void *begun);
} gpu_peers;

const gpu_peers *cuda_peers(void);
const gpu_peers *hip_peers(void);
const gpu_peers *gpu_peers_of(pk_backend backend);

/** sgemm for the types that compute in float, and QD for double-double. The call must outlive the trial's timing. */
void add_cpu_gemm_peer(trial *t, const gemm_call *call);
void qd_gemm(const gemm_call *call, bool is_complex, int threads);

const char *vendor_name(const trial *t);

PK_END_C

#endif
