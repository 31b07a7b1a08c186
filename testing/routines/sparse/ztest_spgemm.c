/* spgemm and spgeam, with their queries and updates. */
#include "routines/ztester.h"

#include "routines/sparse/spgemm_case.h"

static pk_status call(test_case *t, int stage)
{
    combination *const s = t->state;
    const dense_call *const c = &t->call;
    const pk_zcsr a = pk_zcsr_of(&s->a.view);
    const pk_zcsr b = pk_zcsr_of(&s->b.view);
    pk_zcsr out = pk_zcsr_of(&s->out.blank);
    const pk_status status = stage == COUNTS ? (is_sum(t) ? pk_zspgeam_count : pk_zspgemm_count)(t->ctx, &a, &b, &out)
                             : is_sum(t)
                                 ? (stage == FILLS ? pk_zspgeam : pk_zspgeam_update)(t->ctx, ALPHA, &a, BETA, &b, &out)
                                 : (stage == FILLS ? pk_zspgemm : pk_zspgemm_update)(t->ctx, &a, &b, &out);
    s->out.view.nnz = out.nnz;
    s->out.view.flags = out.flags;
    return status;
}

static pk_status run(test_case *t)
{
    combination *const s = t->state;
    pk_status status = PK_SUCCESS;
    if (stage_of(t) == FILLS && t->timing)
        status = call(t, COUNTS);
    if (stage_of(t) == UPDATES && !s->has_pattern) {
        s->has_pattern = (status = call(t, FILLS)) == PK_SUCCESS;
        upload_array(t, s->out.values);
    }
    return status != PK_SUCCESS ? status : call(t, stage_of(t));
}

#define TESTER(which)                                                                                                  \
    {                                                                                                                  \
        .sweeps = combination_sweeps, .workload = "--matrix stencil:64 --matrix rmat:16", .variant = (which),          \
        .state_bytes = sizeof(combination), .prepare = prepare_combination, .run = run, .check = check_combination,    \
        .add_peers = add_combination_peers, .clean_up = free_combination, .waits = true                                \
    }

const routine_tester pk_zspgemm_count_tester = TESTER(COUNTS);
const routine_tester pk_zspgemm_tester = TESTER(FILLS);
const routine_tester pk_zspgemm_update_tester = TESTER(UPDATES);
const routine_tester pk_zspgeam_count_tester = TESTER(SUMS | COUNTS);
const routine_tester pk_zspgeam_tester = TESTER(SUMS | FILLS);
const routine_tester pk_zspgeam_update_tester = TESTER(SUMS | UPDATES);
