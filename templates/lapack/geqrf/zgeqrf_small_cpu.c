//% set serves_narrow_types = false
#include "lapack/geqrf/zgeqrf.h"
#include "lapack/geqrf/zgeqrf_interleaved.h"
#include "microkernels/cpu/zinterleaved_batch.h"

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void factor_avx2(const void *problem, pk_span groups, pk_z_interleaved *scratch)
{
    const pk_zgeqrf_problem p = *(const pk_zgeqrf_problem *)problem;
    const pk_z_scratch_matrix a = pk_z_scratch_view(scratch, 1, pk_z_pitch(p.a.rows));
    const pk_z_scratch_matrix tau = pk_z_column_of(a, p.a.cols);
    for (int64_t index = groups.begin; index < groups.end; index++) {
        const pk_z_group group = pk_z_group_at(index, p.a.count);
        pk_z_move(PK_Z_GATHER, &group, p.a, a, NULL);
        pk_z_geqr2(a, p.a.rows, p.a.cols, tau, (pk_z_team){0, 1});
        pk_z_prefetcher ahead = pk_z_prefetch_next_group(&group, p.a, p.a.cols);
        pk_z_move(PK_Z_SCATTER, &group, p.a, a, &ahead);
        pk_z_move(PK_Z_SCATTER, &group, p.tau, tau, NULL);
    }
}

//% endcall
static pk_z_group_kernel *const kernels[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = factor_avx2,
    //% endcall
};

bool pk_zgeqrf_is_small_cpu(int64_t rows, int64_t cols)
{
    return pk_z_pitch(rows) * (cols + 1) <= (PK_Z_CPU_LEAF_ORDER + 1) * (PK_Z_CPU_LEAF_ORDER + 1);
}

pk_status pk_zgeqrf_small_cpu(pk_context *ctx, const pk_zgeqrf_problem *p)
{
    const pk_z_matrix a = p->a;
    return pk_z_run_groups(ctx, (pk_z_group_work){.kernels = kernels,
                                                  .problem = p,
                                                  .count = a.count,
                                                  .entries = pk_z_pitch(a.rows) * (a.cols + 1),
                                                  .operations = (double)(a.rows * a.cols * p->tau.rows)});
}
