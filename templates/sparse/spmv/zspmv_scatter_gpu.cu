/* Products across a matrix's lines on a GPU, by atomic additions. Their order varies, and so does a sum in floating
 * point. One in fixed point is exact, and so the same every time. It takes two passes over the matrix: the first finds
 * each sum's largest term, which places its point. */
#include "gpu/exchange.cuh"
#include "sparse/spmv/zmerge_path.cuh"

#if PK_Z_GPU_BLAS /* the vendors' types add part by part */
namespace {

constexpr int PER_THREAD = sizeof(pk_z_t) <= 8 && !PK_Z_IS_COMPLEX ? 8 : 4;
constexpr int STEPS = PER_THREAD * THREADS;
static_assert(STEPS >= PK_Z_SMALL_SCATTER, "one block takes a small product");

using part = pk_z_part_t;
constexpr int PARTS = sizeof(pk_z_scalar_t) / sizeof(part);

/* Each kind of sums is first inspected and then added to. What that returns is settled once all are under way. */
struct nothing {};

struct floating_sums {
    part *sums;

    static __device__ nothing inspect(int /* at */) { return {}; }
    __device__ void settle(int /* at */, nothing /* outcome */) const {}
    __device__ part total(int at) const { return sums[at]; }

    __device__ nothing add(int at, nothing /* key */, part term) const
    {
        atomicAdd(sums + at, term);
        return {};
    }
};

/* A sum is a signed word that wraps around, and a key. The key has the exponent field of the largest term as a double,
 * and below that a biased count of the wraps. It is 0 until there is a term that is not. */
struct fixed_sums {
    static constexpr int COUNT_BITS = 21;
    static constexpr int BIAS = 1 << (COUNT_BITS - 1);
    static constexpr unsigned NOT_FINITE = 0x7FF; /* the word then has these flags: */
    static constexpr unsigned long long PLUS_INFINITY = 1, MINUS_INFINITY = 2;

    unsigned long long *words;
    unsigned *keys;
    int digits; /* of the largest term */

    static __device__ unsigned field_of(double term) { return max((__double2hiint(term) >> 20) & NOT_FINITE, 1U); }
    __device__ int exponent_of_unit(unsigned key) const { return (int)(key >> COUNT_BITS) - 1022 - digits; }
    __device__ unsigned inspect(int at) const { return keys[at]; }

    struct addition {
        long long before, units;
    };

    __device__ addition add(int at, unsigned key, double term) const
    {
        if (key >> COUNT_BITS == NOT_FINITE) {
            if (field_of(term) == NOT_FINITE)
                atomicOr(words + at, (term < 0 ? 0 : PLUS_INFINITY) | (term > 0 ? 0 : MINUS_INFINITY));
            return {};
        }
        const long long units = __double2ll_rn(ldexp(term, -exponent_of_unit(key)));
        return {(long long)atomicAdd(words + at, (unsigned long long)units), units};
    }

    __device__ void settle(int at, addition made) const
    {
        const auto after = (long long)((unsigned long long)made.before + made.units);
        if (((made.before ^ after) & (made.units ^ after)) < 0)
            atomicAdd(keys + at, made.units > 0 ? 1U : ~0U);
    }

    __device__ part total(int at) const
    {
        const unsigned key = keys[at];
        if (key == 0)
            return 0;
        const unsigned long long word = words[at];
        if (key >> COUNT_BITS == NOT_FINITE)
            return word == PLUS_INFINITY ? INFINITY : word == MINUS_INFINITY ? -INFINITY : NAN;
        const int wraps = (int)(key & (2 * BIAS - 1)) - BIAS;
        return (part)ldexp(wraps * 0x1p64 + (double)(long long)word, exponent_of_unit(key));
    }
};

/* Most terms find a key that is large enough already. */
struct largest_terms : fixed_sums {
    bool clears_words; /* where few sums have terms, that costs less than clearing them all */

    __device__ void settle(int /* at */, nothing /* outcome */) const {}

    __device__ nothing add(int at, unsigned key, double term) const
    {
        const unsigned own = field_of(term) << COUNT_BITS | BIAS;
        if (own > key)
            atomicMax(keys + at, own);
        if (own > key && clears_words)
            words[at] = 0;
        return {};
    }
};

struct plan {
    pk_zsparse_product p;
    pk_sparse given;
    const pk_cut *cuts;
    fault_log log;
};

template <typename Sums> struct pass : plan {
    Sums sums;
    exchange *between; /* if the last block concludes */
};

/* A thread's terms from a stretch of entries, for one column of X. In a compressed matrix, the stretch is a tile.
 * Threads past its end repeat its last entry's loads. */
class own_terms {
    const pk_zsparse_product &p;
    const int col;
    int count = 0;
    int positions[PER_THREAD];
    part parts[PER_THREAD][PARTS];

    __device__ int entry(int i) const { return min(i * THREADS + (int)threadIdx.x, count - 1); }
    __device__ pk_z_t x_of(int64_t line) const { return p.x[line * p.x_strides.row + col * p.x_strides.col]; }

