/* The inverses of small interleaved matrices, by Gauss-Jordan elimination in place. */
//% set serves_narrow_types = false
#include "core/zbatch_loop.h"
#include "lapack/getrf/zpivot_cpu.h"
#include "lapack/getri/zgetri.h"

enum { LARGEST_ORDER = 32 }; /* beyond it the entries outgrow the first-level cache, and LU's blocked sums are faster */

/* Makes column k that of the identity, and keeps the inverse's column in its place. */
PK_INLINE void eliminate(pk_z_scratch_matrix a, int64_t n, int64_t k)
{
    pk_z_interleaved pivot;
    pk_z_interleaved factors[LARGEST_ORDER];
    for (int64_t i = 0; i < n; i++) {
        pk_z_assign(factors + i, pk_z_at(a, i, k));
        PK_LANEWISE(pk_z_at(a, i, k), pk_z_zero());
    }
    pk_z_assign(&pivot, factors + k);
    PK_LANEWISE(pk_z_at(a, k, k), pk_z_one());
    for (int64_t j = 0; j < n; j++) {
        pk_z_interleaved quotient;
        pk_z_assign(&quotient, pk_z_at(a, k, j));
        pk_z_divide_by(&quotient, &pivot);
        for (int64_t i = 0; i < n; i++)
            pk_z_join(pk_z_at(a, i, j), PK_Z_SUBTRACTED, factors + i, &quotient);
        pk_z_assign(pk_z_at(a, k, j), &quotient);
    }
}

PK_INLINE void invert_group(const pk_zgeinv_problem *p, const pk_z_group *group, pk_z_interleaved *scratch)
{
    const int64_t n = p->a.rows;
    const pk_z_scratch_matrix a = pk_z_scratch_view(scratch, 1, pk_z_pitch(n));
    pk_z_index rows[LARGEST_ORDER][PK_Z_LANES];
    int32_t failed[PK_Z_LANES] = {0};
    pk_z_move(PK_Z_GATHER, group, p->a, a, NULL);
    pk_z_prefetcher ahead = pk_z_prefetch_next_group(group, p->a, n);
    for (int64_t k = 0; k < n; k++) {
        pk_z_prefetch_share(&ahead);
        pk_z_choose_pivots(a, n, k, rows[k]);
        pk_z_swap_each_lane(a, n, k, rows[k]);
        for (int lane = 0; lane < PK_Z_LANES; lane++) {
            if (pk_z_is_zero(pk_z_get(pk_z_at(a, k, k), lane))) {
                failed[lane] = failed[lane] ? failed[lane] : (int32_t)k + 1;
                pk_z_put(pk_z_at(a, k, k), lane, pk_z_one());
            }
        }
        eliminate(a, n, k);
    }
    for (int64_t k = n - 2; k >= 0; k--) /* the swaps of rows come back as swaps of the inverse's columns */
        pk_z_swap_each_lane(pk_z_scratch_view(scratch, a.col_stride, 1), n, k, rows[k]);
    pk_z_move(PK_Z_SCATTER, group, p->a, a, NULL);
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        p->info[group->item[lane]] = failed[lane];
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void invert_avx2(const void *problem, pk_span groups, pk_z_interleaved *scratch)
{
    const pk_zgeinv_problem p = *(const pk_zgeinv_problem *)problem;
    for (int64_t index = groups.begin; index < groups.end; index++) {
        const pk_z_group group = pk_z_group_at(index, p.a.count);
        invert_group(&p, &group, scratch);
    }
}

//% endcall
static pk_z_group_kernel *const kernels[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = invert_avx2,
    //% endcall
};

static pk_status invert_one(pk_context *ctx, const void *problem, int64_t index)
{
    const pk_zgeinv_problem *const p = problem;
    const pk_z_matrix a = pk_z_matrix_of_batch(p->a, index);
    pk_z_matrix lu = pk_z_packed(NULL, a.rows, a.rows, 1);
    pk_pivots pivots = {NULL, 0};
    PK_TAKE_WORKSPACE({&lu.data, a.rows * a.rows, sizeof *lu.data}, {&pivots.first, a.rows, sizeof *pivots.first});
    PK_TRY(pk_z_lacpy(ctx, a, lu));
    PK_TRY(pk_z_getrf(ctx, lu, pivots.first));
    p->info[index] = pk_z_first_zero_pivot(lu);
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), a));
    return pk_z_getrs(ctx, PK_NO_TRANS, lu, pivots, a);
}

static pk_need need_of_one(const pk_context *ctx, const void *problem)
{
    const int64_t n = ((const pk_zgeinv_problem *)problem)->a.rows;
    const pk_need callees = pk_need_either(pk_z_trsm_need(ctx, n), pk_zgetrf_panel_need_cpu(ctx, n));
    return pk_need_above(n * n * (int64_t)sizeof(pk_z_t), pk_need_above(n * (int64_t)sizeof(int32_t), callees));
}

pk_status pk_zgeinv_cpu(pk_context *ctx, const pk_zgeinv_problem *p)
{
    const int64_t n = p->a.rows;
    if (n > LARGEST_ORDER && pk_z_suits_triangular_loop(ctx, false, p->a))
        return pk_z_loop_over_batch(ctx, p->a, 3 * n, invert_one, need_of_one, p);
    if (n > LARGEST_ORDER)
        return pk_z_geinv_by_factors(ctx, p->a, p->info);
    return pk_z_run_groups(ctx, (pk_z_group_work){.kernels = kernels,
                                                  .problem = p,
                                                  .count = p->a.count,
                                                  .entries = pk_z_pitch(n) * n,
                                                  .operations = (double)(n * n * n)});
}
