/* A compressed matrix times a dense one on a GPU. A block stages its tile's entries in shared memory. A group of
 * lanes spans a panel of the columns, a packet each, and takes a line; neighbouring groups take neighbouring lines,
 * which tend to read the same rows of X. Long lines are shared out afterwards: each group takes what they have in its
 * window of the tile. */
#include "sparse/spmv/zmerge_path.cuh"

#include <type_traits>

namespace {

/* Shared memory holds two packets' sums for each thread. */
constexpr int WIDEST_PIECE = packet<pk_z_t>::COUNT;
using piece = packet<pk_z_t, WIDEST_PIECE * sizeof(pk_z_scalar_t) <= 32 ? WIDEST_PIECE
                             : sizeof(pk_z_scalar_t) <= 8               ? 4
                                                                        : 1>;

/* Measured on an H100. */
constexpr int STEPS = sizeof(pk_z_t) <= 8 ? 2048 : sizeof(pk_z_t) <= 16 ? 1024 : 512;
constexpr int USUAL_GROUP = 16;           /* lanes, and so packets in a panel; more if the lines are few */
constexpr int64_t PANELS_BYTES = 4 << 20; /* of packed X, and of kept sums, up to which a launch takes further panels */
constexpr int64_t FEW_TERMS = 1 << 21;    /* for which packing X takes longer than it saves */
constexpr int SHORT_LINE = 32;
constexpr int IN_FLIGHT = sizeof(pk_z_t) <= 16 ? 8 : 4;
constexpr int BLOCKS_RESIDENT = sizeof(pk_z_scalar_t) * piece::COUNT <= 16 ? 4 : 3;

struct sums {
    pk_z_scalar_t of[piece::COUNT];
};

/* The long line that a window starts in, and one that starts later in it. */
struct long_line {
    int16_t i, begin, end;
};

template <typename Index> struct memory {
    pk_z_t values[STEPS];
    std::make_unsigned_t<Index> positions[STEPS];
    long_line long_lines[THREADS][2];
    sums parts[2][THREADS];
};

/* PACKED: X is row-major, aligned, and has whole packets. */
template <typename Index, bool PACKED> class worker {
    const pk_zsparse_product &p;
    const tiling &t;
    const tile &mine;
    memory<Index> &shared;
    const int lanes, lane, group, col, window;

    __device__ piece packet_in_row(const pk_z_t *x, uint64_t row) const
    {
        if constexpr (PACKED) {
            const auto pitch = (uint32_t)(p.x_strides.row * sizeof(pk_z_t));
            return load<true>(reinterpret_cast<const piece *>(reinterpret_cast<const char *>(x) + row * pitch));
        } else {
            piece some;
#pragma unroll
            for (int e = 0; e < piece::COUNT; e++)
                some.element[e] = load<false>(x + row * p.x_strides.row + (col + e < p.n ? e : 0) * p.x_strides.col);
            return some;
        }
    }

    /* A batch that is not WHOLE repeats the last entry's loads, which is cheaper than leaving them out. */
    template <bool WHOLE> __device__ void add_batch(pk_z_acc_t *acc, const pk_z_t *x, int first, int end) const
    {
        piece rows[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            rows[i] = packet_in_row(x, shared.positions[WHOLE ? first + i : min(first + i, end - 1)]);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            const pk_z_t value = shared.values[WHOLE ? first + i : min(first + i, end - 1)];
#pragma unroll
            for (int e = 0; e < piece::COUNT; e++)
                acc[e] =
                    WHOLE || first + i < end ? pk_z_add_term(acc[e], value, p.conjugate, rows[i].element[e]) : acc[e];
        }
    }

    __device__ sums add_up(int entry, int end) const
    {
        const pk_z_t *const x = p.x + (col < p.n ? col : 0) * (PACKED ? 1 : p.x_strides.col);
        pk_z_acc_t acc[piece::COUNT];
#pragma unroll
        for (pk_z_acc_t &sum : acc)
            sum = pk_z_acc_zero();
#pragma unroll 1
        for (; entry + IN_FLIGHT <= end; entry += IN_FLIGHT)
            add_batch<true>(acc, x, entry, end);
        if (entry < end)
            add_batch<false>(acc, x, entry, end);
        sums result;
#pragma unroll
        for (int e = 0; e < piece::COUNT; e++)
            result.of[e] = pk_z_finish(acc[e]);
        return result;
    }

    __device__ void deliver(int i, const sums &line) const
    {
        pk_z_scalar_t *const kept = mine.kept_sums(p, t, i);
        pk_z_t *const y = p.y + (mine.first.line + i) * p.y_strides.row + col * p.y_strides.col;
        piece results = {};
#pragma unroll
        for (int e = 0; e < piece::COUNT; e++) {
            if (col + e < p.n && kept)
                kept[col + e] = line.of[e];
            else if (col + e < p.n)
                results.element[e] = pk_z_narrow(pk_z_updated(y + e * p.y_strides.col, p.alpha, line.of[e], p.beta));
            if (col + e < p.n && !kept && p.y_strides.col != 1)
                y[e * p.y_strides.col] = results.element[e];
        }
        if (!kept && p.y_strides.col == 1)
            store(y, results, (int)p.n - col);
    }

public:
    __device__ worker(const pk_zsparse_product &p, const tiling &t, const tile &mine, memory<Index> &shared,
                      int group_bits, int panel)
        : p(p), t(t), mine(mine), shared(shared), lanes(1 << group_bits), lane((int)threadIdx.x & (lanes - 1)),
          group((int)threadIdx.x >> group_bits), col((panel * lanes + lane) * piece::COUNT),
          window(STEPS / THREADS << group_bits)
    {
    }

    /** Returns whether it has left a long line. */
    __device__ bool take_short_lines() const
    {
        bool defers = false;
        const int groups = THREADS / lanes;
        stretch line = mine.line(p.a, group);
        __syncthreads();
        for (int i = group; i <= mine.ended_lines; i += groups) {
            const stretch next = mine.line(p.a, i + groups);
            if (line.end - line.begin <= max(window, SHORT_LINE)) {
                deliver(i, add_up(line.begin, line.end));
            } else {
                defers = true;
                for (int w = line.begin / window + lane; w * window < line.end; w += lanes)
                    shared.long_lines[w][w * window < line.begin] = {(int16_t)i, (int16_t)line.begin,
                                                                     (int16_t)line.end};
            }
            line = next;
        }
        return defers;
    }

    __device__ void take_long_lines() const
    {
        const int first = group * window;
#pragma unroll 1
        for (int later = 0; later < 2; later++) {
            const long_line line = shared.long_lines[group][later];
            shared.parts[later][threadIdx.x] = add_up(max(line.begin, first), min(line.end, first + window));
        }
        __syncthreads();
#pragma unroll 1
        for (int later = 0; later < 2; later++) {
            const long_line line = shared.long_lines[group][later];
            if (line.end == 0 || line.begin < first)
                continue;
            sums total = shared.parts[later][threadIdx.x];
            for (int w = 1; first + w * window < line.end; w++) {
#pragma unroll
                for (int e = 0; e < piece::COUNT; e++)
                    total.of[e] = pk_z_add(total.of[e], shared.parts[0][threadIdx.x + w * lanes].of[e]);
            }
            deliver(line.i, total);
        }
        __syncthreads();
    }
};

struct plan {
    pk_zsparse_product p;
    pk_sparse given;
    tiling t;
    pk_cut *found; /* if the blocks find their own cuts */
    int group_bits, panels;
    fault_log log;
};

template <typename Index, bool PACKED>
__global__ void PK_LAUNCH_BOUNDS(PACKED ? BLOCKS_RESIDENT : 2)
    multiply(const PK_GRID_CONSTANT plan s, int64_t first_block)
{
    static_assert(sizeof(memory<Index>) <= MOST_SHARED_BYTES, "every GPU has that much");
    __shared__ memory<Index> shared;
    const pk_zsparse_product &p = s.p;
    const int64_t index = first_block + blockIdx.x / s.panels; /* with several panels, there is one launch */
    const tile mine = s.found ? find_tile(p.a, s.given, index, STEPS, s.log) : tile(index, s.t.cuts + index);
    if (s.found && blockIdx.x % s.panels == 0)
        mine.record(s.t, s.found);
    shared.long_lines[threadIdx.x][0] = shared.long_lines[threadIdx.x][1] = {};
    mine.prefetch_line(p.a, (int)threadIdx.x);
    const Index *const indices = static_cast<const Index *>(p.a.indices.data) + mine.first.entry;
    const pk_z_t *const values = pk_z_values(&p.a) + mine.first.entry;
#pragma unroll
    for (int i = 0; i < STEPS / THREADS && mine.entries > 0; i++) {
        const int entry = min(i * THREADS + (int)threadIdx.x, mine.entries - 1);
        shared.positions[i * THREADS + threadIdx.x] = load<true, ONCE>(indices + entry) - p.a.base;
        shared.values[i * THREADS + threadIdx.x] = load<false, ONCE>(values + entry);
    }
    const worker<Index, PACKED> work(p, s.t, mine, shared, s.group_bits, (int)(blockIdx.x % s.panels));
    if (__syncthreads_or(work.take_short_lines()))
        work.take_long_lines();
}

/* Makes X fit the kernel. A thread reads a packet's elements; its neighbours read the rows beside them. */
__global__ void pack(const PK_GRID_CONSTANT pk_zsparse_product p, piece *packed, int packets)
{
    constexpr int ROWS = 8;
    for (int64_t at = this_thread(); at < pk_round_up(p.a.length, ROWS) * packets; at += all_threads()) {
        const int64_t row = at / ROWS / packets * ROWS + at % ROWS;
        const int col = (int)(at / ROWS % packets) * piece::COUNT;
        piece some = piece::filled(pk_z_narrow(pk_z_zero()));
        for (int e = 0; e < piece::COUNT && col + e < p.n && row < p.a.length; e++)
            some.element[e] = p.x[row * p.x_strides.row + (col + e) * p.x_strides.col];
        if (row < p.a.length)
            packed[row * packets + col / piece::COUNT] = some;
    }
}

bool fits_kernel(const pk_zsparse_product &p)
{
    return p.x_strides.col == 1 && (p.n | p.x_strides.row) % piece::COUNT == 0 && is_aligned(p.x, sizeof(piece)) &&
           p.x_strides.row * sizeof(pk_z_t) <= UINT32_MAX;
}

/* A group takes its lines one after another. So while blocks are few, the panels are narrow, and the groups many. */
int group_bits_for(const pk_context *ctx, const pk_zsparse_product &p, int64_t tiles, int64_t packets)
{
    const int64_t most = tiles > 1 ? USUAL_GROUP : pk_max(THREADS / p.a.lines / 2, USUAL_GROUP);
    const int64_t for_a_sector = p.y_strides.col == 1 ? 2 : 1;
    return pk_log2_up(pk_clamp(tiles * packets / (2 * state_of(ctx).multiprocessors), for_a_sector, most));
}

/* For some columns. If X is to be packed, there is room for that. */
pk_status multiply_panels(pk_context *ctx, plan s, piece *packed)
{
    const int packets = (int)pk_divide_up(s.p.n, piece::COUNT);
    if (packed) {
        PK_TRY(launch(ctx, pack, blocks_for(s.p.a.length * packets), s.p, packed, packets));
        s.p.x = packed->element;
        s.p.x_strides = {packets * piece::COUNT, 1};
    }
    s.group_bits = (int)pk_min(s.group_bits, pk_log2_up(packets));
    s.panels = (int)pk_divide_up(packets, 1 << s.group_bits);
    const auto kernel = s.p.a.indices.wide           ? multiply<int64_t, true>
                        : packed || fits_kernel(s.p) ? multiply<int32_t, true>
                                                     : multiply<int32_t, false>;
    PK_TRY(launch_each(ctx, kernel, {s.t.count * s.panels, THREADS, 0}, s));
    return finish_tiles<2>(ctx, s.p, s.t, STEPS);
}

} // namespace

