/* A solve with few right-hand sides on a GPU, in one kernel.
 *
 * A block takes a row of the triangle's tiles, and a few vectors. It multiplies the tiles by the earlier parts of the
 * solution as they arrive, then substitutes with the tile on the diagonal, and posts its own part. Rows are handed out
 * in order, so a block waits only for blocks that are running. */
#include "gpu/exchange.cuh"
#include "gpu/lanes.cuh"
#include "gpu/packet.cuh"

#include "blas/trsm/ztrsm_gpu.cuh"

using namespace pk_gpu;

namespace {

constexpr size_t BYTES = sizeof(pk_z_scalar_t);
constexpr int TEAM = 32; /* the lanes that substitute, with a row in each */
constexpr int TILE = BYTES <= 16 ? 64 : 32;
constexpr int SHARERS = THREADS / TILE; /* the threads of a row */
constexpr int SHARE = TILE / SHARERS;   /* the elements of a tile that each of them has */
constexpr int MOST_VECTORS = BYTES <= 8 ? 4 : BYTES <= 16 ? 2 : 1;
constexpr int SOLVED_TOGETHER = !PK_Z_IS_BUILTIN ? 1 : BYTES <= 8 ? 4 : 2; /* rows; measured on an H100 */

/* Each word carries a mark beside four bytes of a scalar, so a reader needs no flag and no fence. */
struct letter {
    static constexpr int WORDS = (BYTES + sizeof(unsigned) - 1) / sizeof(unsigned);
    volatile unsigned long long words[WORDS];

    __device__ void post(pk_z_scalar_t value)
    {
        unsigned data[WORDS] = {};
        memcpy(static_cast<void *>(data), &value, sizeof value);
#pragma unroll
        for (int w = 0; w < WORDS; w++)
            words[w] = 1ULL << 32 | data[w];
    }

