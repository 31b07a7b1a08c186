//% set serves_narrow_types = false
#include "lapack/gesvd/zgesvd.h"
#include "lapack/gesvd/zgesvj_interleaved.h"
#include "microkernels/cpu/zinterleaved_batch.h"

//% call each(avx2=instruction_sets if type.builtin else instruction_sets_to_avx2)
PK_TARGET_AVX2 static void orthogonalise_avx2(const void *problem, pk_span groups, pk_z_interleaved *scratch)
{
    const pk_zsingular_problem p = *(const pk_zsingular_problem *)problem;
    const int width = pk_z_width_for(PK_VECTOR_BYTES_AVX2);
    const int64_t pitch = pk_z_pitch(p.w.rows + p.v.rows);
    pk_z_gesvj_state s = {.w = pk_z_scratch_view(scratch, 1, pitch),
                          .v = pk_z_scratch_view(scratch + p.w.rows, 1, pitch),
                          .rows = p.w.rows,
                          .cols = p.w.cols,
                          .v_rows = p.v.rows,
                          .team = {0, 1}};
    for (int64_t index = groups.begin; index < groups.end; index++) {
        const pk_z_group group = pk_z_group_at(index, p.w.count);
        for (int operand = 0; operand < 1 + (p.has_start && s.v_rows > 0); operand++)
            pk_z_move(PK_Z_GATHER, &group, operand ? p.v : p.w, operand ? s.v : s.w, NULL);
        pk_z_gesvj(width, &s, p.has_start);
        pk_z_store_squares(&s, p.found, group.item);
        for (int operand = 0; operand < 1 + (s.v_rows > 0); operand++)
            pk_z_move(PK_Z_SCATTER, &group, operand ? p.v : p.w, operand ? s.v : s.w, NULL);
    }
}

//% endcall
static pk_z_group_kernel *const kernels[] = {
    //% call each(avx2=instruction_sets if type.builtin else instruction_sets_to_avx2)
    [PK_ISA_AVX2] = orthogonalise_avx2,
    //% endcall
};

/* Measured on two Zen 5 cores. */
bool pk_zgesvj_is_small_cpu(int64_t rows, int64_t cols)
{
    enum { LARGEST = PK_Z_IS_COMPLEX ? 14 : 32 };
    return cols <= LARGEST && rows <= 2 * cols + 8;
}

pk_status pk_zgesvj_cpu(pk_context *ctx, const pk_zsingular_problem *p)
{
    const int64_t rows = p->w.rows + p->v.rows;
    const int64_t n = p->w.cols;
    return pk_z_run_groups(ctx, (pk_z_group_work){.kernels = kernels,
                                                  .has_avx512 = PK_Z_IS_BUILTIN,
                                                  .problem = p,
                                                  .count = p->w.count,
                                                  .entries = pk_z_pitch(rows) * n,
                                                  .operations = (double)(n * n * (12 * rows + 100))});
}
