/* The kernels on vectors, on the CPU. A reduction's shares depend on its length alone, and so do its bits. */
#include "blas/level1/zlevel1_element.h"
#include "cpu/thread_pools.h"
#include "microkernels/cpu/zplanes.h"

enum {
    LEAST_SHARE = 4096,
    MOST_SHARES = 256,
    SHORTEST_VECTORISED = 12,
    SUMS = sizeof(pk_z_acc_t) < 256 ? 256 / sizeof(pk_z_acc_t) : 1, /* that advance together, as vectors */
    FEW_SUMS = (SUMS + 3) / 4,                                      /* for what is left over */
    BLOCK = 1024 * SUMS,                                            /* whose sums start from zero */
};

/* Each kind of axpy has its own loop, which then vectorises. */
PK_INLINE void axpy_span(pk_zaxpy_problem p, pk_span span, int64_t incx, int64_t incy)
{
    if (p.adds)
        for (int64_t i = span.begin; i < span.end; i++)
            pk_z_store(p.y + i * incy, pk_z_added(p.alpha, p.x[i * incx], p.y[i * incy]));
    else if (pk_z_is_one(p.alpha) && incx == 1 && incy == 1)
        memmove(p.y + span.begin, p.x + span.begin, (span.end - span.begin) * sizeof *p.y);
    else if (!pk_z_is_one(p.alpha) && !pk_z_is_zero(p.alpha))
        for (int64_t i = span.begin; i < span.end; i++)
            pk_z_store(p.y + i * incy, pk_z_narrow(pk_z_mul(p.alpha, pk_z_widen(p.x[i * incx]))));
    else
        for (int64_t i = span.begin; i < span.end; i++)
            p.y[i * incy] = pk_z_axpy_element(&p, p.x + i * incx, p.y + i * incy);
}

/* Of a multiple of `height` terms. So many sums stay in vectors of `lanes`, and are joined in pairs at the end. */
PK_INLINE pk_z_scalar_t sum_in_vectors(const pk_z_t *x, int64_t incx, bool conjugate, const pk_z_t *y, int64_t incy,
                                       int64_t count, int height, int lanes)
{
    sum_part sums[SUMS * SUM_PARTS];
    clear_sums(sums, 1, height);
    for (; count > 0; count -= height, x += height * incx, y += height * incy) {
        PK_UNROLL
        for (int first = 0; first < height; first += lanes) {
            const int end = (int)pk_min(first + lanes, height);
            PK_VECTORIZE
            for (int i = first; i < end; i++) {
                const pk_z_acc_t sum = sum_at(sums + i, height);
                put_sum(sums + i, height, pk_z_add_term(sum, x[i * incx], conjugate, y[i * incy]));
            }
        }
    }
    scalar_part totals[SUMS * SCALAR_PARTS];
    return joined_lanes(sums, totals, height);
}

/* Every loop over the sums has a constant length, which keeps them in registers. */
PK_INLINE pk_z_scalar_t sum_block(const pk_z_t *x, int64_t incx, bool conjugate, const pk_z_t *y, int64_t incy,
                                  int64_t count, int lanes)
{
    const int64_t bulk = count < SHORTEST_VECTORISED ? 0 : count / SUMS * SUMS;
    const int64_t rest = count < SHORTEST_VECTORISED ? 0 : (count - bulk) / FEW_SUMS * FEW_SUMS;
    pk_z_acc_t tail = pk_z_acc_zero();
    for (int64_t i = bulk + rest; i < count; i++)
        tail = pk_z_add_term(tail, x[i * incx], conjugate, y[i * incy]);
    pk_z_scalar_t sum = pk_z_finish(tail);
    if (rest > 0)
        sum = pk_z_add(sum,
                       sum_in_vectors(x + bulk * incx, incx, conjugate, y + bulk * incy, incy, rest, FEW_SUMS, lanes));
    return bulk > 0 ? pk_z_add(sum, sum_in_vectors(x, incx, conjugate, y, incy, bulk, SUMS, lanes)) : sum;
}

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void axpy_avx2(const void *problem, int part, int parts)
{
    const pk_zaxpy_problem *const p = problem;
    const pk_span span = parts == 1 ? (pk_span){0, p->n} : pk_part_of(p->n, part, parts);
    if (p->incx == 1 && p->incy == 1)
        axpy_span(*p, span, 1, 1);
    else
        axpy_span(*p, span, p->incx, p->incy);
}