    __device__ void fetch_entries(int64_t first, pk_z_t (&values)[PER_THREAD])
    {
        const int *const low_halves = static_cast<const int *>(pk_integer_address(p.a.indices, first));
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++) {
            positions[i] = load<true, ONCE>(low_halves + (entry(i) << p.a.indices.wide)) - p.a.base;
            values[i] = load<false, ONCE>(pk_z_values(&p.a) + first + entry(i));
        }
    }

    __device__ void multiply(int i, pk_z_t value, pk_z_t x)
    {
        const bool exists = i * THREADS + (int)threadIdx.x < count && (unsigned)positions[i] < (unsigned)p.a.length;
        positions[i] = exists ? positions[i] : 0; /* ELL's padding does not */
        const pk_z_scalar_t term = exists ? pk_z_term(value, p.conjugate, x) : pk_z_zero();
        memcpy(parts[i], &term, sizeof term);
    }

    __device__ void take_tile(const tile &mine)
    {
        __shared__ uint16_t starts[STEPS + 1];
        __shared__ pk_z_t factors[STEPS + 1];
        pk_z_t values[PER_THREAD];
        fetch_entries(mine.first.entry, values);
        for (int i = (int)threadIdx.x; i <= mine.ended_lines; i += THREADS) {
            factors[i] = x_of(pk_min(mine.first.line + i, p.a.lines - 1));
            starts[i] = (uint16_t)mine.line(p.a, i).begin;
        }
        __syncthreads();
        int lines[PER_THREAD] = {};
        for (int step = 1 << (31 - __clz(mine.ended_lines | 1)); step > 0; step /= 2) {
#pragma unroll
            for (int i = 0; i < PER_THREAD; i++) {
                const int later = min(lines[i] + step, mine.ended_lines);
                lines[i] = starts[later] <= entry(i) ? later : lines[i];
            }
        }
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++)
            multiply(i, values[i], factors[lines[i]]);
    }

    __device__ void take_listed(int64_t first)
    {
        pk_z_t values[PER_THREAD];
        pk_z_t factors[PER_THREAD];
        fetch_entries(first, values);
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++)
            factors[i] = x_of(pk_line_of(&p.a, first + entry(i)));
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++)
            multiply(i, values[i], factors[i]);
    }

public:
    __device__ own_terms(const plan &s, int64_t index, int col) : p(s.p), col(col)
    {
        if (p.a.format == PK_COMPRESSED) {
            const tile mine = s.cuts ? tile(index, s.cuts + index) : find_tile(p.a, s.given, index, STEPS, s.log);
            if ((count = mine.entries) > 0)
                take_tile(mine);
        } else if (has_right_ends(s.given, s.log)) {
            count = (int)pk_min(STEPS, p.a.nnz - index * STEPS);
            take_listed(index * STEPS);
        }
    }

    template <typename Sums> __device__ void add_to(const Sums &sums) const
    {
        constexpr int ALL = PER_THREAD * PARTS;
        constexpr int TOGETHER = 4;
        const auto at = [&](int e) { return (col * (int)p.a.length + positions[e / PARTS]) * PARTS + e % PARTS; };
        if (count <= 0)
            return;
        decltype(sums.inspect(0)) keys[ALL];
#pragma unroll
        for (int e = 0; e < ALL; e++)
            keys[e] = sums.inspect(at(e));
#pragma unroll
        for (int first = 0; first < ALL; first += TOGETHER) {
            decltype(sums.add(0, keys[0], 0)) outcomes[TOGETHER] = {};
#pragma unroll
            for (int e = first; e < first + TOGETHER; e++)
                if (parts[e / PARTS][e % PARTS] != 0)
                    outcomes[e - first] = sums.add(at(e), keys[e], parts[e / PARTS][e % PARTS]);
#pragma unroll
            for (int e = first; e < first + TOGETHER; e++)
                sums.settle(at(e), outcomes[e - first]);
        }
    }
};

template <typename Sums> __device__ void conclude_element(const pk_zsparse_product &p, const Sums &sums, int i, int col)
{
    part parts[PARTS];
#pragma unroll
    for (int e = 0; e < PARTS; e++)
        parts[e] = sums.total((col * (int)p.a.length + i) * PARTS + e);
    pk_z_scalar_t sum;
    memcpy(static_cast<void *>(&sum), parts, sizeof parts);
    pk_z_conclude(&p, p.y + i * p.y_strides.row + col * p.y_strides.col, sum);
}

template <typename Sums>
__device__ void conclude_elements(const pk_zsparse_product &p, const Sums &sums, int first, int apart)
{
    const int length = (int)p.a.length;
    for (int at = first; at < length * p.n; at += apart)
        conclude_element(p, sums, at % length, at / length);
}

template <typename Sums>
__global__ void PK_LAUNCH_BOUNDS(4) scatter(const PK_GRID_CONSTANT pass<Sums> s, int64_t first_block)
{
    const auto n = (unsigned)s.p.n; /* with several columns, there is one launch */
    own_terms(s, first_block + blockIdx.x / n, (int)(blockIdx.x % n)).add_to(s.sums);
    if (s.between && is_last_block(s.between))
        conclude_elements(s.p, s.sums, (int)threadIdx.x, THREADS);
}

