/* The choice of a method for Hermitian eigenproblems. */
//% set serves_narrow_types = false
#include "core/zvendor.h"
#include "lapack/geqrf/zgeqrf.h"
#include "lapack/heev/zdiagonalise.h"
#include "lapack/heev/zheev.h"

typedef enum { JACOBI, QL, VENDOR, REFINEMENT, BLOCK_JACOBI } method;

/* The CPU's were measured on two Zen 5 cores, and a GPU's estimated from times on an H100. */
enum {
    CPU_JACOBI_ORDER = PK_Z_IS_COMPLEX ? 14 : 24,
    CPU_LONE_JACOBI_ORDER = 3, /* with too few matrices for the lanes */
    CPU_FEW = 4,
    CPU_LARGE_ORDER = PK_Z_IS_BUILTIN ? 256 : 96, /* from which one matrix has work for all threads */
    CPU_QL_ORDER = PK_Z_IS_BUILTIN ? 256 : 1024,  /* slow arithmetic can less afford Jacobi's sweeps */
    GPU_ORDER_PER_MATRIX = 32,
    GPU_LONE_QL_ORDER = PK_Z_LARGEST_OF_BLOCK / 4,
    REFINED_FROM = 16,
};

bool pk_z_goes_one_by_one(const pk_context *ctx, int64_t n, int64_t count)
{
    if (ctx->backend == PK_BACKEND_CPU)
        return 2 * count <= pk_max(ctx->threads, 2) || n > CPU_LARGE_ORDER;
    return n > PK_Z_JACOBI_ORDER && (count <= n / GPU_ORDER_PER_MATRIX || n > PK_Z_LARGEST_OF_BLOCK);
}

static method method_for(pk_context *ctx, const pk_zheev_problem *p, bool one_by_one)
{
    const bool on_cpu = ctx->backend == PK_BACKEND_CPU;
    const int64_t n = p->a.rows;
    const int64_t of_jacobi = !on_cpu                                                  ? PK_Z_JACOBI_ORDER
                              : p->a.count < CPU_FEW && p->allowed != PK_Z_ALL_AT_ONCE ? CPU_LONE_JACOBI_ORDER
                                                                                       : CPU_JACOBI_ORDER;
    if (n <= of_jacobi || p->allowed == PK_Z_JACOBI_ALONE)
        return JACOBI;
    if ((one_by_one || (on_cpu && pk_team_can_call_blas(ctx->threads))) && PK_Z_ON_BACKEND(pk_zheevd_is_faster)(ctx, n))
        return VENDOR;
    if (one_by_one && PK_Z_STARTS_LOWER && p->allowed == PK_Z_ANY_METHOD && n > REFINED_FROM)
        return REFINEMENT;
    return !one_by_one || n <= (on_cpu ? CPU_QL_ORDER : GPU_LONE_QL_ORDER) ? QL : BLOCK_JACOBI;
}

/* The reflectors make up the last n - 1 columns of Q, but lie one column to the left, and stay there. */
static pk_status by_ql(pk_context *ctx, const pk_zeigenproblem *given)
{
    const pk_z_matrix h = given->h;
    const int64_t n = h.rows;
    pk_ztridiagonal_problem p = {.given = *given};
    PK_TAKE_WORKSPACE({&p.tau, n * h.count, sizeof *p.tau}, {&p.off_diagonal, n * h.count, sizeof *p.off_diagonal},
                      {&p.scratch, pk_z_ql_scratch(n) * h.count, sizeof *p.scratch});
    PK_TRY(PK_Z_ON_BACKEND(pk_zhetd2)(ctx, &p));
    if (given->has_vectors)
        PK_TRY(
            pk_z_ungqr(ctx, pk_z_block(h, 1, 0, n - 1, n - 1), pk_z_rows(pk_z_packed(p.tau, n, 1, h.count), 0, n - 1)));
    return PK_Z_ON_BACKEND(pk_zsteqr)(ctx, &p);
}