PK_TARGET_AVX2 static void reduce_avx2(const pk_zreduce_problem *p, pk_span span, pk_z_partial *total)
{
    enum { LANES = sizeof(scalar_part) < PK_VECTOR_BYTES_AVX2 ? PK_VECTOR_BYTES_AVX2 / sizeof(scalar_part) : 1 };
    const pk_z_t *const x = p->x + span.begin * p->incx;
    const pk_z_t *const y = p->y + span.begin * p->incy;
    const int64_t count = span.end - span.begin;
    const pk_z_scalar_t sum = p->incx != 1 || p->incy != 1
                                  ? sum_block(x, p->incx, p->conjugate, y, p->incy, count, LANES)
                              : PK_Z_IS_COMPLEX && p->conjugate ? sum_block(x, 1, true, y, 1, count, LANES)
                                                                : sum_block(x, 1, false, y, 1, count, LANES);
    *total = pk_z_needs_rescaling(p, sum) ? pk_z_rescaled(p, span, 1) : (pk_z_partial){sum, 0};
}

//% endcall
static pk_part_function *const axpy_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = axpy_avx2,
    //% endcall
};

static __typeof__(reduce_avx2) *const reduce_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = reduce_avx2,
    //% endcall
};

/* A long span is halved, so that no sum grows until its terms are lost in the rounding. */
pk_z_partial pk_z_reduce_alone(const pk_context *ctx, const pk_zreduce_problem *p, pk_span span)
{
    if (span.end - span.begin <= BLOCK) {
        pk_z_partial total;
        reduce_for[ctx->isa](p, span, &total);
        return total;
    }
    const int64_t middle = span.begin + pk_round_up((span.end - span.begin) / 2, SUMS);
    const pk_z_partial first = pk_z_reduce_alone(ctx, p, (pk_span){span.begin, middle});
    return pk_z_join_partials(first, pk_z_reduce_alone(ctx, p, (pk_span){middle, span.end}));
}

pk_status pk_zaxpy_cpu(pk_context *ctx, const pk_zaxpy_problem *p)
{
    const int threads = pk_threads_for_bytes(ctx, (p->adds ? 3 : 2) * (double)p->n * sizeof(pk_z_t));
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, axpy_for[ctx->isa], p);
    return PK_SUCCESS;
}

typedef struct {
    const pk_context *ctx;
    const pk_zreduce_problem *p;
    int shares;
    pk_z_partial *partials;
} sharing;

static void reduce_shares(const void *job, int part, int parts)
{
    const sharing *const s = job;
    const int64_t n = s->p->n;
    const int64_t each = pk_round_up(pk_divide_up(n, s->shares), SUMS);
    const pk_span mine = pk_part_of(s->shares, part, parts);
    for (int64_t share = mine.begin; share < mine.end; share++)
        s->partials[share] =
            pk_z_reduce_alone(s->ctx, s->p, (pk_span){pk_min(share * each, n), pk_min((share + 1) * each, n)});
}

__attribute__((noinline)) static pk_z_partial reduce_by_shares(const pk_context *ctx, const pk_zreduce_problem *p)
{
    const int shares = (int)pk_min(p->n / LEAST_SHARE, MOST_SHARES);
    const int threads = pk_threads_for_bytes(ctx, (p->is_norm ? 1 : 2) * (double)p->n * sizeof(pk_z_t));
    pk_z_partial partials[MOST_SHARES];
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, reduce_shares, &(sharing){ctx, p, shares, partials});
    pk_z_partial total = {pk_z_zero(), 0};
    for (int share = 0; share < shares; share++)
        total = pk_z_join_partials(total, partials[share]);
    return total;
}

pk_status pk_zreduce_cpu(pk_context *ctx, const pk_zreduce_problem *p)
{
    pk_z_partial total = {pk_z_zero(), 0};
    if (p->n >= 2 * (int64_t)LEAST_SHARE)
        total = reduce_by_shares(ctx, p);
    else if (p->n > 0)
        total = pk_z_reduce_alone(ctx, p, (pk_span){0, p->n});
    pk_z_store_reduction(p, total);
    return PK_SUCCESS;
}
