/* The pattern of a sparse product on a GPU. A warp gathers a row's columns in a hash table, and sorts them. A row with
 * too many for that is listed for a block, which marks them in a bitmap, one window of columns after another. */
#include "sparse/spgemm_gpu.cuh"

#include "gpu/exchange.cuh"

namespace pk_gpu {
namespace {

constexpr int TABLE_BYTES = 4096;
constexpr int MOST_TERMS_PER_SLOT = 8; /* a row with more is not even tried */
constexpr int WINDOW_WORDS = 8192;
constexpr int WORD_BITS = 32;

struct list_ends {
    counter listed, taken;
};

struct pattern {
    pk_combination c;
    int64_t *counts; /* NULL if the indices are to be written */
    int64_t *long_rows;
    list_ends *ends;
    fault_log log;

    /* Where the row's entries go, or for a count an empty span. */
    __device__ pk_span span_of(int64_t row, pk_fault &fault) const
    {
        pk_span span = {0, 0};
        fault = counts ? PK_NO_FAULT : pk_output_span(&c.out, row, &span);
        return span;
    }

    __device__ void conclude(int64_t row, pk_span span, int64_t found, pk_fault fault) const
    {
        if (counts)
            counts[row] = found;
        else
            log.report(pk_least_fault(fault, pk_check_output_span(&c.out, row, {span.begin + found, span.end})));
    }
};

/* One of `warps` visits the columns of its share of a row's terms, until `visit` gives false. It is told which lanes
 * have one. */
template <typename Key, typename Visit>
__device__ bool visit_columns(const pk_combination &c, int64_t row, int warp, int warps, pk_fault &fault, Visit visit)
{
    const pk_span segments = entries_of(c.a, row, fault);
    const auto visit_term = [&](const term &mine) {
        const int64_t column = mine.exists ? pk_position(&c.b, mine.entry) : -1;
        return visit(pk_position_is_valid(&c.b, column), (Key)column);
    };
    for (int64_t first = segments.begin + warp; first < segments.end; first += warps * LANES) {
        const int64_t segment = first + this_lane() * warps;
        pk_span left = segment < segments.end ? segment_of(c, row, segment, fault) : pk_span{0, 0};
        for (; lanes_where(left.begin < left.end); left.begin += LONGEST_SEGMENT)
            if (!deal_terms(left.begin, (int)pk_clamp(left.end - left.begin, 0, LONGEST_SEGMENT), visit_term))
                return false;
    }
    return true;
}

__device__ int64_t count_terms(const pk_combination &c, int64_t row, pk_fault &fault)
{
    const pk_span segments = entries_of(c.a, row, fault);
    int64_t terms = 0;
    for (int64_t segment = segments.begin + this_lane(); segment < segments.end; segment += LANES) {
        const pk_span entries = segment_of(c, row, segment, fault);
        terms += entries.end - entries.begin;
    }
    return join_lanes(terms, LANES, [](int64_t a, int64_t b) { return a + b; });
}

/* A warp's set of columns. It is never more than half full before a step, which adds at most one for each lane. */
template <typename Key> struct table {
    static constexpr Key EMPTY = ~(Key)0;
    static constexpr int MOST_SLOTS = TABLE_BYTES / sizeof(Key);
    Key *slots;
    int bits;
    int count = 0;

    __device__ table(Key *memory, int64_t wanted)
        : slots(memory), bits(pk_log2_up(pk_clamp(2 * wanted, 2 * LANES, MOST_SLOTS)))
    {
        sync_lanes();
        for (int slot = this_lane(); slot < 1 << bits; slot += LANES)
            slots[slot] = EMPTY;
        sync_lanes();
    }

    __device__ bool insert(bool exists, Key key)
    {
        Key found = key;
        /* NOLINTNEXTLINE(bugprone-infinite-loop): the table has an empty slot */
        for (unsigned slot = (unsigned)((uint64_t)key >> 32 ^ key) * 0x9E3779B1U >> (32 - bits); exists; slot++) {
            slot &= (1U << bits) - 1;
            found = static_cast<volatile Key *>(slots)[slot];
            found = found == EMPTY ? atomicCAS(slots + slot, EMPTY, key) : found;
            if (found == key || found == EMPTY)
                break;
        }
        count += count_lanes(lanes_where(exists && found == EMPTY));
        return 2 * count <= 1 << bits;
    }

    /* Leaves the keys at the front, in order; by a bitonic network. */
    __device__ void sort() const
    {
        for (int slot = this_lane(), kept = 0; slot < 1 << bits; slot += LANES) {
            sync_lanes();
            const Key key = slots[slot];
            slots[slot] = EMPTY;
            const lane_mask full = lanes_where(key != EMPTY);
            sync_lanes();
            if (key != EMPTY)
                slots[kept + count_earlier_lanes(full)] = key;
            kept += count_lanes(full);
        }
        const int size = 1 << pk_log2_up(count);
        for (int run = 2; run <= size; run *= 2) {
            for (int distance = run / 2; distance > 0; distance /= 2) {
                sync_lanes();
                for (int pair = this_lane(); pair < size / 2; pair += LANES) {
                    const int low = 2 * pair - (pair & (distance - 1));
                    const Key a = slots[low];
                    const Key b = slots[low + distance];
                    if ((a > b) == ((low & run) == 0)) {
                        slots[low] = b;
                        slots[low + distance] = a;
                    }
                }
            }
        }
        sync_lanes();
    }
};

template <typename Key> __device__ void hash_row(const pattern &p, int64_t row, Key *memory)
{
    constexpr int SLOTS = table<Key>::MOST_SLOTS;
    pk_fault fault = PK_NO_FAULT;
    const pk_span span = p.span_of(row, fault);
    const int64_t most = p.counts ? count_terms(p.c, row, fault) : span.end - span.begin;
    table<Key> columns(memory, most);
    const bool fits =
        most <= (p.counts ? SLOTS * MOST_TERMS_PER_SLOT : SLOTS / 2) &&
        visit_columns<Key>(p.c, row, 0, 1, fault, [&](bool exists, Key key) { return columns.insert(exists, key); });
    if (fits && !p.counts && columns.count == most) {
        columns.sort();
        for (int i = this_lane(); i < most; i += LANES)
            pk_set(p.c.out.indices, span.begin + i, (int64_t)columns.slots[i] + p.c.out.base);
    }
    p.log.report(fault);
    if (this_lane() == 0 && fits)
        p.conclude(row, span, columns.count, fault);
    else if (this_lane() == 0)
        p.long_rows[(unsigned)atomicAdd(&p.ends->listed.value, 1)] = row;
}

template <typename Key> __global__ void hash_short_rows(const PK_GRID_CONSTANT pattern p)
{
    __shared__ Key memory[WARPS][table<Key>::MOST_SLOTS];
    for (int64_t row = this_thread() / LANES; row < p.c.a.lines; row += all_threads() / LANES)
        hash_row(p, row, memory[this_warp()]);
}

/* Returns the first column after the window that the row has, or INT64_MAX. Atomic operations on one word take turns,
 * and reads do not, so a bit is tested before it is set. */
template <typename Key>
__device__ int64_t mark_window(const pattern &p, int64_t row, Key start, int words, unsigned *bitmap)
{
    constexpr Key NONE = ~(Key)0;
    for (int word = threadIdx.x; word < words; word += THREADS)
        bitmap[word] = 0;
    __syncthreads();
    Key next = NONE;
    pk_fault fault = PK_NO_FAULT;
    visit_columns<Key>(p.c, row, this_warp(), WARPS, fault, [&](bool exists, Key column) {
        const Key place = column - start;
        const unsigned bit = 1U << place % WORD_BITS;
        if (exists && place < (Key)words * WORD_BITS) {
            if (!(static_cast<volatile unsigned *>(bitmap)[place / WORD_BITS] & bit))
                atomicOr(bitmap + place / WORD_BITS, bit);
        } else if (exists && start < column && column < next) {
            next = column;
        }
        return true;
    });
    p.log.report(fault);
    next = join_threads(next, [](Key a, Key b) { return a < b ? a : b; });
    return next == NONE ? INT64_MAX : (int64_t)next;
}

/* Writes the window's columns as far as they fit the span, and returns their number. */
__device__ int list_window(const pattern &p, int64_t start, int words, const unsigned *bitmap, pk_span span)
{
    const pk_span mine = pk_part_of(words, threadIdx.x, THREADS);
    int count = 0;
    for (int64_t word = mine.begin; word < mine.end; word++)
        count += __popc(bitmap[word]);
    int total = 0;
    span.begin += sum_of_earlier(count, &total);
    for (int64_t word = mine.begin; word < mine.end; word++)
        for (unsigned bits = bitmap[word]; bits && span.begin < span.end; bits &= bits - 1)
            pk_set(p.c.out.indices, span.begin++, start + word * WORD_BITS + __popc(~bits & (bits - 1)) + p.c.out.base);
    __syncthreads();
    return total;
}

template <typename Key> __global__ void mark_long_rows(const PK_GRID_CONSTANT pattern p)
{
    __shared__ unsigned bitmap[WINDOW_WORDS];
    __shared__ unsigned taken;
    for (;;) {
        if (threadIdx.x == 0)
            taken = atomicAdd(&p.ends->taken.value, 1);
        __syncthreads();
        if (taken >= (unsigned)p.ends->listed.value)
            return;
        const int64_t row = p.long_rows[taken];
        pk_fault fault = PK_NO_FAULT;
        const pk_span span = p.span_of(row, fault);
        int64_t found = 0;
        for (int64_t start = 0; start != INT64_MAX;) {
            const int words = (int)pk_min(pk_divide_up(p.c.out.length - start, WORD_BITS), WINDOW_WORDS);
            const int64_t next = mark_window(p, row, (Key)start, words, bitmap);
            found += list_window(p, start, words, bitmap, {span.begin + found, span.end});
            start = next;
        }
        if (threadIdx.x == 0)
            p.conclude(row, span, found, fault);
    }
}

} // namespace

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
pk_status spgemm_pattern(pk_context *ctx, const pk_combination *c, int64_t *counts)
{
    constexpr int64_t RESIDENT_BLOCKS = 6;
    const int64_t rows = c->a.lines;
    pattern p = {*c, counts, nullptr, nullptr, fault_log_of(ctx)};
    PK_TAKE_WORKSPACE({&p.ends, 1, sizeof *p.ends}, {&p.long_rows, rows, sizeof *p.long_rows});
    PK_TRY(clear(ctx, p.ends, sizeof *p.ends));
    const bool is_narrow = pk_fit_int(c->out.length);
    PK_TRY(launch(ctx, is_narrow ? hash_short_rows<unsigned> : hash_short_rows<unsigned long long>,
                  blocks_for(rows * state_of(ctx).lanes), p));
    return launch(ctx, is_narrow ? mark_long_rows<unsigned> : mark_long_rows<unsigned long long>,
                  pk_min(rows, RESIDENT_BLOCKS * state_of(ctx).multiprocessors), p);
}

} // namespace pk_gpu
