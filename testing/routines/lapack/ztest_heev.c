/* heev, single and batched. The vectors must be orthonormal, and meet A z = w z. Values that come without vectors must
 * meet that with vectors from the host. */
#include "routines/ztester.h"

#include "routines/lapack/spectrum_case.h"

#include <stdlib.h>

static void prepare(test_case *t)
{
    dense_call *const c = begin_call(t);
    c->jobu = resolve_choice(t, OPT_JOBZ);
    c->uplo = resolve_choice(t, OPT_UPLO);
    resolve_from_matrix(t, OPT_N, OPT_N);
    c->m = c->n = c->k = resolve_size(t, OPT_N);
    resolve_count(t, c->n * c->n);
    c->a = add_dense(t, "A", UPDATE, c->n, c->n, PK_NO_TRANS, OPT_LDA);
    c->a.triangle = triangle_of(c->uplo);
    c->a.mirror = HERMITIAN;
    fill_with_spectrum(t, &c->a);
    add_values(t, OPT_STRIDE_W, sizeof(pk_z_real_t), alignof(pk_z_real_t));
    set_work(t, product_flops(t, c->n, c->n, c->n) * (c->jobu == PK_VECTORS ? 7 : 2) / 3, 3 * stored_bytes(&c->a));
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    return is_batch(t) ? pk_zheev_batch_strided(t->ctx, c->layout, c->jobu, c->uplo, c->n, STRIDED(a), c->values->data,
                                                c->stride_values, c->info, c->batch.count)
                       : pk_zheev(t->ctx, c->layout, c->jobu, c->uplo, c->n, MATRIX(a), c->values->data, c->info);
}

static dense vectors_of(const test_case *t, int64_t index)
{
    dense z = result_of(matrix_in_batch(&t->call.a, index));
    z.triangle = 0;
    z.mirror = UNMIRRORED;
    return z;
}

static void check_matrix(test_case *t, int64_t index, const pk_wide *values)
{
    const dense_call *const c = &t->call;
    const dense a = matrix_in_batch(&c->a, index);
    if (c->jobu == PK_VECTORS) {
        check_pairs(t, a, vectors_of(t, index), vectors_of(t, index), values);
        check_orthogonality(t, vectors_of(t, index));
    } else if (!t->timing) {
        const dense z = begin_on_host(t, c->n, c->n);
        pk_z_real_t *const ignored = allocate(c->n, sizeof *ignored);
        copy_dense(t, &a, &z);
        ON_HOST(pk_zheev(cpu, c->layout, PK_VECTORS, c->uplo, c->n, BEFORE(z), z.ld, ignored, &(int32_t){0}));
        check_pairs(t, a, z, z, values);
        end_on_host(z);
        free(ignored);
    }
}

static void check(test_case *t)
{
    if (t->call.jobu == PK_VECTORS)
        check_batch_output(t, &t->call.a, vectors_of, is_not_finite);
    else
        check_unchanged(t, t->call.a.storage);
    check_values(t, false, pk_z_real_at, check_matrix);
}

#define LAPACK_ARGUMENTS                                                                                               \
    JOB(c->jobu, "V"), UPLO(c->uplo), INT(c->n), FORTRAN_MATRIX(a), values_address(c, index), work, INT(size)

/* The one workspace has room for the elements, the real numbers and the integers. */
static void call_heevd(void *function, const dense_call *c, int64_t index)
{
    const int64_t size = 2 * c->n * c->n + 80 * (c->n + 64);
    pk_z_t *const work = lapack_work(3 * size * (int64_t)sizeof *work);
    if (PK_Z_IS_COMPLEX)
        CALL_FORTRAN(function, LAPACK_ARGUMENTS, work + size, INT(size), work + 2 * size, INT(size), INT(0));
    else
        CALL_FORTRAN(function, LAPACK_ARGUMENTS, work + size, INT(size), INT(0));
}

static void call_heev(void *function, const dense_call *c, int64_t index)
{
    const int64_t size = 80 * (c->n + 64);
    pk_z_t *const work = lapack_work(2 * size * (int64_t)sizeof *work);
    CALL_FORTRAN(function, LAPACK_ARGUMENTS, work + size, INT(0));
}

static void add_peers(test_case *t)
{
    add_blas_peers(t, PK_Z_IS_COMPLEX ? "heevd" : "syevd", call_heevd);
    if (t->call.n <= 64)
        add_blas_peers(t, PK_Z_IS_COMPLEX ? "heev" : "syev", call_heev);
    add_cusolver_heev_peers(t);
    add_eigen_peer(t);
}

#define HARD_DATA "--data deficient,clustered,spread,wilkinson,glued,graded,exchange,zeros"

static const sweep single_sweeps[] = {
    {"--n 0:5,9,17,33 --jobz all", 1, false},
    {"--n 3,21,45 --jobz v " HARD_DATA, 1, false},
    {"--n 2,35 --data huge,tiny,nan,infinity", 1, false},
    {"--n 84 --vendor all --jobz all --data uniform,glued,clustered", 1, false},
    {"--n 260 --vendor 0 --jobz v --data clustered", 1, false}, /* Jacobi's method in blocks */
    {"--n 150,290 --vendor 0 --jobz v " HARD_DATA, 1, true},
    {"--n 1100 --vendor all --jobz v --data uniform,glued", 1, true},
    {0},
};

static const sweep batch_sweeps[] = {
    {"--n 0:5,8,9,16,17,32 --jobz all", 1, false},
    {"--n 3,12,21 --jobz v --count 5 --data wilkinson,glued,huge", 1, false},
    {"--n 33,50 --count 10 --vendor all --jobz all", 1, false},
    {"--n 70 --count 2 --vendor all", 1, false},
    {"--n 2 --count 70001", 1, false},
    {"--n 130,290 --count 10 --jobz v", 1, true},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .prepare = prepare, .run = run, .check = check, .add_peers = add_peers, .iterates = true,                      \
        IN_FLOATING_POINT(PK_Z_HAS_QR), __VA_ARGS__                                                                    \
    }

const routine_tester pk_zheev_tester = TESTER(.workload = "--n 512,1024", .gpu_workload = "--n 512,2048,4096",
                                              .sweeps = single_sweeps, .gpu_workspace_mib = 80, .waits = true);
const routine_tester pk_zheev_batch_strided_tester =
    TESTER(.workload = "--n 3,8,16,32", .sweeps = batch_sweeps, .gpu_workspace_mib = 640, .is_batched = true,
           .takes_no_matrix = true);