template <typename Sums> __global__ void conclude(const PK_GRID_CONSTANT pk_zsparse_product p, Sums sums)
{
    conclude_elements(p, sums, (int)this_thread(), (int)all_threads());
}

/* If the matrix is one stretch, a block does everything for its column. */
__global__ void PK_LAUNCH_BOUNDS(2) scatter_small(const PK_GRID_CONSTANT pass<fixed_sums> s, int64_t first_col)
{
    const int col = (int)(first_col + blockIdx.x);
    const int length = (int)s.p.a.length;
    for (int at = col * length * PARTS + (int)threadIdx.x; at < (col + 1) * length * PARTS; at += THREADS)
        s.sums.words[at] = s.sums.keys[at] = 0;
    const own_terms terms(s, 0, col);
    __syncthreads();
    terms.add_to(largest_terms{s.sums, false});
    __syncthreads();
    terms.add_to(s.sums);
    __syncthreads();
    for (int i = (int)threadIdx.x; i < length; i += THREADS)
        conclude_element(s.p, s.sums, i, col);
}

bool is_small(const pk_sparse &a)
{
    return a.nnz + (a.format == PK_COMPRESSED ? a.lines : 0) <= STEPS && a.length <= 2 * STEPS;
}

int64_t stretches_of(const pk_sparse &a)
{
    return a.format == PK_COMPRESSED ? pk_count_tiles(&a, STEPS) : pk_divide_up(a.nnz, STEPS);
}

template <typename Sums> pk_status make_pass(pk_context *ctx, const plan &s, Sums sums, exchange *between = nullptr)
{
    return launch_each(ctx, scatter<Sums>, {stretches_of(s.p.a) * s.p.n, THREADS, 0}, {s, sums, between});
}

template <typename Sums> pk_status make_last_pass(pk_context *ctx, const plan &s, Sums sums)
{
    if (s.p.a.length * s.p.n <= 4 * THREADS && stretches_of(s.p.a) * s.p.n <= MOST_BLOCKS)
        return make_pass(ctx, s, sums, exchange_of(ctx));
    PK_TRY(make_pass(ctx, s, sums));
    return launch(ctx, conclude<Sums>, blocks_for(s.p.a.length * s.p.n), s.p, sums);
}

pk_status add_in_floating_point(pk_context *ctx, const plan &s, int64_t count)
{
    floating_sums sums = {};
    PK_TAKE_WORKSPACE({&sums.sums, count, sizeof *sums.sums});
    PK_TRY(clear(ctx, sums.sums, count * sizeof *sums.sums));
    return make_last_pass(ctx, s, sums);
}

/* With more digits, more additions would wrap. With too many terms, their count of wraps leaves room for fewer. */
pk_status add_in_fixed_point(pk_context *ctx, const plan &s, int64_t count)
{
    constexpr int USUAL_DIGITS = 58;
    fixed_sums sums = {};
    PK_TAKE_WORKSPACE({&sums.words, count, sizeof *sums.words + sizeof *sums.keys});
    sums.keys = reinterpret_cast<unsigned *>(sums.words + count);
    sums.digits = (int)pk_min(USUAL_DIGITS, 62 + fixed_sums::COUNT_BITS - pk_log2_up(pk_z_most_terms_across(&s.p.a)));
    if (is_small(s.p.a))
        return launch_each(ctx, scatter_small, {s.p.n, THREADS, 0}, {s, sums, nullptr});
    const bool has_few_terms = s.p.a.nnz < s.p.a.length / 4;
    PK_TRY(has_few_terms ? clear(ctx, sums.keys, count * sizeof *sums.keys)
                         : clear(ctx, sums.words, count * (sizeof *sums.words + sizeof *sums.keys)));
    PK_TRY(make_pass(ctx, s, largest_terms{sums, has_few_terms}));
    return make_last_pass(ctx, s, sums);
}

} // namespace

pk_status pk_zspmv_scatter_gpu(pk_context *ctx, const pk_zsparse_product *p)
{
    const int64_t stretches = stretches_of(p->a);
    pk_cut *cuts = nullptr;
    PK_TAKE_WORKSPACE(
        {&cuts, p->a.format == PK_COMPRESSED && stretches > 4 * state_of(ctx).multiprocessors ? stretches + 1 : 0,
         sizeof *cuts});
    if (cuts)
        PK_TRY(cut(ctx, &p->a, *p->given, STEPS, cuts));
    const plan s = {*p, *p->given, cuts, fault_log_of(ctx)};
    const int64_t count = p->a.length * p->n * PARTS;
    return ctx->deterministic || pk_z_could_stall(&p->a) || is_small(p->a) ? add_in_fixed_point(ctx, s, count)
                                                                           : add_in_floating_point(ctx, s, count);
}
#else
pk_status pk_zspmv_scatter_gpu(pk_context *ctx, const pk_zsparse_product * /* p */)
{
    return pk_fail(ctx, PK_UNSUPPORTED, "a GPU cannot add this type's elements atomically");
}
#endif