static pk_status by_refinement(pk_context *ctx, const pk_zeigenproblem *p)
{
    const int64_t n = p->h.rows;
    pk_z_t *memory = NULL;
    PK_TAKE_WORKSPACE({&memory, p->has_vectors ? n * n : 0, sizeof *memory});
    const pk_z_matrix v = pk_z_packed(p->has_vectors ? memory : p->h.data, p->has_vectors ? n : 0, n, 1);
    PK_TRY(pk_z_diagonalise(ctx, (pk_z_diagonalisation){.h = p->h, .v = v, .found = p->found}));
    return pk_z_lacpy(ctx, v, pk_z_rows(p->h, 0, v.rows));
}

static pk_status solve_chunk(pk_context *ctx, method how, pk_zheev_problem p)
{
    const int64_t n = p.a.rows;
    const int64_t count = p.a.count;
    pk_z_t *memory = NULL;
    pk_zeigenproblem scaled = {.has_vectors = !pk_z_is_empty(p.vectors)};
    PK_TAKE_AND_RESERVE(pk_z_sorting_need(n, count), {&memory, n * n * count, sizeof *memory},
                        {&scaled.found.values, n * count, sizeof(pk_z_real_t)},
                        {&scaled.found.outcomes, count, sizeof(pk_z_outcome)});
    scaled.h = pk_z_packed(memory, n, n, count);
    PK_TRY(pk_z_copy_scaled(ctx, p.a, scaled.h, scaled.found.outcomes));
    PK_TRY((how == JACOBI       ? PK_Z_ON_BACKEND(pk_zheevj)
            : how == QL         ? by_ql
            : how == VENDOR     ? PK_Z_ON_BACKEND(pk_zheevd)
            : how == REFINEMENT ? by_refinement
                                : pk_z_heev_by_blocks)(ctx, &scaled));
    return pk_z_sort_spectrum(ctx, (pk_zsorting_problem){.n = n,
                                                         .count = count,
                                                         .found = scaled.found,
                                                         .sorted = p.values,
                                                         .descends = p.descends,
                                                         .from = {scaled.h},
                                                         .to = {p.vectors}});
}

pk_status pk_z_heev(pk_context *ctx, pk_zheev_problem p)
{
    if (p.a.rows == 1)
        return PK_Z_ON_BACKEND(pk_zheev_of_scalars)(ctx, &p);
    const bool one_by_one = p.allowed != PK_Z_ALL_AT_ONCE && pk_z_goes_one_by_one(ctx, p.a.rows, p.a.count);
    const method how = method_for(ctx, &p, one_by_one);
    const int64_t chunk = one_by_one && how != JACOBI && how != QL ? 1 : pk_z_spectral_chunk(ctx, p.a);
    for (int64_t first = 0; first < p.a.count; first += chunk) { /* the first needs the most */
        pk_zheev_problem some = p;
        some.a = pk_z_sub_batch(p.a, first, chunk);
        some.vectors = pk_z_vectors_from(p.vectors, first, chunk);
        some.values = pk_z_values_from(p.values, first);
        PK_TRY(solve_chunk(ctx, how, some));
    }
    return PK_SUCCESS;
}

pk_status pk_z_heev_and_wait(pk_context *ctx, pk_zheev_problem p)
{
    int32_t *const info = p.values.info;
    PK_MARK_WORKSPACE();
    PK_TRY(pk_stage_result(ctx, true, (void **)&p.values.info, sizeof *info));
    PK_TRY(pk_z_heev(ctx, p));
    return pk_z_require_convergence(ctx, info, p.values.info);
}

pk_status pk_z_eigenvectors_of_copy(pk_context *ctx, void *copy, int64_t n, bool descends, bool may_refine)
{
    pk_zheev_problem p = {.a = pk_z_upper(pk_z_packed(copy, n, n, 1)),
                          .vectors = pk_z_packed(copy, n, n, 1),
                          .descends = descends,
                          .allowed = may_refine ? PK_Z_ANY_METHOD : PK_Z_WITHOUT_LOWER_TYPE};
    PK_TAKE_WORKSPACE({&p.values.data, n, sizeof(pk_z_real_t)});
    return pk_z_heev(ctx, p);
}
