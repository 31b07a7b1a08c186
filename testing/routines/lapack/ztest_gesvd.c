/* gesvd, single and batched. The vectors must be orthonormal, and meet A v = s u and A^H u = s v. Values that come
 * without both factors must meet that with factors from the host. */
#include "routines/ztester.h"

#include "routines/lapack/spectrum_case.h"

#include <stdlib.h>

static int64_t vectors_of(const dense_call *c, pk_job job, int64_t length)
{
    return job == PK_NO_VECTORS ? 0 : job == PK_ALL_VECTORS ? length : c->k;
}

static void prepare(test_case *t)
{
    dense_call *const c = begin_call(t);
    c->jobu = resolve_choice(t, OPT_JOBU);
    c->jobvt = resolve_choice(t, OPT_JOBVT);
    resolve_from_matrix(t, OPT_M, OPT_N);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);
    c->k = pk_min(c->m, c->n);
    resolve_count(t, c->m * c->n);
    c->a = add_dense(t, "A", UPDATE, c->m, c->n, PK_NO_TRANS, OPT_LDA); /* which the peers overwrite */
    c->b = add_dense(t, "U", OUTPUT, c->jobu == PK_NO_VECTORS ? 0 : c->m, vectors_of(c, c->jobu, c->m), PK_NO_TRANS,
                     OPT_LDU);
    c->c = add_dense(t, "VT", OUTPUT, vectors_of(c, c->jobvt, c->n), c->jobvt == PK_NO_VECTORS ? 0 : c->n, PK_NO_TRANS,
                     OPT_LDVT);
    fill_with_spectrum(t, &c->a);
    add_values(t, OPT_STRIDE_S, sizeof(pk_z_real_t), alignof(pk_z_real_t));
    set_work(t, product_flops(t, c->m, c->n, c->k) * (c->b.cols + c->c.rows > 0 ? 14 : 4) / 3,
             stored_bytes(&c->a) + stored_bytes(&c->b) + stored_bytes(&c->c));
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    return is_batch(t)
               ? pk_zgesvd_batch_strided(t->ctx, c->layout, c->jobu, c->jobvt, c->m, c->n, STRIDED(a), c->values->data,
                                         c->stride_values, STRIDED(b), STRIDED(c), c->info, c->batch.count)
               : pk_zgesvd(t->ctx, c->layout, c->jobu, c->jobvt, c->m, c->n, MATRIX(a), c->values->data, MATRIX(b),
                           MATRIX(c), c->info);
}

static void check_both_sides(test_case *t, dense a, dense u, dense v, const pk_wide *values)
{
    check_pairs(t, a, v, u, values);
    check_pairs(t, adjoint_of(a), u, v, values);
}

static void check_with_factors_from_host(test_case *t, dense a, const pk_wide *values)
{
    const dense_call *const c = &t->call;
    const dense u = begin_on_host(t, c->m, c->k);
    const dense vt = begin_on_host(t, c->k, c->n);
    pk_z_real_t *const ignored = allocate(c->k, sizeof *ignored);
    ON_HOST(
        (pk_context_set_vendor(cpu, 0), pk_zgesvd(cpu, c->layout, PK_VECTORS, PK_VECTORS, c->m, c->n, BEFORE(a), a.ld,
                                                  ignored, BEFORE(u), u.ld, BEFORE(vt), vt.ld, &(int32_t){0})));
    check_both_sides(t, a, u, adjoint_of(vt), values);
    end_on_host(u);
    end_on_host(vt);
    free(ignored);
}

static void check_matrix(test_case *t, int64_t index, const pk_wide *values)
{
    const dense_call *const c = &t->call;
    const dense a = matrix_in_batch(&c->a, index);
    const dense u = result_of(matrix_in_batch(&c->b, index));
    const dense v = adjoint_of(result_of(matrix_in_batch(&c->c, index)));
    if (u.cols > 0 && v.cols > 0)
        check_both_sides(t, a, u, v, values);
    else if (u.cols > 0 || v.cols > 0)
        check_lengths(t, u.cols > 0 ? adjoint_of(a) : a, u.cols > 0 ? u : v, values);
    if (u.cols * v.cols == 0 && !t->timing)
        check_with_factors_from_host(t, a, values);
    check_orthogonality(t, u);
    check_orthogonality(t, v);
}

