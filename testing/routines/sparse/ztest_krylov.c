/* The sparse solvers. solver_create is judged by a solve after it. The corner cases are in runtime/ztest_solvers.c. */
#include "routines/ztester.h"

#include "routines/sparse/krylov_case.h"

#include <math.h>
#include <stdlib.h>

#define VECTORS t->call.b.storage->data, t->call.c.storage->data

static pk_status run_csr_solve(test_case *t)
{
    krylov_case *const s = t->state;
    return judge_krylov_status(t,
                               pk_zcsr_solve(t->ctx, VIEW(pk_zcsr_of, &s->a.view), VECTORS, &s->options, &s->report));
}

static pk_status make_solver(test_case *t)
{
    krylov_case *const s = t->state;
    pk_zsolver *solver = s->solver;
    const pk_status status =
        solver ? PK_SUCCESS : pk_zsolver_create(t->ctx, VIEW(pk_zcsr_of, &s->a.view), &s->options, &solver);
    s->solver = solver;
    return status;
}

static pk_status run_solve(test_case *t)
{
    krylov_case *const s = t->state;
    const pk_status status = make_solver(t);
    return judge_krylov_status(
        t, status != PK_SUCCESS ? status : pk_zsolver_solve(t->ctx, s->solver, VECTORS, NULL, &s->report));
}

static pk_status run_create(test_case *t)
{
    krylov_case *const s = t->state;
    EXPECT_OK(pk_zsolver_destroy(t->ctx, s->solver));
    s->solver = NULL;
    return t->timing ? judge_krylov_status(t, make_solver(t)) : run_solve(t);
}

static void check_by_solve(test_case *t)
{
    const double bytes = t->bytes;
    if (t->timing)
        case_collect(t, run_solve(t));
    check_krylov(t);
    t->bytes = 2 * bytes;
}

/* An operator works on scalars, for which a narrow type has no public product. So the host multiplies for those. */
static pk_status multiply(pk_context *ctx, const void *x, void *y, void *user)
{
    const krylov_case *const s = ((const test_case *)user)->state;
    if (!PK_Z_IS_NARROW)
        return pk_zcsrmv(ctx, PK_NO_TRANS, pk_z_one(), VIEW(pk_zcsr_of, &s->a.view), x, pk_z_zero(), y);
    const host_matrix *const m = s->a.matrix;
    pk_z_scalar_t *const host = allocate(2 * m->rows, sizeof *host);
    pk_status status = pk_download(ctx, host, x, m->rows * sizeof *host);
    for (int64_t row = 0; row < m->rows; row++) {
        pk_z_scalar_t *const sum = &host[m->rows + row];
        *sum = pk_z_zero();
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++)
            *sum = pk_z_multiply_add(*sum, pk_z_widen(((const pk_z_t *)s->a.values->before)[entry]),
                                     host[m->indices[entry]]);
    }
    status = status != PK_SUCCESS ? status : pk_upload(ctx, y, host + m->rows, m->rows * sizeof *host);
    free(host);
    return status;
}

static void prepare_operator(test_case *t)
{
    t->resolved.of[OPT_PRECONDITIONER] = (setting){true, PK_NO_PRECONDITIONER, NULL};
    prepare_krylov(t);
}

static pk_status run_operator(test_case *t)
{
    krylov_case *const s = t->state;
    s->options.multiply = multiply;
    s->options.user = t;
    return judge_krylov_status(t, pk_zoperator_solve(t->ctx, s->a.view.rows, VECTORS, &s->options, &s->report));
}

static void prepare_precondition(test_case *t)
{
    if (!t->given.of[OPT_PRECONDITIONER].number)
        t->resolved.of[OPT_PRECONDITIONER] = (setting){
            true, t->timing ? PK_ILU0 : PK_NO_PRECONDITIONER + draw_below(t, OPT_PRECONDITIONER, PK_ILU0), NULL};
    prepare_krylov(t);
}

static pk_status run_precondition(test_case *t)
{
    const pk_status status = make_solver(t);
    return judge_krylov_status(
        t, status != PK_SUCCESS ? status : pk_zsolver_precondition(t->ctx, ((krylov_case *)t->state)->solver, VECTORS));
}

/* A's entries that lie in the blocks of this size on the diagonal, in this order of the rows and columns. */
static pk_zcsr part_of_matrix(const krylov_case *s, const int32_t *order, int64_t block)
{
    const host_matrix *const m = s->a.matrix;
    int32_t *const places = allocate(m->rows, sizeof *places);
    int32_t *const indices = allocate(entries_in(m), sizeof *indices);
    int64_t *const offsets = allocate(m->rows + 1, sizeof *offsets);
    pk_zcsr part = {.rows = m->rows,
                    .cols = m->rows,
                    .index = PK_INDEX_64_32,
                    .row_ptr = offsets,
                    .col_ind = indices,
                    .values = allocate(entries_in(m), sizeof(pk_z_t))};
    for (int32_t i = 0; i < m->rows; i++)
        places[order ? order[i] : i] = i;
    offsets[0] = 0;
    for (int64_t i = 0; i < m->rows; offsets[++i] = part.nnz) {
        const int64_t row = order ? order[i] : i;
        for (int64_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++) {
            indices[part.nnz] = places[m->indices[entry]];
            part.values[part.nnz] = ((const pk_z_t *)s->a.values->before)[entry];
            part.nnz += m->indices[entry] / block == row / block;
        }
    }
    free(places);
    return part;
}

static void free_part(pk_zcsr *part)
{
    free(part->row_ptr);
    free(part->col_ind);
    free(part->values);
}

