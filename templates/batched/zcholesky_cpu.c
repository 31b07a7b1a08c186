#include "batched/zgroups_cpu.h"

PK_INLINE void factor_group(const pk_zcholesky_problem *p, const pk_z_group *group, pk_z_cell *room)
{
    const int64_t n = p->order;
    const pk_z_team alone = {0, 1};
    const pk_z_region lower = pk_z_region_of(true, true, false);
    const pk_z_grid a = pk_z_grid_of(room, 1, pk_z_pitch(n));
    pk_z_move(PK_Z_GATHER, group, p->a, n, n, lower, a, NULL);
    for (int64_t left = p->done; left > 0; left -= n) {
        const pk_z_grid finished = pk_z_grid_of(room + n * a.across, 1, a.across);
        pk_z_move(PK_Z_GATHER, group, pk_z_block(p->a, 0, -left), n, pk_min(n, left), pk_z_everything(), finished,
                  NULL);
        pk_z_update_lower(a, n, finished, pk_min(n, left), alone);
    }
    pk_z_lookahead ahead = pk_z_look_ahead(group, p->a, n * n, p->count, pk_divide_up(n, PK_Z_SUMS));
    for (int64_t first = 0; first < n; first += PK_Z_SUMS) {
        pk_z_ask_for_share(&ahead);
        pk_z_factor_panel(a, n, first, alone);
    }
    pk_z_move(PK_Z_SCATTER, group, p->a, n, n, lower, a, NULL);
    pk_z_number failed[PK_Z_WAYS];
    pk_z_find_failures(a, n, failed);
    for (int way = 0; way < PK_Z_WAYS; way++)
        pk_record_info(p->info + group->member[way], p->subtracted + p->done, (int)failed[way]);
}

//% call each(avx2=cell_instruction_sets)
PK_TARGET_AVX2 static void factor_avx2(const void *problem, pk_span groups, pk_z_cell *room)
{
    const pk_zcholesky_problem p = *(const pk_zcholesky_problem *)problem;
    for (int64_t index = groups.begin; index < groups.end; index++) {
        const pk_z_group group = pk_z_group_at(index, p.count);
        factor_group(&p, &group, room);
    }
}

//% endcall
static pk_z_group_kernel *const kernels[] = {
    //% call each(avx2=cell_instruction_sets)
    [PK_ISA_AVX2] = factor_avx2,
    //% endcall
};

pk_status pk_zcholesky_cpu(pk_context *ctx, const pk_zcholesky_problem *p)
{
    const int64_t n = p->order;
    if (n > PK_Z_CPU_LEAF_ORDER && !PK_Z_IS_NARROW) {
        int64_t at_once = 0;
        PK_TRY(pk_z_prepare_halving_cpu(ctx, n, n, p->count, &at_once));
        return pk_zcholesky_by_halves(ctx, p, at_once);
    }
    const double operations = (double)n * (double)n * ((double)n / 6 + (double)p->done / 2);
    return pk_z_run_groups(
        ctx, (pk_z_group_work){kernels, p, p->count, (p->done > 0 ? 2 : 1) * pk_z_pitch(n) * n, operations});
}
