/* Each column in turn receives all that the earlier ones give it, in registers, and then chooses its pivot. */
#include "lapack/getrf/zgetrf.h"
#include "lapack/getrf/zpivot_cpu.h"

PK_INLINE void update_column(pk_z_scratch_matrix a, int64_t m, int64_t j)
{
    const pk_z_scratch_matrix x = pk_z_column_of(a, j);
    pk_z_apply_lower(a, true, false, x, pk_min(j, m), 1);
    for (int64_t first = j; first < m; first += PK_Z_SUMS) {
        pk_z_interleaved sums[PK_Z_SUMS];
        pk_z_load_sums(sums, x, first, m - 1);
        pk_z_join_rows(sums, PK_Z_SUBTRACTED, a, x, first, m - 1, j);
        pk_z_store_sums(sums, x, first, m - 1);
    }
}

PK_INLINE void factor_group(const pk_zgetrf_problem *p, const pk_z_group *group, pk_z_interleaved *scratch)
{
    const pk_z_scratch_matrix a = pk_z_scratch_view(scratch, 1, pk_z_pitch(p->a.rows));
    int failed[PK_Z_LANES] = {0};
    pk_z_move(PK_Z_GATHER, group, p->a, a, NULL);
    pk_z_prefetcher ahead = pk_z_prefetch_next_group(group, p->a, p->a.cols);
    for (int64_t j = 0; j < p->a.cols; j++) {
        pk_z_prefetch_share(&ahead);
        if (j > 0)
            update_column(a, p->a.rows, j);
        if (j >= p->a.rows)
            continue;
        pk_z_index rows[PK_Z_LANES];
        pk_z_choose_pivots(a, p->a.rows, j, rows);
        for (int lane = 0; lane < PK_Z_LANES; lane++)
            p->pivots.first[group->item[lane] * p->pivots.stride + p->offset + j] =
                (int32_t)(p->offset + rows[lane] + 1);
        pk_z_swap_each_lane(a, p->a.cols, j, rows);
        pk_z_interleaved divisor;
        pk_z_assign(&divisor, pk_z_at(a, j, j));
        for (int lane = 0; lane < PK_Z_LANES; lane++) {
            if (pk_z_is_stored_as_zero(pk_z_get(&divisor, lane))) {
                failed[lane] = failed[lane] ? failed[lane] : (int)j + 1;
                if (pk_z_is_zero(pk_z_get(&divisor, lane))) /* and so is the rest of the column */
                    pk_z_put(&divisor, lane, pk_z_one());
            }
        }
        for (int64_t i = j + 1; i < p->a.rows; i++)
            pk_z_divide_by(pk_z_at(a, i, j), &divisor);
    }
    pk_z_move(PK_Z_SCATTER, group, p->a, a, NULL);
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        pk_record_info(p->info + group->item[lane], p->offset, failed[lane]);
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void factor_avx2(const void *problem, pk_span groups, pk_z_interleaved *scratch)
{
    const pk_zgetrf_problem p = *(const pk_zgetrf_problem *)problem;
    for (int64_t index = groups.begin; index < groups.end; index++) {
        const pk_z_group group = pk_z_group_at(index, p.a.count);
        factor_group(&p, &group, scratch);
    }
}

//% endcall
static pk_z_group_kernel *const kernels[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = factor_avx2,
    //% endcall
};

static pk_status leaf(pk_context *ctx, const pk_zgetrf_problem *p)
{
    const pk_z_matrix a = p->a;
    return pk_z_run_groups(
        ctx, (pk_z_group_work){.kernels = kernels,
                               .problem = p,
                               .count = a.count,
                               .entries = pk_z_pitch(a.rows) * a.cols,
                               .operations = (double)a.rows * (double)a.cols * (double)pk_min(a.rows, a.cols) / 2});
}

enum { LEAF_ELEMENTS = PK_Z_CPU_LEAF_ORDER * PK_Z_CPU_LEAF_ORDER };

static bool is_leaf(int64_t rows, int64_t cols)
{
    return rows * cols <= LEAF_ELEMENTS || cols <= PK_Z_BATCH_MULTIPLE || PK_Z_IS_NARROW;
}

pk_status pk_zgetrf_batch_cpu(pk_context *ctx, const pk_zgetrf_problem *p)
{
    const pk_z_matrix a = p->a;
    if (is_leaf(a.rows, a.cols))
        return leaf(ctx, p);
    const int64_t chunk = pk_z_choose_chunk(ctx, a.rows * a.cols, a.count);
    const int64_t entries = pk_max(2 * (int64_t)LEAF_ELEMENTS, pk_z_pitch(a.rows) * PK_Z_BATCH_MULTIPLE);
    return pk_z_getrf_recursively(ctx, p, &(pk_z_getrf_blocking){leaf, is_leaf},
                                  pk_z_groups_need(ctx, entries, a.count), chunk);
}