/* product = M x. For an incomplete factorisation, the factors are csr_ilu0's, whose own tester vouches for them. */
static void multiply_by_preconditioner(test_case *t, const int32_t *order, pk_z_scalar_t *x, pk_z_scalar_t *product)
{
    const krylov_case *const s = t->state;
    const pk_preconditioner kind = s->options.preconditioner;
    const int64_t block = kind == PK_JACOBI         ? 1
                          : kind != PK_BLOCK_JACOBI ? INT64_MAX
                          : s->options.block_size   ? s->options.block_size
                                                    : 8;
    pk_zcsr m = part_of_matrix(s, order, block);
    pk_zcsr lu = part_of_matrix(s, order, block);
    if (kind >= PK_IC0)
        ON_HOST(pk_zcsr_ilu0(cpu, &m, &lu));
    const int64_t *const offsets = lu.row_ptr;
    const int32_t *const indices = lu.col_ind;
    for (int factor = 0; factor < (kind >= PK_IC0 ? 2 : 1); factor++) {
        for (int64_t row = 0; row < m.rows; row++) {
            product[row] = factor == 0 && kind != PK_NO_PRECONDITIONER ? pk_z_zero() : x[row];
            for (int64_t entry = offsets[row]; kind != PK_NO_PRECONDITIONER && entry < offsets[row + 1]; entry++)
                if (kind < PK_IC0 || (indices[entry] < row) == (factor == 1))
                    product[row] = pk_z_multiply_add(product[row], pk_z_widen(lu.values[entry]), x[indices[entry]]);
        }
        memcpy((void *)x, product, m.rows * sizeof *x);
    }
    free_part(&m);
    free_part(&lu);
}

static void check_precondition(test_case *t)
{
    const krylov_case *const s = t->state;
    const int64_t n = s->a.view.rows;
    if (s->a.matrix != &s->a.own) /* a file's matrix may be matched and shifted */
        return;
    int32_t *const order = s->options.preconditioner >= PK_IC0 && s->options.ordering == PK_MULTICOLOUR
                               ? multicolour_order(s->a.matrix)
                               : NULL;
    pk_z_scalar_t *const x = allocate(2 * n, sizeof *x);
    for (int64_t i = 0; i < n; i++)
        x[i] = pk_z_widen(((const pk_z_t *)t->call.c.storage->after)[order ? order[i] : i]);
    multiply_by_preconditioner(t, order, x, x + n);
    const double bound = 32 * t->type->epsilon + 4 * sqrt((double)s->a.longest) * t->type->scalar_epsilon;
    for (int64_t i = 0; i < n; i++) {
        const pk_z_scalar_t b = pk_z_widen(((const pk_z_t *)t->call.b.storage->before)[order ? order[i] : i]);
        const double error = wide_magnitude(pk_z_value(pk_z_sub(x[i], b)));
        record_error_at(t, i, 0, isnan(error) ? INFINITY : error / bound);
    }
    free(x);
    free(order);
}

static void clean_up(test_case *t)
{
    krylov_case *const s = t->state;
    if (s->solver)
        pk_zsolver_destroy(t->ctx, s->solver);
    free_sparse_input(&s->a);
}

static const sweep sweeps[] = {
    {"--n 65 --method all --preconditioner all", 1, false},
    {"--n 0:3,17 --method all", 1, false},
    {"--matrix stencil:6 --method cg,bicgstab,gmres --preconditioner jacobi,ic0 --max-steps 2", 1, false},
    {"--rows 5000 --nnz 20000 --method cg,gmres --preconditioner ilu0 --ordering all --threads 3", 1, false},
    {"--matrix stencil:36 --method all --preconditioner jacobi,ilu0 --tolerance 0.125", 1, true},
    {0},
};

static const sweep short_sweeps[] = {{"--n 0,1,40 --method all", 1, false}, {0}};

static const sweep precondition_sweeps[] = {
    {"--n 0,1,3,65 --preconditioner none,jacobi,block-jacobi,ic0,ilu0", 1, false},
    {"--rows 80 --nnz 6400 --preconditioner ilu0 --ordering multicolour", 1, false}, /* it runs out of colours */
    {"--rows 9000 --nnz 70000 --preconditioner ic0,ilu0 --ordering all --threads 3", 1, false},
    {"--matrix stencil:29 --preconditioner ic0 --flags 1 --threads 3", 1, false}, /* the factors' rows repeat */
    {"--matrix stencil:36 --matrix rmat:16 --preconditioner ic0,ilu0 --ordering all --method gmres", 1, true},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .workload = "--matrix stencil:64", .state_bytes = sizeof(krylov_case), .gpu_workspace_mib = 32,                \
        .clean_up = clean_up, .waits = true, .takes_no_matrix = true, IN_FLOATING_POINT(PK_Z_HAS_QR), __VA_ARGS__      \
    }

const routine_tester pk_zcsr_solve_tester = TESTER(.sweeps = sweeps, .prepare = prepare_krylov, .run = run_csr_solve,
                                                   .check = check_krylov, .add_peers = add_krylov_peers);
const routine_tester pk_zsolver_solve_tester =
    TESTER(.sweeps = short_sweeps, .prepare = prepare_krylov, .run = run_solve, .check = check_krylov,
           .add_peers = add_krylov_peers);
const routine_tester pk_zsolver_create_tester =
    TESTER(.sweeps = short_sweeps, .prepare = prepare_krylov, .run = run_create, .check = check_by_solve);
const routine_tester pk_zoperator_solve_tester =
    TESTER(.sweeps = short_sweeps, .prepare = prepare_operator, .run = run_operator, .check = check_krylov);
const routine_tester pk_zsolver_precondition_tester =
    TESTER(.sweeps = precondition_sweeps, .prepare = prepare_precondition, .run = run_precondition,
           .check = check_precondition);
