/* Products with few columns on a GPU, for which square tiles would be mostly empty; or with too few tiles to fill it.
 *
 * A thread has the sums of a few columns in one row of C, and reads A as it needs it. The threads of a
 * row share out the inner dimension, and so do several blocks if the rows are few. Sums are joined in a fixed order. */
#include "gpu/exchange.cuh"
#include "gpu/lanes.cuh"
#include "gpu/packet.cuh"

#include "blas/gemm/zgemm_gpu.cuh"
#include "microkernels/gpu/zupdate.cuh"

using namespace pk_gpu;

namespace {

constexpr size_t BYTES = sizeof(pk_z_scalar_t);
constexpr int MOST_COLS = BYTES <= 16 ? 8 : 4; /* of a thread */
constexpr int TIDY_STEPS = 16;

/* Of a thread, estimated for an H100: the least that it should take, and those that outweigh its other work. */
constexpr int64_t FEW_STEPS = 4;
constexpr int64_t MANY_STEPS = PK_Z_IS_BUILTIN ? 32 : 16;

constexpr int PITCH = THREADS + 1;   /* of B's columns in shared memory */
constexpr int64_t LEAST_STAGED = 64; /* steps of a block, from which B no longer stays in the first-level cache */

constexpr int blocks_resident(int cols) { return cols * BYTES <= 8 ? 4 : 2; }

/* The rows of a batch follow each other, and are called lines. A block takes a piece of the inner dimension for some
 * lines and columns. */
struct plan {
    pk_zgemm_problem p; /* C may have any strides */
    bool lines_are_adjacent, cols_are_adjacent;
    int line_bits; /* a block has 2^line_bits lines */
    int pieces;
    int64_t lines, col_groups, share; /* the last is a piece's steps */
    int joining_team;
    exchange *between;       /* if the last block joins the pieces */
    pk_z_scalar_t *partials; /* [column][line][piece], if there are several pieces */
};

struct row {
    int64_t item, i;

