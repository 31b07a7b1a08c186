/* Skinny products, whose C has only a few columns or rows. Threads share out the longer side. If that is short too, the
 * inner dimension is cut into shares, which depend on the sizes alone, and so do the bits. */
#include "blas/gemm/zgemm_cpu.h"
#include "microkernels/cpu/zwiden.h"

enum {
    MOST_SHARES = 64,
    LEAST_SHARE = 16384, /* elements of A */
    LEAST_STEPS = 256,   /* of a share */
    SHARED_SUMS = (64 << 10) / sizeof(pk_z_scalar_t),
};

/* C = alpha A B + beta C, where C has no more columns than rows. A conjugated A is multiplied as it lies, by the
 * conjugate of B, and the sums are conjugated. */
typedef struct {
    pk_z_skinny_block whole;
    pk_z_strided c;
    const pk_zgemm_problem *given;
    bool conjugates_sums;
    pk_z_skinny_kernel *kernel;
    void (*update)(const void *job, pk_span rows, pk_z_scalar_t *sums);
    int shares;
    pk_z_scalar_t *shared; /* [share][block of rows][column][row] */
    char *scratch;         /* for each thread: the sums of a later part of k, and then the kernel's own */
} job;

enum {
    SHARED_BYTES = (SHARED_SUMS * sizeof(pk_z_scalar_t) / PK_CACHE_LINE + 1) * PK_CACHE_LINE,
    PART_BYTES = (PK_Z_MOST_SKINNY_SUMS * sizeof(pk_z_scalar_t) / PK_CACHE_LINE + 1) * PK_CACHE_LINE,
};

static int64_t bytes_for_a_thread(void) { return PART_BYTES + pk_z_skinny_kernel_bytes(); }

int64_t pk_z_skinny_scratch_bytes(void) { return SHARED_BYTES + bytes_for_a_thread(); }

PK_INLINE void update_scalars(pk_z_scalar_t *restrict c, int64_t apart, pk_z_scalar_t beta, const pk_z_scalar_t *sums,
                              int64_t count)
{
    if (pk_z_is_zero(beta))
        for (int64_t i = 0; i < count; i++)
            c[i * apart] = sums[i];
    else
        for (int64_t i = 0; i < count; i++)
            c[i * apart] = pk_z_add(sums[i], pk_z_times(beta, c[i * apart]));
}

//% call each(avx2=instruction_sets)
/* It spoils the sums. */
PK_TARGET_AVX2 static void update_avx2(const void *given, pk_span rows, pk_z_scalar_t *sums)
{
    const job *const work = given;
    const pk_z_scalar_t alpha = work->given->alpha;
    const pk_z_scalar_t beta = work->given->beta;
    const bool holds_scalars = !PK_Z_IS_NARROW || work->given->c.holds_scalars;
    const int64_t count = rows.end - rows.begin;
    const int64_t apart = work->c.row_stride;
    for (int64_t i = 0; PK_Z_IS_COMPLEX && work->conjugates_sums && i < count * work->whole.n; i++)
        sums[i] = pk_z_conj(sums[i]);
    for (int64_t i = 0; !pk_z_is_one(alpha) && i < count * work->whole.n; i++)
        sums[i] = pk_z_mul(alpha, sums[i]);
    for (int64_t j = 0; j < work->whole.n; j++, sums += count) {
        const int64_t first = rows.begin * apart + j * work->c.col_stride;
        if (holds_scalars && apart == 1)
            update_scalars((pk_z_scalar_t *)work->c.data + first, 1, beta, sums, count);
        else if (holds_scalars)
            update_scalars((pk_z_scalar_t *)work->c.data + first, apart, beta, sums, count);
        if (holds_scalars)
            continue;
        pk_z_t *const c = (pk_z_t *)work->c.data + first;
        pk_z_t run[PK_Z_IS_NARROW ? PK_Z_MOST_SKINNY_SUMS : 1];
        for (int64_t i = 0; !pk_z_is_zero(beta) && i < count; i++)
            sums[i] = pk_z_add(sums[i], pk_z_times(beta, pk_z_widen(c[i * apart])));
        pk_z_narrow_run_avx2(sums, apart == 1 ? c : run, count);
        for (int64_t i = 0; apart != 1 && i < count; i++)
            c[i * apart] = run[i];
    }
}

//% endcall
static __typeof__(update_avx2) *const update_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = update_avx2,
    //% endcall
};

static void add_sums(pk_z_scalar_t *restrict to, const pk_z_scalar_t *from, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        to[i] = pk_z_add(to[i], from[i]);
}

/* A coarse type's long sum is added in parts, so that it does not stall. */
static void sum_block(const job *work, int thread, pk_span rows, pk_span steps, pk_z_scalar_t *sums)
{
    const int64_t most = PK_Z_IS_COARSE ? PK_Z_LONGEST_SUM : steps.end;
    char *const mine = work->scratch ? work->scratch + thread * bytes_for_a_thread() : NULL;
    for (int64_t step = steps.begin; step < steps.end; step += most) {
        pk_z_skinny_block at = work->whole;
        at.m = rows.end - rows.begin;
        at.k = pk_min(most, steps.end - step);
        at.a.data += rows.begin * at.a.row_stride + step * at.a.col_stride;
        at.b.data += step * at.b.row_stride;
        at.sums = step == steps.begin ? sums : (void *)mine;
        at.scratch = mine ? mine + PART_BYTES : NULL;
        work->kernel(&at);
        if (step > steps.begin)
            add_sums(sums, at.sums, at.m * at.n);
    }
}

