/* Substitution on a GPU, in one kernel. Blocks take rows in the order of their levels, and a few lanes take each. They
 * load its entries, and then poll for the unknowns, so that a level costs one trip to the second-level cache and back.
 */
#include "gpu/exchange.cuh"
#include "gpu/lanes.cuh"
#include "gpu/packet.cuh"

#include "sparse/trsv/zsptrsv.h"

using namespace pk_gpu;

namespace {

/* The first two were measured on an H200. */
constexpr int LEVELS_AHEAD = 8;
constexpr int IN_FLIGHT = sizeof(pk_z_scalar_t) <= 8 ? 4 : 2;
constexpr int64_t MOST_POSTED_BYTES = 16 << 20; /* unless one column takes more */

/* An unknown on its way between blocks. Each word has four of its bytes and a flag, so a reader needs no fence. */
struct post {
    static constexpr int WORDS = (sizeof(pk_z_scalar_t) + 3) / 4;
    alignas(WORDS % 2 == 0 ? 16 : 8) unsigned long long words[WORDS];

    __device__ void send(pk_z_scalar_t value)
    {
        unsigned data[WORDS] = {};
        memcpy(static_cast<void *>(data), &value, sizeof value);
#pragma unroll
        for (int w = 0; w < WORDS; w++)
            static_cast<volatile unsigned long long *>(words)[w] = 1ULL << 32 | data[w];
    }

    __device__ post poll() const
    {
        post seen;
#pragma unroll
        for (int w = 0; w < WORDS; w++) {
#ifdef __NVCC__
            if (WORDS % 2 == 0 && w % 2 == 0)
                asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                             : "=l"(seen.words[w]), "=l"(seen.words[(w + 1) % WORDS])
                             : "l"(words + w));
            if (WORDS % 2 == 0)
                continue;
#endif
            seen.words[w] = static_cast<const volatile unsigned long long *>(words)[w];
        }
        return seen;
    }

    __device__ bool has_arrived() const
    {
        unsigned flags = 1;
#pragma unroll
        for (const unsigned long long word : words)
            flags &= (unsigned)(word >> 32);
        return flags;
    }

    __device__ pk_z_scalar_t value() const
    {
        unsigned data[WORDS];
#pragma unroll
        for (int w = 0; w < WORDS; w++)
            data[w] = (unsigned)words[w];
        pk_z_scalar_t whole;
        memcpy(static_cast<void *>(&whole), data, sizeof whole);
        return whole;
    }
};

struct plan {
    pk_zsptrsv_problem p;
    int team;
    counter *tickets;
    post *posts;
};

/* A lane's share of a row, a few entries at a time. Those past the end count as arrived. */
struct share {
    int64_t next, end;
    int32_t indices[IN_FLIGHT];
    pk_z_t values[IN_FLIGHT];
    post seen[IN_FLIGHT];
    unsigned awaited;
    pk_z_acc_t sum;

    __device__ void load_entries(const pk_sparse &a, int team)
    {
        awaited = 0;
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            if (next + i * team < end) {
                indices[i] = load<true, ONCE>(static_cast<const int32_t *>(a.indices.data) + next + i * team);
                values[i] = load<true, ONCE>(pk_z_values(&a) + next + i * team);
                awaited |= 1U << i;
            }
        }
    }

    __device__ void advance(const pk_sparse &a, int team, const post *posts)
    {
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            if (awaited >> i & 1)
                seen[i] = posts[indices[i]].poll();
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            if (awaited >> i & 1)
                awaited ^= (unsigned)seen[i].has_arrived() << i;
        if (awaited)
            return;
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            if (next + i * team < end)
                sum = pk_z_tidy(pk_z_accumulate(sum, pk_z_widen(values[i]), seen[i].value()));
        next += IN_FLIGHT * team;
        load_entries(a, team);
    }
};

/* Polls from rows that are far from their turn would slow those that matter. So a warp first watches one unknown of a
 * level shortly before its own. */
__device__ void await_earlier_level(const pk_triangle &t, int64_t step, const post *posts)
{
    const pk_schedule &s = t.schedule;
    const int64_t level = s.level_of[pk_mirror(&s, t.backward, step)] + (t.backward ? LEVELS_AHEAD : -LEVELS_AHEAD);
    if (level < 0 || level >= s.levels)
        return;
    const post *const watched = posts + (t.backward ? s.starts[level] : s.starts[level + 1] - 1);
    while (lanes_where(!watched->poll().has_arrived()))
        pause_lanes();
}