pk_status pk_zspmm_merge_path_gpu(pk_context *ctx, const pk_zsparse_product *p)
{
    const bool gathers = !p->a.indices.wide && (p->a.nnz <= FEW_TERMS / p->n || p->a.nnz <= p->a.length);
    const bool packs = !fits_kernel(*p) && !gathers;
    plan s = {*p, *p->given,        {pk_count_tiles(&p->a, STEPS), nullptr, nullptr, nullptr}, nullptr, 0,
              0,  fault_log_of(ctx)};
    const int64_t packet_bytes = pk_max(packs ? p->a.length * sizeof(piece) : 0, 2 * s.t.count * sizeof(sums));
    const int64_t packets =
        pk_min(pk_divide_up(p->n, piece::COUNT), pk_max(PANELS_BYTES / packet_bytes / USUAL_GROUP, 1) * USUAL_GROUP);
    const int64_t columns = packets * piece::COUNT;
    s.group_bits = group_bits_for(ctx, *p, s.t.count, packets);
    pk_cut *cuts = nullptr;
    piece *packed = nullptr;
    PK_TAKE_WORKSPACE({&cuts, s.t.count + 1, sizeof *cuts}, {&s.t.heads, s.t.count * columns, sizeof *s.t.heads},
                      {&s.t.tails, s.t.count * columns, sizeof *s.t.tails},
                      {&packed, packs ? p->a.length : 0, packets * sizeof *packed});
    s.t.cuts = cuts;
    if (s.t.count <= BLOCKS_RESIDENT * state_of(ctx).multiprocessors)
        s.found = cuts;
    else
        PK_TRY(cut(ctx, &p->a, *p->given, STEPS, cuts));
    for (int64_t col = 0; col < p->n; col += columns, s.found = nullptr) {
        s.p = pk_z_some_columns(p, col, columns);
        PK_TRY(multiply_panels(ctx, s, packed));
    }
    return PK_SUCCESS;
}
