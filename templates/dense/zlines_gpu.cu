/* gemv and lange, which both fold each line of a matrix into one value.
 *
 * A block takes a piece of several lines, with neighbouring threads on neighbouring elements whichever way the lines
 * run. Lines are cut into pieces only if they are too few to fill the GPU. A second kernel joins the pieces in order.
 */
#include "gpu/blas.cuh"
#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"

#include "dense/zlange.h"
#include "dense/zproduct.h"

using namespace pk_gpu;

namespace {

constexpr int64_t MOST_PARTIALS = 1 << 18;
constexpr int64_t ENOUGH_BLOCKS = 1024;
constexpr int LEAST_FOR_A_THREAD = 8;
constexpr int TOGETHER = sizeof(pk_z_t) <= 4 ? 8 : sizeof(pk_z_t) <= 8 ? 4 : sizeof(pk_z_t) <= 16 ? 2 : 1;
constexpr int RESIDENT = PK_Z_IS_BUILTIN ? 4 : 2; /* unless told, nvcc saves registers by fetching one at a time */

/* Some lines, and how blocks share them. */
struct division {
    int64_t first, lines, length;
    bool lines_are_adjacent;
    int lines_each; /* of a block; a power of two */
    int64_t pieces;
    pk_z_partial *partials; /* [piece][line] */

    __host__ __device__ int threads_each() const { return THREADS / lines_each; }
    __host__ __device__ int64_t groups() const { return pk_divide_up(lines, lines_each); }
};

division divide(int64_t first, int64_t lines, int64_t length, bool lines_are_adjacent, pk_z_partial *partials)
{
    const int64_t wanted = 1 << pk_log2_up(pk_clamp(length / LEAST_FOR_A_THREAD, 1, THREADS));
    const int64_t lines_each =
        lines_are_adjacent ? pk_min(1 << pk_log2_up(lines), pk_max(64, THREADS / wanted)) : THREADS / wanted;
    division d = {first, lines, length, lines_are_adjacent, (int)lines_each, 1, partials};
    const int64_t most = pk_min(length / (LEAST_FOR_A_THREAD * d.threads_each()), MOST_PARTIALS / lines);
    d.pieces = pk_max(1, pk_min(ENOUGH_BLOCKS / d.groups(), most));
    return d;
}

/* Calls use(fetch(i)) for every step-th i of a span, in order, with several fetches under way at once. */
template <typename Fetch, typename Use> __device__ void for_each(pk_span span, int step, Fetch fetch, Use use)
{
    int64_t i = span.begin;
    for (; TOGETHER > 1 && i + (int64_t)(TOGETHER - 1) * step < span.end; i += (int64_t)TOGETHER * step) {
        decltype(fetch(i)) held[TOGETHER];
#pragma unroll
        for (int e = 0; e < TOGETHER; e++)
            held[e] = fetch(i + (int64_t)e * step);
#pragma unroll
        for (const auto &fetched : held)
            use(fetched);
    }
#pragma unroll 1
    for (; i < span.end; i += step)
        use(fetch(i));
}

struct term {
    pk_z_t a, x;
};

struct products {
    pk_zgemv_problem p;

    __device__ pk_z_partial take(int64_t line, pk_span span, int step) const
    {
        pk_z_acc_t sum = pk_z_acc_zero();
        const auto fetch = [&](int64_t j) {
            return term{p.a.first[line * p.a.down + j * p.a.across], p.x[j * p.incx]};
        };
        for_each(span, step, fetch, [&](term t) { sum = pk_z_add_term(sum, t.a, p.a.conjugate, t.x); });
        return {pk_z_finish(sum), 0};
    }

    static __device__ pk_z_partial join(pk_z_partial a, pk_z_partial b) { return {pk_z_add(a.sum, b.sum), 0}; }
};

struct moduli {
    pk_zlange_problem p;

    __device__ pk_z_partial take(int64_t line, pk_span span, int step) const
    {
        const pk_zreduce_problem x = p.norm == PK_INF_NORM ? pk_z_squares_of(p.a + line, p.lda, nullptr)
                                                           : pk_z_squares_of(p.a + line * p.lda, 1, nullptr);
        pk_z_scalar_t total = pk_z_zero();
        const auto fetch = [&](int64_t i) { return x.x[i * x.incx]; };
        for_each(span, step, fetch, [&](pk_z_t element) {
            total = p.norm == PK_FROBENIUS_NORM
                        ? pk_z_add(total, pk_z_mul(pk_z_conj(pk_z_widen(element)), pk_z_widen(element)))
                        : pk_z_with_modulus(p.norm, total, pk_z_modulus(&element));
        });
        return p.norm == PK_FROBENIUS_NORM && pk_z_needs_rescaling(&x, total) ? pk_z_rescaled(&x, span, step)
                                                                              : pk_z_partial{total, 0};
    }