    __device__ row(const pk_zgemm_problem &p, int64_t line) : item(p.count > 1 ? line / p.m : 0), i(line - item * p.m)
    {
    }
};

/* Those of one thread: every `apart`-th of the steps, in a row of A and some columns of B. FAST means that the factors
 * are aligned, and the type's guards are left out. */
template <int COLS> struct terms {
    const pk_zgemm_problem &p;
    const pk_z_t *a, *b; /* at step 0 */
    int last_col;        /* which the later ones repeat */
    int apart;
    pk_span steps; /* that are still to come */
    int untidy_steps;
    pk_z_acc_t sums[COLS];

    template <bool FAST> __device__ pk_z_scalar_t element_of_b(int64_t step, int c) const
    {
        return pk_z_entry_of(load<FAST>(b + step * p.b.row_stride + min(c, last_col) * p.b.col_stride), p.b.conjugate);
    }

    /* A comes from further away than B, so several of its elements are fetched at once. */
    template <bool FAST, int COUNT, typename Right> __device__ void add_steps(Right right)
    {
        pk_z_t left[COUNT];
#pragma unroll
        for (int t = 0; t < COUNT; t++)
            left[t] = load<FAST>(a + (steps.begin + t * apart) * p.a.col_stride);
#pragma unroll
        for (int t = 0; t < COUNT; t++, steps.begin += apart) {
#pragma unroll
            for (int c = 0; c < COLS; c++)
                sums[c] =
                    pk_z_accumulate_step(!FAST, sums[c], pk_z_entry_of(left[t], p.a.conjugate), right(steps.begin, c));
        }
        if ((untidy_steps += COUNT) < TIDY_STEPS)
            return;
        untidy_steps = 0;
#pragma unroll
        for (pk_z_acc_t &sum : sums)
            sum = pk_z_tidy(sum);
    }

    template <bool FAST, typename Right> __device__ void add_until(int64_t end, Right right)
    {
        constexpr int TOGETHER = !FAST ? 1 : COLS * BYTES <= 16 ? 8 : 4;
        const auto has = [&](int count) { return steps.begin + (count - 1) * apart < end; };
#pragma unroll 1
        while (has(TOGETHER))
            add_steps<FAST, TOGETHER>(right);
        if (TOGETHER > 4 && has(4))
            add_steps<FAST, 4>(right);
#pragma unroll 1
        while (TOGETHER > 1 && has(1))
            add_steps<FAST, 1>(right);
    }

    __device__ void start(pk_span all)
    {
        steps = all;
#pragma unroll
        for (pk_z_acc_t &sum : sums)
            sum = pk_z_acc_zero();
    }

    template <bool FAST> __device__ void add_directly()
    {
        add_until<FAST>(steps.end, [&](int64_t step, int c) { return element_of_b<FAST>(step, c); });
    }

    /* By the whole block, whose threads share their columns of B. */
    __device__ void add_through(pk_z_scalar_t *staged, pk_span piece)
    {
        const int me = (int)threadIdx.x;
#pragma unroll 1
        for (int64_t first = piece.begin; first < piece.end; first += THREADS) {
#pragma unroll
            for (int e = 0; e < COLS; e++) {
                const int step = p.b.row_stride == 1 ? me : (e * THREADS + me) / COLS;
                const int c = p.b.row_stride == 1 ? e : me % COLS;
                staged[c * PITCH + step] = element_of_b<true>(pk_min(first + step, piece.end - 1), c);
            }
            __syncthreads();
            add_until<true>(pk_min(first + THREADS, steps.end),
                            [&](int64_t step, int c) { return staged[c * PITCH + (int)(step - first)]; });
            __syncthreads();
        }
    }
};

template <int COLS>
__device__ terms<COLS> add_terms(const plan &s, row at, int64_t col, int piece, int rank, pk_z_scalar_t *staged)
{
    const pk_zgemm_problem &p = s.p;
    constexpr int PARTS = sizeof(pk_z_acc_t) / sizeof(pk_z_part_t);
    const int apart = THREADS >> s.line_bits;
    const pk_span of_block = {piece * s.share, pk_min((piece + 1) * s.share, p.k)};
    pk_span steps = {of_block.begin + rank, of_block.end};
    if (p.a.uplo == PK_LOWER)
        steps.end = pk_min(steps.end, at.i + !p.a.unit);
    if (p.a.uplo == PK_UPPER && steps.begin < at.i + p.a.unit)
        steps.begin += (at.i + p.a.unit - steps.begin + apart - 1) & -apart;
    terms<COLS> own = {p,
                       pk_z_data_of(&p.a, at.item) + at.i * p.a.row_stride,
                       pk_z_data_of(&p.b, at.item) + col * p.b.col_stride,
                       (int)pk_min(COLS, p.n - col) - 1,
                       apart,
                       steps,
                       0,
                       {}};
    const bool is_aligned =
        (reinterpret_cast<uintptr_t>(own.a) | reinterpret_cast<uintptr_t>(own.b)) % access_bytes(sizeof(pk_z_t)) == 0;
    own.start(steps);
    if (is_aligned && COLS > 1 && p.count == 1 && s.share >= LEAST_STAGED)
        own.add_through(staged, of_block);
    else if (is_aligned)
        own.template add_directly<true>();
    if (!is_aligned || pk_z_needs_guards(reinterpret_cast<const pk_z_part_t *>(own.sums), COLS * PARTS)) {
        own.start(steps);
        own.template add_directly<false>();
    }
    return own;
}

__device__ void deliver(const pk_zgemm_problem &p, int64_t line, int64_t j, pk_z_scalar_t sum)
{
    const row at(p, line);
    if (pk_z_is_implied(&p.c, at.i, j))
        return;
    if (p.a.unit)
        sum = pk_z_add(
            sum, pk_z_entry_of(pk_z_data_of(&p.b, at.item)[at.i * p.b.row_stride + j * p.b.col_stride], p.b.conjugate));
    pk_z_update_element(p, pk_z_data_of(&p.c, at.item), at.i * p.c.row_stride + j * p.c.col_stride, sum);
}

/* A team of threads takes an element of C. */
__device__ void join_elements(const plan &s, int64_t thread)
{
    const int team = s.joining_team;
    const int element = (int)thread / team;
    const bool exists = element < s.lines * s.p.n;
    const auto add = [](pk_z_scalar_t a, pk_z_scalar_t b) { return pk_z_add(a, b); };
    pk_z_scalar_t sum = pk_z_zero();
#pragma unroll 2
    for (int piece = (int)threadIdx.x % team; exists && piece < s.pieces; piece += team)
        sum = add(sum, s.partials[element * s.pieces + piece]);
    sum = team == THREADS ? join_threads(sum, add) : join_lanes(sum, team, add);
    if (exists && threadIdx.x % team == 0)
        deliver(s.p, element % (int)s.lines, element / (int)s.lines, sum);
}

template <int COLS>
__global__ void PK_LAUNCH_BOUNDS(blocks_resident(COLS)) multiply(const PK_GRID_CONSTANT plan s, int64_t first_block)
{
    __shared__ packet<pk_z_scalar_t, 1> memory[PITCH * COLS];
    pk_z_scalar_t *const held = memory->element; /* first B, and then each rank's sums, in C's order */
    const int64_t block = first_block + blockIdx.x;
    const int64_t group = s.col_groups > 1 ? block / s.col_groups : block;
    const int64_t col = (block - group * s.col_groups) * COLS;
    const int piece = s.pieces > 1 ? (int)group % s.pieces : 0;
    const int64_t first_line = (s.pieces > 1 ? (int)group / s.pieces : group) << s.line_bits;
    const int me = (int)threadIdx.x;
    const int lines = 1 << s.line_bits;
    const int ranks = THREADS >> s.line_bits;
    const int line = s.lines_are_adjacent ? me & (lines - 1) : me / ranks;
    const int rank = s.lines_are_adjacent ? me >> s.line_bits : me & (ranks - 1);

    const terms<COLS> own =
        add_terms<COLS>(s, row(s.p, pk_min(first_line + line, s.lines - 1)), col, piece, rank, held);
#pragma unroll
    for (int c = 0; c < COLS; c++)
        held[rank * lines * COLS + (s.cols_are_adjacent ? line * COLS + c : c * lines + line)] =
            pk_z_finish(own.sums[c]);
    __syncthreads();
    for (int half = THREADS * COLS / 2; half >= lines * COLS; half /= 2) {
        for (int e = me; e < half; e += THREADS)
            held[e] = pk_z_add(held[e], held[e + half]);
        __syncthreads();
    }
    for (int e = me; e < lines * COLS; e += THREADS) {
        const int64_t i = first_line + (s.cols_are_adjacent ? e / COLS : e & (lines - 1));
        const int64_t j = col + (s.cols_are_adjacent ? e % COLS : e >> s.line_bits);
        if (i < s.lines && j < s.p.n && s.pieces > 1)
            s.partials[(j * s.lines + i) * s.pieces + piece] = held[e];
        else if (i < s.lines && j < s.p.n)
            deliver(s.p, i, j, held[e]);
    }
    if (s.between && is_last_block(s.between))
        join_elements(s, me);
}

__global__ void join_pieces(const PK_GRID_CONSTANT plan s) { join_elements(s, this_thread()); }

pk_zgemm_problem transposed(const pk_zgemm_problem &p)
{
    return {p.n, p.m, p.k, p.count, p.alpha, p.beta, pk_z_transposed(p.b), pk_z_transposed(p.a), pk_z_transposed(p.c)};
}

/* A thread should have some terms, and a warp should read whole sectors of A. Past that, a block takes as few lines as
 * it needs to for the blocks to fill the GPU. */
int line_bits_for(const plan &s, int64_t enough_blocks)
{
    constexpr int64_t SECTOR = 32 / sizeof(pk_z_t) + (sizeof(pk_z_t) > 32);
    constexpr int64_t CACHE_LINE = 4 * SECTOR;
    const int64_t most_ranks = 1 << pk_log2_up(pk_clamp(s.p.k / FEW_STEPS, 1, THREADS));
    const int64_t for_sectors = pk_min(pk_clamp(s.p.k / MANY_STEPS, SECTOR, CACHE_LINE), most_ranks);
    const int64_t least_ranks =
        pk_max(s.lines_are_adjacent ? 1 : for_sectors, PK_Z_IS_COARSE ? pk_divide_up(s.p.k, PK_Z_LONGEST_SUM) : 1);
    const int64_t least_lines = s.lines_are_adjacent ? pk_min(CACHE_LINE, s.p.m) : 1;
    const int64_t lines = pk_max(s.lines * s.col_groups / enough_blocks, pk_max(least_lines, THREADS / most_ranks));
    return pk_log2_up(pk_clamp(lines, 1, THREADS >> pk_log2_up(pk_min(least_ranks, THREADS))));
}

/* One block can join a few sums sooner than another kernel starts. */
void cut_into_pieces(const pk_context *ctx, int64_t wanted, plan *s)
{
    constexpr int64_t TURNS = 8; /* of a thread over the pieces */
    const int64_t ranks = THREADS >> s->line_bits;
    const int64_t elements = s->lines * s->p.n;
    const int64_t most = pk_min(s->p.k / ranks / (MANY_STEPS / 2), exchange::CAPACITY<pk_z_scalar_t> / elements);
    s->share = pk_round_up(pk_divide_up(s->p.k, pk_max(pk_min(wanted, most), 1)), ranks);
    s->pieces = (int)pk_divide_up(s->p.k, s->share);
    s->partials = exchanged<pk_z_scalar_t>(ctx);
    const int64_t team = 1 << pk_log2_up(pk_divide_up(s->pieces, TURNS));
    s->joining_team = team > 32 ? THREADS : (int)team;
    s->between = s->pieces > 1 && elements * s->joining_team <= THREADS ? exchange_of(ctx) : nullptr;
}

} // namespace