/* The rows of one warp may depend on each other, so no team waits outside the loop that all share. */
__device__ void solve_rows(const plan &job, int64_t first, int64_t column)
{
    const int team = job.team;
    const pk_triangle &t = job.p.t;
    post *const posts = job.posts + column * t.a.lines;
    const int member = this_lane() & (team - 1);
    const int64_t step = first + this_lane() / team;
    const int64_t position = pk_mirror(&t.schedule, t.backward, pk_min(step, t.a.lines - 1));
    const int64_t row = pk_row_at(&t.schedule, position);
    const pk_span entries = pk_trusted_span(&t.a, step);
    share mine;
    mine.next = entries.begin + member;
    mine.end = entries.end;
    mine.sum = pk_z_acc_zero();
    mine.load_entries(t.a, team);
    const pk_z_t b = step < t.a.lines ? *pk_z_element(&job.p.b, row, column) : pk_z_narrow(pk_z_zero());
    const pk_z_divisor diagonal = pk_z_divisor_at(&t, position);
    await_earlier_level(t, first, posts);

    const lane_mask teammates = ~(lane_mask)0 >> (8 * sizeof(lane_mask) - team) << (this_lane() - member);
    for (bool is_due = step < t.a.lines; lanes_where(is_due);) {
        if (mine.awaited)
            mine.advance(t.a, team, posts);
        const bool is_ready = !(lanes_where(mine.awaited) & teammates) && is_due;
        if (!lanes_where(is_ready))
            continue;
        const pk_z_scalar_t sum =
            join_lanes(pk_z_finish(mine.sum), team, [](pk_z_scalar_t x, pk_z_scalar_t y) { return pk_z_add(x, y); });
        if (is_ready && member == 0) {
            const pk_z_scalar_t unknown = pk_z_unknown(b, sum, diagonal);
            posts[position].send(unknown);
            *pk_z_element(&job.p.x, row, column) = pk_z_narrow(unknown);
        }
        is_due &= !is_ready;
    }
}

__global__ void substitute(const PK_GRID_CONSTANT plan job, int64_t /* first_block */)
{
    __shared__ unsigned ticket;
    if (threadIdx.x == 0)
        ticket = atomicAdd(&job.tickets->value, 1);
    __syncthreads();
    const unsigned columns = (unsigned)job.p.x.cols;
    const int64_t first = ((int64_t)(ticket / columns) * WARPS + this_warp()) * (LANES / job.team);
    if (first < job.p.t.a.lines)
        solve_rows(job, first, ticket % columns);
}

/* Each turn of a lane's entries costs a trip. Measured on an H200, the mean row is best taken in two; but long rows lie
 * on the longest chain, and must not take many more. */
int team_for(const pk_context *ctx, const pk_triangle &t)
{
    const int64_t entries = pk_max(pk_divide_up(pk_mean_line(&t.a), 2), pk_divide_up(t.longest, 4));
    return 1 << pk_log2_up(pk_min(pk_divide_up(entries, IN_FLIGHT), state_of(ctx).lanes));
}

} // namespace

pk_status pk_zsptrsv_gpu(pk_context *ctx, const pk_zsptrsv_problem *p)
{
    const int64_t n = p->x.rows;
    const int64_t columns = pk_clamp(MOST_POSTED_BYTES / (n * (int64_t)sizeof(post)), 1, p->x.cols);
    plan job = {*p, team_for(ctx, p->t), nullptr, nullptr};
    PK_TAKE_WORKSPACE({&job.tickets, 1, sizeof(counter) + columns * n * sizeof(post)});
    job.posts = reinterpret_cast<post *>(job.tickets + 1);
    for (int64_t first = 0; first < p->x.cols; first += columns) {
        job.p.b = pk_z_cols(p->b, first, columns);
        job.p.x = pk_z_cols(p->x, first, columns);
        PK_TRY(clear(ctx, job.tickets, sizeof(counter) + job.p.x.cols * n * sizeof(post)));
        PK_TRY(launch_each(ctx, substitute, {blocks_for(n * job.team) * job.p.x.cols, THREADS, 0}, job));
    }
    return PK_SUCCESS;
}