    __device__ pk_z_partial join(pk_z_partial a, pk_z_partial b) const { return pk_z_join_norms(p.norm, false, a, b); }
};

template <typename Fold>
__global__ void PK_LAUNCH_BOUNDS(RESIDENT) fold_pieces(const PK_GRID_CONSTANT Fold fold, division d)
{
    __shared__ pk_z_partial held[THREADS];
    const int me = (int)threadIdx.x;
    const int own_line = d.lines_are_adjacent ? me % d.lines_each : me / d.threads_each();
    const int rank = d.lines_are_adjacent ? me / d.lines_each : me % d.threads_each();
    const int next_rank = d.lines_are_adjacent ? d.lines_each : 1;
    for (int64_t index = blockIdx.x; index < d.groups() * d.pieces; index += gridDim.x) {
        const int64_t line = index % d.groups() * d.lines_each + own_line;
        const int64_t piece = index / d.groups();
        const pk_span span = pk_part_of(d.length, piece, d.pieces);
        held[me] = fold.take(d.first + line, {span.begin + rank, line < d.lines ? span.end : 0}, d.threads_each());
        for (int half = d.threads_each() / 2; half > 0; half /= 2) {
            __syncthreads();
            if (rank < half)
                held[me] = fold.join(held[me], held[me + half * next_rank]);
        }
        if (rank == 0 && line < d.lines)
            d.partials[piece * d.lines + line] = held[me];
        __syncthreads();
    }
}

template <typename Fold> __device__ pk_z_partial join_pieces(const Fold &fold, const division &d, int64_t line)
{
    pk_z_partial total = d.partials[line];
    for (int64_t piece = 1; piece < d.pieces; piece++)
        total = fold.join(total, d.partials[piece * d.lines + line]);
    return total;
}

__global__ void finish_products(const PK_GRID_CONSTANT products fold, division d)
{
    for (int64_t line = this_thread(); line < d.lines; line += all_threads()) {
        pk_z_t *const y = fold.p.y + (d.first + line) * fold.p.incy;
        *y = pk_z_narrow(pk_z_updated(y, fold.p.alpha, join_pieces(fold, d, line).sum, fold.p.beta));
    }
}

/* One block. `so_far` holds the norm of the earlier lines. */
__global__ void finish_norm(const PK_GRID_CONSTANT moduli fold, division d, pk_z_partial *so_far)
{
    const pk_norm norm = fold.p.norm;
    const auto join_lines = [norm](pk_z_partial a, pk_z_partial b) { return pk_z_join_norms(norm, true, a, b); };
    pk_z_partial total = threadIdx.x == 0 && d.first > 0 ? *so_far : pk_z_partial{pk_z_zero(), 0};
    for (int64_t line = threadIdx.x; line < d.lines; line += THREADS)
        total = join_lines(total, join_pieces(fold, d, line));
    total = join_threads(total, join_lines);
    if (threadIdx.x == 0) {
        *so_far = total;
        pk_z_store_norm(&fold.p, total);
    }
}

/* Calls finish(division, a spare partial) after each round of lines. */
template <typename Fold, typename Finish>
pk_status fold_lines(pk_context *ctx, Fold fold, int64_t lines, int64_t length, bool lines_are_adjacent, Finish finish)
{
    pk_z_partial *partials = nullptr;
    PK_SHARE_WORKSPACE({&partials, MOST_PARTIALS + 1, sizeof *partials});
    for (int64_t first = 0; first < lines; first += MOST_PARTIALS) {
        const division d = divide(first, pk_min(MOST_PARTIALS, lines - first), length, lines_are_adjacent, partials);
        PK_TRY(launch(ctx, fold_pieces<Fold>, d.groups() * d.pieces, fold, d));
        PK_TRY(finish(d, partials + MOST_PARTIALS));
    }
    return PK_SUCCESS;
}

pk_status by_vendor(pk_context *ctx, const pk_zgemv_problem &p)
{
    pk_trans trans = PK_NO_TRANS;
    int64_t lda = 0;
    if (p.incx <= 0 || p.incy <= 0 || !pk_z_in_blas_terms(&p.a, p.m, p.n, &trans, &lda))
        return blas::DECLINED;
    const bool plain = trans == PK_NO_TRANS;
    return blas::gemv(ctx, PK_Z_GPU_BLAS, trans, plain ? p.m : p.n, plain ? p.n : p.m, p.alpha, {p.a.first, lda},
                      {p.x, p.incx}, p.beta, {p.y, p.incy});
}

} // namespace

pk_status pk_zgemv_gpu(pk_context *ctx, const pk_zgemv_problem *p)
{
    if (const pk_status status = by_vendor(ctx, *p); status != blas::DECLINED)
        return status;
    return fold_lines(ctx, products{*p}, p->m, p->n, p->a.across != 1, [&](division d, pk_z_partial * /* spare */) {
        return launch(ctx, finish_products, blocks_for(d.lines), products{*p}, d);
    });
}

pk_status pk_zlange_gpu(pk_context *ctx, const pk_zlange_problem *p)
{
    const bool of_rows = p->norm == PK_INF_NORM;
    return fold_lines(
        ctx, moduli{*p}, of_rows ? p->m : p->n, of_rows ? p->n : p->m, of_rows,
        [&](division d, pk_z_partial *spare) { return launch(ctx, finish_norm, 1, moduli{*p}, d, spare); });
}
