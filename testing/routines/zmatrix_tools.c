/* The calls of gemv, geam, lacpy, laset and lange. */
#include "routines/ztester.h"

#include "matrix_tools.h"

#define OPERAND(x) c->x.first, c->x.ld
#define ALPHA pk_z_scalar_at(c->alpha)
#define BETA pk_z_scalar_at(c->beta)

typedef struct {
    matrix_tool tool;
    pk_z_scalar_t norm; /* a real number is the first part of a scalar */
    array *on_device;
} state;

static void settle_routine(trial *t, blas_routine routine, const char *plain_beta)
{
    level3 *const s = t->state;
    s->call.routine = routine;
    s->alpha = pk_z_settle_any(t, OPT_ALPHA, "1", false);
    s->beta = pk_z_settle_any(t, OPT_BETA, plain_beta, false);
}

static void prepare_product(trial *t)
{
    settle_routine(t, GEMV, "0");
    prepare_gemv(t);
}

static void prepare_geam(trial *t)
{
    settle_routine(t, GEAM, "1");
    prepare_combination(t);
}

static void prepare_laset(trial *t)
{
    settle_routine(t, LASET, "2");
    prepare_combination(t);
}

static void prepare_lacpy(trial *t)
{
    level3 *const s = t->state;
    s->call.routine = LACPY;
    s->alpha.value = pk_wide_make(1, 0);
    prepare_combination(t);
}

static void prepare_norm(trial *t)
{
    state *const s = t->state;
    s->tool.base.call.routine = LANGE;
    if (!is_possible(t, PK_Z_HAS_NORM))
        return;
    prepare_lange(t);
    s->norm = pk_z_zero();
    memset(&s->norm, -1, sizeof(pk_z_real_t));
    if (!t->tester->waits)
        s->on_device = add_array_of(t, "the norm", OUTPUT, 1, sizeof(pk_z_real_t), _Alignof(pk_z_scalar_t));
}

static pk_status run(trial *t)
{
    state *const s = t->state;
    const blas_call *const c = t->state;
    switch (c->routine) {
    case GEMV:
        return pk_zgemv(t->ctx, c->layout, c->transa, c->m, c->n, ALPHA, OPERAND(a), OPERAND(b), BETA, OPERAND(c));
    case GEAM:
        return pk_zgeam(t->ctx, c->layout, c->transa, c->transb, c->m, c->n, ALPHA, OPERAND(a), BETA, OPERAND(b),
                        OPERAND(c));
    case LACPY:
        return pk_zlacpy(t->ctx, c->layout, c->uplo, c->m, c->n, OPERAND(a), OPERAND(c));
    case LASET:
        return pk_zlaset(t->ctx, c->layout, c->uplo, c->m, c->n, ALPHA, BETA, OPERAND(c));
    default:
        return (s->on_device ? pk_zlange_device : pk_zlange)(t->ctx, c->layout, s->tool.norm, c->m, c->n, OPERAND(a),
                                                             s->on_device ? s->on_device->data : &s->norm);
    }
}

static void check_norm_of_matrix(trial *t)
{
    state *const s = t->state;
    if (s->on_device)
        memcpy(&s->norm, s->on_device->after, sizeof(pk_z_real_t));
    check_lange(t, pk_z_value(s->norm));
}

#define TESTER(sweeps, prepare, check, waits)                                                                          \
    {                                                                                                                  \
        sweeps, "--n 4096", "--n 8192", sizeof(state), prepare, run, check, add_single_peers, NULL, waits, true        \
    }

const routine_tester pk_zgemv_tester = TESTER(gemv_sweeps, prepare_product, check_gemv, false);
const routine_tester pk_zgeam_tester = TESTER(geam_sweeps, prepare_geam, check_combination, false);
const routine_tester pk_zlacpy_tester = TESTER(part_sweeps, prepare_lacpy, check_combination, false);
const routine_tester pk_zlaset_tester = TESTER(part_sweeps, prepare_laset, check_combination, false);
const routine_tester pk_zlange_tester = TESTER(lange_sweeps, prepare_norm, check_norm_of_matrix, true);
const routine_tester pk_zlange_device_tester = TESTER(lange_sweeps, prepare_norm, check_norm_of_matrix, false);
