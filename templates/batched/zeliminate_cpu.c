/* Each column in turn receives all that the earlier ones give it, in registers, and then chooses its pivot. */
#include "batched/zgroups_cpu.h"

/* As wide as a size, so that both vectorise alike. */
typedef __typeof__(_Generic((pk_z_size)0, float : (int32_t)0, default : (int64_t)0)) row_number;

PK_INLINE void update_column(pk_z_grid a, int64_t m, int64_t j)
{
    const pk_z_grid x = pk_z_grid_of(pk_z_at(a, 0, j), a.down, 0);
    pk_z_solve_lower(a, true, x, pk_min(j, m));
    for (int64_t first = j; first < m; first += PK_Z_SUMS) {
        pk_z_cell sums[PK_Z_SUMS];
        pk_z_load_sums(sums, x, first, m - 1);
        pk_z_join_rows(sums, PK_Z_SUBTRACTED, a, x, first, m - 1, j);
        pk_z_store_sums(sums, x, first, m - 1);
    }
}

/* The first of the largest, as LAPACK has it. */
PK_INLINE void choose_pivots(pk_z_grid a, int64_t m, int64_t j, row_number *rows)
{
    pk_z_size largest[PK_Z_WAYS];
    PK_EACH_WAY(way)
    {
        largest[way] = pk_z_magnitude(pk_z_get(pk_z_at(a, j, j), way));
        rows[way] = (row_number)j;
    }
    for (int64_t i = j + 1; i < m; i++) {
        PK_EACH_WAY(way)
        {
            const pk_z_size size = pk_z_magnitude(pk_z_get(pk_z_at(a, i, j), way));
            const row_number is_larger = -(row_number)(size > largest[way]);
            rows[way] = ((row_number)i & is_larger) | (rows[way] & ~is_larger);
            largest[way] = size > largest[way] ? size : largest[way];
        }
    }
}

PK_INLINE void factor_group(const pk_zeliminate_problem *p, const pk_z_group *group, pk_z_cell *room)
{
    const pk_z_grid a = pk_z_grid_of(room, p->n, 1);
    int failed[PK_Z_WAYS] = {0};
    pk_z_move(PK_Z_GATHER, group, p->a, p->m, p->n, pk_z_everything(), a);
    for (int64_t j = 0; j < p->n; j++) {
        if (j > 0)
            update_column(a, p->m, j);
        if (j >= p->m)
            continue;
        row_number rows[PK_Z_WAYS];
        choose_pivots(a, p->m, j, rows);
        for (int way = 0; way < PK_Z_WAYS; way++) {
            p->pivots.first[group->member[way] * p->pivots.stride + p->done + j] = (int32_t)(p->done + rows[way] + 1);
            pk_z_swap_rows(a, p->n, way, j, rows[way]);
        }
        pk_z_cell divisor;
        pk_z_assign(&divisor, pk_z_at(a, j, j));
        for (int way = 0; way < PK_Z_WAYS; way++) {
            if (pk_z_is_zero(pk_z_get(&divisor, way))) { /* and so is the rest of the column */
                pk_z_put(&divisor, way, pk_z_one());
                failed[way] = failed[way] ? failed[way] : (int)j + 1;
            }
        }
        for (int64_t i = j + 1; i < p->m; i++)
            pk_z_divide_by(pk_z_at(a, i, j), &divisor);
    }
    pk_z_move(PK_Z_SCATTER, group, p->a, p->m, p->n, pk_z_everything(), a);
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
    return pk_z_run_groups(ctx, (pk_z_group_work){kernels, p, p->count, p->m * p->n, operations});
}