static void check(test_case *t)
{
    const dense_call *const c = &t->call;
    check_unchanged(t, c->a.storage);
    check_batch_output(t, &c->b, NULL, is_not_finite);
    check_batch_output(t, &c->c, NULL, is_not_finite);
    check_values(t, true, pk_z_real_at, check_matrix);
    if (c->k == 0 && c->batch.count > 0) { /* a square factor is still orthogonal */
        check_orthogonality(t, c->b);
        check_orthogonality(t, adjoint_of(c->c));
    }
}

#define FACTOR(x) matrix_address(&c->x, index), INT(pk_max(c->x.ld, 1))
#define LAPACK_ARGUMENTS                                                                                               \
    INT(c->m), INT(c->n), FORTRAN_MATRIX(a), values_address(c, index), FACTOR(b), FACTOR(c), work, INT(size)

/* The one workspace has room for the elements, the real numbers and the integers. */
static void call_gesdd(void *function, const dense_call *c, int64_t index)
{
    const int64_t size = (c->m + c->n + 5 * c->k) * (c->k + 80) + 8192;
    pk_z_t *const work = lapack_work(3 * size * (int64_t)sizeof *work);
    if (PK_Z_IS_COMPLEX)
        CALL_FORTRAN(function, JOB(c->jobu, "S"), LAPACK_ARGUMENTS, work + size, work + 2 * size + size / 2, INT(0));
    else
        CALL_FORTRAN(function, JOB(c->jobu, "S"), LAPACK_ARGUMENTS, work + size, INT(0));
}

static void call_gesvd(void *function, const dense_call *c, int64_t index)
{
    const int64_t size = (c->m + c->n + c->k) * (c->k + 80) + 8192;
    pk_z_t *const work = lapack_work(2 * size * (int64_t)sizeof *work);
    CALL_FORTRAN(function, JOB(c->jobu, "S"), JOB(c->jobvt, "S"), LAPACK_ARGUMENTS, work + size, INT(0));
}

static void add_peers(test_case *t)
{
    const dense_call *const c = &t->call;
    if (c->jobu == c->jobvt)
        add_blas_peers(t, "gesdd", call_gesdd);
    if (c->k <= 64)
        add_blas_peers(t, "gesvd", call_gesvd);
    add_cusolver_gesvd_peers(t);
    add_eigen_peer(t);
}

#define HARD_DATA "--jobu v --jobvt v --data deficient,clustered,spread,glued,graded,exchange,zeros"

static const sweep single_sweeps[] = {
    {"--m 0,1,4,9 --n 0,1,4,7 --jobu all", 1, false},
    {"--m 40,70 --n 37 --jobu all --jobvt all", 1, false},
    {"--m 3,45 --n 3,45 " HARD_DATA, 1, false},
    {"--m 2,35 --n 34 --data huge,tiny,nan,infinity", 1, false},
    {"--m 84 --n 84 --vendor all --jobu v --jobvt v --data uniform,graded,wilkinson", 1, false},
    {"--m 700 --n 2,20 --jobu v", 1, false},
    {"--m 290 --n 290,400 --vendor all " HARD_DATA, 1, true},
    {"--m 1100 --n 1050 --vendor 1 --jobu v --jobvt v --data uniform,graded", 1, true},
    {0},
};

static const sweep batch_sweeps[] = {
    {"--m 0,1,3,8,17 --n 0,1,3,8,16", 2, false},
    {"--m 32 --n 31,32 --jobu v --jobvt v --count 10", 1, false},
    {"--m 3,21 --n 3,21 --jobu v --jobvt v --count 5 --data wilkinson,huge", 1, false},
    {"--m 35,90 --n 5,35 --count 10 --vendor all", 1, false},
    {"--m 70 --n 66 --count 2 --vendor all", 1, false},
    {"--m 2 --n 2 --count 70001", 1, false},
    {"--m 290 --n 130,290 --count 10 --jobu v --jobvt v", 1, true},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .prepare = prepare, .run = run, .check = check, .add_peers = add_peers, .iterates = true,                      \
        IN_FLOATING_POINT(PK_Z_HAS_QR), __VA_ARGS__                                                                    \
    }

const routine_tester pk_zgesvd_tester = TESTER(.workload = "--n 512,1024", .gpu_workload = "--n 512,2048,4096",
                                               .sweeps = single_sweeps, .gpu_workspace_mib = 80, .waits = true);
const routine_tester pk_zgesvd_batch_strided_tester =
    TESTER(.workload = "--n 3,8,16,32", .sweeps = batch_sweeps, .gpu_workspace_mib = 640, .is_batched = true,
           .takes_no_matrix = true);
