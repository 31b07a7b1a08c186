/* The kernels on vectors, on the CPU. A reduction's shares depend on its length alone, and so do its bits. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "vector/zelementwise.h"

enum {
    LEAST_SHARE = 4096,
    MOST_SHARES = 256,
    SUMS = sizeof(pk_z_acc_t) < 128 ? 128 / sizeof(pk_z_acc_t) : 1 /* that advance together, as vectors */
};

PK_INLINE void map_span(pk_zmap_problem p, pk_span span, int64_t incx, int64_t incy)
{
    for (int64_t i = span.begin; i < span.end; i++)
        p.y[i * incy] = pk_z_mapped(&p, p.x + i * incx, p.y + i * incy);
}

PK_INLINE pk_z_scalar_t sum_span(pk_zreduce_problem p, pk_span span, int64_t incx, int64_t incy)
{
    pk_z_acc_t sums[SUMS];
    for (int s = 0; s < SUMS; s++)
        sums[s] = pk_z_acc_zero();
    int64_t i = span.begin;
    for (; i + SUMS <= span.end; i += SUMS) {
        PK_VECTORIZE
        for (int s = 0; s < SUMS; s++)
            sums[s] = pk_z_add_term(sums[s], p.x[(i + s) * incx], p.conjugate, p.y[(i + s) * incy]);
    }
    pk_z_acc_t rest = pk_z_acc_zero();
    for (; i < span.end; i++)
        rest = pk_z_add_term(rest, p.x[i * incx], p.conjugate, p.y[i * incy]);
    pk_z_scalar_t sum = pk_z_finish(rest);
    for (int s = 0; s < SUMS; s++)
        sum = pk_z_add(sum, pk_z_finish(sums[s]));
    return sum;
}

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void map_avx2(const pk_zmap_problem *p, pk_span span)
{
    if (p->incx == 1 && p->incy == 1)
        map_span(*p, span, 1, 1);
    else
        map_span(*p, span, p->incx, p->incy);
}

PK_TARGET_AVX2 static pk_z_partial reduce_avx2(const pk_zreduce_problem *p, pk_span span)
{
    const pk_z_scalar_t sum =
        p->incx == 1 && p->incy == 1 ? sum_span(*p, span, 1, 1) : sum_span(*p, span, p->incx, p->incy);
    return pk_z_needs_rescaling(p, sum) ? pk_z_rescaled(p, span, 1) : (pk_z_partial){sum, 0};
}

//% endcall
static __typeof__(map_avx2) *const map_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = map_avx2,
    //% endcall
};

static __typeof__(reduce_avx2) *const reduce_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = reduce_avx2,
    //% endcall
};

pk_z_partial pk_z_reduce_alone(const pk_context *ctx, const pk_zreduce_problem *p, pk_span span)
{
    return reduce_for[ctx->isa](p, span);
}

static int threads_for(const pk_context *ctx, int64_t n)
{
    return pk_threads_for_bytes(ctx, (double)n * sizeof(pk_z_t));
}

pk_status pk_zmap_cpu(pk_context *ctx, const pk_zmap_problem *p)
{
    const int threads = threads_for(ctx, p->n);
    PK_EACH_PART(ctx, threads, map_for[ctx->isa](p, pk_part_of(p->n, part, threads)));
    return PK_SUCCESS;
}

pk_status pk_zreduce_cpu(pk_context *ctx, const pk_zreduce_problem *p)
{
    const int shares = (int)pk_clamp(p->n / LEAST_SHARE, 1, MOST_SHARES);
    pk_z_partial partials[MOST_SHARES];
    PK_PARALLEL_FOR(shares > 1 ? threads_for(ctx, p->n) : 1, schedule(static))
    for (int share = 0; share < shares; share++)
        partials[share] = pk_z_reduce_alone(ctx, p, pk_part_of(p->n, share, shares));
    pk_z_partial total = {pk_z_zero(), 0};
    for (int share = 0; share < shares; share++)
        total = pk_z_join(total, partials[share]);
    pk_z_store_reduction(p, total);
    return PK_SUCCESS;
}