    __device__ bool poll(pk_z_scalar_t &value) const
    {
        unsigned data[WORDS];
        unsigned marks = 1;
#pragma unroll
        for (int w = 0; w < WORDS; w++) {
            const unsigned long long word = words[w];
            marks &= (unsigned)(word >> 32);
            data[w] = (unsigned)word;
        }
        memcpy(static_cast<void *>(&value), data, sizeof value);
        return marks != 0;
    }
};

/* A chain is the blocks that solve for some vectors of one matrix. */
struct plan {
    pk_ztrsm_problem p;
    int chains, chains_each, posted_rows;
    counter *tickets; /* NULL if no block waits */
    letter *letters;  /* [chain][vector][row] */
};

template <int VECTORS> struct memory {
    pk_z_scalar_t triangle[TILE * (TILE + 1) / 2]; /* packed by columns, and negated below the diagonal */
    pk_z_scalar_t inverses[TILE];
    alignas(WIDEST_ACCESS) pk_z_scalar_t known[2][VECTORS][SHARERS][SHARE + (BYTES < 16 ? 16 / BYTES : 1)];
    pk_z_scalar_t sums[VECTORS][SHARERS][TILE];

    /* Above the diagonal, it is some other element. */
    __device__ pk_z_scalar_t &at(int i, int j) { return triangle[j * (2 * TILE - 1 - j) / 2 + i]; }
};

template <int VECTORS> class row_of_tiles {
    const plan &s;
    memory<VECTORS> &shared;
    const int64_t first; /* row */
    const int rows, vectors;
    const bool by_columns;
    const int own_row, sharer; /* neighbouring threads read neighbouring elements */
    const pk_z_t *const a;     /* this thread's first element; rows past the last repeat it */
    pk_z_t *const b;
    letter *const letters;

    __device__ pk_z_scalar_t value_of(pk_z_t element) const { return pk_z_entry_of(element, s.p.a.conjugate); }
    __device__ const pk_z_t *element(int64_t col, int e) const { return a + (col + e * SHARERS) * s.p.a.col_stride; }

    __device__ void fetch_triangle() const
    {
        pk_z_t held[SHARE];
#pragma unroll
        for (int e = 0; e < SHARE; e++) {
            const int j = sharer + e * SHARERS;
            const bool exists = own_row < rows && j + s.p.a.unit <= own_row;
            held[e] = exists ? load<false>(element(first, e)) : pk_z_narrow(j == own_row ? pk_z_one() : pk_z_zero());
        }
#pragma unroll
        for (int e = 0; e < SHARE; e++)
            if (const int j = sharer + e * SHARERS; j <= own_row)
                shared.at(own_row, j) = j == own_row ? value_of(held[e]) : pk_z_neg(value_of(held[e]));
    }

    /* Returns whether the inverses can stand in for divisions. */
    __device__ bool invert_diagonal() const
    {
        const int i = (int)threadIdx.x;
        __syncthreads();
        if (i < TILE)
            shared.inverses[i] = pk_z_quotient(pk_z_one(), shared.at(i, i));
        return !__syncthreads_or(i < TILE && !pk_z_can_invert_diagonal(shared.at(i, i)));
    }

    /* Only the block that is next in its chain asks without a pause. */
    __device__ void receive(int64_t col, int side) const
    {
        const int i = (int)threadIdx.x % TILE;
        const int v = (int)threadIdx.x / TILE;
        pk_z_scalar_t x = pk_z_zero();
        while (v < vectors && !letters[v * s.posted_rows + col + i].poll(x))
            if (col + TILE < first)
                pause_lanes();
        if (v < VECTORS)
            shared.known[side][v][i % SHARERS][i / SHARERS] = x;
        __syncthreads();
    }

    __device__ void add_earlier_tiles() const
    {
        constexpr int CHAINS = PK_Z_IS_BUILTIN && VECTORS == 1 ? 2 : 1; /* of sums, which shortens the wait for them */
        pk_z_acc_t sums[VECTORS][CHAINS];
#pragma unroll
        for (int e = 0; e < VECTORS * CHAINS; e++)
            sums[e / CHAINS][e % CHAINS] = pk_z_acc_zero();
        int side = 0;
#pragma unroll 1
        for (int64_t col = 0; col < first; col += TILE, side ^= 1) {
            pk_z_t held[SHARE];
#pragma unroll
            for (int e = 0; e < SHARE; e++)
                held[e] = load<false>(element(col, e));
            if (col + TILE < first)
                prefetch(element(col + TILE, by_columns ? own_row % SHARE : sharer * SHARE / SHARERS));
            receive(col, side);
#pragma unroll
            for (int v = 0; v < VECTORS; v++) {
#pragma unroll
                for (int e = 0; e < SHARE; e++)
                    sums[v][e % CHAINS] =
                        pk_z_accumulate(sums[v][e % CHAINS], value_of(held[e]), shared.known[side][v][sharer][e]);
                sums[v][0] = pk_z_tidy(sums[v][0]);
            }
        }
#pragma unroll
        for (int v = 0; v < VECTORS; v++)
            shared.sums[v][sharer][own_row] = CHAINS == 1
                                                  ? pk_z_finish(sums[v][0])
                                                  : pk_z_add(pk_z_finish(sums[v][0]), pk_z_finish(sums[v][CHAINS - 1]));
        __syncthreads();
    }

    /* Every lane solves the triangle of STEP rows for itself, which takes less time than passing each result round. */
    template <int STEP, typename Divide>
    __device__ void substitute(pk_z_scalar_t (&y)[TILE / TEAM], Divide by_diagonal) const
    {
        constexpr int UNROLLED = STEP > 1 ? TEAM / STEP : 1;
        const int rank = this_lane() % TEAM;
#pragma unroll
        for (int r = 0; r < TILE / TEAM; r++) {
            pk_z_scalar_t solved = y[r];
#pragma unroll UNROLLED
            for (int k = 0; k < TEAM; k += STEP) {
                pk_z_scalar_t x[STEP];
#pragma unroll
                for (int l = 0; l < STEP; l++)
                    x[l] = from_lane(y[r], k + l);
#pragma unroll
                for (int l = 0; l < STEP; l++) {
                    const int j = r * TEAM + k + l;
                    x[l] = by_diagonal(x[l], j);
#pragma unroll
                    for (int i = l + 1; i < STEP; i++)
                        x[i] = pk_z_multiply_add(x[i], shared.at(j + i - l, j), x[l]);
#pragma unroll
                    for (int q = r; q < TILE / TEAM; q++) /* a row that has been solved is not used again */
                        y[q] = pk_z_multiply_add(y[q], shared.at(q * TEAM + rank, j), x[l]);
                    solved = rank == k + l ? x[l] : solved;
                }
            }
            y[r] = solved;
        }
    }

    __device__ pk_z_t *entry(int i, int v) const { return b + (first + i) * s.p.b.row_stride + v * s.p.b.col_stride; }

    __device__ void finish_vector(int v, pk_z_scalar_t (&y)[TILE / TEAM], bool has_inverses) const
    {
        const int rank = this_lane() % TEAM;
#pragma unroll
        for (int r = 0; r < TILE / TEAM && first > 0; r++) {
            pk_z_scalar_t sum = shared.sums[v][0][r * TEAM + rank];
#pragma unroll
            for (int other = 1; other < SHARERS; other++)
                sum = pk_z_add(sum, shared.sums[v][other][r * TEAM + rank]);
            y[r] = pk_z_sub(y[r], sum);
        }
        if (s.p.a.unit)
            substitute<SOLVED_TOGETHER>(y, [](pk_z_scalar_t x, int) { return x; });
        else if (has_inverses)
            substitute<SOLVED_TOGETHER>(y, [&](pk_z_scalar_t x, int j) { return pk_z_mul(x, shared.inverses[j]); });
        else
            substitute<1>(y, [&](pk_z_scalar_t x, int j) { return pk_z_quotient(x, shared.at(j, j)); });
#pragma unroll
        for (int r = 0; r < TILE / TEAM; r++)
            if (this_lane() < TEAM && first < s.posted_rows)
                letters[v * s.posted_rows + first + r * TEAM + rank].post(y[r]);
#pragma unroll
        for (int r = 0; r < TILE / TEAM; r++)
            if (this_lane() < TEAM && r * TEAM + rank < rows)
                store(entry(r * TEAM + rank, v), pk_z_narrow(y[r]));
    }

public:
    __device__ row_of_tiles(const plan &s, memory<VECTORS> &shared, int tile, int chain)
        : s(s), shared(shared), first((int64_t)tile * TILE), rows((int)pk_min(TILE, s.p.a.rows - first)),
          vectors((int)pk_min(VECTORS, s.p.b.cols - chain % s.chains_each * VECTORS)),
          by_columns(llabs(s.p.a.row_stride) == 1), own_row(by_columns ? threadIdx.x % TILE : threadIdx.x / SHARERS),
          sharer(by_columns ? threadIdx.x / TILE : threadIdx.x % SHARERS),
          a(pk_z_element(&s.p.a, first + min(own_row, rows - 1), sharer) + chain / s.chains_each * s.p.a.batch_stride),
          b(pk_z_element(&s.p.b, 0, chain % s.chains_each * VECTORS) + chain / s.chains_each * s.p.b.batch_stride),
          letters(s.letters + chain * VECTORS * s.posted_rows)
    {
    }

    /* A warp finishes a vector. */
    __device__ void solve() const
    {
        const int v = this_warp();
        pk_z_scalar_t y[TILE / TEAM];
#pragma unroll
        for (int r = 0; r < TILE / TEAM; r++) {
            const int i = r * TEAM + this_lane() % TEAM;
            y[r] = v < vectors && i < rows ? pk_z_times(s.p.alpha, pk_z_widen(*entry(i, v))) : pk_z_zero();
        }
        fetch_triangle();
        const bool has_inverses = !s.p.a.unit && invert_diagonal();
        add_earlier_tiles();
        if (v < vectors)
            finish_vector(v, y, has_inverses);
    }
};

template <int VECTORS> __global__ void PK_LAUNCH_BOUNDS(2) solve(const PK_GRID_CONSTANT plan s)
{
    __shared__ memory<VECTORS> shared;
    __shared__ int ticket;
    if (threadIdx.x == 0)
        ticket = s.tickets ? atomicAdd(&s.tickets->value, 1) : (int)blockIdx.x;
    __syncthreads();
    row_of_tiles<VECTORS>(s, shared, ticket / s.chains, ticket % s.chains).solve();
}

constexpr int64_t MOST_LETTERS = (exchange::BYTES - sizeof(counter)) / sizeof(letter);

int vectors_of_a_chain(const pk_z_matrix &b) { return b.cols == 1 ? 1 : MOST_VECTORS; }

} // namespace

