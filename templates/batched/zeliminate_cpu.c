/* Each column in turn receives all that the earlier ones give it, in registers, and then chooses its pivot. */
#include "batched/zgroups_cpu.h"

PK_INLINE void update_column(pk_z_grid a, int64_t m, int64_t j)
{
    const pk_z_grid x = pk_z_column_of(a, j);
    pk_z_apply_lower(a, true, false, x, pk_min(j, m), 1);
    for (int64_t first = j; first < m; first += PK_Z_SUMS) {
        pk_z_cell sums[PK_Z_SUMS];
        pk_z_load_sums(sums, x, first, m - 1);
        pk_z_join_rows(sums, PK_Z_SUBTRACTED, a, x, first, m - 1, j);
        pk_z_store_sums(sums, x, first, m - 1);
    }
}

/* The first of the largest, as LAPACK has it. */
PK_INLINE void choose_pivots(pk_z_grid a, int64_t m, int64_t j, pk_z_number *rows)
{
    pk_z_size largest[PK_Z_WAYS];
    PK_EACH_WAY(way)
    {
        largest[way] = pk_z_magnitude(pk_z_get(pk_z_at(a, j, j), way));
        rows[way] = (pk_z_number)j;
    }
    for (int64_t i = j + 1; i < m; i++) {
        PK_EACH_WAY(way)
        {
            const pk_z_size size = pk_z_magnitude(pk_z_get(pk_z_at(a, i, j), way));
            rows[way] = pk_z_choose(size > largest[way], (pk_z_number)i, rows[way]);
            largest[way] = size > largest[way] ? size : largest[way];
        }
    }
}

PK_INLINE void factor_group(const pk_zeliminate_problem *p, const pk_z_group *group, pk_z_cell *room)
{
    const pk_z_grid a = pk_z_grid_of(room, 1, pk_z_pitch(p->m));
    int failed[PK_Z_WAYS] = {0};
    pk_z_move(PK_Z_GATHER, group, p->a, p->m, p->n, pk_z_everything(), a, NULL);
    pk_z_lookahead ahead = pk_z_look_ahead(group, p->a, p->m * p->n, p->count, p->n);
    for (int64_t j = 0; j < p->n; j++) {
        pk_z_ask_for_share(&ahead);
        if (j > 0)
            update_column(a, p->m, j);
        if (j >= p->m)
            continue;
        pk_z_number rows[PK_Z_WAYS];
        choose_pivots(a, p->m, j, rows);
        for (int way = 0; way < PK_Z_WAYS; way++)
            p->pivots.first[group->member[way] * p->pivots.stride + p->done + j] = (int32_t)(p->done + rows[way] + 1);
        pk_z_swap_each_way(a, p->n, j, rows);
        pk_z_cell divisor;
        pk_z_assign(&divisor, pk_z_at(a, j, j));
        for (int way = 0; way < PK_Z_WAYS; way++) {
            if (pk_z_is_stored_as_zero(pk_z_get(&divisor, way))) {
                failed[way] = failed[way] ? failed[way] : (int)j + 1;
                if (pk_z_is_zero(pk_z_get(&divisor, way))) /* and so is the rest of the column */
                    pk_z_put(&divisor, way, pk_z_one());
            }
        }
        for (int64_t i = j + 1; i < p->m; i++)
            pk_z_divide_by(pk_z_at(a, i, j), &divisor);
    }
    pk_z_move(PK_Z_SCATTER, group, p->a, p->m, p->n, pk_z_everything(), a, NULL);
    for (int way = 0; way < PK_Z_WAYS; way++)
        pk_record_info(p->info + group->member[way], p->done, failed[way]);
}

//% call each(avx2=cell_instruction_sets)
PK_TARGET_AVX2 static void factor_avx2(const void *problem, pk_span groups, pk_z_cell *room)
{
    const pk_zeliminate_problem p = *(const pk_zeliminate_problem *)problem;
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

pk_status pk_zeliminate_cpu(pk_context *ctx, const pk_zeliminate_problem *p)
{
    const bool is_large = p->n > PK_Z_NARROWEST_HALF && p->m * p->n > PK_Z_CPU_LEAF_ORDER * PK_Z_CPU_LEAF_ORDER;
    if (is_large && !PK_Z_IS_NARROW) {
        int64_t at_once = 0;
        PK_TRY(pk_z_prepare_halving_cpu(ctx, p->m, p->n, p->count, &at_once));
        return pk_zeliminate_by_halves(ctx, p, at_once);
    }
    const double operations = (double)p->m * (double)p->n * (double)pk_min(p->m, p->n) / 2;
    return pk_z_run_groups(ctx, (pk_z_group_work){kernels, p, p->count, pk_z_pitch(p->m) * p->n, operations});
}
