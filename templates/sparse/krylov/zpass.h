/* A fused pass over vectors, written once for every back end; for *_teams.c, which include this header first.
 *
 * PK_PASS calls body(p, state, i) for each element, if runs(p, state). PK_SUMMING_PASS also gives it two sums to add
 * to, and then has one thread call finish(p, state, sums). The sums' order depends on the length and the device alone.
 */
#ifndef PK_Z_PASS_H
#define PK_Z_PASS_H

#include "microkernels/zteam.h"

#include "lapack/lange/zlange.h"
#include "sparse/krylov/zkrylov.h"

typedef struct {
    pk_z_scalar_t first, second;
} pk_z_two_sums;

PK_INLINE pk_z_two_sums pk_z_no_sums(void)
{
    const pk_z_two_sums none = {pk_z_zero(), pk_z_zero()};
    return none;
}

PK_INLINE pk_z_two_sums pk_z_join_sums(pk_z_two_sums a, pk_z_two_sums b)
{
    const pk_z_two_sums both = {pk_z_add(a.first, b.first), pk_z_add(a.second, b.second)};
    return both;
}

/** *sum += conj(x) y. */
PK_INLINE void pk_z_add_product(pk_z_scalar_t *sum, pk_z_t x, pk_z_t y)
{
    *sum = pk_z_multiply_add(*sum, pk_z_conj(x), y);
}

PK_INLINE bool pk_z_is_running(const pk_zkrylov_pass *p, const pk_zkrylov_state *s)
{
    (void)p;
    return !s->progress.has_ended;
}

/** For the pass that completes a step, which may have been the last. */
PK_INLINE bool pk_z_took_step(const pk_zkrylov_pass *p, const pk_zkrylov_state *s)
{
    return s->progress.steps == p->step;
}

PK_INLINE void pk_z_end_for(pk_zkrylov_state *s, pk_stop_reason reason)
{
    s->progress.reason = s->progress.has_ended ? s->progress.reason : reason;
    s->progress.has_ended = true;
}

/** Ends the method unless it can divide by this. */
PK_INLINE bool pk_z_check_divisor(pk_zkrylov_state *s, pk_z_scalar_t divisor)
{
    if (!pk_z_is_finite(divisor) || pk_z_is_zero(divisor))
        pk_z_end_for(s, pk_z_is_finite(divisor) ? PK_BREAKDOWN : PK_NOT_FINITE);
    return !s->progress.has_ended;
}

/** Counts a step that has left the residual with these squares. */
PK_INLINE void pk_z_judge_step(const pk_zkrylov_pass *p, pk_zkrylov_state *s, pk_z_scalar_t squares)
{
    pk_zkrylov_progress *const now = &s->progress;
    now->steps = p->step;
    now->squares = (double)pk_z_magnitude(squares);
    now->first_squares = p->step == 0 ? now->squares : now->first_squares;
    const bool is_best = p->step == 0 || now->squares < now->best_squares;
    now->saves = !is_best && now->best_step == p->step - 1;
    now->best_step = is_best ? p->step : now->best_step;
    now->best_squares = is_best ? now->squares : now->best_squares;
    if (!pk_z_is_finite(squares))
        pk_z_end_for(s, PK_NOT_FINITE);
    else if (now->squares <= p->reduction * p->reduction * now->first_squares)
        pk_z_end_for(s, PK_TOLERANCE_MET);
    else if (p->step >= p->most_steps)
        pk_z_end_for(s, PK_STEP_LIMIT);
    else if (now->squares * PK_Z_EPSILON * PK_Z_EPSILON > now->first_squares ||
             p->step - 2 * now->best_step > p->patience)
        pk_z_end_for(s, PK_STAGNATION);
}

#define PK_PASS(name, runs, body) PK_ANY_PASS(name, runs, body, body(p, &s, i), false, (void)0)
#define PK_SUMMING_PASS(name, runs, body, finish)                                                                      \
    PK_ANY_PASS(name, runs, body, body(p, &s, i, first, second), true, finish(p, p->state, total))

#ifdef PK_GPU_SOURCE
#include "gpu/exchange.cuh"

/** Whether this is the first thread of the last block to arrive, which gets the total. */
PK_TEAM_INLINE bool pk_z_join_blocks(pk_z_two_sums &sums, pk_gpu::exchange *between)
{
    const auto join = [](pk_z_two_sums a, pk_z_two_sums b) { return pk_z_join_sums(a, b); };
    auto *const partial = reinterpret_cast<pk_z_two_sums *>(between->bytes);
    sums = pk_gpu::join_threads(sums, join);
    if (threadIdx.x == 0)
        partial[blockIdx.x] = sums;
    if (!pk_gpu::is_last_block(between))
        return false;
    sums = pk_z_no_sums();
    for (unsigned block = threadIdx.x; block < gridDim.x; block += pk_gpu::THREADS)
        sums = join(sums, partial[block]);
    sums = pk_gpu::join_threads(sums, join);
    return threadIdx.x == 0;
}