int64_t pk_gpu::pk_z_trsm_skinny_order(const pk_z_matrix &b)
{
    constexpr int64_t MOST_CHAINS = 32;     /* in all, or else */
    constexpr int64_t MOST_CHAINS_EACH = 8; /* of a matrix; estimated from timings on an H100 */
    const int64_t chains_each = pk_divide_up(b.cols, vectors_of_a_chain(b));
    const bool is_skinny = chains_each <= pk_max(MOST_CHAINS / b.count, MOST_CHAINS_EACH);
    return is_skinny ? MOST_LETTERS / (chains_each * vectors_of_a_chain(b)) : 0;
}

pk_status pk_gpu::pk_z_trsm_skinny(pk_context *ctx, const pk_ztrsm_problem *p)
{
    const int vectors = vectors_of_a_chain(p->b);
    const int64_t tiles = pk_divide_up(p->a.rows, TILE);
    const int64_t chains_each = pk_divide_up(p->b.cols, vectors);
    const int64_t letters_each = chains_each * vectors * (tiles - 1) * TILE;
    const int64_t at_once = tiles > 1 ? MOST_LETTERS / letters_each : MOST_SHAPED_BLOCKS / chains_each;
    counter *const tickets = exchanged<counter>(ctx);
    for (int64_t first = 0; first < p->b.count; first += at_once) {
        const int64_t count = pk_min(at_once, p->b.count - first);
        const plan s = {pk_z_with_lower_triangle(
                            {p->alpha, pk_z_sub_batch(p->a, first, count), pk_z_sub_batch(p->b, first, count)}),
                        (int)(count * chains_each),
                        (int)chains_each,
                        (int)(tiles - 1) * TILE,
                        tiles > 1 ? tickets : nullptr,
                        reinterpret_cast<letter *>(tickets + 1)};
        if (s.tickets)
            PK_TRY(clear(ctx, tickets, sizeof *tickets + count * letters_each * sizeof(letter)));
        PK_TRY(launch(ctx, vectors == 1 ? solve<1> : solve<MOST_VECTORS>, {tiles * s.chains, THREADS, 0}, s));
    }
    return PK_SUCCESS;
}
