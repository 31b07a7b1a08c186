#include "batched/zgroups_cpu.h"

enum { SLICE = 16 }; /* columns of B that are in the room at once */

PK_INLINE void interchange_cells(const pk_zsubstitute_problem *p, const pk_z_group *group, pk_z_grid b, int64_t columns)
{
    pk_fault checked = PK_NO_FAULT;
    for (int64_t step = 0; step < p->order; step++) {
        const int64_t row = p->pivots_last ? p->order - 1 - step : step;
        pk_z_number others[PK_Z_WAYS];
        for (int way = 0; way < PK_Z_WAYS; way++)
            others[way] = (pk_z_number)pk_pivot_of(p->pivots, group->member[way], row, p->order, &checked);
        pk_z_swap_each_way(b, columns, row, others);
    }
}

PK_INLINE void substitute_group(const pk_zsubstitute_problem *p, const pk_z_group *group, pk_z_grid a, pk_z_grid b)
{
    pk_z_lookahead ahead =
        pk_z_look_ahead(group, p->b, p->order * p->columns, p->count, 2 * pk_min(p->order, p->columns));
    for (int64_t first = 0; first < p->columns; first += SLICE) {
        const int64_t columns = pk_min(SLICE, p->columns - first);
        pk_z_move(PK_Z_GATHER, group, pk_z_block(p->b, 0, first), p->order, columns, pk_z_everything(), b, &ahead);
        if (p->pivots.first && !p->pivots_last)
            interchange_cells(p, group, b, columns);
        pk_z_substitute_columns(p, a, b, columns);
        if (p->pivots.first && p->pivots_last)
            interchange_cells(p, group, b, columns);
        pk_z_move(PK_Z_SCATTER, group, pk_z_block(p->b, 0, first), p->order, columns, pk_z_everything(), b, &ahead);
    }
}

//% call each(avx2=cell_instruction_sets)
PK_TARGET_AVX2 static void substitute_avx2(const void *problem, pk_span groups, pk_z_cell *room)
{
    const pk_zsubstitute_problem p = *(const pk_zsubstitute_problem *)problem;
    const pk_z_grid a = pk_z_grid_of(room, 1, p.order);
    for (int64_t index = groups.begin; index < groups.end; index++) {
        const pk_z_group group = pk_z_group_at(index, p.count);
        pk_z_lookahead ahead = pk_z_look_ahead(&group, p.a, p.order * p.order, p.count, p.order);
        if (index == groups.begin || p.a.stride != 0)
            pk_z_move(PK_Z_GATHER, &group, p.a, p.order, p.order, pk_z_triangles_region(&p), a, &ahead);
        substitute_group(&p, &group, a, pk_z_grid_of(room + p.order * p.order, 1, p.order));
    }
}

//% endcall
static pk_z_group_kernel *const kernels[] = {
    //% call each(avx2=cell_instruction_sets)
    [PK_ISA_AVX2] = substitute_avx2,
    //% endcall
};

static pk_status check_pivots(pk_context *ctx, const pk_zsubstitute_problem *p)
{
    const int64_t lists = p->pivots.stride == 0 ? 1 : p->count;
    pk_fault fault = PK_NO_FAULT;
    PK_PARALLEL_FOR(pk_threads_for_time(ctx, (double)lists * (double)p->order / 2), reduction(min : fault))
    for (int64_t member = 0; member < lists; member++)
        for (int64_t row = 0; row < p->order; row++)
            pk_pivot_of(p->pivots, member, row, p->order, &fault);
    return pk_report_fault(ctx, fault);
}

pk_status pk_zsubstitute_cpu(pk_context *ctx, const pk_zsubstitute_problem *p)
{
    if (p->pivots.first)
        PK_TRY(check_pivots(ctx, p));
    if (p->order > PK_Z_CPU_LEAF_ORDER && !PK_Z_IS_NARROW) {
        int64_t at_once = 0;
        PK_TRY(pk_z_prepare_halving_cpu(ctx, p->order, pk_max(p->order, p->columns), p->count, &at_once));
        return pk_zsubstitute_by_halves(ctx, p, at_once);
    }
    const double operations = (double)p->order * (double)p->order * (double)p->columns;
    return pk_z_run_groups(
        ctx, (pk_z_group_work){kernels, p, p->count, p->order * (p->order + pk_min(SLICE, p->columns)), operations});
}

pk_status pk_zinterchange_cpu(pk_context *ctx, const pk_zinterchange_problem *p)
{
    PK_PARALLEL_FOR(pk_threads_for_time(ctx, (double)p->count * (double)p->columns * (double)(p->end - p->begin)), )
    for (int64_t member = 0; member < p->count; member++) {
        pk_fault checked = PK_NO_FAULT;
        pk_z_interchange_rows(p, member, (pk_span){0, p->columns}, &checked);
    }
    return PK_SUCCESS;
}