pk_status pk_gpu::pk_z_gemm_skinny(pk_context *ctx, const pk_zgemm_problem &given)
{
    const bool transposes = given.a.uplo == PK_FULL && (given.b.uplo != PK_FULL || given.m < given.n);
    const pk_zgemm_problem p = transposes ? transposed(given) : given;
    const int cols = p.n == 1 ? 1 : p.n <= MOST_COLS / 2 ? MOST_COLS / 2 : MOST_COLS;
    plan s = {};
    s.p = p;
    s.lines_are_adjacent = p.m > 1 && (p.a.col_stride != 1 || p.k == 1);
    s.cols_are_adjacent = p.c.col_stride == 1;
    s.lines = p.m * p.count;
    s.col_groups = pk_divide_up(p.n, cols);
    const int64_t enough_blocks = (int64_t)blocks_resident(cols) * state_of(ctx).multiprocessors;
    s.line_bits = line_bits_for(s, enough_blocks);
    const int64_t groups = pk_divide_up(s.lines, 1 << s.line_bits) * s.col_groups;
    cut_into_pieces(ctx, enough_blocks / groups, &s);
    const auto kernel = cols == 1 ? multiply<1> : cols < MOST_COLS ? multiply<MOST_COLS / 2> : multiply<MOST_COLS>;
    PK_TRY(launch_each(ctx, kernel, {groups * s.pieces, THREADS, 0}, s));
    return launch(ctx, join_pieces, s.pieces > 1 && !s.between ? blocks_for(s.lines * p.n * s.joining_team) : 0, s);
}

bool pk_gpu::pk_z_is_skinny(const pk_context *ctx, int64_t m, int64_t n, int64_t k, int64_t count)
{
    constexpr int64_t TILE = 2 * PK_Z_SKINNY_COLUMNS; /* the smallest that the native product has */
    constexpr int64_t LEAST_SPLIT = 256;
    const int64_t tiles = pk_divide_up(m, TILE) * pk_divide_up(n, TILE) * count;
    return k > 0 &&
           (pk_min(m, n) <= PK_Z_SKINNY_COLUMNS || (k >= LEAST_SPLIT && 2 * tiles < state_of(ctx).multiprocessors));
}