static pk_span block_from(const job *work, int64_t first, int64_t end)
{
    const bool fits = (end - first) * work->whole.n <= PK_Z_MOST_SKINNY_SUMS;
    return (pk_span){first,
                     fits ? end : first + PK_Z_MOST_SKINNY_SUMS / work->whole.n / PK_Z_SKINNY_ROWS * PK_Z_SKINNY_ROWS};
}

static void multiply_rows(const void *given, int part, int parts)
{
    const job *const work = given;
    const int64_t m = work->whole.m;
    const pk_span chunks = parts == 1 ? (pk_span){0, m} : pk_part_of(pk_divide_up(m, PK_Z_SKINNY_ROWS), part, parts);
    const int64_t end = pk_min(chunks.end * PK_Z_SKINNY_ROWS, m);
    _Alignas(PK_CACHE_LINE) pk_z_scalar_t sums[PK_Z_MOST_SKINNY_SUMS];
    for (pk_span rows = {0, chunks.begin * PK_Z_SKINNY_ROWS}; rows.end < end;) {
        rows = block_from(work, rows.end, end);
        sum_block(work, part, rows, (pk_span){0, work->whole.k}, sums);
        work->update(work, rows, sums);
    }
}

/* A thread sums in a place of its own, as neighbouring shares may have a cache line in common. */
static void sum_shares(const void *given, int part, int parts)
{
    const job *const work = given;
    const pk_z_skinny_block *const whole = &work->whole;
    const pk_span mine = pk_part_of(work->shares, part, parts);
    _Alignas(PK_CACHE_LINE) pk_z_scalar_t sums[PK_Z_MOST_SKINNY_SUMS];
    for (int64_t share = mine.begin; share < mine.end; share++) {
        for (pk_span rows = {0, 0}; rows.end < whole->m;) {
            rows = block_from(work, rows.end, whole->m);
            sum_block(work, part, rows, pk_part_of(whole->k, share, work->shares), sums);
            memcpy(work->shared + (share * whole->m + rows.begin) * whole->n, sums,
                   (rows.end - rows.begin) * whole->n * sizeof *sums);
        }
    }
}

static void multiply_by_shares(const pk_context *ctx, const job *work, int threads)
{
    const int64_t each = work->whole.m * work->whole.n;
    pk_run_parts(ctx, PK_Z_HAS_CBLAS, threads, sum_shares, work);
    for (int share = 1; share < work->shares; share++)
        add_sums(work->shared, work->shared + share * each, each);
    for (pk_span rows = {0, 0}; rows.end < work->whole.m;) {
        rows = block_from(work, rows.end, work->whole.m);
        work->update(work, rows, work->shared + rows.begin * work->whole.n);
    }
}

static pk_status multiply(const pk_context *ctx, job *work, int threads, char *scratch)
{
    work->shared = (void *)scratch;
    work->scratch = scratch ? scratch + SHARED_BYTES : NULL;
    if (work->shares > 1)
        multiply_by_shares(ctx, work, threads);
    else
        pk_run_parts(ctx, PK_Z_HAS_CBLAS, work->whole.m > PK_Z_SKINNY_ROWS ? threads : 1, multiply_rows, work);
    return PK_SUCCESS;
}

/* A power of two, so that most teams get equal parts. They are used if they are more than the chunks of rows. */
static int shares_for(const pk_z_skinny_block *p)
{
    int64_t shares = 1;
    while (PK_Z_SPLITS_SUMS && shares < MOST_SHARES && p->m * p->k >= 2 * shares * LEAST_SHARE &&
           p->k >= 2 * shares * LEAST_STEPS && 2 * shares * p->m * p->n <= SHARED_SUMS)
        shares *= 2;
    return shares * PK_Z_SKINNY_ROWS > p->m ? (int)shares : 1;
}

PK_INLINE pk_z_strided strides_of(const pk_z_matrix *x, bool transposes)
{
    return transposes ? (pk_z_strided){x->data, x->col_stride, x->row_stride}
                      : (pk_z_strided){x->data, x->row_stride, x->col_stride};
}

pk_status pk_z_multiply_skinny(pk_context *ctx, const pk_zgemm_problem *p, void *scratch)
{
    const bool transposes = p->m < p->n;
    const pk_z_matrix *const a = transposes ? &p->b : &p->a;
    const pk_z_matrix *const b = transposes ? &p->a : &p->b;
    job work; /* field by field: clearing all of it would take as long as a tiny product */
    work.whole.m = pk_max(p->m, p->n);
    work.whole.n = pk_min(p->m, p->n);
    work.whole.k = p->k;
    work.whole.a = strides_of(a, transposes);
    work.whole.b = strides_of(b, transposes);
    work.whole.conjugates_b = a->conjugate != b->conjugate;
    work.whole.scratch = work.whole.sums = NULL;
    work.c = strides_of(&p->c, transposes);
    work.given = p;
    work.conjugates_sums = a->conjugate;
    work.kernel = pk_z_skinny_kernel_for(ctx->isa, &work.whole);
    work.update = update_for[ctx->isa];
    work.shares = shares_for(&work.whole);

    const int threads = scratch ? 1 : pk_threads_for_time(ctx, pk_z_unpacked_nanoseconds(p));
    if (scratch || (PK_Z_IS_BUILTIN && work.shares == 1 && p->k <= PK_Z_LONGEST_SUM))
        return multiply(ctx, &work, threads, scratch);
    PK_TAKE_WORKSPACE({&scratch, SHARED_BYTES + threads * bytes_for_a_thread(), 1});
    return multiply(ctx, &work, threads, scratch);
}
