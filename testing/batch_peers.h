/* Other libraries' ways through a batch, for pk-bench to compare with. */
#ifndef PK_TESTING_BATCH_PEERS_H
#define PK_TESTING_BATCH_PEERS_H

#include "batch.h"

PK_BEGIN_C

typedef enum { GEMM_STRIDED, GEMM_LISTED, TRMM, TRSM, POTRF, POTRS, GETRF, GETRS } batch_routine;

typedef struct {
    void *first;
    int64_t ld, stride;
} batch_operand;

/** Any batched routine's arguments. A solve with factors has m unknowns and n right-hand sides. */
typedef struct {
    batch_routine routine;
    pk_layout layout;
    pk_trans transa, transb;
    pk_side side;
    pk_uplo uplo;
    pk_diag diag;
    int64_t m, n, k, count;
    const void *alpha, *beta;
    batch_operand a, b, c;
    int32_t *ipiv, *info;
    int64_t stride_ipiv;
    char letter; /* these three come from the trial */
    size_t bytes;
    int threads;
} batch_call;

static inline batch_operand operand_of(const batch *x)
{
    const batch_operand operand = {x->first.storage->data, x->first.ld, x->stride};
    return operand;
}

static inline void *matrix_of(const batch_call *c, batch_operand x, int64_t member)
{
    return (char *)x.first + member * x.stride * (int64_t)c->bytes;
}

/** `begin` does all that can be done ahead, and gives NULL if the peer is missing or cannot do the work. Calls are
 *  column-major. */
typedef struct {
    const char *name;
    contender_role role;
    void *(*begin)(const batch_call *call);
    bool (*run)(void *begun);
    void (*end)(void *begun);
} batch_peer;

/* Each list ends with a zero. */
extern const batch_peer cpu_batch_peers[];
const batch_peer *cuda_batch_peers(void);
const batch_peer *hip_batch_peers(void);

/** The peers of a trial whose state starts with its call. */
void add_batch_peers(trial *t);

/** NULL if it is not installed. */
void *open_mkl(int threads);

PK_END_C

#endif