#define PK_ANY_PASS(name, runs, body, call, sums, finish)                                                              \
    static __global__ void body##_kernel(const PK_GRID_CONSTANT pk_zkrylov_pass pass, pk_gpu::exchange *between)       \
    {                                                                                                                  \
        const pk_zkrylov_pass *const p = &pass;                                                                        \
        const pk_zkrylov_state s = *p->state;                                                                          \
        if (!runs(p, &s))                                                                                              \
            return;                                                                                                    \
        pk_z_two_sums total = pk_z_no_sums();                                                                          \
        [[maybe_unused]] pk_z_scalar_t *const first = &total.first;                                                    \
        [[maybe_unused]] pk_z_scalar_t *const second = &total.second;                                                  \
        for (int64_t i = pk_gpu::this_thread(); i < p->n; i += pk_gpu::all_threads())                                  \
            call;                                                                                                      \
        if ((sums) && pk_z_join_blocks(total, between))                                                                \
            finish;                                                                                                    \
    }                                                                                                                  \
    pk_status name##_gpu(pk_context *ctx, const pk_zkrylov_pass *p)                                                    \
    {                                                                                                                  \
        const int64_t resident = 8 * (int64_t)pk_gpu::state_of(ctx).multiprocessors;                                   \
        return pk_gpu::launch(ctx, body##_kernel, pk_min(pk_gpu::blocks_for(p->n), resident), *p,                      \
                              pk_gpu::exchange_of(ctx));                                                               \
    }

#else

enum { PK_Z_PASS_LANES = 8, PK_Z_MOST_CHUNKS = 128, PK_Z_LEAST_CHUNK = 2048 };

typedef struct {
    pk_zkrylov_pass pass;
    int64_t chunks;
    pk_z_two_sums *sums; /* of each */
} pk_z_pass_job;

#define PK_PASS_PART(target, name, call)                                                                               \
    target static void name(const void *data, int part, int parts)                                                     \
    {                                                                                                                  \
        const pk_z_pass_job job = *(const pk_z_pass_job *)data; /* copies, which no store can change */                \
        const pk_zkrylov_pass *const p = &job.pass;                                                                    \
        const pk_zkrylov_state s = *p->state;                                                                          \
        for (pk_span mine = pk_part_of(job.chunks, part, parts); mine.begin < mine.end; mine.begin++) {                \
            pk_z_scalar_t firsts[PK_Z_PASS_LANES];                                                                     \
            pk_z_scalar_t seconds[PK_Z_PASS_LANES];                                                                    \
            for (int lane = 0; lane < PK_Z_PASS_LANES; lane++)                                                         \
                firsts[lane] = seconds[lane] = pk_z_zero();                                                            \
            pk_span rest = pk_part_of(p->n, mine.begin, job.chunks);                                                   \
            for (; rest.begin + PK_Z_PASS_LANES <= rest.end; rest.begin += PK_Z_PASS_LANES)                            \
                PK_PASS_LANES(PK_VECTORIZE, PK_Z_PASS_LANES, call)                                                     \
            PK_PASS_LANES(, rest.end - rest.begin, call)                                                               \
            job.sums[mine.begin] = pk_z_no_sums();                                                                     \
            for (int lane = 0; lane < PK_Z_PASS_LANES; lane++)                                                         \
                job.sums[mine.begin] =                                                                                 \
                    pk_z_join_sums(job.sums[mine.begin], (pk_z_two_sums){firsts[lane], seconds[lane]});                \
        }                                                                                                              \
    }
#define PK_PASS_LANES(pragma, count, call)                                                                             \
    {                                                                                                                  \
        pragma for (int lane = 0; lane < (count); lane++)                                                              \
        {                                                                                                              \
            const int64_t i = rest.begin + lane;                                                                       \
            __attribute__((unused)) pk_z_scalar_t *const first = firsts + lane;                                        \
            __attribute__((unused)) pk_z_scalar_t *const second = seconds + lane;                                      \
            call;                                                                                                      \
        }                                                                                                              \
    }

static inline pk_z_two_sums pk_z_run_pass(pk_context *ctx, const pk_zkrylov_pass *p, pk_part_function *run)
{
    pk_z_two_sums sums[PK_Z_MOST_CHUNKS];
    const pk_z_pass_job job = {*p, pk_clamp(p->n / PK_Z_LEAST_CHUNK, 1, PK_Z_MOST_CHUNKS), sums};
    pk_run_parts(ctx, false, job.chunks > 1 ? pk_threads_for_bytes(ctx, 3 * (double)p->n * sizeof(pk_z_t)) : 1, run,
                 &job);
    pk_z_two_sums total = pk_z_no_sums();
    for (int64_t chunk = 0; chunk < job.chunks; chunk++)
        total = pk_z_join_sums(total, sums[chunk]);
    return total;
}

#define PK_ANY_PASS(name, runs, body, call, sums, finish)                                                              \
    PK_PASS_PART(PK_TARGET_PORTABLE, body##_portable, call)                                                            \
    PK_PASS_PART(PK_TARGET_AVX2, body##_avx2, call)                                                                    \
    pk_status name##_cpu(pk_context *ctx, const pk_zkrylov_pass *p)                                                    \
    {                                                                                                                  \
        if (runs(p, p->state)) {                                                                                       \
            __attribute__((unused)) const pk_z_two_sums total =                                                        \
                pk_z_run_pass(ctx, p, ctx->isa >= PK_ISA_AVX2 ? body##_avx2 : body##_portable);                        \
            finish;                                                                                                    \
        }                                                                                                              \
        return PK_SUCCESS;                                                                                             \
    }
#endif

#endif
