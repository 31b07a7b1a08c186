/* Levels on a GPU, by Kahn's topological sort. A row joins a queue when the last row that it depends on has its label.
 * Warps take the queue's slots in order, so each waits only for rows that running warps hold. */
#include "sparse/structure_gpu.cuh"

#include "gpu/exchange.cuh"
#include "gpu/lanes.cuh"

namespace pk_gpu {
namespace {

constexpr int TEAM = 8; /* lanes for each row */
constexpr int IN_FLIGHT = 4;

struct queue_ends {
    counter head, tail;
    unsigned long long labels;
};

/* The arrays and the ends start as zeros. */
struct graph {
    pk_sparse successors[2];
    int lists;
    int64_t rows;
    bool backward, colours;
    unsigned long long *notes;
    int *waiting;
    int *queue; /* rows, from 1 */
    queue_ends *ends;
    int32_t *labels;

    /* -1 if the entry is past the end, or is not of a later row. */
    __device__ int successor(int list, int64_t row, int64_t entry, int64_t end) const
    {
        const int64_t other = entry < end ? pk_position(&successors[list], entry) : row;
        return (backward ? other < row : other > row) ? (int)other : -1;
    }

    template <typename Visit> __device__ void visit_successors(int64_t row, Visit visit) const
    {
        for (int list = 0; list < lists; list++) {
            const pk_span entries = pk_trusted_span(&successors[list], row);
#pragma unroll IN_FLIGHT
            for (int64_t entry = entries.begin + threadIdx.x % TEAM; entry < entries.end; entry += TEAM)
                if (const int other = successor(list, row, entry, entries.end); other >= 0)
                    visit(other);
        }
    }

    /* The whole warp calls it, with rows or -1. */
    template <int COUNT> __device__ void enqueue(const int (&ready)[COUNT]) const
    {
        int places[COUNT];
        int total = 0;
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            const lane_mask lanes = lanes_where(ready[i] >= 0);
            places[i] = total + count_earlier_lanes(lanes);
            total += count_lanes(lanes);
        }
        const int first = from_lane(total > 0 && this_lane() == 0 ? atomicAdd(&ends->tail.value, total) : 0, 0);
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (ready[i] >= 0)
                static_cast<volatile int *>(queue)[first + places[i]] = ready[i] + 1;
    }
};

__global__ void count_predecessors(const PK_GRID_CONSTANT graph g)
{
    for (int64_t row = this_thread() / TEAM; row < g.rows; row += all_threads() / TEAM)
        g.visit_successors(row, [&](int other) { atomicAdd(g.waiting + other, 1); });
}

__global__ void enqueue_first_level(const PK_GRID_CONSTANT graph g)
{
    for (int64_t row = this_thread(); row - this_lane() < g.rows; row += all_threads()) {
        const int ready[] = {row < g.rows && g.waiting[row] == 0 ? (int)row : -1};
        g.enqueue(ready);
    }
}

/* A team without a row has g.rows, whose list is empty. */
__device__ void release_successors(const graph &g, int64_t row)
{
    for (int list = 0; list < g.lists; list++) {
        const pk_span entries = pk_trusted_span(&g.successors[list], row);
        for (int64_t at = entries.begin + threadIdx.x % TEAM; lanes_where(at < entries.end); at += TEAM * IN_FLIGHT) {
            int others[IN_FLIGHT];
            int waiting[IN_FLIGHT];
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                others[i] = g.successor(list, row, at + i * TEAM, entries.end);
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                waiting[i] = others[i] < 0 ? 0 : atomicAdd(g.waiting + others[i], -1);
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                others[i] = waiting[i] == 1 ? others[i] : -1;
            g.enqueue(others);
        }
    }
}

__device__ int32_t label_row(const graph &g, int64_t row)
{
    const int32_t label =
        pk_label_after(g.colours, row < g.rows ? static_cast<volatile unsigned long long *>(g.notes)[row] : 0);
    const unsigned long long note = pk_note_of_label(g.colours, label);
    g.visit_successors(row, [&](int other) {
        if (g.colours)
            atomicOr(g.notes + other, note);
        else
            atomicMax(g.notes + other, note);
    });
    __threadfence();
    release_successors(g, row);
    if (row < g.rows)
        g.labels[row] = label;
    return label;
}

__global__ void empty_queue(const PK_GRID_CONSTANT graph g)
{
    int64_t highest = 0;
    for (;;) {
        const int64_t first =
            (unsigned)from_lane(this_lane() == 0 ? atomicAdd(&g.ends->head.value, LANES / TEAM) : 0, 0);
        if (first >= g.rows)
            break;
        const int64_t slot = first + this_lane() / TEAM;
        for (bool is_due = slot < g.rows; lanes_where(is_due);) {
            const int found =
                from_lane(is_due ? static_cast<volatile int *>(g.queue)[slot] : 0, this_lane() / TEAM * TEAM);
            if (lanes_where(found > 0))
                highest = pk_max(highest, label_row(g, found > 0 ? found - 1 : g.rows));
            is_due &= found == 0;
        }
    }
    if (threadIdx.x % TEAM == 0)
        atomicMax(&g.ends->labels, (unsigned long long)highest + 1);
}

/* The indices stand in for values, with which a transposition is fastest. */
pk_status push_transposed_pattern(pk_context *ctx, pk_sparse a, pk_sparse *out)
{
    a.values = a.indices.data;
    a.value_bytes = sizeof(int32_t);
    *out = pk_transposed_shape(&a);
    PK_TRY(pk_push_arrays(ctx, out));
    return transpose(ctx, &a, out);
}

} // namespace

pk_status label_rows(pk_context *ctx, const pk_dependencies *d, int32_t *labels, int64_t *count)
{
    graph g = {};
    g.rows = d->rows;
    g.backward = d->backward;
    g.colours = d->colours;
    g.labels = labels;
    PK_TAKE_WORKSPACE({&g.ends, 1, sizeof *g.ends}, {&g.notes, g.rows, sizeof *g.notes},
                      {&g.waiting, g.rows, sizeof *g.waiting}, {&g.queue, g.rows, sizeof *g.queue});
    PK_TRY(clear(ctx, g.ends, reinterpret_cast<char *>(g.queue + g.rows) - reinterpret_cast<char *>(g.ends)));
    if (d->after)
        g.successors[g.lists++] = *d->after;
    if (d->before)
        PK_TRY(push_transposed_pattern(ctx, *d->before, &g.successors[g.lists++]));
    PK_TRY(launch(ctx, count_predecessors, blocks_for(g.rows * TEAM), g));
    PK_TRY(launch(ctx, enqueue_first_level, blocks_for(g.rows), g));
    PK_TRY(launch(ctx, empty_queue, 2 * (int64_t)state_of(ctx).multiprocessors, g));
    return fetch(ctx, count, &g.ends->labels);
}

} // namespace pk_gpu
