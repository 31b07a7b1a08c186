/* Products across a matrix's lines on the CPU. Each thread adds its part of the entries into a vector of its own, and
 * the vectors are added in order: the bits depend on the number of threads, but not on their timing. */
#include "cpu/batch.h"
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/zterms.h"

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void scatter_avx2(pk_zsparse_product p, pk_span entries, pk_z_scalar_t *restrict sums)
{
    for (int64_t i = 0; i < p.a.length; i++)
        sums[i] = pk_z_zero();
    pk_batch batch;
    for (pk_begin_batches(&batch, &p.a, entries); pk_next_batch(&batch, &p.a);) {
        const pk_z_t *const values = pk_z_values(&p.a) + batch.first;
        for (int64_t i = 0; i < batch.count; i++) {
            const int64_t position = batch.positions[i];
            if (position >= 0)
                sums[position] = pk_z_add(sums[position], pk_z_term(values[i], p.conjugate, p.x[batch.lines[i]]));
        }
    }
}

//% endcall
pk_status pk_zscattered_mv_cpu(pk_context *ctx, const pk_zscattered_mv_problem *p)
{
    const int64_t length = p->a.length;
    const int threads = pk_threads_for_time(ctx, (double)p->a.nnz + (double)length);
    const int parts = (int)pk_clamp(p->a.nnz / length, 1, threads); /* the vectors stay within the entries' number */
    pk_z_scalar_t *sums = NULL;
    PK_SHARE_WORKSPACE({&sums, length, parts * sizeof *sums});
    PK_PARALLEL_FOR(parts, schedule(static))
    for (int part = 0; part < parts; part++)
        PK_FOR_ISA(ctx, scatter)(*p, pk_part_of(p->a.nnz, part, parts), sums + part * length);
    PK_PARALLEL_FOR(pk_threads_for_time(ctx, (double)parts * (double)length), schedule(static))
    for (int64_t i = 0; i < length; i++)
        pk_z_conclude_parts(p, i, sums, length, parts);
    return PK_SUCCESS;
}
