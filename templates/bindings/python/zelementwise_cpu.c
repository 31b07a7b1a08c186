#include "cpu/thread_pools.h"
#include "microkernels/zinterleaved.h"
#include "python/zelementwise.h"

typedef struct {
    pk_operation operation;
    const pk_strided *arrays;
} elementwise_job;

/* Infinity times zero is NaN, which a sum keeps. */
PK_INLINE bool are_finite(const pk_z_t *x, int64_t length)
{
    pk_z_interleaved sums;
    PK_LANEWISE(&sums, pk_z_zero());
    for (; length >= PK_Z_LANES; length -= PK_Z_LANES, x += PK_Z_LANES)
        PK_LANEWISE(&sums, pk_z_multiply_add(pk_z_get(&sums, lane), pk_z_widen(x[lane]), pk_z_zero()));
    bool all = true;
    for (int lane = 0; lane < PK_Z_LANES; lane++)
        all &= pk_z_is_zero(pk_z_get(&sums, lane)) && (lane >= length || pk_z_is_finite(pk_z_widen(x[lane])));
    return all;
}

PK_INLINE void operate_on_run(pk_operation operation, const pk_strided *p, pk_strided_place place, int64_t length)
{
    const int64_t to = p->axis[0].stride[PK_OUTPUT];
    const int64_t first = p->axis[0].stride[PK_FIRST_INPUT];
    const int64_t second = p->axis[0].stride[PK_SECOND_INPUT];
    if (operation == PK_FLAG_NONFINITE && first == sizeof(pk_z_t) &&
        are_finite((const pk_z_t *)place.data[PK_FIRST_INPUT], length))
        return;
    for (const int64_t end = place.index[0] + length; place.index[0] < end; place.index[0]++) {
        pk_z_operate(operation, place);
        place.data[PK_OUTPUT] += to;
        place.data[PK_FIRST_INPUT] += first;
        place.data[PK_SECOND_INPUT] += second;
    }
}

PK_INLINE void operate_on_span(pk_operation operation, const pk_strided *p, pk_span span)
{
    const pk_strided walk = *p; /* which no store can change */
    PK_EACH_RUN(&walk, span, operate_on_run(operation, &walk, place, length));
}

/* Those that come before every factorisation get loops of their own. */
//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void operate_avx2(const void *argument, int part, int parts)
{
    const elementwise_job *const job = argument;
    const pk_span span = pk_part_of(job->arrays->size, part, parts);
    if (job->operation == PK_TRIL)
        operate_on_span(PK_TRIL, job->arrays, span);
    else if (job->operation == PK_TRIU)
        operate_on_span(PK_TRIU, job->arrays, span);
    else if (job->operation == PK_FLAG_NONFINITE)
        operate_on_span(PK_FLAG_NONFINITE, job->arrays, span);
    else
        operate_on_span(job->operation, job->arrays, span);
}
//% endcall
static pk_part_function *const operate_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = operate_avx2,
    //% endcall
};

pk_status pk_zelementwise_cpu(pk_context *ctx, pk_operation operation, const pk_strided *p)
{
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, pk_threads_for_bytes(ctx, 2.0 * (double)p->size * sizeof(pk_z_t)),
                 operate_for[pk_min(ctx->isa, PK_ISA_AVX2)], &(elementwise_job){operation, p});
    return PK_SUCCESS;
}
