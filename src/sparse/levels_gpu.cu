/* Levels on a GPU, in one kernel. Blocks take the rows in order, a thread for each, which polls for the labels of the
 * rows that it depends on. Those of its own block are in shared memory, so a chain of neighbours stays there. */
#include "sparse/structure_gpu.cuh"

#include "gpu/exchange.cuh"

namespace pk_gpu {
namespace {

constexpr int IN_FLIGHT = 4;
constexpr int LONG_LIST = 64; /* the whole warp helps to read what is longer */

struct tallies {
    counter tickets;
    unsigned long long labels;
};

struct graph {
    pk_sparse predecessors[2];
    int lists;
    int64_t rows;
    bool backward, colours;
    tallies *counts;
    int *posts; /* for each step, 0 until it is its row's label + 1 */
    int32_t *labels;

    /* Maps a row to its step, and back. */
    __device__ int64_t mirror(int64_t row) const { return backward ? rows - 1 - row : row; }
};

/* What is left of one list of a row's predecessors, from the earliest on. */
struct cursor {
    int64_t entry, left;
    int list;

    __device__ cursor after(const graph &g, int64_t count) const
    {
        return {entry + (g.backward ? -count : count), left - count, list};
    }
};

__device__ cursor start_list(const graph &g, int list, int64_t row)
{
    const pk_span entries = pk_trusted_span(&g.predecessors[list], row);
    const int64_t cut = pk_first_from(&g.predecessors[list], entries, row + g.backward);
    return g.backward ? cursor{entries.end - 1, entries.end - cut, list}
                      : cursor{entries.begin, cut - entries.begin, list};
}

/* The posts as one block sees them. */
struct board {
    volatile int *of_all, *of_block;
    int first_step;

    __device__ int poll(int step) const
    {
        return *(step < first_step ? of_all + step : of_block + (step - first_step));
    }
};

/* The next few predecessors. */
struct batch {
    int awaited[IN_FLIGHT]; /* their steps, or -1 */

    __device__ batch(const graph &g, const cursor &from)
    {
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            awaited[i] =
                i < from.left ? (int)g.mirror(pk_position(&g.predecessors[from.list], from.after(g, i).entry)) : -1;
    }

    /* Joins the labels that have arrived to the notes, and says whether that is all of them. */
    __device__ bool poll(const graph &g, const board &posts, uint64_t &notes)
    {
        int seen[IN_FLIGHT];
        bool is_whole = true;
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            seen[i] = awaited[i] < 0 ? 0 : posts.poll(awaited[i]);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            if (seen[i] > 0) {
                notes = pk_join_notes(g.colours, notes, pk_note_of_label(g.colours, seen[i] - 1));
                awaited[i] = -1;
            }
            is_whole &= awaited[i] < 0;
        }
        return is_whole;
    }
};

/* Each lane polls one batch of the owner's list, who then skips those up to the first that is not whole. */
__device__ void read_together(const graph &g, const board &posts, int owner, cursor &rest, uint64_t &notes)
{
    uint64_t found = 0;
    batch share(g, from_lane(rest, owner).after(g, (int64_t)this_lane() * IN_FLIGHT));
    const lane_mask waiting = lanes_where(!share.poll(g, posts, found));
    found = join_lanes(found, LANES, [&](uint64_t a, uint64_t b) { return pk_join_notes(g.colours, a, b); });
    if (this_lane() != owner)
        return;
    notes = pk_join_notes(g.colours, notes, found);
    rest = rest.after(g, (int64_t)(waiting ? first_lane(waiting) : LANES) * IN_FLIGHT);
}

/* The rows of one warp may depend on each other, so no lane waits outside the loop that all share. Returns the post. */
__device__ int label_row(const graph &g, const board &posts, int64_t step)
{
    const int64_t row = g.mirror(step);
    cursor rest = step < g.rows ? start_list(g, 0, row) : cursor{0, 0, 0};
    batch next(g, cursor{0, 0, 0});
    uint64_t notes = 0;
    int post = 0;
    for (bool is_due = step < g.rows; lanes_where(is_due);) {
        if (const lane_mask long_lists = lanes_where(rest.left > LONG_LIST))
            read_together(g, posts, first_lane(long_lists), rest, notes);
        if (!is_due || !next.poll(g, posts, notes))
            continue;
        if (rest.left > 0) {
            next = batch(g, rest);
            rest = rest.after(g, IN_FLIGHT);
        } else if (rest.list + 1 < g.lists) {
            rest = start_list(g, rest.list + 1, row);
        } else {
            post = pk_label_after(g.colours, notes) + 1;
            posts.of_block[threadIdx.x] = post;
            posts.of_all[step] = post;
            is_due = false;
        }
    }
    return post;
}

__global__ void find_labels(const PK_GRID_CONSTANT graph g, int64_t /* first_block */)
{
    __shared__ int of_block[THREADS];
    __shared__ int ticket;
    of_block[threadIdx.x] = 0;
    if (threadIdx.x == 0)
        ticket = atomicAdd(&g.counts->tickets.value, 1);
    __syncthreads();
    const board posts = {g.posts, of_block, ticket * THREADS};
    const int64_t step = (int64_t)posts.first_step + threadIdx.x;
    const int post = label_row(g, posts, step);
    if (step < g.rows)
        g.labels[g.mirror(step)] = post - 1;
    keep_greatest(post, &g.counts->labels);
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
    g.predecessors[g.lists++] = *d->a;
    g.rows = d->a->lines;
    g.backward = d->backward;
    g.colours = d->colours;
    g.labels = labels;
    const size_t bytes = sizeof *g.counts + g.rows * sizeof *g.posts;
    PK_TAKE_WORKSPACE({&g.counts, 1, bytes});
    g.posts = reinterpret_cast<int *>(g.counts + 1);
    PK_TRY(clear(ctx, g.counts, bytes));
    if (d->with_transpose)
        PK_TRY(push_transposed_pattern(ctx, *d->a, &g.predecessors[g.lists++]));
    PK_TRY(launch_each(ctx, find_labels, {pk_divide_up(g.rows, THREADS), THREADS, 0}, g));
    return fetch(ctx, count, &g.counts->labels);
}

} // namespace pk_gpu
