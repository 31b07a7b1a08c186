/* Preconditioned CG as one writes it on cuSPARSE and cuBLAS, in d. IC(0) is the same as ILU(0) here, whose second solve
 * needs no transposition. */
#include "peers/peers.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    cg_call call;
    int n;
    pk_context *ctx;
    const sparse_peer *sparse;
    void *product, *solves;
    cuda_routine dot, axpy, scal, copy, dgmm, geam;
    double *x, *r, *z, *p, *q, *inverse_diagonal; /* the first has the memory of all */
} cg;

static const double ONE = 1;
static const double ZERO = 0;

static bool step_to_direction(const cg *s, double *rho)
{
    const double before = *rho;
    const bool is_preconditioned =
        s->solves ? s->sparse->run(s->solves)
                  : CALL_CUDA(&s->dgmm, CUDA_SIDE(PK_LEFT), s->n, 1, s->r, s->n, s->inverse_diagonal, 1, s->z, s->n);
    if (!is_preconditioned || !CALL_CUDA(&s->dot, s->n, s->r, 1, s->z, 1, rho))
        return false;
    const double beta = before == 0 ? 0 : *rho / before;
    return CALL_CUDA(&s->geam, 0, 0, s->n, 1, &ONE, s->z, s->n, &beta, s->p, s->n, s->p, s->n);
}

static bool run(void *job)
{
    const cg *const s = job;
    double rho = 0;
    double squares = 0;
    bool works = CALL_CUDA(&s->scal, s->n, &ZERO, s->x, 1) && CALL_CUDA(&s->copy, s->n, s->call.b, 1, s->r, 1) &&
                 CALL_CUDA(&s->dot, s->n, s->r, 1, s->r, 1, &squares);
    const double enough = squares * s->call.tolerance * s->call.tolerance;
    for (int64_t step = 0; works && step < s->call.most_steps && squares > enough; step++) {
        double curvature = 0;
        works = step_to_direction(s, &rho) && s->sparse->run(s->product) &&
                CALL_CUDA(&s->dot, s->n, s->p, 1, s->q, 1, &curvature);
        const double alphas[] = {rho / curvature, -rho / curvature};
        works = works && curvature > 0 && rho > 0 && CALL_CUDA(&s->axpy, s->n, &alphas[0], s->p, 1, s->x, 1) &&
                CALL_CUDA(&s->axpy, s->n, &alphas[1], s->q, 1, s->r, 1) &&
                CALL_CUDA(&s->dot, s->n, s->r, 1, s->r, 1, &squares);
    }
    return works && isfinite(squares);
}

static void end(void *job)
{
    cg *const s = job;
    if (s->product)
        s->sparse->end(s->product);
    if (s->solves)
        s->sparse->end(s->solves);
    pk_free(s->ctx, s->x);
    free(s);
}

static bool take_vectors(cg *s)
{
    const sparse_input *const a = s->call.a;
    const int64_t pitch = pk_round_up(s->n, 32);
    double *const host = memset(allocate(6 * pitch, sizeof *host), 0, 6 * pitch * sizeof *host);
    for (int64_t row = 0; row < s->n; row++)
        for (int64_t entry = a->matrix->offsets[row]; entry < a->matrix->offsets[row + 1]; entry++)
            if (a->matrix->indices[entry] == row)
                host[5 * pitch + row] = 1 / ((const double *)a->values->before)[entry];
    const bool works = !pk_malloc(s->ctx, (void **)&s->x, 6 * pitch * sizeof *host) &&
                       !pk_upload(s->ctx, s->x, host, 6 * pitch * sizeof *host);
    free(host);
    double **const others[] = {&s->r, &s->z, &s->p, &s->q, &s->inverse_diagonal};
    for (int i = 0; works && i < COUNT_OF(others); i++)
        *others[i] = s->x + (i + 1) * pitch;
    return works;
}

static bool begin(const test_case *t, cg *s)
{
    if (!s->sparse || !find_cuda_routine(t, "cublas%cdot_v2", &s->dot) ||
        !find_cuda_routine(t, "cublas%caxpy_v2", &s->axpy) || !find_cuda_routine(t, "cublas%cscal_v2", &s->scal) ||
        !find_cuda_routine(t, "cublas%ccopy_v2", &s->copy) || !find_cuda_routine(t, "cublas%cdgmm", &s->dgmm) ||
        !find_cuda_routine(t, "cublas%cgeam", &s->geam) || !take_vectors(s))
        return false;
    size_t workspace = 0;
    sparse_call call = {.operation = SPMV,
                        .a = s->call.a->view,
                        .trans = PK_NO_TRANS,
                        .alpha = &ONE,
                        .x = s->p,
                        .beta = &ZERO,
                        .y = s->q,
                        .preprocesses = true,
                        .letter = 'd'};
    s->product = s->sparse->begin(&call, &workspace);
    call.operation = ILU0_SOLVE;
    call.x = s->r;
    call.y = s->z;
    return s->product && (s->call.preconditioner == PK_JACOBI || (s->solves = s->sparse->begin(&call, &workspace)));
}

void add_cuda_cg_peer(test_case *t, const cg_call *call)
{
    if (t->type->blas_letter != 'd' || call->a->view.nnz == 0)
        return;
    cg *const s = allocate(1, sizeof *s);
    *s = (cg){.call = *call, .n = (int)call->a->view.rows, .ctx = t->ctx, .sparse = sparse_peer_of(t)};
    if (begin(t, s))
        add_competitor(t,
                       (competitor){.name = call->preconditioner == PK_JACOBI ? "cuSPARSE, Jacobi" : "cuSPARSE, IC(0)",
                                    .job = s,
                                    .run_job = run,
                                    .end_job = end});
    else
        end(s);
}
